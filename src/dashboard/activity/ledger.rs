//! A repository's list of recently active issues and pull requests, a row for each.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::directory::{EnterDirectory, LeaveDirectory};
use super::{IssueStatus, IssueSummary, Totals};
use crate::error::Result;
use crate::ids::{Login, Repo};
use crate::inbox::service::{self as inbox, InboxNote, Surveyed};
use crate::learning::ConversationFacts;
use crate::learning::service::note_conversation;
use crate::runtime::{Address, Call, Job, Json, Listener, Object, Order, Schema, Step, Task};
use crate::settings::Settings;
use crate::time::{DAY, Timestamp};
use crate::triage::service::EXPIRY_DELAY;

/// As long as the records themselves are kept.
pub const KEEP_DAYS: u32 = 30;
const KEEP: Duration = DAY.saturating_mul(KEEP_DAYS);
/// Bounds the work of one overview.
const MAX_TALLIED: usize = 10_000;

/// A pull request has no summary. `tags` holds, between spaces, what a conversation is found by.
const SCHEMA: Schema = Schema {
    name: "activity",
    migrations: &[
        "CREATE TABLE activity (number INTEGER PRIMARY KEY, at INTEGER NOT NULL, tags TEXT, summary TEXT)",
        "CREATE TABLE activity_entered (id INTEGER PRIMARY KEY, day INTEGER NOT NULL, repo TEXT NOT NULL)",
    ],
};

#[derive(Default, Serialize, Deserialize)]
pub struct NoteActivity {
    pub number: u32,
    pub summary: Option<IssueSummary>,
    /// For learning and for the inbox, which live in the same object.
    pub facts: Option<ConversationFacts>,
    pub inbox: Option<InboxNote>,
}

impl Call for NoteActivity {
    const NAME: &str = "activity.note";
    /// Whether the issue is a candidate for the inbox.
    type Reply = bool;

    async fn run(mut self, object: &Object) -> Result<bool> {
        let db = object.db(&SCHEMA)?;
        let earlier: Option<Json<IssueSummary>> =
            db.value("SELECT summary FROM activity WHERE number = ?", &[&self.number])?;
        if let (Some(summary), Some(Json(earlier))) = (&mut self.summary, earlier)
            && summary.title.is_empty()
        {
            summary.title = earlier.title;
        }
        let tags = self.summary.as_ref().map(|summary| {
            let statuses = summary.statuses.iter().map(|status| status_tag(*status));
            statuses.chain(summary.participants.iter().map(user_tag)).collect::<String>()
        });
        db.execute(
            "REPLACE INTO activity VALUES (?, ?, ?, ?)",
            &[&self.number, &object.ctx.now(), &tags, &self.summary.map(Json)],
        )?;
        if let Some(facts) = self.facts {
            note_conversation(object, self.number, facts)?;
        }
        let is_candidate = match self.inbox {
            Some(note) => note.store(object, self.number).await?,
            None => false,
        };
        enter_directory(object).await.map(|()| is_candidate)
    }
}

/// Lists a repository anew: under a new name, or for what a survey has put in its inbox.
#[derive(Serialize, Deserialize)]
pub struct Relist;

impl Listener for Relist {
    type Outcome = Surveyed;

    fn on_outcome(_: &Surveyed, _: &Settings) -> Option<Self> {
        Some(Self)
    }
}

impl Job for Relist {
    const KIND: &str = "activity.note_renamed";
    const IS_LIGHT: bool = true;

    async fn run(self, task: &Task) -> Result<Step> {
        if next_expiry(&task.object)?.is_some() {
            enter_directory(&task.object).await?;
        }
        Ok(Step::Done)
    }
}

/// Once a day, and when the repository's name changes.
async fn enter_directory(object: &Object) -> Result<()> {
    let db = object.db(&SCHEMA)?;
    let (today, repo) = (object.ctx.now().day(), object.address.as_repo()?);
    let entered: Option<(i64, Json<Repo>)> =
        db.row("SELECT day, repo FROM activity_entered", &[])?;
    if entered.is_some_and(|(day, Json(entered))| day == today && entered == *repo) {
        return Ok(());
    }
    let expire = Order::new(object.address.clone(), &ExpireActivity);
    object
        .enqueue(expire.not_before(next_expiry(object)?.unwrap_or_default()).replacing(""))
        .await?;
    object.ctx.call(&Address::Directory, &EnterDirectory(repo.clone())).await?;
    db.execute("REPLACE INTO activity_entered VALUES (1, ?, ?)", &[&today, &Json(repo)])
}

