//! The records of an issue's turns: storing, serving, withdrawing and expiring them.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::memory::{LANE, Memory};
use crate::error::Result;
use crate::ids::{CommentId, ThreadRef};
use crate::ports::Response;
use crate::runtime::{Address, Call, Ctx, Job, Json, Object, Order, Schema, Step, Task};
use crate::text::redact::redact;
use crate::time::{DAY, Timestamp};
use crate::triage::record::{self, RunRecord};
use crate::triage::thread::Thread;

const KEEP: Duration = DAY.saturating_mul(30);
const MAX_RUNS: u32 = 200;

const SCHEMA: Schema = Schema {
    name: "triage_runs",
    migrations: &["CREATE TABLE triage_runs (
        id INTEGER PRIMARY KEY, at INTEGER NOT NULL, record TEXT NOT NULL,
        announced INTEGER NOT NULL DEFAULT 0
    )"],
};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct StoredRun {
    pub id: String,
    #[serde(flatten)]
    pub record: RunRecord,
}

/// An issue's records, oldest first.
pub async fn runs(ctx: &Ctx, thread: &ThreadRef) -> Result<Vec<StoredRun>> {
    ctx.call(&Address::thread(thread), &ListRuns).await
}

pub async fn serve(object: Object) -> Result<Response> {
    Response::json(200, &json!({ "runs": select(&object)? }))
}

#[derive(Serialize, Deserialize)]
pub struct ListRuns;

impl Call for ListRuns {
    const NAME: &str = "triage.runs";
    type Reply = Vec<StoredRun>;

    async fn run(self, object: &Object) -> Result<Vec<StoredRun>> {
        select(object)
    }
}

/// The same, from inside the object.
pub fn records(object: &Object) -> Result<Vec<RunRecord>> {
    Ok(select(object)?.into_iter().map(|run| run.record).collect())
}

fn select(object: &Object) -> Result<Vec<StoredRun>> {
    let sql = "SELECT CAST(id AS TEXT), record FROM triage_runs ORDER BY triage_runs.id";
    let rows = object.db(&SCHEMA)?.rows(sql, &[])?;
    Ok(rows.into_iter().map(|(id, Json(record))| StoredRun { id, record }).collect())
}

/// Stores and logs `record`. It awaits nothing, so it commits with the caller's progress.
pub fn store(object: &Object, record: RunRecord) -> Result<()> {
    let millis = object.ctx.now().since(record.at).as_millis() as u64;
    let record = RunRecord { version: record::VERSION, millis, ..record };
    let db = object.db(&SCHEMA)?;
    db.execute(
        "INSERT INTO triage_runs (at, record) VALUES (?, ?)",
        &[&record.at, &Json(&record)],
    )?;
    db.execute(
        "DELETE FROM triage_runs WHERE id <= (SELECT max(id) FROM triage_runs) - ?",
        &[&MAX_RUNS],
    )?;
    let agents = record.agents.iter().map(
        |run| json!({ "agent": run.agent, "by": run.by, "score": run.score, "millis": run.millis }),
    );
    let RunRecord { trigger, participant, outcome, reason, round, category, notes, .. } = &record;
    object.ctx.log(
        "triage_turn",
        json!({
            "issue": object.address.as_thread()?.to_string(), "trigger": trigger,
            "participant": participant, "outcome": outcome, "reason": reason, "round": round,
            "category": category, "notes": notes, "millis": millis, "usage": record.usage(),
            "agents": agents.collect::<Vec<_>>(),
        }),
    );
    Ok(())
}

/// Announced when an issue has a new or an amended record.
pub struct RecordsChanged {
    /// The issue's, or empty if it was not read.
    pub title: String,
}

/// Announces the records that listeners have not heard of, and sees to their expiry.
pub async fn announce(task: &Task, title: &str) -> Result<()> {
    let db = task.object.db(&SCHEMA)?;
    let sql = "SELECT count(*), count(nullif(announced, 0)) FROM triage_runs";
    let (stored, announced): (u32, u32) = db.row(sql, &[])?.unwrap_or_default();
    if stored == announced {
        return Ok(());
    }
    if announced == 0 {
        let expire = Order::new(task.object.address.clone(), &Expire);
        task.object.enqueue(expire.not_before(task.ctx().now() + KEEP).replacing("runs")).await?;
    }
    db.execute("UPDATE triage_runs SET announced = 1 WHERE NOT announced", &[])?;
    task.object.announce(&RecordsChanged { title: title.to_owned() }).await
}

/// Takes out of the records whatever came from texts that have changed since.
pub fn withdraw_stale(object: &Object, thread: &Thread) -> Result<()> {
    amend(object, |record| record.withdraw_if_stale(thread))
}

/// A draft was posted as `text`, which a maintainer may have edited.
pub fn note_posted(object: &Object, reply: u64, comment: CommentId, text: &str) -> Result<()> {
    amend(object, |record| {
        let was_draft = record.reply == Some(reply) && record.comment_id.replace(comment).is_none();
        if was_draft && record.comment.is_some() {
            record.comment = Some(redact(text).into_owned());
            record.notes.push("A maintainer posted this draft from the dashboard.".into());
        }
        was_draft
    })
}

fn amend(object: &Object, change: impl Fn(&mut RunRecord) -> bool) -> Result<()> {
    for StoredRun { id, mut record } in select(object)? {
        if change(&mut record) {
            let sql = "UPDATE triage_runs SET record = ?, announced = 0 WHERE id = ?";
            object.db(&SCHEMA)?.execute(sql, &[&Json(&record), &id])?;
        }
    }
    Ok(())
}

#[derive(Serialize, Deserialize)]
pub struct Expire;

impl Job for Expire {
    const KIND: &str = "triage.expire";
    const LANE: &str = LANE;

    async fn run(self, task: &Task) -> Result<Step> {
        let db = task.object.db(&SCHEMA)?;
        db.execute("DELETE FROM triage_runs WHERE at <= ?", &[&(task.ctx().now() - KEEP)])?;
        match db.value::<Timestamp>("SELECT min(at) FROM triage_runs", &[])? {
            // At most once a day, however many records there are.
            Some(oldest) => Ok(Step::Defer((oldest + KEEP).max(task.ctx().now() + DAY))),
            None => Memory::of(&task.object)?.expire().map(|()| Step::Done),
        }
    }
}
