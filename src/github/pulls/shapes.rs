//! A pull request and all that was said on it, in the shapes of GitHub's REST API.
//!
//! Only ids are required. Null or missing text reads as empty, since saved dumps are often partial.

use std::collections::BTreeSet;
use std::time::Duration;

use serde::de::IgnoredAny;
use serde::{Deserialize, Deserializer};

use super::checks::HeadChecks;
use super::threads::ThreadState;
use crate::github::issues::{User, or_default};
use crate::ids::{CommentId, Login};
use crate::time::Timestamp;

#[derive(Debug, Clone, Default)]
pub struct PullData {
    pub pull: Option<Pull>,
    pub reviews: Vec<PullReview>,
    pub comments: Vec<InlineComment>,
    pub issue_comments: Vec<IssueComment>,
    pub threads: Vec<ThreadState>,
    /// Saved JSON that came without inline comments: that there are none says nothing.
    pub lacks_comments: bool,
    pub checks: HeadChecks,
    /// Hashes, oldest first. They are read only if a reply names a commit.
    pub commits: Option<Vec<String>>,
    /// The comments and reviews that somebody has minimized.
    pub hidden: BTreeSet<CommentId>,
    /// Those on the pull request itself.
    pub reactions: Vec<PullReaction>,
    /// When the head was pushed, at the latest. This and the next are `None` for saved JSON.
    pub pushed_at: Option<Timestamp>,
    pub read_at: Option<Timestamp>,
}

impl PullData {
    /// The head commit's hash; empty if the data does not say.
    pub fn head(&self) -> &str {
        self.pull.as_ref().map_or("", |pull| &pull.head.sha)
    }

    /// For saved JSON the latest time in it, so that the same file always gives the same status.
    pub fn now(&self) -> Option<Timestamp> {
        let times = (self.pull.iter().map(|it| &it.updated_at))
            .chain(self.reviews.iter().map(|it| &it.submitted_at))
            .chain(self.comments.iter().map(|it| &it.created_at))
            .chain(self.issue_comments.iter().map(|it| &it.created_at));
        self.read_at.or_else(|| times.max()?.parse().ok())
    }

    pub fn was_pushed_within(&self, duration: Duration) -> bool {
        self.pushed_at.is_some_and(|at| self.read_at < Some(at + duration))
    }

    /// Whoever has written here or is asked to review, as often as they occur.
    pub fn users(&self) -> impl Iterator<Item = &User> {
        (self.pull.iter().flat_map(|it| &it.requested_reviewers))
            .chain(self.reviews.iter().map(|it| &it.user))
            .chain(self.comments.iter().map(|it| &it.user))
            .chain(self.issue_comments.iter().map(|it| &it.user))
    }

    pub fn is_author(&self, user: &User) -> bool {
        self.author() == Some(&user.login)
    }

    /// `None` if the data does not say.
    pub fn author(&self) -> Option<&Login> {
        self.pull.as_ref().map(|pull| &pull.user.login).filter(|login| **login != Login::ghost())
    }
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, expecting = "a pull request object")]
pub struct Pull {
    #[serde(deserialize_with = "or_default")]
    pub html_url: String,
    #[serde(deserialize_with = "or_default")]
    pub title: String,
    #[serde(deserialize_with = "body")]
    pub body: String,
    #[serde(deserialize_with = "or_default")]
    pub state: String,
    #[serde(deserialize_with = "or_default")]
    pub user: User,
    #[serde(deserialize_with = "or_default")]
    pub head: Branch,
    #[serde(deserialize_with = "or_default")]
    pub base: Branch,
    pub commits: Option<u64>,
    pub changed_files: Option<u64>,
    pub additions: Option<u64>,
    pub deletions: Option<u64>,
    #[serde(deserialize_with = "or_default")]
    pub updated_at: String,
    #[serde(deserialize_with = "or_default")]
    pub requested_reviewers: Vec<User>,
    #[serde(deserialize_with = "or_default")]
    pub requested_teams: Vec<Team>,
    /// `None` while GitHub works it out.
    pub mergeable: Option<bool>,
    /// Such as `clean`, `dirty` for a conflict, or `blocked` by the branch's rules.
    #[serde(deserialize_with = "or_default")]
    pub mergeable_state: String,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct PullReaction {
    pub id: CommentId,
    #[serde(deserialize_with = "or_default")]
    pub user: User,
    pub content: String,
    pub created_at: String,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct Team {
    pub name: String,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, expecting = "an object with `ref` and `sha`")]
pub struct Branch {
    #[serde(rename = "ref", deserialize_with = "or_default")]
    pub name: String,
    #[serde(deserialize_with = "or_default")]
    pub sha: String,
    pub repo: Option<PushedRepository>,
}

#[derive(Debug, Clone, Deserialize)]
pub struct PushedRepository {
    /// The last push to any branch.
    pub pushed_at: Option<Timestamp>,
}

#[derive(Debug, Clone, Default, Deserialize)]
pub struct PullReview {
    pub id: CommentId,
    #[serde(default, deserialize_with = "or_default")]
    pub user: User,
    #[serde(default, deserialize_with = "body")]
    pub body: String,
    #[serde(default, deserialize_with = "or_default")]
    pub state: String,
    #[serde(default, deserialize_with = "or_default")]
    pub commit_id: String,
    #[serde(default, deserialize_with = "or_default")]
    pub submitted_at: String,
    #[serde(default, deserialize_with = "or_default")]
    pub html_url: String,
}

impl PullReview {
    /// A draft, which only its author can see.
    pub fn is_pending(&self) -> bool {
        self.is("pending")
    }

