//! Whether a comment says that the matter is closed. A wrong yes ends a conversation that had
//! more to tell, so any sign that the trouble goes on outweighs every sign that it is over.

use std::collections::BTreeSet;

use super::report::Report;
use crate::text::phrases::solved::{
    AMENDMENTS, APOLOGIES, CAUSES, CLOSES, CONDITIONS, CURED, GOES_ON, GRATEFUL, IT_WORKS, NO_MORE,
    OVER, RESERVATIONS, SHOWS, STOPGAPS, UNAFFECTED, UNREAL, WORKS,
};
use crate::text::words::Words;

const MAX_SENTENCES: usize = 40;

/// `tells_more` says whether the comment also states a fact, or disputes something.
pub fn says_solved(report: &Report, tells_more: bool) -> bool {
    let (all, clauses) = (&report.prose.words, &report.clauses);
    let statements: Vec<&str> = {
        let sentences = report.prose.sentences().take(MAX_SENTENCES);
        let states = |folded: &str| !folded.ends_with('?') && !Words::of(folded).has(CONDITIONS);
        sentences.filter(move |(_, folded)| states(folded)).map(|(sentence, _)| sentence).collect()
    };
    let is_stated = |clause: &str| statements.iter().any(|sentence| sentence.contains(clause));
    let said = |phrases| {
        let mut found = clauses.at(clauses.words.affirmed(phrases)).take(MAX_SENTENCES);
        found.any(|(clause, _)| is_stated(clause) && !Words::of(clause).has(UNREAL))
    };
    let has_stopped = || {
        clauses.with(NO_MORE).take(MAX_SENTENCES).any(|(clause, _)| {
            let words = Words::of(clause);
            is_stated(clause) && words.denies(OVER) && !words.has(UNREAL)
        })
    };
    let goes_on = goes_on(report);
    let amends = tells_more || report.has_material() || clauses.words.has(AMENDMENTS);
    if said(CLOSES) {
        return !goes_on;
    }
    let is_cured = said(CURED)
        || has_stopped()
        || (said(WORKS) && is_thanked(report))
        || (said(APOLOGIES) && !amends);
    is_cured && !goes_on && !all.has(RESERVATIONS) && !all.has(STOPGAPS)
}

/// "Mine is fine on 4.0" names a version that does not have the fault.
pub fn is_unaffected(report: &Report) -> bool {
    let words = &report.clauses.words;
    let tells_of_fault = goes_on(report) || words.has(RESERVATIONS) || report.has_material();
    (words.affirms(UNAFFECTED) || words.denies(SHOWS)) && !tells_of_fault && !words.affirms(OVER)
}

fn goes_on(report: &Report) -> bool {
    report.clauses.words.affirms(GOES_ON) || report.clauses.words.denies(WORKS)
}

/// "Removing it works, thanks!" closes the matter. "Thanks. Exporting as TSV works." answers a
/// question.
fn is_thanked(report: &Report) -> bool {
    let words = &report.clauses.words;
    let causes: BTreeSet<usize> = words.affirmed(CAUSES).collect();
    let last_thanks = words.affirmed(GRATEFUL).filter(|at| !causes.contains(at)).max();
    last_thanks.is_some() && (last_thanks > words.affirmed(WORKS).min() || words.has(IT_WORKS))
}
