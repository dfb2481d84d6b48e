//! An issue's timer: it ends a wait for the author, and expires the records.

use super::jobs::{Expire, LANE, TakeTurns};
use super::memory::Memory;
use super::{archive, runs};
use crate::error::Result;
use crate::runtime::{Job, Object, Order, Step, Task};
use crate::time::{DAY, Timestamp};
use crate::triage::event::Trigger;

/// Sets the timer for what is stored now. Call it after any change to the records or the memory.
pub async fn set(object: &Object) -> Result<()> {
    let memory = Memory::read(object)?;
    let pending = object.tasks()?.into_iter().find(|task| task.kind == Expire::KIND);
    let pending = pending.and_then(|task| task.due_at);
    let expiry = match runs::next_expiry(object)? {
        Some(expiry) => expiry,
        None if memory == Memory::default() => return Ok(()),
        None => pending.unwrap_or(object.ctx.now() + runs::KEEP),
    };
    let due = sooner(expiry, memory.deadline);
    if pending != Some(due) {
        let timer = Order::new(object.address.clone(), &Expire);
        object.enqueue(timer.not_before(due).replacing("runs")).await?;
    }
    Ok(())
}

impl Job for Expire {
    const KIND: &str = "triage.expire";
    const LANE: &str = LANE;
    const IS_LIGHT: bool = true;

    async fn run(self, Task { object, .. }: &Task) -> Result<Step> {
        let now = object.ctx.now();
        runs::expire(object)?;
        if Memory::change(object, |memory| memory.deadline.take_if(|at| *at <= now))?.is_some() {
            let turn = Order::new(object.address.clone(), &TakeTurns::from(Trigger::Timer));
            object.enqueue(turn).await?;
        }
        match (runs::next_expiry(object)?, Memory::read(object)?.deadline) {
            // At most once a day, however many records there are.
            (Some(expiry), deadline) => Ok(Step::Defer(sooner(expiry.max(now + DAY), deadline))),
            (None, deadline) => {
                archive::store(object).await?;
                Memory::change(object, |memory| memory.deadline = deadline)?;
                Ok(deadline.map_or(Step::Done, Step::Defer))
            }
        }
    }
}

fn sooner(expiry: Timestamp, deadline: Option<Timestamp>) -> Timestamp {
    deadline.map_or(expiry, |deadline| deadline.min(expiry))
}
