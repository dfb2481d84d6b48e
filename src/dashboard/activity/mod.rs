//! What has been going on, gathered where the dashboard can list it.
//!
//! Records stay in their thread's object. From its alarm a thread sends a summary to its
//! repository's object, and once a day a repository signs in with the directory.

mod directory;
mod facts;
mod ledger;
mod listeners;
mod summary;
mod sums;

pub use self::directory::ListRepositories;
pub use self::ledger::{KEEP_DAYS, ListConversations, ListPulls, ListedIssue, SumUp};
use self::listeners::{NoteConversation, NotePull};
pub use self::summary::{IssueStatus, IssueSummary, Totals};
use crate::error::Result;
use crate::github::webhook::Event;
use crate::runtime::{
    Address, CallKind, Disposition, Feature, JobKind, ListenerKind, Object, Order,
};

pub const FEATURE: Feature = Feature {
    calls: &[
        CallKind::of::<directory::EnterDirectory>(),
        CallKind::of::<directory::LeaveDirectory>(),
        CallKind::of::<ListRepositories>(),
        CallKind::of::<ledger::NoteActivity>(),
        CallKind::of::<ledger::ForgetActivity>(),
        CallKind::of::<ListConversations>(),
        CallKind::of::<ListPulls>(),
        CallKind::of::<SumUp>(),
    ],
    jobs: &[
        JobKind::of::<ledger::ExpireActivity>(),
        JobKind::of::<NoteConversation>(),
        JobKind::of::<NotePull>(),
        JobKind::of::<ledger::Relist>(),
    ],
    listeners: &[
        ListenerKind::of::<NoteConversation>(),
        ListenerKind::of::<NotePull>(),
        ListenerKind::of::<ledger::Relist>(),
    ],
    events: &["repository"],
    on_event,
    on_purge: Some(|object| Box::pin(on_purge(object))),
    ..Feature::NONE
};

fn on_event(event: &Event) -> Disposition {
    match (event.repo(), event.action.as_str()) {
        (Some(repo), "renamed" | "transferred") => {
            Disposition::Work(vec![Order::new(Address::Repository(repo), &ledger::Relist)])
        }
        _ => Disposition::Pass,
    }
}

async fn on_purge(object: Object) -> Result<()> {
    match &object.address {
        Address::Thread(thread) => {
            object
                .ctx
                .call(&Address::repository(&thread.repo), &ledger::ForgetActivity(thread.number))
                .await
        }
        Address::Repository(repo) => {
            object.ctx.call(&Address::Directory, &directory::LeaveDirectory(repo.id)).await
        }
        _ => Ok(()),
    }
}
