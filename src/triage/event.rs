//! Why a turn happens: the webhook or timer that triggered it, and what on the issue it responds to.

use serde::{Deserialize, Serialize};

use super::wait::Deadline;
use crate::ids::{CommentId, Login};
use crate::time::Timestamp;

/// What makes us read the issue. It holds only what the issue itself cannot tell us.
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
        #[serde(rename = "order")]
        command: MaintainerCommand,
        at: Timestamp,
    },
    /// A maintainer posted the draft that has this reply's id.
    DraftPosted(u64),
    /// The comment at this address, which we quote, was edited or deleted.
    QuoteWithdrawn(String),
}

impl Trigger {
    /// Whether it needs no record when it causes no turn.
    pub fn is_routine(&self) -> bool {
        use Trigger::{Closed, DraftPosted, Labeled, QuoteWithdrawn, Timer};
        matches!(self, Timer | Closed | Labeled(_) | DraftPosted(_) | QuoteWithdrawn(_))
    }

    pub fn name(&self) -> &'static str {
        match self {
            Self::Opened => "opened",
            Self::Closed => "closed",
            Self::Reopened => "reopened",
            Self::Edited => "edited",
            Self::Labeled(_) => "labeled",
            Self::Commented(_) => "commented",
            Self::CommentChanged(_) | Self::QuoteWithdrawn(_) => "comment_changed",
            Self::ReplyDeleted { .. } => "reply_deleted",
            Self::Timer => "timer",
            Self::Dashboard { .. } | Self::DraftPosted(_) => "dashboard",
        }
    }
}

/// What a maintainer can tell us to do.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MaintainerCommand {
    Finalize,
    LoopAgain,
    /// Triage someone else's issue now.
    Diagnose,
    /// Close the issue as a duplicate of the one with this number.
    Duplicate(u32),
    /// Close it as fixed by the pull request with this number. Only the inbox gives this.
    Fixed(u32),
    /// Post the saved reply of this name, or else the draft.
    Reply(Option<String>),
}

impl MaintainerCommand {
    /// Whether it has us weigh the report. The others name the reply or the close themselves.
    pub fn wants_triage(&self) -> bool {
        matches!(self, Self::Finalize | Self::Diagnose | Self::LoopAgain)
    }
}

/// What a turn responds to. Each has one handler in [`transition`](super::transition).
#[derive(Debug, Clone, PartialEq)]
pub enum TurnEvent {
    /// The author's first turn.
    Opened,
    /// A participant wrote, or someone joined with `/diagnose`.
    Comment {
        who: Login,
        diagnose: Option<CommentId>,
    },
    /// Someone wrote who is not talking to us: a maintainer, a bystander, or the author of an
    /// issue on which we have no conversation.
    OtherComment,
    Stop {
        who: Login,
        through: CommentId,
    },
    Help {
        who: Login,
    },
    /// Text that we had read was edited or deleted. Unless we `may_reply`, the turn only removes
    /// the old text from our comments.
    Edit {
        who: Login,
        may_reply: bool,
    },
    /// From a comment, or else from the dashboard.
    Command {
        command: MaintainerCommand,
        comment: Option<CommentId>,
        at: Timestamp,
    },
    Closed,
    Reopened,
    /// A person gave the issue this label or this type.
    Labeled(String),
    /// Comments of ours were deleted.
    RepliesDeleted(Vec<CommentId>),
    /// The author has not answered in time.
    Timeout(Deadline),
    DraftPosted(u64),
    QuoteWithdrawn(String),
}

impl TurnEvent {
    /// The event in a sentence that holds nobody's words.
    pub fn describe(&self) -> String {
        match self {
            Self::Opened => "A new issue.".into(),
            Self::Comment { who, diagnose: Some(_) } => format!("`/diagnose` from {who}."),
            Self::Comment { who, .. } => format!("A comment by {who}."),
            Self::OtherComment => "A comment by someone who is not talking to us.".into(),
            Self::Stop { who, .. } => format!("`/stop` from {who}."),
            Self::Help { who } => format!("`/bot help` from {who}."),
            Self::Edit { who, .. } => format!("A change to the text of {who}."),
            Self::Command { .. } => "A maintainer's command.".into(),
            Self::Closed => "The issue was closed.".into(),
            Self::Reopened => "The issue was reopened.".into(),
            Self::Labeled(label) => format!("A person marked the issue as {label}."),
            Self::RepliesDeleted(_) => "A comment of ours was deleted.".into(),
            Self::Timeout(_) => "No answer has come in time.".into(),
            Self::DraftPosted(_) => "A maintainer posted our draft.".into(),
            Self::QuoteWithdrawn(_) => "A comment that we quote has changed.".into(),
        }
    }
}
