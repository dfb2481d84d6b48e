//! Carries out a stored plan, if it still fits the issue. Any write can be tried again.

use super::gather::IssueOnGitHub;
use super::in_flight::{InFlight, TurnProgress};
use super::memory::Memory;
use super::{closing, runs, trust};
use crate::error::{Error, Result, optional};
use crate::github::GitHub;
use crate::github::issues::{CloseReason, Reaction};
use crate::ids::CommentId;
use crate::learning::service::note_ours;
use crate::repository::service::still_there;
use crate::research::service::{note_quote, readmit, withhold};
use crate::runtime::Task;
use crate::runtime::post_once::{Destination, Post, has_landed, post_once};
use crate::triage::local::Draft;
use crate::triage::marker;
use crate::triage::plan::IssueWrite;
use crate::triage::record::{Outcome, RunRecord};

/// A write, a redirect, a renewed token, the search after an unclear post, and the check of a close.
const SUBREQUESTS_FOR_A_WRITE: u32 = 8;

/// Whether the issue has changed since the plan was made, while none of its comments is out.
pub async fn is_stale(task: &Task, flight: &InFlight, has_waited: bool) -> Result<bool> {
    let writes = &flight.plan.writes;
    let may_write = flight.done == 0 && !writes.is_empty() && flight.allowed.has_labels;
    let (Some(basis), true) = (&flight.basis, may_write) else { return Ok(false) };
    let thread = task.object.address.as_thread()?;
    let github = task.ctx().github(&thread.repo)?;
    let Some(issue) = optional(github.issue(thread).await)? else { return Ok(true) };
    if !has_waited && basis.seems_untouched(&issue) {
        return Ok(false);
    }
    let Some(now) = optional(IssueOnGitHub::complete(&github, thread, issue).await)? else {
        return Ok(true);
    };
    let is_out = |body: &str| now.comments.iter().any(|comment| comment.body == body);
    if basis.holds(&now, writes) || writes.iter().filter_map(IssueWrite::body).any(is_out) {
        return Ok(false);
    }
    for write in writes {
        if let IssueWrite::Post { body, .. } = write
            && has_landed(task, &github, to_conversation(body)).await?
        {
            return Ok(false);
        }
    }
    Ok(true)
}

/// False if writes are left for another invocation.
pub async fn finish(task: &Task, progress: &mut TurnProgress) -> Result<bool> {
    let Some(mut flight) = progress.in_flight.take() else { return Ok(true) };
    let mut written = write_all(task, &mut flight, &mut progress.reaction).await;
    if written == Ok(true) && !flight.is_dropped {
        written = tell_repository(task, &flight).await.map(|()| true);
    }
    if written != Ok(true) {
        progress.in_flight = Some(flight);
        return task.save(progress).and(written);
    }
    if !flight.is_dropped {
        Memory::change(&task.object, |memory| {
            let local = memory.local_mut(!flight.allowed.has_comments);
            (local.state, local.is_carried) = (Some(flight.plan.state), flight.is_carried);
        })?;
    }
    progress.has_more &= !flight.is_dropped;
    progress.turns += 1;
    task.save(progress)?;
    let is_posted = flight.plan.writes.iter().any(|write| matches!(write, IssueWrite::Post { .. }));
    let posted = flight.plan.record.reply.zip(flight.plan.record.comment_id);
    runs::add(&task.object, flight.plan.record, &progress.title).await?;
    if is_posted && let Some((reply, comment)) = posted {
        trust::note_posted(&task.object, reply, comment).await?;
    }
    Ok(true)
}

/// What the repository's object must know of the turn. Each can be repeated safely.
async fn tell_repository(task: &Task, InFlight { plan, .. }: &InFlight) -> Result<()> {
    let (ctx, thread) = (task.ctx(), task.object.address.as_thread()?);
    for url in &plan.record.quoted {
        note_quote(ctx, thread, url).await?;
    }
    if plan.record.is_security && !ctx.settings.dry_run() {
        withhold(ctx, thread).await?;
    } else if plan.is_cleared && !ctx.settings.dry_run() {
        readmit(ctx, thread).await?;
    }
    trust::note_taken_back(&task.object, plan.disputed.clone()).await
}

