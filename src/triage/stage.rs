//! Where one participant's conversation stands.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ConversationState {
    At(Stage),
    /// The participant said `/stop` at this stage. `/diagnose` goes on from there.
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
    /// We gave an answer.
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

impl Default for ConversationState {
    fn default() -> Self {
        Self::At(Stage::Listening)
    }
}
