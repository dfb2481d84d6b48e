//! Limits what the background fills of all repositories write in a day. The Free plan allows
//! 100,000 rows for a whole account, and the fills must leave enough for conversations.

use serde::{Deserialize, Serialize};

use super::stored::Stored;
use crate::error::{Error, Result};
use crate::runtime::{Address, Call, Ctx, Object};
use crate::time::{DAY, Timestamp};

/// Counts `entries`, issues or sections, against today's allowance. Once that is spent, gives
/// `Error::Wait` until midnight UTC, which puts a job to sleep.
pub async fn draw(ctx: &Ctx, entries: usize) -> Result<()> {
    if entries == 0 {
        return Ok(());
    }
    ctx.call(&Address::Directory, &Draw(entries)).await
}

#[derive(Serialize, Deserialize)]
pub struct Draw(usize);

#[derive(Default, Serialize, Deserialize)]
struct Drawn {
    day: i64,
    entries: usize,
}

impl Stored for Drawn {
    const NAME: &str = "allowance";
}

impl Call for Draw {
    const NAME: &str = "research.draw";
    type Reply = ();

    async fn run(self, object: &Object) -> Result<()> {
        let allowed = object.ctx.settings.index_entries_per_day()?;
        let day = object.ctx.now().day();
        let drawn = Some(Drawn::load(object)?).filter(|drawn| drawn.day == day).unwrap_or_default();
        if drawn.entries >= allowed {
            let until = Timestamp::from_millis(day * DAY.as_millis() as i64) + DAY;
            return Err(Error::Wait { until, reason: "INDEX_ENTRIES_PER_DAY is reached".into() });
        }
        Drawn { day, entries: drawn.entries.saturating_add(self.0) }.save(object)
    }
}
