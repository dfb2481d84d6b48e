//! One participant's side of the issue, as the marker holds it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::inquiry::ReplyNotes;
use super::quote::Quote;
use super::reply::is_default;
use super::stage::{ConversationState, Stage};
use crate::ids::CommentId;
use crate::repository::taxonomy::{Field, Severity};
use crate::time::Timestamp;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "StoredConversation", into = "StoredConversation")]
pub struct Conversation {
    pub state: ConversationState,
    /// The rounds of questions that the participant has had.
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
    /// Drops the notes on what they wrote. Where a model found a vulnerability stays, since that
    /// keeps the issue confidential.
    pub fn forget_words(&mut self) {
        let vulnerability = self.case_packet.vulnerability.take();
        self.case_packet = CasePacket { vulnerability, ..CasePacket::default() };
    }

    pub fn stage(&self) -> Stage {
        let (ConversationState::At(stage) | ConversationState::Stopped(stage)) = self.state;
        stage
    }

    pub fn is_stopped(&self) -> bool {
        matches!(self.state, ConversationState::Stopped(_))
    }

    pub fn is_confidential(&self) -> bool {
        self.stage() == Stage::Confidential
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

    /// Someone who has said `/stop` stays stopped.
    pub fn enter(&mut self, stage: Stage, now: Timestamp) {
        let state =
            if self.is_stopped() { ConversationState::Stopped } else { ConversationState::At };
        self.set(state(stage), now);
    }

    pub fn set(&mut self, state: ConversationState, now: Timestamp) {
        self.state = state;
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
    /// The digest of each value that the rules took for a field, and a model says is none.
    #[serde(skip_serializing_if = "is_default")]
    pub rejected: BTreeMap<Field, String>,
    /// The words in which a model saw a vulnerability.
    #[serde(skip_serializing_if = "is_default")]
    pub vulnerability: Option<Quote>,
}

impl CasePacket {
    pub fn extend(&mut self, newer: Self) {
        self.fields.extend(newer.fields);
        self.quotes.extend(newer.quotes);
        self.rejected.extend(newer.rejected);
        self.severity = newer.severity.or(self.severity.take());
        self.vulnerability = newer.vulnerability.or(self.vulnerability.take());
        self.replies.extend(newer.replies);
    }
}
