//! The last phase: brings the table up to date, keeps the records, and says what came of the post.

use std::mem::take;

use super::run::{Run, Setback};
use super::state::{Counts, JobOutcome, JobStatus, TableOutcome};
use super::store::Paper;
use crate::error::Result;
use crate::responses::outcome::{Written, true_rows};
use crate::responses::plan::{DeliveryStatus, PlannedWrite, PostPlan};
use crate::responses::report::entry_pointer;
use crate::responses::table::{self, Row, Update};
use crate::runtime::Step;

const NO_ROOM: &str = "The description is too long to hold even a folded table. Shorten it, then post the file again.";

struct Table {
    change: DeliveryStatus,
    written: Written,
    /// The description that a dry run would write.
    unsent: Option<String>,
}

pub async fn step(run: &mut Run<'_>) -> Result<Step> {
    let id = run.state.id.clone();
    let mut plan: PostPlan = run.store.read(&id, Paper::Plan)?;
    let (mut writes, mut written) = (Vec::new(), Vec::new());
    for position in 0..run.state.progress.total {
        let (write, result) = run.store.write_at(&id, position)?;
        writes.push(write);
        written.push(result.unwrap_or(Ok(None)));
    }

    let rows = true_rows(take(&mut plan.rows), &plan.entries, &written);
    let table = match keep_table(run, &rows).await {
        Ok(table) => table,
        Err(error) => match run.setback(error).await? {
            Setback::Retry(step) => return Ok(step),
            Setback::GiveUp(cause) => {
                Table { change: DeliveryStatus::Failed, written: Err(cause), unsent: None }
            }
        },
    };

    let mut outcome: JobOutcome = run.store.read(&id, Paper::Outcome)?;
    describe(&mut outcome, &plan, &writes, &written, &table);
    if run.state.options.dry_run {
        outcome.writes = Some(writes);
        outcome.description = table.unsent;
    } else {
        let mut records = run.store.records()?;
        let delivered = plan.entries.into_iter().filter(|entry| entry.failure(&written).is_none());
        records.extend(delivered.map(|entry| (entry.comment_id, entry.record)));
        run.store.save_records(&records)?;
    }
    run.end(if outcome.report.passes() { JobStatus::Done } else { JobStatus::Failed }, &outcome)
}

async fn keep_table(run: &mut Run<'_>, rows: &[Row]) -> Result<Table> {
    let mut is_our_turn = false;
    loop {
        let pull = run.github.pull(run.thread).await?;
        let done =
            |change, unsent| Ok(Table { change, written: Ok(Some(pull.html_url.clone())), unsent });
        match table::update(&pull.body, rows, run.task.ctx().now()) {
            Update::NoRoom => {
                return Ok(Table {
                    change: DeliveryStatus::Failed,
                    written: Err(NO_ROOM.into()),
                    unsent: None,
                });
            }
            Update::Unchanged if run.cursor.sent_description => {
                return done(DeliveryStatus::Updated, None);
            }
            Update::Unchanged => return done(DeliveryStatus::Unchanged, None),
            Update::Write(body) if run.state.options.dry_run => {
                return done(DeliveryStatus::Updated, Some(body));
            }
            Update::Write(body) if is_our_turn => {
                run.cursor.sent_description = true;
                run.save()?;
                run.github.set_description(run.thread, &body).await?;
                return done(DeliveryStatus::Updated, None);
            }
            // Others edit the description too, so it is read again after the wait.
            Update::Write(_) => {
                run.github.pace().await?;
                is_our_turn = true;
            }
        }
    }
}

/// Every failure also becomes an error, so that an empty `errors` means success.
fn describe(
    outcome: &mut JobOutcome,
    plan: &PostPlan,
    writes: &[PlannedWrite],
    written: &[Written],
    table: &Table,
) {
    outcome.entries =
        plan.entries.iter().map(|entry| entry.outcome(written, &table.written)).collect();
    outcome.counts = Counts::of(&outcome.entries);
    for (index, entry) in outcome.entries.iter().enumerate() {
        if let Some(cause) = &entry.cause {
            outcome.report.error(entry_pointer(index), cause);
        }
    }
    for (write, result) in writes.iter().zip(written) {
        let (what, cause) = match (write, result) {
            (PlannedWrite::Resolve { comment_id, .. }, Ok(_)) => {
                outcome.resolved.push(*comment_id);
                continue;
            }
            (PlannedWrite::Reply { .. } | PlannedWrite::EditReply { .. }, _) | (_, Ok(_)) => {
                continue;
            }
            (PlannedWrite::Resolve { comment_id, .. }, Err(cause)) => {
                (format!("The thread of {comment_id} was not resolved"), cause)
            }
            (PlannedWrite::Summary { .. } | PlannedWrite::EditSummary { .. }, Err(cause)) => {
                ("The summary was not written".to_owned(), cause)
            }
            (PlannedWrite::DeleteSummary { comment_id }, Err(cause)) => {
                (format!("Our spare comment {comment_id} was not deleted"), cause)
            }
        };
        outcome.report.error("", format!("{what}: {cause}"));
    }
    let cause = table.written.clone().err();
    if let Some(cause) = &cause {
        outcome.report.error("", format!("The table was not written: {cause}"));
    }
    outcome.table = Some(TableOutcome { status: table.change, cause });
}
