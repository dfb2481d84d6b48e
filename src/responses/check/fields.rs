//! Reads an object's fields, forgiving spelling and spacing, and reports those it cannot read.

use std::cell::RefCell;

use strum::IntoEnumIterator;

use super::json::JsonNode;
use crate::responses::length;
use crate::responses::report::{Problems, quoted};
use crate::text::redact::redact;

/// Leaves room for our marker in GitHub's 65,536, and bounds what is parsed as Markdown.
const MAX_TEXT_CHARS: usize = 60_000;

/// An object in the file, and where its problems are reported.
pub struct Fields<'a> {
    pointer: String,
    report: &'a RefCell<Problems>,
    /// Each with its key as [`letters`], and as written.
    members: Vec<(String, &'a str, &'a JsonNode<'a>)>,
}

impl<'a> Fields<'a> {
    pub fn of(
        json: &'a JsonNode<'a>,
        pointer: String,
        report: &'a RefCell<Problems>,
    ) -> Option<Self> {
        let JsonNode::Object(members) = json else { return None };
        // The bound keeps a padded key from being repeated in every pointer below it.
        let named = members.iter().filter(|(key, _)| key.len() <= 64);
        Some(Self {
            pointer,
            report,
            members: named.map(|(key, value)| (letters(key), key.as_ref(), value)).collect(),
        })
    }

    /// An object inside this one. `path` is a field's name, or `name/index`.
    pub fn nested(&self, path: &str, json: &'a JsonNode<'a>) -> Option<Self> {
        Self::of(json, self.at(path), self.report)
    }

    pub fn error(&self, path: &str, message: impl Into<String>) {
        self.report.borrow_mut().error(self.at(path), message);
    }

    pub fn warn(&self, path: &str, message: impl Into<String>) {
        self.report.borrow_mut().warn(self.at(path), message);
    }

    /// The pointer to a field as the file spells it, or to where it is missing.
    pub fn at(&self, path: &str) -> String {
        let (name, index) = path.split_at(path.find('/').unwrap_or(path.len()));
        let key = self.named(name).next().map_or(name, |(key, _)| key);
        format!("{}/{key}{index}", self.pointer)
    }

    fn named(&self, name: &str) -> impl Iterator<Item = (&'a str, &'a JsonNode<'a>)> {
        let name = letters(name);
        self.members
            .iter()
            .filter(move |(key, ..)| *key == name)
            .map(|&(_, key, value)| (key, value))
    }

    /// Whether the field is there and not blank.
    pub fn has(&self, name: &str) -> bool {
        self.named(name).any(|(_, value)| !is_blank(value))
    }

    /// Whether the field is there, even blank.
    pub fn mentions(&self, name: &str) -> bool {
        self.named(name).any(|(_, value)| *value != JsonNode::Null)
    }

    /// A field that is null or blank counts as missing.
    pub fn get(&self, name: &str) -> Option<&'a JsonNode<'a>> {
        let mut values = self.named(name).map(|(_, value)| value).filter(|value| !is_blank(value));
        let first = values.next()?;
        if values.any(|other| other != first) {
            self.error(name, format!("`{name}` appears twice, with different values. Keep one."));
        }
        Some(first)
    }

    /// A string, or a whole number as its digits.
    pub fn text(&self, name: &str) -> Option<String> {
        let value = self.get(name)?;
        let problem = match text_of(value) {
            Some(text) if length(&text) <= MAX_TEXT_CHARS => return Some(text),
            Some(text) => {
                format!("has {} characters, and holds {MAX_TEXT_CHARS}. Shorten it.", length(&text))
            }
            None => format!("must be a string, not {}.", value.kind()),
        };
        self.error(name, format!("`{name}` {problem}"));
        None
    }

    /// [`Self::text`], without reporting what is wrong with it.
    pub fn peek(&self, name: &str) -> Option<String> {
        let (_, value) = self.named(name).find(|(_, value)| !is_blank(value))?;
        text_of(value).filter(|text| length(text) <= MAX_TEXT_CHARS)
    }

    /// A required field that names one of `T`.
    pub fn choice<T: IntoEnumIterator + Into<&'static str> + Copy>(
        &self,
        name: &str,
        advice: &str,
    ) -> Option<T> {
        self.require(name, advice);
        let written = self.text(name)?;
        let chosen = T::iter().find(|&known| same_word(&written, known.into()));
        if chosen.is_none() {
            self.error(name, format!("{} is not a {name}. {advice}", quoted(&written)));
        }
        chosen
    }

    /// Text that will be published, and so must hold no secret.
    pub fn prose(&self, name: &str) -> Option<String> {
        let text = self.text(name)?;
        let redacted = redact(&text);
        if redacted == text {
            return Some(text);
        }
        self.warn(
            name,
            format!(
                "`{name}` seems to hold a secret or personal data, which is posted as [redacted]."
            ),
        );
        Some(redacted.into_owned())
    }

    pub fn count(&self, name: &str) -> Option<u64> {
        let count = text_of(self.get(name)?).and_then(|digits| digits.parse().ok());
        if count.is_none() {
            self.error(name, format!("`{name}` must be a whole number, such as 3."));
        }
        count
    }

    /// Reports the field if it is missing; `advice` says what belongs there.
    pub fn require(&self, name: &str, advice: &str) {
        if !self.has(name) {
            let state = if self.named(name).next().is_some() { "empty" } else { "missing" };
            self.error(name, format!("`{name}` is {state}. {advice}"));
        }
    }
}

pub fn text_of(json: &JsonNode<'_>) -> Option<String> {
    match json {
        JsonNode::Text(text) => {
            let text = trim(text).replace("\r\n", "\n").replace('\r', "\n");
            Some(text.replace(|c: char| c.is_control() && !matches!(c, '\n' | '\t'), ""))
        }
        JsonNode::Whole(number) => Some(number.to_string()),
        _ => None,
    }
}

/// Whether `written` is `word` but for case and separators: `Not done`, `commentId`.
pub fn same_word(written: &str, word: &str) -> bool {
    letters(written) == letters(word)
}

fn letters(text: &str) -> String {
    text.replace(|c| is_space(c) || matches!(c, '_' | '-'), "").to_ascii_lowercase()
}

fn is_blank(json: &JsonNode<'_>) -> bool {
    match json {
        JsonNode::Null => true,
        JsonNode::Text(text) => trim(text).is_empty(),
        _ => false,
    }
}

fn trim(text: &str) -> &str {
    text.trim_matches(is_space)
}

fn is_space(c: char) -> bool {
    c.is_whitespace() || c.is_control() || matches!(c, '\u{200B}' | '\u{FEFF}')
}
