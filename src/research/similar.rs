//! Ranks older issues by likeness to a new one, and decides which deserve a mention.
//!
//! Likeness is the cosine of TF-IDF vectors, over the whole issue and over the title alone, so
//! that a long log cannot drown a matching title.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::repository::templates::Templates;
use crate::text::diagnostics::{error_lines, stack_frames};
use crate::text::prefix;
use crate::text::terms::{Frequencies, terms};

/// How many issues a ranking holds.
pub const RANKED: usize = 10;
/// How many issues one comment may mention.
pub const MAX_MENTIONS: usize = 3;

/// A report says what it is about long before this.
pub const MAX_TEXT_BYTES: usize = 16 << 10;
const MAX_BODY_TERMS: usize = 1_000;
const QUERY_TERMS: usize = 32;
const TITLE_WEIGHT: f64 = 2.0;
const ERROR_WEIGHT: f64 = 1.25;
const TITLE_SHARE: f64 = 0.3;
/// The most that age takes from a score. It is small, since an old fault can return.
const MAX_AGE_PENALTY: f64 = 0.3;
/// An issue this many numbers back pays half of that.
const AGE_SCALE: f64 = 300.0;
/// How far a score must stand above the rest of the ranking. Set to mention on about one issue in 25.
const MENTION_MARGIN: f64 = 0.47;
/// Two issues that say no more than "it crashes" are alike without being related.
const MIN_DISTINCT_TERMS: usize = 3;

/// An issue as the index holds it: terms with spaces between them.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Document {
    pub title: String,
    pub body: String,
    /// The terms of error lines and stack frames.
    pub errors: String,
}

impl Document {
    pub fn of_issue(title: &str, body: &str, templates: &Templates) -> Self {
        let text = templates.own_text(prefix(body, MAX_TEXT_BYTES));
        let mut errors = error_lines(&text);
        errors.extend(stack_frames(&text).iter().map(|frame| frame.text));
        Self::new(title, &text, &errors)
    }

    /// `body` is the author's own text, without the template; `errors` are lines from it.
    fn new(title: &str, body: &str, errors: &[&str]) -> Self {
        let prose: Vec<&str> = body.lines().filter(|line| !is_scaffolding(line)).collect();
        let joined = |text: &str| {
            let mut terms = terms(text);
            terms.truncate(MAX_BODY_TERMS);
            terms.join(" ")
        };
        let mut error_terms = terms(&errors.join("\n"));
        error_terms.truncate(MAX_BODY_TERMS);
        error_terms.sort_unstable();
        error_terms.dedup();
        Self {
            title: joined(title),
            body: joined(&prose.join("\n")),
            errors: error_terms.join(" "),
        }
    }

    /// Every term, with repeats.
    pub fn terms(&self) -> impl Iterator<Item = &str> {
        [&self.title, &self.body, &self.errors].into_iter().flat_map(|part| words(part))
    }

    /// The terms of most weight, with which an index is searched for similar issues.
    pub fn search_terms(&self, frequencies: &Frequencies) -> Vec<&str> {
        let mut weighted: Vec<_> = self
            .vector(frequencies)
            .into_iter()
            .filter(|(term, _)| frequencies.knows(term))
            .collect();
        weighted.sort_by(|a, b| b.1.total_cmp(&a.1));
        weighted.into_iter().take(QUERY_TERMS).map(|(term, _)| term).collect()
    }

    fn vector(&self, frequencies: &Frequencies) -> Vector<'_> {
        let mut weights = Vector::new();
        for term in words(&self.body) {
            *weights.entry(term).or_default() += 1.0;
        }
        weights.values_mut().for_each(|count| *count = 1.0 + count.ln());
        for term in words(&self.errors) {
            *weights.entry(term).or_insert(1.0) *= ERROR_WEIGHT;
        }
        for term in self.title_terms().into_keys() {
            *weights.entry(term).or_default() += TITLE_WEIGHT;
        }
        unit_vector(weights, frequencies)
    }

    fn title_terms(&self) -> Vector<'_> {
        words(&self.title).map(|term| (term, 1.0)).collect()
    }
}

/// An older issue that the index proposes.
#[derive(Debug, Clone, PartialEq)]
pub struct Candidate {
    pub number: u32,
    pub title: String,
    pub document: Document,
}

/// An older issue with its likeness, from 0 to 1.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Match {
    pub number: u32,
    pub title: String,
    pub score: f64,
}

/// The candidates older than issue `number` that are most like it, best first.
pub fn rank(
    number: u32,
    issue: &Document,
    candidates: &[Candidate],
    frequencies: &Frequencies,
) -> Vec<Match> {
    let whole = issue.vector(frequencies);
    let title = unit_vector(issue.title_terms(), frequencies);
    let score = |older: &Candidate| {
        let by_whole = dot(&whole, &older.document.vector(frequencies));
        let by_title = dot(&title, &unit_vector(older.document.title_terms(), frequencies));
        let age = f64::from(number - older.number);
        let freshness = 1.0 - MAX_AGE_PENALTY * age / (age + AGE_SCALE);
        (by_whole + TITLE_SHARE * (by_title - by_whole)) * freshness
    };
    let mut matches: Vec<Match> = candidates
        .iter()
        .filter(|candidate| candidate.number < number)
        .map(|older| Match {
            number: older.number,
            title: older.title.clone(),
            score: score(older),
        })
        .collect();
    matches.sort_by(|a, b| b.score.total_cmp(&a.score));
    matches.truncate(RANKED);
    matches
}

