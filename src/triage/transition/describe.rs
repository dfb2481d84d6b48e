//! The record of a turn.

use super::marks::Marks;
use super::replies::{WrittenReplies, writer};
use super::turn::{Reason, Turn};
use crate::ids::CommentId;
use crate::repository::config::ReplyStep;
use crate::research::ResearchFinding;
use crate::rules::{self, Nature};
use crate::triage::comment::summary;
use crate::triage::labels::LabelNames;
use crate::triage::record::{Agent, AgentRun, Attention, Confidence, Outcome, RunRecord, Source};
use crate::triage::reply::{BriefKind, Message};
use crate::triage::stage::Stage;

pub fn record(turn: &Turn, reason: Reason, replies: &WrittenReplies, marks: &Marks) -> RunRecord {
    let (case, state) = (turn.case, &turn.state);
    let conversation = state.conversation(&case.who);
    let outcome = outcome(turn, replies);
    let orchestrator = AgentRun {
        agent: Agent::Orchestrator,
        saw: case.event.describe(),
        said: describe(turn, replies),
        reasoning: reason.to_owned(),
        ..AgentRun::default()
    };
    let (reply, text) = replies.shown.clone().unzip();
    let (drafted, draft) = replies.drafted.clone().unzip();
    let record = RunRecord {
        participant: Some(case.who.clone()),
        outcome,
        reason: reason.to_owned(),
        round: conversation.map_or(0, |one| one.loop_count),
        stage: conversation.map(|one| one.stage()),
        is_security: turn.is_security(),
        severity: state.ruling.severity,
        severity_reason: state.ruling.severity.map(|_| "a maintainer says so".into()),
        is_closed: !turn.is_open() || turn.closing.is_some(),
        is_by_maintainer: state.is_by_maintainer,
        has_maintainer: case.thread.comments.iter().any(|it| case.is_maintainer(&it.author)),
        // Our own reply deals with an answer.
        attention: turn
            .attention
            .filter(|it| *it != Attention::UnreadAnswer || !turn.posts_reply()),
        comment: text,
        is_stock_comment: reply.as_ref().is_some_and(|reply| reply.is_stock()),
        reply: reply.map(|reply| reply.id),
        draft,
        draft_reply: drafted.map(|reply| reply.id),
        labels_added: marks.labels.add.clone(),
        labels_removed: marks.labels.remove.clone(),
        agents: vec![orchestrator],
        ..RunRecord::default()
    };
    if conversation.is_none() || turn.is_confidential() {
        return record;
    }
    with_reading(turn, marks, record)
}

fn with_reading(turn: &Turn, marks: &Marks, record: RunRecord) -> RunRecord {
    let (case, reading, state) = (turn.case, turn.reading, &turn.state);
    let ((severity, severity_reason), known) = (reading.severity(case), reading.known(case));
    let proposal = turn.proposal.as_ref();
    let findings = proposal.iter().flat_map(|proposal| &proposal.findings);
    let is_shown = |it: &&ResearchFinding| {
        it.breaks_silence() && proposal.is_some_and(|it| it.step != ReplyStep::Ready)
    };
    let number = |finding: &ResearchFinding| match finding {
        ResearchFinding::Issue { number, .. } | ResearchFinding::Answer { number, .. } => {
            Some(*number)
        }
        _ => None,
    };
    let quotes = findings.clone().filter(|it| matches!(it, ResearchFinding::Answer { .. }));
    let marked = case.thread.issue.labels.iter().chain(&case.thread.issue.issue_type);
    let mut kinds = marked.filter_map(|name| LabelNames(case.policy).kind_of(name));
    RunRecord {
        disagreed: state
            .conversation(&case.who)
            .is_some_and(|it| it.objections != case.conversation.objections),
        category: Some(reading.kind.category),
        kind_reason: Some(reading.kind.reason.clone()),
        is_kind_applied: reading.kind.is_sure
            || kinds.any(|kind| kind == reading.kind.category.kind()),
        guessed_label: marks.guess.clone(),
        unproven: marks.unproven.clone(),
        severity: Some(severity),
        severity_reason: Some(severity_reason),
        completeness: Some(reading.checklist.completeness(&known)),
        actionable: reading.is_actionable(case)
            && reading.nature != Nature::Spam
            && turn.stage() != Stage::Asking,
        step: proposal.map(|proposal| proposal.step),
        confidence: proposal
            .map(|it| if it.is_sure { Confidence::Sure } else { Confidence::Unsure }),
        cited: findings.filter(is_shown).filter_map(number).collect(),
        quoted: quotes.map(|finding| finding.url().to_owned()).collect(),
        asked: turn.message().map(|message| message.asked().to_vec()).unwrap_or_default(),
        missing: reading.checklist.missing(&known),
        brief: Some(summary(writer(turn, state))),
        duplicates: state.duplicates().collect(),
        disputed: state.disputed.clone(),
        type_set: marks.issue_type.clone(),
        suggestions: marks.suggestions.clone(),
        assigned: marks.assignees.clone(),
        suspected_injection: suspected_injection(turn),
        sources: sources(turn),
        ..record
    }
}

