//! What one service has had of one issue. Stored in the repository's object, with none of
//! people's text: a new field needs a default.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::repository::config::{NotifyTarget, Occasion};
use crate::time::Timestamp;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Delivered {
    /// Those that a chat has heard of.
    pub occasions: BTreeSet<Occasion>,
    pub ticket: Option<TicketState>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TicketState {
    /// A request to make it may have landed.
    Attempted(TicketAttempt),
    /// `fingerprint` is that of its content.
    Made { id: String, fingerprint: String },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct TicketAttempt {
    /// A UUID that every request for this ticket carries, to find the ticket by.
    pub uuid: String,
    pub first_at: Timestamp,
    pub last_at: Timestamp,
}

impl Delivered {
    /// The most urgent of the `wanted` occasions that a chat has not heard of.
    pub fn news(&self, wanted: &BTreeSet<Occasion>) -> Option<Occasion> {
        wanted.difference(&self.occasions).next().copied()
    }

    /// Whether a tracker's ticket has the content with this fingerprint.
    pub fn has(&self, content: &str) -> bool {
        matches!(&self.ticket, Some(TicketState::Made { fingerprint, .. }) if fingerprint == content)
    }

    /// Whether there may be something to send. A ticket follows its brief, whatever made it.
    pub fn is_due(&self, target: NotifyTarget, wanted: &BTreeSet<Occasion>) -> bool {
        if target.is_tracker() {
            self.ticket.is_some() || !wanted.is_empty()
        } else {
            self.news(wanted).is_some()
        }
    }
}

/// Version 4, which is what Linear takes.
pub fn uuid(mut bytes: [u8; 16]) -> String {
    bytes[6] = 0x40 | (bytes[6] & 0x0F);
    bytes[8] = 0x80 | (bytes[8] & 0x3F);
    [0..4, 4..6, 6..8, 8..10, 10..16].map(|part| hex::encode(&bytes[part])).join("-")
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    #[test]
    fn the_first_stored_version_still_opens() {
        let stored = include_str!("../../tests/fixtures/handoff/delivered-v1.json");
        let row: BTreeMap<NotifyTarget, Delivered> = serde_json::from_str(stored).unwrap();
        let wanted = [Occasion::Critical, Occasion::Escalated].into();
        assert_eq!(row[&NotifyTarget::Slack].news(&wanted), Some(Occasion::Escalated));
        let made = TicketState::Made { id: "10001".into(), fingerprint: "0a1b".into() };
        assert_eq!(row[&NotifyTarget::Jira].ticket, Some(made));
        let (first_at, last_at) = (Timestamp::from_seconds(1), Timestamp::from_seconds(2));
        let attempt = TicketAttempt { uuid: uuid([0xFF; 16]), first_at, last_at };
        assert_eq!(row[&NotifyTarget::Linear].ticket, Some(TicketState::Attempted(attempt)));
    }
}
