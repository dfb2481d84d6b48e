//! Whether a comment says that the matter is closed. A wrong yes ends a conversation that had
//! more to tell, so any sign that the trouble goes on outweighs every sign that it is over.

use super::report::Report;
use crate::text::phrases::solved::{
    CLOSES, CONDITIONS, CURED, GOES_ON, GRATEFUL, IT_WORKS, NO_MORE, OVER, RESERVATIONS, STOPGAPS,
    UNREAL, WORKS,
};
use crate::text::words::Words;

const MAX_SENTENCES: usize = 40;

pub fn says_solved(report: &Report) -> bool {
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
    let goes_on = clauses.words.affirms(GOES_ON) || clauses.words.denies(WORKS);
    if said(CLOSES) {
        return !goes_on;
    }
    let is_cured = said(CURED) || has_stopped() || (said(WORKS) && is_thanked(report));
    is_cured && !goes_on && !all.has(RESERVATIONS) && !all.has(STOPGAPS)
}

/// "Removing it works, thanks!" closes the matter. "Thanks. Exporting as TSV works." answers a
/// question.
fn is_thanked(report: &Report) -> bool {
    let words = &report.clauses.words;
    let last_thanks = words.affirmed(GRATEFUL).max();
    last_thanks.is_some() && (last_thanks > words.affirmed(WORKS).min() || words.has(IT_WORKS))
}
