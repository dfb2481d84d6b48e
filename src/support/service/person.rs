//! What we hold on one person, in an object of their own, until a day after their last message.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::clients::ChatEvent;
use crate::error::Result;
use crate::ids::Repo;
use crate::runtime::{Address, Db, Job, Json, Object, Order, Schema, Step, Task};
use crate::support::draft::ReportDraft;
use crate::time::{DAY, HOUR, Timestamp};

/// A person's jobs run one at a time, in order.
pub const LANE: &str = "support.person";

const SCHEMA: Schema = Schema {
    name: "support",
    migrations: &[
        "CREATE TABLE support_drafts (name TEXT PRIMARY KEY, draft TEXT NOT NULL) WITHOUT ROWID",
        "CREATE TABLE support_uses (
            kind TEXT NOT NULL, id TEXT NOT NULL, at INTEGER NOT NULL, PRIMARY KEY (kind, id)
        ) WITHOUT ROWID",
    ],
};

pub fn address(event: &ChatEvent) -> Address {
    Address::Service(format!("{} user {}", event.place.platform, event.person))
}

/// How often one person may do something, in all chats together.
pub struct Quota {
    kind: &'static str,
    most: u32,
    period: Duration,
}

pub const MESSAGES: Quota = Quota { kind: "message", most: 30, period: HOUR };
pub const ISSUES: Quota = Quota { kind: "issue", most: 3, period: DAY };
/// Telling them of a limit.
pub const WARNINGS: Quota = Quota { kind: "warning", most: 1, period: HOUR };

impl Quota {
    /// Counts the use named `id`, once however often it is taken. False if there is no room.
    pub fn take(&self, object: &Object, id: &str) -> Result<bool> {
        let (db, now) = (object.db(&SCHEMA)?, object.ctx.now());
        let since: Timestamp = now - self.period;
        db.execute("DELETE FROM support_uses WHERE kind = ? AND at <= ?", &[&self.kind, &since])?;
        let sql = "SELECT count(*) FROM support_uses WHERE kind = ? AND id != ?";
        if db.value(sql, &[&self.kind, &id])?.unwrap_or(0) >= self.most {
            return Ok(false);
        }
        db.execute(
            "INSERT OR IGNORE INTO support_uses VALUES (?, ?, ?)",
            &[&self.kind, &id, &now],
        )?;
        Ok(true)
    }
}

/// The person's draft in one chat. It belongs to the repository too, in case the map changes.
pub struct DraftSlot {
    db: Db,
    name: String,
}

impl DraftSlot {
    pub fn of(object: &Object, event: &ChatEvent, repo: &Repo) -> Result<Self> {
        Ok(Self { db: object.db(&SCHEMA)?, name: format!("{} {}", event.place.chat, repo.id) })
    }

    pub fn load(&self) -> Result<Option<ReportDraft>> {
        let sql = "SELECT draft FROM support_drafts WHERE name = ?";
        Ok(self.db.value(sql, &[&self.name])?.map(|Json(draft)| draft))
    }

    pub fn save(&self, draft: &ReportDraft) -> Result<()> {
        self.db.execute("REPLACE INTO support_drafts VALUES (?, ?)", &[&self.name, &Json(draft)])
    }

    pub fn clear(&self) -> Result<()> {
        self.db.execute("DELETE FROM support_drafts WHERE name = ?", &[&self.name])
    }
}

#[derive(Serialize, Deserialize)]
pub struct ForgetPerson;

impl ForgetPerson {
    /// Puts off the one that waits.
    pub fn order(object: &Object) -> Order {
        Order::new(object.address.clone(), &Self).not_before(object.ctx.now() + DAY).replacing("")
    }
}

impl Job for ForgetPerson {
    const KIND: &str = "support.forget";
    const LANE: &str = LANE;

    async fn run(self, _: &Task) -> Result<Step> {
        Ok(Step::Wipe)
    }
}
