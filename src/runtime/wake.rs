//! Wakes the objects whose alarms were lost while nothing could be written.
//!
//! With the Free plan's daily rows or requests spent, an object cannot set an alarm, and Cloudflare
//! gives up on a failing one after six tries. The cron trigger fails for as long, so a gap in its
//! runs shows that this has happened.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::relatives::{self, Relation};
use super::{
    Address, Call, CallKind, Ctx, Feature, Job, JobKind, Object, Order, Schema, Step, Task,
    TaskStatus, queue,
};
use crate::error::Result;
use crate::time::Timestamp;

pub const FEATURE: Feature = Feature {
    calls: &[CallKind::of::<WakeThread>()],
    jobs: &[JobKind::of::<Heartbeat>(), JobKind::of::<WakeMembers>()],
    ..Feature::NONE
};

/// The trigger runs every 15 minutes, so a longer gap means that a run was missed.
const LONGEST_GAP: Duration = Duration::from_mins(25);

const SCHEMA: Schema = Schema {
    name: "heartbeat",
    migrations: &[
        "CREATE TABLE heartbeat (id INTEGER PRIMARY KEY CHECK (id = 1), at INTEGER NOT NULL)",
    ],
};

impl Ctx {
    /// Notes that objects can be written to, and has them woken if for a while they could not.
    pub async fn heartbeat(&self) -> Result<()> {
        self.submit(Order::new(Address::Account(None), &Heartbeat).replacing("next")).await
    }
}

#[derive(Serialize, Deserialize)]
struct Heartbeat;

impl Job for Heartbeat {
    const KIND: &str = "wake.heartbeat";

    async fn run(self, Task { object, .. }: &Task) -> Result<Step> {
        let (db, now) = (object.db(&SCHEMA)?, object.ctx.now());
        let last: Option<Timestamp> = db.value("SELECT at FROM heartbeat", &[])?;
        if last.is_none_or(|last| now.since(last) > LONGEST_GAP) {
            object.enqueue(Order::new(object.address.clone(), &WakeMembers).replacing("")).await?;
        }
        db.execute("REPLACE INTO heartbeat VALUES (1, ?)", &[&now]).map(|()| Step::Done)
    }
}

/// Its progress is the name of the last member that was woken.
#[derive(Serialize, Deserialize)]
struct WakeMembers;

impl Job for WakeMembers {
    const KIND: &str = "wake.members";

    async fn run(self, task: &Task) -> Result<Step> {
        let after: String = task.progress()?.unwrap_or_default();
        let members = relatives::page(&task.object, Relation::Member, &after)?;
        let Some(last) = members.last() else { return Ok(Step::Done) };
        for member in &members {
            if !matches!(member, Address::Thread(_)) {
                task.ctx().submit(Order::new(member.clone(), &Self).replacing("")).await?;
            } else if task.ctx().call(member, &WakeThread).await? {
                relatives::remember(&task.object, Relation::Parked, member)?;
            }
        }
        task.save(&last.name().name).map(|()| Step::Continue)
    }
}

/// Writes only if a job is overdue. The reply is whether one is parked, which the repository may
/// not have heard either.
#[derive(Serialize, Deserialize)]
struct WakeThread;

impl Call for WakeThread {
    const NAME: &str = "wake.thread";
    type Reply = bool;

    async fn run(self, object: &Object) -> Result<bool> {
        if queue::next_alarm(&object.storage)?.is_some_and(|at| at <= object.ctx.now()) {
            object.storage.alarm.set(None);
            queue::arm(&object.storage).await?;
        }
        Ok(object.tasks()?.iter().any(|task| task.status == TaskStatus::Parked))
    }
}
