//! The alarm handler, which is the object's lock: it runs one step at a time.

use std::mem;
use std::rc::Rc;
use std::time::Duration;

use serde::Deserialize;
use serde_json::json;

use super::context::RunningTask;
use super::queue::{KEEP_DONE, KEEP_PARKED, SCHEMA, UNBLOCKED, arm};
use super::{
    Address, Ctx, Feature, JobKind, Json, Object, Step, Storage, Task, TaskId, post_once, purge,
    relatives, vacancy,
};
use crate::error::{Error, Result};
use crate::time::{HOUR, SECOND, Timestamp};

/// With the back-off, three days of another service's outage. A later answer is not worth having.
const MAX_FAILURES: u32 = 84;
/// Our own faults seldom pass, and the job holds its lane meanwhile.
const MAX_INTERNAL_FAILURES: u32 = 4;
/// More than one, because a deployment or a neighbour's panic also cuts a step short.
const MAX_CRASHES: u32 = 6;
/// In one alarm. Each may make a few calls to other objects, of the thousand that are allowed.
const MAX_STEPS: u32 = 20;
const AFTER_STORAGE_FAILS: Duration = Duration::from_mins(5);

#[derive(Deserialize)]
struct Due {
    id: TaskId,
    kind: String,
    address: Json<Address>,
    job: String,
    received_at: Timestamp,
    failures: u32,
    crashes: u32,
}

#[derive(Debug, PartialEq)]
enum Next {
    Stepped(Step),
    Wait(Timestamp),
    BackOff(Duration),
    Park,
}

pub async fn on_alarm(ctx: Ctx, storage: Rc<Storage>, features: &[&Feature]) -> Result<()> {
    // The runtime may have abandoned the last step.
    storage.is_stepping.set(true);
    storage.has_had_alarm.set(true);
    storage.alarm.set(Some(None));
    let ran = run_due(&ctx, &storage, features).await;
    storage.is_stepping.set(false);
    let Err(error) = async {
        ran?;
        arm(&storage).await
    }
    .await
    else {
        return Ok(());
    };
    // Our storage failed. Cloudflare's own retries would run out within minutes.
    ctx.log("alarm_failed", json!({ "cause": error.to_string() }));
    storage.set_alarm(Some(ctx.now() + AFTER_STORAGE_FAILS)).await
}

/// Runs what is due, in order, up to the second step that is not light.
async fn run_due(ctx: &Ctx, storage: &Rc<Storage>, features: &[&Feature]) -> Result<()> {
    let db = storage.open(&SCHEMA)?;
    // An object cannot read its own name, and this may be its last task.
    let own = db.value::<Json<Address>>("SELECT address FROM tasks LIMIT 1", &[])?;
    let Some(Json(own)) = own else { return Ok(()) };
    let sql = "DELETE FROM tasks WHERE status IN ('done', 'parked') AND due_at <= ?";
    db.execute(sql, &[&ctx.now()])?;
    let mut has_run_heavy = false;
    for _ in 0..MAX_STEPS {
        let sql = format!(
            "SELECT id, kind, address, job, received_at, failures, crashes FROM tasks
             WHERE due_at <= ? AND {UNBLOCKED} ORDER BY due_at, id LIMIT 1"
        );
        let Some(due) = db.row::<Due>(&sql, &[&ctx.now()])? else { break };
        let mut kinds = features.iter().flat_map(|feature| feature.jobs);
        let kind = kinds.find(|kind| kind.kind == due.kind);
        if !kind.is_some_and(|kind| kind.is_light) && mem::replace(&mut has_run_heavy, true) {
            break;
        }
        mark(ctx, storage, &due).await?;
        let address = due.address.0.clone();
        let name = format!("{} {}", address.name().name, due.id);
        let running = RunningTask { name, address: address.clone(), failures: due.failures };
        let object = Object::new(ctx.clone().for_task(running), address, storage.clone());
        let task =
            Task { object, id: due.id, received_at: due.received_at, failures: due.failures };
        run(task, kind, due, features).await?;
        if db.is_wiped() {
            return Ok(());
        }
    }
    vacancy::wipe_if_vacant(&Object::new(ctx.clone(), own, storage.clone())).await
}

/// Counts a step as a crash until it returns, with an alarm to come back to it: Cloudflare's own
/// retries run out, and a panic leaves us no chance to write. A task's very first step goes
/// without both. If it crashes, Cloudflare runs the alarm again, and that try is marked.
async fn mark(ctx: &Ctx, storage: &Rc<Storage>, due: &Due) -> Result<()> {
    if storage.untried.borrow_mut().remove(&due.id) {
        return Ok(());
    }
    let sql = "UPDATE tasks SET status = 'started', crashes = crashes + 1 WHERE id = ?";
    storage.open(&SCHEMA)?.execute(sql, &[&due.id])?;
    if storage.alarm.get().flatten().is_none() {
        storage.set_alarm(Some(ctx.now() + back_off(due.crashes))).await?;
    }
    Ok(())
}

