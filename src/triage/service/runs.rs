//! The records of an issue's turns: storing, serving, withdrawing and expiring them.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::error::Result;
use crate::ids::{CommentId, ThreadRef};
use crate::ports::Response;
use crate::repository::config::Mode;
use crate::runtime::{Address, Call, Ctx, Json, Object, Schema};
use crate::text::redact::redact;
use crate::time::{DAY, Timestamp};
use crate::triage::record::{self, RunRecord};
use crate::triage::thread::Thread;

pub const KEEP: Duration = DAY.saturating_mul(30);
/// Expiry waits this much longer, so that one alarm takes all the records of a day's exchange.
pub const EXPIRY_DELAY: Duration = Duration::from_hours(12);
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

/// The same, from inside the issue's object.
pub fn records(object: &Object) -> Result<Vec<RunRecord>> {
    Ok(select(object)?.into_iter().map(|run| run.record).collect())
}

fn select(object: &Object) -> Result<Vec<StoredRun>> {
    let sql = "SELECT CAST(id AS TEXT), record FROM triage_runs ORDER BY triage_runs.id";
    let rows = object.db(&SCHEMA)?.rows(sql, &[])?;
    Ok(rows.into_iter().map(|(id, Json(record))| StoredRun { id, record }).collect())
}

/// Stores, logs and announces `record`, in one commit with the statements just before. `title` is
/// the issue's, or empty if it was not read.
pub async fn add(object: &Object, record: RunRecord, title: &str) -> Result<()> {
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
    object.announce(&RecordsChanged { title: title.to_owned() }).await
}

/// Announced when an issue has a new or an amended record.
pub struct RecordsChanged {
    /// The issue's, or empty if it was not read.
    pub title: String,
}

/// Takes out of the records whatever came from texts that have changed since.
pub async fn withdraw_stale(object: &Object, thread: &Thread) -> Result<()> {
    amend(object, &thread.issue.title, |record| record.withdraw_if_stale(thread)).await
}

pub async fn withdraw_quote(object: &Object, url: &str) -> Result<()> {
    amend(object, "", |record| record.withdraw_if_quoting(url)).await
}

/// A draft of `shadow` mode was posted as `text`, which a maintainer may have edited.
pub async fn note_posted(
    object: &Object,
    reply: u64,
    comment: CommentId,
    text: &str,
) -> Result<()> {
    amend(object, "", |record| {
        let is_its_draft = record.reply == Some(reply) && record.mode == Mode::Shadow;
        if is_its_draft {
            record.comment_id = Some(comment);
            record.comment = record.comment.as_ref().map(|_| redact(text).into_owned());
            record.is_stock_comment = false;
        }
        is_its_draft
    })
    .await
}

/// Zero if there is none.
pub fn last_run_id(object: &Object) -> Result<u64> {
    Ok(object.db(&SCHEMA)?.value("SELECT max(id) FROM triage_runs", &[])?.unwrap_or(0))
}

async fn amend(
    object: &Object,
    title: &str,
    change: impl Fn(&mut RunRecord) -> bool,
) -> Result<()> {
    let mut is_amended = false;
    for StoredRun { id, mut record } in select(object)? {
        if change(&mut record) {
            let sql = "UPDATE triage_runs SET record = ? WHERE id = ?";
            object.db(&SCHEMA)?.execute(sql, &[&Json(&record), &id])?;
            is_amended = true;
        }
    }
    if is_amended {
        object.announce(&RecordsChanged { title: title.to_owned() }).await?;
    }
    Ok(())
}

/// When to expire the oldest record, if there is one.
pub fn next_expiry(object: &Object) -> Result<Option<Timestamp>> {
    let oldest: Option<Timestamp> =
        object.db(&SCHEMA)?.value("SELECT min(at) FROM triage_runs", &[])?;
    Ok(oldest.map(|oldest| oldest + KEEP + EXPIRY_DELAY))
}

pub fn expire(object: &Object) -> Result<()> {
    let before = object.ctx.now() - KEEP;
    object.db(&SCHEMA)?.execute("DELETE FROM triage_runs WHERE at <= ?", &[&before])
}
