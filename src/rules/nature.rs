//! Tells reports and requests from the issues that need no triage: chores and spam.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::facts::Facts;
use super::precision::{links, names_code};
use super::report::Report;
use super::wording::tells_of_trouble;
use crate::text::lines::Style;
use crate::text::markup::checkbox;
use crate::text::phrases::kind::{FAILURES, SYMPTOMS};
use crate::text::phrases::nature::{
    CHORE_TITLES, CHORE_TYPES, KEYBOARD_RUNS, OATHS, PITCHES, PLACEHOLDERS, SHOP_TALK, UPKEEP,
    WARES,
};
use crate::text::words::Words;

/// Any text this long holds one sign of an advert by chance.
const WORDS_A_SIGN: usize = 100;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Nature {
    #[default]
    Report,
    /// The project's own work: a checklist, a tracking issue, a release, a clean-up.
    Chore,
    /// An advert, gibberish, or nothing at all.
    Spam,
}

pub fn nature(report: &Report, stated: &Facts, issue_type: Option<&str>) -> Nature {
    let is_typed_as_chore = issue_type.is_some_and(|name| Words::of(name).has(CHORE_TYPES));
    if is_spam(report, stated) || is_void(report) {
        Nature::Spam
    } else if is_typed_as_chore || is_chore(report, stated) {
        Nature::Chore
    } else {
        Nature::Report
    }
}

/// A project can be about casinos or loans. An advert also urges its reader, and has no code and no
/// word of the trade.
fn is_spam(report: &Report, stated: &Facts) -> bool {
    let all = &report.clauses.words;
    if report.lines().any(|line| line.style == Style::Code) {
        return false;
    }
    let (wares, pitches) = (all.found(WARES).count(), all.found(PITCHES).count());
    let has_contact = links(report).any(|url| !url.contains("github"));
    let doubts = all.found(SHOP_TALK).count() + usize::from(tells_of_trouble(report, stated));
    let signs = wares.min(3) + pitches + usize::from(has_contact);
    (pitches > 0 && signs >= 3 + 2 * doubts + all.count() / WORDS_A_SIGN)
        || (doubts == 0 && has_contact && wares >= 3)
        || (is_gibberish(all.text()) && !report.has_material() && !names_code(report))
}

/// Whether it says nothing at all, not even that something is wrong: a test, or a slip.
fn is_void(report: &Report) -> bool {
    let mut words = report.clauses.words.text().split_whitespace();
    words.all(|word| word.len() == 1 || PLACEHOLDERS.lists(word))
        && !report.has_material()
        && links(report).next().is_none()
}

/// Judges Latin letters alone: we can't tell what is pronounceable in other scripts.
pub fn is_gibberish(folded: &str) -> bool {
    let is_mashed = |word: &&str| {
        let longest_consonant_run =
            word.split(['a', 'e', 'i', 'o', 'u', 'y']).map(str::len).max().unwrap_or(0);
        word.bytes().all(|b| b.is_ascii_lowercase())
            && (longest_consonant_run >= 6 || KEYBOARD_RUNS.any_in(word))
    };
    let words = || folded.split_whitespace();
    let mashed: usize = words().filter(is_mashed).map(str::len).sum();
    mashed * 2 > words().map(str::len).sum()
}

fn is_chore(report: &Report, stated: &Facts) -> bool {
    let title = &report.title_words;
    if title.has(SYMPTOMS) || title.has(FAILURES) || tells_of_trouble(report, stated) {
        return false;
    }
    let boxes = report.outline.source.iter().filter_map(|line| checkbox(line.text));
    let tasks: Vec<Words> = boxes.map(|(_, text)| Words::of(text)).collect();
    // A template's boxes are oaths, such as "I have searched the issues", or choices of one word.
    let is_list = tasks.iter().filter(|it| it.count() > 1).count()
        >= report.prose.sentences().count().max(2)
        && !tasks.iter().any(|it| it.has(OATHS));
    let is_tagged = Words::of(report.tag).has(CHORE_TYPES);
    is_list || is_tagged || title.has(CHORE_TITLES) || title.has(UPKEEP)
}