/// The head of a ranking that is strong enough to mention.
///
/// A score counts by its margin over the rest of the ranking: where many issues are equally
/// alike, what they share is a template or a habit of the project, not a fault.
pub fn worth_mentioning<'a>(issue: &Document, ranking: &'a [Match]) -> Vec<&'a Match> {
    let distinct: Vector<'_> = issue.terms().map(|term| (term, 1.0)).collect();
    if distinct.len() < MIN_DISTINCT_TERMS {
        return Vec::new();
    }
    let rest: f64 = ranking.iter().skip(MAX_MENTIONS).map(|other| other.score).sum();
    let bar = rest / (RANKED - MAX_MENTIONS) as f64 + MENTION_MARGIN;
    ranking.iter().take(MAX_MENTIONS).filter(|candidate| candidate.score >= bar).collect()
}

type Vector<'a> = BTreeMap<&'a str, f64>;

fn words(terms: &str) -> impl Iterator<Item = &str> {
    terms.split_ascii_whitespace()
}

fn unit_vector<'a>(mut weights: Vector<'a>, frequencies: &Frequencies) -> Vector<'a> {
    weights.iter_mut().for_each(|(term, weight)| *weight *= frequencies.rarity(term));
    let length = weights.values().map(|weight| weight * weight).sum::<f64>().sqrt();
    weights.values_mut().for_each(|weight| *weight /= length);
    weights
}

fn dot(a: &Vector<'_>, b: &Vector<'_>) -> f64 {
    a.iter().filter_map(|(term, weight)| Some(weight * b.get(term)?)).sum()
}

/// Headings and check boxes come from a template, even from one that is long gone.
fn is_scaffolding(line: &str) -> bool {
    let line = line.trim();
    let is_heading = line.starts_with("##") || line.starts_with("**") && line.ends_with("**");
    is_heading || ["- [ ]", "- [x]", "- [X]"].iter().any(|check_box| line.starts_with(check_box))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn issue(title: &str, body: &str) -> Document {
        Document::new(title, body, &[])
    }

    /// Ranks `older`, numbered from 1, for an issue that follows them.
    fn ranking(new: &Document, older: &[Document]) -> Vec<Match> {
        let candidates: Vec<_> = (1..)
            .zip(older)
            .map(|(number, document)| Candidate {
                number,
                title: String::new(),
                document: document.clone(),
            })
            .collect();
        rank(older.len() as u32 + 1, new, &candidates, &Frequencies::default())
    }

    fn mentioned(new: &Document, older: &[Document]) -> Vec<u32> {
        worth_mentioning(new, &ranking(new, older)).iter().map(|found| found.number).collect()
    }

    #[test]
    fn a_reworded_report_is_mentioned_and_a_neighbour_is_not() {
        let older = [
            issue("CSV export drops the last row", "Exporting a table to CSV loses its last row."),
            issue("PDF export ignores the page size", "The export is always A4."),
        ];
        let new = issue("Last row missing from CSV export", "The exported CSV lacks the last row.");
        assert_eq!(mentioned(&new, &older), [1]);
    }

    #[test]
    fn a_series_of_alike_issues_is_not_mentioned() {
        let nightly =
            |day: u32| issue(&format!("Nightly build failed on day {day}"), "See the log.");
        let older: Vec<_> = (10..25).map(nightly).collect();
        assert_eq!(mentioned(&nightly(25), &older), [0; 0]);
    }

    #[test]
    fn issues_that_say_nothing_are_not_related() {
        assert_eq!(mentioned(&issue("Bug", "It crashes"), &[issue("bug", "it crashes")]), [0; 0]);
    }

    #[test]
    fn a_shared_error_line_outweighs_shared_prose() {
        let new = Document::new("Fails", "alpha beta\ngamma delta", &["gamma delta"]);
        let older = [issue("One", "gamma delta"), issue("Two", "alpha beta")];
        assert_eq!(ranking(&new, &older)[0].number, 1);
    }

    #[test]
    fn template_lines_weigh_nothing() {
        let form =
            "### Steps\r\n- [x] I searched first\r\n**Expected behaviour**\r\nwindow freezes";
        assert_eq!(issue("Hang", form), issue("Hang", "window freezes"));
    }

    #[test]
    fn only_older_issues_rank() {
        let document = issue("Socket leak on reconnect", "");
        let same = |number| Candidate { number, title: String::new(), document: document.clone() };
        let ranked = rank(5, &document, &[same(4), same(5), same(6)], &Frequencies::default());
        assert_eq!(ranked.iter().map(|found| found.number).collect::<Vec<_>>(), [4]);
    }
}
