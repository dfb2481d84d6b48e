//! Keeps the issue index true to GitHub: a fill in the background, webhooks from then on, and a
//! daily pass over what changed, for webhooks that never came.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::calibration::BarTrial;
use super::issue_index::{CAPACITY, IssueIndex};
use super::stored::Stored;
use super::timelines::{self, CommentChanged};
use super::{allowance, embedding, fixes, quotes, recent_pulls, releases};
use crate::error::{Result, optional};
use crate::github::issues::{Comment, Issue};
use crate::github::webhook::Event;
use crate::ids::ThreadRef;
use crate::ports::Response;
use crate::repository::history::{HistoryWanted, IssuePage};
use crate::repository::service as profile;
use crate::repository::taxonomy::Kind;
use crate::research::indexed_issue::RedactedIssue;
use crate::research::issue_facts::marks_vulnerability;
use crate::runtime::{Address, Call, Ctx, Disposition, Job, Listener, Object, Order, Step, Task};
use crate::settings::Settings;
use crate::text::terms;
use crate::time::Timestamp;

/// Pull requests share the list with issues; past this many pages we stop looking for more.
const MAX_PAGES: u32 = 250;
/// A pass starts a little before the last one did, since GitHub's clock is not ours.
const OVERLAP: Duration = Duration::from_mins(5);
/// Raise it when the index keeps more of an issue: the next pass then reads them all again.
const VERSION: u32 = 1 + terms::VERSION;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Sync {
    /// When the last finished pass began. Until there is one, the index is not ready.
    complete_to: Option<Timestamp>,
    /// The day on which a pass was last ordered; absent until the index is first used.
    ordered_on: Option<i64>,
    /// That of the last pass over every issue, and that of the release which last ordered a pass.
    version: u32,
    ordered_version: u32,
    /// Another feature waits for a pass over every issue.
    is_history_wanted: bool,
}

impl Stored for Sync {
    const NAME: &str = "issues.sync";
}

/// How much of the repository the index holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum IndexState {
    Filling,
    /// Every issue's words, as an earlier release kept them.
    Upgrading,
    Ready,
}

/// Orders a pass: once a day, and at once after an upgrade.
pub async fn start(object: &Object) -> Result<IndexState> {
    let sync = Sync::load(object)?;
    if sync.ordered_on != Some(object.ctx.now().day()) || sync.ordered_version < VERSION {
        order_pass(object).await?;
    }
    Ok(match sync.complete_to {
        None => IndexState::Filling,
        Some(_) if sync.version < VERSION => IndexState::Upgrading,
        Some(_) => IndexState::Ready,
    })
}

/// `POST .../refresh`.
pub async fn serve_refresh(object: Object) -> Result<Response> {
    order_pass(&object).await.map(|()| Response::empty(202))
}

async fn order_pass(object: &Object) -> Result<()> {
    let ordered_on = Some(object.ctx.now().day());
    Sync { ordered_on, ordered_version: VERSION, ..Sync::load(object)? }.save(object)?;
    object.enqueue(Order::new(object.address.clone(), &FillIssues).replacing("")).await.map(drop)
}

/// Reads an issue from GitHub into the index, or out of it when it is gone.
pub async fn reread(object: &Object, number: u32) -> Result<()> {
    let thread = ThreadRef { repo: object.address.as_repo()?.clone(), number };
    match optional(object.ctx.github(&thread.repo)?.issue(&thread).await)? {
        Some(issue) => put(object, &[issue]).await.map(drop),
        None => {
            IssueIndex::open(object)?.remove(&[number])?;
            quotes::withdraw(object, number, |_| true).await
        }
    }
}

/// Takes a confidential issue out of the index, so that it is never offered or quoted.
pub async fn withhold(ctx: &Ctx, thread: &ThreadRef) -> Result<()> {
    ctx.submit(Order::new(Address::repository(&thread.repo), &IssueGone(thread.number))).await
}

/// Undoes [`withhold`] after a false alarm.
pub async fn readmit(ctx: &Ctx, thread: &ThreadRef) -> Result<()> {
    ctx.submit(Order::new(Address::repository(&thread.repo), &IssueCleared(thread.number))).await
}

/// Gives the kind that the rules read in each issue, pull requests left out.
pub async fn put(object: &Object, issues: &[Issue]) -> Result<Vec<Kind>> {
    let issues = issues.iter().filter(|issue| !issue.is_pull_request());
    put_redacted(object, issues.map(RedactedIssue::of)).await
}

