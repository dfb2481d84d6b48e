//! Wipes what we hold on an issue, a repository or an installation once it is gone.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::relatives::{self, Relation};
use super::{Address, Disposition, Feature, Job, JobKind, Object, Order, Step, Task};
use crate::error::Result;
use crate::github::webhook::Event;
use crate::time::{HOUR, SECOND};

pub const FEATURE: Feature = Feature {
    jobs: &[JobKind::of::<Purge>()],
    events: &["issues", "repository", "installation", "installation_repositories"],
    on_event,
    ..Feature::NONE
};

pub const KIND: &str = "purge";
/// How long a parent waits for its members to be wiped. A step lasts 15 minutes at most.
const PATIENCE: Duration = HOUR;

fn on_event(event: &Event) -> Disposition {
    let gone: Vec<Address> = match (event.name.as_str(), event.action.as_str()) {
        ("issues", "deleted" | "transferred") => {
            event.thread().map(Address::Thread).into_iter().collect()
        }
        ("repository", "deleted") => event.repo().map(Address::Repository).into_iter().collect(),
        ("installation", "deleted") => {
            event.installation.iter().map(|it| Address::Account(Some(it.id))).collect()
        }
        ("installation_repositories", "removed") => event
            .repositories_removed
            .iter()
            .map(|it| Address::Repository(event.repo_of(it)))
            .collect(),
        _ => return Disposition::Pass,
    };
    Disposition::Work(gone.into_iter().map(|address| Order::new(address, &Purge)).collect())
}

/// Has every feature remove what `object` left in others, and then drops all that it stores.
pub async fn wipe(object: &Object, features: &[&Feature]) -> Result<()> {
    for hook in features.iter().filter_map(|feature| feature.on_purge) {
        hook(object.clone()).await?;
    }
    relatives::resign(object).await?;
    object.storage.wipe().await
}

/// Its progress is the name of the last member that it was passed on to.
#[derive(Serialize, Deserialize)]
struct Purge;

impl Job for Purge {
    const KIND: &str = KIND;

    async fn run(self, task: &Task) -> Result<Step> {
        let members = |after: &str| relatives::page(&task.object, Relation::Member, after);
        let untold = members(&task.progress::<String>()?.unwrap_or_default())?;
        if let Some(last) = untold.last() {
            for member in &untold {
                task.ctx().submit(Order::new(member.clone(), &Purge).replacing("")).await?;
            }
            return task.save(&last.name().name).map(|()| Step::Continue);
        }
        // A member in mid-step may still write to this object, which therefore goes last.
        let (now, remaining) = (task.ctx().now(), members("")?);
        let waited = now.since(task.received_at);
        if remaining.is_empty() || waited >= PATIENCE {
            return Ok(Step::Wipe);
        }
        Ok(Step::Defer(now + waited.max(SECOND)))
    }
}
