//! Ranks other issues by their likeness to one: by words, and with an embedding model by meaning.

use serde::{Deserialize, Serialize};

use super::document::Document;
use super::issue_facts::IssueFacts;
use super::meaning::{Nearness, blend};
use crate::text::terms::Frequencies;
use crate::time::DAY;

/// How many issues a ranking shows.
pub const RANKED: usize = 10;

/// Most duplicates repeat an issue that was open at the time.
const CLOSED_PENALTY: f64 = 0.35;
/// The most that age takes from a score. It is small, since an old fault can return.
const MAX_AGE_PENALTY: f64 = 0.2;
/// An issue this many numbers away pays half of that.
const AGE_SCALE: f64 = 300.0;
/// With fewer issues than this, few have a neighbour, and every word seems rare.
const CROWDED: f64 = 200.0;

/// An issue as the index holds it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct ComparedIssue {
    pub number: u32,
    pub title: String,
    pub document: Document,
    pub facts: IssueFacts,
}

/// A candidate with its measures, each from 0 to 1.
#[derive(Debug, Clone)]
pub struct Comparison {
    pub other: ComparedIssue,
    pub cosine: f64,
    pub by_words: f64,
    /// How much the terms that both have in error lines and stack frames tell.
    pub by_errors: f64,
    /// How likely the two are neighbours: of another kind, or with titles that diverge.
    pub doubt: f64,
    /// The likeness by words and by meaning, less what age and being closed take from it.
    pub score: f64,
}

/// Compares `issue` with each candidate, and puts the best score first.
pub fn rank(
    issue: &ComparedIssue,
    candidates: Vec<ComparedIssue>,
    frequencies: &Frequencies,
    nearness: &Nearness,
) -> Vec<Comparison> {
    let (document, vector) = (&issue.document, issue.document.vector(frequencies));
    let crowding = (frequencies.documents as f64 / CROWDED).min(1.0);
    let compare = |other: ComparedIssue| {
        let cosine = vector.cosine(&other.document.vector(frequencies));
        let by_words = document.likeness(&other.document, cosine, frequencies);
        let likeness = blend(by_words, nearness.of(other.number));
        let closed = if issue.days_closed(&other).is_some() { CLOSED_PENALTY } else { 0.0 };
        let score = likeness * (1.0 - closed) * (1.0 - MAX_AGE_PENALTY * issue.age_of(&other));
        let by_errors = document.shared_errors(&other.document, frequencies);
        let is_other_kind = other.facts.kind.is_some_and(|it| Some(it) != issue.facts.kind);
        let divergence = document.divergence(&other.document, frequencies);
        let doubt = crowding * divergence.midpoint(f64::from(is_other_kind));
        Comparison { other, cosine, by_words, by_errors, doubt, score }
    };
    let mut ranking: Vec<Comparison> = candidates.into_iter().map(compare).collect();
    ranking.retain(|comparison| comparison.score > 0.0);
    ranking.sort_by(|a, b| b.score.total_cmp(&a.score));
    ranking
}

impl ComparedIssue {
    /// For how long `other` had been closed when this was opened. `None` if it was open then.
    pub fn days_closed(&self, other: &ComparedIssue) -> Option<f64> {
        let closed_at = other.facts.closed_at().filter(|at| *at < self.facts.created_at)?;
        Some(self.facts.created_at.since(closed_at).div_duration_f64(DAY))
    }

    /// Near 0 for a neighbour, and near 1 for an issue of long ago.
    pub fn age_of(&self, other: &ComparedIssue) -> f64 {
        let distance = f64::from(self.number.abs_diff(other.number));
        distance / (distance + AGE_SCALE)
    }

    pub fn has_author_of(&self, other: &ComparedIssue) -> bool {
        self.facts.author.is_some() && self.facts.author == other.facts.author
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::research::issue_facts::IssueState;
    use crate::time::Timestamp;

    fn older(number: u32, title: &str, body: &str) -> ComparedIssue {
        ComparedIssue { number, document: Document::new(title, body), ..ComparedIssue::default() }
    }

    fn order(title: &str, body: &str, candidates: Vec<ComparedIssue>) -> Vec<u32> {
        let issue = ComparedIssue {
            number: 10,
            document: Document::new(title, body),
            facts: IssueFacts { created_at: Timestamp::from_seconds(100), ..Default::default() },
            ..ComparedIssue::default()
        };
        let ranking = rank(&issue, candidates, &Frequencies::default(), &Nearness::default());
        ranking.iter().map(|found| found.other.number).collect()
    }

    #[test]
    fn a_shared_error_line_outweighs_shared_prose() {
        let candidates = vec![older(1, "One", "fatal gamma delta"), older(2, "Two", "a1 b1 c1")];
        assert_eq!(order("Fails", "a1 b1 c1\nfatal: gamma delta", candidates), [1, 2]);
    }

    #[test]
    fn titles_that_diverge_raise_doubt_only_among_many_issues() {
        let doubt = |title, documents| {
            let frequencies = Frequencies { documents, ..Frequencies::default() };
            let (issue, other) = (older(2, "set_mark hangs", ""), older(1, title, ""));
            rank(&issue, vec![other], &frequencies, &Nearness::default())[0].doubt
        };
        assert_eq!(doubt("set_mark leaks", 1000), 0.5);
        assert_eq!([doubt("set_mark leaks", 0), doubt("set_mark hangs again", 1000)], [0.0; 2]);
    }

    #[test]
    fn only_an_issue_that_was_already_closed_ranks_lower() {
        let closed_at = |number, seconds| {
            let mut candidate = older(number, "Socket leak on reconnect", "");
            candidate.facts.state = IssueState::Closed(Timestamp::from_seconds(seconds));
            candidate
        };
        assert_eq!(order("Socket leak", "", vec![closed_at(1, 101), closed_at(2, 99)]), [1, 2]);
    }
}
