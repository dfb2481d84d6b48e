//! Hears what happened in a thread's object, and tells its repository's ledger.

use serde::{Deserialize, Serialize};

use super::facts::facts_of;
use super::ledger::NoteActivity;
use super::{IssueStatus, IssueSummary};
use crate::error::Result;
use crate::inbox::service::{InboxNote, recheck};
use crate::responses::service::JobStarted;
use crate::runtime::{Address, Job, Listener, Object, Step, Task, TaskStatus};
use crate::settings::Settings;
use crate::triage::service::{RecordsChanged, current_draft, records};

/// Sums up all of an issue's records. An empty `title` keeps the earlier one.
#[derive(Serialize, Deserialize)]
pub struct NoteConversation {
    title: String,
}

impl Listener for NoteConversation {
    type Outcome = RecordsChanged;

    fn on_outcome(outcome: &RecordsChanged, _: &Settings) -> Option<Self> {
        Some(Self { title: outcome.title.clone() })
    }
}

impl Job for NoteConversation {
    const KIND: &str = "activity.note_conversation";
    const IS_LIGHT: bool = true;

    async fn run(self, Task { object, .. }: &Task) -> Result<Step> {
        let (runs, mut flags) = (records(object)?, Vec::new());
        if current_draft(object, &runs)?.is_some() {
            flags.push(IssueStatus::Draft);
        }
        if object.tasks()?.iter().any(|task| task.status == TaskStatus::Parked) {
            flags.push(IssueStatus::Parked);
        }
        let news = NoteActivity {
            number: object.address.as_thread()?.number,
            summary: Some(IssueSummary::of(&self.title, &runs, &flags)),
            facts: facts_of(&runs),
            inbox: Some(InboxNote::of(object, &runs)?),
        };
        if note(object, &news).await? {
            recheck(object, &runs).await?;
        }
        Ok(Step::Done)
    }
}

/// Lists a pull request among those that have response jobs.
#[derive(Serialize, Deserialize)]
pub struct NotePull;

impl Listener for NotePull {
    type Outcome = JobStarted;

    fn on_outcome(_: &JobStarted, _: &Settings) -> Option<Self> {
        Some(Self)
    }
}

impl Job for NotePull {
    const KIND: &str = "activity.note_pull";
    const IS_LIGHT: bool = true;

    async fn run(self, task: &Task) -> Result<Step> {
        let number = task.object.address.as_thread()?.number;
        note(&task.object, &NoteActivity { number, ..NoteActivity::default() }).await?;
        Ok(Step::Done)
    }
}

async fn note(object: &Object, news: &NoteActivity) -> Result<bool> {
    object.ctx.call(&Address::repository(object.address.as_repo()?), news).await
}
