//! Comments that deserve no answer: repeats, gibberish and abuse.

use super::facts::Facts;
use super::report::Report;
use crate::text::lines::Style;
use crate::text::one_line;
use crate::text::phrases::answer::DONT_KNOW;
use crate::text::phrases::screen::{INSULTS, KEYBOARD_RUNS, SELF_REPROACH};
use crate::text::words::{Words, substance};

/// Why a comment deserves no answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Noise {
    Repeated,
    Gibberish,
    Abusive,
}

/// With more telling words than this, an angry comment is still a report.
const MAX_ABUSE_SUBSTANCE: usize = 7;
/// "I don't know" can be the honest answer to two rounds in a row.
const MAX_REPEATABLE_WORDS: usize = 5;

/// Whether a comment says again what one of the same person's `earlier` comments said.
pub fn repeats(comment: &str, earlier: &[&str]) -> bool {
    let is_shrug = || {
        let words = Words::of(comment);
        words.count() <= MAX_REPEATABLE_WORDS && words.has(DONT_KNOW)
    };
    let spelt = |text: &str| one_line(text).to_lowercase();
    let own = spelt(comment);
    earlier.iter().any(|other| spelt(other) == own) && !is_shrug()
}

pub fn noise_in(report: &Report, stated: &Facts) -> Option<Noise> {
    let words = &report.prose.words;
    let has_evidence = !stated.is_empty() || report.lines().any(|line| line.style == Style::Code);
    if has_evidence {
        None
    } else if words.has(INSULTS)
        && !words.has(SELF_REPROACH)
        && substance(words.text()) <= MAX_ABUSE_SUBSTANCE
    {
        Some(Noise::Abusive)
    } else {
        is_gibberish(words.text()).then_some(Noise::Gibberish)
    }
}

/// Judges Latin letters alone: we can't tell what is pronounceable in other scripts.
pub fn is_gibberish(folded: &str) -> bool {
    let is_mashed = |word: &&str| {
        let longest_consonant_run =
            word.split(['a', 'e', 'i', 'o', 'u', 'y']).map(str::len).max().unwrap_or(0);
        let is_one_key =
            word.len() >= 6 && word.bytes().all(|b| word.as_bytes().first() == Some(&b));
        word.bytes().all(|b| b.is_ascii_lowercase())
            && (longest_consonant_run >= 6 || is_one_key || KEYBOARD_RUNS.any_in(word))
    };
    let words = || folded.split_whitespace();
    let mashed: usize = words().filter(is_mashed).map(str::len).sum();
    let is_one_word_over_and_over =
        words().count() >= 8 && words().all(|word| Some(word) == words().next());
    mashed * 2 > words().map(str::len).sum() || is_one_word_over_and_over
}
