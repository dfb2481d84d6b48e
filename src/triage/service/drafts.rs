//! Posts what the bot would have said in `shadow` mode, once a maintainer has read and edited it.

use serde::{Deserialize, Serialize};

use super::memory::{LANE, Memory};
use super::{apply, runs};
use crate::error::{Error, Result};
use crate::ids::ThreadRef;
use crate::runtime::{Address, Call, Ctx, Job, Object, Order, Step, Task};
use crate::triage::marker;
use crate::triage::state::State;

/// What a comment holds beside the largest marker.
const MAX_TEXT_BYTES: usize = 25_000;

/// Queues `text` in place of the draft that a record names as its `reply`.
pub async fn post_draft(ctx: &Ctx, thread: &ThreadRef, reply: u64, text: &str) -> Result<()> {
    let text = text.replace("\r\n", "\n").trim().to_owned();
    if text.is_empty() || text.len() > MAX_TEXT_BYTES {
        return Err(Error::Invalid(format!(
            "A comment needs from 1 to {MAX_TEXT_BYTES} bytes of text."
        )));
    }
    if ctx.settings.dry_run() {
        return Err(Error::setting("DRY_RUN", "is on, so nothing is posted."));
    }
    ctx.call(&Address::thread(thread), &QueueDraft(PostDraft { reply, text })).await
}

/// Refuses at once what the job would only find out later.
#[derive(Serialize, Deserialize)]
pub struct QueueDraft(PostDraft);

impl Call for QueueDraft {
    const NAME: &str = "triage.queue_draft";
    type Reply = ();

    async fn run(self, object: &Object) -> Result<()> {
        state_of_draft(object, self.0.reply)?.ok_or_else(|| {
            Error::NotFound("That draft has been posted already, or has expired.".into())
        })?;
        object.enqueue(Order::new(object.address.clone(), &self.0)).await.map(drop)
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
        let Some(state) = state_of_draft(&task.object, self.reply)? else { return Ok(Step::Done) };
        let (repo, memory) = (task.object.address.as_repo()?, Memory::of(&task.object)?);
        // The labels that the draft counts as ours were never put on.
        let body = marker::append(&self.text, &State { labels: Default::default(), ..state });
        let github = task.ctx().github(repo)?;
        let mut local = memory.local(true)?;
        let comment = match local.posted.get(&self.reply) {
            Some(&id) => github.edit_comment(repo, id, &body).await?.id,
            None => apply::post(task, &github, self.reply, &body).await?,
        };
        local.drafts.retain(|draft| draft.reply != self.reply);
        memory.keep_local(true, &local)?;
        runs::note_posted(&task.object, self.reply, comment, &self.text)?;
        runs::announce(task, "").await?;
        Ok(Step::Done)
    }
}

fn state_of_draft(object: &Object, reply: u64) -> Result<Option<State>> {
    let drafts = Memory::of(object)?.local(true)?.drafts;
    let draft = drafts.iter().find(|draft| draft.reply == reply);
    Ok(draft.and_then(|draft| marker::find(&draft.body)?.state().ok()))
}
