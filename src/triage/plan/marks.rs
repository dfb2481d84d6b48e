//! What a turn changes on the issue apart from comments: labels, type, assignees, and closing.

use super::write::IssueWrite;
use crate::github::issues::CloseReason;
use crate::learning::Suggestion;
use crate::rules::Nature;
use crate::triage::case::Case;
use crate::triage::cause::{Cause, MaintainerCommand};
use crate::triage::decision::Decision;
use crate::triage::gate;
use crate::triage::labels::{self, LabelChanges, NeedsInfo, Wanted};
use crate::triage::stage::Stage;
use crate::triage::state::{Conversation, Message, State};
use crate::triage::waiting::Deadline;

#[derive(Debug, Clone, Default)]
pub struct Marks {
    pub labels: LabelChanges,
    /// The learned labels that were due, whether or not the issue already had them.
    pub suggestions: Vec<Suggestion>,
    pub issue_type: Option<String>,
    pub assignees: Vec<String>,
    pub close: Option<CloseReason>,
}

impl Marks {
    pub fn writes(self) -> impl Iterator<Item = IssueWrite> {
        let LabelChanges { add, remove } = self.labels;
        (self.close.map(IssueWrite::Close).into_iter())
            .chain((!add.is_empty()).then_some(IssueWrite::AddLabels(add)))
            .chain(remove.into_iter().map(IssueWrite::RemoveLabel))
            .chain(self.issue_type.map(IssueWrite::SetType))
            .chain((!self.assignees.is_empty()).then_some(IssueWrite::Assign(self.assignees)))
    }
}

/// `state` is the one that the turn leaves, and gets a note of each mark that is ours.
pub fn of(case: &Case, decision: &Decision, state: &mut State) -> Marks {
    let issue = &case.thread.issue;
    if issue.is_locked || matches!(case.cause, Cause::Edit { is_open: false, .. }) {
        return Marks::default();
    }
    let close = match case.cause {
        Cause::Timeout(Deadline::Close) => Some(CloseReason::NotPlanned),
        Cause::Command { order: MaintainerCommand::Duplicate(original), .. } => {
            Some(CloseReason::Duplicate(original))
        }
        _ => None,
    };
    let comment_count = case.thread.comment_count() + usize::from(decision.posts());
    let is_paused = gate::paused(comment_count, state).is_some();
    let mut marks = Marks { close, ..Marks::default() };
    let mut wanted = Wanted {
        needs_info: needs_info(case, state, is_paused),
        needs_triage: matches!(decision.message(), Some(Message::Escalation { .. }))
            || case.cause == Cause::Timeout(Deadline::Lapse)
            || (decision.posts() && is_paused && close.is_none()),
        ..Wanted::default()
    };
    let is_secret = [&case.who, &issue.author]
        .into_iter()
        .any(|who| state.conversation(who).is_some_and(|one| one.stage() == Stage::Confidential));
    let classifies = case.is_open() && close.is_none() && !is_secret && has_read_the_issue(case);
    if classifies {
        classify(case, &mut wanted, &mut marks);
    }
    marks.labels = labels::reconcile(&wanted, &issue.labels, &mut state.labels, case.policy);
    if classifies && !issue.has_assignee && !state.has_assigned && case.nature() == Nature::Report {
        let labels = marks.labels.applied_to(&issue.labels);
        marks.assignees =
            case.policy.config.assignees_for(&labels, case.category, case.severity_of_fault());
        state.has_assigned = !marks.assignees.is_empty();
    }
    if marks.issue_type.is_some() {
        state.labels.issue_type.clone_from(&marks.issue_type);
    }
    marks
}

/// Whether the turn has weighed what the issue is, and so may change the marks that say it.
fn has_read_the_issue(case: &Case) -> bool {
    let is_conversation =
        case.cause.opens_conversation() && !matches!(case.cause, Cause::Stop { .. });
    let is_reread = matches!(case.cause, Cause::Edit { .. }) && case.is_participant();
    case.corrections.is_ruled()
        || case.corrections.is_notice_lifted
        || ((is_conversation || is_reread) && case.nature() != Nature::Spam)
}

fn classify(case: &Case, wanted: &mut Wanted, marks: &mut Marks) {
    let (issue, advice) = (&case.thread.issue, case.policy.advice);
    let is_new = case.cause == Cause::Start || case.corrections.is_notice_lifted;
    if is_new {
        marks.suggestions = advice.map(|advice| advice.labels.clone()).unwrap_or_default();
        wanted.subjects.extend(marks.suggestions.iter().map(|label| label.name.clone()));
    }
    if (is_new || case.thread.is_issue_edited()) && case.policy.config.labels.categories {
        wanted.subjects.extend(case.form_labels());
    }
    // A chore is of no kind that we know.
    if case.nature() == Nature::Chore && case.state.ruling.category.is_none() {
        return;
    }
    let earlier = case.thread.state.as_ref().and_then(|state| state.category);
    wanted.category = Some(case.category);
    wanted.earlier_category = earlier;
    wanted.severity = Some(case.severity_of_fault());
    // A maintainer who is labelling by hand takes off what they want off.
    let is_told = !matches!(case.cause, Cause::Labeled(_));
    wanted.overrules_kind = is_told && case.corrections.is_kind_ruled;
    wanted.overrules_severity = is_told && case.corrections.is_severity_ruled;

    let is_ours_to_set = match &issue.issue_type {
        Some(name) => case.state.labels.is_ours(name) || wanted.overrules_kind,
        None => is_new || wanted.overrules_kind,
    };
    let issue_type = advice.and_then(|advice| advice.issue_types.get(&case.category.kind()));
    let is_due = is_ours_to_set
        && case.policy.config.labels.categories
        && issue_type != issue.issue_type.as_ref();
    marks.issue_type = issue_type.filter(|_| is_due).cloned();
}

fn needs_info(case: &Case, state: &State, is_paused: bool) -> NeedsInfo {
    let author = &case.thread.issue.author;
    let (before, after) = (case.state.conversation(author), state.conversation(author));
    let is_met = before.is_some_and(Conversation::is_awaited)
        && after.is_some_and(|one| matches!(one.stage(), Stage::Briefed | Stage::Solved));
    if !case.is_open() || case.cause == Cause::Timeout(Deadline::Close) {
        NeedsInfo::Off
    } else if after.is_some_and(Conversation::is_awaited) && !is_paused {
        NeedsInfo::On
    } else if is_met || case.awaited_answer.is_some() || case.maintainers_word.is_satisfied {
        NeedsInfo::Off
    } else {
        NeedsInfo::NotForUs
    }
}
