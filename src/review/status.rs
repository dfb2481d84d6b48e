//! Whether a review is done, or what stands in the way. It counts every reviewer.

use std::collections::BTreeMap;

use serde::Serialize;

use super::activity::{self, ReviewerState};
use super::bots::assessment;
use super::collect::Findings;
use super::progress::ReviewProgress;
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

/// Those up to `ChecksFailing` block.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum StatusKind {
    OpenFindings,
    Unread,
    ReviewerRunning,
    ReviewRequested,
    ChangesRequested,
    ChecksFailing,
    MergeRisk,
    PreMergeCheck,
    ReviewerBehind,
    ReviewerStopped,
    ChecksRunning,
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
        items.extend(about_checks.into_iter().chain(coderabbits_assessment(data)));
        items.sort_by_key(|item| item.kind);
        let (blockers, notes): (Vec<_>, _) =
            items.into_iter().partition(|item| item.kind <= StatusKind::ChecksFailing);
        Self {
            done: blockers.is_empty(),
            worth_waiting: blockers.iter().any(|item| item.pending),
            head: data.pull.as_ref().map(|pull| pull.head.sha.clone()).filter(|it| !it.is_empty()),
            open_findings: findings.open().count(),
            checks,
            blockers,
            notes,
        }
    }
}

fn item(kind: StatusKind, message: String) -> StatusItem {
    let pending = matches!(kind, StatusKind::ReviewerRunning | StatusKind::ReviewRequested);
    StatusItem { kind, pending, reviewer: None, message }
}

fn about_findings(findings: &Findings) -> Vec<StatusItem> {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    for finding in findings.open() {
        *counts.entry(finding.reviewer_name()).or_default() += 1;
    }
    let by_reviewer = names(counts.iter().map(|(name, count)| format!("{count} from {name}")));
    let open = match counts.values().sum::<usize>() {
        0 => None,
        1 => Some(format!("1 finding is open ({by_reviewer}).")),
        total => Some(format!("{total} findings are open ({by_reviewer}).")),
    };
    let unread = (!findings.unread.is_empty()).then(|| {
        let ids = names(findings.unread.iter().map(ToString::to_string));
        format!("Findings may be left in {ids}, which could not be read in full and has no answer.")
    });
    let open = open.map(|message| item(StatusKind::OpenFindings, message));
    open.into_iter().chain(unread.map(|message| item(StatusKind::Unread, message))).collect()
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
        ReviewerState::Stopped => (
            StatusKind::ReviewerStopped,
            "has stopped, and may not have seen the head commit".into(),
        ),
        ReviewerState::Behind(commit) => (
            StatusKind::ReviewerBehind,
            format!("last reviewed {commit}, and has not seen the head commit"),
        ),
    };
    let message = format!("{name} {words}.");
    StatusItem { reviewer: Some(name), ..item(kind, message) }
}

fn about_checks(data: &PullData) -> (ChecksState, Option<StatusItem>) {
    let checks = &data.checks;
    let named = |is: fn(&CommitCheck) -> bool| {
        let found: Vec<_> =
            checks.known.iter().filter(|it| is(it)).map(|it| it.name.clone()).collect();
        (!found.is_empty()).then(|| names(found.into_iter()))
    };
    let (state, kind, message) = if let Some(failed) = named(CommitCheck::has_failed) {
        (ChecksState::Failing, StatusKind::ChecksFailing, format!("Checks are failing: {failed}."))
    } else if let Some(running) = named(CommitCheck::is_running) {
        (ChecksState::Running, StatusKind::ChecksRunning, format!("Checks are running: {running}."))
    } else if !checks.is_whole {
        let message = "The state of the checks is unknown: they could not be read.".into();
        (ChecksState::Unknown, StatusKind::ChecksUnknown, message)
    } else {
        return (
            if checks.known.is_empty() { ChecksState::None } else { ChecksState::Passing },
            None,
        );
    };
    (state, Some(item(kind, message)))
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
