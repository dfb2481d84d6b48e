//! Whether a review is done, or what stands in the way. It counts every reviewer.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::activity::{self, ReviewerState};
use super::bots::assessment;
use super::collect::Findings;
use super::finding::FindingStatus;
use super::progress::ReviewProgress;
use super::rounds::MAX_ROUNDS;
use crate::github::pulls::{CommitCheck, PullData};
use crate::text::shorten;

const MAX_NAMES_CHARS: usize = 300;
const MAX_PRE_MERGE_CHECKS: usize = 20;

#[derive(Debug, Clone, Serialize)]
pub struct ReviewStatus {
    pub done: bool,
    /// A blocker may go away with nobody on our side doing anything.
    pub worth_waiting: bool,
    pub head: Option<String>,
    pub open_findings: usize,
    pub rounds: usize,
    pub checks: ChecksState,
    pub blockers: Vec<StatusItem>,
    /// Worth knowing, and in nobody's way.
    pub notes: Vec<StatusItem>,
}

#[derive(Debug, Clone, Serialize)]
pub struct StatusItem {
    pub kind: StatusKind,
    pub pending: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reviewer: Option<String>,
    pub message: String,
}

/// Those up to `ChecksRunning` block.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum StatusKind {
    OpenFindings,
    Unread,
    MergeConflict,
    MergeUnknown,
    ReviewerRunning,
    ReviewRequested,
    ReviewerExpected,
    ChangesRequested,
    ChecksFailing,
    ChecksRunning,
    RoundLimit,
    Unsorted,
    MergeBlocked,
    MergeRisk,
    PreMergeCheck,
    ReviewerBehind,
    ReviewerStopped,
    ChecksUnknown,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ChecksState {
    Passing,
    Failing,
    Running,
    None,
    Unknown,
}

impl ReviewStatus {
    pub fn of(data: &PullData, findings: &Findings) -> Self {
        let reviewers = activity::states(data, &ReviewProgress::of(data));
        let (checks, about_checks) = about_checks(data);
        let mut items = about_findings(findings);
        items.extend(reviewers.into_iter().map(|(name, state)| about_reviewer(name, state)));
        items.extend(
            about_checks.into_iter().chain(about_merge(data)).chain(coderabbits_assessment(data)),
        );
        items.sort_by_key(|item| item.kind);
        let (blockers, notes): (Vec<_>, _) =
            items.into_iter().partition(|item| item.kind <= StatusKind::ChecksRunning);
        Self {
            done: blockers.is_empty(),
            worth_waiting: blockers.iter().any(|item| item.pending),
            head: data.pull.as_ref().map(|pull| pull.head.sha.clone()).filter(|it| !it.is_empty()),
            open_findings: findings.open().count(),
            rounds: findings.rounds,
            checks,
            blockers,
            notes,
        }
    }
}

fn item(kind: StatusKind, message: String) -> StatusItem {
    use StatusKind::*;
    let pending = matches!(
        kind,
        MergeUnknown | ReviewerRunning | ReviewRequested | ReviewerExpected | ChecksRunning
    );
    StatusItem { kind, pending, reviewer: None, message }
}

fn about_findings(findings: &Findings) -> Vec<StatusItem> {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    for finding in findings.open().filter(|it| !it.is_optional) {
        *counts.entry(finding.reviewer_name()).or_default() += 1;
    }
    let by_reviewer = names(counts.iter().map(|(name, count)| format!("{count} from {name}")));
    let replies = match findings.open().filter(|it| it.status == FindingStatus::Disputed).count() {
        0 => String::new(),
        count => format!(" Answered, with a reply to accept or answer: {count}."),
    };
    let mut items = Vec::new();
    let mut say = |kind, message| items.push(item(kind, message));
    match counts.values().sum::<usize>() {
        0 => {}
        1 => say(StatusKind::OpenFindings, format!("1 finding is open ({by_reviewer}).{replies}")),
        total => say(
            StatusKind::OpenFindings,
            format!("{total} findings are open ({by_reviewer}).{replies}"),
        ),
    }
    if !findings.unread.is_empty() {
        let ids = names(findings.unread.iter().map(ToString::to_string));
        say(
            StatusKind::Unread,
            format!(
                "Findings may be left in {ids}, which could not be read in full and has no answer."
            ),
        );
    }
    if findings.is_partial {
        say(StatusKind::Unread, "The reviews announce inline comments, and none was saved.".into());
    }
    if findings.rounds > MAX_ROUNDS && findings.open().next().is_some() {
        let (round, optional) =
            (findings.rounds, findings.open().filter(|it| it.is_optional).count());
        say(
            StatusKind::RoundLimit,
            format!(
                "This is round {round}, and it is time for a person. After {MAX_ROUNDS} rounds, bots' minor \
             findings block no longer: {optional} open."
            ),
        );
    }
    let unsorted = findings.all.iter().filter(|it| it.status == FindingStatus::Unsorted);
    let writers: BTreeSet<_> = unsorted.map(|it| it.reviewer_name().to_owned()).collect();
    if !writers.is_empty() {
        say(
            StatusKind::Unsorted,
            format!("The prompt has unsorted text to read, by {}.", names(writers.into_iter())),
        );
    }
    items
}

