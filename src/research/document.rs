//! An issue as terms, and the measures of what two such documents share.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::text::diagnostics::{error_lines, stack_frames};
use crate::text::prefix;
use crate::text::terms::{Frequencies, terms};

/// A report says what it is about long before this.
pub const MAX_TEXT_BYTES: usize = 16 << 10;
/// About 250 tokens, which every embedding model takes.
const MAX_OPENING_BYTES: usize = 1_000;
const MAX_BODY_TERMS: usize = 1_000;
const QUERY_TERMS: usize = 32;
const TITLE_WEIGHT: f64 = 1.5;
const ERROR_WEIGHT: f64 = 1.25;
/// The weight of a term falls with its place, towards this share. Versions and logs come last.
const LATE_TERM_WEIGHT: f64 = 0.3;
/// A term this far into the body has lost half of what it can lose.
const PLACE_SCALE: f64 = 100.0;
/// A title's term counts as covered if it is among this many of the other body's first terms.
const COVERING_TERMS: usize = 200;
/// Added to a title's weight, so that covering a two-word title proves less than a long one.
const TITLE_PADDING: f64 = 5.0;
/// The rarity of a term that one issue in fifty holds. A commoner one is part of every error.
const RARE: f64 = 4.0;
/// Three or four rare terms.
const ERROR_SCALE: f64 = 20.0;

/// An issue as the index holds it: terms with spaces between them.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Document {
    pub title: String,
    pub body: String,
    /// The terms of error lines and stack frames.
    pub errors: String,
}

/// A document's weighted terms, of length one.
pub struct DocumentVector<'a>(BTreeMap<&'a str, f64>);

impl Document {
    /// `text` is the author's own, without the template.
    pub fn new(title: &str, text: &str) -> Self {
        let text = prefix(text, MAX_TEXT_BYTES);
        let mut errors = [error_lines(title), error_lines(text)].concat();
        errors.extend(stack_frames(text).iter().map(|frame| frame.text));
        let first_terms = |text: &str| {
            let mut terms = terms(text);
            terms.truncate(MAX_BODY_TERMS);
            terms
        };
        let mut error_terms = first_terms(&errors.join("\n"));
        error_terms.sort_unstable();
        error_terms.dedup();
        Self {
            title: first_terms(title).join(" "),
            body: first_terms(&without_scaffolding(text)).join(" "),
            errors: error_terms.join(" "),
        }
    }

    /// Every term, with repeats.
    pub fn terms(&self) -> impl Iterator<Item = &str> {
        [&self.title, &self.body, &self.errors].into_iter().flat_map(|part| words(part))
    }

    /// The terms of most weight, with which an index is searched for similar issues.
    pub fn search_terms(&self, frequencies: &Frequencies) -> Vec<&str> {
        let mut weighted = Vec::from_iter(self.vector(frequencies).0);
        weighted.retain(|(term, _)| frequencies.knows(term));
        weighted.sort_by(|a, b| b.1.total_cmp(&a.1));
        weighted.into_iter().take(QUERY_TERMS).map(|(term, _)| term).collect()
    }

