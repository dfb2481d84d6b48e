//! Reduces an issue to the hashes of its terms, which is all of its text that learning stores.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::boilerplate::TemplateLines;
use super::packed;
use crate::text::prefix;
use crate::text::terms::{self, is_stop_word, terms};
use crate::text::words::fold;

/// Add to this when the same terms give other features. Each repository is then read again.
pub const VERSION: u32 = terms::VERSION;
/// An issue has said what it is about long before this.
pub const MAX_BODY_BYTES: usize = 8_000;
const MAX_TERMS: usize = 400;

/// An entry holds a term's hash, and below it these two fields.
const IN_TITLE: u32 = 0b1000;
const TIMES_IN_BODY: u32 = 0b0111;

/// The terms of one issue, in the order of their hashes.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Features(#[serde(with = "packed")] Vec<u32>);

/// Where an issue has one term.
#[derive(Debug, Clone, Copy)]
pub struct Occurrence {
    pub hash: u32,
    pub is_in_title: bool,
    /// Counted up to seven.
    pub times_in_body: u32,
}

impl Features {
    pub fn of(title: &str, body: &str, boilerplate: &TemplateLines) -> Self {
        let mut entries: BTreeMap<u32, u32> = BTreeMap::new();
        for hash in title_hashes(title) {
            entries.insert(hash, IN_TITLE);
        }
        for line in prefix(body, MAX_BODY_BYTES).lines() {
            let folded = fold(line);
            // A template's line tells which template was used, and its words tell nothing more.
            let hashes = if boilerplate.has(&folded) {
                vec![hash(&[&folded])]
            } else {
                [term_hashes(line), phrasing_hashes(&folded)].concat()
            };
            for hash in hashes {
                if entries.len() < MAX_TERMS || entries.contains_key(&hash) {
                    let entry = entries.entry(hash).or_default();
                    *entry += u32::from(*entry & TIMES_IN_BODY < TIMES_IN_BODY);
                }
            }
        }
        Self(entries.into_iter().map(|(hash, places)| hash | places).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = Occurrence> {
        self.0.iter().copied().map(occurrence)
    }

    pub fn find(&self, hash: u32) -> Option<Occurrence> {
        let place = self.0.partition_point(|entry| *entry < hash);
        self.0.get(place).copied().map(occurrence).filter(|found| found.hash == hash)
    }
}

/// The hashes of the words that say what `text` is about.
pub fn term_hashes(text: &str) -> Vec<u32> {
    terms(text).iter().map(|term| hash(&[term])).collect()
}

/// A title also gives each pair of terms; its first term, which is often a tag: `parser: …`; and
/// its words as written, since a stem can join two subjects: `terminal` and `terminate`.
fn title_hashes(title: &str) -> Vec<u32> {
    let terms = terms(title);
    let before = ["^"].into_iter().chain(terms.iter().map(String::as_str));
    let hashes = before.zip(&terms).flat_map(|(first, term)| [hash(&[term]), hash(&[first, term])]);
    let folded = fold(title);
    let written = folded.split(' ').filter(|word| !is_stop_word(word)).map(|it| hash(&["=", it]));
    hashes.chain(written).chain(phrasing_hashes(&folded)).collect()
}

/// The small words that a search leaves out, alone and with the word after them. "How do" and
/// "would be" tell a question from a request.
fn phrasing_hashes(folded: &str) -> Vec<u32> {
    let words = || folded.split_whitespace();
    let pairs = words().zip(words().skip(1).chain([""]));
    let small = pairs.filter(|(word, _)| is_stop_word(word) || matches!(*word, "i" | "?"));
    small.flat_map(|(word, next)| [hash(&[word]), hash(&[word, next])]).collect()
}

fn hash(words: &[&str]) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    for word in words {
        hasher.update(word.as_bytes());
        hasher.update(b" ");
    }
    hasher.finalize() & !(IN_TITLE | TIMES_IN_BODY)
}

fn occurrence(entry: u32) -> Occurrence {
    Occurrence {
        hash: entry & !(IN_TITLE | TIMES_IN_BODY),
        is_in_title: entry & IN_TITLE != 0,
        times_in_body: entry & TIMES_IN_BODY,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(title: &str, body: &str) -> Features {
        Features::of(title, body, &TemplateLines::default())
    }

    #[test]
    fn line_endings_case_and_a_byte_order_mark_make_no_difference() {
        let clean = of("Export fails", "How do I export?\nIt fails.");
        assert_eq!(of(" EXPORT  fails ", "\u{feff}how do i export? \r\n\r\nIt fails.\r\n"), clean);
    }

    #[test]
    fn a_count_never_spills_into_the_title_flag() {
        let found = of("Other", &"export ".repeat(50)).find(hash(&["export"])).unwrap();
        assert_eq!((found.is_in_title, found.times_in_body), (false, 7));
    }

    #[test]
    fn a_long_body_gives_a_bounded_number_of_terms() {
        let body: String = (0..2_000).map(|number| format!("w{number} ")).collect();
        assert_eq!(of("Title", &body).iter().count(), MAX_TERMS);
    }
}