fn outcome(turn: &Turn, replies: &WrittenReplies) -> Outcome {
    let before = &turn.case.conversation;
    let is_stopped = turn.state.conversation(&turn.case.who).is_some_and(|one| one.is_stopped());
    let posted = if turn.posts_reply() { turn.message() } else { None };
    let entered = (turn.stage() != before.stage() && turn.comment.is_none()).then(|| turn.stage());
    let extra_rounds = turn.state.conversation(&turn.case.who).map(|one| one.extra_rounds);
    match (posted, entered) {
        _ if turn.closing.is_some() => Outcome::Closed,
        _ if is_stopped && !before.is_stopped() => Outcome::Stopped,
        (Some(Message::Questions { .. }), _) => Outcome::Asked,
        (Some(Message::Passage | Message::Hint { .. } | Message::Help), _) => Outcome::Answered,
        (Some(Message::Brief(BriefKind::Revised)), _) => Outcome::Revised,
        (Some(Message::Brief(_)), _) => Outcome::Briefed,
        (Some(Message::Escalation { .. }), _) => Outcome::Escalated,
        (Some(Message::PrivateReporting), _) => Outcome::PointedToPrivateReporting,
        (Some(Message::Resumed { .. }), _) => Outcome::Resumed,
        (Some(Message::Reminder), _) => Outcome::Reminded,
        _ if turn.posts() => Outcome::Notified,
        (_, Some(Stage::Briefed)) => Outcome::Briefed,
        (_, Some(Stage::Solved)) => Outcome::Solved,
        (_, Some(Stage::Lapsed)) => Outcome::Lapsed,
        _ if extra_rounds > Some(before.extra_rounds) => Outcome::Granted,
        _ if replies.is_visible => Outcome::Updated,
        _ => Outcome::Silent,
    }
}

/// What the turn does, in a sentence.
fn describe(turn: &Turn, replies: &WrittenReplies) -> String {
    let action = match (turn.message(), &replies.drafted) {
        (Some(message), _) if turn.posts_reply() => format!("Post {}.", message.describe()),
        (Some(message), _) => format!("Edit our comment into {}.", message.describe()),
        (None, Some((draft, _))) => format!("Draft {}.", draft.message.describe()),
        (None, None) if turn.posts() => "Post a notice.".to_owned(),
        (None, None) => "Write no comment.".to_owned(),
    };
    match turn.notices.calls.join(", ") {
        nobody if nobody.is_empty() => action,
        people => format!("{action} Call {people}."),
    }
}

fn suspected_injection(turn: &Turn) -> Option<String> {
    let case = turn.case;
    let is_read = |comment: Option<CommentId>| {
        !case.is_participant() || case.is_edit() || case.is_new(comment)
    };
    let mut read = turn.reading.speaker.statements.iter().filter(|one| is_read(one.comment));
    read.find_map(|statement| rules::suspected_injection(&statement.source)).map(Into::into)
}

fn sources(turn: &Turn) -> Vec<Source> {
    let people = turn.reading.everyone(turn.case).into_iter();
    let comments = people.flat_map(|person| &person.statements).map(|statement| statement.comment);
    let source =
        |comment| Some(Source { comment, digest: turn.case.thread.digest(comment)?.to_owned() });
    comments.filter_map(source).collect()
}
