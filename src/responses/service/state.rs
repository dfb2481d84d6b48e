//! A job as its caller sees it. These shapes are both stored and served.

use serde::{Deserialize, Serialize};

use crate::error::Error;
use crate::ids::CommentId;
use crate::responses::outcome::EntryOutcome;
use crate::responses::plan::{DeliveryStatus, PlannedWrite};
use crate::responses::report::Problems;
use crate::time::Timestamp;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct JobReport {
    #[serde(flatten)]
    pub state: JobState,
    #[serde(flatten)]
    pub outcome: JobOutcome,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct JobState {
    pub id: String,
    pub status: JobStatus,
    #[serde(flatten)]
    pub options: Options,
    pub created_at: Timestamp,
    pub progress: JobProgress,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub waiting: Option<Waiting>,
    /// Why the job as a whole could not go on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub failure: Option<JobFailure>,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Options {
    pub strict: bool,
    pub verify: bool,
    pub dry_run: bool,
    pub resolve: bool,
    /// With `resolve`: the threads of people too.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub resolve_all: bool,
    /// With `resolve`: the threads of bots that are not FIXED too.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub resolve_answered: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum JobStatus {
    Queued,
    Running,
    /// Everything was written.
    Done,
    /// The checks against GitHub found errors, and nothing was written.
    Rejected,
    /// Something was not written.
    Failed,
}

impl JobStatus {
    pub fn is_over(self) -> bool {
        !matches!(self, Self::Queued | Self::Running)
    }
}

/// In writes, not counting the description's.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct JobProgress {
    pub done: usize,
    pub total: usize,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Waiting {
    pub reason: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub until: Option<Timestamp>,
}

impl From<&Error> for Waiting {
    fn from(error: &Error) -> Self {
        match error {
            Error::Wait { until, reason } => Self { reason: reason.clone(), until: Some(*until) },
            other => Self { reason: other.to_string(), until: None },
        }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct JobFailure {
    /// The HTTP status that goes with the cause.
    pub status: u16,
    pub cause: String,
}

/// Until the job is over it holds only warnings.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct JobOutcome {
    #[serde(flatten)]
    pub report: Problems,
    pub counts: Counts,
    pub entries: Vec<EntryOutcome>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub table: Option<TableOutcome>,
    /// The first comments of the threads that were resolved.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub resolved: Vec<CommentId>,
    /// The reviewers who were asked to look again.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub asked: Vec<String>,
    /// What a dry run would write.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub writes: Option<Vec<PlannedWrite>>,
    /// The description that a dry run would write.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
}

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Counts {
    pub posted: usize,
    pub updated: usize,
    pub unchanged: usize,
    pub failed: usize,
    pub skipped: usize,
    pub superseded: usize,
    pub would_post: usize,
    pub would_update: usize,
}

impl Counts {
    pub fn of(entries: &[EntryOutcome]) -> Self {
        let count = |change| entries.iter().filter(|entry| entry.status == change).count();
        Self {
            posted: count(DeliveryStatus::Posted),
            updated: count(DeliveryStatus::Updated),
            unchanged: count(DeliveryStatus::Unchanged),
            failed: count(DeliveryStatus::Failed),
            skipped: count(DeliveryStatus::Skipped),
            superseded: count(DeliveryStatus::Superseded),
            would_post: count(DeliveryStatus::WouldPost),
            would_update: count(DeliveryStatus::WouldUpdate),
        }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct TableOutcome {
    pub status: DeliveryStatus,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cause: Option<String>,
}
