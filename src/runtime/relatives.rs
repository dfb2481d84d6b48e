//! Which objects belong to which. Cloudflare cannot list objects, so each enrols with its parent
//! before its first job: a thread with its repository, that with its account, and that with the
//! root account.

use serde::{Deserialize, Serialize};

use super::{Address, Call, CallKind, Feature, Json, Object, Schema, queue};
use crate::error::Result;

pub const FEATURE: Feature = Feature {
    calls: &[CallKind::of::<Enrol>(), CallKind::of::<Resign>(), CallKind::of::<NoteParked>()],
    ..Feature::NONE
};

/// Each costs a call to another object, of which an invocation may make a thousand.
const PAGE_SIZE: usize = 100;

const SCHEMA: Schema = Schema {
    name: "purge",
    migrations: &["CREATE TABLE relatives (
        role TEXT NOT NULL, name TEXT NOT NULL, address TEXT NOT NULL, PRIMARY KEY (role, name)
    ) WITHOUT ROWID"],
};

/// What another object is to this one.
#[derive(Clone, Copy, strum::Display)]
#[strum(serialize_all = "snake_case")]
pub enum Relation {
    Parent,
    Member,
    /// A member that had a parked job when we last heard of it.
    Parked,
}

/// A page of the relatives of one kind, in the order of their names, from after the name `after`.
pub fn page(object: &Object, relation: Relation, after: &str) -> Result<Vec<Address>> {
    let sql = "SELECT address FROM relatives WHERE role = ? AND name > ? ORDER BY name LIMIT ?";
    let rows = object.db(&SCHEMA)?.rows(sql, &[&relation.to_string(), &after, &PAGE_SIZE])?;
    Ok(rows.into_iter().map(|(Json(address),)| address).collect())
}

pub fn remember(object: &Object, relation: Relation, relative: &Address) -> Result<()> {
    object.db(&SCHEMA)?.execute(
        "INSERT INTO relatives VALUES (?, ?, ?)
         ON CONFLICT DO UPDATE SET address = excluded.address WHERE address != excluded.address",
        &[&relation.to_string(), &relative.name().name, &Json(relative)],
    )
}

pub fn forget(object: &Object, relation: Relation, name: &str) -> Result<()> {
    let sql = "DELETE FROM relatives WHERE role = ? AND name = ?";
    object.db(&SCHEMA)?.execute(sql, &[&relation.to_string(), &name])
}

/// Makes sure that this object's parent knows of it.
pub async fn enrol(object: &Object) -> Result<()> {
    let parent = match &object.address {
        Address::Thread(_) => return enrol_thread(object).await,
        Address::Repository(repo) => Address::Account(repo.installation),
        Address::Account(Some(_)) => Address::Account(None),
        _ => return Ok(()),
    };
    let known = "SELECT 1 FROM relatives WHERE role = 'parent' AND name = ?";
    if object.db(&SCHEMA)?.value::<u8>(known, &[&parent.name().name])?.is_none() {
        object.ctx.call(&parent, &Enrol(object.address.clone())).await?;
        remember(object, Relation::Parent, &parent)?;
    }
    Ok(())
}

/// A thread has one parent, and spends no rows on noting that: a job that has finished shows it.
async fn enrol_thread(object: &Object) -> Result<()> {
    let is_enrolled = match object.storage.is_enrolled.get() {
        Some(known) => known,
        None => {
            let sql = "SELECT 1 FROM tasks WHERE status = 'done' LIMIT 1";
            object.db(&queue::SCHEMA)?.value::<u8>(sql, &[])?.is_some()
        }
    };
    if !is_enrolled {
        let repository = Address::repository(object.address.as_repo()?);
        object.ctx.call(&repository, &Enrol(object.address.clone())).await?;
    }
    object.storage.is_enrolled.set(Some(true));
    Ok(())
}

/// Takes a thread off its repository's list until its next job, which enrols it again.
pub async fn withdraw(object: &Object) -> Result<()> {
    object.storage.is_enrolled.set(Some(false));
    resign(object).await?;
    // A job that began meanwhile may have enrolled before our resignation arrived.
    if object.storage.is_enrolled.replace(Some(false)) == Some(true) {
        enrol_thread(object).await?;
    }
    Ok(())
}

/// Takes this object off its parents' lists.
pub async fn resign(object: &Object) -> Result<()> {
    let parents = match &object.address {
        Address::Thread(thread) => vec![Address::repository(&thread.repo)],
        _ => page(object, Relation::Parent, "")?,
    };
    for parent in parents {
        object.ctx.call(&parent, &Resign(object.address.name().name)).await?;
    }
    Ok(())
}

/// Tells a thread's repository that the thread has a parked job.
pub async fn note_parked(object: &Object) -> Result<()> {
    let Address::Thread(thread) = &object.address else { return Ok(()) };
    object.ctx.call(&Address::repository(&thread.repo), &NoteParked(object.address.clone())).await
}

#[derive(Serialize, Deserialize)]
struct Enrol(Address);

impl Call for Enrol {
    const NAME: &str = "purge.enrol";
    type Reply = ();

    async fn run(self, object: &Object) -> Result<()> {
        remember(object, Relation::Member, &self.0)?;
        enrol(object).await
    }
}

/// With the name of the member's object.
#[derive(Serialize, Deserialize)]
struct Resign(String);

impl Call for Resign {
    const NAME: &str = "purge.resign";
    type Reply = ();

    async fn run(self, object: &Object) -> Result<()> {
        forget(object, Relation::Member, &self.0)?;
        forget(object, Relation::Parked, &self.0)
    }
}

#[derive(Serialize, Deserialize)]
struct NoteParked(Address);

impl Call for NoteParked {
    const NAME: &str = "queue.note_parked";
    type Reply = ();

    async fn run(self, object: &Object) -> Result<()> {
        remember(object, Relation::Parked, &self.0)
    }
}
