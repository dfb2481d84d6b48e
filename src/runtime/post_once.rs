//! Posts a comment exactly once, though GitHub has no idempotent write.
//!
//! The attempt is stored before the write. After an unclear one we look for our comment, wait,
//! look again, and only then post again. Should the first land later still, a sweep deletes it.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Db, Feature, Job, JobKind, Json, Object, Order, Schema, Step, Task, TaskId};
use crate::error::{Error, Result, optional};
use crate::github::issues::Comment;
use crate::github::{GitHub, parse};
use crate::ids::{CommentId, ThreadRef};
use crate::ports::{Method, Request};
use crate::text::digest;
use crate::time::{MINUTE, Timestamp};

pub const FEATURE: Feature = Feature { jobs: &[JobKind::of::<Sweep>()], ..Feature::NONE };

/// GitHub ends a request after ten seconds.
const SETTLE: Duration = Duration::from_secs(10);
const SWEEP_AFTER: Duration = MINUTE;
const CLOCK_SLACK: Duration = Duration::from_mins(10);

const SCHEMA: Schema = Schema {
    name: "post_once",
    migrations: &[
        "CREATE TABLE attempts (
            task INTEGER NOT NULL, post TEXT NOT NULL, attempt TEXT NOT NULL, PRIMARY KEY (task, post)
        ) WITHOUT ROWID",
        "CREATE TABLE doubles (comment TEXT PRIMARY KEY) WITHOUT ROWID",
    ],
};

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub enum Destination {
    /// The issue's or pull request's own conversation.
    Conversation,
    /// The review thread with this top-level comment.
    ReviewThread(CommentId),
}

#[derive(Debug, Clone, Copy)]
pub struct Post<'a> {
    pub to: Destination,
    pub body: &'a str,
    /// The start of one of the body's lines, which no other comment of ours there has: its
    /// marker. Every try at this post must have the same.
    pub tag: &'a str,
}

