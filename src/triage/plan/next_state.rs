//! The state that a turn leaves.

use crate::ids::CommentId;
use crate::research::ResearchFinding;
use crate::rules::Intent;
use crate::time::Timestamp;
use crate::triage::case::Case;
use crate::triage::cause::{Cause, MaintainerCommand, Trigger};
use crate::triage::decision::{Action, Decision};
use crate::triage::gate::COMMENTS_BEFORE_PAUSE;
use crate::triage::labels::LabelNames;
use crate::triage::orchestrator;
use crate::triage::stage::{Stage, Transition};
use crate::triage::state::{self, BriefKind, Conversation, EscalationCause, Message, State};
use crate::triage::waiting::Deadline;

pub fn after(case: &Case, decision: &Decision, trigger: &Trigger, now: Timestamp) -> State {
    let (thread, now) = (case.thread, now.whole_seconds());
    let mut state = case.state.clone();
    let highest_reply = thread.replies.iter().map(|posted| posted.reply.id).max().unwrap_or(0);
    state.version = state::VERSION;
    state.sequence = state.sequence.max(highest_reply).saturating_add(1);
    state.issue_author = thread.issue.author.clone();
    state.last_updated = now;
    match &case.cause {
        Cause::Edit { .. } => state.edits = state.edits.saturating_add(1),
        Cause::Command { order, comment } => obey(*order, *comment, case, trigger, &mut state),
        Cause::RepliesDeleted(deleted) => {
            state.is_halted = true;
            state.deleted_comments.extend(deleted);
            return state;
        }
        _ => {}
    }
    // What is said on a closed issue is left for when it opens again.
    if case.is_open() {
        state.overheard_through = thread.comments.last().map(|last| last.id).unwrap_or_default();
    }
    state.warned.extend(decision.notices.credential_of.clone());
    update_wait(case, decision, &mut state);
    if reads_texts(&case.cause) {
        note_texts(case, &mut state);
    }
    if case.is_participant() || case.cause.opens_conversation() {
        let conversation = next_conversation(case, decision, now);
        if conversation.stage() != Stage::Confidential {
            share_findings(case, decision, &mut state);
        }
        state.user_conversations.insert(case.who.clone(), conversation);
    }
    assess(case, decision, &mut state);
    state
}

/// Names the comment that `decision` writes.
pub fn reply_id(decision: &Decision, state: &State) -> u64 {
    match decision.action {
        Action::Rewrite(id, _) => id,
        _ => state.sequence,
    }
}

/// The comment in which they disagreed, if that is what the turn answers.
pub fn objection(case: &Case, decision: &Decision) -> Option<CommentId> {
    let Action::Post(
        Message::Brief(BriefKind::Revised)
        | Message::Escalation { cause: EscalationCause::Disagreement, .. },
    ) = decision.action
    else {
        return None;
    };
    case.fresh().rfind(|statement| orchestrator::objects(case, statement))?.comment
}

/// Other turns can come before a rereading, and must not take changed text as read.
fn reads_texts(cause: &Cause) -> bool {
    cause.opens_conversation() || matches!(cause, Cause::Edit { .. } | Cause::Overheard)
}

fn note_texts(case: &Case, state: &mut State) {
    let thread = case.thread;
    if case.cause.opens_conversation() || thread.is_issue_edited() {
        state.issue_digest = Some(thread.issue.digest.clone());
    }
    let statements = case.witnesses.iter().flat_map(|witness| &witness.contribution.statements);
    let comments = statements.filter_map(|statement| thread.comment(statement.comment?));
    state.witnesses = comments.map(|comment| (comment.id, comment.digest.clone())).collect();
}

/// Enters what we now think of the issue, and ends our wait for the author if others have met it.
fn assess(case: &Case, decision: &Decision, state: &mut State) {
    let author = &case.thread.issue.author;
    let stage = |who| state.conversation(who).map(Conversation::stage);
    if stage(author) == Some(Stage::Confidential) {
        (state.category, state.shared_findings) = (None, Vec::new());
        return;
    }
    if stage(&case.who) == Some(Stage::Confidential)
        || (state.user_conversations.is_empty() && !case.corrections.is_ruled())
    {
        return;
    }
    let is_waiting = matches!(stage(author), Some(Stage::Asking | Stage::Lapsed))
        && !matches!(case.cause, Cause::Command { .. })
        && (!case.is_author() || decision.message().is_none());
    let is_complete = case.is_report_complete();
    if is_waiting && ((is_complete && !state.is_actionable) || case.maintainers_word.has_enough) {
        let (stage, now) =
            (if is_complete { Stage::Briefed } else { Stage::Listening }, state.last_updated);
        state.conversation_mut(author).apply(Transition::Reach(stage), now);
    }
    state.category = Some(case.category);
    state.is_actionable = is_complete;
    if case.is_author() {
        state.completeness_score = case.completeness();
    }
}

