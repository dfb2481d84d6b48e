//! Compares a model's words with text that we read.

use std::collections::BTreeSet;
use std::ops::Range;

use super::lexicon::FUNCTION_WORDS;
use crate::text::terms::stem;

const TOPIC_LETTERS: usize = 6;

/// Where `quote` is in `text`, whatever the white space and the case of ASCII letters.
pub fn locate(text: &str, quote: &str) -> Option<Range<usize>> {
    let is_kept = |byte: &u8| !byte.is_ascii_whitespace();
    let needle: Vec<u8> = quote.bytes().filter(is_kept).map(|b| b.to_ascii_lowercase()).collect();
    let (offsets, haystack): (Vec<usize>, Vec<u8>) = (text.bytes().enumerate())
        .filter(|(_, byte)| is_kept(byte))
        .map(|(offset, byte)| (offset, byte.to_ascii_lowercase()))
        .unzip();
    let last = needle.len().checked_sub(1)?;
    let is_word = |at: Option<usize>| {
        at.and_then(|at| text.as_bytes().get(at)).is_some_and(u8::is_ascii_alphanumeric)
    };
    let splits_word = |at: usize| is_word(at.checked_sub(1)) && is_word(Some(at));
    memchr::memmem::find_iter(&haystack, &needle)
        .map(|at| offsets[at]..offsets[at + last] + 1)
        .find(|span| !splits_word(span.start) && !splits_word(span.end))
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// The starts of the words that carry meaning.
pub fn topics(text: &str) -> BTreeSet<String> {
    let start = |word: &str| stem(word).chars().take(TOPIC_LETTERS).collect();
    let text = text.to_lowercase();
    words(&text).filter(|word| !FUNCTION_WORDS.has(word)).map(start).collect()
}

/// Whether two questions share two thirds of their topics.
pub fn ask_the_same(one: &str, other: &str) -> bool {
    let (one, other) = (topics(one), topics(other));
    3 * one.intersection(&other).count() >= 2 * one.union(&other).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quote_is_found_through_white_space_and_case_but_not_inside_a_word() {
        let text = "It fails on\n  Ubuntu 24.04, déjà vu. Version 12.1";
        let found = |quote| locate(text, quote).map(|span| &text[span]);
        assert_eq!(found("fails on ubuntu 24.04"), Some("fails on\n  Ubuntu 24.04"));
        assert_eq!(found("déjà"), Some("déjà"));
        for absent in ["Ubuntu 22.04", "", " ", "bunt", "Version 1"] {
            assert_eq!(found(absent), None, "{absent}");
        }
    }

    #[test]
    fn a_question_in_another_order_is_the_same_question() {
        let asked = "Does it still crash with hardware acceleration off?";
        assert!(ask_the_same(asked, "With hardware acceleration turned off, is it crashing?"));
        assert!(!ask_the_same(asked, "Does it still crash with an empty project?"));
    }
}
