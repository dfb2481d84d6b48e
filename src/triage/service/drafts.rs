//! What the bot is not sure of, or would have said in `shadow` mode. A maintainer can edit it, post
//! it or discard it.
//! Their wording is stored before anything is tried, and nothing of ours writes over it.

use serde::{Deserialize, Serialize};

use super::gather::IssueOnGitHub;
use super::jobs::{LANE, TakeTurns};
use super::memory::Memory;
use super::turn::QUICK_TURN;
use super::{apply, runs, trust};
use crate::error::{Error, Result};
use crate::github::GitHub;
use crate::ids::ThreadRef;
use crate::repository::config::Mode;
use crate::runtime::{Address, Call, Ctx, Job, Object, Order, Step, Task, TaskStatus};
use crate::time::Timestamp;
use crate::triage::event::Trigger;
use crate::triage::local::Draft;
use crate::triage::marker;
use crate::triage::record::{Outcome, RunRecord};
use crate::triage::reply::Reply;
use crate::triage::state::State;

/// What a comment holds beside the largest marker.
const MAX_TEXT_BYTES: usize = 25_000;

/// A draft that is neither posted nor discarded.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct OpenDraft {
    pub reply: u64,
    /// A maintainer's wording, or else ours.
    pub text: String,
    pub is_edited: bool,
    /// When we last wrote it.
    pub at: Timestamp,
    /// The conversation has moved on since, or the issue is closed.
    pub is_outdated: bool,
}

/// The newest first.
pub async fn open_drafts(ctx: &Ctx, thread: &ThreadRef) -> Result<Vec<OpenDraft>> {
    ctx.call(&Address::thread(thread), &ListDrafts).await
}

/// Keeps `text` as the wording of the draft that a record names as its `reply`, and queues it.
pub async fn post_draft(ctx: &Ctx, thread: &ThreadRef, reply: u64, text: &str) -> Result<()> {
    let text = text.replace("\r\n", "\n").trim().to_owned();
    if text.is_empty() || text.len() > MAX_TEXT_BYTES {
        return Err(Error::Invalid(format!(
            "A comment needs from 1 to {MAX_TEXT_BYTES} bytes of text."
        )));
    }
    ctx.call(&Address::thread(thread), &QueueDraft(PostDraft { reply, text })).await
}

/// Discarding one that is gone is no error.
pub async fn discard_draft(ctx: &Ctx, thread: &ThreadRef, reply: u64) -> Result<()> {
    ctx.call(&Address::thread(thread), &DiscardDraft(reply)).await
}

#[derive(Serialize, Deserialize)]
pub struct ListDrafts;

impl Call for ListDrafts {
    const NAME: &str = "triage.drafts";
    type Reply = Vec<OpenDraft>;

    async fn run(self, object: &Object) -> Result<Vec<OpenDraft>> {
        let (memory, records) = (Memory::read(object)?, runs::records(object)?);
        let open = memory.drafts().rev().filter_map(|draft| {
            let index = records.iter().rposition(|record| {
                [record.reply, record.draft_reply].contains(&Some(draft.reply))
            })?;
            let (record, later) = records.get(index..)?.split_first()?;
            let is_open = (record.mode != Mode::LabelsOnly
                && record.draft_reply == Some(draft.reply))
                || (record.mode == Mode::Shadow && record.comment_id.is_none());
            let moves_on = |next: &RunRecord| {
                next.participant == record.participant
                    && (next.stage.is_some_and(|stage| Some(stage) != record.stage)
                        || matches!(
                            next.outcome,
                            Outcome::Asked | Outcome::Revised | Outcome::Stopped
                        ))
            };
            (is_open || draft.wording.is_some()).then(|| OpenDraft {
                reply: draft.reply,
                text: draft.wording.clone().unwrap_or_else(|| draft.our_text().to_owned()),
                is_edited: draft.is_reworded(),
                at: record.at,
                is_outdated: later.iter().any(moves_on)
                    || later.last().is_some_and(|it| it.is_closed),
            })
        });
        Ok(open.collect())
    }
}

/// Refuses at once what the job would only find out later.
#[derive(Serialize, Deserialize)]
pub struct QueueDraft(PostDraft);

impl Call for QueueDraft {
    const NAME: &str = "triage.queue_draft";
    type Reply = ();

    async fn run(self, object: &Object) -> Result<()> {
        let Self(job) = self;
        let is_kept = Memory::change(object, |memory| {
            let draft = memory.draft_mut(job.reply);
            draft.map(|draft| draft.wording = Some(job.text.clone())).is_some()
        })?;
        if !is_kept {
            return Err(Error::NotFound(
                "That draft has been posted already, or has expired.".into(),
            ));
        }
        if object.ctx.settings.dry_run() {
            return Err(Error::setting("DRY_RUN", "is on, so nothing is posted."));
        }
        object.enqueue(Order::new(object.address.clone(), &job)).await.map(drop)
    }
}