/// Shows the writer of a command whether we took it.
pub async fn react(task: &Task, (comment, reaction): (CommentId, Reaction)) -> Result<()> {
    let repo = task.object.address.as_repo()?;
    match task.ctx().github(repo)?.react(repo, comment, reaction).await {
        Err(error) if error.is_transient() => Err(error),
        _ => Ok(()),
    }
}

pub async fn post(task: &Task, github: &GitHub, reply: u64, body: &str) -> Result<CommentId> {
    let posted = post_once(task, github, to_conversation(body)).await?;
    Memory::change(&task.object, |memory| memory.note_posted(reply, posted.id))?;
    Ok(posted.id)
}

fn to_conversation(body: &str) -> Post<'_> {
    let tag = marker::find(body).map_or(body, |marked| marked.marker);
    Post { to: Destination::Conversation, body, tag }
}

async fn write_all(
    task: &Task,
    flight: &mut InFlight,
    reaction: &mut Option<(CommentId, Reaction)>,
) -> Result<bool> {
    while let Some(write) = flight.plan.writes.get(flight.done).cloned() {
        if task.ctx().subrequests_left() < SUBREQUESTS_FOR_A_WRITE {
            return Ok(false);
        }
        if write == IssueWrite::Reopen && flight.allowed.has_labels && !may_reopen(task).await? {
            let record = &mut flight.plan.record;
            *record = RunRecord { is_closed: true, ..record.of_dropped_plan() };
            record.reason = "A person closed the issue, so it stays closed.".into();
            (flight.done, flight.is_dropped) = (flight.plan.writes.len(), true);
            break;
        }
        let is_made = match objection_to_close(task, flight, &write).await {
            Ok(Some(objection)) => {
                call_off(flight, objection);
                false
            }
            Ok(None) => match perform(task, flight, &write).await {
                Ok(()) => true,
                Err(error) => skip_if_hopeless(flight, &write, error).map(|()| false)?,
            },
            Err(error) => skip_if_hopeless(flight, &write, error).map(|()| false)?,
        };
        if let (false, IssueWrite::Close(_), Some((_, reaction))) =
            (is_made, &write, &mut *reaction)
        {
            *reaction = Reaction::Confused;
        }
        flight.done += 1;
    }
    Ok(true)
}

async fn may_reopen(task: &Task) -> Result<bool> {
    let (ctx, thread) = (task.ctx(), task.object.address.as_thread()?);
    closing::is_closed_by(&ctx.github(&thread.repo)?, thread, &ctx.bot_login().await?).await
}

/// A close is checked before the comment that announces it, and again before the close itself.
async fn objection_to_close(
    task: &Task,
    flight: &InFlight,
    write: &IssueWrite,
) -> Result<Option<&'static str>> {
    let reason = flight.plan.writes.iter().find_map(|write| match write {
        IssueWrite::Close(reason) => Some(*reason),
        _ => None,
    });
    let is_due = match write {
        IssueWrite::Post { .. } => {
            !matches!(reason, Some(CloseReason::Duplicate(_))) && task.failures == 0
        }
        write => matches!(write, IssueWrite::Close(_)),
    };
    let (Some(reason), true) = (reason, is_due && flight.allowed.has_labels) else {
        return Ok(None);
    };
    let thread = task.object.address.as_thread()?;
    let as_of = flight.plan.closes_as_of.unwrap_or(flight.plan.record.at);
    closing::objection(&task.ctx().github(&thread.repo)?, thread, reason, as_of).await
}

