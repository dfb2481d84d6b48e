//! Who a comment speaks to, and what it says of other people's comments.

use super::context::Context;
use super::report::Report;
use crate::text::markup::mentions;
use crate::text::phrases::audience::{
    DETAILS, ENDORSES, GREETINGS, INVITATIONS, LAST_SPEAKER, MUSINGS, NEEDS, OUR_NAMES, REPRODUCES,
    REQUESTS, SATISFIED, UNSURE, WANTS_MORE, WITHOUT, YOU,
};
use crate::text::phrases::intent::BUMPS;
use crate::text::phrases::solved::UNREAL;
use crate::text::prose::Prose;
use crate::text::words::{Words, fold};

const MAX_CLAUSES: usize = 20;
const MAX_SENTENCES: usize = 60;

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
    addressees(opening).next().is_some()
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

/// Whether it puts a question or a request to someone who may be the author.
pub fn asks(report: &Report, context: &Context) -> bool {
    let is_for_a_colleague = |sentence: &str| {
        let is_reporter = |name: &str| name.eq_ignore_ascii_case(&context.reporter);
        !context.reporter.is_empty()
            && addressees(sentence).next().is_some()
            && !mentions(sentence).any(is_reporter)
    };
    let is_bump = report.clauses.words.has(BUMPS);
    let sentences = report.prose.sentences().take(MAX_SENTENCES);
    sentences
        .filter(|(sentence, folded)| !is_for_a_colleague(sentence) && !awaits_nothing(folded))
        .any(|(sentence, folded)| {
            let clauses = Prose::of_clauses([sentence].into_iter());
            (folded.ends_with('?') && folded.contains(' ') && !is_bump)
                || clauses.words.affirms(REQUESTS)
                || clauses
                    .sentences()
                    .any(|(_, clause)| lacks_a_detail(&Words::index(clause.into())))
        })
}

/// "Could we just revert it?" and "want to send a pull request?" hold nothing up.
fn awaits_nothing(folded: &str) -> bool {
    let words = Words::index(folded.to_owned());
    !words.has(DETAILS) && (words.has(INVITATIONS) || (words.has(MUSINGS) && !words.has(YOU)))
}

/// "Need a stack trace" and "we can't do much without the log" ask as well as a question does.
fn lacks_a_detail(clause: &Words) -> bool {
    (clause.affirms(NEEDS) || clause.denies(WITHOUT)) && clause.has(DETAILS)
}

/// The logins with which a sentence opens, perhaps after a greeting, or with which a question ends.
fn addressees(sentence: &str) -> impl Iterator<Item = &str> {
    let first = sentence.split(' ').find(|word| !GREETINGS.lists(&fold(word)));
    let last = sentence.rsplit(' ').next().filter(|it| it.ends_with('?'));
    first.into_iter().chain(last).flat_map(mentions)
}

/// "I can reproduce this", "no more info needed": the writer says that they have what they need.
pub fn has_enough(report: &Report) -> bool {
    let clauses = &report.clauses;
    clauses.words.denies(WANTS_MORE)
        || [REPRODUCES, SATISFIED]
            .into_iter()
            .any(|it| clauses.affirming(it).any(|it| !it.has(UNREAL)))
}