fn update_wait(case: &Case, decision: &Decision, state: &mut State) {
    let (now, wait) = (state.last_updated, &mut state.wait);
    match &case.cause {
        Cause::Labeled(label) if LabelNames(case.policy).is_needs_info(label) => {
            (wait.requested_at, wait.is_asked_back) = (Some(now), false);
        }
        Cause::Timeout(Deadline::Remind) => wait.reminded_at = Some(now),
        Cause::Timeout(Deadline::Close) => (wait.requested_at, wait.has_closed) = (None, true),
        Cause::Closed => wait.requested_at = None,
        Cause::Reopened => wait.has_closed = false,
        // A promise of an answer starts the wait for it again.
        _ if author_says(case, Intent::Promise) => {
            wait.requested_at = wait.requested_at.map(|_| now)
        }
        _ => {}
    }
    if case.awaited_answer.is_some() || case.maintainers_word.is_satisfied {
        (wait.requested_at, wait.is_asked_back) = (None, false);
    } else if decision.posts() {
        wait.is_asked_back &= !case.is_author();
    } else {
        wait.is_asked_back |= author_says(case, Intent::Question);
    }
    wait.has_closed &= !case.reopens();
}

fn author_says(case: &Case, intent: Intent) -> bool {
    case.is_author() && case.fresh().any(|statement| statement.intent == intent)
}

fn obey(
    order: MaintainerCommand,
    comment: Option<CommentId>,
    case: &Case,
    by: &Trigger,
    state: &mut State,
) {
    state.ordered_through = comment.unwrap_or(case.thread.newest_comment);
    state.is_round_granted = order == MaintainerCommand::LoopAgain;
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
        MaintainerCommand::Diagnose | MaintainerCommand::Duplicate(_) => {}
    }
}

fn share_findings(case: &Case, decision: &Decision, state: &mut State) {
    let reply = reply_id(decision, state);
    let mut findings = case.findings.clone();
    findings.retain(|finding| match (finding, decision.message()) {
        (_, Some(Message::Hint { .. })) => finding.is_answer(),
        (ResearchFinding::Issue { number, .. }, _) => !state.disputed.contains(number),
        (_, message) => !finding.is_answer() || message == Some(&Message::Passage),
    });
    let has_new_answer = findings.iter().any(ResearchFinding::is_answer);
    let is_researched_again =
        matches!(case.cause, Cause::Edit { .. }) && orchestrator::needs_research(case);
    state.shared_findings.retain(|old| match old.finding.is_answer() {
        true => !has_new_answer,
        false => {
            !is_researched_again || old.discovered_by != case.who || findings.contains(&old.finding)
        }
    });
    state.share(findings, &case.who, reply);
}

fn next_conversation(case: &Case, decision: &Decision, now: Timestamp) -> Conversation {
    let mut next = case.conversation.clone();
    if reads_texts(&case.cause) && case.cause != Cause::Overheard {
        next.last_handled_comment = case.through;
        next.digest = Some(case.thread.comments_digest(&case.who, case.through));
    }
    match case.cause {
        Cause::Stop { .. } => next.apply(Transition::Stop, now),
        Cause::Comment { .. } => next.apply(Transition::Resume, now),
        Cause::Timeout(Deadline::Close) if next.is_awaited() => {
            next.apply(Transition::Reach(Stage::Lapsed), now);
        }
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
    let has_spoken = matches!(&decision.action, Action::Post(message) if !message.is_aside());
    let waits_anew =
        has_spoken || author_says(case, Intent::Promise) || case.cause == Cause::Reopened;
    if waits_anew || next.last_interaction == Timestamp::default() {
        next.last_interaction = now;
    }
    if next.stage() == Stage::Confidential || decision.message() == Some(&Message::PrivateReporting)
    {
        next.case_packet = Default::default();
    }
    let Some(message) = decision.message().filter(|message| !message.is_aside()) else {
        return next;
    };
    let is_rewrite = matches!(decision.action, Action::Rewrite(..));
    let transition = if is_rewrite { Transition::Rewrite } else { Transition::Reach };
    if let Some(stage) = message.stage() {
        next.apply(transition(stage), now);
    }
    if let Message::Questions { round, fields, .. } = message {
        if let Action::Rewrite(id, _) = decision.action {
            let replaced = case.thread.reply(id).map_or(&[][..], |old| old.reply.message.asked());
            next.asked_fields.retain(|field| !replaced.contains(field));
        }
        next.asked_fields.retain(|field| !fields.contains(field));
        next.asked_fields.extend(fields);
        next.loop_count = *round;
    }
    next.objections.extend(objection(case, decision));
    next.round_limit = Some(case.rounds());
    next
}
