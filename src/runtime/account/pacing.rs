//! Hands out turns to write, for a whole installation or token.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::github::Throttle;
use crate::runtime::{Call, Db, Object, Schema};
use crate::time::{HOUR, MINUTE, SECOND, Timestamp};

/// A task is woken this long before its booked slot, for the reads that come before its write.
const LEAD: Duration = Duration::from_secs(3);
/// A task that comes later than this for its slot books another.
const GRACE: Duration = MINUTE;

/// `task` is set while a slot is booked, and has not been taken up.
const SCHEMA: Schema = Schema {
    name: "pacing",
    migrations: &[
        "CREATE TABLE write_slots (at INTEGER PRIMARY KEY)",
        "CREATE TABLE write_hold (id INTEGER PRIMARY KEY CHECK (id = 1), until INTEGER NOT NULL)",
        "ALTER TABLE write_slots ADD COLUMN task TEXT",
        "CREATE INDEX booked_slots ON write_slots (task) WHERE task IS NOT NULL",
        "ALTER TABLE write_hold ADD COLUMN repeats INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE write_hold ADD COLUMN reads_until INTEGER NOT NULL DEFAULT 0",
    ],
};

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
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

/// The reply is when to write. If that is far off, `Error::Wait` says when to ask again. A
/// conversation's task then has the slot booked, so that those who wait do not all wake at once.
#[derive(Serialize, Deserialize)]
pub struct ReserveWrite {
    pub priority: Priority,
    pub task: Option<String>,
}

impl Call for ReserveWrite {
    const NAME: &str = "account.reserve";
    type Reply = Timestamp;

    async fn run(self, object: &Object) -> Result<Timestamp> {
        let (db, now) = (object.db(&SCHEMA)?, object.ctx.now());
        let interval = object.ctx.settings.write_interval()?;
        db.execute("DELETE FROM write_slots WHERE at <= ?", &[&(now - HOUR)])?;
        let held_until = hold(&db)?.until;
        let booked: Option<Timestamp> =
            db.value("DELETE FROM write_slots WHERE task = ? RETURNING at", &[&self.task])?;
        let slot = match booked.filter(|&slot| slot >= held_until && slot + GRACE >= now) {
            Some(slot) => slot,
            None => self.first_free(&db, now.max(held_until), interval)?,
        };
        let is_near = slot <= now + interval.clamp(SECOND, 5 * SECOND) * self.priority.reach();
        let may_book = !is_near && self.priority == Priority::Conversation;
        let booker = if may_book { self.task } else { None };
        if is_near || booker.is_some() {
            db.execute("REPLACE INTO write_slots VALUES (?, ?)", &[&slot, &booker])?;
        }
        if is_near {
            return Ok(slot);
        }
        Err(Error::Wait {
            until: if booker.is_some() { slot - LEAD } else { slot },
            reason: "Writes are paced within GitHub's limits".into(),
        })
    }
}

impl ReserveWrite {
    fn first_free(&self, db: &Db, earliest: Timestamp, interval: Duration) -> Result<Timestamp> {
        // The gap between writes is a quota of one.
        let mut quotas = [(1, interval)].into_iter().chain(self.priority.quotas());
        quotas.try_fold(earliest, |slot, (writes, period)| {
            let sql = "SELECT at FROM write_slots ORDER BY at DESC LIMIT 1 OFFSET ?";
            let earlier: Option<Timestamp> = db.value(sql, &[&(writes - 1)])?;
            Ok(earlier.map_or(slot, |earlier| slot.max(earlier + period)))
        })
    }
}

#[derive(Clone, Copy, Default, Deserialize)]
struct Hold {
    /// For writes.
    until: Timestamp,
    /// How often GitHub has throttled us again right after a pause.
    repeats: u32,
    reads_until: Timestamp,
}

impl Hold {
    /// Where GitHub names no time, it asks for pauses that double.
    fn after(self, throttle: Throttle, now: Timestamp) -> Self {
        let (until, repeats) = if !throttle.is_guess {
            (throttle.until.max(self.until), 0)
        } else if now < self.until {
            (self.until, self.repeats)
        } else {
            let repeats = if now < self.until + MINUTE { self.repeats + 1 } else { 0 };
            (now + MINUTE.saturating_mul(2_u32.saturating_pow(repeats)).min(HOUR), repeats)
        };
        Self {
            until,
            repeats,
            reads_until: if throttle.is_read { until } else { self.reads_until },
        }
    }
}

fn hold(db: &Db) -> Result<Hold> {
    Ok(db.row("SELECT until, repeats, reads_until FROM write_hold", &[])?.unwrap_or_default())
}

/// `Error::Wait` while a throttled read holds the others back.
pub fn check_reads(object: &Object) -> Result<()> {
    match hold(&object.db(&SCHEMA)?)?.reads_until {
        until if until > object.ctx.now() => {
            Err(Error::Wait { until, reason: "GitHub's rate limit is reached".into() })
        }
        _ => Ok(()),
    }
}

/// GitHub throttled one of us, so all wait. The reply is until when.
#[derive(Serialize, Deserialize)]
pub struct HoldRequests(pub Throttle);

impl Call for HoldRequests {
    const NAME: &str = "account.hold";
    type Reply = Timestamp;

    async fn run(self, object: &Object) -> Result<Timestamp> {
        let db = object.db(&SCHEMA)?;
        let Hold { until, repeats, reads_until } = hold(&db)?.after(self.0, object.ctx.now());
        let sql = "REPLACE INTO write_hold VALUES (1, ?, ?, ?)";
        db.execute(sql, &[&until, &repeats, &reads_until]).map(|()| until)
    }
}
