//! Asks GitHub, which never retries, to send again the App's deliveries that failed.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Address, Ctx, Feature, Job, JobKind, Order, Schema, Step, Task};
use crate::error::{Error, Result};
use crate::github::GitHub;
use crate::ports::{Method, Request};
use crate::settings::Credentials;
use crate::time::{DAY, MINUTE, Timestamp};

pub const FEATURE: Feature = Feature { jobs: &[JobKind::of::<Recover>()], ..Feature::NONE };

/// GitHub keeps deliveries for three days, and Enterprise Server for seven.
const HISTORY: Duration = Duration::from_hours(7 * 24);
/// A delivery may show up in the list a while after its time.
const OVERLAP: Duration = MINUTE.saturating_mul(10);

const SCHEMA: Schema = Schema {
    name: "recovery",
    migrations: &[
        "CREATE TABLE redelivered (guid TEXT PRIMARY KEY, at INTEGER NOT NULL) WITHOUT ROWID",
        "CREATE TABLE recovery (id INTEGER PRIMARY KEY CHECK (id = 1), checked_until INTEGER NOT NULL)",
    ],
};

/// The cron trigger. Only an App can list its deliveries.
pub async fn on_schedule(ctx: &Ctx) -> Result<()> {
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
            if task.ctx().subrequests_left() == 0 {
                return task.save(&scan).map(|()| Step::Continue);
            }
            if delivery.redelivery {
                claim(task, delivery)?;
            } else if !(200..300).contains(&delivery.status_code) && claim(task, delivery)? {
                ask_again(task, &github, delivery).await?;
            }
        }

        if let Some(next) =
            page.next.filter(|_| page.items.iter().all(|delivery| is_new(&delivery)))
        {
            return task.save(&Scan { page: next, ..scan }).map(|()| Step::Continue);
        }
        db.execute("REPLACE INTO recovery VALUES (1, ?)", &[&scan.started_at])?;
        db.execute("DELETE FROM redelivered WHERE at < ?", &[&(scan.started_at - HISTORY - DAY)])?;
        Ok(Step::Done)
    }
}

/// Notes that the delivery has had its second chance. False if that was known.
fn claim(task: &Task, delivery: &Delivery) -> Result<bool> {
    let sql = "INSERT OR IGNORE INTO redelivered VALUES (?, ?) RETURNING 1";
    Ok(task.object.db(&SCHEMA)?.value::<u8>(sql, &[&delivery.guid, &task.ctx().now()])?.is_some())
}

async fn ask_again(task: &Task, github: &GitHub, delivery: &Delivery) -> Result<()> {
    let request =
        Request::new(Method::Post, format!("/app/hook/deliveries/{}/attempts", delivery.id));
    match github.send(request).await {
        Ok(_) | Err(Error::NotFound(_) | Error::Refused { .. }) => Ok(()),
        // A second copy is harmless and a lost event is not, so in doubt we ask again.
        Err(error) => task
            .object
            .db(&SCHEMA)?
            .execute("DELETE FROM redelivered WHERE guid = ?", &[&delivery.guid])
            .and(Err(error)),
    }
}
