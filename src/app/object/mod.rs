//! A Durable Object, as the app sees it: an address, a database, calls in and a queue of jobs.

mod address;
mod call;
mod db;
mod job;
mod queue;
mod runner;

use std::ops::Deref;
use std::rc::Rc;

pub use self::address::Address;
pub use self::call::{Call, CallKind};
pub use self::db::{Db, Json, Param, Schema, Storage};
pub use self::job::{Job, JobKind, Order, Step, TaskId, Turn};
pub use self::queue::{Enqueue, Task, TaskStatus};
pub use self::runner::on_alarm;
use super::{Ctx, router};
use crate::error::{Error, Result};
use crate::ports::{Body, Request, Response};

#[derive(Clone)]
pub struct Object {
    pub ctx: Ctx,
    pub address: Address,
    storage: Rc<Storage>,
}

impl Object {
    /// This object's database, with `schema` up to date.
    pub fn db(&self, schema: &Schema) -> Result<Db> {
        self.storage.open(schema)
    }
}

impl Deref for Object {
    type Target = Ctx;

    fn deref(&self) -> &Ctx {
        &self.ctx
    }
}

/// Serves a request to an object: a call, or a route that the front Worker has admitted.
pub async fn on_request(
    ctx: Ctx,
    storage: Rc<Storage>,
    head: Request,
    body: &mut dyn Body,
) -> Response {
    let address =
        head.headers.get(address::HEADER).and_then(|json| serde_json::from_str(json).ok());
    let Some(address) = address else {
        return router::problem(&ctx, &Error::internal("A request to an object names no address."));
    };
    let object = Object { ctx, address, storage };
    match head.headers.get(call::HEADER) {
        Some(name) => call::serve(object, name, body).await,
        None => router::serve_admitted(object, head, body).await,
    }
}
