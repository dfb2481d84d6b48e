//! Routes and jobs: gather facts, let a pure module decide, apply the decision.
//!
//! Each feature lists what it adds in one [`Feature`]; the plumbing knows nothing else of it.

pub mod activity;
pub mod dashboard;
mod doctor;
pub mod mcp;
pub mod profile;
pub mod prompt;
pub mod research;
pub mod responses;
pub mod triage;

pub mod account;
mod context;
pub mod events;
pub mod object;
pub mod post_once;
mod purge;
pub mod recovery;
mod relay;
pub mod router;
mod webhook;

use futures::future::LocalBoxFuture;

pub use self::context::{Ctx, Ports};
pub use self::object::{
    Address, Call, CallKind, Db, Job, JobKind, Json, Object, Order, Param, Schema, Step, TaskId,
    Turn,
};
pub use self::router::{Access, Caller, Handler, Incoming, Route};
pub use self::webhook::Reaction;
use crate::error::Result;
use crate::github::webhook::Event;

/// A boxed `async fn`, so that it can stand in a constant.
pub type Pending<T> = LocalBoxFuture<'static, Result<T>>;

pub struct Feature {
    pub routes: &'static [Route],
    pub calls: &'static [CallKind],
    pub jobs: &'static [JobKind],
    /// The values of `X-GitHub-Event` for which `on_event` is asked.
    pub events: &'static [&'static str],
    /// Runs in the front Worker, before the acknowledgement, so it only sorts.
    pub on_event: fn(&Event) -> Reaction,
    /// Runs in an object that is about to be wiped, to remove what it left in others.
    pub on_purge: Option<fn(Object) -> Pending<()>>,
}

impl Feature {
    pub const NONE: Self = Self {
        routes: &[],
        calls: &[],
        jobs: &[],
        events: &[],
        on_event: |_| Reaction::Pass,
        on_purge: None,
    };
}

/// For one event, jobs are queued in this order.
pub const FEATURES: &[Feature] = &[
    webhook::FEATURE,
    account::FEATURE,
    post_once::FEATURE,
    relay::FEATURE,
    events::FEATURE,
    recovery::FEATURE,
    profile::FEATURE,
    triage::FEATURE,
    research::FEATURE,
    prompt::FEATURE,
    responses::FEATURE,
    mcp::FEATURE,
    activity::FEATURE,
    dashboard::FEATURE,
    doctor::FEATURE,
    purge::FEATURE,
];
