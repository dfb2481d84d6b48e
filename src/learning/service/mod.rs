//! Learning's routes, jobs and tables, all in the repository's object.

mod advisor;
mod backlog;
mod changes;
mod comments;
mod fill;
mod reports;
mod store;
mod training;

pub use self::advisor::advise;
pub use self::backlog::lacking_labels;
pub use self::changes::{confirm, note_conversation, note_ours};
pub use self::reports::{insights, report};
use crate::runtime::{CallKind, Feature, Handler, JobKind, ListenerKind, Route};

pub const FEATURE: Feature = Feature {
    routes: &[
        Route::get(
            "/repos/{owner}/{repo}/learning",
            Handler::Repository(|object, _| Box::pin(reports::serve(object))),
        ),
        Route::get(
            "/repos/{owner}/{repo}/issues/{number}/suggestions",
            Handler::Repository(|object, incoming| Box::pin(advisor::serve(object, incoming))),
        ),
    ],
    calls: &[
        CallKind::of::<advisor::Advise>(),
        CallKind::of::<changes::NoteOurs>(),
        CallKind::of::<changes::Relabelled>(),
        CallKind::of::<reports::GetInsights>(),
        CallKind::of::<reports::GetReport>(),
    ],
    jobs: &[
        JobKind::of::<changes::ForgetIssue>(),
        JobKind::of::<changes::Relabelled>(),
        JobKind::of::<changes::RenameLabel>(),
        JobKind::of::<comments::NoteRequests>(),
        JobKind::of::<fill::StorePage>(),
        JobKind::of::<training::Train>(),
    ],
    listeners: &[
        ListenerKind::of::<fill::StorePage>(),
        ListenerKind::of::<comments::NoteRequests>(),
    ],
    events: &["issues", "label"],
    on_event: changes::on_event,
    ..Feature::NONE
};
