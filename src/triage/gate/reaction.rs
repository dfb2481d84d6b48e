//! What the writer of a comment learns when it causes no reply: a reaction, and the record's reason.

use super::Gate;
use crate::github::issues::Reaction;
use crate::ids::CommentId;
use crate::text::commands::{Command, CommandScope, Invocation};
use crate::triage::case::Lookups;
use crate::triage::commands;
use crate::triage::state::MAX_COMMENTS;
use crate::triage::thread::ThreadComment;

impl Gate<'_> {
    /// How we show whether we take the commands in the comment that triggered this job.
    pub fn reaction(&self, known: &Lookups) -> Option<(CommentId, Reaction)> {
        let comment = self.incoming()?;
        let is_maintainer = known.maintainers.contains(&comment.author);
        // Only the hand-off knows whether there is a tracker to make a ticket in.
        let is_ours = |one: &&Invocation| one.command != Command::Ticket || !is_maintainer;
        let mut commands = comment.commands.iter().filter(is_ours).peekable();
        commands.peek()?;
        let is_taken = commands.all(|invocation| self.takes(invocation, comment, known));
        Some((comment.id, if is_taken { Reaction::ThumbsUp } else { Reaction::Confused }))
    }

    fn takes(&self, invocation: &Invocation, from: &ThreadComment, known: &Lookups) -> bool {
        let (who, issue) = (&from.author, &self.thread.issue);
        let is_allowed = invocation.command.spec().is_some_and(|spec| {
            spec.scope == CommandScope::Issues
                && (!spec.is_for_maintainers || known.maintainers.contains(who))
        });
        let comment_count = self.thread.comment_count();
        let has_effect = match invocation.command {
            Command::Stop => {
                !self.thread.is_bystander(&self.state, who) || self.unread().contains_key(who)
            }
            Command::Diagnose => self.pause().is_none() && !self.config.skip.author(who.as_str()),
            Command::Help => self.pause().is_none(),
            Command::Finalize | Command::LoopAgain => comment_count < MAX_COMMENTS,
            Command::Reply => match commands::saved_name(invocation) {
                Some(name) => self.config.saved_reply(&name).is_some(),
                None => self.thread.draft.is_some(),
            },
            _ => commands::is_whole(invocation, issue),
        };
        let was_obeyed = self.state.commands_through == from.id;
        is_allowed && (was_obeyed || (has_effect && self.ignored(known).is_none()))
    }

    /// Why the comment that triggered this job gets no answer.
    pub fn why_idle(&self, known: &Lookups) -> &'static str {
        let is_refused = |comment: &ThreadComment| {
            let mut specs = comment.commands.iter().filter_map(|one| one.command.spec());
            specs.any(|spec| spec.is_for_maintainers)
                && !known.maintainers.contains(&comment.author)
        };
        let is_unclear = |one: &Invocation| {
            one.command == Command::Unknown || !commands::is_whole(one, &self.thread.issue)
        };
        match self.incoming() {
            Some(comment) if is_refused(comment) => {
                "Only those with write access or the triage role can give that command."
            }
            Some(comment) if comment.commands.iter().any(is_unclear) => {
                "The command is unknown, or lacks its argument."
            }
            Some(comment) if self.is_stopped(&comment.author) => "They have said `/stop`.",
            _ if self.thread.state.is_none() => "There is no conversation on this issue.",
            Some(comment) if self.state.conversation(&comment.author).is_none() => {
                "The commenter is not the author and has not said `/diagnose`."
            }
            _ => "Nothing is new since the last turn.",
        }
    }
}
