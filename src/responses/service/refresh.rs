//! Keeps the table true between posts, as reviewers answer, edit and raise more, and after a push.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::job::PostResponses;
use super::store::ResponseStore;
use super::tracking;
use crate::error::Result;
use crate::github::pulls::within_reach;
use crate::github::webhook::Event;
use crate::responses::conversation::PullConversation;
use crate::responses::description::START;
use crate::responses::table::{self, Update};
use crate::responses::{plan, recovery};
use crate::review::marker::is_marked;
use crate::review::service::gather;
use crate::runtime::{Address, Disposition, Job, Order, Step, Task};

/// A review comes as many events, and gets one look.
const QUIET: Duration = Duration::from_secs(15);

pub const EVENTS: &[&str] =
    &["issue_comment", "pull_request", "pull_request_review", "pull_request_review_comment"];

#[derive(Serialize, Deserialize)]
pub struct RefreshTable;

pub fn on_event(event: &Event) -> Disposition {
    let pull =
        event.pull_request.as_ref().or(event.issue.as_ref().filter(|it| it.is_pull_request()));
    let is_news = match (&event.comment, &event.review) {
        (Some(comment), _) => !is_marked(&comment.body) || event.action == "deleted",
        // The inline comments of a review with no text have events of their own.
        (None, Some(review)) => !review.body.is_empty(),
        (None, None) => event.action == "synchronize",
    };
    let has_table = pull.is_some_and(|it| it.body.contains(START));
    match event.thread() {
        Some(thread) if is_news && has_table => Disposition::Work(vec![
            Order::new(Address::thread(&thread), &RefreshTable).replacing(""),
        ]),
        _ => Disposition::Pass,
    }
}

impl Job for RefreshTable {
    const KIND: &str = "responses.refresh";
    const LANE: &str = PostResponses::KIND;

    async fn run(self, task: &Task) -> Result<Step> {
        if task.ctx().now() < task.received_at + QUIET {
            return Ok(Step::Defer(task.received_at + QUIET));
        }
        // With no records, the table is somebody else's.
        let has_records = !ResponseStore::open(&task.object)?.records()?.is_empty();
        if has_records && !task.ctx().settings.dry_run() {
            within_reach(refresh(task).await)?;
        }
        Ok(Step::Done)
    }
}

async fn refresh(task: &Task) -> Result<()> {
    let thread = task.object.address.as_thread()?;
    let (data, us) = gather::<ResponseStore>(&task.object).await?;
    let conversation = PullConversation::new(&data, &us);
    let mut records = ResponseStore::open(&task.object)?.records()?;
    recovery::reconcile(&mut records, &conversation);
    let rows = plan::rows(&conversation, &records);
    let skipped = tracking::skipped_marker(task.ctx(), &records);
    let redrawn =
        |description: &str| match table::update(description, &rows, &skipped, task.ctx().now()) {
            Update::Write(body) if description.contains(START) => Some(body),
            _ => None,
        };
    if data.pull.as_ref().is_none_or(|pull| pull.state == "closed" || redrawn(&pull.body).is_none())
    {
        return Ok(());
    }
    // Others edit the description too, so it is read again after the wait.
    let github = task.ctx().github_bulk(&thread.repo)?;
    github.pace().await?;
    match redrawn(&github.pull(thread).await?.body) {
        Some(body) => github.set_description(thread, &body).await,
        None => Ok(()),
    }
}
