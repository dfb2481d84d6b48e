//! Finds one fault that two reviewers raise: on the same lines of the same commit, in like words.
//!
//! Both findings stay, side by side. An answer reaches a bot's twin, so a pair in doubt is none.

use std::collections::{BTreeSet, HashMap};

use super::finding::{Finding, FindingStatus, Twin};
use super::lines::{Lines, meet};
use crate::text::markup::code_spans;
use crate::text::prefix;
use crate::text::terms::{is_stop_word, terms};

/// The least likeness of a pair, and the fewest terms that it shares.
const MIN_LIKENESS: f64 = 0.3;
/// A nitpick on the lines of a real fault shares its names, and is about something else.
const MIN_LIKENESS_TO_A_NITPICK: f64 = 0.45;
const MIN_SHARED_TERMS: usize = 3;
/// On the very same lines, two findings that quote the same code need fewer words in common.
const MIN_LIKENESS_ON_ONE_QUOTE: f64 = 0.15;
/// A finding's opening says what is wrong. The rest is mostly how to mend it.
const OPENING_BYTES: usize = 600;
/// How many findings further down its file a finding is compared with.
const NEIGHBOURS: usize = 16;

/// Words of every review, which say nothing of the fault. As `terms` stems them.
const REVIEW_WORDS: &str = "add around better cause code consider current ensure file fix function \
    instead issue line make may method need only potential suggest use using value";

pub fn link(findings: &mut [Finding]) {
    let is_candidate = |it: &Finding| {
        it.trace.first_lines.is_some()
            && !it.file.is_empty()
            && !matches!(it.status, FindingStatus::Informational | FindingStatus::Repeat)
    };
    let mut order: Vec<usize> =
        (0..findings.len()).filter(|&it| is_candidate(&findings[it])).collect();
    order.sort_by_key(|&it| (&findings[it].file, findings[it].trace.first_lines));
    let mut pairs = Vec::new();
    for (at, &one) in order.iter().enumerate() {
        for &other in order[at + 1..].iter().take(NEIGHBOURS) {
            let (a, b) = (&findings[one], &findings[other]);
            if is_same_place(a, b) && a.reviewer_name() != b.reviewer_name() {
                let is_enough =
                    |it: &f64| a.is_nitpick() == b.is_nitpick() || *it >= MIN_LIKENESS_TO_A_NITPICK;
                pairs.extend(
                    likeness(a, b).filter(is_enough).map(|likeness| (likeness, one, other)),
                );
            }
        }
    }
    // A finding has one twin of each other reviewer: the likest.
    pairs.sort_by(|a, b| b.0.total_cmp(&a.0));
    for (_, one, other) in pairs {
        let (a, b) = (Twin::of(&findings[one]), Twin::of(&findings[other]));
        let lacks =
            |at: usize, new: &Twin| findings[at].twins.iter().all(|it| it.reviewer != new.reviewer);
        if lacks(one, &b) && lacks(other, &a) {
            findings[one].twins.push(b);
            findings[other].twins.push(a);
        }
    }
}

fn is_same_place(a: &Finding, b: &Finding) -> bool {
    let (one, other) = (&a.trace.commit, &b.trace.commit);
    let near =
        |lines: Lines| Lines::new(lines.start.saturating_sub(1), lines.end.saturating_add(1));
    a.file == b.file
        && (one == other || one.is_empty() || other.is_empty())
        && meet(a.trace.first_lines.map(near), b.trace.first_lines)
}

/// The cosine of the two findings' sets of terms, if they are alike.
fn likeness(a: &Finding, b: &Finding) -> Option<f64> {
    let shares_quote = a.trace.first_lines == b.trace.first_lines
        && code_spans(opening(a))
            .any(|code| is_expression(code) && code_spans(opening(b)).any(|it| it == code));
    let least = if shares_quote { MIN_LIKENESS_ON_ONE_QUOTE } else { MIN_LIKENESS };
    let (a, b) = (telling_terms(a), telling_terms(b));
    let shared = a.intersection(&b).count() + usize::from(shares_quote);
    let likeness = shared as f64 / ((a.len() * b.len()) as f64).sqrt();
    (shared >= MIN_SHARED_TERMS && likeness >= least).then_some(likeness)
}

/// More than a name, which any two findings on a line may share.
fn is_expression(code: &str) -> bool {
    code.trim_end_matches("()").contains(|c: char| !c.is_alphanumeric() && !"_./-:".contains(c))
}

fn opening(finding: &Finding) -> &str {
    let own = prefix(&finding.instructions, finding.trace.own_bytes.min(OPENING_BYTES));
    own.split("```").next().unwrap_or_default()
}

fn telling_terms(finding: &Finding) -> BTreeSet<String> {
    let mut found: BTreeSet<_> =
        [&finding.title, opening(finding)].into_iter().flat_map(terms).collect();
    for common in terms(REVIEW_WORDS) {
        found.remove(&common);
    }
    found.retain(|term| term.len() > 1 && !is_stop_word(term));
    found
}

/// Moves each finding's twins up to stand right after it.
pub fn list_together(findings: &mut [Finding]) {
    let mut first_place = HashMap::new();
    for (at, finding) in findings.iter_mut().enumerate() {
        let place = first_place.remove(&(finding.comment_id, finding.key.clone())).unwrap_or(at);
        if finding.status.is_open() {
            for twin in &finding.twins {
                first_place.entry((twin.comment_id, twin.key.clone())).or_insert(place);
            }
        }
        finding.trace.place = (place, at);
    }
    findings.sort_unstable_by_key(|finding| finding.trace.place);
}
