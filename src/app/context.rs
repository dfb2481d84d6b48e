//! What one invocation (a request or an alarm) has to work with.

use std::cell::Cell;
use std::future::Future;
use std::ops::Deref;
use std::pin::pin;
use std::rc::Rc;
use std::time::Duration;

use async_trait::async_trait;
use futures::future::{Either, select};
use serde_json::{Value, json};

use crate::error::Result;
use crate::model::Model;
use crate::ports::{Clock, Crypto, Http, Log, Objects, Request, Response};
use crate::settings::Settings;
use crate::time::Timestamp;

/// One under the Free plan's limit for an invocation.
const SUBREQUESTS: u32 = 49;

#[derive(Clone)]
pub struct Ports {
    pub settings: Rc<Settings>,
    pub http: Rc<dyn Http>,
    pub clock: Rc<dyn Clock>,
    pub crypto: Rc<dyn Crypto>,
    pub objects: Rc<dyn Objects>,
    pub log: Rc<dyn Log>,
}

/// Cheap to clone; clones share the count of subrequests.
#[derive(Clone)]
pub struct Ctx {
    ports: Ports,
    sent: Rc<Cell<u32>>,
}

impl Ctx {
    pub fn new(ports: Ports) -> Self {
        let sent = Rc::<Cell<u32>>::default();
        let http = Rc::new(Counted { http: ports.http, sent: sent.clone() });
        Self { ports: Ports { http, ..ports }, sent }
    }

    pub fn now(&self) -> Timestamp {
        self.clock.now()
    }

    /// A long job saves its place before this runs out. Calls to other objects are not counted.
    pub fn subrequests_left(&self) -> u32 {
        SUBREQUESTS.saturating_sub(self.sent.get())
    }

    /// `None` when no model is configured.
    pub fn model(&self) -> Result<Option<Model>> {
        Model::new(&self.settings, self.http.clone(), self.clock.clone())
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

impl Deref for Ctx {
    type Target = Ports;

    fn deref(&self) -> &Ports {
        &self.ports
    }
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