fn next_expiry(object: &Object) -> Result<Option<Timestamp>> {
    let oldest: Option<Timestamp> =
        object.db(&SCHEMA)?.value("SELECT min(at) FROM activity", &[])?;
    let oldest = oldest.into_iter().chain(inbox::oldest(object)?).min();
    Ok(oldest.map(|oldest| oldest + KEEP + EXPIRY_DELAY))
}

#[derive(Serialize, Deserialize)]
pub struct ExpireActivity;

impl Job for ExpireActivity {
    const KIND: &str = "activity.expire";
    const IS_LIGHT: bool = true;

    async fn run(self, task: &Task) -> Result<Step> {
        let db = task.object.db(&SCHEMA)?;
        db.execute("DELETE FROM activity WHERE at <= ?", &[&(task.ctx().now() - KEEP)])?;
        inbox::expire(&task.object, task.ctx().now() - KEEP)?;
        if let Some(next) = next_expiry(&task.object)? {
            return Ok(Step::Defer(next.max(task.ctx().now() + DAY)));
        }
        db.execute("DELETE FROM activity_entered", &[])?;
        task.ctx()
            .call(&Address::Directory, &LeaveDirectory(task.object.address.as_repo()?.id))
            .await?;
        Ok(Step::Done)
    }
}

#[derive(Serialize, Deserialize)]
pub struct ForgetActivity(pub u32);

impl Call for ForgetActivity {
    const NAME: &str = "activity.forget";
    type Reply = ();

    async fn run(self, object: &Object) -> Result<()> {
        inbox::forget(object, self.0)?;
        object.db(&SCHEMA)?.execute("DELETE FROM activity WHERE number = ?", &[&self.0])
    }
}

/// A repository's conversations, the most recently active first.
#[derive(Default, Serialize, Deserialize)]
pub struct ListConversations {
    pub user: Option<Login>,
    pub status: Option<IssueStatus>,
    /// The time and number of the last one on the page before.
    pub before: Option<(Timestamp, u32)>,
    pub limit: usize,
}

#[derive(Serialize, Deserialize)]
pub struct ListedIssue {
    pub number: u32,
    pub at: Timestamp,
    pub summary: IssueSummary,
}

impl Call for ListConversations {
    const NAME: &str = "activity.conversations";
    type Reply = Vec<ListedIssue>;

    async fn run(self, object: &Object) -> Result<Vec<ListedIssue>> {
        let user = self.user.as_ref().map(user_tag).unwrap_or_default();
        let status = self.status.map(status_tag).unwrap_or_default();
        let (before_at, before_number) = self.before.unzip();
        let rows = object.db(&SCHEMA)?.rows(
            "SELECT number, at, summary FROM activity
             WHERE instr(tags, ?) AND instr(tags, ?) AND coalesce((at, number) < (?, ?), 1)
             ORDER BY at DESC, number DESC LIMIT ?",
            &[&user, &status, &before_at, &before_number, &self.limit],
        )?;
        Ok(rows
            .into_iter()
            .map(|(number, at, Json(summary))| ListedIssue { number, at, summary })
            .collect())
    }
}

/// The pull requests that have response jobs, with when the last began, the newest first.
#[derive(Serialize, Deserialize)]
pub struct ListPulls {
    pub limit: usize,
}

impl Call for ListPulls {
    const NAME: &str = "activity.pulls";
    type Reply = Vec<(u32, Timestamp)>;

    async fn run(self, object: &Object) -> Result<Self::Reply> {
        let sql = "SELECT number, at FROM activity WHERE summary IS NULL ORDER BY at DESC LIMIT ?";
        object.db(&SCHEMA)?.rows(sql, &[&self.limit])
    }
}

/// The totals of a repository's conversations.
#[derive(Serialize, Deserialize)]
pub struct SumUp;

impl Call for SumUp {
    const NAME: &str = "activity.tally";
    type Reply = Totals;

    async fn run(self, object: &Object) -> Result<Totals> {
        let listed = ListConversations { limit: MAX_TALLIED, ..ListConversations::default() }
            .run(object)
            .await?;
        let mut totals = Totals { is_partial: listed.len() == MAX_TALLIED, ..Totals::default() };
        listed.iter().for_each(|listed| totals.merge(&listed.summary.totals));
        Ok(totals)
    }
}

fn user_tag(login: &Login) -> String {
    format!(" @{} ", login.as_str().to_ascii_lowercase())
}

fn status_tag(status: IssueStatus) -> String {
    format!(" {status} ")
}
