//! How much harm a report describes. It goes by what happened, not by how loudly it is said.

use super::cues::{CRASHES, REGRESSIONS};
use super::extract::Report;
use super::words::{Phrases, plain};
use crate::repository::taxonomy::{Category, Kind, Severity};

/// The first match wins.
const SIGNS: &[(Severity, &str, Phrases)] = &[
    (
        Severity::Critical,
        "it reports lost or corrupted data",
        Phrases(
            "data loss, lost all, lost my data, loses data, lose data, losing data, data is lost, data was lost, data corruption, \
         corrupts, database is corrupt*, deleted all, deletes all, deleted my, lost my work, data is gone, files are gone, \
         cant get them back, wiped, wipes, datenverlust, pérdida de datos, 数据丢失",
        ),
    ),
    (
        Severity::Critical,
        "it reports an outage",
        Phrases("production is down, production down, outage, site is down"),
    ),
    (Severity::High, "it reports a crash", CRASHES),
    (Severity::High, "it reports a hang", Phrases("hangs, freezes, deadlock*, infinite loop")),
    (
        Severity::High,
        "it reports that the program does not start",
        Phrases("wont start, doesnt start, does not start, fails to start"),
    ),
    (Severity::High, "it reports that this used to work", REGRESSIONS),
    (
        Severity::Low,
        "it reports a cosmetic flaw",
        Phrases("cosmetic, typo, misaligned, alignment, padding, wrong color, wrong colour"),
    ),
    (
        Severity::Low,
        "the reporter calls it minor",
        Phrases("minor issue, minor bug, not a big deal, low priority, nitpick"),
    ),
];
const DENIALS: &[&str] = &["no ", "not ", "doesnt ", "didnt ", "without ", "never ", "no longer "];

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
