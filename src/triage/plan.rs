//! Turns a decision into the exact writes that carry it out, and into the state that they leave.

use serde::{Deserialize, Serialize};

use super::agents::response::Wording;
use super::case::Case;
use super::cause::{Cause, MaintainerCommand, Trigger};
use super::gate::{self, COMMENTS_BEFORE_PAUSE};
use super::labels::{self, LabelChanges, Wanted};
use super::orchestrator::{self, Action, Decision};
use super::record::{Agent, AgentRun, Outcome, RunRecord, Source};
use super::stage::{Stage, Transition};
use super::state::{self, BriefKind, Conversation, EscalationCause, Message, Reply, State};
use super::thread::BotComment;
use super::{comment, marker};
use crate::ids::CommentId;
use crate::research::ResearchFinding;
use crate::rules;
use crate::time::Timestamp;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct TurnPlan {
    /// In order. The last comment among them carries the new state.
    pub writes: Vec<IssueWrite>,
    pub state: State,
    pub record: RunRecord,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum IssueWrite {
    /// `after` is the newest comment that the turn saw.
    Post {
        reply: u64,
        after: CommentId,
        body: String,
    },
    Edit {
        reply: u64,
        comment: CommentId,
        body: String,
    },
    AddLabels(Vec<String>),
    RemoveLabel(String),
}

pub fn make(
    case: &Case,
    decision: &Decision,
    wording: &Wording,
    trigger: &Trigger,
    now: Timestamp,
) -> TurnPlan {
    let mut state = next_state(case, decision, trigger, now);
    let reply = decision.message().map(|message| Reply {
        id: reply_id(decision, &state),
        to: case.who.clone(),
        message: message.clone(),
        is_tailored: !wording.is_empty(),
    });
    let labels = relabel(case, decision, &mut state);
    let text = reply.as_ref().map(|reply| comment::render(case, &state, reply, wording));

    let mut writes = withdrawals(case, &state, reply.as_ref());
    let rewritten = reply.as_ref().and_then(|reply| case.thread.reply(reply.id));
    let is_unchanged = rewritten.is_some_and(|posted| Some(&posted.text) == text.as_ref());
    match (&reply, &text, rewritten) {
        (Some(reply), Some(text), Some(posted)) => writes.push(edit(posted, text, &state, reply)),
        (Some(reply), Some(text), None) => {
            let (after, body) = (case.thread.newest_comment, marked(text, &state, reply));
            writes.push(IssueWrite::Post { reply: reply.id, after, body });
        }
        _ => carry(case, &state, &mut writes),
    }
    writes.extend((!labels.add.is_empty()).then(|| IssueWrite::AddLabels(labels.add.clone())));
    writes.extend(labels.remove.iter().cloned().map(IssueWrite::RemoveLabel));

    let record = RunRecord {
        outcome: if is_unchanged { Outcome::Silent } else { outcome(case, decision) },
        comment: text,
        reply: reply.map(|reply| reply.id),
        labels_added: labels.add,
        labels_removed: labels.remove,
        ..describe(case, decision, wording, &state)
    };
    TurnPlan { writes, state, record }
}

fn reply_id(decision: &Decision, state: &State) -> u64 {
    match decision.action {
        Action::Rewrite(id, _) => id,
        _ => state.sequence,
    }
}

fn next_state(case: &Case, decision: &Decision, trigger: &Trigger, now: Timestamp) -> State {
    let thread = case.thread;
    let mut state = case.state.clone();
    let highest_reply = thread.replies.iter().map(|posted| posted.reply.id).max().unwrap_or(0);
    state.version = state::VERSION;
    state.sequence = state.sequence.max(highest_reply).saturating_add(1);
    state.issue_author = thread.issue.author.clone();
    state.last_updated = now.whole_seconds();
    match &case.cause {
        Cause::Start { is_reopened } => state.was_reopened |= is_reopened,
        Cause::Edit { .. } => state.edits = state.edits.saturating_add(1),
        Cause::Command { order, comment } => obey(*order, *comment, case, trigger, &mut state),
        Cause::RepliesDeleted(deleted) => {
            state.is_halted = true;
            state.deleted_comments.extend(deleted);
            return state;
        }
        _ => {}
    }
    let conversation = next_conversation(case, decision, now);
    if conversation.stage() == Stage::Confidential && case.is_author() {
        (state.category, state.shared_findings) = (None, Vec::new());
    } else if conversation.stage() != Stage::Confidential {
        state.category = Some(case.category);
        if case.is_author() {
            state.is_actionable = case.is_actionable();
            state.completeness_score = case.completeness();
        }
        share_findings(case, decision, &mut state);
    }
    // An edit to a closed issue is left for when it opens again.
    if state.issue_digest.is_none()
        || (thread.is_issue_edited() && !thread.issue.is_closed && !thread.issue.is_locked)
    {
        state.issue_digest = Some(thread.issue.digest.clone());
    }
    state.user_conversations.insert(case.who.clone(), conversation);
    state
}

fn obey(
    order: MaintainerCommand,
    comment: Option<CommentId>,
    case: &Case,
    by: &Trigger,
    state: &mut State,
) {
    state.ordered_through = comment.unwrap_or(case.thread.newest_comment);
    if let (None, Trigger::Dashboard { at, .. }) = (comment, by) {
        state.ordered_at = Some(*at);
    }
    match order {
        MaintainerCommand::Finalize => {
            let now = state.last_updated;
            state
                .user_conversations
                .values_mut()
                .for_each(|one| one.apply(Transition::Finalize, now));
        }
        MaintainerCommand::LoopAgain => {
            state.is_halted = false;
            state.is_extended |= case.thread.comment_count() >= COMMENTS_BEFORE_PAUSE;
        }
    }
}

fn share_findings(case: &Case, decision: &Decision, state: &mut State) {
    let reply = reply_id(decision, state);
    let is_answer = decision.message() == Some(&Message::Passage);
    let is_passage = ResearchFinding::is_answer;
    let mut findings = case.findings.clone();
    findings.retain(|finding| is_answer || !is_passage(finding));
    let has_new_passage = findings.iter().any(is_passage);
    let is_researched_again =
        matches!(case.cause, Cause::Edit { .. }) && orchestrator::needs_research(case);
    state.shared_findings.retain(|old| match is_passage(&old.finding) {
        true => !has_new_passage,
        false => {
            !is_researched_again || old.discovered_by != case.who || findings.contains(&old.finding)
        }
    });
    state.share(findings, &case.who, reply);
}

fn next_conversation(case: &Case, decision: &Decision, now: Timestamp) -> Conversation {
    let mut next = case.conversation.clone();
    next.last_handled_comment = case.through;
    next.digest = Some(case.thread.comments_digest(&case.who, case.through));
    match case.cause {
        Cause::Stop { .. } => next.apply(Transition::Stop, now),
        Cause::Comment { .. } => next.apply(Transition::Resume, now),
        Cause::Command { order: MaintainerCommand::LoopAgain, .. }
            if decision.action == Action::Nothing =>
        {
            next.extra_rounds = next.extra_rounds.saturating_add(1);
        }
        _ => {}
    }
    if let Action::Enter(stage) = decision.action {
        next.apply(Transition::Reach(stage), now);
    }
    if matches!(decision.action, Action::Post(_)) || next.last_interaction == Timestamp::default() {
        next.last_interaction = now.whole_seconds();
    }
    let Some(message) = decision.message() else { return next };
    let is_rewrite = matches!(decision.action, Action::Rewrite(..));
    let transition = if is_rewrite { Transition::Rewrite } else { Transition::Reach };
    if let Some(stage) = message.stage() {
        next.apply(transition(stage), now);
    }
    match message {
        Message::Questions { round, fields, .. } => {
            if let Action::Rewrite(id, _) = decision.action {
                let replaced =
                    case.thread.reply(id).map_or(&[][..], |old| old.reply.message.asked());
                next.asked_fields.retain(|field| !replaced.contains(field));
            }
            next.asked_fields.retain(|field| !fields.contains(field));
            next.asked_fields.extend(fields);
            next.loop_count = *round;
        }
        Message::PrivateReporting => next.case_packet = Default::default(),
        _ => {}
    }
    next.objections.extend(objection(case, decision));
    next.round_limit = Some(case.rounds());
    next
}

/// The comment in which they disagreed, if that is what the turn answers.
fn objection(case: &Case, decision: &Decision) -> Option<CommentId> {
    let Action::Post(
        Message::Brief(BriefKind::Revised)
        | Message::Escalation { cause: EscalationCause::Disagreement, .. },
    ) = decision.action
    else {
        return None;
    };
    case.fresh().rfind(|statement| orchestrator::objects(statement))?.comment
}

fn relabel(case: &Case, decision: &Decision, state: &mut State) -> LabelChanges {
    let issue = &case.thread.issue;
    if issue.is_closed
        || issue.is_locked
        || matches!(case.cause, Cause::Edit { is_open: false, .. })
    {
        return LabelChanges::default();
    }
    let is_post = matches!(decision.action, Action::Post(_));
    let comment_count = case.thread.comment_count() + usize::from(is_post);
    let is_paused = gate::paused(comment_count, state).is_some();
    let message = decision.message();
    let tells_category = decision.action == Action::Enter(Stage::Filed)
        || !matches!(message, None | Some(Message::PrivateReporting | Message::Stopped));
    let wanted = Wanted {
        needs_info: !is_paused
            && state.conversation(&issue.author).is_some_and(Conversation::is_awaited),
        needs_triage: matches!(message, Some(Message::Escalation { .. }))
            || case.cause == Cause::Timeout
            || (is_post && is_paused),
        category: tells_category.then_some(case.category),
    };
    labels::reconcile(wanted, &issue.labels, &mut state.labels, case.policy)
}

/// After an edit or a deletion, writes again every other comment that may hold the old words.
fn withdrawals(case: &Case, state: &State, rewritten: Option<&Reply>) -> Vec<IssueWrite> {
    if !matches!(case.cause, Cause::Edit { .. }) {
        return Vec::new();
    }
    let before = case.thread.state.as_ref().and_then(|state| state.conversation(&case.who));
    let markers_held_words = before.is_some_and(|one| !one.case_packet.fields.is_empty());
    // Sequence 0 never wins, so the change counts as read only once the last write has landed.
    let state = &State { sequence: 0, ..state.clone() };
    let others = case.thread.replies.iter().filter(|posted| {
        posted.is_editable && rewritten.is_none_or(|reply| reply.id != posted.reply.id)
    });
    others
        .filter_map(|posted| {
            let Reply { to, message, is_tailored, .. } = &posted.reply;
            if message.is_hand_over() || (*is_tailored && *to == case.who) {
                let reply = Reply { is_tailored: false, ..posted.reply.clone() };
                let text = comment::render(case, state, &reply, &Wording::default());
                if text != posted.text {
                    return Some(edit(posted, &text, state, &reply));
                }
            }
            markers_held_words.then(|| edit(posted, &posted.text, state, &posted.reply))
        })
        .collect()
}

/// A change of state that says nothing goes into our newest marker.
fn carry(case: &Case, state: &State, writes: &mut Vec<IssueWrite>) {
    let Some(newest) = case.thread.replies.iter().rfind(|posted| posted.is_editable) else {
        return;
    };
    let is_newest = |write: &mut IssueWrite| matches!(write, IssueWrite::Edit { reply, .. } if *reply == newest.reply.id);
    let withdrawn = writes.pop_if(is_newest);
    let text = match &withdrawn {
        Some(IssueWrite::Edit { body, .. }) => marker::find(body).map_or("", |marked| marked.text),
        _ => &newest.text,
    };
    writes.push(edit(newest, text, state, &newest.reply));
}

fn edit(posted: &BotComment, text: &str, state: &State, reply: &Reply) -> IssueWrite {
    IssueWrite::Edit { reply: reply.id, comment: posted.position, body: marked(text, state, reply) }
}

fn marked(text: &str, state: &State, reply: &Reply) -> String {
    marker::append(text, &State { reply: Some(reply.clone()), ..state.clone() })
}

fn outcome(case: &Case, decision: &Decision) -> Outcome {
    match &decision.action {
        Action::Post(Message::Questions { .. }) => Outcome::Asked,
        Action::Post(Message::Passage) => Outcome::Answered,
        Action::Post(Message::Brief(BriefKind::Revised)) => Outcome::Revised,
        Action::Post(Message::Brief(_)) => Outcome::Briefed,
        Action::Post(Message::Escalation { .. }) => Outcome::Escalated,
        Action::Post(Message::PrivateReporting) => Outcome::PointedToPrivateReporting,
        Action::Post(Message::Resumed { .. }) => Outcome::Resumed,
        Action::Rewrite(..) => Outcome::Updated,
        Action::Enter(Stage::Solved) => Outcome::Solved,
        Action::Enter(Stage::Lapsed) => Outcome::Lapsed,
        _ if matches!(case.cause, Cause::Stop { .. }) => Outcome::Stopped,
        _ => Outcome::Silent,
    }
}

fn describe(case: &Case, decision: &Decision, wording: &Wording, state: &State) -> RunRecord {
    let conversation = state.conversation(&case.who);
    let orchestrator = AgentRun {
        agent: Agent::Orchestrator,
        saw: format!("{:?}", case.cause),
        said: format!("{:?}", decision.action),
        reasoning: decision.reason.to_owned(),
        ..AgentRun::default()
    };
    let record = RunRecord {
        participant: Some(case.who.clone()),
        reason: decision.reason.to_owned(),
        round: conversation.map_or(0, |one| one.loop_count),
        stage: conversation.map(|one| one.stage()),
        is_security: case.is_security(),
        is_closed: case.thread.issue.is_closed,
        is_by_maintainer: case.thread.issue.is_by_member,
        agents: vec![orchestrator],
        ..RunRecord::default()
    };
    if record.stage == Some(Stage::Confidential) {
        return record;
    }
    let is_first = case.state.conversation(&case.who).is_none();
    let reads_all = is_first || matches!(case.cause, Cause::Edit { .. });
    let is_read = |comment: Option<CommentId>| reads_all || case.is_fresh(comment);
    let issue = is_read(None).then_some(&case.thread.issue);
    let comments = case.thread.comments_by(&case.who).filter(|one| is_read(Some(one.id)));
    let mut texts = (issue.into_iter().flat_map(|issue| [&issue.title, &issue.body]))
        .chain(comments.map(|comment| &comment.body));
    let (severity, severity_reason) = case.severity();
    let duplicates = state.shared_findings.iter().filter_map(|shared| match shared.finding {
        ResearchFinding::Issue { number, .. } => Some(number),
        _ => None,
    });
    RunRecord {
        disagreed: objection(case, decision).is_some(),
        category: Some(case.category),
        severity: Some(severity),
        severity_reason: Some(severity_reason),
        brief: Some(comment::summary(case, state, wording)),
        duplicates: duplicates.collect(),
        completeness: Some(case.completeness()),
        actionable: case.is_actionable(),
        asked: decision.message().map(|message| message.asked().to_vec()).unwrap_or_default(),
        missing: case.missing(),
        suspected_injection: texts
            .find_map(|text| rules::suspected_injection(text))
            .map(Into::into),
        sources: sources(case),
        ..record
    }
}

fn sources(case: &Case) -> Vec<Source> {
    let participants = case.participants(&case.who);
    let statements =
        participants.iter().flat_map(|participant| &participant.contribution.statements);
    statements
        .filter_map(|one| {
            Some(Source {
                comment: one.comment,
                digest: case.thread.digest(one.comment)?.to_owned(),
            })
        })
        .collect()
}
