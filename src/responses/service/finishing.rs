//! The last phase: brings the table up to date, keeps the records, and says what came of the post.

use std::collections::HashSet;
use std::mem::take;

use super::run::Run;
use super::state::{Counts, JobOutcome, JobState, JobStatus, TableOutcome};
use super::store::{Paper, ResponseStore};
use super::tracking::{self, TableWrite};
use crate::error::Result;
use crate::responses::outcome::{Written, true_rows};
use crate::responses::plan::{DeliveryStatus, PlannedWrite, PostPlan};
use crate::responses::record::Records;
use crate::responses::report::entry_pointer;
use crate::review::service::is_personal;
use crate::runtime::Step;

/// A plan, with what has come of each of its writes.
struct Results {
    plan: PostPlan,
    writes: Vec<PlannedWrite>,
    written: Vec<Written>,
}

pub async fn step(run: &mut Run<'_>) -> Result<Step> {
    let mut results = Results::read(&run.store, &run.state, &Ok(None))?;
    let rows = true_rows(take(&mut results.plan.rows), &results.plan.entries, &results.written);
    let records = results.take_records(&run.store)?;
    let table = match tracking::write(run, &rows, &records).await? {
        Ok(table) => table,
        Err(retry) => return Ok(retry),
    };

    let mut outcome: JobOutcome = run.store.read(&run.state.id, Paper::Outcome)?;
    results.describe(&mut outcome, &table, &run.state, is_personal(run.task.ctx()));
    if run.state.options.dry_run {
        outcome.writes = Some(results.writes);
        outcome.description = table.unsent;
    } else {
        run.store.save_records(&records)?;
    }
    run.end(if outcome.report.passes() { JobStatus::Done } else { JobStatus::Failed }, &outcome)
}

/// Reports and keeps what a job had written when it could not go on.
pub fn break_off(store: &ResponseStore, state: &JobState, cause: &str) -> Result<()> {
    if state.progress.total == 0 || state.options.dry_run {
        return Ok(());
    }
    let mut results = Results::read(store, state, &Err(cause.to_owned()))?;
    store.save_records(&results.take_records(store)?)?;
    let mut outcome: JobOutcome = store.read(&state.id, Paper::Outcome)?;
    results.describe(&mut outcome, &TableWrite::failed(cause), state, false);
    store.write(&state.id, Paper::Outcome, &outcome)
}

impl Results {
    /// `unsent` stands for the result of a write that has none.
    fn read(store: &ResponseStore, state: &JobState, unsent: &Written) -> Result<Self> {
        let plan = store.read(&state.id, Paper::Plan)?;
        let mut results = Self { plan, writes: Vec::new(), written: Vec::new() };
        for position in 0..state.progress.total {
            let (write, result) = store.write_at(&state.id, position)?;
            results.writes.push(write);
            results.written.push(result.unwrap_or_else(|| unsent.clone()));
        }
        Ok(results)
    }

    /// The stored records, with those of the entries that were delivered.
    fn take_records(&mut self, store: &ResponseStore) -> Result<Records> {
        let mut records = store.records()?;
        for entry in &mut self.plan.entries {
            if entry.failure(&self.written).is_none() && !entry.record.answers.is_empty() {
                records.insert(entry.comment_id, take(&mut entry.record));
            }
        }
        Ok(records)
    }

    /// Each cause of a failure becomes one error, so that an empty `errors` means success. What a
    /// person's token merely may not do is a warning.
    fn describe(
        &self,
        outcome: &mut JobOutcome,
        table: &TableWrite,
        state: &JobState,
        is_personal: bool,
    ) {
        let is_refused = table.change == DeliveryStatus::Skipped;
        let of_table = if is_refused { &Ok(None) } else { &table.written };
        let entries = self.plan.entries.iter();
        outcome.entries =
            entries.map(|it| it.outcome(&self.written, of_table, state.options.dry_run)).collect();
        outcome.counts = Counts::of(&outcome.entries);

        let report = &mut outcome.report;
        let mut causes = HashSet::new();
        let in_file = |id| outcome.entries.iter().position(|it| it.comment_id == id);
        for entry in &outcome.entries {
            if let Some(cause) = entry.cause.as_ref().filter(|&cause| causes.insert(cause)) {
                let index = in_file(entry.same_fault_as.unwrap_or(entry.comment_id));
                report.error(index.map(entry_pointer).unwrap_or_default(), cause);
            }
        }
        for (write, result) in self.writes.iter().zip(&self.written) {
            let (what, cause) = match (write, result) {
                (PlannedWrite::Resolve { comment_id, .. }, Ok(_)) if !state.options.dry_run => {
                    outcome.resolved.push(*comment_id);
                    continue;
                }
                (PlannedWrite::RequestReview { reviewer, .. }, Ok(_)) if !state.options.dry_run => {
                    outcome.asked.push(reviewer.clone());
                    continue;
                }
                (PlannedWrite::RequestReview { reviewer, .. }, Err(cause)) => {
                    (format!("{reviewer} was not asked"), cause)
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
            match write {
                _ if !causes.insert(cause) => {}
                PlannedWrite::Resolve { .. } if is_personal => {
                    report.warn("", format!("{what}: {cause}"))
                }
                _ => report.error("", format!("{what}: {cause}")),
            }
        }
        let cause = table.written.as_ref().err();
        if let Some(cause) = cause.filter(|&cause| causes.insert(cause)) {
            let message = format!("The table was not written: {cause}");
            if is_refused { report.warn("", message) } else { report.error("", message) }
        }
        report.name_comments(|index| outcome.entries.get(index).map(|entry| entry.comment_id));
        outcome.table = Some(TableOutcome { status: table.change, cause: cause.cloned() });
    }
}
