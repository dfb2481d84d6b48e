//! Takes a post through its phases, one step in each invocation.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::state::{Failure, JobState, JobStatus, Outcome, Progress};
use super::store::{Paper, Store};
use super::{evidence, finishing, planning, writing};
use crate::error::{Error, Result};
use crate::github::GitHub;
use crate::ids::ThreadRef;
use crate::runtime::{Job, Step, Task};
use crate::time::SECOND;

/// What one more call may cost, with its redirects and a renewed token.
const SUBREQUEST_MARGIN: u32 = 8;

/// A write that fails this often while GitHub is otherwise up is given up, and the rest go on.
const MAX_TRIES: u32 = 6;

#[derive(Serialize, Deserialize)]
pub struct Post {
    pub id: String,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Phase {
    #[default]
    Evidence,
    Planning,
    Writing,
    Finishing,
}

/// Where a job goes on. Its place among the writes is in its public progress.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Cursor {
    pub phase: Phase,
    /// How often the write at hand has failed.
    pub tries: u32,
    /// GitHub has refused a reply for a pending review, and would refuse the others.
    pub review_is_pending: bool,
    /// The description was sent, so finding it up to date means that we changed it.
    pub sent_description: bool,
}

/// One step of a post, with what every phase needs.
pub struct Run<'a> {
    pub task: &'a Task,
    pub thread: &'a ThreadRef,
    pub github: GitHub,
    pub store: Store,
    pub state: JobState,
    pub cursor: Cursor,
}

impl Job for Post {
    const KIND: &str = "responses.post";

    async fn run(self, task: &Task) -> Result<Step> {
        let store = Store::open(&task.object)?;
        // A failed one is here again only because an operator retried it, or after a crash.
        let is_due = |state: &JobState| !state.status.is_over() || state.failure.is_some();
        let Some(mut state) = store.job(&self.id)?.filter(is_due) else { return Ok(Step::Done) };
        let is_first_step = state.status == JobStatus::Queued;
        let cursor = task.progress()?.unwrap_or_else(|| {
            state.progress = Progress::default();
            Cursor::default()
        });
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
        let stepped = run.step().await;
        match &stepped {
            Err(error) if error.is_transient() => run.state.waiting = Some(error.into()),
            // A pull request that is not there is the caller's mistake, with nothing to park.
            Err(error @ (Error::NotFound(_) | Error::TooLarge(_))) => {
                fail(&mut run.state, error.status(), error.to_string());
                return run.save().map(|()| Step::Done);
            }
            Err(error) => fail(&mut run.state, error.status(), error.to_string()),
            Ok(_) => {}
        }
        run.save().and(stepped)
    }

    async fn parked(self, task: &Task, cause: &str) -> Result<()> {
        let store = Store::open(&task.object)?;
        let Some(mut state) = store.job(&self.id)?.filter(|state| !state.status.is_over()) else {
            return Ok(());
        };
        fail(&mut state, 502, cause.to_owned());
        store.save_job(&state)
    }
}

fn fail(state: &mut JobState, status: u16, cause: String) {
    (state.status, state.waiting, state.failure) =
        (JobStatus::Failed, None, Some(Failure { status, cause }));
}

impl Run<'_> {
    async fn step(&mut self) -> Result<Step> {
        match self.cursor.phase {
            Phase::Evidence => evidence::step(self).await,
            Phase::Planning => planning::step(self).await,
            Phase::Writing => writing::step(self).await,
            Phase::Finishing => finishing::step(self).await,
        }
    }

    pub fn save(&self) -> Result<()> {
        self.store.save_job(&self.state)?;
        self.task.save(&self.cursor)
    }

    pub fn enter(&mut self, phase: Phase) -> Step {
        self.cursor.phase = phase;
        Step::Continue
    }

    pub fn may_call(&self) -> bool {
        self.task.ctx().subrequests_left() >= SUBREQUEST_MARGIN
    }

    pub fn end(&mut self, status: JobStatus, outcome: &Outcome) -> Result<Step> {
        self.store.write(&self.state.id, Paper::Outcome, outcome)?;
        self.store.tidy(&self.state.id)?;
        self.state.status = status;
        let fields = json!({
            "pull": self.thread.to_string(),
            "job": self.state.id,
            "status": status,
            "counts": outcome.counts,
        });
        self.task.ctx().log("responses", fields);
        Ok(Step::Done)
    }

    /// Sorts the error of one write: try it again, give it up, or leave the whole job to the queue.
    pub async fn setback(&mut self, error: Error) -> Result<Setback> {
        match error {
            Error::Refused { .. } | Error::NotFound(_) => Ok(Setback::GiveUp(error.to_string())),
            Error::Unavailable(_) if self.cursor.tries + 1 < MAX_TRIES => {
                let pause: Duration = SECOND * 2_u32.pow(self.cursor.tries);
                self.cursor.tries += 1;
                self.state.waiting = Some((&error).into());
                Ok(Setback::Retry(Step::Resume(self.task.ctx().now() + pause)))
            }
            Error::Unavailable(_) => {
                // If this fails too, it is an outage, which the queue waits out.
                self.github.pull(self.thread).await?;
                Ok(Setback::GiveUp(format!(
                    "{error} Post the file again: nothing is written twice."
                )))
            }
            other => Err(other),
        }
    }
}

pub enum Setback {
    Retry(Step),
    GiveUp(String),
}

/// Announced when the first step of a post runs.
pub struct JobStarted;