#[derive(Serialize, Deserialize)]
pub struct DiscardDraft(u64);

impl Call for DiscardDraft {
    const NAME: &str = "triage.discard_draft";
    type Reply = ();

    async fn run(self, object: &Object) -> Result<()> {
        Memory::change(object, |memory| memory.remove_drafts(|draft| draft.reply == self.0))?;
        runs::note_discarded(object, self.0).await?;
        retry_parked(object).await
    }
}

#[derive(Serialize, Deserialize)]
pub struct PostDraft {
    reply: u64,
    text: String,
}

impl Job for PostDraft {
    const KIND: &str = "triage.post_draft";
    const LANE: &str = LANE;

    async fn run(self, task: &Task) -> Result<Step> {
        let (object, memory) = (&task.object, Memory::read(&task.object)?);
        let Some(draft) = find(&memory, self.reply) else { return Ok(Step::Done) };
        let is_latest = |draft: &Draft| draft.wording.as_ref().is_none_or(|it| *it == self.text);
        let repo = object.address.as_repo()?;
        let github = task.ctx().github(repo)?;
        // Every try must post the same, though a turn may have written the draft again meanwhile.
        let body = match task.progress::<String>()? {
            Some(body) => body,
            None => self.body(draft).and_then(|body| task.save(&body).map(|()| body))?,
        };
        let comment = match memory.comment_of(self.reply) {
            None if is_overtaken(task, &github, &body).await? => {
                let reason =
                    "The issue moved on while a draft waited to be posted. Its text is kept.";
                return note(task, reason.into()).await.map(|()| Step::Done);
            }
            Some(_) if !is_latest(draft) => return Ok(Step::Done),
            Some(id) => github.edit_comment(repo, id, &body).await?.id,
            None => apply::post(task, &github, self.reply, &body).await?,
        };
        // A later wording has a job of its own, which edits this comment.
        trust::note_posted(object, self.reply, comment).await?;
        if memory.local(true).drafts.iter().all(|it| it.reply != self.reply) {
            let turn = TakeTurns::from(Trigger::DraftPosted(self.reply));
            object.enqueue(Order::new(object.address.clone(), &turn)).await?;
        }
        Memory::change(object, |memory| {
            memory.remove_drafts(|it| it.reply == self.reply && is_latest(it))
        })?;
        runs::note_posted(object, self.reply, comment, &self.text).await?;
        retry_parked(object).await.map(|()| Step::Done)
    }

    async fn parked(self, task: &Task, cause: &str) -> Result<()> {
        note(task, format!("A draft could not be posted. Its text is kept: {cause}")).await
    }
}

/// Whether the issue was closed, or someone wrote on it, after the maintainer pressed the button.
/// A try that landed unseen is found by its text, and stands.
async fn is_overtaken(task: &Task, github: &GitHub, body: &str) -> Result<bool> {
    if task.failures == 0 && task.ctx().now().since(task.received_at) <= QUICK_TURN {
        return Ok(false);
    }
    let thread = task.object.address.as_thread()?;
    let IssueOnGitHub { issue, comments } = IssueOnGitHub::read(github, thread, false).await?;
    let people = comments.iter().filter(|it| !it.user.is_bot() && marker::find(&it.body).is_none());
    let mut changes = people.map(|it| it.created_at).chain(issue.closed_since());
    let has_landed = comments.iter().any(|it| it.body.trim_end() == body.trim_end());
    Ok(!has_landed && changes.any(|at| at.seconds() >= task.received_at.seconds()))
}

/// The job of a draft that is gone ends at its next try, and so leaves the list of what is parked.
async fn retry_parked(object: &Object) -> Result<()> {
    for task in object.tasks()? {
        if task.kind == PostDraft::KIND && task.status == TaskStatus::Parked {
            object.retry(task.id.parse().map_err(Error::internal)?).await?;
        }
    }
    Ok(())
}

async fn note(task: &Task, reason: String) -> Result<()> {
    let (at, trigger) = (task.ctx().now(), "dashboard".into());
    runs::add(&task.object, RunRecord { at, trigger, reason, ..RunRecord::default() }, "").await
}

impl PostDraft {
    fn body(&self, draft: &Draft) -> Result<String> {
        let state = marker::find(&draft.body).and_then(|marked| marked.state().ok());
        let state = state.ok_or_else(|| Error::internal("A stored draft has no marker."))?;
        let is_reworded = self.text != draft.our_text();
        let reply = state.reply.clone().map(|reply| Reply { is_reworded, ..reply });
        // The labels that the draft counts as ours were never put on.
        Ok(marker::append(&self.text, &State { labels: Default::default(), reply, ..state }))
    }
}

fn find(memory: &Memory, reply: u64) -> Option<&Draft> {
    memory.drafts().rfind(|draft| draft.reply == reply)
}
