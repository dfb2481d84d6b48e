//! The table of an object's jobs: putting them in, listing them, and setting the alarm.

use std::rc::Rc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::order::Key;
use super::{Call, Ctx, Json, Object, Order, Schema, Storage};
use crate::error::{Error, Result};
use crate::time::Timestamp;

/// Unique within one object.
pub type TaskId = i64;

/// `due_at` is when a live task runs next, and when a finished or parked one is forgotten.
/// `AUTOINCREMENT` would cost a write for each event, so an id may be used again after that.
pub(super) const SCHEMA: Schema = Schema {
    name: "queue",
    migrations: &["CREATE TABLE tasks (
        id INTEGER PRIMARY KEY,
        kind TEXT NOT NULL,
        lane TEXT NOT NULL,
        key TEXT,
        address TEXT NOT NULL,
        job TEXT,
        progress TEXT,
        status TEXT NOT NULL DEFAULT 'waiting',
        received_at INTEGER NOT NULL,
        due_at INTEGER NOT NULL,
        failures INTEGER NOT NULL DEFAULT 0,
        crashes INTEGER NOT NULL DEFAULT 0,
        cause TEXT
    )"],
};

/// Live tasks that no other task of their lane holds back.
pub(super) const UNBLOCKED: &str = "(status = 'started' OR (status = 'waiting'
    AND lane NOT IN (SELECT lane FROM tasks WHERE status = 'started')))";

/// A day longer than GitHub can redeliver.
pub(super) const KEEP_DONE: Duration = Duration::from_hours(8 * 24);
pub(super) const KEEP_PARKED: Duration = Duration::from_hours(30 * 24);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TaskStatus {
    Waiting,
    Started,
    Parked,
    Done,
}

/// A job in the queue, as an operator sees it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct TaskSummary {
    pub id: String,
    pub kind: String,
    pub status: TaskStatus,
    pub received_at: Timestamp,
    /// Absent for a parked one.
    pub due_at: Option<Timestamp>,
    pub failures: u32,
    /// Why its last try failed.
    pub cause: Option<String>,
}

/// Stores orders, all or none. The reply is the id of each, or of the earlier one with its key.
#[derive(Serialize, Deserialize)]
pub struct Enqueue(pub Vec<Order>);

impl Call for Enqueue {
    const NAME: &str = "queue.enqueue";
    type Reply = Vec<TaskId>;

    async fn run(self, object: &Object) -> Result<Vec<TaskId>> {
        object.enqueue_all(&self.0).await
    }
}

impl Ctx {
    /// Queues a job in another object.
    pub async fn submit(&self, order: Order) -> Result<()> {
        self.call(&order.to.clone(), &Enqueue(vec![order])).await.map(drop)
    }
}

impl Object {
    /// Queues a job in this object, in one commit with the statements just before.
    pub async fn enqueue(&self, order: Order) -> Result<TaskId> {
        let id = self.insert(&order)?;
        arm(&self.storage).await?;
        Ok(id)
    }

    pub(super) async fn enqueue_all(&self, orders: &[Order]) -> Result<Vec<TaskId>> {
        let ids = orders.iter().map(|order| self.insert(order)).collect::<Result<_>>()?;
        arm(&self.storage).await?;
        Ok(ids)
    }

    /// Every job that has not finished, oldest first.
    pub fn tasks(&self) -> Result<Vec<TaskSummary>> {
        self.db(&SCHEMA)?.rows(
            "SELECT CAST(id AS TEXT), kind, status, received_at, iif(status = 'parked', NULL, due_at),
                    failures, cause
             FROM tasks WHERE status != 'done' ORDER BY id",
            &[],
        )
    }

    /// Starts a parked job over, or ends the pause of one that has failed and is to try again.
    pub async fn retry(&self, id: TaskId) -> Result<()> {
        let hurried: Vec<(TaskId,)> = self.db(&SCHEMA)?.rows(
            "UPDATE tasks SET due_at = ? WHERE id = ? AND status = 'started' AND failures > 0 RETURNING id",
            &[&self.ctx.now(), &id],
        )?;
        match hurried.len() + self.revive(Some(id)).await? {
            0 => Err(Error::NotFound(format!("No parked event here has the id {id}."))),
            _ => Ok(()),
        }
    }

    /// Starts one parked job over, or all, and gives how many. Saved progress is dropped, since
    /// the world has moved on.
    pub(super) async fn revive(&self, id: Option<TaskId>) -> Result<usize> {
        let revived: Vec<(TaskId,)> = self.db(&SCHEMA)?.rows(
            "UPDATE tasks SET status = 'waiting', due_at = ?, progress = NULL, failures = 0, crashes = 0
             WHERE id = coalesce(?, id) AND status = 'parked' RETURNING id",
            &[&self.ctx.now(), &id],
        )?;
        arm(&self.storage).await.map(|()| revived.len())
    }

    fn insert(&self, order: &Order) -> Result<TaskId> {
        let (db, now) = (self.db(&SCHEMA)?, self.ctx.now());
        let key = order.key.as_ref().map(|(Key::Once(key) | Key::Replacing(key))| key);
        let is_replacing = matches!(order.key, Some(Key::Replacing(_)));
        if is_replacing {
            db.execute(
                "DELETE FROM tasks WHERE key = ? AND status IN ('waiting', 'done')",
                &[&key],
            )?;
        }
        let once = if is_replacing { None } else { key };
        let due_at = order.not_before.unwrap_or(now);
        let inserted = db.value(
            "INSERT INTO tasks (kind, lane, key, address, job, received_at, due_at)
             SELECT ?, ?, ?, ?, ?, ?, ? WHERE NOT EXISTS (SELECT 1 FROM tasks WHERE key = ?)
             RETURNING id",
            &[
                &order.kind,
                &order.lane,
                &key,
                &Json(&order.to),
                &Json(&order.job),
                &now,
                &due_at,
                &once,
            ],
        )?;
        let Some(id) = inserted else {
            let earlier = db.value("SELECT id FROM tasks WHERE key = ?", &[&once])?;
            return earlier.ok_or_else(|| Error::internal("The queue gave no id."));
        };
        // Only the mark keeps a running task from being replaced.
        if !is_replacing {
            self.storage.untried.borrow_mut().insert(id);
        }
        Ok(id)
    }
}

/// Sets the alarm for the next thing to run or to forget.
pub(super) async fn arm(storage: &Rc<Storage>) -> Result<()> {
    if storage.is_stepping.get() || storage.is_blank() {
        return Ok(());
    }
    storage.set_alarm(next_alarm(storage)?).await
}

pub(super) fn next_alarm(storage: &Rc<Storage>) -> Result<Option<Timestamp>> {
    // Any alarm forgets finished jobs, so they need one of their own only when no other is to come.
    let sql = format!(
        "SELECT coalesce(
            (SELECT min(due_at) FROM tasks WHERE status = 'parked' OR {UNBLOCKED}),
            (SELECT max(due_at) FROM tasks))"
    );
    storage.open(&SCHEMA)?.value(&sql, &[])
}
