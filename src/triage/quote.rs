//! Points at someone's words without holding them.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::digest;
use crate::ids::CommentId;

/// Bounds the search for words that have moved.
const MAX_PLACES_TRIED: usize = 4_000;

/// The words of the issue or of a comment that have this length and digest. `start` only says where
/// to look first, so a quote outlasts changes to the rules and never shows other words.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
pub struct Quote {
    /// `None` is the issue itself.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub comment: Option<CommentId>,
    pub start: usize,
    pub end: usize,
    pub digest: String,
    /// The words amount to "I don't know".
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_unknown: bool,
}

impl Quote {
    pub fn new(comment: Option<CommentId>, text: &str, span: Range<usize>) -> Self {
        let digest = digest::of_words(text.get(span.clone()).unwrap_or_default());
        Self { comment, start: span.start, end: span.end, digest, is_unknown: false }
    }

    /// The quoted words, if `text` still holds them.
    pub fn find_in<'a>(&self, text: &'a str) -> Option<&'a str> {
        let length = self.end.checked_sub(self.start)?;
        let is_word = |at: usize| text.as_bytes().get(at).is_some_and(u8::is_ascii_alphanumeric);
        let is_edge = |at: usize| at == 0 || !is_word(at - 1) || !is_word(at);
        let others = (0..=text.len().checked_sub(length)?)
            .filter(|&start| is_edge(start) && is_edge(start + length));
        let places = [self.start].into_iter().chain(others);
        places
            .filter_map(|start| text.get(start..start + length))
            .take(MAX_PLACES_TRIED)
            .find(|words| digest::of_words(words) == self.digest)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_found_where_they_have_moved_and_never_replaced_by_others() {
        let quote = Quote::new(None, "It fails on Debian 13.", 12..21);
        assert_eq!(quote.find_in("### Système\n\nIt fails on Debian 13."), Some("Debian 13"));
        assert_eq!(quote.find_in("It fails on Debian 12."), None);
        assert_eq!(quote.find_in("Debian"), None);
    }
}
