//! What the bot is not sure of, or would have said in `shadow` mode. A maintainer can edit it, post
//! it or dismiss it. Their wording is stored before anything is tried, and nothing of ours writes over it.

use serde::{Deserialize, Serialize};

use super::gather::IssueOnGitHub;
use super::jobs::{LANE, TakeTurns};
use super::memory::Memory;
use super::turn::QUICK_TURN;
use super::{apply, runs, timer, trust};
use crate::error::{Error, Result};
use crate::github::GitHub;
use crate::ids::ThreadRef;
use crate::repository::config::Mode;
use crate::repository::service as profile;
use crate::runtime::{Address, Call, Ctx, Job, Object, Order, Step, Task, TaskStatus};
use crate::triage::event::Trigger;
use crate::triage::local::{Draft, OpenDraft};
use crate::triage::marker;
use crate::triage::record::{Confidence, DraftFate, Outcome, RunRecord};
use crate::triage::reply::Reply;
use crate::triage::state::State;

/// What a comment holds beside the largest marker.
const MAX_TEXT_BYTES: usize = 25_000;

/// The newest draft that still fits the conversation, or else one that a maintainer has reworded.
pub fn current_draft(object: &Object, records: &[RunRecord]) -> Result<Option<OpenDraft>> {
    let memory = Memory::read(object)?;
    let open = memory.drafts().rev().filter_map(|draft| {
        let index = records
            .iter()
            .rposition(|record| [record.reply, record.draft_reply].contains(&Some(draft.reply)))?;
        let (record, later) = records.get(index..)?.split_first()?;
        let why = match (record.mode, record.confidence) {
            (Mode::Shadow, _) if record.comment_id.is_none() => "Shadow mode posts nothing.",
            _ if draft.is_reworded() => "A maintainer has reworded it.",
            _ if record.mode == Mode::LabelsOnly || record.draft_reply != Some(draft.reply) => {
                return None;
            }
            (_, Some(Confidence::Sure)) => "The bot does not post this sort of reply by itself.",
            _ => "The bot is not sure enough to post it.",
        };
        let moves_on = |next: &RunRecord| {
            next.participant == record.participant
                && (next.stage.is_some_and(|stage| Some(stage) != record.stage)
                    || matches!(next.outcome, Outcome::Asked | Outcome::Revised | Outcome::Stopped))
        };
        let last_read = later.iter().rfind(|it| it.participant.is_some());
        Some(OpenDraft {
            reply: draft.reply,
            text: draft.wording.clone().unwrap_or_else(|| draft.our_text().to_owned()),
            is_edited: draft.is_reworded(),
            why: why.into(),
            at: record.at,
            is_outdated: later.iter().any(moves_on)
                || last_read.is_some_and(|it| it.is_closed)
                || memory.is_withdrawn(draft.reply),
        })
    });
    Ok(open.filter(|it| it.is_edited || !it.is_outdated).min_by_key(|it| it.is_outdated))
}

/// Keeps `text` as the wording of a draft, and gives it as it is kept.
pub async fn reword_draft(ctx: &Ctx, thread: &ThreadRef, reply: u64, text: &str) -> Result<String> {
    let text = text.replace("\r\n", "\n").trim().to_owned();
    if text.is_empty() || text.len() > MAX_TEXT_BYTES {
        return Err(Error::Invalid(format!(
            "A comment needs from 1 to {MAX_TEXT_BYTES} bytes of text."
        )));
    }
    ctx.call(&Address::thread(thread), &RewordDraft { reply, text: text.clone() }).await?;
    Ok(text)
}

/// Keeps `text` as its wording, and queues it.
pub async fn post_draft(ctx: &Ctx, thread: &ThreadRef, reply: u64, text: &str) -> Result<()> {
    let text = reword_draft(ctx, thread, reply, text).await?;
    if ctx.settings.dry_run() {
        return Err(Error::setting("DRY_RUN", "is on, so nothing is posted."));
    }
    ctx.submit(Order::new(Address::thread(thread), &PostDraft { reply, text })).await
}

