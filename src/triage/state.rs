//! What we remember about an issue. It travels in the marker, which is as public as its comment,
//! so it holds counts, ids and pointers into people's text rather than the text itself. The one
//! exception is a value inherited from the .NET bot, whose own marker already showed it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::conversation::Conversation;
use super::reply::{Reply, is_default};
use super::wait::{Deadline, Wait};
use crate::ids::{CommentId, Login};
use crate::repository::config::{Config, Mode};
use crate::repository::taxonomy::{Category, Severity};
use crate::research::ResearchFinding;
use crate::time::{DAY, Timestamp};

/// The format that we write. A marker of the .NET bot has none, and reads as 0.
pub const VERSION: u32 = 1;

const MAX_FINDINGS: usize = 10;
/// After this many comments of ours, an issue waits for a maintainer's `/bot loop-again`.
pub const COMMENTS_BEFORE_PAUSE: usize = 10;
pub const MAX_COMMENTS: usize = 20;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
pub struct State {
    pub version: u32,
    /// Rises with every change. Comments get edited, so the highest wins, not the last.
    pub sequence: u64,
    pub issue_author: Login,
    pub category: Option<Category>,
    pub is_actionable: bool,
    pub completeness_score: u8,
    pub last_updated: Timestamp,
    pub user_conversations: BTreeMap<Login, Conversation>,
    pub shared_findings: Vec<SharedFinding>,
    /// Of the title and body that we last read.
    #[serde(skip_serializing_if = "is_default")]
    pub issue_digest: Option<String>,
    /// How many edits we have read again.
    #[serde(skip_serializing_if = "is_default")]
    pub edits: u32,
    /// Written by release 0.1.0, in which reopening started a conversation afresh.
    #[serde(skip_serializing_if = "is_default")]
    pub was_reopened: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub is_by_maintainer: bool,
    #[serde(flatten)]
    pub allowance: CommentAllowance,
    #[serde(skip_serializing_if = "is_default")]
    pub deleted_comments: Vec<CommentId>,
    /// Up to here, comments of people who have no conversation need no answer.
    #[serde(skip_serializing_if = "is_default")]
    pub settled_through: CommentId,
    /// The comment of the last command that we obeyed, or the newest one then.
    #[serde(rename = "OrderedThrough", skip_serializing_if = "is_default")]
    pub commands_through: CommentId,
    /// When the last command that we obeyed from the dashboard was given.
    #[serde(rename = "OrderedAt", skip_serializing_if = "is_default")]
    pub commanded_at: Option<Timestamp>,
    /// The last command was `/bot loop-again`.
    #[serde(skip_serializing_if = "is_default")]
    pub is_round_granted: bool,
    /// Up to here we have read what maintainers and bystanders said.
    #[serde(rename = "OverheardThrough", skip_serializing_if = "is_default")]
    pub others_through: CommentId,
    /// Bystanders' comments that supply what the author did not, each with its digest.
    #[serde(rename = "Witnesses", skip_serializing_if = "is_default")]
    pub bystander_comments: Vec<(CommentId, String)>,
    #[serde(skip_serializing_if = "is_default")]
    pub ruling: Ruling,
    /// The older issues that people have said this one does not repeat.
    #[serde(skip_serializing_if = "is_default")]
    pub disputed: Vec<u32>,
    /// Those whom we have told to revoke a credential.
    #[serde(skip_serializing_if = "is_default")]
    pub warned: Vec<Login>,
    #[serde(skip_serializing_if = "is_default")]
    pub wait: Wait,
    #[serde(skip_serializing_if = "is_default")]
    pub has_assigned: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub labels: LabelHistory,
    /// What the comment that carries this copy of the state says.
    #[serde(skip_serializing_if = "is_default")]
    pub reply: Option<Reply>,
}

impl State {
    pub fn is_confidential(&self) -> bool {
        self.user_conversations.values().any(Conversation::is_confidential)
    }

    pub fn is_confidential_with(&self, who: &Login) -> bool {
        self.conversation(who).is_some_and(Conversation::is_confidential)
    }

    pub fn conversation(&self, who: &Login) -> Option<&Conversation> {
        self.user_conversations.get(who)
    }

    pub fn conversation_mut(&mut self, who: &Login) -> &mut Conversation {
        self.user_conversations.entry(who.clone()).or_default()
    }

    /// Why we may post nothing for now, on an issue where we have written `comment_count` comments.
    pub fn pause(&self, comment_count: usize) -> Option<Pause> {
        match (self.allowance, comment_count) {
            (CommentAllowance::Halted, _) => Some(Pause::CommentDeleted),
            (_, MAX_COMMENTS..) => Some(Pause::TwentyComments),
            (CommentAllowance::Usual, COMMENTS_BEFORE_PAUSE..) => Some(Pause::TenComments),
            _ => None,
        }
    }