async fn put_redacted(
    object: &Object,
    issues: impl Iterator<Item = RedactedIssue>,
) -> Result<Vec<Kind>> {
    let templates = profile::templates(object).await?;
    let repo = &object.address.as_repo()?.name;
    let issues: Vec<_> = issues.map(|issue| issue.read(&templates, repo)).collect();
    let sensitive = issues.iter().filter(|it| it.issue.facts.is_sensitive);
    let sensitive: Vec<u32> = sensitive.map(|it| it.issue.number).collect();
    let verdicts = issues.iter().map(|issue| issue.verdict).collect();
    IssueIndex::open(object)?.put(issues)?;
    for number in sensitive {
        quotes::withdraw(object, number, |_| true).await?;
    }
    Ok(verdicts)
}

/// One pass over the repository's issues, a page in each step, and then a trial of the bar.
#[derive(Serialize, Deserialize)]
pub struct FillIssues;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Pass {
    began: Timestamp,
    next: Option<String>,
    pages: u32,
    issues: u64,
    /// The release that began it keeps this much of an issue.
    version: u32,
    /// Whether it answers a [`HistoryWanted`].
    is_wanted: bool,
    /// What follows the last page.
    trial: Option<BarTrial>,
}

impl Job for FillIssues {
    const KIND: &str = "research.fill_issues";

    async fn run(self, task: &Task) -> Result<Step> {
        let object = &task.object;
        let mut pass = task.progress()?.unwrap_or(Pass {
            began: task.ctx().now(),
            version: VERSION,
            is_wanted: Sync::load(object)?.is_history_wanted,
            ..Pass::default()
        });
        if let Some(trial) = pass.trial.take() {
            pass.trial = trial.step(object)?;
        } else {
            pass.read_page(object).await?;
            if pass.next.is_none() {
                pass.trial = BarTrial::if_due(object)?;
            }
        }
        if pass.next.is_some() || pass.trial.is_some() {
            return task.save(&pass).map(|()| Step::Continue);
        }
        let mut sync = Sync::load(object)?;
        (sync.complete_to, sync.version) = (Some(pass.began), pass.version);
        sync.is_history_wanted &= !pass.is_wanted;
        sync.save(object)?;
        if !IssueIndex::open(object)?.landings.keys()?.is_empty() {
            releases::order(object).await?;
        }
        embedding::order_fill(object).await.map(|()| Step::Done)
    }
}

impl Pass {
    async fn read_page(&mut self, object: &Object) -> Result<()> {
        let (repo, sync) = (object.address.as_repo()?, Sync::load(object)?);
        let is_whole = self.is_wanted || sync.version < self.version;
        let since = if is_whole { None } else { sync.complete_to.map(|at| at - OVERLAP) };
        let page =
            object.ctx.github(repo)?.issue_page(&repo.name, since, self.next.as_deref()).await?;
        let (pulls, issues): (Vec<Issue>, Vec<Issue>) =
            page.items.into_iter().partition(Issue::is_pull_request);
        // A later pass writes only what webhooks missed.
        if since.is_none() {
            allowance::draw(&object.ctx, issues.len()).await?;
        }
        let verdicts = put(object, &issues).await?;
        fixes::note(object, &pulls)?;
        recent_pulls::note(object, &pulls)?;
        timelines::order_changed(object, &issues).await?;

        (self.pages, self.issues) = (self.pages + 1, self.issues + issues.len() as u64);
        let has_room = self.issues < CAPACITY && self.pages < MAX_PAGES;
        self.next = if has_room { page.next } else { None };
        if self.next.is_none() {
            IssueIndex::open(object)?.count_common_terms(since.is_none())?;
        }
        if self.is_wanted || since.is_some() {
            let issues = issues.into_iter().zip(verdicts).collect();
            let (is_whole_pass, is_last) = (self.is_wanted, self.next.is_none());
            object.announce(&IssuePage { issues, is_whole_pass, is_last }).await?;
        }
        Ok(())
    }
}

/// Orders a pass over every issue for another feature.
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
    const IS_LIGHT: bool = true;

    async fn run(self, task: &Task) -> Result<Step> {
        Sync { is_history_wanted: true, ..Sync::load(&task.object)? }.save(&task.object)?;
        order_pass(&task.object).await.map(|()| Step::Done)
    }
}

