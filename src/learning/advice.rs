//! What learning tells triage about one issue, and the older issues that it gives as its reasons.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::conversations::Conversations;
use super::requests::Requests;
use super::vocabulary::TermVector;
use crate::repository::taxonomy::{Field, Kind};

const MAX_REASONS: usize = 3;

/// The default leaves everything to the rules.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Advice {
    /// Absent unless learning beat the rules in its test.
    pub kind: Option<LearnedKind>,
    /// Proven, allowed and existing, the best first.
    pub labels: Vec<Suggestion>,
    /// Subject labels that are more often right than wrong, but unproven: for a maintainer to judge.
    pub unproven: Vec<Suggestion>,
    /// The subject labels that a model may choose from: allowed, existing and in use, the likeliest
    /// first.
    pub candidates: Vec<String>,
    /// The label with which the maintainers record each kind.
    pub kind_labels: BTreeMap<Kind, String>,
    /// The native type with which they do.
    pub issue_types: BTreeMap<Kind, String>,
    /// The order for questions that are worth asking anyway. It need not name them all.
    pub ask_first: Vec<Field>,
    /// What the maintainers never ask for, though they ask for much else.
    pub never_asked: Vec<Field>,
    /// Folded lines of the repository's templates, past and present.
    pub boilerplate: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct LearnedKind {
    pub kind: Kind,
    pub confidence: f64,
    pub because: Vec<u32>,
}

/// A label for an issue.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Suggestion {
    pub name: String,
    /// The share of such suggestions that was right in the test.
    pub confidence: f64,
    /// The most similar older issues on which it is the maintainers' label.
    pub because: Vec<u32>,
}

/// Our questions that have led to briefs here, and then those that the maintainers ask most.
pub fn ask_first(conversations: &Conversations, requests: &Requests) -> Vec<Field> {
    let (fruitful, mut often) = (conversations.fruitful(), requests.often());
    often.retain(|field| !fruitful.contains(field));
    [fruitful, often].concat()
}

/// The numbers of the `others` that are most like `issue`, the closest first.
pub fn closest<'a>(
    issue: &TermVector,
    others: impl Iterator<Item = (u32, &'a TermVector)>,
) -> Vec<u32> {
    let weights: BTreeMap<u16, f32> = issue.iter().copied().collect();
    let similarity = |other: &TermVector| -> f32 {
        other.iter().filter_map(|(term, weight)| Some(weights.get(term)? * weight)).sum()
    };
    let mut ranked: Vec<_> = others.map(|(number, other)| (number, similarity(other))).collect();
    ranked.retain(|(_, similarity)| *similarity > 0.0);
    ranked.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then(b.0.cmp(&a.0)));
    ranked.into_iter().take(MAX_REASONS).map(|(number, _)| number).collect()
}

/// A share as it is shown, to three places.
pub fn rounded(share: f32) -> f64 {
    (f64::from(share) * 1000.0).round() / 1000.0
}
