//! What a maintainer's command does.

use super::step;
use super::turn::{DraftChange, Reason, Turn};
use crate::github::issues::CloseReason;
use crate::ids::CommentId;
use crate::repository::config::ReplyStep;
use crate::rules::Nature;
use crate::time::Timestamp;
use crate::triage::event::MaintainerCommand;
use crate::triage::reading::Proposal;
use crate::triage::reply::{BriefKind, Message, Reply};
use crate::triage::stage::Stage;
use crate::triage::state::{COMMENTS_BEFORE_PAUSE, CommentAllowance, MAX_COMMENTS, Pause};
use crate::triage::thread::BotComment;

pub fn obey(
    turn: &mut Turn,
    command: &MaintainerCommand,
    comment: Option<CommentId>,
    at: Timestamp,
) -> Reason {
    let thread = turn.case.thread;
    turn.state.commands_through = comment.unwrap_or(thread.newest_comment);
    turn.state.is_round_granted = *command == MaintainerCommand::LoopAgain;
    if comment.is_none() {
        turn.state.commanded_at = Some(at);
    }
    turn.mark_read();
    turn.classifies |= turn.reading.nature != Nature::Spam;
    match command {
        MaintainerCommand::Duplicate(original) => {
            turn.closing = Some((CloseReason::Duplicate(*original), at));
            "A maintainer said to close it as a duplicate."
        }
        MaintainerCommand::Fixed(pull) => {
            turn.closing = Some((CloseReason::Completed, at));
            turn.post(Message::Fixed { pull: *pull }, "A maintainer said to close it as fixed.")
        }
        _ if turn.is_sensitive() && !turn.is_confidential() => step::keep_confidential(turn),
        _ if turn.is_confidential() => "It may be a vulnerability, so we say no more in public.",
        _ if thread.comment_count() >= MAX_COMMENTS => Pause::TwentyComments.reason(),
        MaintainerCommand::Finalize => finalize(turn),
        MaintainerCommand::Diagnose => diagnose(turn),
        MaintainerCommand::LoopAgain => loop_again(turn),
        MaintainerCommand::Reply(Some(name)) => post_saved_reply(turn, name),
        MaintainerCommand::Reply(None) => post_draft(turn),
    }
}

fn finalize(turn: &mut Turn) -> Reason {
    let (case, now) = (turn.case, turn.now);
    let is_done = turn.stage() == Stage::Briefed
        && case.hand_over().is_some()
        && turn.reading.news(case).next().is_none()
        && turn.state.user_conversations.values().all(|one| one.is_finalized());
    let others = turn.state.user_conversations.iter_mut().filter(|(who, _)| **who != case.who);
    for (_, open) in others.filter(|(_, one)| !one.stage().is_final()) {
        open.enter(Stage::Closed, now);
    }
    turn.draft = DraftChange::Discard;
    if turn.state.allowance == CommentAllowance::Halted {
        turn.enter(Stage::Closed);
        "A maintainer finalized an issue that we stay off."
    } else if is_done {
        "A maintainer said to finalize, and the brief is already there."
    } else {
        step::share_research(turn);
        turn.post(Message::Brief(BriefKind::Ordered), "A maintainer said to finalize.")
    }
}

/// A maintainer wants the author's report triaged, so having joined does not hold us back.
fn diagnose(turn: &mut Turn) -> Reason {
    let (case, conversation) = (turn.case, &turn.case.conversation);
    if conversation.is_stopped() {
        "A maintainer said `/diagnose`, but the author has said `/stop`."
    } else if conversation.is_awaited() && turn.reading.news(case).next().is_none() {
        "A maintainer said `/diagnose`, and our questions are open."
    } else if case.last_reply().is_some_and(|posted| posted.reply.message.is_hand_over()) {
        "A maintainer said `/diagnose`, and the brief is already there."
    } else {
        step::advance(turn)
    }
}

fn loop_again(turn: &mut Turn) -> Reason {
    let (case, conversation) = (turn.case, &turn.case.conversation);
    let is_past_limit = case.thread.comment_count() >= COMMENTS_BEFORE_PAUSE;
    turn.state.allowance =
        if is_past_limit { CommentAllowance::Extended } else { CommentAllowance::Usual };
    let has_unread = case.is_participant()
        && case.thread.comments_by(&case.who).any(|comment| comment.id > case.through)
        && !case.is_maintainer(&case.who);
    let proposal = Some(turn.reading.proposal(case, &conversation.asked_fields))
        .filter(|it| it.step == ReplyStep::Ask && it.is_sure && it.wording.is_some())
        .unwrap_or_else(|| Proposal::asking(step::for_granted_round(turn)));
    let reason = if conversation.is_stopped() {
        "A maintainer said to loop again, but everyone has said `/stop`."
    } else if has_unread || (conversation.is_awaited() && case.last_reply().is_some()) {
        "A maintainer granted one more round, after the one that is open."
    } else if proposal.fields.is_empty() && proposal.wording.is_none() {
        "A maintainer said to loop again, but every field has its answer."
    } else {
        turn.send(turn.reply(step::next_round(turn, proposal.fields.clone()), Some(&proposal)));
        return "A maintainer asked for one more round.";
    };
    turn.conversation().extra_rounds = conversation.extra_rounds.saturating_add(1);
    reason
}

fn post_saved_reply(turn: &mut Turn, name: &str) -> Reason {
    let Some((name, _)) = turn.case.policy.config.saved_reply(name) else {
        return "The configuration has no saved reply of that name.";
    };
    turn.send(Reply { saved_reply: Some(name.clone()), ..turn.reply(Message::Passage, None) });
    turn.draft = DraftChange::Discard;
    "A maintainer said to post a saved reply."
}

fn post_draft(turn: &mut Turn) -> Reason {
    let case = turn.case;
    let is_current = turn.reading.news(case).all(|statement| !statement.intent.may_inform());
    let (Some(draft), true) = (&case.thread.draft, is_current) else {
        return "A maintainer said to post the draft, and there is none that still fits.";
    };
    take_up(turn, draft);
    (turn.comment, turn.text) = (Some(draft.reply.clone()), Some(draft.text.clone()));
    "A maintainer said to post the draft."
}

/// A maintainer has posted our draft from the dashboard, and the conversation goes on from it.
pub fn draft_posted(turn: &mut Turn, reply: u64) -> Reason {
    if let Some(posted) = turn.case.thread.reply(reply) {
        take_up(turn, posted);
    }
    "A maintainer posted our draft."
}

fn take_up(turn: &mut Turn, draft: &BotComment) {
    turn.share(
        draft.findings.iter().map(|shared| shared.finding.clone()).collect(),
        draft.reply.id,
    );
    turn.follow_from(&draft.reply);
    turn.draft = DraftChange::Discard;
}
