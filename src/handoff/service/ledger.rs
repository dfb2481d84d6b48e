//! One row for an issue in its repository's object, which outlasts the records: what each
//! service has had, and why the issue needs a maintainer.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::clients::has_targets;
use crate::error::Result;
use crate::handoff::delivered::Delivered;
use crate::repository::config::{NotifyTarget, Occasion};
use crate::runtime::{Address, Call, Json, Object, Schema};

/// An issue is in four digests at most.
const KEEP_NEED: Duration = Duration::from_hours(28 * 24);

const SCHEMA: Schema = Schema {
    name: "handoff",
    migrations: &["CREATE TABLE handoff_issues (
        number INTEGER PRIMARY KEY, delivered TEXT NOT NULL DEFAULT '{}', need TEXT, need_at INTEGER
    )"],
};

/// What each service has had of an issue.
#[derive(Serialize, Deserialize)]
pub struct ReadDelivered(pub u32);

impl Call for ReadDelivered {
    const NAME: &str = "handoff.read";
    type Reply = BTreeMap<NotifyTarget, Delivered>;

    async fn run(self, object: &Object) -> Result<Self::Reply> {
        let sql = "SELECT delivered FROM handoff_issues WHERE number = ?";
        Ok(object.db(&SCHEMA)?.value(sql, &[&self.0])?.map(|Json(it)| it).unwrap_or_default())
    }
}

#[derive(Serialize, Deserialize)]
pub struct WriteDelivered {
    pub number: u32,
    pub target: NotifyTarget,
    pub delivered: Delivered,
}

impl Call for WriteDelivered {
    const NAME: &str = "handoff.write";
    type Reply = ();

    async fn run(self, object: &Object) -> Result<()> {
        let mut all = ReadDelivered(self.number).run(object).await?;
        all.insert(self.target, self.delivered);
        object.db(&SCHEMA)?.execute(
            "INSERT INTO handoff_issues (number, delivered) VALUES (?, ?)
             ON CONFLICT DO UPDATE SET delivered = excluded.delivered",
            &[&self.number, &Json(all)],
        )
    }
}

/// Puts an issue on the list for the digest, or with `None` takes it off.
#[derive(Serialize, Deserialize)]
pub struct NoteNeed(pub u32, pub Option<Occasion>);

impl Call for NoteNeed {
    const NAME: &str = "handoff.note_need";
    type Reply = ();

    async fn run(self, object: &Object) -> Result<()> {
        let (Self(number, need), db) = (self, object.db(&SCHEMA)?);
        match need {
            Some(need) => db.execute(
                "INSERT INTO handoff_issues (number, need, need_at) VALUES (?, ?, ?)
                 ON CONFLICT DO UPDATE SET need = excluded.need, need_at = excluded.need_at
                 WHERE need IS NOT excluded.need",
                &[&number, &Json(need), &object.ctx.now()],
            ),
            None => {
                db.execute("UPDATE handoff_issues SET need = NULL WHERE number = ?", &[&number])
            }
        }
    }
}

/// The issues on the list for the digest: the most urgent first, and among equals the newest.
#[derive(Serialize, Deserialize)]
pub struct ListNeeds;

impl Call for ListNeeds {
    const NAME: &str = "handoff.list_needs";
    type Reply = Vec<(Occasion, u32)>;

    async fn run(self, object: &Object) -> Result<Self::Reply> {
        let rows: Vec<(Json<Occasion>, u32)> = object.db(&SCHEMA)?.rows(
            "SELECT need, number FROM handoff_issues
             WHERE need IS NOT NULL AND need_at > ? ORDER BY number DESC",
            &[&(object.ctx.now() - KEEP_NEED)],
        )?;
        let mut needs: Vec<_> = rows.into_iter().map(|(Json(it), number)| (it, number)).collect();
        needs.sort_by_key(|(need, _)| *need);
        Ok(needs)
    }
}

#[derive(Serialize, Deserialize)]
pub struct ForgetDelivered(u32);

impl Call for ForgetDelivered {
    const NAME: &str = "handoff.forget";
    type Reply = ();

    async fn run(self, object: &Object) -> Result<()> {
        object.db(&SCHEMA)?.execute("DELETE FROM handoff_issues WHERE number = ?", &[&self.0])
    }
}

pub async fn on_purge(Object { ctx, address, .. }: Object) -> Result<()> {
    match address {
        Address::Thread(thread) if has_targets(&ctx.settings) => {
            ctx.call(&Address::repository(&thread.repo), &ForgetDelivered(thread.number)).await
        }
        _ => Ok(()),
    }
}
