//! The Orchestrator: a pure function from a case to what we do about it. Silence is the default:
//! a comment must hold a question, an answer, a likely duplicate, a notice or someone to call.

mod dialogue;
mod notices;
mod rounds;

pub use self::dialogue::{how_to_find, objects};
pub use self::notices::needs_code_owners;
use super::addressee;
use super::case::Case;
use super::cause::{Cause, MaintainerCommand};
use super::contribution::Statement;
pub use super::decision::Decision;
use super::gate::{self, MAX_COMMENTS};
use super::stage::Stage;
use super::state::Message;
use super::waiting::Deadline;
use crate::rules::{self, Intent, Nature};

pub fn decide(case: &Case) -> Decision {
    let decision = next_move(case);
    let notices = notices::due(case, &decision);
    Decision { notices, ..decision }
}

fn next_move(case: &Case) -> Decision {
    let is_stopped = case.conversation.is_stopped();
    match &case.cause {
        Cause::RepliesDeleted(_) => {
            Decision::nothing("A comment of ours was deleted, so we stay off this issue.")
        }
        Cause::Closed => Decision::nothing("The issue is closed."),
        Cause::Timeout(deadline) => time_out(*deadline),
        Cause::Help { .. } => help(case),
        Cause::Stop { .. } if case.is_confidential() || !may_acknowledge(case) => {
            Decision::nothing("They said `/stop`. It is noted without a comment.")
        }
        Cause::Stop { .. } => Decision::post(Message::Stopped, "They said `/stop`."),
        Cause::Command { order: MaintainerCommand::Duplicate(_), .. } => {
            Decision::nothing("A maintainer said to close it as a duplicate.")
        }
        _ if case.is_confidential() => {
            Decision::nothing("It may be a vulnerability, so we say no more in public.")
        }
        Cause::Start => dialogue::start(case),
        Cause::Comment { .. } if !case.is_open() => Decision::nothing("The issue is closed."),
        Cause::Comment { diagnose, .. } => dialogue::hear(case, diagnose.is_some()),
        Cause::Edit { is_open: true, .. } if !is_stopped && case.is_participant() => {
            dialogue::reread(case)
        }
        Cause::Edit { .. } => {
            Decision::nothing("Text that we had read has changed; we only take it out.")
        }
        Cause::Overheard | Cause::Labeled(_) | Cause::Reopened => dialogue::follow(case),
        Cause::Command { .. } if case.thread.comment_count() >= MAX_COMMENTS => {
            Decision::nothing("We have written twenty comments here, which is the end.")
        }
        Cause::Command { .. } if case.is_sensitive() => dialogue::keep_confidential(case),
        Cause::Command { order: MaintainerCommand::Finalize, .. } => rounds::finalize(case),
        Cause::Command { order: MaintainerCommand::Diagnose, .. } => rounds::diagnose(case),
        Cause::Command { order: MaintainerCommand::LoopAgain, .. } => rounds::loop_again(case),
    }
}

/// Whether a model could change anything in this turn, which is when it is worth paying for.
pub fn needs_agents(case: &Case) -> bool {
    if case.is_sensitive() {
        return false;
    }
    let is_worded = next_move(case).message().is_some_and(|message| {
        message.is_hand_over() || matches!(message, Message::Questions { .. } | Message::Passage)
    });
    match case.cause {
        Cause::Start => is_worded || case.nature() == Nature::Report,
        Cause::Comment { .. } => is_worded || (case.is_open() && is_worth_reading(case)),
        Cause::Edit { .. } | Cause::Command { .. } => is_worded,
        _ => false,
    }
}

/// Whether the turn brings anything new to search for.
pub fn needs_research(case: &Case) -> bool {
    let has_trace = |statement: &Statement| !rules::stack_frames(&statement.text).is_empty();
    needs_agents(case)
        && match case.cause {
            Cause::Start | Cause::Edit { .. } => true,
            _ => {
                !case.is_participant()
                    || case.corrections.is_notice_lifted
                    || case.fresh().any(has_trace)
                    || how_to_find(case).is_some_and(|field| case.checklist.hint(field).is_none())
            }
        }
}

/// While we wait, a model may tell better than the rules what a comment is. After a hand-over it
/// may find a fact where they saw only prose.
fn is_worth_reading(case: &Case) -> bool {
    let mut comments = case.fresh().filter(|statement| {
        statement.intent != Intent::AutoReply
            && !statement.text.trim().is_empty()
            && addressee::is_for_us(case, statement)
    });
    match case.conversation.stage() {
        Stage::Asking | Stage::Lapsed | Stage::Answered | Stage::Solved => {
            comments.next().is_some()
        }
        Stage::Briefed | Stage::Escalated if case.last_reply().is_some() => {
            comments.any(|statement| statement.intent == Intent::Information)
        }
        _ => false,
    }
}

fn time_out(deadline: Deadline) -> Decision {
    const REASON: &str = "The author has not answered in time.";
    match deadline {
        Deadline::Remind => Decision::post(Message::Reminder, REASON),
        Deadline::Lapse => Decision::enter(Stage::Lapsed, REASON),
        Deadline::Close => Decision::post(Message::Closing, REASON),
    }
}

fn help(case: &Case) -> Decision {
    let has_helped = case.thread.replies.iter().any(|it| it.reply.message == Message::Help);
    match gate::paused(case.thread.comment_count(), &case.state) {
        Some(why) => Decision::nothing(why),
        None if has_helped => Decision::nothing("The list of commands is already on the issue."),
        None => Decision::post(Message::Help, "They asked for the list of commands."),
    }
}

/// A `/stop` needs no comment where we have never spoken to them, or may speak no more.
fn may_acknowledge(case: &Case) -> bool {
    gate::paused(case.thread.comment_count(), &case.state).is_none() && case.last_reply().is_some()
}