impl Post<'_> {
    /// Names the stored attempt, so this text is a stored format.
    fn key(&self) -> String {
        let destination = match self.to {
            Destination::Conversation => "Conversation".into(),
            Destination::ReviewThread(root) => format!("ReviewThread(CommentId({root}))"),
        };
        digest(format!("{destination} {}", self.tag), 32)
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Posted {
    pub id: CommentId,
    pub html_url: String,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Attempt {
    /// How many requests may have landed.
    sent: u32,
    first_at: Timestamp,
    last_at: Timestamp,
    posted: Option<Posted>,
}

/// Call it from a thread's job until it succeeds; pass its transient errors on to the queue.
pub async fn post_once(task: &Task, github: &GitHub, post: Post<'_>) -> Result<Posted> {
    let thread = task.object.address.as_thread()?;
    let db = task.object.db(&SCHEMA)?;
    let key = post.key();
    let save = |attempt: &Attempt| {
        db.execute("REPLACE INTO attempts VALUES (?, ?, ?)", &[&task.id, &key, &Json(attempt)])
    };
    let saved =
        db.value("SELECT attempt FROM attempts WHERE task = ? AND post = ?", &[&task.id, &key])?;
    let mut attempt: Attempt = saved.map(|Json(attempt)| attempt).unwrap_or_default();
    if let Some(posted) = attempt.posted {
        return Ok(posted);
    }

    let search = Search { to: post.to, tag: post.tag.to_owned(), since: attempt.first_at };
    let comment = match find_landed(task, github, &search, &attempt).await? {
        Some(comment) => comment,
        None => {
            github.pace().await?;
            let before = attempt.clone();
            attempt.last_at = task.ctx().now();
            attempt.first_at = if attempt.sent == 0 { attempt.last_at } else { attempt.first_at };
            attempt.sent += 1;
            save(&attempt)?;
            match send(github, thread, post).await {
                Ok(comment) => comment,
                Err(unclear @ (Error::Unavailable(_) | Error::Internal(_))) => return Err(unclear),
                Err(refusal) => return save(&before).and(Err(refusal)),
            }
        }
    };

    let posted = Posted { id: comment.id, html_url: comment.html_url };
    attempt.posted = Some(posted.clone());
    save(&attempt)?;
    if attempt.sent > 1 {
        let sweep = Order::new(task.object.address.clone(), &Sweep { search, keep: posted.id });
        task.object.enqueue(sweep.not_before(task.ctx().now() + SWEEP_AFTER)).await?;
    }
    Ok(posted)
}

/// Whether an earlier try at `post` has landed, for a job that would now rather not make it.
/// `Error::Wait` while one may still land.
pub async fn has_landed(task: &Task, github: &GitHub, post: Post<'_>) -> Result<bool> {
    let sql = "SELECT attempt FROM attempts WHERE task = ? AND post = ?";
    let saved = task.object.db(&SCHEMA)?.value(sql, &[&task.id, &post.key()])?;
    let attempt: Attempt = saved.map(|Json(attempt)| attempt).unwrap_or_default();
    let search = Search { to: post.to, tag: post.tag.to_owned(), since: attempt.first_at };
    // No sweep follows a post that is given up, so the wait covers the sweep's time too.
    let attempt = Attempt { last_at: attempt.last_at + SWEEP_AFTER, ..attempt };
    Ok(attempt.posted.is_some() || find_landed(task, github, &search, &attempt).await?.is_some())
}

/// Whether we deleted this comment ourselves. With a personal token the webhook cannot tell.
pub fn was_double(object: &Object, comment: CommentId) -> Result<bool> {
    Ok(object
        .db(&SCHEMA)?
        .value::<u8>("SELECT 1 FROM doubles WHERE comment = ?", &[&comment])?
        .is_some())
}

pub(super) fn forget(db: &Db, task: TaskId) -> Result<()> {
    if db.has(&SCHEMA)? {
        db.execute("DELETE FROM attempts WHERE task = ?", &[&task])?;
    }
    Ok(())
}

/// `None` once it is safe to post.
async fn find_landed(
    task: &Task,
    github: &GitHub,
    search: &Search,
    attempt: &Attempt,
) -> Result<Option<Comment>> {
    if attempt.sent == 0 {
        return Ok(None);
    }
    let (looked_at, settled_at) = (task.ctx().now(), attempt.last_at + SETTLE);
    let found = search.run(&task.object, github).await?.into_iter().next();
    if found.is_none() && looked_at < settled_at {
        return Err(Error::Wait {
            until: settled_at,
            reason: "A comment of ours may still land".into(),
        });
    }
    Ok(found)
}

async fn send(github: &GitHub, thread: &ThreadRef, post: Post<'_>) -> Result<Comment> {
    let ThreadRef { repo, number } = thread;
    let (path, body) = match post.to {
        Destination::Conversation => {
            (format!("issues/{number}/comments"), json!({ "body": post.body }))
        }
        // GitHub's description marks the `/replies` route as closed to Apps, and this one as open.
        Destination::ReviewThread(root) => (
            format!("pulls/{number}/comments"),
            json!({ "body": post.body, "in_reply_to": root.0 }),
        ),
    };
    parse(
        &github
            .send(Request::new(Method::Post, format!("/repos/{}/{path}", repo.name)).json(&body)?)
            .await?,
    )
}

#[derive(Serialize, Deserialize)]
struct Search {
    to: Destination,
    tag: String,
    since: Timestamp,
}

impl Search {
    fn kind(&self) -> &'static str {
        match self.to {
            Destination::Conversation => "issues",
            Destination::ReviewThread(_) => "pulls",
        }
    }

    /// Our comments with the tag, oldest first. In a quote, the tag does not start its line.
    async fn run(&self, object: &Object, github: &GitHub) -> Result<Vec<Comment>> {
        let ThreadRef { repo, number } = object.address.as_thread()?;
        let bot = object.ctx.bot_login().await?;
        let since = (self.since - CLOCK_SLACK).whole_seconds();
        let path = format!("/repos/{}/{}/{number}/comments?since={since}", repo.name, self.kind());
        let mut comments: Vec<Comment> = github.list(&path).await?;
        comments.retain(|it| {
            it.user.login == bot && it.body.lines().any(|line| line.starts_with(&self.tag))
        });
        Ok(comments)
    }
}

#[derive(Serialize, Deserialize)]
struct Sweep {
    search: Search,
    keep: CommentId,
}

impl Job for Sweep {
    const KIND: &str = "post_once.sweep";

    async fn run(self, task: &Task) -> Result<Step> {
        let repo = task.object.address.as_repo()?;
        let github = task.ctx().github(repo)?;
        let path = |id| format!("/repos/{}/{}/comments/{id}", repo.name, self.search.kind());
        let mut doubles =
            optional(self.search.run(&task.object, &github).await)?.unwrap_or_default();
        doubles.retain(|copy| copy.id != self.keep);
        // A maintainer may have tidied up first, by deleting the copy that we meant to keep.
        if !doubles.is_empty() && optional(github.get::<Comment>(&path(self.keep)).await)?.is_none()
        {
            doubles.remove(0);
        }
        for double in doubles {
            task.object.db(&SCHEMA)?.execute("REPLACE INTO doubles VALUES (?)", &[&double.id])?;
            github.delete(&path(double.id)).await?;
        }
        Ok(Step::Done)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_attempt_has_the_key_of_storage_version_1() {
        let key = |to| Post { to, body: "", tag: "<!-- a -->" }.key();
        assert_eq!(key(Destination::Conversation), "2f257bd022195729d3c1cdcad0048aa9");
        assert_eq!(
            key(Destination::ReviewThread(CommentId(7))),
            "2ad0e665e590e87e80d8cdc0bbf80ae5"
        );
    }
}
