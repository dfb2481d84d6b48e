//! The second phase: reads the conversation, holds the file against it, and stores what to write.

use std::mem::take;

use super::evidence::Gathering;
use super::run::{Phase, Run};
use super::state::{JobOutcome, JobProgress, JobStatus};
use super::store::{Paper, ResponseStore};
use crate::error::Result;
use crate::responses::check::Checked;
use crate::responses::claims;
use crate::responses::conversation::PullConversation;
use crate::responses::plan::plan;
use crate::responses::record;
use crate::review::service::gather;
use crate::runtime::Step;

const UNVERIFIED: &str = "Commits, files and beads were not checked, because of ?verify=false.";

pub async fn step(run: &mut Run<'_>) -> Result<Step> {
    let (data, us) = gather::<ResponseStore>(&run.task.object).await?;
    let mut records = run.store.records()?;
    let conversation = PullConversation::new(&data, &us);
    record::reconcile(&mut records, &conversation);

    let (id, options) = (run.state.id.clone(), run.state.options);
    let Checked { entries, report } = run.store.read(&id, Paper::File)?;
    let Gathering { evidence, .. } = run.store.read(&id, Paper::Evidence)?;
    let mut outcome = JobOutcome { report, ..JobOutcome::default() };
    let evidence = options.verify.then_some(&evidence);
    claims::check(&entries, &conversation, &records, evidence, &mut outcome.report);
    if options.strict {
        outcome.report.make_strict();
    }
    if !outcome.report.passes() {
        return run.end(JobStatus::Rejected, &outcome);
    }

    let mut plan = plan(&entries, &conversation, &records, evidence, options.resolve)?;
    // These say what is left to do, and are no fault of the file: `strict` lets them through.
    outcome.report.warnings.append(&mut plan.warnings);
    if !options.verify {
        outcome.report.warn("", UNVERIFIED);
    }
    let writes = take(&mut plan.writes);
    run.store.save_writes(&id, &writes)?;
    run.store.write(&id, Paper::Plan, &plan)?;
    run.store.write(&id, Paper::Outcome, &outcome)?;
    run.state.progress = JobProgress { done: 0, total: writes.len() };
    if !options.dry_run {
        run.store.save_records(&records)?;
    }
    Ok(run.enter(if options.dry_run || writes.is_empty() {
        Phase::Finishing
    } else {
        Phase::Writing
    }))
}
