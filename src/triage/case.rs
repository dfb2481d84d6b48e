//! What a turn starts from. Nothing here changes during the turn.

use std::collections::BTreeMap;

use super::conversation::Conversation;
use super::event::{MaintainerCommand, TurnEvent};
use super::policy::Policy;
use super::state::{Pause, State};
use super::thread::{BotComment, Thread};
use crate::ids::{CommentId, Login};
use crate::time::Timestamp;

/// What we have looked up beyond the thread.
#[derive(Debug, Clone, Default)]
pub struct Lookups {
    pub now: Timestamp,
    /// When the trigger reached us.
    pub triggered_at: Timestamp,
    /// Whether the trigger has had no turn yet.
    pub is_first_turn: bool,
    /// Those of the people whom the gate asks about who have write access or the triage role.
    pub maintainers: Vec<Login>,
    /// What triggered the job, if the author did it while the issue waited for them. Only the first
    /// turn has it.
    pub authors_move: Option<AuthorsMove>,
    /// When each person who is over the hourly limit is under it again.
    pub limited: BTreeMap<Login, Timestamp>,
    /// When we read edits again, after too many within an hour.
    pub rereading_resumes: Option<Timestamp>,
    /// Our comments that we know to have been deleted.
    pub deleted: Vec<CommentId>,
}

/// How an author can answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum AuthorsMove {
    Comment(CommentId),
    /// The author added to the issue's body.
    Addition,
}

pub struct Case<'a> {
    pub thread: &'a Thread,
    pub policy: Policy<'a>,
    pub event: TurnEvent,
    pub lookups: &'a Lookups,
    pub state: State,
    /// Whose turn it is.
    pub who: Login,
    /// Of `who`. It is new if they are no participant yet.
    pub conversation: Conversation,
    /// The last comment of `who` that this turn reads.
    pub through: CommentId,
}

impl<'a> Case<'a> {
    pub fn new(
        thread: &'a Thread,
        policy: Policy<'a>,
        event: TurnEvent,
        lookups: &'a Lookups,
    ) -> Self {
        let state = thread.state.clone().unwrap_or_default();
        let who = whose_turn(&event, thread, &state).clone();
        let conversation = state.conversation(&who).cloned().unwrap_or_else(|| match event {
            TurnEvent::Comment { diagnose: Some(id), .. } | TurnEvent::Stop { through: id, .. }
                if who != thread.issue.author =>
            {
                Conversation { joined_with: id, ..Conversation::default() }
            }
            _ => Conversation::default(),
        });
        let through = reads_through(&event, thread, &who, &conversation);
        Self { thread, policy, event, lookups, state, who, conversation, through }
    }

    pub fn is_author(&self) -> bool {
        self.who == self.thread.issue.author
    }

    /// Whether we have had a conversation with `who` before this turn.
    pub fn is_participant(&self) -> bool {
        self.state.conversation(&self.who).is_some()
    }

    pub fn is_maintainer(&self, who: &Login) -> bool {
        self.lookups.maintainers.contains(who)
    }

    pub fn is_by_maintainer(&self) -> bool {
        let issue = &self.thread.issue;
        self.state.is_by_maintainer
            || (!issue.is_filed && (issue.is_by_member || self.is_maintainer(&issue.author)))
    }

    /// Whether a maintainer who is no participant has written since the last command.
    pub fn has_maintainer(&self) -> bool {
        !self.policy.config.keep_asking_after_maintainer
            && self.thread.bystanders(&self.state).any(|who| self.is_maintainer(who))
    }

    /// Whether no turn has read this comment of `who` before.
    pub fn is_new(&self, comment: Option<CommentId>) -> bool {
        comment.is_some_and(|id| id > self.conversation.last_handled_comment)
    }

    pub fn is_edit(&self) -> bool {
        matches!(self.event, TurnEvent::Edit { .. })
    }

    /// Whether somebody has asked for our questions, or has them to answer.
    pub fn is_invited(&self) -> bool {
        let is_told = matches!(
            self.event,
            TurnEvent::Comment { diagnose: Some(_), .. } | TurnEvent::Command { .. }
        );
        is_told
            || !self.is_author()
            || self.conversation.loop_count > 0
            || !self.thread.damaged.is_empty()
    }

    /// Whether we may put questions or suggestions to `who`, as far as maintainers are concerned.
    pub fn may_be_asked(&self) -> bool {
        matches!(self.event, TurnEvent::Command { .. })
            || (!self.has_maintainer() && (self.is_invited() || !self.is_by_maintainer()))
    }

    /// How many rounds of questions `who` may have.
    pub fn rounds(&self) -> u8 {
        self.policy.config.limits.rounds.saturating_add(self.conversation.extra_rounds)
    }

    /// Our last comment in the conversation with `who`. Notices and help are no part of it.
    pub fn last_reply(&self) -> Option<&'a BotComment> {
        self.thread.replies_to(&self.who).find(|posted| !posted.reply.message.is_aside())
    }

    /// Our last brief or escalation to `who`.
    pub fn hand_over(&self) -> Option<&'a BotComment> {
        self.thread.replies_to(&self.who).find(|posted| posted.reply.message.is_hand_over())
    }

    pub fn pause(&self) -> Option<Pause> {
        self.state.pause(self.thread.comment_count())
    }
}

fn whose_turn<'a>(event: &'a TurnEvent, thread: &'a Thread, state: &'a State) -> &'a Login {
    let author = &thread.issue.author;
    match event {
        TurnEvent::Comment { who, .. }
        | TurnEvent::Stop { who, .. }
        | TurnEvent::Help { who }
        | TurnEvent::Edit { who, .. } => who,
        TurnEvent::DraftPosted(id) => thread.reply(*id).map_or(author, |posted| &posted.reply.to),
        TurnEvent::Command { command: MaintainerCommand::Reply(None), .. } => {
            thread.draft.as_ref().map_or(author, |draft| &draft.reply.to)
        }
        TurnEvent::Command { command: MaintainerCommand::LoopAgain, .. }
            if state.conversation(author).is_some_and(Conversation::is_stopped) =>
        {
            let willing = state.user_conversations.iter().filter(|(_, one)| !one.is_stopped());
            willing.max_by_key(|(_, one)| one.last_interaction).map_or(author, |(who, _)| who)
        }
        _ => author,
    }
}

fn reads_through(
    event: &TurnEvent,
    thread: &Thread,
    who: &Login,
    theirs: &Conversation,
) -> CommentId {
    let reads_on = match event {
        TurnEvent::Stop { through, .. } => return *through,
        TurnEvent::Opened | TurnEvent::Comment { .. } => true,
        TurnEvent::Command { command: MaintainerCommand::LoopAgain, .. } => {
            !theirs.is_stopped() && theirs.stage().is_final()
        }
        TurnEvent::Command { .. } => !theirs.is_stopped(),
        _ => false,
    };
    match thread.comments_by(who).last() {
        Some(last) if reads_on => last.id.max(theirs.last_handled_comment),
        _ => theirs.last_handled_comment,
    }
}
