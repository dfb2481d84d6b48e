//! Takes a post through its phases, one step in each invocation.

use serde::{Deserialize, Serialize};

use super::run::{JobCursor, Phase, Run};
use super::state::{JobFailure, JobProgress, JobState, JobStatus};
use super::store::ResponseStore;
use super::{finishing, planning, writing};
use crate::error::{Error, Result};
use crate::runtime::{Job, Step, Task};

#[derive(Serialize, Deserialize)]
pub struct PostResponses {
    pub id: String,
}

impl Job for PostResponses {
    const KIND: &str = "responses.post";

    async fn run(self, task: &Task) -> Result<Step> {
        let store = ResponseStore::open(&task.object)?;
        // A failed one is here again only because an operator retried it, or after a crash.
        let is_due = |state: &JobState| !state.status.is_over() || state.failure.is_some();
        let Some(mut state) = store.job(&self.id)?.filter(is_due) else { return Ok(Step::Done) };
        let is_first_step = state.status == JobStatus::Queued;
        // The plan of a parked job is stale, so it is made again.
        let is_retry = state.failure.is_some();
        let cursor = match task.progress()? {
            Some(cursor) if !is_retry => cursor,
            _ => {
                state.progress = JobProgress::default();
                JobCursor { is_retry, ..JobCursor::default() }
            }
        };
        (state.status, state.waiting, state.failure) = (JobStatus::Running, None, None);
        let thread = task.object.address.as_thread()?;
        let mut run = Run {
            task,
            thread,
            github: task.ctx().github_bulk(&thread.repo)?,
            store,
            state,
            cursor,
        };
        run.save()?;
        if is_first_step {
            task.object.announce(&JobStarted).await?;
        }
        let stepped = step(&mut run).await;
        match &stepped {
            Err(error) if error.is_transient() => run.state.waiting = Some(error.into()),
            // A pull request that is not there is the caller's mistake, with nothing to park.
            Err(error @ (Error::NotFound(_) | Error::TooLarge(_))) => {
                fail(&run.store, &mut run.state, error.status(), error.to_string())?;
                return run.save().map(|()| Step::Done);
            }
            Err(error) => fail(&run.store, &mut run.state, error.status(), error.to_string())?,
            Ok(_) => {}
        }
        run.save().and(stepped)
    }

    async fn parked(self, task: &Task, cause: &str) -> Result<()> {
        let store = ResponseStore::open(&task.object)?;
        let Some(mut state) = store.job(&self.id)?.filter(|state| !state.status.is_over()) else {
            return Ok(());
        };
        fail(&store, &mut state, 502, cause.to_owned())?;
        store.save_job(&state)
    }
}

fn fail(store: &ResponseStore, state: &mut JobState, status: u16, cause: String) -> Result<()> {
    finishing::break_off(store, state, &cause)?;
    (state.status, state.waiting, state.failure) =
        (JobStatus::Failed, None, Some(JobFailure { status, cause }));
    Ok(())
}

async fn step(run: &mut Run<'_>) -> Result<Step> {
    match run.cursor.phase {
        Phase::Planning => planning::step(run).await,
        Phase::Writing => writing::step(run).await,
        Phase::Finishing => finishing::step(run).await,
    }
}

/// Announced when the first step of a post runs.
pub struct JobStarted;