    pub fn is(&self, state: &str) -> bool {
        self.state.eq_ignore_ascii_case(state)
    }
}

#[derive(Debug, Clone, Default, Deserialize)]
pub struct InlineComment {
    pub id: CommentId,
    #[serde(default, deserialize_with = "or_default")]
    pub user: User,
    #[serde(default, deserialize_with = "body")]
    pub body: String,
    #[serde(default, deserialize_with = "or_default")]
    pub path: String,
    pub in_reply_to_id: Option<CommentId>,
    pub pull_request_review_id: Option<CommentId>,
    pub line: Option<u32>,
    pub start_line: Option<u32>,
    pub original_line: Option<u32>,
    pub original_start_line: Option<u32>,
    /// `LEFT` for a line that the pull request deletes.
    #[serde(default, deserialize_with = "or_default")]
    pub side: String,
    #[serde(default, deserialize_with = "hunk_end")]
    pub diff_hunk: String,
    #[serde(default, deserialize_with = "or_default")]
    pub subject_type: String,
    #[serde(default, deserialize_with = "or_default")]
    pub original_commit_id: String,
    #[serde(default, deserialize_with = "or_default")]
    pub created_at: String,
    #[serde(default, deserialize_with = "or_default")]
    pub updated_at: String,
    #[serde(default, deserialize_with = "or_default")]
    pub html_url: String,
}

#[derive(Debug, Clone, Default, Deserialize)]
pub struct IssueComment {
    pub id: CommentId,
    #[serde(default, deserialize_with = "or_default")]
    pub user: User,
    #[serde(default, deserialize_with = "body")]
    pub body: String,
    #[serde(default, deserialize_with = "or_default")]
    pub created_at: String,
    #[serde(default, deserialize_with = "or_default")]
    pub updated_at: String,
    #[serde(default, deserialize_with = "or_default")]
    pub html_url: String,
    pub minimized: Option<IgnoredAny>,
}

/// A comment's hunk ends at its line, and in a new file starts at the top. This keeps its header
/// and its last lines.
pub fn hunk_end<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    const MAX_LINES: usize = 30;
    const MAX_LINE_CHARS: usize = 300;
    let hunk: String = or_default(deserializer)?;
    let mut lines: Vec<&str> = hunk.lines().collect();
    if lines.len() > MAX_LINES + 2 {
        lines.splice(1..lines.len() - MAX_LINES, ["…"]);
    }
    let lines = lines.into_iter().map(|line| crate::text::shorten(line, MAX_LINE_CHARS));
    Ok(lines.collect::<Vec<_>>().join("\n"))
}

/// A body that was posted from a file has kept the file's byte order mark.
pub fn body<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    let body: String = or_default(deserializer)?;
    Ok(body.strip_prefix('\u{FEFF}').map(str::to_owned).unwrap_or(body))
}
