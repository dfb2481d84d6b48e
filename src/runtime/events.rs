//! Lets an operator see an object's queue, and retry what was parked.

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::queue::{Enqueue, TaskSummary};
use super::{Call, CallKind, Feature, Handler, Incoming, Object, Route, TaskId};
use crate::error::Result;
use crate::ports::Response;

pub const FEATURE: Feature = Feature {
    routes: &[
        Route::get(
            "/repos/{owner}/{repo}/issues/{number}/events",
            Handler::Thread(|object, _| Box::pin(list(object))),
        ),
        Route::post(
            "/repos/{owner}/{repo}/issues/{number}/events/{id}/retry",
            Handler::Thread(|object, incoming| Box::pin(retry(object, incoming))),
        ),
        Route::get(
            "/repos/{owner}/{repo}/events",
            Handler::Repository(|object, _| Box::pin(list(object))),
        ),
        Route::post(
            "/repos/{owner}/{repo}/events/{id}/retry",
            Handler::Repository(|object, incoming| Box::pin(retry(object, incoming))),
        ),
    ],
    calls: &[CallKind::of::<Enqueue>(), CallKind::of::<ListTasks>(), CallKind::of::<RetryTask>()],
    ..Feature::NONE
};

async fn list(object: Object) -> Result<Response> {
    Response::json(200, &json!({ "events": object.tasks()? }))
}

async fn retry(object: Object, incoming: Incoming) -> Result<Response> {
    let id: TaskId = incoming.param("id")?;
    object.retry(id).await?;
    Response::json(202, &json!({ "id": id.to_string(), "status": "waiting" }))
}

#[derive(Serialize, Deserialize)]
pub struct ListTasks;

impl Call for ListTasks {
    const NAME: &str = "queue.list";
    type Reply = Vec<TaskSummary>;

    async fn run(self, object: &Object) -> Result<Vec<TaskSummary>> {
        object.tasks()
    }
}

#[derive(Serialize, Deserialize)]
pub struct RetryTask(pub TaskId);

impl Call for RetryTask {
    const NAME: &str = "queue.retry";
    type Reply = ();

    async fn run(self, object: &Object) -> Result<()> {
        object.retry(self.0).await
    }
}