/// Takes the issue out of the inbox, and drops the draft `reply`.
pub async fn dismiss(object: &Object, reply: Option<u64>) -> Result<()> {
    Memory::change(object, |memory| memory.remove_drafts(|draft| Some(draft.reply) == reply))?;
    let judged_draft = reply.map(|reply| (reply, DraftFate::Dismissed));
    let record = RunRecord { outcome: Outcome::Dismissed, judged_draft, ..RunRecord::default() };
    note_press(object, "A maintainer dismissed it.", record).await?;
    end_parked(object).await
}

/// Records what a button of the dashboard has done outside a turn.
pub async fn note_press(object: &Object, reason: &str, record: RunRecord) -> Result<()> {
    let (at, trigger) = (object.ctx.now(), "dashboard".into());
    runs::add(object, RunRecord { at, trigger, reason: reason.into(), ..record }, "").await?;
    timer::set(object).await
}

#[derive(Serialize, Deserialize)]
pub struct RewordDraft {
    reply: u64,
    text: String,
}

impl Call for RewordDraft {
    const NAME: &str = "triage.reword_draft";
    type Reply = ();

    async fn run(self, object: &Object) -> Result<()> {
        let (thread, Self { reply, text }) = (object.address.as_thread()?, self);
        let kept = Memory::change(object, |memory| {
            memory.draft_mut(reply).map(|draft| draft.wording = Some(text))
        })?;
        kept.ok_or_else(|| {
            Error::NotFound(format!("The draft for {thread} has been posted already, or is gone."))
        })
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
                return note_press(object, reason, RunRecord::default()).await.map(|()| Step::Done);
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
        let fate = if self.text == draft.our_text() { DraftFate::Sent } else { DraftFate::Edited };
        let judged_draft = Some((self.reply, fate));
        let record = RunRecord { outcome: Outcome::Sent, judged_draft, ..RunRecord::default() };
        note_press(object, "A maintainer sent the draft.", record).await?;
        end_parked(object).await.map(|()| Step::Done)
    }

    async fn parked(self, task: &Task, cause: &str) -> Result<()> {
        let reason = format!("A draft could not be posted. Its text is kept: {cause}");
        note_press(&task.object, &reason, RunRecord::default()).await
    }
}

/// Whether the issue has changed, or the bot was turned off, since the maintainer pressed the button.
/// A try that landed unseen is found by its text, and stands.
async fn is_overtaken(task: &Task, github: &GitHub, body: &str) -> Result<bool> {
    if task.failures == 0 && task.ctx().now().since(task.received_at) <= QUICK_TURN {
        return Ok(false);
    }
    let thread = task.object.address.as_thread()?;
    let IssueOnGitHub { issue, comments } = IssueOnGitHub::read(github, thread, false).await?;
    let people = comments.iter().filter(|it| !it.user.is_bot() && marker::find(&it.body).is_none());
    let mut changes = people.map(|it| it.created_at).chain(issue.closed_since());
    let is_off = profile::load(task.ctx(), &thread.repo).await?.config.mode == Mode::Off;
    let has_landed = comments.iter().any(|it| it.body.trim_end() == body.trim_end());
    let has_changed = issue.updated_at.seconds() > task.received_at.seconds()
        || changes.any(|at| at.seconds() >= task.received_at.seconds());
    Ok(!has_landed && (is_off || has_changed))
}

/// The job of a draft that is gone ends at its next try, and so leaves the list of what is parked.
async fn end_parked(object: &Object) -> Result<()> {
    let memory = Memory::read(object)?;
    for task in object.tasks()?.iter().filter(|task| task.status == TaskStatus::Parked) {
        if object.job::<PostDraft>(task)?.is_some_and(|job| find(&memory, job.reply).is_none()) {
            object.retry(task.id.parse().map_err(Error::internal)?).await?;
        }
    }
    Ok(())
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
