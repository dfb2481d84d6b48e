//! What we remember about an issue. It travels in the marker, which is as public as its comment,
//! so it holds counts, ids and pointers into people's text rather than the text itself. The one
//! exception is a value inherited from the .NET bot, whose own marker already showed it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::inquiry::ReplyNotes;
use super::quote::Quote;
use super::reply::is_default;
pub use super::reply::{BriefKind, EscalationCause, Message, Notices, Reply};
use super::stage::{ConversationState, Stage, Transition};
use crate::ids::{CommentId, Login};
use crate::repository::taxonomy::{Category, Field, Severity};
use crate::research::ResearchFinding;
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
    /// Written by release 0.1.0, in which reopening started a conversation afresh.
    #[serde(skip_serializing_if = "is_default")]
    pub was_reopened: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub is_by_maintainer: bool,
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
    /// The last order was `/bot loop-again`.
    #[serde(skip_serializing_if = "is_default")]
    pub is_round_granted: bool,
    /// Up to here we have read what maintainers and bystanders said.
    #[serde(skip_serializing_if = "is_default")]
    pub overheard_through: CommentId,
    /// Bystanders' comments that supply what the author did not, each with its digest.
    #[serde(skip_serializing_if = "is_default")]
    pub witnesses: Vec<(CommentId, String)>,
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
    pub fn conversation(&self, who: &Login) -> Option<&Conversation> {
        self.user_conversations.get(who)
    }

    pub fn conversation_mut(&mut self, who: &Login) -> &mut Conversation {
        self.user_conversations.entry(who.clone()).or_default()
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

/// The wait for the author's answer, beyond what their conversation tells.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
pub struct Wait {
    /// When a person labelled the issue as waiting.
    #[serde(skip_serializing_if = "is_default")]
    pub requested_at: Option<Timestamp>,
    #[serde(skip_serializing_if = "is_default")]
    pub reminded_at: Option<Timestamp>,
    /// We closed the issue for want of an answer, so an answer reopens it.
    #[serde(skip_serializing_if = "is_default")]
    pub has_closed: bool,
    /// The author has asked something that we could not answer, so they are not the silent one.
    #[serde(skip_serializing_if = "is_default")]
    pub is_asked_back: bool,
}

/// One participant's side of the issue.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "StoredConversation", into = "StoredConversation")]
pub struct Conversation {
    pub state: ConversationState,
    /// The rounds of questions that they have had.
    pub loop_count: u8,
    /// Rounds that maintainers have granted beyond the configured ones.
    pub extra_rounds: u8,
    /// How many rounds they could have when we last wrote to them, if known.
    pub round_limit: Option<u8>,
    pub asked_fields: Vec<Field>,
    pub finalized_at: Option<Timestamp>,
    pub last_interaction: Timestamp,
    pub last_handled_comment: CommentId,
    /// The comment in which they said `/diagnose`. Nothing before it goes to a model.
    pub joined_with: CommentId,
    /// Of their comments up to the last handled one, to notice edits and deletions.
    pub digest: Option<String>,
    /// The comments in which they disagreed with a brief.
    pub objections: Vec<CommentId>,
    pub case_packet: CasePacket,
}

impl Conversation {
    pub fn stage(&self) -> Stage {
        self.state.stage()
    }

    pub fn is_stopped(&self) -> bool {
        self.state.is_stopped()
    }

    /// Whether we are waiting for their answer.
    pub fn is_awaited(&self) -> bool {
        self.state == ConversationState::At(Stage::Asking)
    }

    pub fn is_finalized(&self) -> bool {
        self.is_stopped() || self.stage().is_final()
    }

    pub fn is_exhausted(&self) -> bool {
        self.round_limit.is_some_and(|limit| self.loop_count >= limit)
    }

    pub fn apply(&mut self, transition: Transition, now: Timestamp) {
        self.state = self.state.after(transition);
        let since = self.finalized_at.unwrap_or(now.whole_seconds());
        self.finalized_at = self.is_finalized().then_some(since);
    }
}

/// A [`Conversation`] as the marker holds it, with the booleans that other programs read.
#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
struct StoredConversation {
    loop_count: u8,
    #[serde(skip_serializing_if = "is_default")]
    extra_rounds: u8,
    asked_fields: Vec<Field>,
    stage: Stage,
    is_stopped: bool,
    is_finalized: bool,
    is_exhausted: bool,
    finalized_at: Option<Timestamp>,
    last_interaction: Timestamp,
    last_handled_comment: CommentId,
    #[serde(skip_serializing_if = "is_default")]
    joined_with: CommentId,
    #[serde(skip_serializing_if = "is_default")]
    digest: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    objections: Vec<CommentId>,
    #[serde(skip_serializing_if = "is_default")]
    case_packet: CasePacket,
}

impl From<Conversation> for StoredConversation {
    fn from(one: Conversation) -> Self {
        Self {
            stage: one.stage(),
            is_stopped: one.is_stopped(),
            is_finalized: one.is_finalized(),
            is_exhausted: one.is_exhausted(),
            loop_count: one.loop_count,
            extra_rounds: one.extra_rounds,
            asked_fields: one.asked_fields,
            finalized_at: one.finalized_at,
            last_interaction: one.last_interaction,
            last_handled_comment: one.last_handled_comment,
            joined_with: one.joined_with,
            digest: one.digest,
            objections: one.objections,
            case_packet: one.case_packet,
        }
    }
}

impl From<StoredConversation> for Conversation {
    fn from(one: StoredConversation) -> Self {
        let state = if one.is_stopped { ConversationState::Stopped } else { ConversationState::At };
        Self {
            state: state(one.stage),
            round_limit: one.is_exhausted.then_some(one.loop_count),
            loop_count: one.loop_count,
            extra_rounds: one.extra_rounds,
            asked_fields: one.asked_fields,
            finalized_at: one.finalized_at,
            last_interaction: one.last_interaction,
            last_handled_comment: one.last_handled_comment,
            joined_with: one.joined_with,
            digest: one.digest,
            objections: one.objections,
            case_packet: one.case_packet,
        }
    }
}

/// What the rules cannot work out again from the participant's text.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
pub struct CasePacket {
    /// Values inherited from the .NET bot: the only words of a participant that a marker holds.
    /// They are redacted, and dropped when the participant edits or deletes any of their text.
    #[serde(skip_serializing_if = "is_default")]
    pub fields: BTreeMap<Field, String>,
    /// Where a model found a field.
    #[serde(skip_serializing_if = "is_default")]
    pub quotes: BTreeMap<Field, Quote>,
    /// A model's view of the severity, with the words that it rests on.
    #[serde(skip_serializing_if = "is_default")]
    pub severity: Option<(Severity, Quote)>,
    #[serde(skip_serializing_if = "is_default")]
    pub replies: ReplyNotes,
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
