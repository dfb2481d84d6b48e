//! The record of a planned turn.

use super::marks::Marks;
use super::next_state::objection;
use super::replies::Replies;
use crate::ids::CommentId;
use crate::rules::{self, Nature};
use crate::triage::agents::response::Wording;
use crate::triage::case::Case;
use crate::triage::cause::Cause;
use crate::triage::comment;
use crate::triage::decision::{Action, Decision};
use crate::triage::record::{Agent, AgentRun, Outcome, RunRecord, Source};
use crate::triage::stage::Stage;
use crate::triage::state::{BriefKind, Message, State};

pub fn record(
    case: &Case,
    decision: &Decision,
    wording: &Wording,
    state: &State,
    (replies, marks): (&Replies, &Marks),
) -> RunRecord {
    let conversation = state.conversation(&case.who);
    let stage = conversation.map(|one| one.stage());
    let orchestrator = AgentRun {
        agent: Agent::Orchestrator,
        saw: case.cause.describe(),
        said: decision.describe(),
        reasoning: format!("{}{}", decision.reason, learned_kind(case).unwrap_or_default()),
        ..AgentRun::default()
    };
    let (reply, text) = replies.shown.clone().unzip();
    let record = RunRecord {
        participant: Some(case.who.clone()),
        outcome: outcome(case, decision, replies, marks),
        reason: decision.reason.to_owned(),
        round: conversation.map_or(0, |one| one.loop_count),
        stage,
        is_security: case.is_security(),
        is_closed: !case.is_open() || marks.close.is_some(),
        is_by_maintainer: state.is_by_maintainer,
        comment: text,
        is_stock_comment: reply.as_ref().is_some_and(|reply| reply.is_stock()),
        reply: reply.map(|reply| reply.id),
        labels_added: marks.labels.add.clone(),
        labels_removed: marks.labels.remove.clone(),
        agents: vec![orchestrator],
        ..RunRecord::default()
    };
    if stage.is_none_or(|stage| stage == Stage::Confidential) || case.is_confidential() {
        return record;
    }
    let (severity, severity_reason) = case.severity();
    RunRecord {
        disagreed: objection(case, decision).is_some()
            || case.fresh().any(|statement| statement.severity.is_some()),
        category: Some(case.category),
        severity: Some(severity),
        severity_reason: Some(severity_reason),
        completeness: Some(case.completeness()),
        actionable: case.is_actionable() && case.nature() != Nature::Spam,
        asked: decision.message().map(|message| message.asked().to_vec()).unwrap_or_default(),
        missing: case.missing(),
        brief: Some(comment::summary(case, state, wording)),
        duplicates: state.duplicates().collect(),
        disputed: state.disputed.clone(),
        type_set: marks.issue_type.clone(),
        suggestions: marks.suggestions.clone(),
        assigned: marks.assignees.clone(),
        suspected_injection: suspected_injection(case),
        sources: sources(case),
        ..record
    }
}

fn outcome(case: &Case, decision: &Decision, replies: &Replies, marks: &Marks) -> Outcome {
    match &decision.action {
        _ if marks.close.is_some() => Outcome::Closed,
        _ if matches!(case.cause, Cause::Stop { .. }) => Outcome::Stopped,
        Action::Post(Message::Questions { .. }) => Outcome::Asked,
        Action::Post(Message::Passage | Message::Hint { .. } | Message::Help) => Outcome::Answered,
        Action::Post(Message::Brief(BriefKind::Revised)) => Outcome::Revised,
        Action::Post(Message::Brief(_)) => Outcome::Briefed,
        Action::Post(Message::Escalation { .. }) => Outcome::Escalated,
        Action::Post(Message::PrivateReporting) => Outcome::PointedToPrivateReporting,
        Action::Post(Message::Resumed { .. }) => Outcome::Resumed,
        Action::Post(Message::Reminder) => Outcome::Reminded,
        _ if decision.posts() => Outcome::Notified,
        Action::Enter(Stage::Briefed) => Outcome::Briefed,
        Action::Enter(Stage::Solved) => Outcome::Solved,
        Action::Enter(Stage::Lapsed) => Outcome::Lapsed,
        _ if replies.is_visible => Outcome::Updated,
        _ => Outcome::Silent,
    }
}

/// A further sentence, where the kind is not the one that the rules would give.
fn learned_kind(case: &Case) -> Option<String> {
    let learned = case.policy.advice?.kind.as_ref().filter(|learned| {
        case.cause == Cause::Start
            && learned.kind == case.category.kind()
            && learned.kind != case.classification.category.kind()
    })?;
    let examples: Vec<_> = learned.because.iter().map(|number| format!("#{number}")).collect();
    Some(match examples.join(", ") {
        none if none.is_empty() => " The kind is learned from this repository's issues.".into(),
        examples => {
            format!(" The kind is learned from this repository's issues, such as {examples}.")
        }
    })
}

fn suspected_injection(case: &Case) -> Option<String> {
    let reads_all = !case.is_participant() || matches!(case.cause, Cause::Edit { .. });
    let is_read = |comment: Option<CommentId>| reads_all || case.is_fresh(comment);
    let issue = is_read(None).then_some(&case.thread.issue);
    let comments = (case.thread.comments_by(&case.who))
        .filter(|comment| comment.id <= case.through && is_read(Some(comment.id)));
    let mut texts = (issue.into_iter().flat_map(|issue| [&issue.title, &issue.body]))
        .chain(comments.map(|comment| &comment.body));
    texts.find_map(|text| rules::suspected_injection(text)).map(Into::into)
}

fn sources(case: &Case) -> Vec<Source> {
    let people = case.sources(&case.who);
    let statements = people.iter().flat_map(|person| &person.contribution.statements);
    statements
        .filter_map(|one| {
            let digest = case.thread.digest(one.comment)?.to_owned();
            Some(Source { comment: one.comment, digest })
        })
        .collect()
}
