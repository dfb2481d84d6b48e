//! What has been going on, gathered where the dashboard can list it.
//!
//! Records stay in their thread's object. From its alarm a thread sends a summary to its
//! repository's object, and once a day a repository signs in with the directory.

mod directory;
mod ledger;
mod summary;
mod sums;

use serde_json::json;

pub use self::directory::Repositories;
pub use self::ledger::{Conversations, KEEP_DAYS, Listed, Pulls, Tally};
pub use self::summary::{Status, Summary, Totals, is_draft};
use super::object::TaskStatus;
use super::{Address, CallKind, Feature, JobKind, Object};
use crate::error::Result;
use crate::triage::record::RunRecord;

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
    jobs: &[JobKind::of::<ledger::Expire>()],
    on_purge: Some(|object| Box::pin(on_purge(object))),
    ..Feature::NONE
};

/// Sums up all of an issue's `runs`, oldest first. An empty `title` keeps the earlier one.
pub async fn note_conversation(object: &Object, title: &str, runs: &[RunRecord]) {
    let is_parked = object
        .tasks()
        .is_ok_and(|tasks| tasks.iter().any(|task| task.status == TaskStatus::Parked));
    note(object, Some(Summary::of(title, runs, is_parked))).await;
}

/// Lists a pull request among those that have response jobs.
pub async fn note_responses(object: &Object) {
    note(object, None).await;
}

/// A failure is only logged: it must not hold up a reply, and the next note makes up for it.
async fn note(object: &Object, summary: Option<Summary>) {
    let send = async {
        let thread = object.address.as_thread()?;
        object
            .call(
                &Address::repository(&thread.repo),
                &ledger::Note { number: thread.number, summary },
            )
            .await
    };
    if let Err(error) = send.await {
        object.log(
            "note_failed",
            json!({ "object": object.address.name().name, "cause": error.to_string() }),
        );
    }
}

async fn on_purge(object: Object) -> Result<()> {
    match &object.address {
        Address::Thread(thread) => {
            object.call(&Address::repository(&thread.repo), &ledger::Forget(thread.number)).await
        }
        Address::Repository(repo) => {
            object.call(&Address::Directory, &directory::Leave(repo.id)).await
        }
        _ => Ok(()),
    }
}
