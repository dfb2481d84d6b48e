//! The inbox's routes, jobs and table.

mod act;
mod index;
mod list;
mod routes;
mod show;
mod survey;

pub use self::act::{Press, Pressed};
pub use self::index::{InboxNote, ReadInbox, RepoInbox, expire, forget, oldest};
pub use self::list::{InboxPage, InboxPlace, InboxQuery, ListedEntry, list};
pub use self::show::{ShowEntry, recheck};
pub use self::survey::{Surveyed, survey};
use crate::runtime::{Access, CallKind, Feature, Handler, JobKind, Route};

pub const FEATURE: Feature = Feature {
    routes: &[
        Route::get(
            "/repos/{owner}/{repo}/inbox",
            Handler::Repository(|object, it| Box::pin(routes::serve_inbox(object, it))),
        )
        .access(Access::Reader),
        Route::get(
            "/repos/{owner}/{repo}/issues/{number}/brief",
            Handler::Thread(|object, it| Box::pin(routes::serve_brief(object, it))),
        )
        .access(Access::Reader),
    ],
    calls: &[
        CallKind::of::<Press>(),
        CallKind::of::<ReadInbox>(),
        CallKind::of::<ShowEntry>(),
        CallKind::of::<index::ReadCandidate>(),
        CallKind::of::<index::ReadNote>(),
        CallKind::of::<index::Rerank>(),
    ],
    jobs: &[
        JobKind::of::<act::AddLabels>(),
        JobKind::of::<index::FillInbox>(),
        JobKind::of::<show::Recheck>(),
        JobKind::of::<survey::Survey>(),
    ],
    ..Feature::NONE
};
