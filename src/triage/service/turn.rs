//! The job behind every event: read the issue, and take the turns that are due, one a step.

use serde::{Deserialize, Serialize};

use super::agents::{self, AgentOptions, AgentResults};
use super::apply::{self, AllowedWrites, InFlight, TurnProgress};
use super::gather::{self, SUBREQUESTS_FOR_A_TURN};
use super::memory::{LANE, Memory, TurnKind};
use super::{budget, runs};
use crate::error::{Result, optional};
use crate::ids::Login;
use crate::repository::config::Mode;
use crate::repository::service as profile;
use crate::repository::service::Profile;
use crate::research::ResearchedIssue;
use crate::research::service as research;
use crate::runtime::{Job, Object, Order, Step, Task};
use crate::time::Timestamp;
use crate::triage::agents::response::Wording;
use crate::triage::case::{Case, Policy};
use crate::triage::cause::{Cause, Trigger};
use crate::triage::gate::{self, Gate, Next};
use crate::triage::record::{Outcome, RunRecord};
use crate::triage::state::State;
use crate::triage::thread::Thread;
use crate::triage::{orchestrator, plan};

/// Each turn moves the state on, so this only guards against a fault of ours.
const MAX_TURNS: u32 = 40;
/// Later edits of an issue's texts are read by the rules alone.
const EDITS_WITH_MODEL: u32 = 3;

#[derive(Serialize, Deserialize)]
pub struct TakeTurns {
    pub trigger: Trigger,
}

impl Job for TakeTurns {
    const KIND: &str = "triage.look";
    const LANE: &str = LANE;

    async fn run(self, task: &Task) -> Result<Step> {
        let mut progress: TurnProgress = task.progress()?.unwrap_or_default();
        if progress.in_flight.is_none() && (progress.turns == 0 || progress.has_more) {
            self.decide(task, &mut progress).await?;
        }
        let is_applied = apply::finish(task, &mut progress).await?;
        runs::announce(task, &progress.title).await?;
        let goes_on = !is_applied || (progress.has_more && progress.turns < MAX_TURNS);
        Ok(if goes_on { Step::Continue } else { Step::Done })
    }

    async fn parked(self, task: &Task, cause: &str) -> Result<()> {
        let reason = format!("The event is parked, and can be retried: {cause}");
        let record =
            RunRecord { trigger: self.trigger.name().into(), reason, ..RunRecord::default() };
        runs::store(&task.object, RunRecord { at: task.ctx().now(), ..record })?;
        runs::announce(task, &task.progress::<TurnProgress>()?.unwrap_or_default().title).await
    }
}

impl TakeTurns {
    /// Leaves in `progress` either a plan, or a turn that has ended in silence.
    async fn decide(&self, task: &Task, progress: &mut TurnProgress) -> Result<()> {
        let repo = task.object.address.as_repo()?;
        let mut record = RunRecord {
            at: task.ctx().now(),
            trigger: self.trigger.name().into(),
            ..RunRecord::default()
        };
        let Some(profile) = optional(profile::load(task.ctx(), repo).await)? else {
            return self.end(task, progress, record, "The repository is gone.");
        };
        let config = &profile.config;
        let allowed = AllowedWrites::of(config.mode, task.ctx().settings.dry_run());
        record.mode = config.mode;
        record.notes.extend(profile.config_problem.clone());
        record.notes.extend(
            task.ctx().settings.dry_run().then(|| "DRY_RUN is on: nothing is written.".into()),
        );
        if config.mode == Mode::Off {
            return self.end(task, progress, record, "Triage is off in this repository.");
        }

        let github = task.ctx().github(repo)?;
        let thread =
            gather::thread(&task.object, &github, &self.trigger, !allowed.has_comments).await;
        let Some(thread) = optional(thread)? else {
            return self.end(task, progress, record, "The issue was deleted or transferred.");
        };
        progress.title.clone_from(&thread.issue.title);
        record.is_closed = thread.issue.is_closed;
        runs::withdraw_stale(&task.object, &thread)?;
        record.notes.extend(thread.damaged.iter().map(|(id, damage)| {
            format!("The marker in comment {id} is damaged ({damage}), so an earlier one counts.")
        }));
        let gate = Gate::new(&thread, config, &self.trigger);
        let known = gather::circumstances(&task.object, &github, &gate, config).await?;
        record.participant = gate.commenter().cloned();

        let cause = match gate.next(&known) {
            Next::Turn(cause) => cause,
            // With a personal token, our own comments come back to us as a person's.
            Next::Silence(_) if gate.is_echo() => return self.end(task, progress, record, ""),
            Next::Silence(why) => {
                watch_for_lapse(task, thread.state.as_ref(), &profile).await?;
                return self.end(task, progress, record, why);
            }
            Next::Wait { who, until } => {
                schedule(task, "limit", until).await?;
                let record =
                    RunRecord { participant: Some(who), outcome: Outcome::Waiting, ..record };
                let why = format!("They are over the hourly limit, and will be read at {until}.");
                return self.end(task, progress, record, &why);
            }
        };
        let mut case = Case::open(&thread, policy(&profile), cause, gate.has_maintainer(&known));
        let results = run_agents(&task.object, &mut case, &profile, &mut record.notes).await?;
        let mut plan =
            plan::make(&case, &results.decision, &results.wording, &self.trigger, task.ctx().now());
        plan.record.agents.splice(..0, results.runs);
        let RunRecord { at, trigger, mode, notes, .. } = record;
        plan.record = RunRecord { at, trigger, mode, notes, ..plan.record };

        watch_for_lapse(task, Some(&plan.state), &profile).await?;
        let after = Thread { state: Some(plan.state.clone()), ..thread.clone() };
        let next = Gate::new(&after, config, &self.trigger).next(&known);
        progress.has_more = !matches!(next, Next::Silence(_));
        progress.in_flight = Some(InFlight::new(plan, allowed));
        if let Some(turn_kind) = turn_kind(&case.cause, &results.decision, progress) {
            Memory::of(&task.object)?.count(turn_kind, &case.who, task.ctx().now())?;
        }
        task.save(progress)
    }

