//! The one way in which a maintainer's press reaches an issue.

use std::time::Duration;

use futures::future::try_join;
use serde::{Deserialize, Serialize};

use super::show::ShowEntry;
use crate::error::Result;
use crate::inbox::action::InboxAction;
use crate::inbox::timeline::IssueActivity;
use crate::learning::service::confirm;
use crate::repository::service as profile;
use crate::runtime::{Call, Job, Object, Order, Step, Task};
use crate::time::SECOND;
use crate::triage::event::MaintainerCommand;
use crate::triage::record::{Outcome, RunRecord};
use crate::triage::service::{dismiss, give_command, last_run_id, note_press, post_draft};

/// Covers the pacing of a few writes. A browser waits this long for the outcome.
const PATIENCE: Duration = SECOND.saturating_mul(8);

#[derive(Serialize, Deserialize)]
pub struct Press {
    pub action: InboxAction,
    /// The entry's, as the maintainer saw it.
    pub seen: String,
    /// They have typed the text to send. Otherwise it is the draft as their page showed it.
    pub is_edited: bool,
    /// They have been told what it gives away of a confidential report.
    pub is_confirmed: bool,
}

#[derive(Serialize, Deserialize)]
pub enum Pressed {
    Refused(String),
    /// With what it would give away.
    Unconfirmed(String),
    /// What came of it is in the records after the one with this id.
    Taken(u64),
}

impl Call for Press {
    const NAME: &str = "inbox.press";
    type Reply = Pressed;

    async fn run(self, object: &Object) -> Result<Pressed> {
        // The second of a double click must see what the first has done.
        come_to_rest(object).await?;
        let entry = ShowEntry.run(object).await?;
        if let Some(reason) = entry.refusal(&self.action, &self.seen, object.ctx.settings.dry_run())
        {
            return Ok(Pressed::Refused(reason));
        }
        if let (InboxAction::Send(text), Some(draft)) = (&self.action, &entry.draft)
            && !self.is_edited
            && !text.split_whitespace().eq(draft.text.split_whitespace())
        {
            return Ok(Pressed::Refused("since you saw it, the draft was reworded".into()));
        }
        if let Some(exposure) = self.action.exposure()
            && entry.is_confidential
            && !self.is_confirmed
        {
            return Ok(Pressed::Unconfirmed(exposure.into()));
        }
        let before = last_run_id(object)?;
        perform(object, self.action, entry.draft.map(|draft| draft.reply)).await?;
        come_to_rest(object).await.map(|()| Pressed::Taken(before))
    }
}

async fn perform(object: &Object, action: InboxAction, draft: Option<u64>) -> Result<()> {
    let (ctx, thread) = (&object.ctx, object.address.as_thread()?);
    let command = async |command| give_command(ctx, thread, command).await;
    match action {
        InboxAction::Send(text) => post_draft(ctx, thread, draft.unwrap_or(0), &text).await,
        InboxAction::Label(labels) => {
            let job = AddLabels { labels, close: None };
            object.enqueue(Order::new(object.address.clone(), &job)).await.map(drop)
        }
        InboxAction::CloseAsDuplicate(it) => command(MaintainerCommand::Duplicate(it)).await,
        InboxAction::CloseAsFixed(pull) => command(MaintainerCommand::Fixed(pull)).await,
        InboxAction::Finalize => command(MaintainerCommand::Finalize).await,
        InboxAction::LoopAgain => command(MaintainerCommand::LoopAgain).await,
        InboxAction::Dismiss => dismiss(object, draft).await,
    }
}

/// Waits for the issue's jobs that are about to end.
async fn come_to_rest(object: &Object) -> Result<()> {
    let deadline = object.ctx.now() + PATIENCE;
    while object.ctx.now() < deadline
        && object.tasks()?.iter().any(|task| task.due_at.is_some_and(|at| at < deadline))
    {
        object.ctx.clock.sleep(SECOND / 20).await;
    }
    Ok(())
}

#[derive(Serialize, Deserialize)]
pub struct AddLabels {
    labels: Vec<String>,
    /// Only in a job that release 0.2.0 queued.
    close: Option<InboxAction>,
}

impl Job for AddLabels {
    const KIND: &str = "dashboard.apply_ticks";

    /// The job may have waited, so it checks each label again.
    async fn run(self, task: &Task) -> Result<Step> {
        let (ctx, thread) = (task.ctx(), task.object.address.as_thread()?);
        let (profile, github) =
            (profile::load(ctx, &thread.repo).await?, ctx.github(&thread.repo)?);
        let (issue, events) = try_join(github.issue(thread), github.issue_events(thread)).await?;
        let activity =
            IssueActivity { issue: &issue, events: &events, bot: &ctx.bot_login().await? };
        let barred =
            InboxAction::Label(Vec::new()).barred(profile.config.mode, ctx.settings.dry_run());
        let is_on = |name: &String| issue.labels.iter().any(|label| label.name == *name);

        let mut record = RunRecord::default();
        for name in self.labels {
            let objection = match barred {
                _ if is_on(&name) => None,
                Some(reason) => Some(reason),
                None if issue.is_closed() => Some("the issue is closed"),
                None if activity.has_had(&name) => Some("someone has taken it off"),
                None if !profile.labels.contains(&name) => Some("the label has been deleted"),
                None => None,
            };
            match objection {
                Some(objection) => record.notes.push(format!("Skipped `{name}`: {objection}.")),
                None => record.labels_added.push(name),
            }
        }
        if !record.labels_added.iter().all(is_on) {
            github.add_labels(thread, &record.labels_added).await?;
        }
        confirm(ctx, thread, &record.labels_added).await?;
        if let (Some(close), None) = (self.close, activity.of_kind("reopened").next()) {
            perform(&task.object, close, None).await?;
        }
        if !record.labels_added.is_empty() {
            record.outcome = Outcome::Labeled;
        }
        note_press(&task.object, "A maintainer chose labels.", record).await.map(|()| Step::Done)
    }
}
