//! How much harm a report describes. It goes by what happened, not by how loudly it is said.

use super::report::Report;
use crate::repository::taxonomy::{Category, Kind, Severity};
use crate::text::phrases::Phrases;
use crate::text::phrases::kind::{CRASHES, REGRESSIONS};
use crate::text::phrases::severity::{
    COSMETIC, DATA_LOSS, DENIALS, DOES_NOT_START, HANGS, MINOR, OUTAGE,
};
use crate::text::words::plain;

/// The first match wins.
const SIGNS: &[(Severity, &str, Phrases)] = &[
    (Severity::Critical, "it reports lost or corrupted data", DATA_LOSS),
    (Severity::Critical, "it reports an outage", OUTAGE),
    (Severity::High, "it reports a crash", CRASHES),
    (Severity::High, "it reports a hang", HANGS),
    (Severity::High, "it reports that the program does not start", DOES_NOT_START),
    (Severity::High, "it reports that this used to work", REGRESSIONS),
    (Severity::Low, "it reports a cosmetic flaw", COSMETIC),
    (Severity::Low, "the reporter calls it minor", MINOR),
];

/// A severity, with its reason.
pub type Harm = (Severity, &'static str);

/// Of an issue whose texts tell of these harms.
pub fn severity(category: Category, harms: impl IntoIterator<Item = Harm>) -> Harm {
    match category.kind() {
        Kind::Feature => (Severity::Low, "it is a request, and nothing is reported broken"),
        Kind::Docs => (Severity::Low, "it concerns the documentation"),
        Kind::Question => (Severity::Low, "it is a question"),
        Kind::Bug => (harms.into_iter().max_by_key(|(severity, _)| *severity))
            .unwrap_or((Severity::Medium, "the default for a fault")),
    }
}

/// The worst that one text says has happened, if it says.
pub fn harm(report: &Report) -> Option<Harm> {
    let is_affirmed = |phrases: Phrases| {
        [&report.title_words, &report.prose.words].into_iter().any(|words| {
            let mut places = phrases
                .iter()
                .filter(|it| plain(it) != "exception")
                .flat_map(|phrase| words.places(phrase));
            places.any(|at| {
                !DENIALS
                    .iter()
                    .any(|denial| words.text().get(..at).is_some_and(|it| it.ends_with(denial)))
            })
        })
    };
    let sign = SIGNS.iter().find(|(.., phrases)| is_affirmed(*phrases));
    sign.map(|(severity, reason, _)| (*severity, *reason))
}
