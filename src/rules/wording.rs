//! Weighs an issue's wording for each kind. The phrases are general language: none names a project
//! or copies its template.

use std::cmp::Reverse;

use super::facts::Facts;
use super::report::Report;
use super::severity::Harm;
use super::story::TELLS;
use crate::repository::taxonomy::{Field, Kind, Severity};
use crate::text::phrases::Phrases;
use crate::text::phrases::general::QUESTION_MARK;
use crate::text::phrases::kind::{
    ASKS_FOR_HELP, CRASHES, DOC_WORDS, FAILURES, FIXES, HOW_TO, IMPROVEMENTS, OWN_WORK, PERSONAL,
    PROPOSALS, QUESTION_OPENINGS, REGRESSIONS, REQUEST_VERBS, REQUEST_WORDS, SYMPTOMS, TROUBLE,
    WISHES, WONDERING,
};
use crate::text::phrases::output::BUILD_MARKS;
use crate::text::words::{Words, plain};

/// With fewer telling words than this, "it fails, please help" is a report of a fault.
const THIN: usize = 12;
/// A text leaves no doubt if one kind leads every other by this much, which no single phrase
/// weighs. A lead of 6 labels two fifths more issues, and is wrong more often.
const PLAIN_LEAD: u32 = 8;

/// Phrases that speak for a kind, with their weight in a title and in a body.
const SIGNALS: &[(Kind, u32, u32, Phrases)] = &[
    (Kind::Bug, 4, 2, CRASHES),
    (Kind::Bug, 4, 1, SYMPTOMS),
    (Kind::Bug, 2, 1, FAILURES),
    (Kind::Bug, 4, 2, REGRESSIONS),
    (Kind::Bug, 4, 0, FIXES),
    (Kind::Feature, 5, 5, WISHES),
    (Kind::Feature, 3, 2, PROPOSALS),
    (Kind::Feature, 1, 1, IMPROVEMENTS),
    (Kind::Feature, 3, 0, REQUEST_WORDS),
    (Kind::Question, 7, 3, HOW_TO),
    (Kind::Question, 4, 0, QUESTION_OPENINGS),
    (Kind::Question, 4, 2, WONDERING),
    (Kind::Question, 3, 1, QUESTION_MARK),
    (Kind::Question, 2, 2, OWN_WORK),
    (Kind::Docs, 7, 1, DOC_WORDS),
];

/// The labelled parts of an issue that speak for a kind.
const PARTS: &[(Kind, u32, Field, &str)] = &[
    (Kind::Bug, 2, Field::StepsToReproduce, "it gives steps to reproduce"),
    (Kind::Bug, 2, Field::ActualBehavior, "it says what happens"),
    (Kind::Bug, 1, Field::ErrorMessage, "it quotes an error"),
    (Kind::Question, 1, Field::ErrorMessage, "it quotes an error"),
    (Kind::Feature, 4, Field::UseCase, "it describes a use case"),
    (Kind::Feature, 4, Field::ProposedSolution, "it proposes a solution"),
    (Kind::Question, 5, Field::Goal, "it is headed as a question"),
    (Kind::Docs, 3, Field::DocLocation, "it names a page of the documentation"),
];

pub struct Vote {
    pub kind: Kind,
    /// The strongest sign.
    pub reason: String,
    /// Whether the text leaves no doubt.
    pub is_plain: bool,
}

#[derive(Default)]
struct Ballot(Vec<(Kind, u32, String)>);

impl Ballot {
    fn cast(&mut self, kind: Kind, weight: u32, reason: impl Into<String>) {
        self.0.push((kind, weight, reason.into()));
    }

    fn weigh(&mut self, signal: (Kind, u32, u32, Phrases), title: &Words, body: &Words) {
        let (kind, in_title, in_body, phrases) = signal;
        if let Some(phrase) = title.found(phrases).next() {
            self.cast(kind, in_title, format!("its title says \"{}\"", plain(phrase)));
        }
        // A second phrase of one family adds to the first; a long text shouldn't win by length.
        for (phrase, weight) in body.found(phrases).zip([in_body, in_body / 2]) {
            self.cast(kind, weight, format!("its text says \"{}\"", plain(phrase)));
        }
    }

