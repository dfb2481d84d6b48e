//! Regular expressions that are compiled once, when first used.
//!
//! regex-lite is slow on a whole body. Give it one line, after a test for a literal that any match
//! must hold.

use std::borrow::Cow;
use std::sync::OnceLock;

use regex_lite::Regex;

pub struct Pattern {
    source: &'static str,
    compiled: OnceLock<Regex>,
}

impl Pattern {
    pub const fn new(source: &'static str) -> Self {
        Self { source, compiled: OnceLock::new() }
    }

    pub fn regex(&self) -> &Regex {
        self.compiled
            .get_or_init(|| Regex::new(self.source).expect("a pattern is a tested literal"))
    }

    /// The line without the matches, each of which holds `literal`.
    pub fn remove<'a>(&self, line: &'a str, literal: &str) -> Cow<'a, str> {
        if line.contains(literal) { self.regex().replace_all(line, "") } else { line.into() }
    }
}
