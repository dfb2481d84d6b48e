//! What the cause of a turn settles before anything is read: whose turn it is, how far it reads,
//! and what of the state is out of date.

use super::cause::{Cause, MaintainerCommand};
use super::state::{Conversation, State};
use super::thread::Thread;
use crate::ids::{CommentId, Login};
use crate::research::ResearchFinding;

/// Whose turn it is.
pub fn subject(cause: &Cause, thread: &Thread, state: &State) -> Login {
    let author = &thread.issue.author;
    match cause {
        Cause::Comment { who, .. }
        | Cause::Stop { who, .. }
        | Cause::Help { who }
        | Cause::Edit { who, .. } => who,
        Cause::Command { order: MaintainerCommand::LoopAgain, .. }
            if state.conversation(author).is_some_and(|one| one.is_stopped()) =>
        {
            let willing = state.user_conversations.iter().filter(|(_, one)| !one.is_stopped());
            willing.max_by_key(|(_, one)| one.last_interaction).map_or(author, |(who, _)| who)
        }
        _ => author,
    }
    .clone()
}

/// The last comment of `who` that a turn with this cause reads.
pub fn reads_through(
    cause: &Cause,
    thread: &Thread,
    who: &Login,
    theirs: &Conversation,
) -> CommentId {
    let handled = theirs.last_handled_comment;
    let reads_on = match cause {
        Cause::Stop { through, .. } => return *through,
        Cause::Start | Cause::Comment { .. } => true,
        Cause::Command { order: MaintainerCommand::LoopAgain, .. } => {
            !theirs.is_stopped() && theirs.stage().is_final()
        }
        Cause::Command { .. } => !theirs.is_stopped(),
        _ => false,
    };
    let last = thread.comments_by(who).last().filter(|_| reads_on);
    last.map_or(handled, |last| last.id.max(handled))
}

/// Drops the parts of the state that the cause of the turn makes out of date.
pub fn prepare(
    cause: &Cause,
    thread: &Thread,
    who: &Login,
    state: &mut State,
    mine: &mut Conversation,
) {
    let is_author = *who == thread.issue.author;
    let is_new = state.conversation(who).is_none();
    match cause {
        Cause::Comment { diagnose: Some(id), .. } | Cause::Stop { through: id, .. }
            if is_new && !is_author =>
        {
            mine.joined_with = *id;
        }
        Cause::Edit { .. } => {
            mine.case_packet.fields.clear();
            // A file may have been named by a stack trace that is gone now.
            state.shared_findings.retain(|shared| {
                shared.discovered_by != *who
                    || !matches!(shared.finding, ResearchFinding::File { .. })
            });
            if is_author && (state.issue_digest.is_none() || thread.is_issue_edited()) {
                state.category = None;
            }
        }
        _ => {}
    }
}
