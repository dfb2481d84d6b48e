//! What the thread's object keeps of a conversation when no comment on GitHub can.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::marker;
use super::state::State;
use crate::ids::CommentId;
use crate::time::Timestamp;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct LocalState {
    /// The comment that each of our replies became, which tells it from an accidental second copy.
    #[serde(skip)]
    pub posted: BTreeMap<u64, CommentId>,
    /// The comments that we would have written, in the modes that write none.
    pub drafts: Vec<Draft>,
    /// A reply that is not sure enough to post, and waits for a maintainer.
    pub proposed: Option<Draft>,
    /// As the last turn left it.
    pub state: Option<State>,
    /// A marker holds that state too. While the marker exists, this copy is not used.
    pub is_carried: bool,
}

impl LocalState {
    /// Adds a draft, or writes it again. A maintainer's wording of it stays.
    pub fn put_draft(&mut self, draft: Draft) {
        match self.drafts.iter_mut().find(|old| old.reply == draft.reply) {
            Some(old) => old.body = draft.body,
            None => self.drafts.push(draft),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Draft {
    pub reply: u64,
    /// The newest comment when it was drafted.
    pub after: CommentId,
    /// With its marker.
    pub body: String,
    /// A maintainer's last wording of it.
    #[serde(default)]
    pub wording: Option<String>,
}

impl Draft {
    pub fn new(reply: u64, after: CommentId, body: String) -> Self {
        Self { reply, after, body, wording: None }
    }

    pub fn our_text(&self) -> &str {
        marker::find(&self.body).map_or(&self.body, |marked| marked.text)
    }

    pub fn is_reworded(&self) -> bool {
        self.wording.as_ref().is_some_and(|wording| wording != self.our_text())
    }
}

/// A draft that is neither posted nor dismissed.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct OpenDraft {
    pub reply: u64,
    /// A maintainer's wording, or else ours.
    pub text: String,
    pub is_edited: bool,
    /// Why it was not posted, in a sentence.
    pub why: String,
    /// When we last wrote it.
    pub at: Timestamp,
    /// The conversation has moved on since, or the issue is closed.
    pub is_outdated: bool,
}
