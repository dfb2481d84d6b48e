//! What a comment of ours says, as its marker holds it.

use serde::{Deserialize, Serialize};

use super::inquiry::Inquiry;
use super::stage::Stage;
use crate::ids::Login;
use crate::repository::taxonomy::Field;

/// One comment of ours: enough to write it again from what people's text says now.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct Reply {
    /// The sequence at which it was first written. It names the comment through every edit.
    pub id: u64,
    pub to: Login,
    pub message: Message,
    /// A model worded it, so it may echo the participant.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_tailored: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub inquiry: Inquiry,
    /// A maintainer worded it, from a draft, so we never write over it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_reworded: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub notices: Notices,
    /// The name of the maintainers' stock answer that it gives.
    #[serde(default, skip_serializing_if = "is_default")]
    pub saved_reply: Option<String>,
}

impl Reply {
    pub fn new(id: u64, to: Login, message: Message) -> Self {
        Self {
            id,
            to,
            message,
            is_tailored: false,
            inquiry: Inquiry::default(),
            is_reworded: false,
            notices: Notices::default(),
            saved_reply: None,
        }
    }

    /// The maintainers whom it calls.
    pub fn mentions(&self) -> &[String] {
        match &self.message {
            Message::Escalation { mentions, .. } => mentions,
            _ => &self.notices.calls,
        }
    }

    /// Whether it holds nothing that people on the issue wrote.
    pub fn is_stock(&self) -> bool {
        !self.is_tailored && !self.message.is_hand_over()
    }
}

/// What a comment says beside its message.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
pub struct Notices {
    /// The maintainers who should hear of the issue at once.
    #[serde(skip_serializing_if = "is_default")]
    pub calls: Vec<String>,
    /// They are called for a vulnerability, and not for critical harm.
    #[serde(skip_serializing_if = "is_default")]
    pub is_security: bool,
    /// Who should revoke a credential.
    #[serde(skip_serializing_if = "is_default")]
    pub credential_of: Option<Login>,
    #[serde(skip_serializing_if = "is_default")]
    pub has_duplicate: bool,
}

impl Notices {
    pub fn is_empty(&self) -> bool {
        is_default(self)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all_fields = "PascalCase")]
pub enum Message {
    Questions {
        round: u8,
        of: u8,
        fields: Vec<Field>,
    },
    /// An answer: a quote of the documentation or of a maintainer, a saved reply, or a model's.
    Passage,
    Brief(BriefKind),
    Escalation {
        cause: EscalationCause,
        mentions: Vec<String>,
    },
    PrivateReporting,
    Stopped,
    Resumed {
        round: u8,
        of: u8,
        fields: Vec<Field>,
    },
    /// Nothing but the reply's [`Notices`].
    Notice,
    /// Where to find the answer for a field.
    Hint {
        field: Field,
    },
    Help,
    Reminder,
    /// Says that we close the issue for want of an answer.
    Closing,
    /// Says that a maintainer closes it as fixed. GitHub names an original by itself, but no fix.
    Fixed {
        pull: u32,
    },
    /// Written by the .NET bot. We never rewrite it.
    Inherited {
        fields: Vec<Field>,
    },
}

impl Message {
    /// The fields that it asks for, in the order that it numbers them.
    pub fn asked(&self) -> &[Field] {
        match self {
            Self::Questions { fields, .. }
            | Self::Resumed { fields, .. }
            | Self::Inherited { fields } => fields,
            _ => &[],
        }
    }

    /// Whether it sums up what people told us.
    pub fn is_hand_over(&self) -> bool {
        matches!(self, Self::Brief(_) | Self::Escalation { .. })
    }

    /// Whether it stands beside the conversation: the questions before it are still the last.
    pub fn is_aside(&self) -> bool {
        matches!(
            self,
            Self::Notice
                | Self::Hint { .. }
                | Self::Help
                | Self::Reminder
                | Self::Closing
                | Self::Fixed { .. }
        )
    }

    /// Its name in a sentence.
    pub fn describe(&self) -> &'static str {
        match self {
            Self::Questions { .. } | Self::Inherited { .. } => "questions",
            Self::Passage => "an answer",
            Self::Brief(_) => "a brief",
            Self::Escalation { .. } => "an escalation",
            Self::PrivateReporting => "a pointer to private reporting",
            Self::Stopped | Self::Resumed { .. } => "an acknowledgement",
            Self::Notice | Self::Closing | Self::Fixed { .. } => "a notice",
            Self::Hint { .. } => "a hint",
            Self::Help => "the list of commands",
            Self::Reminder => "a reminder",
        }
    }

    /// Where it leaves the conversation, if it moves it.
    pub fn stage(&self) -> Option<Stage> {
        match self {
            Self::Questions { .. } | Self::Resumed { .. } => Some(Stage::Asking),
            Self::Passage => Some(Stage::Answered),
            Self::Brief(_) => Some(Stage::Briefed),
            Self::Escalation { .. } => Some(Stage::Escalated),
            Self::PrivateReporting => Some(Stage::Confidential),
            _ => None,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum BriefKind {
    /// The report was complete as written, so the brief does not repeat it.
    Short,
    Full,
    Revised,
    /// A maintainer asked for it, complete or not.
    Ordered,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum EscalationCause {
    OutOfRounds,
    NothingLeftToAsk,
    Disagreement,
    /// The participant asked for a person.
    Requested,
}

pub(super) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