fn about_merge(data: &PullData) -> Option<StatusItem> {
    let pull = data.pull.as_ref()?;
    let (kind, message) = match (pull.mergeable, pull.mergeable_state.as_str()) {
        (Some(false), _) | (_, "dirty") => (
            StatusKind::MergeConflict,
            "The branch conflicts with its base. Merge or rebase, and push.".into(),
        ),
        (None, _) if pull.state == "open" && data.read_at.is_some() => (
            StatusKind::MergeUnknown,
            "GitHub has not said whether the branch has a conflict.".into(),
        ),
        (_, "blocked" | "behind" | "draft") => {
            let unresolved = data.threads.iter().filter(|it| !it.is_resolved).count();
            let state = &pull.mergeable_state;
            let threads = format!(
                " Unresolved threads: {unresolved}. `resolve=answered` resolves those of bots."
            );
            let threads = if unresolved > 0 && state == "blocked" { &threads } else { "" };
            (
                StatusKind::MergeBlocked,
                format!("GitHub gives the merge's state as {state}.{threads}"),
            )
        }
        _ => return None,
    };
    Some(item(kind, message))
}

fn about_reviewer(name: String, state: ReviewerState) -> StatusItem {
    let (kind, words) = match state {
        ReviewerState::Running => (StatusKind::ReviewerRunning, "is reviewing now".into()),
        ReviewerState::Requested => {
            (StatusKind::ReviewRequested, "has been asked for a review".into())
        }
        ReviewerState::WantsChanges => {
            (StatusKind::ChangesRequested, "has a standing request for changes".into())
        }
        ReviewerState::Expected => {
            (StatusKind::ReviewerExpected, "is likely to review the new push".into())
        }
        ReviewerState::Stopped(why) => (
            StatusKind::ReviewerStopped,
            format!(
                "has stopped, and may not have seen the head commit: {}",
                why.trim_end_matches('.')
            ),
        ),
        ReviewerState::Behind(commit) => (
            StatusKind::ReviewerBehind,
            format!("last reviewed {commit}, and has not seen the head commit"),
        ),
    };
    let message = format!("{name} {words}.");
    StatusItem { reviewer: Some(name), ..item(kind, message) }
}

fn about_checks(data: &PullData) -> (ChecksState, Vec<StatusItem>) {
    let checks = &data.checks;
    let named = |is: fn(&CommitCheck) -> bool| {
        checks.known.iter().filter(move |it| is(it)).map(|it| it.name.clone())
    };
    let failed = names(named(CommitCheck::has_failed));
    let running = names(named(CommitCheck::is_running).chain(checks.awaited.iter().cloned()));
    let mut found = Vec::new();
    if !failed.is_empty() {
        found.push((
            ChecksState::Failing,
            item(StatusKind::ChecksFailing, format!("Checks are failing: {failed}.")),
        ));
    }
    if !running.is_empty() {
        found.push((
            ChecksState::Running,
            item(StatusKind::ChecksRunning, format!("Checks are running: {running}.")),
        ));
    }
    if !checks.is_whole {
        if found.is_empty() && data.pull.as_ref().is_some_and(|it| it.mergeable_state == "unstable")
        {
            let message = "GitHub says that a check is running or has failed.".into();
            found.push((ChecksState::Unknown, item(StatusKind::ChecksRunning, message)));
        }
        let message = match data.read_at {
            Some(_) => {
                "The state of the checks is unknown. Grant read access to Checks, Commit statuses and Actions."
            }
            None => "The state of the checks is unknown: they were not saved.",
        };
        found.push((ChecksState::Unknown, item(StatusKind::ChecksUnknown, message.into())));
    }
    let settled = if checks.known.is_empty() { ChecksState::None } else { ChecksState::Passing };
    (
        found.first().map_or(settled, |(state, _)| *state),
        found.into_iter().map(|(_, item)| item).collect(),
    )
}

fn coderabbits_assessment(data: &PullData) -> Vec<StatusItem> {
    let Some(walkthrough) = ReviewProgress::walkthrough(data) else { return Vec::new() };
    let risk = assessment::merge_risk(&walkthrough.body)
        .map(|risk| item(StatusKind::MergeRisk, format!("CodeRabbit's Merge Risk: {risk}")));
    let checks = assessment::failed_checks(&walkthrough.body)
        .into_iter()
        .take(MAX_PRE_MERGE_CHECKS)
        .map(|check| {
            item(StatusKind::PreMergeCheck, format!("CodeRabbit's failed pre-merge check: {check}"))
        });
    risk.into_iter().chain(checks).collect()
}

fn names(names: impl Iterator<Item = String>) -> String {
    shorten(&names.collect::<Vec<_>>().join(", "), MAX_NAMES_CHARS).into_owned()
}
