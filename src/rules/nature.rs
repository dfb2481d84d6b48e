//! Tells reports and requests from the issues that need no triage: chores and spam.

use super::acts::is_pleasantry;
use super::classify::split_tag;
use super::facts::Facts;
use super::infer::tells_of_trouble;
use super::precision::{links, names_code};
use super::report::Report;
use super::screen::is_gibberish;
use crate::repository::taxonomy::Field;
use crate::text::attachments::urls;
use crate::text::lines::Style;
use crate::text::markup::checkbox;
use crate::text::phrases::general::FILLER;
use crate::text::phrases::kind::{ASKS, FAILURES, SYMPTOMS, WISHES};
use crate::text::phrases::nature::{
    CHORE_TITLES, CHORE_TYPES, OATHS, PITCHES, PLACEHOLDERS, SHOP_TALK, UPKEEP, WARES,
};
use crate::text::phrases::solved::GRATEFUL;
use crate::text::words::Words;

/// Any text this long holds one sign of an advert by chance.
const WORDS_A_SIGN: usize = 100;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Nature {
    Report,
    /// The project's own work: a checklist, a tracking issue, a release, a clean-up. Or a note of
    /// thanks.
    Chore,
    /// An advert, gibberish, or nothing at all.
    Spam,
}

pub fn nature(report: &Report, stated: &Facts, issue_type: Option<&str>) -> Nature {
    if is_spam(report, stated) || is_void(report, stated) {
        Nature::Spam
    } else if issue_type.is_some_and(|name| Words::of(name).has(CHORE_TYPES))
        || is_chore(report, stated)
        || is_thanks(report, stated)
    {
        Nature::Chore
    } else {
        Nature::Report
    }
}

/// A project can be about casinos or loans. An advert also urges its reader, and has no code and no
/// word of the trade.
fn is_spam(report: &Report, stated: &Facts) -> bool {
    let all = Words::index(format!("{}\n{}", report.title_words.text(), report.prose.words.text()));
    if report.lines().any(|line| line.style == Style::Code) {
        return false;
    }
    let (wares, pitches) = (all.found(WARES).count(), all.found(PITCHES).count());
    let has_contact = report.lines().any(|line| {
        urls(line.text).any(|url| !url.contains("github")) || has_phone_number(line.text)
    });
    let doubts = all.found(SHOP_TALK).count() + usize::from(tells_of_trouble(report, stated));
    let signs = wares.min(3) + pitches + usize::from(has_contact);
    (pitches > 0 && signs >= 3 + 2 * doubts + all.count() / WORDS_A_SIGN)
        || (doubts == 0 && has_contact && wares >= 3)
        || (stated.is_empty()
            && report.attachments.is_empty()
            && is_gibberish(all.text())
            && !names_code(report))
}

/// Whether it says nothing at all, not even that something is wrong: a test, or a slip.
fn is_void(report: &Report, stated: &Facts) -> bool {
    let texts = [report.title_words.text(), report.prose.words.text()];
    let mut words = texts.into_iter().flat_map(str::split_whitespace);
    words.all(|word| word.len() == 1 || PLACEHOLDERS.lists(word))
        && !stated.has(Field::ErrorMessage)
        && report.attachments.is_empty()
        && report.code_blocks().all(|block| block.len() == 1)
        && links(report).next().is_none()
}

fn is_thanks(report: &Report, stated: &Facts) -> bool {
    let (title, clauses) = (&report.title_words, &report.clauses.words);
    title.has(GRATEFUL)
        && title.text().split(' ').all(|word| is_pleasantry(word) || FILLER.lists(word))
        && !tells_of_trouble(report, stated)
        && ![FAILURES, SYMPTOMS, ASKS, WISHES].into_iter().any(|it| clauses.affirms(it))
}

fn has_phone_number(line: &str) -> bool {
    let mut runs = line.split(|c: char| !c.is_ascii_digit() && !"+-() ".contains(c));
    line.contains("[redacted phone")
        || runs.any(|run| run.contains(['+', '-']) && run.matches(char::is_numeric).count() >= 10)
}

fn is_chore(report: &Report, stated: &Facts) -> bool {
    let title = &report.title_words;
    if title.has(SYMPTOMS) || title.has(FAILURES) || tells_of_trouble(report, stated) {
        return false;
    }
    let boxes = report.outline.source.iter().filter_map(|line| checkbox(line.text.trim_start()));
    let tasks: Vec<Words> = boxes.map(|(_, text)| Words::of(text)).collect();
    // A template's boxes are oaths, such as "I have searched the issues", or choices of one word.
    let is_list = tasks.iter().filter(|it| it.count() > 1).count()
        >= report.prose.sentences().count().max(2)
        && !tasks.iter().any(|it| it.has(OATHS));
    let is_tagged = Words::of(split_tag(report.title.text).0).has(CHORE_TYPES);
    is_list || is_tagged || title.has(CHORE_TITLES) || title.has(UPKEEP)
}
