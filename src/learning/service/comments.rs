//! Counts what maintainers ask of reporters, in the comments that research reads.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::store::LearningStore;
use super::training;
use crate::error::Result;
use crate::learning::requests::{Requests, fields_asked_for};
use crate::repository::history::MaintainersComments;
use crate::repository::taxonomy::Field;
use crate::runtime::{Job, Listener, Step, Task};
use crate::settings::Settings;

/// The fields asked for, each list with its issue. An earlier release queued this job empty, to
/// read the comments itself and then order the first training.
#[derive(Serialize, Deserialize)]
pub struct NoteRequests(Option<Vec<(u32, Vec<Field>)>>);

impl Listener for NoteRequests {
    type Outcome = MaintainersComments;

    fn on_outcome(comments: &MaintainersComments, _: &Settings) -> Option<Self> {
        let asked = comments.0.iter().map(|(issue, text)| (*issue, fields_asked_for(text)));
        let asked: Vec<_> = asked.filter(|(_, fields)| !fields.is_empty()).collect();
        (!asked.is_empty()).then_some(Self(Some(asked)))
    }
}

impl Job for NoteRequests {
    const KIND: &str = "learning.read_requests";
    const IS_LIGHT: bool = true;

    async fn run(self, task: &Task) -> Result<Step> {
        let Some(asked) = self.0 else {
            return training::order(&task.object, Duration::ZERO).await.map(|()| Step::Done);
        };
        let store = LearningStore::open(&task.object)?;
        let mut requests: Requests = store.load()?;
        asked.into_iter().for_each(|(issue, fields)| requests.note(issue, fields));
        store.save(&requests).map(|()| Step::Done)
    }
}
