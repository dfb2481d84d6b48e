//! The Research agent: plan, run the tools side by side, and have a model vet what they found.
//!
//! Each tool runs in the repository's object, which holds the indexes, so a turn spends none of
//! its own subrequests on them.

mod agent;
mod allowance;
mod docs_index;
mod fts;
mod issue_index;
mod issue_sync;
mod plan;
mod snapshot;
mod stored;
mod tool;
mod tools;

pub use self::agent::{Investigation, ModelCall, investigate};
use crate::runtime::{CallKind, Feature, Handler, JobKind, ListenerKind, Route};

pub const FEATURE: Feature = Feature {
    routes: &[Route::get(
        "/repos/{owner}/{repo}/issues/{number}/similar",
        Handler::Repository(|object, incoming| Box::pin(tools::issues::serve(object, incoming))),
    )],
    calls: &[
        CallKind::of::<tools::RunTool>(),
        CallKind::of::<issue_sync::Reread>(),
        CallKind::of::<allowance::Draw>(),
    ],
    jobs: &[
        JobKind::of::<issue_sync::FillIssues>(),
        JobKind::of::<issue_sync::IssueChanged>(),
        JobKind::of::<issue_sync::IssueGone>(),
        JobKind::of::<issue_sync::ShareHistory>(),
        JobKind::of::<tools::docs::FillDocs>(),
    ],
    listeners: &[ListenerKind::of::<issue_sync::ShareHistory>()],
    events: &["issues"],
    on_event: issue_sync::on_event,
    ..Feature::NONE
};
