//! The first phase: reads the conversation, holds the file against it, and stores what to write.

use std::collections::HashSet;
use std::mem::take;

use super::evidence;
use super::run::{Phase, Run};
use super::state::{JobOutcome, JobProgress, JobStatus};
use super::store::{Paper, ResponseStore};
use crate::error::Result;
use crate::ids::CommentId;
use crate::responses::check::Checked;
use crate::responses::claims;
use crate::responses::complete::complete;
use crate::responses::conversation::PullConversation;
use crate::responses::plan::{DeliveryStatus, PlanOptions, PostPlan, Resolve, plan, requests};
use crate::responses::recovery;
use crate::review::service::gather;
use crate::runtime::Step;

const UNVERIFIED: &str = "Commits, files and beads were not checked, because of ?verify=false.";

pub async fn step(run: &mut Run<'_>) -> Result<Step> {
    let (data, us) = gather::<ResponseStore>(&run.task.object).await?;
    let mut records = run.store.records()?;
    let conversation = PullConversation::new(&data, &us);
    recovery::reconcile(&mut records, &conversation);

    let (id, options) = (run.state.id.clone(), run.state.options);
    let Checked { mut entries, report, ask } = run.store.read(&id, Paper::File)?;
    let evidence = match &data.pull {
        Some(pull) if options.verify => Some(evidence::look_up(run, pull, &entries).await?),
        _ => None,
    };
    let mut outcome = JobOutcome { report, ..JobOutcome::default() };
    let evidence = evidence.as_ref();
    complete(&mut entries, &conversation, evidence, &mut outcome.report);
    let requests = requests::plan(&ask, &data, &mut outcome.report);
    claims::check(&entries, &conversation, &records, evidence, &mut outcome.report);
    if options.strict {
        outcome.report.make_strict();
    }
    let of_entry =
        |index: usize| entries.get(index).map(|entry| entry.comment_id).filter(|id| id.0 > 0);
    if !outcome.report.passes() {
        outcome.report.name_comments(of_entry);
        return run.end(JobStatus::Rejected, &outcome);
    }

    let mut plan = plan(&entries, &conversation, &records, evidence, &plan_options(run)?)?;
    if run.cursor.is_retry {
        credit_earlier_writes(&mut plan, &run.store.read(&id, Paper::Outcome)?);
    }
    // These say what is left to do, and are no fault of the file: `strict` lets them through.
    outcome.report.warnings.append(&mut plan.warnings);
    if !options.verify {
        outcome.report.warn("", UNVERIFIED);
    }
    outcome.report.name_comments(of_entry);
    let writes = [take(&mut plan.writes), requests].concat();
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

fn plan_options(run: &Run<'_>) -> Result<PlanOptions> {
    let options = run.state.options;
    let resolve = match options.resolve {
        false => Resolve::Nobodys,
        true if options.resolve_all => Resolve::Everyones,
        true if options.resolve_answered => Resolve::BotsAnswered,
        true => Resolve::BotsFixed,
    };
    let superseded = if run.cursor.is_retry { answered_since(run)? } else { HashSet::new() };
    Ok(PlanOptions { resolve, superseded })
}

/// The comments that newer posts have answered. Their jobs are kept at least as long as this one.
fn answered_since(run: &Run<'_>) -> Result<HashSet<CommentId>> {
    let mut answered = HashSet::new();
    let newer = run.store.jobs()?.into_iter().take_while(|job| job.id != run.state.id);
    for job in newer.filter(|job| !job.options.dry_run) {
        let entries = run.store.report(job)?.outcome.entries.into_iter();
        answered.extend(entries.filter(|it| it.cause.is_none()).map(|it| it.comment_id));
    }
    Ok(answered)
}

/// What this job wrote before it was parked is its own work, though the new plan finds it there.
fn credit_earlier_writes(plan: &mut PostPlan, earlier: &JobOutcome) {
    for (planned, before) in plan.entries.iter_mut().zip(&earlier.entries) {
        let was_written = matches!(before.status, DeliveryStatus::Posted | DeliveryStatus::Updated);
        if was_written
            && planned.comment_id == before.comment_id
            && planned.delivery.change == DeliveryStatus::Unchanged
        {
            planned.delivery.change = before.status;
            planned.delivery.writes.clear();
        }
    }
}
