//! Reads from an issue's timeline how the issue ended.

use super::references::{named_fix, named_original};
use super::{IssueHistory, Resolution};
use crate::github::timeline::{Landing, ReferringPull, Timeline, TimelineComment};
use crate::ids::RepoName;
use crate::time::DAY;

/// Each link also leaves a line on the pull request that it names.
const MAX_PULLS: usize = 2;
/// Before GitHub had reasons for closing, its stock labels said so.
const DECLINING_LABEL: &str = "wontfix";
const DISMISSING_LABELS: [&str; 2] = ["invalid", "duplicate"];

/// The issue in whose favour this one was closed.
pub fn original(timeline: &Timeline, repo: &RepoName) -> Option<u32> {
    let chosen = timeline.closing.as_ref()?.original;
    chosen.or_else(|| closing_words(timeline).find_map(|words| named_original(words, repo)))
}

pub fn read(timeline: &Timeline, repo: &RepoName) -> IssueHistory {
    let resolution = resolution(timeline, repo);
    let mut pulls: Vec<&ReferringPull> = timeline.pulls.iter().rev().collect();
    pulls.sort_by_key(|pull| !pull.will_close);
    let is_fixed = matches!(resolution, Some(Resolution::Completed { pull: Some(_) }));
    pulls.truncate(if is_fixed { 0 } else { MAX_PULLS });
    let pulls = pulls.iter().map(|pull| pull.number).collect();
    IssueHistory { resolution, pulls, ..IssueHistory::default() }
}

/// How the fix reached the default branch.
pub fn landing(timeline: &Timeline, repo: &RepoName) -> Option<Landing> {
    let Resolution::Completed { pull } = resolution(timeline, repo)? else { return None };
    let named = timeline.pulls.iter().find(|referring| Some(referring.number) == pull);
    timeline.closing.as_ref()?.landing.clone().or_else(|| named?.landing.clone())
}

pub fn is_marked_duplicate(reason: &str, labels: &[String]) -> bool {
    reason == "duplicate" || has_label(labels, "duplicate")
}

fn resolution(timeline: &Timeline, repo: &RepoName) -> Option<Resolution> {
    let closing = timeline.closing.as_ref()?;
    if closing.reason == "not_planned" {
        return Some(Resolution::NotPlanned);
    }
    if has_label(&timeline.labels, DECLINING_LABEL) {
        return Some(Resolution::Declined);
    }
    let is_dismissed = DISMISSING_LABELS.iter().any(|label| has_label(&timeline.labels, label));
    if closing.reason != "completed" || is_dismissed {
        return None;
    }
    let is_merged =
        |number: &u32| timeline.pulls.iter().any(|it| it.number == *number && it.is_merged);
    let named = closing_words(timeline).filter_map(|words| named_fix(words, repo)).find(is_merged);
    Some(Resolution::Completed { pull: closing.pull.or(named) })
}

/// What maintainers, and whoever closed the issue, said of its last closing; the latest first.
fn closing_words(timeline: &Timeline) -> impl Iterator<Item = &str> {
    let counts = |comment: &&TimelineComment| {
        let Some(closing) = &timeline.closing else { return false };
        let is_timely = is_marked_duplicate(&closing.reason, &timeline.labels)
            || closing.at.since(comment.created_at) <= DAY;
        let is_undone = closing.reopened_at.is_some_and(|at| comment.created_at < at);
        let could_close = comment.is_by_maintainer || closing.by.as_ref() == Some(&comment.author);
        is_timely && !is_undone && could_close
    };
    timeline.comments.iter().rev().filter(counts).map(|comment| comment.body.as_str())
}

/// `wontfix` is also `closed: won't fix`.
fn has_label(labels: &[String], word: &str) -> bool {
    let letters = |name: &str| name.to_lowercase().replace(|c: char| !c.is_alphabetic(), "");
    labels.iter().any(|label| letters(label).ends_with(word))
}
