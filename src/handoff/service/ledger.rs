//! One row for an issue in its repository's object, which outlasts the records: what each
//! service has had.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::clients::has_targets;
use crate::error::Result;
use crate::handoff::delivered::Delivered;
use crate::repository::config::NotifyTarget;
use crate::runtime::{Address, Call, Json, Object, Schema};

/// Nothing reads `need` and `need_at` any more.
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
