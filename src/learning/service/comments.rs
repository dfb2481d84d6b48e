//! Reads the repository's newest comments for what its maintainers ask of reporters.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::store::{LearningStatus, LearningStore};
use super::training;
use crate::error::Result;
use crate::github::issues::{User, or_default};
use crate::learning::requests::{Requests, fields_asked_for};
use crate::runtime::{Job, Step, Task};
use crate::text::prefix;

const MAX_PAGES: u32 = 30;
const PAGES_PER_STEP: u32 = 5;
const MAX_COMMENT_BYTES: usize = 4_000;

/// Orders a training when it ends, so that learning is never ready without it.
#[derive(Serialize, Deserialize)]
pub struct ReadRequests;

#[derive(Serialize, Deserialize)]
struct Progress {
    next: String,
    pages: u32,
    requests: Requests,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ListedComment {
    #[serde(deserialize_with = "or_default")]
    body: String,
    #[serde(deserialize_with = "or_default")]
    user: User,
    author_association: String,
    html_url: String,
}

impl Job for ReadRequests {
    const KIND: &str = "learning.read_requests";

    async fn run(self, task: &Task) -> Result<Step> {
        let repo = task.object.address.as_repo()?;
        let github = task.ctx().github(repo)?;
        let mut progress = task.progress()?.unwrap_or_else(|| Progress {
            next: format!("/repos/{}/issues/comments?sort=created&direction=desc", repo.name),
            pages: 0,
            requests: Requests::default(),
        });
        for _ in 0..PAGES_PER_STEP {
            let page = github.page::<Vec<ListedComment>>(&progress.next).await?;
            for (issue, text) in page.items.iter().filter_map(maintainers_words) {
                progress.requests.note(issue, fields_asked_for(text));
            }
            progress.pages += 1;
            let Some(next) = page.next.filter(|_| progress.pages < MAX_PAGES) else {
                LearningStore::open(&task.object)?.save(&progress.requests)?;
                return finish(task).await.map(|()| Step::Done);
            };
            progress.next = next;
        }
        task.save(&progress)?;
        Ok(Step::Continue)
    }

    /// Labels can be learned without the comments.
    async fn parked(self, task: &Task, _cause: &str) -> Result<()> {
        finish(task).await
    }
}

async fn finish(task: &Task) -> Result<()> {
    let store = LearningStore::open(&task.object)?;
    store.save(&LearningStatus { requests_read_at: Some(task.ctx().now()), ..store.load()? })?;
    training::order(&task.object, Duration::ZERO).await
}

/// The issue's number and the text, if a maintainer wrote it on an issue. With a personal token
/// our own questions come from a maintainer's account, and their hidden marker gives them away.
fn maintainers_words(comment: &ListedComment) -> Option<(u32, &str)> {
    let is_maintainers = ["OWNER", "MEMBER", "COLLABORATOR"]
        .contains(&&*comment.author_association)
        && !comment.user.is_bot()
        && !comment.body.contains("<!--");
    let (page, _) = comment.html_url.split_once('#').filter(|_| is_maintainers)?;
    let number = page.rsplit_once("/issues/")?.1.parse().ok()?;
    Some((number, prefix(&comment.body, MAX_COMMENT_BYTES)))
}
