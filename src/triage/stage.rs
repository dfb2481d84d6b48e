//! Where one participant's conversation stands, and every way in which that changes.

use serde::{Deserialize, Serialize};

/// The state of a conversation. Only [`ConversationState::after`] changes it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ConversationState {
    At(Stage),
    /// They said `/stop` at this stage. `/diagnose` goes on from there.
    Stopped(Stage),
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stage {
    /// We have no question out.
    #[default]
    Listening,
    Asking,
    /// Our questions went unanswered for too long. An answer is still welcome.
    Lapsed,
    /// We quoted the documentation.
    Answered,
    Briefed,
    Escalated,
    /// We filed the issue ourselves, after a conversation in a support chat.
    Filed,
    /// We pointed to private vulnerability reporting.
    Confidential,
    Solved,
    /// Ended by a maintainer or by the .NET bot.
    Closed,
}

impl Stage {
    pub fn is_final(self) -> bool {
        !matches!(self, Self::Listening | Self::Asking | Self::Lapsed | Self::Answered)
    }
}

/// What can happen to a conversation.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Transition {
    /// They said `/stop`.
    Stop,
    /// They wrote, or came back with `/diagnose`.
    Resume,
    /// We posted a comment, or moved on without one.
    Reach(Stage),
    /// We edited our last comment into one that leads to this stage.
    Rewrite(Stage),
    /// A maintainer said `/bot finalize`.
    Finalize,
}

impl Default for ConversationState {
    fn default() -> Self {
        Self::At(Stage::Listening)
    }
}

impl ConversationState {
    #[must_use]
    pub fn after(self, transition: Transition) -> Self {
        let stage = match (self.stage(), transition) {
            (stage, Transition::Stop) => return Self::Stopped(stage),
            (stage, Transition::Resume) => return Self::At(stage),
            // An edit notifies nobody, so it does not start the wait for an answer again.
            (Stage::Lapsed, Transition::Rewrite(Stage::Asking)) => Stage::Lapsed,
            (_, Transition::Reach(stage) | Transition::Rewrite(stage)) => stage,
            (stage, Transition::Finalize) if stage.is_final() => stage,
            (_, Transition::Finalize) => Stage::Closed,
        };
        if self.is_stopped() { Self::Stopped(stage) } else { Self::At(stage) }
    }

    pub fn stage(self) -> Stage {
        let (Self::At(stage) | Self::Stopped(stage)) = self;
        stage
    }

    pub fn is_stopped(self) -> bool {
        matches!(self, Self::Stopped(_))
    }
}

#[cfg(test)]
mod tests {
    use super::ConversationState::{At, Stopped};
    use super::Stage::*;
    use super::Transition::*;

    #[test]
    fn each_transition_leads_where_it_should() {
        for (before, transition, after) in [
            (At(Asking), Stop, Stopped(Asking)),
            (Stopped(Asking), Resume, At(Asking)),
            (Stopped(Asking), Reach(Briefed), Stopped(Briefed)),
            (At(Lapsed), Rewrite(Asking), At(Lapsed)),
            (At(Lapsed), Reach(Asking), At(Asking)),
            (At(Asking), Finalize, At(Closed)),
            (At(Escalated), Finalize, At(Escalated)),
        ] {
            assert_eq!(before.after(transition), after, "{before:?} {transition:?}");
        }
    }
}
