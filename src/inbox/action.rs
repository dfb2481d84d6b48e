//! What a press can do, and when it is refused.

use serde::{Deserialize, Serialize};

use crate::repository::config::Mode;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum InboxAction {
    /// Post the draft, in this wording.
    Send(String),
    Label(Vec<String>),
    // The aliases are for the jobs that release 0.2.0 queued.
    #[serde(alias = "duplicate_of")]
    CloseAsDuplicate(u32),
    #[serde(alias = "fixed_by")]
    CloseAsFixed(u32),
    Dismiss,
    Finalize,
    LoopAgain,
}

impl InboxAction {
    /// On its button.
    pub fn name(&self) -> String {
        match self {
            Self::Send(_) => "Send the reply".into(),
            Self::Label(names) => format!("Label it {}", names.join(", ")),
            Self::CloseAsDuplicate(original) => format!("Close as a duplicate of #{original}"),
            Self::CloseAsFixed(pull) => format!("Close as fixed by #{pull}"),
            Self::Dismiss => "Dismiss".into(),
            Self::Finalize => "Finalize".into(),
            Self::LoopAgain => "Loop again".into(),
        }
    }

    /// Why the repository's `mode`, or `DRY_RUN`, forbids it. A command obeys both by itself.
    pub fn barred(&self, mode: Mode, is_dry_run: bool) -> Option<&'static str> {
        match (self, mode) {
            (Self::Dismiss | Self::Finalize | Self::LoopAgain, _) => None,
            _ if is_dry_run => Some("`DRY_RUN` is on"),
            (_, Mode::Off) => Some("the repository's `mode` is `off`"),
            (_, Mode::Comment) | (Self::Label(_), _) | (Self::Send(_), Mode::Shadow) => None,
            _ => Some("it takes `mode: comment`"),
        }
    }

    /// What it would give away of a confidential report.
    pub fn exposure(&self) -> Option<&'static str> {
        match self {
            Self::Dismiss => None,
            Self::Send(_) => Some("Your reply is posted on the issue, and its watchers are told."),
            Self::Label(_) => Some("Labels make the issue easier to find."),
            Self::CloseAsDuplicate(_) | Self::CloseAsFixed(_) => {
                Some("Closing it links the report to another issue or pull request.")
            }
            Self::Finalize | Self::LoopAgain => Some(
                "The bot withdraws its notice and treats this as an ordinary report: it may repeat \
                 the details in a comment, or ask how to reproduce it.",
            ),
        }
    }
}
