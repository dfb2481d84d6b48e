//! Who a comment speaks to, and what it says of other people's comments.

use super::context::Context;
use super::report::Report;
use crate::text::markup::mentions;
use crate::text::phrases::audience::{
    ENDORSES, GREETINGS, LAST_SPEAKER, OUR_NAMES, REPRODUCES, REQUESTS, SATISFIED, UNSURE,
    WANTS_MORE,
};
use crate::text::phrases::intent::BUMPS;
use crate::text::phrases::solved::UNREAL;
use crate::text::words::{Words, fold};

const MAX_CLAUSES: usize = 20;

/// Whose words the writer takes as their own.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Endorsement {
    /// "Exactly what @bob said."
    Person(String),
    /// "What they said."
    Previous,
}

/// Whether it opens with another person's name, perhaps after a greeting, and never names us.
pub fn is_for_someone_else(report: &Report, context: &Context) -> bool {
    let is_us = |name: &str| {
        name.eq_ignore_ascii_case(context.bot.trim_end_matches("[bot]"))
            || OUR_NAMES.lists(&name.to_lowercase())
    };
    let Some((opening, _)) = report.prose.sentences().next() else { return false };
    let first = opening.split(' ').find(|word| !GREETINGS.lists(&fold(word))).unwrap_or_default();
    let last = opening.rsplit(' ').next().filter(|it| it.ends_with('?')).unwrap_or_default();
    mentions(first).chain(mentions(last)).next().is_some()
        && !report.lines().flat_map(|line| mentions(line.text)).any(is_us)
        && endorsement(report).is_none()
}

pub fn endorsement(report: &Report) -> Option<Endorsement> {
    let clauses = &report.clauses;
    clauses.at(clauses.words.affirmed(ENDORSES)).take(MAX_CLAUSES).find_map(|(clause, folded)| {
        let words = Words::index(folded.to_owned());
        let person = mentions(clause).next().map(|name| Endorsement::Person(name.to_owned()));
        let previous = words.has(LAST_SPEAKER).then_some(Endorsement::Previous);
        person.or(previous).filter(|_| !words.has(UNSURE))
    })
}

/// Whether it puts a question or a request to someone.
pub fn asks(report: &Report) -> bool {
    let is_question = |(_, folded): (&str, &str)| folded.ends_with('?') && folded.contains(' ');
    (report.prose.sentences().any(is_question) && !report.clauses.words.has(BUMPS))
        || report.clauses.words.affirms(REQUESTS)
}

/// "I can reproduce this", "no more info needed": the writer has what they need, and asks no more.
pub fn is_satisfied(report: &Report) -> bool {
    let clauses = &report.clauses;
    let has_enough = clauses.words.denies(WANTS_MORE)
        || [REPRODUCES, SATISFIED]
            .into_iter()
            .any(|it| clauses.affirming(it).any(|it| !it.has(UNREAL)));
    has_enough && !asks(report)
}
