//! Wipes what we hold on an issue, a repository or an installation once it is gone.
//!
//! Objects cannot be listed, so each enrols with its parent before its first job.

use serde::{Deserialize, Serialize};

use super::{
    Address, Call, CallKind, Disposition, Feature, Job, JobKind, Json, Object, Order, Schema, Step,
    Task,
};
use crate::error::Result;
use crate::github::webhook::Event;

pub const FEATURE: Feature = Feature {
    calls: &[CallKind::of::<Enrol>(), CallKind::of::<Resign>()],
    jobs: &[JobKind::of::<Purge>()],
    events: &["issues", "repository", "installation", "installation_repositories"],
    on_event,
    ..Feature::NONE
};

pub const KIND: &str = "purge";
const MEMBERS_PER_STEP: usize = 100;

const SCHEMA: Schema = Schema {
    name: "purge",
    migrations: &["CREATE TABLE relatives (
        role TEXT NOT NULL, name TEXT NOT NULL, address TEXT NOT NULL, PRIMARY KEY (role, name)
    ) WITHOUT ROWID"],
};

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

/// Makes sure that this object's parent knows of it.
pub async fn enrol(object: &Object) -> Result<()> {
    let parent = match &object.address {
        Address::Thread(thread) => Address::repository(&thread.repo),
        Address::Repository(repo) if repo.installation.is_some() => {
            Address::Account(repo.installation)
        }
        _ => return Ok(()),
    };
    let known = "SELECT 1 FROM relatives WHERE role = 'parent' AND name = ?";
    if object.db(&SCHEMA)?.value::<u8>(known, &[&parent.name().name])?.is_none() {
        object.ctx.call(&parent, &Enrol(object.address.clone())).await?;
        remember(object, "parent", &parent)?;
    }
    Ok(())
}

/// Has every feature remove what `object` left in others, and then drops all that it stores.
pub async fn wipe(object: &Object, features: &[&Feature]) -> Result<()> {
    for hook in features.iter().filter_map(|feature| feature.on_purge) {
        hook(object.clone()).await?;
    }
    let sql = "SELECT address FROM relatives WHERE role = 'parent'";
    for (Json(parent),) in object.db(&SCHEMA)?.rows::<(Json<Address>,)>(sql, &[])? {
        object.ctx.call(&parent, &Resign(object.address.name().name)).await?;
    }
    object.storage.wipe().await
}

fn remember(object: &Object, role: &str, relative: &Address) -> Result<()> {
    let name = relative.name().name;
    object
        .db(&SCHEMA)?
        .execute("REPLACE INTO relatives VALUES (?, ?, ?)", &[&role, &name, &Json(relative)])
}

#[derive(Serialize, Deserialize)]
struct Enrol(Address);

impl Call for Enrol {
    const NAME: &str = "purge.enrol";
    type Reply = ();

    async fn run(self, object: &Object) -> Result<()> {
        remember(object, "member", &self.0)?;
        enrol(object).await
    }
}

/// Takes a member off its parent's list, by its object's name.
#[derive(Serialize, Deserialize)]
struct Resign(String);

impl Call for Resign {
    const NAME: &str = "purge.resign";
    type Reply = ();

    async fn run(self, object: &Object) -> Result<()> {
        let sql = "DELETE FROM relatives WHERE role = 'member' AND name = ?";
        object.db(&SCHEMA)?.execute(sql, &[&self.0])
    }
}

#[derive(Serialize, Deserialize)]
struct Purge;

impl Job for Purge {
    const KIND: &str = KIND;

    async fn run(self, task: &Task) -> Result<Step> {
        let db = task.object.db(&SCHEMA)?;
        let members: Vec<(String, Json<Address>)> = db.rows(
            "SELECT name, address FROM relatives WHERE role = 'member' LIMIT ?",
            &[&MEMBERS_PER_STEP],
        )?;
        if members.is_empty() {
            return Ok(Step::Wipe);
        }
        for (name, Json(member)) in members {
            task.ctx().submit(Order::new(member, &Purge)).await?;
            Resign(name).run(&task.object).await?;
        }
        Ok(Step::Continue)
    }
}