async fn run(task: Task, kind: Option<&JobKind>, due: Due, features: &[&Feature]) -> Result<()> {
    let (next, cause) = if due.crashes >= MAX_CRASHES {
        let cause = format!(
            "It was cut short {MAX_CRASHES} times in a row: a panic, or out of memory or CPU."
        );
        (Next::Park, Some(cause))
    } else {
        let outcome = step(&task, kind, &due, features).await;
        (next_after(&outcome, due.failures), outcome.err().map(|error| error.to_string()))
    };
    record(&task, &next, cause.as_deref())?;
    let Some(cause) = cause else { return Ok(()) };
    if matches!(next, Next::Wait(_)) {
        return Ok(());
    }
    let parked = next == Next::Park;
    let object = task.object.address.name().name;
    task.ctx().log("job_failed", json!({ "object": object, "kind": due.kind, "id": due.id, "parked": parked, "cause": cause }));
    if !parked {
        return Ok(());
    }
    let listed = relatives::note_parked(&task.object).await;
    let traced = match kind {
        Some(kind) => (kind.parked)(task.clone(), due.job, cause).await,
        None => Ok(()),
    };
    if let Err(error) = listed.and(traced) {
        task.ctx().log(
            "job_failed",
            json!({ "object": object, "kind": due.kind, "cause": error.to_string() }),
        );
    }
    Ok(())
}

async fn step(
    task: &Task,
    kind: Option<&JobKind>,
    due: &Due,
    features: &[&Feature],
) -> Result<Step> {
    let kind =
        kind.ok_or_else(|| Error::Internal(format!("No feature lists the job {}.", due.kind)))?;
    if due.kind != purge::KIND {
        relatives::enrol(&task.object).await?;
    }
    let step = (kind.run)(task.clone(), due.job.clone()).await?;
    if step == Step::Wipe {
        purge::wipe(&task.object, features).await?;
    }
    Ok(step)
}

fn next_after(outcome: &Result<Step>, earlier_failures: u32) -> Next {
    let allowed = match outcome {
        Ok(step) => return Next::Stepped(*step),
        Err(Error::Wait { until, .. }) => return Next::Wait(*until),
        Err(Error::Unavailable(_) | Error::Credential { .. }) => MAX_FAILURES,
        Err(Error::Internal(_)) => MAX_INTERNAL_FAILURES,
        Err(_) => 1,
    };
    if earlier_failures + 1 >= allowed {
        Next::Park
    } else {
        Next::BackOff(back_off(earlier_failures))
    }
}

fn back_off(earlier_failures: u32) -> Duration {
    SECOND.saturating_mul(2_u32.saturating_pow(earlier_failures)).min(HOUR)
}

fn record(task: &Task, next: &Next, cause: Option<&str>) -> Result<()> {
    let now = task.ctx().now();
    let (changes, due_at) = match *next {
        Next::Stepped(Step::Done) => {
            ("status = 'done', job = NULL, progress = NULL", now + KEEP_DONE)
        }
        Next::Stepped(Step::Wipe) => return Ok(()),
        Next::Stepped(Step::Continue) => ("status = 'started', failures = 0", now),
        Next::Stepped(Step::Resume(at)) => ("status = 'started', failures = 0", at),
        Next::Stepped(Step::Defer(at)) => ("status = 'waiting', progress = NULL, failures = 0", at),
        Next::Wait(until) => ("status = 'started'", until),
        Next::BackOff(pause) => ("status = 'started', failures = failures + 1", now + pause),
        Next::Park => ("status = 'parked', failures = failures + 1", now + KEEP_PARKED),
    };
    let db = task.object.db(&SCHEMA)?;
    if *next == Next::Stepped(Step::Done) {
        // Only the key of `Order::once` is worth remembering.
        let sql =
            "DELETE FROM tasks WHERE id = ? AND (key IS NULL OR instr(key, kind || ' =') = 1)";
        db.execute(sql, &[&task.id])?;
    }
    let sql =
        format!("UPDATE tasks SET {changes}, crashes = 0, due_at = ?, cause = ? WHERE id = ?");
    db.execute(&sql, &[&due_at, &cause, &task.id])?;
    if matches!(next, Next::Stepped(Step::Done) | Next::Park) {
        post_once::forget(&db, task.id)?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_outage_is_waited_out_for_days_and_a_refusal_not_at_all() {
        let outage = Err(Error::Unavailable(String::new()));
        let pauses = (0..).map_while(|failures| match next_after(&outage, failures) {
            Next::BackOff(pause) => Some(pause),
            _ => None,
        });
        assert_eq!(pauses.sum::<Duration>().as_secs() / 86_400, 3);
        assert_eq!(next_after(&Err(Error::Forbidden(String::new())), 0), Next::Park);
    }

    #[test]
    fn being_told_to_wait_never_parks() {
        let until = Timestamp::from_seconds(9);
        assert_eq!(
            next_after(&Err(Error::Wait { until, reason: String::new() }), 99),
            Next::Wait(until)
        );
    }
}
