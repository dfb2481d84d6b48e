//! Reads the lists of saved JSON, whether or not they are split into pages.

use std::fmt;

use serde::de::value::MapAccessDeserializer;
use serde::de::{self, Deserialize, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

const MAX_ITEMS: usize = 50_000;

/// A list of objects, or the list of pages that `gh api --paginate --slurp` makes of it.
pub struct Pages<T>(pub Vec<T>);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Pages<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        flatten(deserializer, Level::List).map(Self)
    }
}

/// One object, or the list of one that `--slurp` makes of it.
pub struct Single<T>(pub Option<T>);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Single<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match flatten(deserializer, Level::PageOrItem)? {
            items if items.len() > 1 => Err(de::Error::invalid_length(items.len(), &"one object")),
            mut items => Ok(Self(items.pop())),
        }
    }
}

fn flatten<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    deserializer: D,
    level: Level,
) -> Result<Vec<T>, D::Error> {
    let mut items = Vec::new();
    Flatten { items: &mut items, level }.deserialize(deserializer)?;
    Ok(items)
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
