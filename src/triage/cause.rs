//! Why a turn happens: the event that triggered it, and what on the issue it responds to.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::waiting::Deadline;
use crate::ids::{CommentId, Login};
use crate::time::Timestamp;

/// The event that makes us read the issue. It holds only what the issue itself cannot tell us.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Trigger {
    Opened,
    Closed,
    Reopened,
    Edited,
    /// A person gave the issue this label or this type.
    Labeled(String),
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
    /// Whether it needs no record when it causes no turn.
    pub fn is_routine(&self) -> bool {
        matches!(self, Self::Timer | Self::Closed | Self::Labeled(_))
    }

    pub fn name(&self) -> &'static str {
        match self {
            Self::Opened => "opened",
            Self::Closed => "closed",
            Self::Reopened => "reopened",
            Self::Edited => "edited",
            Self::Labeled(_) => "labeled",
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
    /// Triage someone else's issue now.
    Diagnose,
    /// Close the issue as a duplicate of the one with this number.
    Duplicate(u32),
}

/// What a turn responds to.
#[derive(Debug, Clone, PartialEq)]
pub enum Cause {
    /// The author's first turn.
    Start,
    /// A participant wrote, or someone joined with `/diagnose`.
    Comment {
        who: Login,
        diagnose: Option<CommentId>,
    },
    /// Someone wrote who is not talking to us.
    Overheard,
    Stop {
        who: Login,
        through: CommentId,
    },
    Help {
        who: Login,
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
    Closed,
    Reopened,
    /// A person gave the issue this label or this type.
    Labeled(String),
    /// Comments of ours were deleted.
    RepliesDeleted(Vec<CommentId>),
    /// The author has not answered in time.
    Timeout(Deadline),
}

impl Cause {
    /// Whether the turn makes its subject a participant, if they are none yet.
    pub fn opens_conversation(&self) -> bool {
        matches!(
            self,
            Self::Start | Self::Comment { .. } | Self::Stop { .. } | Self::Command { .. }
        )
    }

    /// What it is, in a sentence that holds nobody's words.
    pub fn describe(&self) -> String {
        match self {
            Self::Start => "A new issue.".into(),
            Self::Comment { who, diagnose: Some(_) } => format!("`/diagnose` from {who}."),
            Self::Comment { who, .. } => format!("A comment by {who}."),
            Self::Overheard => "A comment by someone who is not talking to us.".into(),
            Self::Stop { who, .. } => format!("`/stop` from {who}."),
            Self::Help { who } => format!("`/bot help` from {who}."),
            Self::Edit { who, .. } => format!("A change to the text of {who}."),
            Self::Command { .. } => "A maintainer's command.".into(),
            Self::Closed => "The issue was closed.".into(),
            Self::Reopened => "The issue was reopened.".into(),
            Self::Labeled(label) => format!("A person marked the issue as {label}."),
            Self::RepliesDeleted(_) => "A comment of ours was deleted.".into(),
            Self::Timeout(_) => "No answer has come in time.".into(),
        }
    }
}

/// How an author can answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum AuthorsMove {
    Comment(CommentId),
    /// They added to the body.
    Addition,
}

/// What we know beyond the thread.
#[derive(Debug, Clone, Default)]
pub struct Circumstances {
    pub now: Timestamp,
    /// Whether the trigger has had no turn yet.
    pub is_first_turn: bool,
    /// Those of the people whom the gate asks about who have write access or the triage role.
    pub maintainers: Vec<Login>,
    /// What triggered the job, if the author did it while the issue waited for them. Only the first
    /// turn has it.
    pub awaited: Option<AuthorsMove>,
    /// When each person who is over the hourly limit is under it again.
    pub limited: BTreeMap<Login, Timestamp>,
    /// When we read edits again, after too many within an hour.
    pub rereading_resumes: Option<Timestamp>,
    /// Our comments that we know to have been deleted.
    pub deleted: Vec<CommentId>,
}
