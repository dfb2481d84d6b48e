//! The names that `review.reviewers` takes.

use schemars::{Schema, SchemaGenerator, json_schema};
use serde::de::{Deserialize, Deserializer, Error};

pub const REVIEWERS: [&str; 10] = [
    "coderabbit",
    "copilot",
    "gemini",
    "cursor",
    "greptile",
    "codex",
    "claude",
    "humans",
    "other_bots",
    "all",
];

/// A list, or one string with commas as in the route's parameter.
pub fn read<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<String>, D::Error> {
    #[derive(serde::Deserialize)]
    #[serde(untagged, expecting = "a list of reviewers, or `all`")]
    enum Written {
        One(String),
        Many(Vec<String>),
    }
    let written = match Option::deserialize(input)? {
        None => String::new(),
        Some(Written::One(names)) => names,
        Some(Written::Many(names)) => names.join(","),
    };
    let known = |name: &str| {
        let name = name.to_ascii_lowercase().replace(['-', ' '], "_");
        if REVIEWERS.contains(&name.as_str()) {
            return Ok(name);
        }
        let name = crate::text::shorten(&name, 40);
        Err(Error::custom(format!("`{name}` is not one of {}", REVIEWERS.join(", "))))
    };
    written.split(',').map(str::trim).filter(|name| !name.is_empty()).map(known).collect()
}

pub fn schema(_: &mut SchemaGenerator) -> Schema {
    json_schema!({ "type": ["array", "string"], "items": { "enum": REVIEWERS } })
}
