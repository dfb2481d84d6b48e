//! The wording that tells one kind of issue from another. It is general language: nothing here
//! names a project or copies its template.

use crate::repository::taxonomy::{Category, Kind};
use crate::text::phrases::Phrases;
use crate::text::phrases::general::QUESTION_MARK;
use crate::text::phrases::kind::{
    ASKS_FOR_HELP, BUILD_FAULTS, CONFIGURATION_FAULTS, CRASHES, DEPENDENCY_FAULTS, DOC_COMPLAINTS,
    DOC_WORDS, FAILURES, FIXES, HOW_TO, IMPROVEMENTS, OWN_TROUBLE, OWN_WORK, PROPOSALS,
    QUESTION_OPENINGS, RECURRENCE, REGRESSIONS, REQUEST_VERBS, REQUEST_WORDS, SETUP_FAULTS,
    SYMPTOMS, WISHES, WONDERING,
};

/// Phrases that speak for a kind, with their weight in a title and in a body.
pub struct Signal {
    pub kind: Kind,
    pub in_title: u8,
    pub in_body: u8,
    pub phrases: Phrases,
}

const fn signal(kind: Kind, in_title: u8, in_body: u8, phrases: Phrases) -> Signal {
    Signal { kind, in_title, in_body, phrases }
}

pub const SIGNALS: &[Signal] = &[
    signal(Kind::Bug, 4, 2, CRASHES),
    signal(Kind::Bug, 3, 1, SYMPTOMS),
    signal(Kind::Bug, 2, 1, FAILURES),
    signal(Kind::Bug, 4, 2, REGRESSIONS),
    signal(Kind::Bug, 1, 1, RECURRENCE),
    signal(Kind::Bug, 4, 0, FIXES),
    signal(Kind::Feature, 5, 5, WISHES),
    signal(Kind::Feature, 3, 2, PROPOSALS),
    signal(Kind::Feature, 1, 1, IMPROVEMENTS),
    signal(Kind::Feature, 6, 1, REQUEST_VERBS),
    signal(Kind::Feature, 3, 0, REQUEST_WORDS),
    signal(Kind::Question, 7, 3, HOW_TO),
    signal(Kind::Question, 4, 0, QUESTION_OPENINGS),
    signal(Kind::Question, 4, 2, WONDERING),
    signal(Kind::Question, 1, 0, OWN_TROUBLE),
    signal(Kind::Question, 3, 1, QUESTION_MARK),
    signal(Kind::Question, 2, 2, OWN_WORK),
    signal(Kind::Docs, 7, 1, DOC_WORDS),
    signal(Kind::Docs, 3, 3, DOC_COMPLAINTS),
];

/// These ask for help, unless a failure is all that they come with.
pub const PLEAS: Signal = signal(Kind::Question, 3, 3, ASKS_FOR_HELP);

/// The narrower sorts of fault, the most specific first.
pub const FAULTS: &[(Category, Phrases)] = &[
    (Category::DependencyConflict, DEPENDENCY_FAULTS),
    (Category::BuildIssue, BUILD_FAULTS),
    (Category::EnvironmentSetup, SETUP_FAULTS),
    (Category::ConfigurationError, CONFIGURATION_FAULTS),
];
