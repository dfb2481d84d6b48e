//! What a feature adds to the Worker.

use super::{CallKind, Disposition, JobKind, ListenerKind, Object, Pending, Route};
use crate::github::webhook::Event;
use crate::settings::Settings;

pub struct Feature {
    pub routes: &'static [Route],
    pub calls: &'static [CallKind],
    pub jobs: &'static [JobKind],
    /// Its jobs that follow from other features' outcomes. Each also stands in `jobs`.
    pub listeners: &'static [ListenerKind],
    /// The values of `X-GitHub-Event` for which `on_event` is asked.
    pub events: &'static [&'static str],
    /// Whether `on_event` is asked at all, so that a feature that is not set up costs no job.
    pub is_on: fn(&Settings) -> bool,
    /// Runs in the front Worker, before the acknowledgement, so it only sorts.
    pub on_event: fn(&Event) -> Disposition,
    /// Runs in an object that is about to be wiped, to remove what it left in others.
    pub on_purge: Option<fn(Object) -> Pending<()>>,
}

impl Feature {
    pub const NONE: Self = Self {
        routes: &[],
        calls: &[],
        jobs: &[],
        listeners: &[],
        events: &[],
        is_on: |_| true,
        on_event: |_| Disposition::Pass,
        on_purge: None,
    };
}
