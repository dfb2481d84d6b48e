//! One write to an issue. Plans are stored, so this is a stored format.

use serde::{Deserialize, Serialize};

use crate::github::issues::CloseReason;
use crate::ids::CommentId;

/// Each but `Post` can be repeated safely.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum IssueWrite {
    /// `after` is the newest comment that the turn saw.
    Post {
        reply: u64,
        after: CommentId,
        body: String,
    },
    Edit {
        reply: u64,
        comment: CommentId,
        body: String,
    },
    AddLabels(Vec<String>),
    RemoveLabel(String),
    SetType(String),
    Assign(Vec<String>),
    Close(CloseReason),
    Reopen,
}

impl IssueWrite {
    /// Of the comment that it writes, if it writes one.
    pub fn body(&self) -> Option<&str> {
        match self {
            Self::Post { body, .. } | Self::Edit { body, .. } => Some(body),
            _ => None,
        }
    }
}
