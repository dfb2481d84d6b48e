//! The responses routes, and the durable job behind a post.
//!
//! A post is stored in its pull request's object and then worked off in phases, each of which can
//! stop and go on: `planning`, `writing`, `finishing`. Posts share one lane, so a later
//! one plans only when the earlier one has written, and finds its replies.

mod evidence;
mod expiry;
mod finishing;
mod job;
mod planning;
mod refresh;
mod routes;
mod run;
mod state;
mod store;
mod tracking;
mod writing;

use serde::{Deserialize, Serialize};

pub use self::job::JobStarted;
pub use self::state::{JobOutcome, JobReport, JobState, JobStatus};
pub use self::store::ResponseStore;
use crate::error::Result;
use crate::responses::check::MAX_FILE_BYTES;
use crate::runtime::{Access, Call, CallKind, Feature, Handler, JobKind, Object, Route};

const RESPONSES: &str = "/repos/{owner}/{repo}/pulls/{number}/responses";

pub const FEATURE: Feature = Feature {
    routes: &[
        Route::get(
            "/responses/schema.json",
            Handler::Front(|_, _| Box::pin(async { Ok(routes::schema()) })),
        )
        .access(Access::Open),
        Route::post(
            "/responses/validate",
            Handler::Scratch(|_, incoming| Box::pin(async move { routes::validate(&incoming) })),
        )
        .body_limit(MAX_FILE_BYTES),
        Route::get(
            RESPONSES,
            Handler::Thread(|object, incoming| Box::pin(routes::skeleton(object, incoming))),
        )
        .access(Access::Reader),
        Route::post(
            RESPONSES,
            Handler::Thread(|object, incoming| Box::pin(routes::post(object, incoming))),
        )
        .access(Access::Pusher)
        .body_limit(MAX_FILE_BYTES),
        Route::get(
            "/repos/{owner}/{repo}/pulls/{number}/jobs/{id}",
            Handler::Thread(|object, incoming| {
                Box::pin(async move { routes::job(&object, &incoming) })
            }),
        )
        .access(Access::Pusher),
    ],
    calls: &[CallKind::of::<ListJobs>()],
    jobs: &[
        JobKind::of::<job::PostResponses>(),
        JobKind::of::<refresh::RefreshTable>(),
        JobKind::of::<expiry::ExpireJobs>(),
    ],
    events: refresh::EVENTS,
    on_event: refresh::on_event,
    ..Feature::NONE
};

/// A pull request's newest jobs, newest first, with progress and outcome. Send it to the thread.
#[derive(Serialize, Deserialize)]
pub struct ListJobs {
    pub limit: usize,
}

impl Call for ListJobs {
    const NAME: &str = "responses.jobs";
    type Reply = Vec<JobReport>;

    async fn run(self, object: &Object) -> Result<Vec<JobReport>> {
        let store = ResponseStore::open(object)?;
        let report = |state| {
            let mut report = store.whole_report(state)?;
            // A dry run's bodies can be megabytes; the job's own route has them.
            (report.outcome.writes, report.outcome.description) = (None, None);
            Ok(report)
        };
        store.jobs()?.into_iter().take(self.limit).map(report).collect()
    }
}