    fn total(&self, kind: Kind) -> u32 {
        self.0.iter().filter(|vote| vote.0 == kind).map(|vote| vote.1).sum()
    }
}

/// `named` is the kind that the reporter calls it.
pub fn vote(report: &Report, stated: &Facts, named: Option<Kind>, harm: Option<Harm>) -> Vote {
    let (title, body, no_title) = (&report.subject, &report.prose.words, &Words::default());
    let is_thin = report.prose.substance() < THIN;
    let is_complaint = is_thin && (report.clauses.words.has(TROUBLE) || has_failed_build(report));
    let is_fault = (is_complaint && !body.has(WISHES) && !body.has(PROPOSALS))
        || report.title_tells_of_fault();
    let mut ballot = Ballot::default();
    // Most issues are about faults, and asking a fault's questions is the cheapest mistake.
    ballot.cast(Kind::Bug, 1, "nothing marks it as a request or a question");
    for &signal in SIGNALS {
        let is_mute = signal.0 == Kind::Feature && is_fault;
        ballot.weigh(signal, if is_mute { no_title } else { title }, body);
    }
    // Above steps and their result, the "Rename" of "Rename shows a wrong total" is no order.
    let is_shown =
        stated.is_given(Field::StepsToReproduce) && stated.is_given(Field::ActualBehavior);
    if !is_fault && !is_shown {
        ballot.weigh((Kind::Feature, 6, 1, REQUEST_VERBS), title, body);
    }
    for (kind, weight, _, reason) in PARTS.iter().filter(|part| stated.is_given(part.2)) {
        ballot.cast(*kind, *weight, *reason);
    }
    // "Bug" is every template's default, so it says less than the other names do.
    if let Some(kind) = named.filter(|kind| *kind != Kind::Bug) {
        ballot.cast(kind, 12, "the reporter calls it so");
    } else if Kind::named(report.tag) == Some(Kind::Bug) {
        ballot.cast(Kind::Bug, 3, "the reporter calls it so");
    }
    if let Some((severity @ (Severity::High | Severity::Critical), reason)) = harm {
        ballot.cast(Kind::Bug, if severity == Severity::High { 2 } else { 16 }, reason);
    }
    // Someone who asks for help and tells of their own work wants an answer more than a fix. But
    // however politely a symptom is told, it is a fault.
    if is_complaint {
        ballot.cast(Kind::Bug, 4, "it tells of a failure, and little else");
    } else if !title.has(SYMPTOMS) && report.prose.substance() >= TELLS {
        ballot.weigh((Kind::Question, 3, 3, ASKS_FOR_HELP), title, body);
        let weight = if body.has(QUESTION_MARK) { 2 } else { u32::from(!is_thin) };
        for _ in body.found(PERSONAL).take(3) {
            ballot.cast(Kind::Question, weight, "it asks for help with the reporter's own work");
        }
    }

    let mut ranking = Kind::ALL;
    ranking.sort_by_key(|kind| Reverse(ballot.total(*kind)));
    let [kind, rival, ..] = ranking;
    // People ask for help with faults too, and for features, so the title has to ask how.
    let asks = (title.has(HOW_TO) && !title.has(FAILURES)) || named == Some(Kind::Question);
    let is_plain = ballot.total(kind) >= ballot.total(rival) + PLAIN_LEAD
        && (kind == Kind::Bug || !is_fault)
        && (kind != Kind::Question || asks);
    let strongest = ballot.0.into_iter().filter(|vote| vote.0 == kind).max_by_key(|vote| vote.1);
    Vote { kind, reason: strongest.map(|vote| vote.2).unwrap_or_default(), is_plain }
}

/// Whether something has failed for the writer, whatever they call their issue.
pub fn tells_of_trouble(report: &Report, stated: &Facts) -> bool {
    stated.is_given(Field::ErrorMessage) || report.clauses.words.affirms(TROUBLE)
}

pub fn has_failed_build(report: &Report) -> bool {
    report.lines().any(|line| BUILD_MARKS.any_in(line.text))
}
