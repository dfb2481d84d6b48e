//! Keeps the issue index true to GitHub: a fill in the background, webhooks from then on, and a
//! daily pass over what changed, for webhooks that never came.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::allowance;
use super::issue_index::{CAPACITY, IndexedIssue, IssueIndex};
use super::stored::Stored;
use crate::error::{Result, optional};
use crate::github::history::{HistoryWanted, IssuePage};
use crate::github::issues::Issue;
use crate::github::webhook::Event;
use crate::ids::ThreadRef;
use crate::repository::service as profile;
use crate::runtime::{Address, Call, Disposition, Job, Listener, Object, Order, Step, Task};
use crate::settings::Settings;
use crate::time::Timestamp;

/// Pull requests share the list with issues; past this many pages we stop looking for more.
const MAX_PAGES: u32 = 250;
/// A pass starts a little before the last one did, since GitHub's clock is not ours.
const OVERLAP: Duration = Duration::from_mins(5);

#[derive(Default, Serialize, Deserialize)]
struct Sync {
    /// When the last finished pass began. Until there is one, the index is not ready.
    complete_to: Option<Timestamp>,
    /// The day on which a pass was last ordered; absent until the index is first used.
    ordered_on: Option<i64>,
    /// Another feature waits for a pass over every issue.
    #[serde(default)]
    is_history_wanted: bool,
}

impl Stored for Sync {
    const NAME: &str = "issues.sync";
}

/// Orders a pass, at most once a day, and says whether the index is ready.
pub async fn start(object: &Object) -> Result<bool> {
    let mut sync = Sync::load(object)?;
    let today = object.ctx.now().day();
    if sync.ordered_on.replace(today) != Some(today) {
        sync.save(object)?;
        object.enqueue(Order::new(object.address.clone(), &FillIssues).replacing("")).await?;
    }
    Ok(sync.complete_to.is_some())
}

/// Reads an issue from GitHub into the index, or out of it when it is gone.
pub async fn reread(object: &Object, number: u32) -> Result<Option<Issue>> {
    let thread = ThreadRef { repo: object.address.as_repo()?.clone(), number };
    let issue = optional(object.ctx.github(&thread.repo)?.issue(&thread).await)?;
    match &issue {
        Some(issue) => put(object, std::slice::from_ref(issue)).await?,
        None => IssueIndex::open(object)?.remove(number)?,
    }
    Ok(issue)
}

pub async fn put(object: &Object, issues: &[Issue]) -> Result<()> {
    let templates = profile::templates(object).await?;
    let issues = issues.iter().filter(|issue| !issue.is_pull_request());
    IssueIndex::open(object)?
        .put(&issues.map(|issue| IndexedIssue::of(issue, &templates)).collect::<Vec<_>>())
}

/// One pass over the repository's issues, a page in each step.
#[derive(Serialize, Deserialize)]
pub struct FillIssues;

#[derive(Serialize, Deserialize)]
struct Pass {
    began: Timestamp,
    next: Option<String>,
    pages: u32,
    issues: u64,
    /// Whether it answers a [`HistoryWanted`].
    #[serde(default)]
    is_wanted: bool,
}

impl Job for FillIssues {
    const KIND: &str = "research.fill_issues";

    async fn run(self, task: &Task) -> Result<Step> {
        let repo = task.object.address.as_repo()?;
        let sync = Sync::load(&task.object)?;
        let pass = task.progress()?.unwrap_or(Pass {
            began: task.ctx().now(),
            next: None,
            pages: 0,
            issues: 0,
            is_wanted: sync.is_history_wanted,
        });
        let since = sync.complete_to.filter(|_| !pass.is_wanted).map(|at| at - OVERLAP);
        let mut page =
            task.ctx().github(repo)?.issue_page(&repo.name, since, pass.next.as_deref()).await?;
        page.items.retain(|issue| !issue.is_pull_request());
        // A later pass writes only what webhooks missed.
        if since.is_none() {
            allowance::draw(task.ctx(), page.items.len()).await?;
        }
        put(&task.object, &page.items).await?;

        let issues = pass.issues + page.items.len() as u64;
        let pass = Pass { next: page.next, pages: pass.pages + 1, issues, ..pass };
        let is_last = pass.next.is_none() || pass.issues >= CAPACITY || pass.pages >= MAX_PAGES;
        if pass.is_wanted || since.is_some() {
            let page = IssuePage { issues: page.items, is_whole_pass: pass.is_wanted, is_last };
            task.object.announce(&page).await?;
        }
        if !is_last {
            task.save(&pass)?;
            return Ok(Step::Continue);
        }
        let mut sync = Sync { complete_to: Some(pass.began), ..Sync::load(&task.object)? };
        sync.is_history_wanted &= !pass.is_wanted;
        sync.save(&task.object)?;
        Ok(Step::Done)
    }
}

/// Makes the next pass a whole one, and orders it.
#[derive(Serialize, Deserialize)]
pub struct ShareHistory;

impl Listener for ShareHistory {
    type Outcome = HistoryWanted;

    fn on_outcome(_: &HistoryWanted, _: &Settings) -> Option<Self> {
        Some(Self)
    }
}

impl Job for ShareHistory {
    const KIND: &str = "research.share_history";

    async fn run(self, task: &Task) -> Result<Step> {
        let object = &task.object;
        Sync { is_history_wanted: true, ordered_on: None, ..Sync::load(object)? }.save(object)?;
        start(object).await.map(|_| Step::Done)
    }
}

pub fn on_event(event: &Event) -> Disposition {
    let Some(thread) = event.thread() else { return Disposition::Pass };
    let order = match event.action.as_str() {
        // By way of the thread, so that the acknowledgement waits for one object only.
        "opened" | "edited" => Order::new(Address::Thread(thread), &IssueChanged),
        "deleted" | "transferred" => {
            Order::new(Address::Repository(thread.repo), &IssueGone(thread.number))
        }
        _ => return Disposition::Pass,
    };
    Disposition::Work(vec![order])
}

/// Carries no text: reading the issue anew is right in whatever order events arrive.
#[derive(Serialize, Deserialize)]
pub struct IssueChanged;

impl Job for IssueChanged {
    const KIND: &str = "research.issue_changed";

    async fn run(self, task: &Task) -> Result<Step> {
        let thread = task.object.address.as_thread()?;
        task.ctx().call(&Address::repository(&thread.repo), &Reread(thread.number)).await?;
        Ok(Step::Done)
    }
}

#[derive(Serialize, Deserialize)]
pub struct Reread(u32);

impl Call for Reread {
    const NAME: &str = "research.reread";
    type Reply = ();

    async fn run(self, object: &Object) -> Result<()> {
        if Sync::load(object)?.ordered_on.is_some() {
            reread(object, self.0).await?;
        }
        Ok(())
    }
}

#[derive(Serialize, Deserialize)]
pub struct IssueGone(u32);

impl Job for IssueGone {
    const KIND: &str = "research.issue_gone";

    async fn run(self, task: &Task) -> Result<Step> {
        IssueIndex::open(&task.object)?.remove(self.0)?;
        Ok(Step::Done)
    }
}
