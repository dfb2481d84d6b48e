//! What we remember about an issue. It travels in the marker, which is as public as its comment,
//! so it holds counts, ids and pointers into people's text rather than the text itself.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::ids::{CommentId, Login};
use crate::repository::taxonomy::{Category, Field, Severity};
use crate::research::Finding;
use crate::time::Timestamp;

/// The format that we write. A marker of the .NET bot has none, and reads as 0.
pub const VERSION: u32 = 1;

const MAX_FINDINGS: usize = 10;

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
    #[serde(skip_serializing_if = "is_default")]
    pub was_reopened: bool,
    /// A maintainer deleted a comment of ours, and has not asked us back since.
    #[serde(skip_serializing_if = "is_default")]
    pub is_halted: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub deleted_comments: Vec<CommentId>,
    /// A maintainer let us go on past the first limit on comments.
    #[serde(skip_serializing_if = "is_default")]
    pub is_extended: bool,
    /// Up to here, comments of people who have no conversation need no answer.
    #[serde(skip_serializing_if = "is_default")]
    pub settled_through: CommentId,
    /// The newest comment when we last obeyed a maintainer.
    #[serde(skip_serializing_if = "is_default")]
    pub ordered_through: CommentId,
    /// When the last order that we obeyed from the dashboard was given.
    #[serde(skip_serializing_if = "is_default")]
    pub ordered_at: Option<Timestamp>,
    #[serde(skip_serializing_if = "is_default")]
    pub labels: LabelHistory,
    /// What the comment that carries this copy of the state says.
    #[serde(skip_serializing_if = "is_default")]
    pub reply: Option<Reply>,
}

impl State {
    pub fn conversation(&self, who: &Login) -> Option<&Conversation> {
        self.user_conversations.get(who)
    }

    pub fn conversation_mut(&mut self, who: &Login) -> &mut Conversation {
        self.user_conversations.entry(who.clone()).or_default()
    }

    /// Adds the findings that are new, and keeps the ten newest.
    pub fn share(&mut self, findings: Vec<Finding>, discovered_by: &Login, reply: u64) {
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

/// One participant's side of the issue.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
pub struct Conversation {
    /// The rounds of questions that they have had.
    pub loop_count: u8,
    /// Rounds that maintainers have granted beyond the configured ones.
    #[serde(skip_serializing_if = "is_default")]
    pub extra_rounds: u8,
    pub asked_fields: Vec<Field>,
    pub stage: Stage,
    pub is_stopped: bool,
    /// For other readers of the marker: it follows from `stage` and `is_stopped`.
    pub is_finalized: bool,
    pub is_exhausted: bool,
    pub finalized_at: Option<Timestamp>,
    pub last_interaction: Timestamp,
    pub last_handled_comment: CommentId,
    /// The comment in which they said `/diagnose`. Nothing before it goes to a model.
    #[serde(skip_serializing_if = "is_default")]
    pub joined_with: CommentId,
    /// Of their comments up to the last handled one, to notice edits and deletions.
    #[serde(skip_serializing_if = "is_default")]
    pub digest: Option<String>,
    /// The comments in which they disagreed with a brief.
    #[serde(skip_serializing_if = "is_default")]
    pub objections: Vec<CommentId>,
    #[serde(skip_serializing_if = "is_default")]
    pub case_packet: CasePacket,
}

impl Conversation {
    /// Whether we are waiting for their answer.
    pub fn is_awaited(&self) -> bool {
        self.stage == Stage::Asking && !self.is_stopped
    }

    /// Brings the fields that follow from others up to date.
    pub fn settle(&mut self, now: Timestamp) {
        self.is_finalized = self.is_stopped || self.stage.is_final();
        self.finalized_at = self.is_finalized.then(|| self.finalized_at.unwrap_or(now));
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stage {
    /// We have no question out.
    #[default]
    Listening,
    Asking,
    /// Our questions went unanswered for too long. An answer is still welcome.
    Lapsed,
    /// We quoted the documentation.
    Answered,
    Briefed,
    Escalated,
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

/// What the rules cannot work out again from the participant's text.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
pub struct CasePacket {
    /// Values inherited from the .NET bot.
    #[serde(skip_serializing_if = "is_default")]
    pub fields: BTreeMap<Field, String>,
    /// Where a model found a field.
    #[serde(skip_serializing_if = "is_default")]
    pub quotes: BTreeMap<Field, Quote>,
    /// A model's view of the severity, with the words that it rests on.
    #[serde(skip_serializing_if = "is_default")]
    pub severity: Option<(Severity, Quote)>,
}

/// A span of someone's text. It stops resolving when they change those words.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
pub struct Quote {
    /// `None` is the issue itself.
    #[serde(skip_serializing_if = "is_default")]
    pub comment: Option<CommentId>,
    pub start: usize,
    pub end: usize,
    pub digest: String,
    /// The words amount to "I don't know".
    #[serde(skip_serializing_if = "is_default")]
    pub is_unknown: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct SharedFinding {
    pub finding: Finding,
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
}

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
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all_fields = "PascalCase")]
pub enum Message {
    Questions {
        round: u8,
        of: u8,
        fields: Vec<Field>,
    },
    /// A passage of the documentation, as the answer to a question.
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

    /// Where it leaves the conversation, if it moves it.
    pub fn stage(&self) -> Option<Stage> {
        match self {
            Self::Questions { .. } | Self::Resumed { .. } => Some(Stage::Asking),
            Self::Passage => Some(Stage::Answered),
            Self::Brief(_) => Some(Stage::Briefed),
            Self::Escalation { .. } => Some(Stage::Escalated),
            Self::PrivateReporting => Some(Stage::Confidential),
            Self::Stopped | Self::Inherited { .. } => None,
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
    /// They asked for a person.
    Requested,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
