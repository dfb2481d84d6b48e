//! What has been going on, gathered where the dashboard can list it.
//!
//! Records stay in their thread's object. From its alarm a thread sends a summary to its
//! repository's object, and once a day a repository signs in with the directory.

mod directory;
mod ledger;
mod listeners;
mod summary;
mod sums;

pub use self::directory::Repositories;
pub use self::ledger::{Conversations, KEEP_DAYS, Listed, Pulls, Tally};
use self::listeners::{NoteConversation, NotePull};
pub use self::summary::{Status, Summary, Totals, is_draft};
use crate::error::Result;
use crate::runtime::{Address, CallKind, Feature, JobKind, ListenerKind, Object};

pub const FEATURE: Feature = Feature {
    calls: &[
        CallKind::of::<directory::Enter>(),
        CallKind::of::<directory::Leave>(),
        CallKind::of::<Repositories>(),
        CallKind::of::<ledger::Note>(),
        CallKind::of::<ledger::Forget>(),
        CallKind::of::<Conversations>(),
        CallKind::of::<Pulls>(),
        CallKind::of::<Tally>(),
    ],
    jobs: &[
        JobKind::of::<ledger::Expire>(),
        JobKind::of::<NoteConversation>(),
        JobKind::of::<NotePull>(),
    ],
    listeners: &[ListenerKind::of::<NoteConversation>(), ListenerKind::of::<NotePull>()],
    on_purge: Some(|object| Box::pin(on_purge(object))),
    ..Feature::NONE
};

async fn on_purge(object: Object) -> Result<()> {
    match &object.address {
        Address::Thread(thread) => {
            object
                .ctx
                .call(&Address::repository(&thread.repo), &ledger::Forget(thread.number))
                .await
        }
        Address::Repository(repo) => {
            object.ctx.call(&Address::Directory, &directory::Leave(repo.id)).await
        }
        _ => Ok(()),
    }
}
