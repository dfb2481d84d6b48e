//! Asks GitHub, which never retries, to send again the App's deliveries that failed.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Address, Ctx, Db, Feature, Job, JobKind, Order, Schema, Step, Task};
use crate::error::{Error, Result};
use crate::ports::{Method, Request};
use crate::settings::Credentials;
use crate::time::{DAY, MINUTE, SECOND, Timestamp};

pub const FEATURE: Feature =
    Feature { jobs: &[JobKind::of::<Recover>(), JobKind::of::<Redeliver>()], ..Feature::NONE };

/// GitHub keeps deliveries for three days, and Enterprise Server for seven.
const HISTORY: Duration = Duration::from_hours(7 * 24);
/// A delivery may show up in the list a while after its time.
const OVERLAP: Duration = MINUTE.saturating_mul(10);

const FIRST_PAUSE: Duration = Duration::from_mins(10);
const LONGEST_PAUSE: Duration = Duration::from_hours(4);
/// With those pauses, the seven days that GitHub keeps a delivery at most.
const MAX_ASKED: u32 = 46;
/// A payload that we could not take is the same at every try.
const MAX_ASKED_IF_UNFIT: u32 = 2;

/// A row for each event that failed or was sent again. `at` is the time of its newest delivery,
/// and `due_at` is set while that one has failed and has not been asked for again.
const SCHEMA: Schema = Schema {
    name: "recovery",
    migrations: &[
        "CREATE TABLE redelivered (guid TEXT PRIMARY KEY, at INTEGER NOT NULL) WITHOUT ROWID",
        "CREATE TABLE recovery (id INTEGER PRIMARY KEY CHECK (id = 1), checked_until INTEGER NOT NULL)",
        "ALTER TABLE redelivered ADD COLUMN delivery TEXT",
        "ALTER TABLE redelivered ADD COLUMN asked INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE redelivered ADD COLUMN due_at INTEGER",
    ],
};

/// Only an App can list its deliveries.
pub async fn start(ctx: &Ctx) -> Result<()> {
    if !matches!(ctx.settings.credentials(), Ok(Credentials::App { .. })) || ctx.settings.dry_run()
    {
        return Ok(());
    }
    ctx.submit(Order::new(Address::Account(None), &Recover).replacing("next")).await
}

#[derive(Serialize, Deserialize)]
struct Recover;

#[derive(Serialize, Deserialize)]
struct Scan {
    started_at: Timestamp,
    page: String,
}

#[derive(Deserialize)]
struct Delivery {
    id: u64,
    guid: String,
    delivered_at: Timestamp,
    redelivery: bool,
    /// Zero after a time-out, which is why `?status=failure` will not do.
    status_code: u16,
}

impl Job for Recover {
    const KIND: &str = "recovery.scan";

    /// One page a step. The list is newest first, so a redelivery is seen before what it repeats.
    async fn run(self, task: &Task) -> Result<Step> {
        let db = task.object.db(&SCHEMA)?;
        let scan = task
            .progress()?
            .unwrap_or(Scan { started_at: task.ctx().now(), page: "/app/hook/deliveries".into() });
        let checked_until = db
            .value("SELECT checked_until FROM recovery", &[])?
            .unwrap_or(scan.started_at - HISTORY);
        let is_new = |delivery: &&Delivery| delivery.delivered_at + OVERLAP >= checked_until;
        let github = task.ctx().github_root().await?;
        let page = github.page::<Vec<Delivery>>(&scan.page).await?;

        for delivery in page.items.iter().filter(is_new) {
            note(&db, delivery)?;
        }

        if let Some(next) = page.next
            && page.items.iter().all(|delivery| is_new(&delivery))
        {
            return task.save(&Scan { page: next, ..scan }).map(|()| Step::Continue);
        }
        db.execute("REPLACE INTO recovery VALUES (1, ?)", &[&scan.started_at])?;
        db.execute("DELETE FROM redelivered WHERE at < ?", &[&(scan.started_at - HISTORY - DAY)])?;
        let redeliver = Order::new(task.object.address.clone(), &Redeliver);
        task.object.enqueue(redeliver.replacing("next")).await.map(|_| Step::Done)
    }
}

/// The newest delivery of an event says whether it is still owed.
fn note(db: &Db, delivery: &Delivery) -> Result<()> {
    let has_failed = !(200..300).contains(&delivery.status_code);
    let known: Option<(Timestamp, u32)> =
        db.row("SELECT at, asked FROM redelivered WHERE guid = ?", &[&delivery.guid])?;
    let asked = match known {
        Some((newest, _)) if delivery.delivered_at <= newest => return Ok(()),
        Some((_, asked)) => asked,
        None if has_failed || delivery.redelivery => 0,
        None => return Ok(()),
    };
    let most =
        if matches!(delivery.status_code, 400 | 413) { MAX_ASKED_IF_UNFIT } else { MAX_ASKED };
    let due_at = (has_failed && asked < most).then(|| delivery.delivered_at + pause_after(asked));
    db.execute(
        "REPLACE INTO redelivered VALUES (?, ?, ?, ?, ?)",
        &[&delivery.guid, &delivery.delivered_at, &delivery.id.to_string(), &asked, &due_at],
    )
}

fn pause_after(asked: u32) -> Duration {
    asked.checked_sub(1).map_or(Duration::ZERO, |repeats| {
        FIRST_PAUSE.saturating_mul(2_u32.saturating_pow(repeats)).min(LONGEST_PAUSE)
    })
}

/// Asks for one delivery a second, the oldest first.
#[derive(Serialize, Deserialize)]
struct Redeliver;

impl Job for Redeliver {
    const KIND: &str = "recovery.redeliver";

    async fn run(self, task: &Task) -> Result<Step> {
        let (db, ctx) = (task.object.db(&SCHEMA)?, task.ctx());
        let sql = "SELECT guid, delivery FROM redelivered WHERE due_at <= ? ORDER BY at, delivery LIMIT ?";
        // A request may be redirected.
        let due: Vec<(String, String)> =
            db.rows(sql, &[&ctx.now(), &(ctx.subrequests_left() / 2)])?;
        if due.is_empty() {
            return Ok(Step::Done);
        }
        let github = ctx.github_root().await?;
        for (guid, id) in due {
            let request = Request::new(Method::Post, format!("/app/hook/deliveries/{id}/attempts"));
            match github.send(request).await {
                // GitHub refuses those that it no longer keeps.
                Ok(_) | Err(Error::NotFound(_) | Error::Refused { .. }) => {}
                // A second copy is harmless and a lost event is not, so in doubt we ask again.
                Err(error) => return Err(error),
            }
            let sql = "UPDATE redelivered SET asked = asked + 1, due_at = NULL WHERE guid = ?";
            db.execute(sql, &[&guid])?;
            ctx.clock.sleep(ctx.settings.write_interval()?.min(SECOND)).await;
        }
        Ok(Step::Continue)
    }
}
