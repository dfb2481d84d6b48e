//! The job behind every event: read the issue, and take the turns that are due, one a step.

use std::time::Duration;

use super::basis::Basis;
use super::gather::{self, IssueOnGitHub};
use super::in_flight::{AllowedWrites, InFlight, TurnProgress};
use super::jobs::{LANE, TakeTurns};
use super::memory::{Memory, TurnKind};
use super::read::{self, AdvisedProfile, Reader};
use super::{apply, runs, timer};
use crate::error::{Result, optional};
use crate::repository::config::Mode;
use crate::repository::service::{self as profile, Profile};
use crate::runtime::{Job, Order, Step, Task};
use crate::time::{MINUTE, SECOND, Timestamp};
use crate::triage::case::{Case, Lookups};
use crate::triage::event::{Trigger, TurnEvent};
use crate::triage::gate::{Gate, Next};
use crate::triage::labels::LabelNames;
use crate::triage::plan::TurnPlan;
use crate::triage::policy::Policy;
use crate::triage::record::{DRY_RUN, Outcome, RunRecord};
use crate::triage::thread::Thread;
use crate::triage::transition;

/// Each turn moves the state on, so this only guards against a fault of ours.
const MAX_TURNS: u32 = 40;
/// On an issue that never stands still, a new plan is at last carried out unchecked.
const MAX_DROPPED_PLANS: u32 = 3;
/// A turn that took longer, or asked a model, checks its plan before it writes.
pub(super) const QUICK_TURN: Duration = SECOND.saturating_mul(5);
/// A plan that has waited longer is also checked against the configuration.
const SHORT_WAIT: Duration = MINUTE.saturating_mul(10);

impl Job for TakeTurns {
    const KIND: &str = "triage.look";
    const LANE: &str = LANE;

    async fn run(self, task: &Task) -> Result<Step> {
        let step = self.step(task).await;
        timer::set(&task.object).await?;
        step
    }

    async fn parked(self, task: &Task, cause: &str) -> Result<()> {
        let reason = format!("The event is parked, and can be retried: {cause}");
        let title = task.progress::<TurnProgress>()?.unwrap_or_default().title;
        runs::add(&task.object, RunRecord { reason, ..self.new_record(task) }, &title).await?;
        timer::set(&task.object).await
    }
}

impl TakeTurns {
    async fn step(&self, task: &Task) -> Result<Step> {
        let mut progress: TurnProgress = task.progress()?.unwrap_or_default();
        let has_waited = progress.in_flight.is_some();
        if !has_waited && (progress.turns == 0 || progress.has_more) {
            self.decide(task, &mut progress).await?;
        }
        if let Some(flight) = &progress.in_flight
            && (has_waited || (is_slow(task, flight) && progress.dropped_plans < MAX_DROPPED_PLANS))
            && (apply::is_stale(task, flight, has_waited).await?
                || has_mode_changed(task, flight).await?)
        {
            let record = flight.plan.record.of_dropped_plan();
            (progress.in_flight, progress.has_more) = (None, true);
            progress.dropped_plans += 1;
            task.save(&progress)?;
            runs::add(&task.object, record, &progress.title).await?;
            return Ok(Step::Continue);
        }
        let is_applied = apply::finish(task, &mut progress).await?;
        if !is_applied || (progress.has_more && progress.turns < MAX_TURNS) {
            return Ok(Step::Continue);
        }
        if let Some(reaction) = progress.reaction {
            apply::react(task, reaction).await?;
        }
        Ok(Step::Done)
    }

