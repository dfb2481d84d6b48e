//! What the Orchestrator decides: one move in the conversation, and the notices that go with it.

use super::stage::Stage;
use super::state::{Message, Notices};
use super::thread::BotComment;

#[derive(Debug, Clone, PartialEq)]
pub struct Decision {
    pub action: Action,
    pub reason: &'static str,
    /// They go into the comment that `action` posts, or else into one of their own.
    pub notices: Notices,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Action {
    Post(Message),
    /// Changes the reply with this id in place.
    Rewrite(u64, Message),
    /// Moves the conversation on without a word.
    Enter(Stage),
    Nothing,
}

impl Decision {
    pub fn post(message: Message, reason: &'static str) -> Self {
        Self { action: Action::Post(message), ..Self::nothing(reason) }
    }

    pub fn enter(stage: Stage, reason: &'static str) -> Self {
        Self { action: Action::Enter(stage), ..Self::nothing(reason) }
    }

    pub fn nothing(reason: &'static str) -> Self {
        Self { action: Action::Nothing, reason, notices: Notices::default() }
    }

    /// The same, written over `posted` if that can be edited.
    #[must_use]
    pub fn in_place_of(self, posted: &BotComment) -> Self {
        match self.action {
            Action::Post(message) if posted.is_editable => {
                Self { action: Action::Rewrite(posted.reply.id, message), ..self }
            }
            _ => self,
        }
    }

    pub fn message(&self) -> Option<&Message> {
        match &self.action {
            Action::Post(message) | Action::Rewrite(_, message) => Some(message),
            Action::Enter(_) | Action::Nothing => None,
        }
    }

    /// Whether the issue gets one more comment.
    pub fn posts(&self) -> bool {
        matches!(self.action, Action::Post(_)) || !self.notices.is_empty()
    }

    /// What it does, in a sentence.
    pub fn describe(&self) -> String {
        let action = match &self.action {
            Action::Post(message) => format!("Post {}.", message.describe()),
            Action::Rewrite(_, message) => format!("Edit our comment into {}.", message.describe()),
            _ if self.posts() => "Post a notice.".to_owned(),
            _ => "Write no comment.".to_owned(),
        };
        match self.notices.calls.join(", ") {
            nobody if nobody.is_empty() => action,
            people => format!("{action} Call {people}."),
        }
    }
}