pub fn on_event(event: &Event) -> Disposition {
    let (Some(thread), Some(issue)) = (event.thread(), &event.issue) else {
        return Disposition::Pass;
    };
    // By way of the thread, so that the acknowledgement waits for one object only.
    let here = Address::thread(&thread);
    let is_security_label = event.label.as_ref().is_some_and(|it| marks_vulnerability(&it.name));
    let order = match (&event.comment, event.action.as_str()) {
        _ if issue.is_pull_request() => None,
        (Some(comment), _) => on_comment(event, issue, comment).map(|job| Order::new(here, &job)),
        (None, "opened") => Some(Order::new(here, &IssueOpened(RedactedIssue::of(issue)))),
        (None, "edited" | "closed" | "reopened") => Some(Order::new(here, &IssueChanged)),
        (None, "labeled" | "unlabeled") if is_security_label => {
            Some(Order::new(here, &IssueChanged))
        }
        (None, "deleted" | "transferred") => {
            Some(Order::new(Address::Repository(thread.repo), &IssueGone(thread.number)))
        }
        _ => None,
    };
    order.map_or(Disposition::Pass, |order| Disposition::Work(vec![order]))
}

/// What is edited or deleted is forgotten at once. Of new comments only a member's is worth a
/// request now; the others are read with the next, at the close, or in the daily pass.
fn on_comment(event: &Event, issue: &Issue, comment: &Comment) -> Option<CommentChanged> {
    let before = event.changes.body.as_ref().map_or(&comment.body, |change| &change.from);
    if comment.user.is_bot() || before.contains("<!--") {
        return None;
    }
    let outdated = match event.action.as_str() {
        "created" if comment.is_by_member() => None,
        "edited" | "deleted" => Some(comment.id),
        _ => return None,
    };
    Some(CommentChanged { issue: issue.number, outdated })
}

/// Carries the text, so that a new issue costs no call to GitHub. It is a job in the issue's
/// object, and then a call to the repository's.
#[derive(Serialize, Deserialize)]
pub struct IssueOpened(RedactedIssue);

impl Job for IssueOpened {
    const KIND: &str = "research.issue_opened";
    const IS_LIGHT: bool = true;

    async fn run(self, task: &Task) -> Result<Step> {
        let repository = Address::repository(task.object.address.as_repo()?);
        task.ctx().call(&repository, &self).await.map(|()| Step::Done)
    }
}

impl Call for IssueOpened {
    const NAME: &str = "research.add_issue";
    type Reply = ();

    async fn run(self, object: &Object) -> Result<()> {
        // An issue that is there was read later than this was written, if in the same second.
        let is_indexed = !IssueIndex::open(object)?.get_many(&[self.0.number])?.is_empty();
        if is_indexed || Sync::load(object)?.ordered_on.is_none() {
            return Ok(());
        }
        put_redacted(object, [self.0].into_iter()).await?;
        embedding::order_fill(object).await
    }
}

/// Carries no text: reading the issue anew is right in whatever order events arrive.
#[derive(Serialize, Deserialize)]
pub struct IssueChanged;

impl Job for IssueChanged {
    const KIND: &str = "research.issue_changed";
    const IS_LIGHT: bool = true;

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
        if Sync::load(object)?.ordered_on.is_none() {
            return Ok(());
        }
        reread(object, self.0).await?;
        timelines::read(object, &[self.0]).await?;
        embedding::order_fill(object).await
    }
}

#[derive(Serialize, Deserialize)]
pub struct IssueCleared(u32);

impl Job for IssueCleared {
    const KIND: &str = "research.issue_cleared";
    const LANE: &str = IssueGone::LANE;

    async fn run(self, task: &Task) -> Result<Step> {
        IssueIndex::open(&task.object)?.unbar(self.0)?;
        Reread(self.0).run(&task.object).await.map(|()| Step::Done)
    }
}

#[derive(Serialize, Deserialize)]
pub struct IssueGone(u32);

impl Job for IssueGone {
    const KIND: &str = "research.issue_gone";

    async fn run(self, task: &Task) -> Result<Step> {
        IssueIndex::open(&task.object)?.remove_and_bar(self.0)?;
        quotes::withdraw(&task.object, self.0, |_| true).await.map(|()| Step::Done)
    }
}
