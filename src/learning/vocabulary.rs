//! Numbers a repository's terms, and weighs an issue's terms by their rarity (TF-IDF).

use serde::{Deserialize, Serialize};

use super::features::Features;
use super::packed;

/// A term's number fits in 16 bits.
const MAX_TERMS: usize = 1 << 16;
/// The title counts this much beside the body, however long either is.
const TITLE_WEIGHT: f32 = 0.75;
/// Below one, so that a rare term does not drown out the rest.
const RARITY_POWER: f32 = 0.75;

/// An issue's terms by number, each with its weight, the heaviest first. Its length is at most one.
pub type TermVector = Vec<(u16, f32)>;

/// The terms that several issues share.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct KnownTerms {
    issues: usize,
    /// Ascending. A term's number is its place here.
    #[serde(with = "packed")]
    hashes: Vec<u32>,
    /// How many issues have each term.
    #[serde(with = "packed")]
    holders: Vec<u32>,
}

impl KnownTerms {
    pub fn of(issues: &[&Features]) -> Self {
        let mut all: Vec<u32> =
            issues.iter().flat_map(|issue| issue.iter().map(|term| term.hash)).collect();
        all.sort_unstable();
        let shared_by = |least| all.chunk_by(u32::eq).filter(move |run| run.len() >= least);
        let mut least = 2;
        while shared_by(least).count() > MAX_TERMS {
            least += 1;
        }
        let (hashes, holders) = shared_by(least).map(|run| (run[0], run.len() as u32)).unzip();
        Self { issues: issues.len(), hashes, holders }
    }

    pub fn size(&self) -> usize {
        self.hashes.len()
    }

    /// Unknown terms count towards the length, so an issue on a new subject gets a short vector
    /// and no confident answer.
    pub fn vector(&self, issue: &Features) -> TermVector {
        let weighed = issue.iter().map(|term| {
            let number = self.hashes.binary_search(&term.hash).ok();
            let holders = number.and_then(|number| self.holders.get(number)).map_or(1, |it| *it);
            let rarity = ((self.issues + 1) as f32 / (holders + 1) as f32).ln() + 1.0;
            let rarity = rarity.max(0.0).powf(RARITY_POWER);
            let in_title = if term.is_in_title { rarity } else { 0.0 };
            let in_body = match term.times_in_body {
                0 => 0.0,
                times => rarity * (1.0 + (times as f32).ln()),
            };
            (number, in_title, in_body)
        });
        let weighed: Vec<_> = weighed.collect();
        let title_length = length(weighed.iter().map(|(_, in_title, _)| *in_title));
        let body_length = length(weighed.iter().map(|(_, _, in_body)| *in_body));
        let joined = weighed.iter().map(|(number, in_title, in_body)| {
            (*number, TITLE_WEIGHT * in_title / title_length + in_body / body_length)
        });
        let whole_length = length(joined.clone().map(|(_, weight)| weight));
        let known = joined.filter_map(|(number, it)| Some((number? as u16, it / whole_length)));
        let mut vector: TermVector = known.collect();
        vector.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        vector
    }
}

/// Never zero, so that it can divide.
fn length(weights: impl Iterator<Item = f32>) -> f32 {
    weights.map(|weight| weight * weight).sum::<f32>().sqrt().max(f32::EPSILON)
}
