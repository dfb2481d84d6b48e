//! Forgets old jobs, and the records of a pull request that is no longer open.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::store::ResponseStore;
use crate::error::{Error, Result};
use crate::runtime::{Job, Object, Order, Step, Task};
use crate::time::{DAY, Timestamp};

const KEEP_JOBS_FOR: Duration = Duration::from_hours(30 * 24);
const MAX_KEPT_JOBS: usize = 100;

#[derive(Serialize, Deserialize)]
pub struct ExpireJobs;

pub async fn schedule(object: &Object) -> Result<()> {
    let due = prune(&ResponseStore::open(object)?, object.ctx.now())?.unwrap_or(object.ctx.now());
    object
        .enqueue(Order::new(object.address.clone(), &ExpireJobs).replacing("").not_before(due))
        .await
        .map(drop)
}

impl Job for ExpireJobs {
    const KIND: &str = "responses.expire";

    async fn run(self, task: &Task) -> Result<Step> {
        let store = ResponseStore::open(&task.object)?;
        if let Some(due) = prune(&store, task.ctx().now())? {
            return Ok(Step::Defer(due));
        }
        if store.records()?.is_empty() {
            return Ok(Step::Done);
        }
        let thread = task.object.address.as_thread()?;
        let is_over = match task.ctx().github(&thread.repo)?.pull(thread).await {
            Ok(pull) => pull.state == "closed",
            Err(Error::NotFound(_)) => true,
            Err(_) => return Ok(Step::Defer(task.ctx().now() + DAY)),
        };
        // A post may have come in while we asked.
        if !is_over || !store.jobs()?.is_empty() {
            return Ok(Step::Defer(task.ctx().now() + KEEP_JOBS_FOR));
        }
        store.delete_records()?;
        Ok(Step::Done)
    }
}

/// Deletes the jobs that are due, and says when the next one is.
fn prune(store: &ResponseStore, now: Timestamp) -> Result<Option<Timestamp>> {
    let mut next = None;
    for (newer, job) in store.jobs()?.into_iter().enumerate() {
        let due = job.created_at + KEEP_JOBS_FOR;
        if job.status.is_over() && (due <= now || newer >= MAX_KEPT_JOBS) {
            store.delete_job(&job.id)?;
        } else {
            next = Some(if due > now { due } else { now + DAY });
        }
    }
    Ok(next)
}
