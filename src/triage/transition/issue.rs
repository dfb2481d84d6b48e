//! What happens when the issue is opened, edited, labelled, closed or reopened, or its time is up.

use super::step;
use super::turn::{DraftChange, Reason, Turn};
use crate::github::issues::CloseReason;
use crate::research::ResearchFinding;
use crate::rules::{Intent, Nature};
use crate::triage::labels::LabelNames;
use crate::triage::reading::is_labeled_security;
use crate::triage::record::Attention;
use crate::triage::reply::Message;
use crate::triage::stage::Stage;
use crate::triage::wait::{Deadline, Wait};

pub fn opened(turn: &mut Turn) -> Reason {
    let (case, reading) = (turn.case, turn.reading);
    turn.mark_read();
    turn.classifies |= reading.nature != Nature::Spam;
    let last = reading.news(case).rfind(|statement| statement.intent.may_inform());
    if case.thread.issue.is_filed {
        turn.enter(Stage::Filed);
        "We filed it ourselves, after a talk in a support chat."
    } else if reading.nature == Nature::Spam {
        turn.enter(Stage::Listening);
        "It looks like spam."
    } else if turn.is_sensitive() {
        step::keep_confidential(turn)
    } else if last.is_some_and(|statement| statement.intent == Intent::Solved) {
        step::solved(turn)
    } else {
        step::advance(turn)
    }
}

/// Text that we had read has changed. Its old words leave our comments, whether or not we reply.
pub fn edited(turn: &mut Turn, may_reply: bool) -> Reason {
    let case = turn.case;
    forget_old_words(turn);
    if turn.reading.authors_reply.is_some() {
        (turn.is_answered, turn.attention) = (true, Some(Attention::UnreadAnswer));
        turn.state.wait =
            if turn.is_author_awaited() { Wait::starting(turn.now) } else { Wait::Off };
        turn.reopens = case.state.wait == Wait::Closed && case.thread.issue.is_closed;
    }
    if !may_reply || !case.is_participant() || case.conversation.is_stopped() {
        return "Text that we had read has changed; we only take it out.";
    }
    turn.classifies |= turn.reading.nature != Nature::Spam;
    let posted = case.last_reply().filter(|posted| posted.is_editable);
    let in_place = |turn: &mut Turn, decide: fn(&mut Turn) -> Reason| match posted {
        Some(posted) => turn.in_place_of(posted, decide),
        None => decide(turn),
    };
    match (turn.stage(), posted) {
        _ if turn.is_confidential() => "It may be a vulnerability, so we say no more in public.",
        (Stage::Solved | Stage::Closed | Stage::Filed, _) => {
            "Their text changed, and we are not talking with them."
        }
        _ if turn.is_sensitive() => in_place(turn, step::keep_confidential),
        _ if turn.is_notice_lifted => in_place(turn, step::advance),
        (Stage::Listening, _) => turn.settle("Their text changed, and we ask nothing."),
        (Stage::Briefed, Some(posted)) if !posted.reply.message.is_hand_over() => {
            "Their text changed, and our questions are no longer open."
        }
        (_, Some(posted)) => step::redo(turn, posted),
        (_, None) => "Their text changed, and the record is up to date.",
    }
}

fn forget_old_words(turn: &mut Turn) {
    let (case, thread) = (turn.case, turn.case.thread);
    turn.state.edits = turn.state.edits.saturating_add(1);
    if case.is_participant() {
        turn.has_outdated_markers |= !case.conversation.case_packet.fields.is_empty();
        turn.mark_read();
    } else if thread.is_issue_edited() {
        turn.state.issue_digest = Some(thread.issue.digest.clone());
    }
    // A file may have been named by a stack trace that is gone now.
    turn.state.shared_findings.retain(|shared| {
        shared.discovered_by != case.who || !matches!(shared.finding, ResearchFinding::File { .. })
    });
    let echoes = thread.replies.iter().map(|posted| &posted.reply).filter(|reply| {
        let is_theirs = reply.is_tailored && reply.to == case.who;
        reply.message.is_hand_over() || (is_theirs && thread.standing_inquiry(reply).is_none())
    });
    turn.outdated.extend(echoes.map(|reply| reply.id));
    turn.draft = DraftChange::Discard;
}

pub fn labeled(turn: &mut Turn, label: &str) -> Reason {
    let case = turn.case;
    if LabelNames(case.policy).is_needs_info(label) {
        turn.state.wait = Wait::starting(case.lookups.triggered_at.whole_seconds());
    }
    if is_labeled_security(case) && turn.is_sensitive() {
        return step::keep_confidential(turn);
    }
    step::reconsider(turn).unwrap_or("A person has marked the issue.")
}

pub fn closed(turn: &mut Turn) -> Reason {
    if turn.state.wait != Wait::Closed {
        turn.state.wait = Wait::Off;
    }
    turn.draft = DraftChange::Discard;
    "The issue is closed."
}

/// Whoever reopened the issue wants it open, so the wait that was running never closes it.
pub fn reopened(turn: &mut Turn) -> Reason {
    let now = turn.now;
    turn.state.wait =
        if turn.is_author_awaited() { Wait::Interrupted { since: now } } else { Wait::Off };
    if turn.case.is_participant() && turn.stage() == Stage::Solved {
        return turn.settle("The issue was reopened, so it is not solved.");
    }
    step::reconsider(turn).unwrap_or("The issue was reopened, and we have nothing new to say.")
}

pub fn timed_out(turn: &mut Turn, deadline: Deadline) -> Reason {
    const REASON: Reason = "The author has not answered in time.";
    let (thread, now) = (turn.case.thread, turn.now);
    let since = turn.state.current_wait().since().unwrap_or(now);
    // No turn reads a comment while we are paused, and a webhook can be lost.
    let has_written = thread.comments.last().is_some_and(|last| last.created_at > since)
        || matches!(turn.state.wait, Wait::Interrupted { .. });
    match deadline {
        Deadline::Lapse => {
            turn.enter(Stage::Lapsed);
            (turn.state.wait, turn.needs_triage) = (Wait::Off, true);
            REASON
        }
        Deadline::Remind | Deadline::Close if has_written => {
            turn.state.wait = Wait::Interrupted { since };
            "Someone has written since the request, so it is not left to silence."
        }
        Deadline::Remind => {
            turn.state.wait = Wait::Silent { since, reminded_at: Some(now) };
            turn.post(Message::Reminder, REASON)
        }
        Deadline::Close => {
            if turn.is_author_awaited() {
                turn.enter(Stage::Lapsed);
            }
            (turn.state.wait, turn.closing) =
                (Wait::Closed, Some((CloseReason::NotPlanned, since)));
            turn.post(Message::Closing, REASON)
        }
    }
}
