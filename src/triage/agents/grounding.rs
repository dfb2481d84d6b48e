//! Compares a model's words with text that we read.

use std::collections::BTreeSet;
use std::ops::Range;

use super::lexicon::{ENGLISH, FUNCTION_WORDS};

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

/// A word in lower case, without its ending.
pub fn stem(word: &str) -> String {
    let endings = ["ing", "ed", "es", "s", "e"].into_iter();
    let shorter = endings.filter_map(|end| word.strip_suffix(end)).find(|stem| stem.len() >= 2);
    let mut letters: Vec<_> = shorter.unwrap_or(word).chars().collect();
    letters.dedup();
    letters.into_iter().collect()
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

/// Whether prose is plainly English. Code and logs are English everywhere, so they do not count.
pub fn is_english(text: &str) -> bool {
    let prose = text.split("```").step_by(2).flat_map(str::split_whitespace);
    let (mut all, mut english, mut foreign) = (0, 0, 0);
    let prose = prose.map(|word| word.trim_matches(|c: char| !c.is_alphabetic()));
    for word in prose.filter(|word| !word.is_ascii() || !word.contains(['.', '/', '_', ':', '-'])) {
        all += usize::from(!word.is_empty());
        english += usize::from(ENGLISH.has(&word.to_ascii_lowercase()));
        foreign += word.chars().filter(|c| c.is_alphabetic() && !c.is_ascii()).count();
    }
    foreign <= english * 2 && (english >= 3 || english * 16 >= all || all < 6)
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

    #[test]
    fn tells_english_from_other_languages() {
        assert!(is_english("App crashes"));
        assert!(is_english(&format!("The build is broken for me. {}", "cc warning ".repeat(40))));
        assert!(is_english("The café page is blank when I log in from my phone"));
        assert!(!is_english("La aplicación se cierra al exportar un archivo grande"));
        assert!(!is_english("Das Programm startet nach dem Update gar nicht mehr"));
        assert!(!is_english("导出时崩溃\n```\nError: the file is not found in the path\n```"));
    }
}
