//! What a turn has decided: its writes, the state that they leave, and its record. Plans are stored.

use serde::{Deserialize, Serialize};

use super::local::Draft;
use super::record::RunRecord;
use super::state::State;
use super::thread::Thread;
use crate::github::issues::CloseReason;
use crate::ids::CommentId;
use crate::time::Timestamp;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct TurnPlan {
    /// In order. The last comment among them carries the new state.
    pub writes: Vec<IssueWrite>,
    pub state: State,
    pub record: RunRecord,
    /// For a plan that closes the issue, the time of the request or the command that it rests on.
    #[serde(default)]
    pub closes_as_of: Option<Timestamp>,
    /// Our comments that people have disputed in this turn.
    #[serde(default)]
    pub disputed: Vec<CommentId>,
    /// Whether a person has just said that the issue is no vulnerability.
    #[serde(default)]
    pub is_cleared: bool,
}

impl TurnPlan {
    /// `thread` as this plan leaves it, but for its comments.
    pub fn applied_to(&self, thread: &Thread) -> Thread {
        let mut after = Thread { state: Some(self.state.clone()), ..thread.clone() };
        after.issue.is_closed = self.record.is_closed;
        after.issue.labels.retain(|label| !self.record.labels_removed.contains(label));
        after.issue.labels.extend(self.record.labels_added.iter().cloned());
        after
    }
}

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
    /// Replaces the reply that waits for a maintainer. Nothing goes to GitHub.
    Draft(Option<Draft>),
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
