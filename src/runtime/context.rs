//! What one invocation (a request or an alarm) has to work with.

use std::any::Any;
use std::cell::Cell;
use std::future::Future;
use std::pin::pin;
use std::rc::Rc;
use std::time::Duration;

use async_trait::async_trait;
use futures::future::{Either, LocalBoxFuture, select};
use serde_json::{Value, json};

use super::recent::RecentCredentials;
use super::{Address, Disposition, Order};
use crate::error::Result;
use crate::github::webhook::Event;
use crate::ports::{Ai, Clock, Crypto, Http, Log, Objects, Request, Response};
use crate::settings::Settings;
use crate::time::Timestamp;

/// One under the Free plan's limit for an invocation.
const SUBREQUESTS: u32 = 49;

/// A boxed `async fn`, so that it can stand in a constant.
pub type Pending<T> = LocalBoxFuture<'static, Result<T>>;

pub struct Ports {
    pub settings: Rc<Settings>,
    pub http: Rc<dyn Http>,
    pub clock: Rc<dyn Clock>,
    pub crypto: Rc<dyn Crypto>,
    pub objects: Rc<dyn Objects>,
    pub ai: Rc<dyn Ai>,
    pub log: Rc<dyn Log>,
}

/// What a handler may ask of the features as a whole. It is a trait because a feature's handlers
/// take a [`Ctx`], which therefore cannot name the type of a feature.
pub(super) trait Registry {
    fn events(&self) -> Vec<&'static str>;
    fn on_event(&self, event: &Event, settings: &Settings) -> Vec<Disposition>;
    fn on_outcome(&self, outcome: &dyn Any, address: &Address, settings: &Settings) -> Vec<Order>;
    fn dispatch(&self, ctx: Ctx, request: Request) -> LocalBoxFuture<'_, Response>;
}

/// The job that an invocation runs.
pub(super) struct RunningTask {
    /// Unique among all objects, so that the job can book a turn to write.
    pub name: String,
    pub address: Address,
    /// How often this step has failed before.
    pub failures: u32,
}

/// Cheap to clone; clones share the count of subrequests.
#[derive(Clone)]
pub struct Ctx {
    pub settings: Rc<Settings>,
    pub http: Rc<dyn Http>,
    pub clock: Rc<dyn Clock>,
    pub crypto: Rc<dyn Crypto>,
    pub(super) objects: Rc<dyn Objects>,
    pub(super) ai: Rc<dyn Ai>,
    pub(super) registry: &'static dyn Registry,
    pub(super) task: Option<Rc<RunningTask>>,
    pub(super) recent: Rc<RecentCredentials>,
    log: Rc<dyn Log>,
    sent: Rc<Cell<u32>>,
}

impl Ctx {
    pub(super) fn new(ports: Ports, registry: &'static dyn Registry) -> Self {
        let Ports { settings, http, clock, crypto, objects, ai, log } = ports;
        let (http, sent) = counted(http);
        Self {
            settings,
            http,
            clock,
            crypto,
            objects,
            ai,
            registry,
            task: None,
            recent: Rc::default(),
            log,
            sent,
        }
    }

    pub(super) fn for_task(self, task: RunningTask) -> Self {
        Self { task: Some(Rc::new(task)), ..self }
    }

    pub(super) fn remembering(self, recent: Rc<RecentCredentials>) -> Self {
        Self { recent, ..self }
    }

    /// This context with another way out, and a count of subrequests of its own.
    pub(super) fn through(&self, http: Rc<dyn Http>) -> Self {
        let (http, sent) = counted(http);
        Self { http, sent, ..self.clone() }
    }

    /// The values of `X-GitHub-Event` that the features use, once for each that does.
    pub fn events(&self) -> Vec<&'static str> {
        self.registry.events()
    }

    /// Serves a request that is already in memory, exactly as if it had come from outside.
    pub async fn dispatch(&self, request: Request) -> Response {
        self.registry.dispatch(self.clone(), request).await
    }

    pub fn now(&self) -> Timestamp {
        self.clock.now()
    }

    /// A long job saves its place before this runs out. Calls to other objects are not counted.
    pub fn subrequests_left(&self) -> u32 {
        SUBREQUESTS.saturating_sub(self.sent.get())
    }

    /// `None` if `work` takes longer than `limit`; it is then dropped.
    pub async fn within<T>(&self, limit: Duration, work: impl Future<Output = T>) -> Option<T> {
        match select(pin!(work), self.clock.sleep(limit)).await {
            Either::Left((output, _)) => Some(output),
            Either::Right(_) => None,
        }
    }

    /// Logs `fields`, an object, under the name `event`. Keep other people's text out of it.
    pub fn log(&self, event: &str, fields: Value) {
        let mut line = json!({ "event": event });
        if let (Some(line), Value::Object(fields)) = (line.as_object_mut(), fields) {
            line.extend(fields);
        }
        self.log.write(&line);
    }
}

fn counted(http: Rc<dyn Http>) -> (Rc<dyn Http>, Rc<Cell<u32>>) {
    let sent = Rc::<Cell<u32>>::default();
    (Rc::new(Counted { http, sent: sent.clone() }), sent)
}

struct Counted {
    http: Rc<dyn Http>,
    sent: Rc<Cell<u32>>,
}

#[async_trait(?Send)]
impl Http for Counted {
    async fn send(&self, request: Request, timeout: Duration) -> Result<Response> {
        self.sent.set(self.sent.get().saturating_add(1));
        self.http.send(request, timeout).await
    }
}