    /// The wait, with its start. Older markers keep that of our own questions in the conversation.
    pub fn current_wait(&self) -> Wait {
        let asked = self.awaited_author().map(|author| author.last_interaction);
        match (self.wait, asked) {
            (Wait::Off, Some(asked)) => Wait::starting(asked),
            (Wait::Silent { since, reminded_at }, Some(asked)) if since < asked => {
                Wait::Silent { since: asked, reminded_at: reminded_at.filter(|at| *at >= asked) }
            }
            (Wait::Interrupted { since }, Some(asked)) => {
                Wait::Interrupted { since: since.max(asked) }
            }
            (Wait::Silent { since, .. }, None) if since == Timestamp::default() => Wait::Off,
            (wait, _) => wait,
        }
    }

    /// Nobody is reminded and nothing is closed unless the issue `is_labeled` as waiting, so a
    /// maintainer calls both off by removing the label.
    pub fn next_deadline(
        &self,
        config: &Config,
        is_labeled: bool,
    ) -> Option<(Timestamp, Deadline)> {
        let wait = self.current_wait();
        let is_stopped =
            self.conversation(&self.issue_author).is_some_and(Conversation::is_stopped);
        let may_press = is_labeled && config.mode == Mode::Comment && !is_stopped;
        let pressing = if may_press { wait.next_deadline(&config.unanswered) } else { None };
        if pressing.is_some() && config.unanswered.close_after_days.is_some() {
            return pressing;
        }
        let days = u32::from(config.limits.needs_info_days);
        let lapse =
            self.awaited_author().and(wait.since()).map(|it| (it + DAY * days, Deadline::Lapse));
        lapse.into_iter().chain(pressing).min_by_key(|(at, _)| *at)
    }

    /// Without a digest the conversation is still the .NET bot's, and its silence is not ours to end.
    fn awaited_author(&self) -> Option<&Conversation> {
        self.conversation(&self.issue_author).filter(|one| one.is_awaited() && one.digest.is_some())
    }

    /// The older issues that this one likely repeats.
    pub fn duplicates(&self) -> impl Iterator<Item = u32> {
        self.shared_findings.iter().filter_map(|shared| match shared.finding {
            ResearchFinding::Issue { number, .. } => Some(number),
            _ => None,
        })
    }

    /// Adds the findings that are new, and keeps the ten newest.
    pub fn share(&mut self, findings: Vec<ResearchFinding>, discovered_by: &Login, reply: u64) {
        for finding in findings {
            if self.shared_findings.iter().all(|old| old.finding.label() != finding.label()) {
                let discovered_by = discovered_by.clone();
                self.shared_findings.push(SharedFinding { finding, discovered_by, reply });
            }
        }
        let excess = self.shared_findings.len().saturating_sub(MAX_FINDINGS);
        self.shared_findings.drain(..excess);
    }
}

/// What people have settled, against anything that we infer.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
pub struct Ruling {
    #[serde(skip_serializing_if = "is_default")]
    pub category: Option<Category>,
    #[serde(skip_serializing_if = "is_default")]
    pub severity: Option<Severity>,
    /// The issue, and the comments up to this one, report no vulnerability.
    #[serde(skip_serializing_if = "is_default")]
    pub cleared_through: Option<CommentId>,
}

/// How many comments the maintainers allow us.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "StoredAllowance", into = "StoredAllowance")]
pub enum CommentAllowance {
    #[default]
    Usual,
    /// A maintainer let us go on past the first limit.
    Extended,
    /// A maintainer deleted a comment of ours, and has not asked us back since.
    Halted,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
struct StoredAllowance {
    #[serde(skip_serializing_if = "is_default")]
    is_halted: bool,
    #[serde(skip_serializing_if = "is_default")]
    is_extended: bool,
}

impl From<StoredAllowance> for CommentAllowance {
    fn from(stored: StoredAllowance) -> Self {
        match (stored.is_halted, stored.is_extended) {
            (true, _) => Self::Halted,
            (false, true) => Self::Extended,
            (false, false) => Self::Usual,
        }
    }
}

impl From<CommentAllowance> for StoredAllowance {
    fn from(allowance: CommentAllowance) -> Self {
        Self {
            is_halted: allowance == CommentAllowance::Halted,
            is_extended: allowance == CommentAllowance::Extended,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Pause {
    CommentDeleted,
    TenComments,
    TwentyComments,
}

impl Pause {
    pub fn reason(self) -> &'static str {
        match self {
            Self::CommentDeleted => "A comment of ours was deleted, so we stay off this issue.",
            Self::TenComments => {
                "We have written ten comments here, and wait for `/bot loop-again`."
            }
            Self::TwentyComments => "We have written twenty comments here, which is the end.",
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct SharedFinding {
    pub finding: ResearchFinding,
    pub discovered_by: Login,
    /// The reply that brought it up.
    pub reply: u64,
}

/// Which labels are ours to change.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
pub struct LabelHistory {
    /// We put these on.
    #[serde(skip_serializing_if = "is_default")]
    pub ours: Vec<String>,
    /// A person put these on or took them off.
    #[serde(skip_serializing_if = "is_default")]
    pub theirs: Vec<String>,
    /// The issue type that we set.
    #[serde(skip_serializing_if = "is_default")]
    pub issue_type: Option<String>,
}
