//! The Worker as a whole: the features that it was handed, behind its entry points.

use std::any::Any;
use std::rc::Rc;

use futures::future::LocalBoxFuture;
use serde_json::json;

use super::context::Registry;
use super::router::{self, Buffered};
use super::vacancy::{self, OpenRequest};
use super::{
    Address, Ctx, Disposition, Feature, Object, Order, Ports, Route, Storage, account, address,
    call, decoding, events, post_once, purge, recovery, relatives, relay, runner, wake, webhook,
    workers_ai,
};
use crate::error::{Error, Result};
use crate::github::webhook::Event;
use crate::ports::{Body, Request, Response};
use crate::settings::Settings;

const BEFORE_FEATURES: &[Feature] = &[
    webhook::FEATURE,
    account::FEATURE,
    post_once::FEATURE,
    relatives::FEATURE,
    relay::FEATURE,
    wake::FEATURE,
    events::FEATURE,
    recovery::FEATURE,
    workers_ai::FEATURE,
    decoding::FEATURE,
];
/// A purge is queued last, so that it also wipes what the same event's other jobs store.
const AFTER_FEATURES: &[Feature] = &[purge::FEATURE];

pub struct App {
    features: &'static [Feature],
}

impl App {
    pub const fn new(features: &'static [Feature]) -> Self {
        Self { features }
    }

    /// With the runtime's own.
    pub fn features(&self) -> impl Iterator<Item = &'static Feature> + Clone + use<> {
        [BEFORE_FEATURES, self.features, AFTER_FEATURES].into_iter().flatten()
    }

    pub fn routes(&self) -> impl Iterator<Item = &'static Route> + Clone + use<> {
        self.features().flat_map(|feature| feature.routes)
    }

    /// For one invocation.
    pub fn ctx(&'static self, ports: Ports) -> Ctx {
        Ctx::new(ports, self)
    }

    /// Serves a request to the front Worker.
    pub async fn on_request(&self, ctx: Ctx, head: Request, body: &mut dyn Body) -> Response {
        match router::find(self.routes(), &head) {
            Ok(route) => router::serve(ctx, route, head, body).await,
            Err(refusal) => refusal,
        }
    }

    /// Serves a request to an object: a call, or a route that the front Worker has admitted.
    pub async fn on_object_request(
        &self,
        ctx: Ctx,
        storage: Rc<Storage>,
        head: Request,
        body: &mut dyn Body,
    ) -> Response {
        let header = head.headers.get(address::HEADER);
        let Some(address) = header.and_then(|json| serde_json::from_str(json).ok()) else {
            let error = Error::internal("A request to an object names no address.");
            return router::problem(&ctx, &error);
        };
        let object = Object::new(ctx, address, storage);
        let open = OpenRequest::new(&object.storage);
        let response = self.serve_in(object.clone(), head, body).await;
        drop(open);
        // Reading a thread that we know nothing of makes its tables.
        if !object.storage.is_stepping.get()
            && let Err(error) = vacancy::wipe_if_vacant(&object).await
        {
            object.ctx.log("wipe_failed", json!({ "cause": error.to_string() }));
        }
        response
    }

    async fn serve_in(&self, object: Object, head: Request, body: &mut dyn Body) -> Response {
        if let Some(name) = head.headers.get(address::CALL_HEADER) {
            let calls = self.features().flat_map(|feature| feature.calls);
            return call::serve(object, calls, name, body).await;
        }
        match router::find(self.routes(), &head) {
            Ok(route) => router::serve_admitted(object, route, head, body).await,
            Err(refusal) => refusal,
        }
    }

    /// The cron trigger.
    pub async fn on_schedule(&self, ctx: &Ctx) -> Result<()> {
        ctx.heartbeat().await?;
        recovery::start(ctx).await
    }

    pub async fn on_alarm(&self, ctx: Ctx, storage: Rc<Storage>) -> Result<()> {
        runner::on_alarm(ctx, storage, &self.features().collect::<Vec<_>>()).await
    }
}

impl Registry for App {
    fn events(&self) -> Vec<&'static str> {
        self.features().flat_map(|feature| feature.events).copied().collect()
    }

    fn on_event(&self, event: &Event, settings: &Settings) -> Vec<Disposition> {
        let subscribed = self.features().filter(|it| it.events.contains(&event.name.as_str()));
        subscribed
            .filter(|it| (it.is_on)(settings))
            .map(|feature| (feature.on_event)(event))
            .collect()
    }

    fn on_outcome(&self, outcome: &dyn Any, address: &Address, settings: &Settings) -> Vec<Order> {
        let listeners = self.features().flat_map(|feature| feature.listeners);
        listeners.filter_map(|listener| (listener.order)(outcome, address, settings)).collect()
    }

    fn dispatch(&self, ctx: Ctx, mut request: Request) -> LocalBoxFuture<'_, Response> {
        Box::pin(async move {
            let mut body = Buffered::new(&ctx, std::mem::take(&mut request.body));
            self.on_request(ctx, request, &mut body).await
        })
    }
}
