//! What every phase of a post works with.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::state::{JobOutcome, JobState, JobStatus};
use super::store::{Paper, ResponseStore};
use crate::error::{Error, Result};
use crate::github::GitHub;
use crate::ids::ThreadRef;
use crate::runtime::{Step, Task};
use crate::time::SECOND;

/// A write that fails this often while GitHub is otherwise up is given up, and the rest go on.
const MAX_TRIES: u32 = 6;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Phase {
    #[default]
    #[serde(alias = "Evidence")]
    Planning,
    Writing,
    Finishing,
}

/// Where a job goes on. Its place among the writes is in its public progress.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct JobCursor {
    pub phase: Phase,
    /// How often the write at hand has failed.
    pub tries: u32,
    /// GitHub has refused a reply for a pending review, and would refuse the others.
    pub review_is_pending: bool,
    /// The description was sent, so finding it up to date means that we changed it.
    pub sent_description: bool,
    /// The job was parked, and has started over: other posts may have run since.
    pub is_retry: bool,
}

/// One step of a post, with what every phase needs.
pub struct Run<'a> {
    pub task: &'a Task,
    pub thread: &'a ThreadRef,
    pub github: GitHub,
    pub store: ResponseStore,
    pub state: JobState,
    pub cursor: JobCursor,
}

impl Run<'_> {
    pub fn save(&self) -> Result<()> {
        self.store.save_job(&self.state)?;
        self.task.save(&self.cursor)
    }

    pub fn enter(&mut self, phase: Phase) -> Step {
        self.cursor.phase = phase;
        Step::Continue
    }

    pub fn end(&mut self, status: JobStatus, outcome: &JobOutcome) -> Result<Step> {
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
            Error::Refused { .. } | Error::ReadOnly(_) | Error::NotFound(_) => {
                Ok(Setback::GiveUp(error.to_string()))
            }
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
