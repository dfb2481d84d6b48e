//! Counts the rounds of a review, since each fix can draw new minor findings without end.

use std::collections::BTreeSet;

use super::finding::{Finding, FindingStatus};
use super::fixes::{Fixes, position};
use super::marker::Seen;
use super::reviewer::Reviewer;

/// After this many rounds, bots' minor findings block no longer. Three leave room for the findings,
/// for faults in their fixes, and for one more try.
pub const MAX_ROUNDS: usize = 3;

/// `findings` come oldest first. A round ends once one of its findings has been dealt with, and a
/// bot raises another on a new commit or after our answer.
pub fn count(findings: &[Finding]) -> usize {
    let (mut rounds, mut commit, mut is_dealt_with) = (0, "", false);
    let mut answered: Option<Seen> = None;
    for finding in findings.iter().filter(|it| it.reviewer != Reviewer::Human) {
        let is_closed = matches!(
            finding.status,
            FindingStatus::Answered(_) | FindingStatus::Addressed | FindingStatus::Resolved
        );
        if !(is_closed || finding.status.is_open()) || finding.trace.is_unsorted {
            continue;
        }
        let is_on_new_commit = !["", commit].contains(&finding.trace.commit.as_str());
        let is_later = answered.is_some_and(|seen| finding.is_after(seen).unwrap_or(true));
        if rounds == 0 || is_dealt_with && (is_on_new_commit || is_later) {
            (rounds, is_dealt_with, answered) = (rounds + 1, false, None);
        }
        commit = if is_on_new_commit { &finding.trace.commit } else { commit };
        is_dealt_with |= is_closed || finding.trace.answer.is_some();
        answered = answered.or(finding.trace.answer.as_ref().map(|answer| answer.seen));
    }
    rounds
}

/// Marks the open findings on lines that a fix wrote since the review before theirs.
pub fn mark_fallout(findings: &mut [Finding], fixes: &Fixes, commits: &[String]) {
    let reviewed: BTreeSet<_> =
        findings.iter().filter_map(|it| position(commits, &it.trace.commit)).collect();
    for finding in findings.iter_mut().filter(|it| it.status.is_open()) {
        let Some(own) = position(commits, &finding.trace.commit) else { continue };
        let since = reviewed.range(..own).next_back().map_or(0, |earlier| earlier + 1);
        let is_last = |fix| position(commits, fix).is_some_and(|at| (since..=own).contains(&at));
        finding.is_on_last_fix =
            fixes.writers_of(&finding.file, finding.trace.first_lines).any(is_last);
    }
}