    /// Leaves in `progress` either a plan, or a turn that has ended in silence.
    async fn decide(&self, task: &Task, progress: &mut TurnProgress) -> Result<()> {
        let (ctx, at) = (task.ctx(), task.object.address.as_thread()?);
        let mut record = self.new_record(task);
        if let Trigger::QuoteWithdrawn(url) = &self.trigger {
            runs::withdraw_quote(&task.object, url).await?;
        }
        let Some(profile) = optional(profile::load(ctx, &at.repo).await)? else {
            return end(task, progress, if_known(task, record, "The repository is gone.")?).await;
        };
        let (config, policy) = (&profile.config, read::policy(&profile));
        let allowed = AllowedWrites::of(config.mode, ctx.settings.dry_run());
        record.mode = config.mode;
        record.notes.extend(profile.config_problem.clone());
        record.notes.extend(ctx.settings.dry_run().then(|| DRY_RUN.into()));
        if matches!(&self.trigger, Trigger::Labeled(label) if !LabelNames(policy).matters(label)) {
            return end(task, progress, None).await;
        }
        if config.mode == Mode::Off {
            let record = RunRecord { reason: "Triage is off in this repository.".into(), ..record };
            return end(task, progress, (!self.trigger.is_routine()).then_some(record)).await;
        }

        let github = ctx.github(&at.repo)?;
        let has_comments = matches!(self.trigger, Trigger::Commented(_));
        let Some(read) = optional(IssueOnGitHub::read(&github, at, has_comments).await)? else {
            let record = if_known(task, record, "The issue was deleted or transferred.")?;
            return end(task, progress, record).await;
        };
        let (basis, is_drafting) = (Basis::of(&read), !allowed.has_comments);
        let thread =
            gather::thread(&task.object, &github, read, (&self.trigger, config), is_drafting)
                .await?;
        progress.title.clone_from(&thread.issue.title);
        runs::withdraw_stale(&task.object, &thread).await?;
        let gate = Gate::new(&thread, policy, &self.trigger);
        let job = (progress.turns == 0).then_some(self);
        let known = gather::lookups(task, &github, &gate, config, job).await?;
        if known.is_first_turn && allowed.has_comments {
            progress.reaction = gate.reaction(&known);
        }
        record.is_closed = thread.issue.is_closed;
        record.commenter = gate.commenter().cloned();
        record.participant = gate.commenter().or(Some(&thread.issue.author)).cloned();
        record.notes.extend(thread.damaged.iter().map(|(id, damage)| {
            format!("The marker in comment {id} is damaged ({damage}), so an earlier one counts.")
        }));

        let event = match gate.next(&known) {
            Next::Turn(event) => event,
            Next::Silence(why) => {
                note_deadline(task, &thread, policy)?;
                let is_news = !self.trigger.is_routine() && !gate.is_echo();
                let record = is_news.then(|| RunRecord { reason: why.into(), ..record });
                return end(task, progress, record).await;
            }
            Next::Wait { who, until } => {
                let timer = Order::new(task.object.address.clone(), &Self::from(Trigger::Timer));
                task.object.enqueue(timer.not_before(until).replacing("limit")).await?;
                let reason =
                    format!("They are over the hourly limit, and will be read at {until}.");
                let (participant, outcome) = (Some(who), Outcome::Waiting);
                let record = RunRecord { participant, outcome, reason, ..record };
                return end(task, progress, (!self.trigger.is_routine()).then_some(record)).await;
            }
        };
        record.reason = gate.why_idle(&known).into();
        let plan = self.plan(task, (&thread, &profile), (event, &known), record).await?;

        let after = plan.applied_to(&thread);
        note_deadline(task, &after, policy)?;
        let known = Lookups { is_first_turn: false, authors_move: None, ..known };
        let next = Gate::new(&after, policy, &self.trigger).next(&known);
        progress.has_more = !matches!(next, Next::Silence(_));
        let has_writes = !plan.writes.is_empty();
        progress.in_flight = Some(InFlight::new(plan, allowed, basis));
        if has_writes { task.save(progress) } else { Ok(()) }
    }

