//! Reads from an issue's timeline what became of it.

use std::time::Duration;

use super::references::{closed_issues, named_fix, named_original};
use super::{IssueHistory, Resolution};
use crate::github::issues::Issue;
use crate::github::timeline::{Timeline, TimelineComment};
use crate::ids::RepoName;
use crate::time::DAY;

/// Each link also leaves a line on the pull request that it names.
const MAX_PULLS: usize = 2;
/// GitHub closes an issue within this time of the merge that closes it.
const CLOSING_DELAY: Duration = Duration::from_mins(2);
/// Before GitHub had reasons for closing, its stock labels said so.
const DECLINING_LABEL: &str = "wontfix";
const DISMISSING_LABELS: [&str; 2] = ["invalid", "duplicate"];

/// The issue in whose favour `issue` was closed, by the comments of those who could close it.
pub fn stated_original(issue: &Issue, timeline: &Timeline, repo: &RepoName) -> Option<u32> {
    closing_words(issue, timeline).find_map(|comment| named_original(comment, repo))
}

/// What those who could close it said of its last closing, the latest first.
fn closing_words<'a>(issue: &Issue, timeline: &'a Timeline) -> impl Iterator<Item = &'a str> {
    let (closed_at, is_marked) = (issue.closed_since(), is_marked_duplicate(issue));
    let counts = move |comment: &&TimelineComment| {
        let is_timely =
            closed_at.is_some_and(|at| is_marked || at.since(comment.created_at) <= DAY);
        let is_undone = timeline.reopened_at.is_some_and(|at| comment.created_at < at);
        is_timely && !is_undone && !comment.is_automatic() && timeline.is_by_insider(comment)
    };
    timeline.comments.iter().rev().filter(counts).map(|comment| comment.body.as_str())
}

pub fn read(issue: &Issue, timeline: &Timeline, repo: &RepoName) -> IssueHistory {
    let closes = |pull: &Issue| closed_issues(&pull.body, repo).contains(&issue.number);
    // A reference from another repository may be from a private one.
    let mut pulls: Vec<&Issue> = (timeline.referring.iter().rev())
        .filter(|it| it.is_pull_request() && it.repository_url == issue.repository_url)
        .filter(|pull| !pull.is_closed() || pull.merged_at().is_some())
        .collect();
    pulls.sort_by_cached_key(|pull| !closes(pull));

    let resolution = issue.closed_since().and_then(|closed_at| {
        if is_closed_as(issue, "not_planned") {
            return Some(Resolution::NotPlanned);
        }
        if has_label(issue, DECLINING_LABEL) {
            return Some(Resolution::Declined);
        }
        let named = closing_words(issue, timeline).find_map(|comment| named_fix(comment, repo));
        let is_fix = |pull: &&&Issue| {
            pull.merged_at().is_some_and(|merged_at| {
                let gap = closed_at.since(merged_at).max(merged_at.since(closed_at));
                gap <= CLOSING_DELAY || closes(pull) || named == Some(pull.number)
            })
        };
        let is_dismissed = DISMISSING_LABELS.iter().any(|label| has_label(issue, label));
        (is_closed_as(issue, "completed") && !is_dismissed)
            .then(|| Resolution::Completed { pull: pulls.iter().find(is_fix).map(|it| it.number) })
    });
    let is_fixed = matches!(resolution, Some(Resolution::Completed { pull: Some(_) }));
    let pulls = pulls.iter().take(if is_fixed { 0 } else { MAX_PULLS }).map(|pull| pull.number);
    IssueHistory { resolution, pulls: pulls.collect(), through: None }
}

pub fn is_marked_duplicate(issue: &Issue) -> bool {
    is_closed_as(issue, "duplicate") || has_label(issue, "duplicate")
}

pub fn is_closed_as(issue: &Issue, reason: &str) -> bool {
    issue.is_closed() && issue.state_reason.as_deref() == Some(reason)
}

/// `wontfix` is also `closed: won't fix`.
fn has_label(issue: &Issue, word: &str) -> bool {
    let letters = |name: &str| name.to_lowercase().replace(|c: char| !c.is_alphabetic(), "");
    issue.labels.iter().any(|label| letters(&label.name).ends_with(word))
}
