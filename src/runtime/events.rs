//! Lets an operator see an object's queue and all that is parked in a repository, and retry it.

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::queue::{Enqueue, TaskSummary};
use super::relatives::{self, Relation};
use super::{
    Address, Call, CallKind, Feature, Handler, Incoming, Object, Route, TaskId, TaskStatus,
};
use crate::error::{Error, Result};
use crate::ids::ThreadRef;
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
            "/repos/{owner}/{repo}/events/retry",
            Handler::Repository(|object, _| Box::pin(retry_all(object))),
        ),
        Route::post(
            "/repos/{owner}/{repo}/events/{id}/retry",
            Handler::Repository(|object, incoming| Box::pin(retry(object, incoming))),
        ),
    ],
    calls: &[
        CallKind::of::<Enqueue>(),
        CallKind::of::<ListTasks>(),
        CallKind::of::<RetryTask>(),
        CallKind::of::<ListEvents>(),
        CallKind::of::<RetryParked>(),
    ],
    ..Feature::NONE
};

async fn list(object: Object) -> Result<Response> {
    let events = ListEvents.run(&object).await?.into_iter().map(|mut event| {
        if let Some(number) = event.number {
            event.task.id = format!("{number}-{}", event.task.id);
        }
        event
    });
    Response::json(200, &json!({ "events": events.collect::<Vec<_>>() }))
}

async fn retry(object: Object, incoming: Incoming) -> Result<Response> {
    let id: String = incoming.param("id")?;
    match (&object.address, id.split_once('-')) {
        (Address::Repository(repo), Some((number, task))) => {
            let (number, task) = (number.parse().ok().zip(task.parse().ok()))
                .ok_or_else(|| Error::Invalid("{id} is not the id of a listed event.".into()))?;
            let thread = Address::Thread(ThreadRef { repo: repo.clone(), number });
            object.ctx.call(&thread, &RetryTask(task)).await?;
        }
        _ => object.retry(incoming.param("id")?).await?,
    }
    Response::json(202, &json!({ "id": id, "status": "waiting" }))
}

async fn retry_all(object: Object) -> Result<Response> {
    Response::json(202, &json!({ "retried": RetryParked.run(&object).await? }))
}

#[derive(Serialize, Deserialize)]
pub struct QueuedEvent {
    /// Of the issue or pull request, where that is not the object that was asked.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub number: Option<u32>,
    #[serde(flatten)]
    pub task: TaskSummary,
}

/// An object's unfinished jobs, and in a repository also the parked ones of up to 100 threads.
#[derive(Serialize, Deserialize)]
pub struct ListEvents;

impl Call for ListEvents {
    const NAME: &str = "queue.list_events";
    type Reply = Vec<QueuedEvent>;

    async fn run(self, object: &Object) -> Result<Vec<QueuedEvent>> {
        let own = object.tasks()?.into_iter().map(|task| QueuedEvent { number: None, task });
        let mut events: Vec<_> = own.collect();
        for thread in relatives::page(object, Relation::Parked, "")? {
            let mut parked = object.ctx.call(&thread, &ListTasks).await?;
            parked.retain(|task| task.status == TaskStatus::Parked);
            if parked.is_empty() {
                relatives::forget(object, Relation::Parked, &thread.name().name)?;
            }
            let number = Some(thread.as_thread()?.number);
            events.extend(parked.into_iter().map(|task| QueuedEvent { number, task }));
        }
        Ok(events)
    }
}

/// Starts every parked job over, of an object and of up to 100 of its threads. The reply is how many.
#[derive(Serialize, Deserialize)]
pub struct RetryParked;

impl Call for RetryParked {
    const NAME: &str = "queue.retry_parked";
    type Reply = usize;

    async fn run(self, object: &Object) -> Result<usize> {
        let mut retried = object.revive(None).await?;
        for thread in relatives::page(object, Relation::Parked, "")? {
            let revived = object.ctx.call(&thread, &Self).await?;
            if revived == 0 {
                relatives::forget(object, Relation::Parked, &thread.name().name)?;
            }
            retried += revived;
        }
        Ok(retried)
    }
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
