//! JSON as a tree of bounded size.
//!
//! `serde_json::Value` would keep only the last of a repeated key, and a few megabytes of tiny
//! objects would not fit a Worker's memory in it.

use std::borrow::Cow;
use std::cell::Cell;
use std::fmt;

use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};

use crate::error::{Error, Result};

/// Keys count too. At eight bytes apiece, more would not fit a file of the largest size.
const MAX_VALUES: usize = 700_000;

#[derive(Debug, PartialEq)]
pub enum JsonNode<'a> {
    Null,
    Bool(bool),
    Whole(u64),
    /// Negative, fractional, or too large to have been read exactly.
    OtherNumber,
    Text(Cow<'a, str>),
    List(Box<[JsonNode<'a>]>),
    Object(Box<[(Cow<'a, str>, JsonNode<'a>)]>),
}

impl JsonNode<'_> {
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Null => "null",
            Self::Bool(_) => "a boolean",
            Self::Whole(_) | Self::OtherNumber => "a number",
            Self::Text(_) => "a string",
            Self::List(_) => "an array",
            Self::Object(_) => "an object",
        }
    }
}

pub fn parse(text: &str) -> Result<JsonNode<'_>> {
    let values = Cell::new(0);
    let mut reader = serde_json::Deserializer::from_str(text);
    let parsed = Node { values: &values }.deserialize(&mut reader);
    parsed.and_then(|json| reader.end().map(|()| json)).map_err(|error| {
        if values.get() > MAX_VALUES {
            Error::TooLarge(format!("The file has more than {MAX_VALUES} JSON values. Split it."))
        } else {
            Error::Invalid(describe(text, &error))
        }
    })
}

fn describe(text: &str, error: &serde_json::Error) -> String {
    let line = text.split('\n').nth(error.line().saturating_sub(1)).unwrap_or_default();
    // The parser counts bytes, and editors count characters.
    let before = line.char_indices().take_while(|&(at, _)| at < error.column());
    let (column, culprit) = before.fold((0, ' '), |(count, _), (_, c)| (count + 1, c));
    let message = error.to_string();
    let cause = message.split(" at line ").next().unwrap_or_default();
    let hint = match culprit {
        _ if text.trim().is_empty() => " The body is empty: send the file as the request's body.",
        _ if error.is_eof() => " The file seems to be cut off.",
        _ if cause.starts_with("recursion") => " It is nested too deeply.",
        '`' => " Send the JSON alone, without a Markdown fence.",
        '/' | '#' => " JSON has no comments.",
        '\'' | '“' | '”' | '‘' | '’' => " JSON needs straight double quotes.",
        '@' => " To send a file with curl, use --data-binary @responses.json.",
        _ => "",
    };
    let (line, column) = (error.line().max(1), column.max(1));
    format!("The file is not valid JSON: {cause} at line {line}, column {column}.{hint}")
}

#[derive(Clone, Copy)]
struct Node<'c> {
    values: &'c Cell<usize>,
}

impl<'de> DeserializeSeed<'de> for Node<'_> {
    type Value = JsonNode<'de>;

    fn deserialize<D: de::Deserializer<'de>>(self, reader: D) -> Result<JsonNode<'de>, D::Error> {
        self.values.set(self.values.get() + 1);
        if self.values.get() > MAX_VALUES {
            return Err(de::Error::custom("too many values"));
        }
        reader.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Node<'_> {
    type Value = JsonNode<'de>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("JSON")
    }

    fn visit_unit<E>(self) -> Result<JsonNode<'de>, E> {
        Ok(JsonNode::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<JsonNode<'de>, E> {
        Ok(JsonNode::Bool(value))
    }

    fn visit_u64<E>(self, value: u64) -> Result<JsonNode<'de>, E> {
        Ok(JsonNode::Whole(value))
    }

    fn visit_i64<E>(self, _: i64) -> Result<JsonNode<'de>, E> {
        Ok(JsonNode::OtherNumber)
    }

    /// `3.0` is a count or a line. A larger one may be a rounded id, or a hash such as `12345e6`.
    fn visit_f64<E>(self, value: f64) -> Result<JsonNode<'de>, E> {
        let is_count = value.fract() == 0.0 && (0.0..100_000.0).contains(&value);
        Ok(if is_count { JsonNode::Whole(value as u64) } else { JsonNode::OtherNumber })
    }

    fn visit_borrowed_str<E>(self, text: &'de str) -> Result<JsonNode<'de>, E> {
        Ok(JsonNode::Text(text.into()))
    }

    fn visit_str<E>(self, text: &str) -> Result<JsonNode<'de>, E> {
        Ok(JsonNode::Text(text.to_owned().into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<JsonNode<'de>, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = list.next_element_seed(self)? {
            items.push(item);
        }
        Ok(JsonNode::List(items.into()))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<JsonNode<'de>, A::Error> {
        let mut members = Vec::new();
        while let Some(JsonNode::Text(key)) = map.next_key_seed(self)? {
            members.push((key, map.next_value_seed(self)?));
        }
        Ok(JsonNode::Object(members.into()))
    }
}