    /// Ends the job without a write. It leaves a record only if the event caused no turn at all,
    /// and was not a timer.
    fn end(
        &self,
        task: &Task,
        progress: &mut TurnProgress,
        record: RunRecord,
        why: &str,
    ) -> Result<()> {
        let is_news = progress.turns == 0 && self.trigger != Trigger::Timer && !why.is_empty();
        if is_news {
            runs::store(&task.object, RunRecord { reason: why.into(), ..record })?;
        }
        (progress.turns, progress.has_more) = (progress.turns + 1, false);
        task.save(progress)
    }
}

pub fn policy(profile: &Profile) -> Policy<'_> {
    let Profile { config, templates, labels, code_owners, .. } = profile;
    Policy { config, templates, labels, code_owners }
}

/// Runs the agents that `case` is worth, within the budget. `notes` gets why a model went unused.
pub async fn run_agents(
    object: &Object,
    case: &mut Case<'_>,
    profile: &Profile,
    notes: &mut Vec<String>,
) -> Result<AgentResults> {
    if !orchestrator::needs_agents(case) {
        let decision = orchestrator::decide(case);
        return Ok(AgentResults { decision, wording: Wording::default(), runs: Vec::new() });
    }
    let thread = object.address.as_thread()?;
    let has_room = object.ctx.subrequests_left() >= SUBREQUESTS_FOR_A_TURN;
    let lease = if matches!(case.cause, Cause::Edit { .. }) && case.state.edits >= EDITS_WITH_MODEL
    {
        Err("The texts of this issue have been edited too often for a model.".into())
    } else if !has_room {
        Err("The thread is too long to leave requests for a model or for research.".into())
    } else {
        budget::lease(&object.ctx, thread, &case.who, &profile.config).await
    };
    let lease = lease.unwrap_or_else(|why| {
        notes.push(format!("{why} The rules took over."));
        None
    });

    let model = lease.as_ref().map(|lease| &lease.model);
    let writes_comments = profile.config.mode != Mode::LabelsOnly;
    let (title, body, kind) =
        (case.thread.issue.title.clone(), case.search_text(), case.category.kind());
    let author = case.thread.issue.author.clone();
    let research = (writes_comments && has_room && orchestrator::needs_research(case)).then(|| {
        let (number, author) = (thread.number, &author);
        let subject = ResearchedIssue { number, author, title: &title, body: &body, kind };
        research::investigate(&object.ctx, &thread.repo, profile, subject, model)
    });
    let results = agents::run(case, AgentOptions { model, writes_comments }, research).await;
    if let Some(lease) = lease {
        let tokens = results.runs.iter().map(|run| run.usage.tokens()).sum();
        notes.extend(
            lease.end(&object.ctx, thread, tokens).await.err().map(|error| error.to_string()),
        );
    }
    Ok(results)
}

fn turn_kind(
    cause: &Cause,
    decision: &orchestrator::Decision,
    progress: &TurnProgress,
) -> Option<TurnKind> {
    let used_model = progress.in_flight.as_ref().is_some_and(InFlight::used_model);
    match cause {
        Cause::Comment { .. } if decision.message().is_some() || used_model => {
            Some(TurnKind::Answered)
        }
        Cause::Comment { .. } => Some(TurnKind::Passed),
        Cause::Edit { .. } => Some(TurnKind::Reread),
        _ => None,
    }
}

async fn watch_for_lapse(task: &Task, state: Option<&State>, profile: &Profile) -> Result<()> {
    match state.and_then(|state| gate::lapses_at(state, &profile.config)) {
        Some(at) if at > task.ctx().now() => schedule(task, "lapse", at).await,
        _ => Ok(()),
    }
}

async fn schedule(task: &Task, key: &str, at: Timestamp) -> Result<()> {
    let job = Order::new(task.object.address.clone(), &TakeTurns { trigger: Trigger::Timer });
    task.object.enqueue(job.not_before(at).replacing(key)).await.map(drop)
}

/// A person took a label off. The issue alone cannot show that, if they put it on again.
#[derive(Serialize, Deserialize)]
pub struct CedeLabel {
    pub label: String,
    pub by: Login,
}

impl Job for CedeLabel {
    const KIND: &str = "triage.cede_label";
    const LANE: &str = LANE;

    async fn run(self, task: &Task) -> Result<Step> {
        if self.by != task.ctx().bot_login().await? {
            Memory::of(&task.object)?.cede(&self.label)?;
        }
        Ok(Step::Done)
    }
}
