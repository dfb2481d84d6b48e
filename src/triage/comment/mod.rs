//! Every word that the bot says on an issue. Other people's text enters only through `inert`.

mod brief;
mod findings;
mod notices;
mod phrasing;
mod questions;
mod quoting;
mod sentences;
mod writer;

pub use self::brief::summary;
pub use self::notices::has_hint;
use self::phrasing::{mention, small};
pub use self::sentences::Sentence;
pub use self::writer::Writer;
use super::reply::{Message, Reply};
use super::state::{COMMENTS_BEFORE_PAUSE, CommentAllowance, MAX_COMMENTS, State};
use crate::text::inert;

/// What people see of `reply`.
pub fn render(writer: Writer, reply: &Reply) -> String {
    let mut blocks = match &reply.message {
        Message::Questions { round, of, .. } => questions::round(writer, reply, *round, *of),
        Message::Passage => findings::answer(writer, reply),
        Message::Brief(kind) => brief::brief(writer, reply, *kind),
        Message::Escalation { cause, mentions } => {
            brief::escalation(writer, reply, *cause, mentions)
        }
        Message::PrivateReporting => notices::private_reporting(writer, reply),
        Message::Stopped => vec![writer.say(reply, Sentence::Stopping)],
        Message::Resumed { round, of, .. } => vec![
            "I'm listening again, and my questions above still stand.".into(),
            small(&format!("Loop {round} of {of}")),
        ],
        Message::Hint { field } => notices::hint(writer, reply, *field),
        Message::Help => notices::help(),
        Message::Reminder => vec![notices::reminder(writer, reply)],
        Message::Closing => vec![writer.say(reply, Sentence::Closing)],
        Message::Fixed { pull } => vec![format!(
            "A maintainer is closing this because it looks fixed by #{pull}. \
             If it still happens with that fix, please say so here."
        )],
        Message::Notice | Message::Inherited { .. } => Vec::new(),
    };
    blocks.extend(notices::blocks(writer, reply));
    blocks.extend(limit_notice(writer, reply).map(small));
    blocks.retain(|block| !block.is_empty());
    if notices::is_call_alone(reply) {
        return blocks.join("\n\n");
    }
    // A saved reply may open with a heading or a list, which needs a line of its own.
    let gap = if reply.saved_reply.is_some() { "\n\n" } else { " " };
    format!("{}{gap}{}", address(writer.state, reply), blocks.join("\n\n"))
}

/// Someone who has said `/stop` is named but not notified, except to tell them that we heard it.
fn address(state: &State, reply: &Reply) -> String {
    let is_stopped = state.conversation(&reply.to).is_some_and(|one| one.is_stopped());
    if is_stopped && reply.message != Message::Stopped {
        inert::inline(&format!("@{}", reply.to))
    } else {
        mention(reply.to.as_str())
    }
}

/// Our last comment before a limit says so, so that people know why we stop.
fn limit_notice(Writer { case, state, .. }: Writer, reply: &Reply) -> Option<&'static str> {
    let earlier =
        case.thread.replies.iter().take_while(|posted| posted.reply.id != reply.id).count();
    match earlier + case.thread.damaged.len() + 1 {
        COMMENTS_BEFORE_PAUSE if state.allowance != CommentAllowance::Extended => Some(
            "That is ten comments from me, so I pause until a maintainer says `/bot loop-again`.",
        ),
        MAX_COMMENTS => Some("This is my last comment on this issue."),
        _ => None,
    }
}
