//! Listens to triage, and delivers from an outbox: one object for each service, so that a service
//! that fails or hangs holds up only itself.
//!
//! A queued delivery holds ids alone. It reads the issue, its records and the configuration when
//! it runs, so a late one never sends what was since deleted or switched off.

pub mod clients;
mod deliver;
mod error_logs;
mod ledger;
mod listen;
pub mod outbox;
mod tickets;
mod weekly;

pub use self::deliver::ListFailed;
pub use self::error_logs::error_history;
use self::listen::{RequestTicket, RouteIssue};
use crate::runtime::{CallKind, Feature, JobKind, ListenerKind};

pub const FEATURE: Feature = Feature {
    calls: &[
        CallKind::of::<ListFailed>(),
        CallKind::of::<ledger::ReadDelivered>(),
        CallKind::of::<ledger::WriteDelivered>(),
        CallKind::of::<ledger::ForgetDelivered>(),
    ],
    jobs: &[
        JobKind::of::<RouteIssue>(),
        JobKind::of::<RequestTicket>(),
        JobKind::of::<deliver::Deliver>(),
        JobKind::of::<weekly::SendDigest>(),
    ],
    listeners: &[ListenerKind::of::<RouteIssue>()],
    events: &["issue_comment"],
    on_event: listen::on_comment,
    on_purge: Some(|object| Box::pin(ledger::on_purge(object))),
    ..Feature::NONE
};

/// A maintainer's label can make an issue match a rule. It costs a job, so only with a service.
pub const ON_LABELS: Feature = Feature {
    is_on: clients::has_targets,
    events: &["issues"],
    on_event: listen::on_label,
    ..Feature::NONE
};