    /// `record` is that of a turn in which nothing happens.
    async fn plan(
        &self,
        task: &Task,
        (thread, profile): (&Thread, &Profile),
        (event, known): (TurnEvent, &Lookups),
        mut record: RunRecord,
    ) -> Result<TurnPlan> {
        let (ctx, at) = (task.ctx(), task.object.address.as_thread()?);
        let advised = AdvisedProfile::load(ctx, at, &thread.issue, profile).await;
        let case = Case::new(thread, advised.policy(), event, known);
        let mut reader = Reader::new(ctx, at, profile);
        let mut plan = transition::decide(&case, &reader.read(&case, &case.who).await?);
        plan.record.agents.splice(..0, reader.runs);
        record.notes.extend(reader.notes);
        if let Some(kind) = turn_kind(&case.event, &plan.record) {
            Memory::change(&task.object, |memory| memory.count(kind, &case.who, ctx.now()))?;
        }
        let is_idle = case.event == TurnEvent::OtherComment
            && plan.writes.is_empty()
            && !plan.record.has_maintainer;
        if !is_idle {
            let RunRecord { at, trigger, mode, commenter, notes, .. } = record;
            record = RunRecord { at, trigger, mode, commenter, notes, ..plan.record };
        }
        Ok(TurnPlan { record, ..plan })
    }

    fn new_record(&self, task: &Task) -> RunRecord {
        RunRecord {
            at: task.ctx().now(),
            trigger: self.trigger.name().into(),
            ..RunRecord::default()
        }
    }
}

/// Ends the job without a write. It leaves `record` only if the event caused no turn at all.
async fn end(task: &Task, progress: &mut TurnProgress, record: Option<RunRecord>) -> Result<()> {
    let is_first = progress.turns == 0;
    (progress.turns, progress.has_more) = (progress.turns + 1, false);
    let (Some(record), true) = (record, is_first) else { return Ok(()) };
    task.save(progress)?;
    runs::add(&task.object, record, &progress.title).await
}

/// A record must not bring back an issue that has been wiped.
fn if_known(task: &Task, record: RunRecord, reason: &str) -> Result<Option<RunRecord>> {
    let has_records = runs::next_expiry(&task.object)?.is_some();
    Ok(has_records.then(|| RunRecord { reason: reason.into(), ..record }))
}

fn is_slow(task: &Task, flight: &InFlight) -> bool {
    let record = &flight.plan.record;
    record.comment.is_some() && (record.usage().calls > 0 || age(task, flight) > QUICK_TURN)
}

async fn has_mode_changed(task: &Task, flight: &InFlight) -> Result<bool> {
    if flight.done > 0 || flight.basis.is_none() || age(task, flight) < SHORT_WAIT {
        return Ok(false);
    }
    let profile = profile::load(task.ctx(), task.object.address.as_repo()?).await?;
    Ok(profile.config.mode != flight.plan.record.mode)
}

fn age(task: &Task, flight: &InFlight) -> Duration {
    task.ctx().now().since(flight.plan.record.at)
}

fn turn_kind(event: &TurnEvent, record: &RunRecord) -> Option<TurnKind> {
    match event {
        TurnEvent::Comment { .. } if record.comment.is_some() || record.usage().calls > 0 => {
            Some(TurnKind::Answered)
        }
        TurnEvent::Comment { .. } => Some(TurnKind::Passed),
        TurnEvent::Edit { .. } => Some(TurnKind::Reread),
        _ => None,
    }
}

/// A deadline that has passed has had its turn, or can have none.
fn note_deadline(task: &Task, thread: &Thread, policy: Policy) -> Result<()> {
    let is_labeled = LabelNames(policy).has_needs_info(&thread.issue.labels);
    let next = match &thread.state {
        Some(state) if !thread.issue.is_closed => state.next_deadline(policy.config, is_labeled),
        _ => None,
    };
    let deadline: Option<Timestamp> = next.map(|(at, _)| at).filter(|at| *at > task.ctx().now());
    Memory::change(&task.object, |memory| memory.deadline = deadline)
}
