//! Reads the lists of saved JSON: plain, split into pages, or as GraphQL's connections.

use std::fmt;

use serde::de::value::MapAccessDeserializer;
use serde::de::{
    self, Deserialize, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor,
};

const MAX_ITEMS: usize = 50_000;

/// A whole list, for one that is small.
pub struct Pages<T>(pub Vec<T>);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Pages<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut items = Vec::new();
        let mut keep = |item| {
            items.push(item);
            check_length(items.len())
        };
        Each::in_list(&mut keep).deserialize(deserializer)?;
        Ok(Self(items))
    }
}

pub fn check_length(length: usize) -> Result<(), String> {
    if length > MAX_ITEMS { Err(format!("a list holds {MAX_ITEMS} items at most")) } else { Ok(()) }
}

#[derive(Clone, Copy, PartialEq)]
enum Level {
    List,
    PageOrItem,
    Item,
}

/// Hands over each item as it is read, so that no list is held twice.
pub struct Each<'a, T> {
    take: &'a mut dyn FnMut(T) -> Result<(), String>,
    level: Level,
}

impl<'a, T> Each<'a, T> {
    pub fn in_list(take: &'a mut dyn FnMut(T) -> Result<(), String>) -> Self {
        Self { take, level: Level::List }
    }

    /// One object, or the list that `--slurp` makes of it.
    pub fn alone(take: &'a mut dyn FnMut(T) -> Result<(), String>) -> Self {
        Self { take, level: Level::PageOrItem }
    }
}

impl<'de, T: Deserialize<'de>> DeserializeSeed<'de> for Each<'_, T> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de, T: Deserialize<'de>> Visitor<'de> for Each<'_, T> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.level == Level::List { "an array" } else { "an object" })
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<(), A::Error> {
        let level = match self.level {
            Level::List => Level::PageOrItem,
            Level::PageOrItem => Level::Item,
            Level::Item => return Err(de::Error::invalid_type(de::Unexpected::Seq, &self)),
        };
        while seq.next_element_seed(Each { take: &mut *self.take, level })?.is_some() {}
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        if self.level != Level::List {
            return (self.take)(T::deserialize(MapAccessDeserializer::new(map))?)
                .map_err(de::Error::custom);
        }
        let mut is_connection = false;
        while let Some(key) = map.next_key::<String>()? {
            let holds_items = matches!(key.as_str(), "nodes" | "edges" | "contexts");
            is_connection |= holds_items || key == "totalCount";
            if holds_items {
                map.next_value_seed(Each::in_list(&mut *self.take))?;
            } else {
                map.next_value::<IgnoredAny>()?;
            }
        }
        if !is_connection {
            return Err(de::Error::invalid_type(de::Unexpected::Other("an object"), &self));
        }
        Ok(())
    }
}
