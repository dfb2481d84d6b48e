//! The wait for the author's answer, and what falls due in it.

use serde::{Deserialize, Serialize};

use super::reply::is_default;
use crate::repository::config::Unanswered;
use crate::time::{DAY, Timestamp};

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "StoredWait", into = "StoredWait")]
pub enum Wait {
    #[default]
    Off,
    /// We or a maintainer asked, and no person has written since.
    Silent { since: Timestamp, reminded_at: Option<Timestamp> },
    /// A person has written, so the issue is never closed for silence.
    Interrupted { since: Timestamp },
    /// We closed the issue for want of an answer, so an answer reopens it.
    Closed,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Deadline {
    Remind,
    /// Our questions end, and the issue goes to the maintainers.
    Lapse,
    /// The issue is closed as not planned.
    Close,
}

impl Wait {
    pub fn starting(since: Timestamp) -> Self {
        Self::Silent { since, reminded_at: None }
    }

    pub fn since(self) -> Option<Timestamp> {
        match self {
            Self::Silent { since, .. } | Self::Interrupted { since } => Some(since),
            Self::Off | Self::Closed => None,
        }
    }

    /// The reminder or the closing that `unanswered` sets. The closing comes as many days after the
    /// reminder as that promises, however late the reminder was.
    pub fn next_deadline(self, unanswered: &Unanswered) -> Option<(Timestamp, Deadline)> {
        let Self::Silent { since, reminded_at } = self else { return None };
        let after = |start: Timestamp, days: u16| start + DAY * u32::from(days);
        match (reminded_at, unanswered.remind_after_days) {
            (None, Some(days)) => Some((after(since, days), Deadline::Remind)),
            (None, None) => Some((after(since, unanswered.close_after_days?), Deadline::Close)),
            (Some(at), _) => Some((after(at, unanswered.days_after_reminder()?), Deadline::Close)),
        }
    }
}

/// A [`Wait`] as the marker holds it.
#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
struct StoredWait {
    #[serde(skip_serializing_if = "is_default")]
    requested_at: Timestamp,
    #[serde(skip_serializing_if = "is_default")]
    reminded_at: Option<Timestamp>,
    #[serde(skip_serializing_if = "is_default")]
    has_closed: bool,
    #[serde(skip_serializing_if = "is_default")]
    is_asked_back: bool,
}

impl From<StoredWait> for Wait {
    fn from(stored: StoredWait) -> Self {
        let StoredWait { requested_at: since, reminded_at, has_closed, is_asked_back } = stored;
        if has_closed {
            Self::Closed
        } else if is_asked_back {
            Self::Interrupted { since }
        } else {
            Self::Silent { since, reminded_at: reminded_at.filter(|at| *at >= since) }
        }
    }
}

impl From<Wait> for StoredWait {
    fn from(wait: Wait) -> Self {
        Self {
            requested_at: wait.since().unwrap_or_default(),
            reminded_at: if let Wait::Silent { reminded_at, .. } = wait {
                reminded_at
            } else {
                None
            },
            has_closed: wait == Wait::Closed,
            is_asked_back: matches!(wait, Wait::Interrupted { .. }),
        }
    }
}
