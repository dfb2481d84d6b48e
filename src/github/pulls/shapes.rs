//! A pull request and all that was said on it, in the shapes of GitHub's REST API.
//!
//! Only ids are required. Null or missing text reads as empty, since saved dumps are often partial.

use std::collections::BTreeSet;

use serde::{Deserialize, Deserializer};

use super::checks::HeadChecks;
use super::threads::ThreadState;
use crate::github::issues::{User, or_default};
use crate::ids::{CommentId, Login};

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
    /// The commits of FIXED answers that a force-push has dropped along with their changes.
    pub dropped_fixes: BTreeSet<String>,
}

impl PullData {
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
    pub commit_id: String,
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
    or_default(deserializer).map(|body: String| body.trim_start_matches('\u{FEFF}').to_owned())
}
