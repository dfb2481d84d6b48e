//! How much harm a report describes. It goes by what happened, not by how loudly it is said.

use super::report::Report;
use crate::repository::taxonomy::{Category, Kind, Severity};
use crate::text::phrases::Phrases;
use crate::text::phrases::kind::CRASHES;
use crate::text::phrases::severity::{
    BELONGINGS, CIRCUMSTANCE, COSMETIC, DATA, DATA_LOSS, DELIBERATE, DESTROYS, DOES_NOT_START,
    HANGS, HYPOTHETICAL, NOT_DATA, OUTAGE, SUPPOSES, USED_TO_WORK,
};
use crate::text::words::Words;

/// Each clause that is weighed costs an index of its own.
const MAX_WEIGHED: usize = 50;
const LOST_DATA: Harm = (Severity::Critical, "it reports lost or corrupted data");

/// The first match wins.
const SIGNS: &[(Harm, Phrases)] = &[
    (LOST_DATA, DATA_LOSS),
    ((Severity::Critical, "it reports an outage"), OUTAGE),
    ((Severity::High, "it reports a crash"), CRASHES),
    ((Severity::High, "it reports a hang"), HANGS),
    ((Severity::High, "it reports that the program does not start"), DOES_NOT_START),
    ((Severity::High, "it reports that this used to work"), USED_TO_WORK),
    ((Severity::Low, "it reports a cosmetic flaw"), COSMETIC),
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
    // "If I lose my data, how do I restore it?" tells of no loss.
    let questions = report.prose.with(SUPPOSES).filter(|(_, folded)| folded.ends_with('?'));
    let supposed: String = questions.map(|(_, folded)| folded).collect();
    let happened = |phrases| {
        let clauses = report.clauses.with(phrases).take(MAX_WEIGHED);
        let clauses = clauses.filter(|(_, it)| !supposed.contains(it)).map(|(_, it)| Words::of(it));
        clauses.filter(move |clause| clause.affirms(phrases) && !clause.has(HYPOTHETICAL))
    };
    if happened(DESTROYS).any(|clause| destroys_data(&clause, &report.title_words)) {
        return Some(LOST_DATA);
    }
    SIGNS.iter().find(|(_, phrases)| happened(*phrases).next().is_some()).map(|(harm, _)| *harm)
}

/// Wiping a search box is no loss, and nor is deleting one's own file. Programs delete files all
/// day, so "a file" counts only where its loss is the subject of the issue.
fn destroys_data(clause: &Words, title: &Words) -> bool {
    // In "it crashes when my file is deleted", the loss is the circumstance.
    let end = CIRCUMSTANCE.iter().flat_map(|it| clause.places(it)).min();
    let told = Words::of(&clause.text()[..end.unwrap_or(clause.text().len())]);
    let is_valued = told.has(BELONGINGS) || (told.has(DATA) && title.text().contains(told.text()));
    told.has(DESTROYS) && is_valued && !told.has(NOT_DATA) && !told.has(DELIBERATE)
}
