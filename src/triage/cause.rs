//! Why a turn happens: the event that triggered it, and what on the issue it responds to.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::ids::{CommentId, Login};
use crate::time::Timestamp;

/// The event that makes us read the issue. It holds only what the issue itself cannot tell us.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Trigger {
    Opened,
    Reopened,
    Edited,
    Commented(CommentId),
    CommentChanged(CommentId),
    /// A comment with a marker was deleted.
    ReplyDeleted {
        comment: CommentId,
        author: Login,
    },
    Timer,
    Dashboard {
        order: MaintainerCommand,
        at: Timestamp,
    },
}

impl Trigger {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Opened => "opened",
            Self::Reopened => "reopened",
            Self::Edited => "edited",
            Self::Commented(_) => "commented",
            Self::CommentChanged(_) => "comment_changed",
            Self::ReplyDeleted { .. } => "reply_deleted",
            Self::Timer => "timer",
            Self::Dashboard { .. } => "dashboard",
        }
    }
}

/// What a maintainer can tell us to do.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MaintainerCommand {
    Finalize,
    LoopAgain,
}

/// What a turn responds to.
#[derive(Debug, Clone, PartialEq)]
pub enum Cause {
    /// The author's first turn, or their fresh start on a reopened issue.
    Start {
        is_reopened: bool,
    },
    /// A participant wrote, or someone joined with `/diagnose`.
    Comment {
        who: Login,
        diagnose: Option<CommentId>,
    },
    Stop {
        who: Login,
        through: CommentId,
    },
    /// Text that we had read was edited or deleted. If `is_open` is false, the turn only removes
    /// the old text from our comments.
    Edit {
        who: Login,
        is_open: bool,
    },
    Command {
        order: MaintainerCommand,
        comment: Option<CommentId>,
    },
    /// Comments of ours were deleted.
    RepliesDeleted(Vec<CommentId>),
    /// The author has left our questions unanswered for too long.
    Timeout,
}

/// What we know beyond the thread.
#[derive(Debug, Clone, Default)]
pub struct Circumstances {
    pub now: Timestamp,
    /// Those of the people whom the gate asks about to whom GitHub gives write access.
    pub maintainers: Vec<Login>,
    /// When each person who is over the hourly limit is under it again.
    pub limited: BTreeMap<Login, Timestamp>,
    /// When we read edits again, after too many within an hour.
    pub rereading_resumes: Option<Timestamp>,
    /// Our comments that we know to have been deleted.
    pub deleted: Vec<CommentId>,
}
