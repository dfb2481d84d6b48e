//! Carries out a stored plan, one write at a time, saving its place after each.

use serde::{Deserialize, Serialize};

use super::look::Progress;
use super::memory::Memory;
use super::runs;
use crate::error::{Error, Result};
use crate::github::GitHub;
use crate::ids::CommentId;
use crate::repository::config::Mode;
use crate::runtime::Task;
use crate::runtime::post_once::{Destination, Post, post_once};
use crate::triage::marker;
use crate::triage::plan::{Plan, Write};
use crate::triage::record::Outcome;
use crate::triage::thread::{Draft, Offstage};

/// A write, a redirect, a renewed token, and the search after an unclear post.
const SUBREQUESTS_FOR_A_WRITE: u32 = 6;

/// Which of our writes reach GitHub.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Venue {
    pub has_comments: bool,
    pub has_labels: bool,
}

impl Venue {
    pub fn of(mode: Mode, is_dry_run: bool) -> Self {
        Self {
            has_comments: !is_dry_run && mode == Mode::Comment,
            has_labels: !is_dry_run && matches!(mode, Mode::Comment | Mode::LabelsOnly),
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct InFlight {
    plan: Plan,
    venue: Venue,
    /// How many of the writes are done.
    done: usize,
    /// Whether a marker on GitHub holds the new state.
    is_carried: bool,
    /// Its comment could not be posted, so the state stays as it was.
    is_dropped: bool,
}

impl InFlight {
    pub fn new(plan: Plan, venue: Venue) -> Self {
        Self { plan, venue, done: 0, is_carried: false, is_dropped: false }
    }

    pub fn used_model(&self) -> bool {
        self.plan.record.usage().calls > 0
    }
}

/// False if writes are left for another invocation.
pub async fn finish(task: &Task, progress: &mut Progress) -> Result<bool> {
    while let Some(flight) = &mut progress.in_flight {
        match flight.plan.writes.get(flight.done).cloned() {
            Some(_) if task.ctx().subrequests_left() < SUBREQUESTS_FOR_A_WRITE => return Ok(false),
            Some(write) => match perform(task, flight, &write).await {
                Ok(()) => flight.done += 1,
                Err(error) => give_way(flight, &write, error)?,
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

async fn perform(task: &Task, flight: &mut InFlight, write: &Write) -> Result<()> {
    let thread = task.object.address.as_thread()?;
    let github = task.ctx().github(&thread.repo)?;
    let (reply, comment) = match write {
        Write::Post { reply, after: position, body }
        | Write::Edit { reply, comment: position, body }
            if !flight.venue.has_comments =>
        {
            return draft(task, Draft { reply: *reply, after: *position, body: body.clone() });
        }
        Write::AddLabels(_) | Write::RemoveLabel(_) if !flight.venue.has_labels => return Ok(()),
        Write::AddLabels(labels) => return github.add_labels(thread, labels).await,
        Write::RemoveLabel(label) => return github.remove_label(thread, label).await,
        Write::Post { reply, body, .. } => (*reply, post(task, &github, *reply, body).await?),
        Write::Edit { reply, comment, body } => {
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
    let mut offstage = memory.offstage(true)?;
    match offstage.drafts.iter_mut().find(|old| old.reply == draft.reply) {
        Some(old) => old.body = draft.body,
        None => offstage.drafts.push(draft),
    }
    memory.keep_offstage(true, &offstage)
}

/// Steps past a write that GitHub will never take. Any other error is the queue's, to retry or park.
fn give_way(flight: &mut InFlight, write: &Write, error: Error) -> Result<()> {
    let is_label = matches!(write, Write::AddLabels(_) | Write::RemoveLabel(_));
    let is_final = match &error {
        Error::NotFound(_) => true,
        Error::Refused { message, .. } => is_label || is_read_only(message),
        _ => false,
    };
    if !is_final {
        return Err(error);
    }
    let plan = &mut flight.plan;
    plan.record.notes.push(format!("A write was not made: {error}"));
    flight.done += 1;
    match write {
        Write::Post { .. } => {
            plan.record.outcome = Outcome::Silent;
            plan.record.reason = "The issue is gone, locked or archived.".into();
            (plan.record.labels_added, plan.record.labels_removed) = Default::default();
            (flight.done, flight.is_dropped) = (plan.writes.len(), true);
        }
        Write::Edit { .. } => flight.is_carried = false,
        Write::AddLabels(_) => plan.record.labels_added.clear(),
        Write::RemoveLabel(label) => plan.record.labels_removed.retain(|other| other != label),
    }
    Ok(())
}

/// GitHub tells a locked issue or an archived repository from a missing permission only in words.
fn is_read_only(message: &str) -> bool {
    let message = message.to_lowercase();
    message.contains("locked") || message.contains("archived")
}

fn conclude(task: &Task, flight: &InFlight) -> Result<()> {
    if !flight.is_dropped {
        let (memory, is_rehearsal) = (Memory::of(&task.object)?, !flight.venue.has_comments);
        let (state, is_carried) = (Some(flight.plan.state.clone()), flight.is_carried);
        let offstage = Offstage { state, is_carried, ..memory.offstage(is_rehearsal)? };
        memory.keep_offstage(is_rehearsal, &offstage)?;
    }
    runs::store(&task.object, flight.plan.record.clone())
}
