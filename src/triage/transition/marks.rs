//! What a turn changes on the issue apart from comments: labels, type, assignees, and closing.

use super::turn::Turn;
use crate::github::issues::CloseReason;
use crate::learning::Suggestion;
use crate::repository::taxonomy::Kind;
use crate::rules::Nature;
use crate::triage::event::TurnEvent;
use crate::triage::labels::{self, LabelChanges, LabelNames, NeedsInfo, Wanted};
use crate::triage::plan::IssueWrite;

#[derive(Debug, Clone, Default)]
pub struct Marks {
    pub labels: LabelChanges,
    /// The learned labels that were due, whether or not the issue already had them.
    pub suggestions: Vec<Suggestion>,
    /// The likely labels that the issue is left without, and the label of a guessed kind.
    pub unproven: Vec<Suggestion>,
    pub guess: Option<String>,
    pub issue_type: Option<String>,
    pub assignees: Vec<String>,
    close: Option<CloseReason>,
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

/// The state gets a note of each mark that is ours.
pub fn of(turn: &mut Turn) -> Marks {
    let (case, reading, issue) = (turn.case, turn.reading, &turn.case.thread.issue);
    if issue.is_locked
        || matches!(
            case.event,
            TurnEvent::Edit { may_reply: false, .. } | TurnEvent::QuoteWithdrawn(_)
        )
    {
        return Marks::default();
    }
    let close = turn.closing.map(|(reason, _)| reason);
    let is_paused =
        turn.state.pause(case.thread.comment_count() + usize::from(turn.posts())).is_some();
    let mut marks = Marks { close, ..Marks::default() };
    let mut wanted = Wanted {
        needs_info: if !turn.is_open() || close == Some(CloseReason::NotPlanned) {
            NeedsInfo::Off
        } else if turn.is_author_awaited() && !is_paused {
            NeedsInfo::On
        } else if turn.is_answered {
            NeedsInfo::Off
        } else {
            NeedsInfo::NotForUs
        },
        needs_triage: turn.needs_triage || (turn.posts() && is_paused && close.is_none()),
        ..Wanted::default()
    };
    let classifies =
        turn.classifies && turn.is_open() && close.is_none() && !turn.is_confidential();
    if classifies {
        add_subjects(turn, &mut wanted, &mut marks);
        add_kind(turn, &mut wanted, &mut marks);
    }
    marks.labels = labels::reconcile(&wanted, &issue.labels, &mut turn.state.labels, case.policy);
    if classifies
        && !issue.has_assignee
        && !turn.state.has_assigned
        && reading.nature == Nature::Report
    {
        let labels = marks.labels.applied_to(&issue.labels);
        let category = reading.kind.is_sure.then_some(reading.kind.category);
        marks.assignees =
            case.policy.config.assignees_for(&labels, category, wanted.severity.flatten());
        turn.state.has_assigned = !marks.assignees.is_empty();
    }
    if marks.issue_type.is_some() {
        turn.state.labels.issue_type.clone_from(&marks.issue_type);
    }
    marks
}

fn is_new(turn: &Turn) -> bool {
    turn.case.event == TurnEvent::Opened || turn.is_notice_lifted
}

fn add_subjects(turn: &Turn, wanted: &mut Wanted, marks: &mut Marks) {
    let (case, reading) = (turn.case, turn.reading);
    if is_new(turn) {
        marks.suggestions = case.policy.advice.map(|it| it.labels.clone()).unwrap_or_default();
        wanted.subjects = match &reading.by_model {
            Some(by_model) => by_model.labels.clone(),
            None => marks.suggestions.iter().map(|label| label.name.clone()).collect(),
        };
        // One subject files an issue well enough, and is not worth a maintainer's time.
        if let Some(advice) = case.policy.advice
            && wanted.subjects.is_empty()
            && !advice.candidates.iter().any(|label| case.thread.issue.labels.contains(label))
        {
            marks.unproven.clone_from(&advice.unproven);
        }
    }
    if (is_new(turn) || case.thread.is_issue_edited()) && case.policy.config.labels.categories {
        wanted.subjects.extend(reading.issue.form_labels(case.policy.labels));
    }
}

fn add_kind(turn: &Turn, wanted: &mut Wanted, marks: &mut Marks) {
    let (case, kind, ruling) = (turn.case, &turn.reading.kind, &turn.state.ruling);
    // A chore is of no kind that we know.
    if turn.reading.nature == Nature::Chore && ruling.category.is_none() {
        return;
    }
    (wanted.category, wanted.is_guess) = (Some(kind.category), !kind.is_sure);
    let (names, issue) = (LabelNames(case.policy), &case.thread.issue);
    let has_kind =
        issue.labels.iter().chain(&issue.issue_type).any(|it| names.kind_of(it).is_some());
    if wanted.is_guess && !has_kind {
        marks.guess = names.category(kind.category).map(str::to_owned);
    }
    wanted.earlier_category = case.state.category;
    // Only a fault has a severity worth acting on.
    let has_severity = kind.category.kind() == Kind::Bug || ruling.severity.is_some();
    if kind.is_sure || !has_severity || ruling.severity.is_some() {
        wanted.severity = Some(has_severity.then(|| turn.reading.severity(case).0));
    }
    // A maintainer who is labelling by hand takes off what they want off.
    let is_told = !matches!(case.event, TurnEvent::Labeled(_));
    wanted.overrules_kind = is_told && ruling.category != case.state.ruling.category;
    wanted.overrules_severity = is_told && ruling.severity != case.state.ruling.severity;

    let present = case.thread.issue.issue_type.as_ref();
    let is_ours_to_set = wanted.overrules_kind
        || present.map_or(is_new(turn), |name| case.state.labels.is_ours(name));
    let issue_type =
        case.policy.advice.and_then(|advice| advice.issue_types.get(&kind.category.kind()));
    if is_ours_to_set
        && kind.is_sure
        && case.policy.config.labels.categories
        && issue_type != present
    {
        marks.issue_type = issue_type.cloned();
    }
}