    pub fn vector(&self, frequencies: &Frequencies) -> DocumentVector<'_> {
        let mut seen: BTreeMap<&str, (f64, f64)> = BTreeMap::new();
        for (place, term) in (0..).zip(words(&self.body)) {
            seen.entry(term).or_insert((f64::from(place), 0.0)).1 += 1.0;
        }
        let weight = |(first_place, count): (f64, f64)| {
            let earliness = PLACE_SCALE / (PLACE_SCALE + first_place);
            (1.0 + count.ln()) * (LATE_TERM_WEIGHT + (1.0 - LATE_TERM_WEIGHT) * earliness)
        };
        let mut weights: BTreeMap<&str, f64> =
            seen.into_iter().map(|(term, seen)| (term, weight(seen))).collect();
        for term in words(&self.errors) {
            *weights.entry(term).or_insert(1.0) *= ERROR_WEIGHT;
        }
        for term in distinct(&self.title) {
            *weights.entry(term).or_default() += TITLE_WEIGHT;
        }
        weights.iter_mut().for_each(|(term, weight)| *weight *= frequencies.rarity(term));
        let length = weights.values().map(|weight| weight * weight).sum::<f64>().sqrt();
        weights.values_mut().for_each(|weight| *weight /= length);
        DocumentVector(weights)
    }

    /// Half the `cosine` of the two vectors, and half how well each covers the other's title, so
    /// that a long log cannot drown a matching title.
    pub fn likeness(&self, other: &Self, cosine: f64, frequencies: &Frequencies) -> f64 {
        let coverage =
            self.title_coverage(other, frequencies) + other.title_coverage(self, frequencies);
        cosine / 2.0 + coverage / 4.0
    }

    /// The share of this title, by the rarity of its terms, that `other` speaks of.
    fn title_coverage(&self, other: &Self, frequencies: &Frequencies) -> f64 {
        let covering = || words(&other.title).chain(words(&other.body).take(COVERING_TERMS));
        let (mut covered, mut whole) = (0.0, TITLE_PADDING);
        for term in distinct(&self.title) {
            let rarity = frequencies.rarity(term);
            whole += rarity;
            if covering().any(|held| held == term) {
                covered += rarity;
            }
        }
        covered / whole
    }

    /// From 0 to 1, how rare a term each title has that the other issue never uses. Two faults of
    /// one function share its name, and differ in this.
    pub fn divergence(&self, other: &Self, frequencies: &Frequencies) -> f64 {
        let rarest_of = |one: &Self, other: &Self| {
            let own = words(&one.title).filter(|term| other.terms().all(|held| held != *term));
            own.map(|term| frequencies.rarity(term)).fold(0.0, f64::max)
        };
        (rarest_of(self, other).min(rarest_of(other, self)) / RARE).min(1.0)
    }

    /// From 0 to 1, how much the rare terms that both have in their errors tell.
    pub fn shared_errors(&self, other: &Self, frequencies: &Frequencies) -> f64 {
        let (own, theirs) = (distinct(&self.errors), distinct(&other.errors));
        let rarities = own.intersection(&theirs).map(|term| frequencies.rarity(term));
        let shared: f64 = rarities.filter(|rarity| *rarity > RARE).sum();
        shared / (shared + ERROR_SCALE)
    }
}

impl DocumentVector<'_> {
    pub fn cosine(&self, other: &DocumentVector<'_>) -> f64 {
        let products = self.0.iter().filter_map(|(term, weight)| Some(weight * other.0.get(term)?));
        products.sum()
    }
}

/// The title and the start of the author's own `text`: what a model is shown of an issue.
pub fn opening(title: &str, text: &str) -> String {
    let opening = format!("{title}\n{}", without_scaffolding(prefix(text, MAX_TEXT_BYTES)));
    prefix(&opening, MAX_OPENING_BYTES).trim().to_owned()
}

/// The different terms of one of a document's parts.
pub fn distinct(terms: &str) -> BTreeSet<&str> {
    words(terms).collect()
}

/// The share of their terms that two parts have in common, however rare those are. Two empty
/// parts are the same.
pub fn overlap(one: &str, other: &str) -> f64 {
    let (one, other) = (distinct(one), distinct(other));
    match one.len() + other.len() {
        0 => 1.0,
        all => 2.0 * one.intersection(&other).count() as f64 / all as f64,
    }
}

fn words(terms: &str) -> impl Iterator<Item = &str> {
    terms.split_ascii_whitespace()
}

/// Headings and check boxes come from a template, even from one that is long gone.
fn without_scaffolding(text: &str) -> String {
    let is_scaffolding = |line: &str| {
        line.is_empty()
            || line.starts_with("**") && line.ends_with("**")
            || ["##", "- [ ]", "- [x]", "- [X]"].iter().any(|start| line.starts_with(start))
    };
    let lines = text.lines().map(str::trim).filter(|line| !is_scaffolding(line));
    lines.collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn template_lines_weigh_nothing() {
        let form =
            "### Steps\r\n- [x] I searched first\r\n**Expected behaviour**\r\nwindow freezes";
        assert_eq!(Document::new("Hang", form), Document::new("Hang", "window freezes"));
        assert_eq!(opening("Hang", form), "Hang\nwindow freezes");
    }

    #[test]
    fn a_title_is_covered_by_a_body_that_speaks_of_it() {
        let coverage = |body| {
            let other = Document::new("Help", body);
            Document::new("Socket leaks", "").title_coverage(&other, &Frequencies::default())
        };
        assert!(coverage("a socket is leaking") > coverage("a socket is slow"));
        assert_eq!(coverage("the window is blank"), 0.0);
    }
}
