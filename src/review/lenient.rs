//! Deserializers for the ways in which real API dumps differ from the tidy shape.

use std::fmt;
use std::marker::PhantomData;

use serde::de::value::MapAccessDeserializer;
use serde::de::{self, Deserialize, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

const MAX_ITEMS: usize = 50_000;

/// Reads `null` as the default value.
pub fn or_default<'de, D, T>(deserializer: D) -> Result<T, D::Error>
where
    D: Deserializer<'de>,
    T: Deserialize<'de> + Default,
{
    Option::deserialize(deserializer).map(Option::unwrap_or_default)
}

/// Reads `null` as empty, and survives the half of a surrogate pair that cutting a text leaves.
pub fn text<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    deserializer.deserialize_option(Text)
}

struct Text;

impl<'de> Visitor<'de> for Text {
    type Value = String;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a string")
    }

    fn visit_none<E: de::Error>(self) -> Result<String, E> {
        Ok(String::new())
    }

    fn visit_some<D: Deserializer<'de>>(self, deserializer: D) -> Result<String, D::Error> {
        // serde_json refuses a lone surrogate in a string, but hands it over in bytes.
        deserializer.deserialize_bytes(self)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<String, E> {
        Ok(text.to_owned())
    }

    fn visit_bytes<E: de::Error>(self, bytes: &[u8]) -> Result<String, E> {
        Ok(match std::str::from_utf8(bytes) {
            Ok(text) => text.to_owned(),
            Err(_) => String::from_utf8_lossy(bytes).into_owned(),
        })
    }
}

/// Reads a list of objects, or the list of pages that `gh api --paginate --slurp` makes of it.
pub fn pages<'de, D, T>(deserializer: D) -> Result<Vec<T>, D::Error>
where
    D: Deserializer<'de>,
    T: Deserialize<'de>,
{
    let mut items = Vec::new();
    Flatten { items: &mut items, level: Level::List }.deserialize(deserializer)?;
    Ok(items)
}

/// Reads one object, or the list of one that `--slurp` makes of it.
pub fn single<'de, D, T>(deserializer: D) -> Result<Option<T>, D::Error>
where
    D: Deserializer<'de>,
    T: Deserialize<'de>,
{
    deserializer.deserialize_any(Single(PhantomData))
}

#[derive(Clone, Copy, PartialEq)]
enum Level {
    List,
    PageOrItem,
    Item,
}

struct Flatten<'a, T> {
    items: &'a mut Vec<T>,
    level: Level,
}

impl<'de, T: Deserialize<'de>> DeserializeSeed<'de> for Flatten<'_, T> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de, T: Deserialize<'de>> Visitor<'de> for Flatten<'_, T> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.level == Level::List { "an array" } else { "an object" })
    }

    fn visit_unit<E: de::Error>(self) -> Result<(), E> {
        match self.level {
            Level::List => Ok(()),
            _ => Err(E::invalid_type(de::Unexpected::Unit, &self)),
        }
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<(), A::Error> {
        let level = match self.level {
            Level::List => Level::PageOrItem,
            Level::PageOrItem => Level::Item,
            Level::Item => return Err(de::Error::invalid_type(de::Unexpected::Seq, &self)),
        };
        while seq.next_element_seed(Flatten { items: &mut *self.items, level })?.is_some() {}
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<(), A::Error> {
        if self.level == Level::List {
            return Err(de::Error::invalid_type(de::Unexpected::Other("an object"), &self));
        }
        if self.items.len() == MAX_ITEMS {
            return Err(de::Error::custom(format_args!("a list holds {MAX_ITEMS} items at most")));
        }
        self.items.push(T::deserialize(MapAccessDeserializer::new(map))?);
        Ok(())
    }
}

struct Single<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for Single<T> {
    type Value = Option<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("one object")
    }

    fn visit_unit<E: de::Error>(self) -> Result<Option<T>, E> {
        Ok(None)
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Option<T>, A::Error> {
        T::deserialize(MapAccessDeserializer::new(map)).map(Some)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<Option<T>, A::Error> {
        match (seq.next_element()?, seq.next_element::<de::IgnoredAny>()?) {
            (first, None) => Ok(first),
            (_, Some(_)) => Err(de::Error::invalid_type(de::Unexpected::Seq, &self)),
        }
    }
}
