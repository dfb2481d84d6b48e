//! Durable work: what a job is, how it is ordered, and what it has while it runs.

use std::future::Future;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::queue::SCHEMA;
use super::{Address, Ctx, Json, Object, Order, Pending, TaskId, TaskSummary};
use crate::error::{Error, Result};
use crate::time::Timestamp;

/// Stored, then run from the object's alarm, never two steps at once. A step that is not
/// light has an invocation's subrequests to itself.
///
/// A step may be cut short at any await and is then run again. `Error::Wait` runs it again at the
/// time given; another transient error backs off, and at last parks the job, as any other error
/// does at once. A job's fields and its saved progress are stored formats.
pub trait Job: Serialize + DeserializeOwned + 'static {
    /// Unique among all features, such as `triage.turn`.
    const KIND: &'static str;
    /// A job that has started holds back the others of its lane until it ends or is parked.
    const LANE: &'static str = Self::KIND;
    /// Its steps call only our own objects and take little CPU, so they need no alarm of their own.
    const IS_LIGHT: bool = false;

    fn run(self, task: &Task) -> impl Future<Output = Result<Step>>;

    /// Called once the job is parked, to leave a trace where its user will look.
    fn parked(self, _task: &Task, _cause: &str) -> impl Future<Output = Result<()>> {
        async { Ok(()) }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Step {
    Done,
    /// Go on in a new invocation, with new subrequests.
    Continue,
    /// Go on at that time, holding the lane.
    Resume(Timestamp),
    /// Start over at that time, without progress, and free the lane until then.
    Defer(Timestamp),
    /// Drop all that the object stores, its queue included.
    Wipe,
}

/// A [`Job`] in a feature's list.
pub struct JobKind {
    pub kind: &'static str,
    pub(super) is_light: bool,
    pub(super) run: fn(Task, String) -> Pending<Step>,
    pub(super) parked: fn(Task, String, String) -> Pending<()>,
}

impl JobKind {
    pub const fn of<J: Job>() -> Self {
        Self {
            kind: J::KIND,
            is_light: J::IS_LIGHT,
            run: |task, json| Box::pin(async move { read::<J>(&json)?.run(&task).await }),
            parked: |task, json, cause| {
                Box::pin(async move { read::<J>(&json)?.parked(&task, &cause).await })
            },
        }
    }
}

fn read<J: Job>(json: &str) -> Result<J> {
    serde_json::from_str(json)
        .map_err(|error| Error::Internal(format!("A stored job is unreadable: {error}")))
}

impl Order {
    pub fn new<J: Job>(to: Address, job: &J) -> Self {
        Self {
            to,
            kind: J::KIND.into(),
            lane: J::LANE.into(),
            // A job that cannot be written cannot be read either, and is parked with that cause.
            job: serde_json::to_value(job).unwrap_or_default(),
            key: None,
            not_before: None,
        }
    }
}

impl Object {
    /// The job of `task`, if it is a `J`.
    pub fn job<J: Job>(&self, task: &TaskSummary) -> Result<Option<J>> {
        let sql = "SELECT job FROM tasks WHERE id = ? AND kind = ?";
        Ok(self.db(&SCHEMA)?.value(sql, &[&task.id, &J::KIND])?.map(|Json(job)| job))
    }
}

/// A queued job, while one of its steps runs.
#[derive(Clone)]
pub struct Task {
    pub object: Object,
    pub id: TaskId,
    pub received_at: Timestamp,
    /// How often this step has failed before.
    pub failures: u32,
}

impl Task {
    pub fn ctx(&self) -> &Ctx {
        &self.object.ctx
    }

    /// What an earlier step, or an earlier try at this one, saved.
    pub fn progress<P: DeserializeOwned>(&self) -> Result<Option<P>> {
        let saved = self
            .object
            .db(&SCHEMA)?
            .value("SELECT progress FROM tasks WHERE id = ?", &[&self.id])?;
        Ok(saved.map(|Json(progress)| progress))
    }

    /// Durable before any later request leaves. At most 2 MB.
    pub fn save(&self, progress: &impl Serialize) -> Result<()> {
        let sql = "UPDATE tasks SET status = 'started', progress = ? WHERE id = ?";
        self.object.db(&SCHEMA)?.execute(sql, &[&Json(progress), &self.id])
    }
}
