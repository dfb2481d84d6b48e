//! Hands out turns to write, for a whole installation or token.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::runtime::{Call, Object, Schema};
use crate::time::{HOUR, MINUTE, SECOND, Timestamp};

const SCHEMA: Schema = Schema {
    name: "pacing",
    migrations: &[
        "CREATE TABLE write_slots (at INTEGER PRIMARY KEY)",
        "CREATE TABLE write_hold (id INTEGER PRIMARY KEY CHECK (id = 1), until INTEGER NOT NULL)",
    ],
};

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub enum Priority {
    Conversation,
    Bulk,
}

impl Priority {
    /// GitHub allows 80 writes a minute and 500 an hour. Bulk work stops short of that, so that
    /// some are always left for conversations.
    fn quotas(self) -> [(usize, Duration); 2] {
        match self {
            Self::Conversation => [(75, MINUTE), (490, HOUR)],
            Self::Bulk => [(60, MINUTE), (400, HOUR)],
        }
    }

    /// How many turns ahead a slot is given out. Conversations may book further ahead, so under
    /// load they go first.
    fn reach(self) -> u32 {
        match self {
            Self::Conversation => 10,
            Self::Bulk => 2,
        }
    }
}

/// The reply is when to write. If that is far off, `Error::Wait` says when to ask again.
#[derive(Serialize, Deserialize)]
pub struct ReserveWrite(pub Priority);

impl Call for ReserveWrite {
    const NAME: &str = "account.reserve";
    type Reply = Timestamp;

    async fn run(self, object: &Object) -> Result<Timestamp> {
        let (db, now, interval) =
            (object.db(&SCHEMA)?, object.ctx.now(), object.ctx.settings.write_interval()?);
        db.execute("DELETE FROM write_slots WHERE at <= ?", &[&(now - HOUR)])?;
        let nth_latest = |n: usize| {
            db.value("SELECT at FROM write_slots ORDER BY at DESC LIMIT 1 OFFSET ?", &[&(n - 1)])
        };
        let mut slot =
            db.value("SELECT until FROM write_hold", &[])?.map_or(now, |held| now.max(held));
        // The gap between writes is a quota of one.
        for (writes, period) in [(1, interval)].into_iter().chain(self.0.quotas()) {
            slot =
                nth_latest(writes)?.map_or(slot, |earlier: Timestamp| slot.max(earlier + period));
        }
        if slot > now + interval.clamp(SECOND, 5 * SECOND) * self.0.reach() {
            return Err(Error::Wait {
                until: slot,
                reason: "Writes are paced within GitHub's limits".into(),
            });
        }
        db.execute("REPLACE INTO write_slots VALUES (?)", &[&slot])?;
        Ok(slot)
    }
}

/// GitHub throttled one writer, so all wait.
#[derive(Serialize, Deserialize)]
pub struct HoldWrites(pub Timestamp);

impl Call for HoldWrites {
    const NAME: &str = "account.hold";
    type Reply = ();

    async fn run(self, object: &Object) -> Result<()> {
        let sql = "INSERT INTO write_hold VALUES (1, ?) ON CONFLICT DO UPDATE SET until = max(until, excluded.until)";
        object.db(&SCHEMA)?.execute(sql, &[&self.0])
    }
}
