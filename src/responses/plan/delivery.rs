//! The writes of a post, and which of them carry each entry.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::ids::CommentId;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "action", rename_all = "snake_case")]
pub enum PlannedWrite {
    /// `comment_id` is the thread's root.
    Reply {
        comment_id: CommentId,
        body: String,
    },
    EditReply {
        comment_id: CommentId,
        body: String,
    },
    Summary {
        body: String,
    },
    EditSummary {
        comment_id: CommentId,
        body: String,
    },
    /// A part of our summary that is no longer needed.
    DeleteSummary {
        comment_id: CommentId,
    },
    /// Waits on the write at index `after`: a thread is not closed without its answer.
    Resolve {
        comment_id: CommentId,
        thread_id: String,
        after: Option<usize>,
    },
    /// With a `body`, by that comment.
    RequestReview {
        reviewer: String,
        body: Option<String>,
    },
}

/// How an entry reaches its reader.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Delivery {
    pub place: ReplyPlace,
    pub change: DeliveryStatus,
    /// Indexes of the writes that carry it.
    pub writes: Vec<usize>,
    /// Known beforehand unless the comment is new.
    pub url: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ReplyPlace {
    Thread,
    Summary,
    Table,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DeliveryStatus {
    Posted,
    Updated,
    Unchanged,
    /// It was SKIPPED, and so gets a row and no reply.
    Skipped,
    /// A newer post answered its comment while this one was parked.
    Superseded,
    WouldPost,
    WouldUpdate,
    Failed,
}

pub type Deliveries = BTreeMap<CommentId, Delivery>;

/// Adds a write, and returns its index.
pub fn push(writes: &mut Vec<PlannedWrite>, write: PlannedWrite) -> usize {
    writes.push(write);
    writes.len() - 1
}
