//! Hears what happened in a thread's object, and tells its repository's ledger.

use serde::{Deserialize, Serialize};

use super::IssueSummary;
use super::facts::facts_of;
use super::ledger::NoteActivity;
use crate::error::Result;
use crate::learning::ConversationFacts;
use crate::responses::service::JobStarted;
use crate::runtime::{Address, Job, Listener, Object, Step, Task, TaskStatus};
use crate::settings::Settings;
use crate::triage::service::{RecordsChanged, records};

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
        let is_parked = object.tasks()?.iter().any(|task| task.status == TaskStatus::Parked);
        let runs = records(object)?;
        note(object, Some(IssueSummary::of(&self.title, &runs, is_parked)), facts_of(&runs)).await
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
        note(&task.object, None, None).await
    }
}

async fn note(
    object: &Object,
    summary: Option<IssueSummary>,
    facts: Option<ConversationFacts>,
) -> Result<Step> {
    let thread = object.address.as_thread()?;
    let note = NoteActivity { number: thread.number, summary, facts };
    object.ctx.call(&Address::repository(&thread.repo), &note).await.map(|()| Step::Done)
}