/// Leaves out the close and all that would follow it. A close for silence also leaves the wait as
/// it was, unless its comment is out.
fn call_off(flight: &mut InFlight, objection: &str) {
    let record = &mut flight.plan.record;
    record.reason = format!("The issue was not closed: {objection}.");
    (record.outcome, record.is_closed) = (Outcome::Silent, false);
    (record.labels_added, record.labels_removed) = Default::default();
    flight.is_dropped =
        matches!(flight.plan.writes.get(flight.done), Some(IssueWrite::Post { .. }));
    record.comment.take_if(|_| flight.is_dropped);
    flight.done = flight.plan.writes.len();
}

async fn perform(task: &Task, flight: &mut InFlight, write: &IssueWrite) -> Result<()> {
    let (ctx, thread) = (task.ctx(), task.object.address.as_thread()?);
    let github = ctx.github(&thread.repo)?;
    let (reply, comment) = match write {
        IssueWrite::Post { reply, after: position, body }
        | IssueWrite::Edit { reply, comment: position, body }
            if !flight.allowed.has_comments =>
        {
            let draft = Draft::new(*reply, *position, body.clone());
            return Memory::change(&task.object, |memory| memory.local_mut(true).put_draft(draft));
        }
        IssueWrite::Post { reply, body, .. } => (*reply, post(task, &github, *reply, body).await?),
        IssueWrite::Edit { reply, comment, body } => {
            (*reply, github.edit_comment(&thread.repo, *comment, body).await?.id)
        }
        IssueWrite::Draft(draft) => {
            let is_drafting = !flight.allowed.has_comments;
            return Memory::change(&task.object, |memory| {
                memory.propose(is_drafting, draft.clone())
            });
        }
        IssueWrite::Close(_) if !flight.allowed.has_labels => {
            flight.plan.record.is_closed = false;
            return Ok(());
        }
        _ if !flight.allowed.has_labels => return Ok(()),
        IssueWrite::AddLabels(labels) => {
            let labels = still_there(task, labels).await?;
            flight.plan.record.labels_added.retain(|label| labels.contains(label));
            note_ours(ctx, thread, &labels, None).await?;
            return github.add_labels(thread, &labels).await;
        }
        IssueWrite::SetType(name) => {
            note_ours(ctx, thread, &[], Some(name)).await?;
            return github.set_issue_type(thread, name).await;
        }
        IssueWrite::RemoveLabel(label) => return github.remove_label(thread, label).await,
        IssueWrite::Assign(people) => return github.assign(thread, people).await,
        IssueWrite::Close(reason) => return github.close_issue(thread, *reason).await,
        IssueWrite::Reopen => return github.reopen_issue(thread).await,
    };
    flight.is_carried = true;
    if flight.plan.record.reply == Some(reply) {
        flight.plan.record.comment_id = Some(comment);
    }
    Ok(())
}

/// Takes a write that GitHub will never accept out of the record. Any other error is the queue's,
/// to retry or park.
fn skip_if_hopeless(flight: &mut InFlight, write: &IssueWrite, error: Error) -> Result<()> {
    let is_final = match &error {
        Error::NotFound(_) | Error::ReadOnly(_) => true,
        Error::Refused { .. } => write.body().is_none(),
        _ => false,
    };
    if !is_final {
        return Err(error);
    }
    let record = &mut flight.plan.record;
    record.notes.push(format!("A write was not made: {error}"));
    match write {
        IssueWrite::Post { .. } => {
            record.outcome = Outcome::Silent;
            record.reason = "The issue is gone, locked or archived.".into();
            (record.labels_added, record.labels_removed) = Default::default();
            (flight.done, flight.is_dropped) = (flight.plan.writes.len(), true);
        }
        IssueWrite::Edit { .. } => flight.is_carried = false,
        IssueWrite::AddLabels(_) => record.labels_added.clear(),
        IssueWrite::RemoveLabel(label) => record.labels_removed.retain(|other| other != label),
        IssueWrite::SetType(_) => record.type_set = None,
        IssueWrite::Assign(_) => record.assigned.clear(),
        IssueWrite::Close(_) => (record.outcome, record.is_closed) = (Outcome::Silent, false),
        IssueWrite::Reopen => record.is_closed = true,
        IssueWrite::Draft(_) => {}
    }
    Ok(())
}
