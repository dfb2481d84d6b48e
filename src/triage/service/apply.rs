//! Carries out a stored plan, one write at a time, saving its place after each.

use serde::{Deserialize, Serialize};

use super::memory::Memory;
use super::runs;
use crate::error::{Error, Result};
use crate::github::GitHub;
use crate::ids::CommentId;
use crate::repository::config::Mode;
use crate::runtime::Task;
use crate::runtime::post_once::{Destination, Post, post_once};
use crate::triage::marker;
use crate::triage::plan::{IssueWrite, TurnPlan};
use crate::triage::record::Outcome;
use crate::triage::thread::{Draft, LocalState};

/// A write, a redirect, a renewed token, and the search after an unclear post.
const SUBREQUESTS_FOR_A_WRITE: u32 = 6;

/// What the job that takes turns saves between its steps.
#[derive(Default, Serialize, Deserialize)]
pub struct TurnProgress {
    pub turns: u32,
    /// Stored before its first write.
    pub in_flight: Option<InFlight>,
    /// Whether another turn is due after the last one.
    pub has_more: bool,
    /// Of the issue, for the dashboard.
    pub title: String,
}

/// Which of our writes reach GitHub.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct AllowedWrites {
    pub has_comments: bool,
    pub has_labels: bool,
}

impl AllowedWrites {
    pub fn of(mode: Mode, is_dry_run: bool) -> Self {
        Self {
            has_comments: !is_dry_run && mode == Mode::Comment,
            has_labels: !is_dry_run && matches!(mode, Mode::Comment | Mode::LabelsOnly),
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct InFlight {
    plan: TurnPlan,
    #[serde(rename = "venue")]
    allowed: AllowedWrites,
    /// How many of the writes are done.
    done: usize,
    /// Whether a marker on GitHub holds the new state.
    is_carried: bool,
    /// Its comment could not be posted, so the state stays as it was.
    is_dropped: bool,
}

impl InFlight {
    pub fn new(plan: TurnPlan, allowed: AllowedWrites) -> Self {
        Self { plan, allowed, done: 0, is_carried: false, is_dropped: false }
    }

    pub fn used_model(&self) -> bool {
        self.plan.record.usage().calls > 0
    }
}

/// False if writes are left for another invocation.
pub async fn finish(task: &Task, progress: &mut TurnProgress) -> Result<bool> {
    while let Some(flight) = &mut progress.in_flight {
        match flight.plan.writes.get(flight.done).cloned() {
            Some(_) if task.ctx().subrequests_left() < SUBREQUESTS_FOR_A_WRITE => return Ok(false),
            Some(write) => match perform(task, flight, &write).await {
                Ok(()) => flight.done += 1,
                Err(error) => skip_if_hopeless(flight, &write, error)?,
            },
            None => {
                conclude(task, flight)?;
                progress.has_more &= !flight.is_dropped;
                progress.in_flight = None;
                progress.turns += 1;
            }
        }
        task.save(progress)?;
    }
    Ok(true)
}

async fn perform(task: &Task, flight: &mut InFlight, write: &IssueWrite) -> Result<()> {
    let thread = task.object.address.as_thread()?;
    let github = task.ctx().github(&thread.repo)?;
    let (reply, comment) = match write {
        IssueWrite::Post { reply, after: position, body }
        | IssueWrite::Edit { reply, comment: position, body }
            if !flight.allowed.has_comments =>
        {
            return draft(task, Draft { reply: *reply, after: *position, body: body.clone() });
        }
        IssueWrite::AddLabels(_) | IssueWrite::RemoveLabel(_) if !flight.allowed.has_labels => {
            return Ok(());
        }
        IssueWrite::AddLabels(labels) => return github.add_labels(thread, labels).await,
        IssueWrite::RemoveLabel(label) => return github.remove_label(thread, label).await,
        IssueWrite::Post { reply, body, .. } => (*reply, post(task, &github, *reply, body).await?),
        IssueWrite::Edit { reply, comment, body } => {
            (*reply, github.edit_comment(&thread.repo, *comment, body).await?.id)
        }
    };
    flight.is_carried = true;
    if flight.plan.record.reply == Some(reply) {
        flight.plan.record.comment_id = Some(comment);
    }
    Ok(())
}

pub async fn post(task: &Task, github: &GitHub, reply: u64, body: &str) -> Result<CommentId> {
    let tag = marker::find(body).map_or(body, |marked| marked.marker);
    let posted = post_once(task, github, Post { to: Destination::Conversation, body, tag }).await?;
    Memory::of(&task.object)?.note_posted(reply, posted.id)?;
    Ok(posted.id)
}

fn draft(task: &Task, draft: Draft) -> Result<()> {
    let memory = Memory::of(&task.object)?;
    let mut local = memory.local(true)?;
    match local.drafts.iter_mut().find(|old| old.reply == draft.reply) {
        Some(old) => old.body = draft.body,
        None => local.drafts.push(draft),
    }
    memory.keep_local(true, &local)
}

/// Steps past a write that GitHub will never take. Any other error is the queue's, to retry or park.
fn skip_if_hopeless(flight: &mut InFlight, write: &IssueWrite, error: Error) -> Result<()> {
    let is_label = matches!(write, IssueWrite::AddLabels(_) | IssueWrite::RemoveLabel(_));
    let is_final = match &error {
        Error::NotFound(_) | Error::ReadOnly(_) => true,
        Error::Refused { .. } => is_label,
        _ => false,
    };
    if !is_final {
        return Err(error);
    }
    let plan = &mut flight.plan;
    plan.record.notes.push(format!("A write was not made: {error}"));
    flight.done += 1;
    match write {
        IssueWrite::Post { .. } => {
            plan.record.outcome = Outcome::Silent;
            plan.record.reason = "The issue is gone, locked or archived.".into();
            (plan.record.labels_added, plan.record.labels_removed) = Default::default();
            (flight.done, flight.is_dropped) = (plan.writes.len(), true);
        }
        IssueWrite::Edit { .. } => flight.is_carried = false,
        IssueWrite::AddLabels(_) => plan.record.labels_added.clear(),
        IssueWrite::RemoveLabel(label) => plan.record.labels_removed.retain(|other| other != label),
    }
    Ok(())
}

fn conclude(task: &Task, flight: &InFlight) -> Result<()> {
    if !flight.is_dropped {
        let (memory, is_drafting) = (Memory::of(&task.object)?, !flight.allowed.has_comments);
        let (state, is_carried) = (Some(flight.plan.state.clone()), flight.is_carried);
        let local = LocalState { state, is_carried, ..memory.local(is_drafting)? };
        memory.keep_local(is_drafting, &local)?;
    }
    runs::store(&task.object, flight.plan.record.clone())
}
