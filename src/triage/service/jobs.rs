//! The two jobs that order each other. Their fields are stored formats.

use serde::{Deserialize, Serialize};

use crate::triage::event::Trigger;

/// The jobs that read or change a conversation run one at a time.
pub const LANE: &str = "triage";

/// The job behind every event.
#[derive(Serialize, Deserialize)]
pub struct TakeTurns {
    pub trigger: Trigger,
    /// When the author comments or adds to the issue, the labels that it had at that moment.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub labels_then: Option<Vec<String>>,
}

impl From<Trigger> for TakeTurns {
    fn from(trigger: Trigger) -> Self {
        Self { trigger, labels_then: None }
    }
}

/// An issue's one timer, for the end of a wait and for the expiry of its records.
#[derive(Serialize, Deserialize)]
pub struct Expire;
