//! A pull request and all that was said on it, in the shapes of GitHub's REST API.
//!
//! Only ids are required. Null or missing text reads as empty, since saved dumps are often partial.

use std::collections::HashMap;

use serde::Deserialize;

use super::finding::Lines;
use super::lenient::{or_default, text};
use super::marker::{Answer, Seen, is_marked};
use crate::ids::{CommentId, Login};

#[derive(Debug, Clone, Default)]
pub struct PullData {
    pub pull: Option<Pull>,
    pub reviews: Vec<Review>,
    pub comments: Vec<InlineComment>,
    pub issue_comments: Vec<IssueComment>,
    pub threads: Vec<ThreadState>,
    /// Answers of ours that wrote no comment, and so are in no marker.
    pub recorded: Vec<Answer>,
    /// Saved JSON that came without inline comments: that there are none says nothing.
    pub lacks_comments: bool,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, expecting = "a pull request object")]
pub struct Pull {
    #[serde(deserialize_with = "text")]
    pub html_url: String,
    #[serde(deserialize_with = "text")]
    pub title: String,
    #[serde(deserialize_with = "text")]
    pub body: String,
    #[serde(deserialize_with = "text")]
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
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, expecting = "an object with `ref` and `sha`")]
pub struct Branch {
    #[serde(rename = "ref", deserialize_with = "text")]
    pub name: String,
    #[serde(deserialize_with = "text")]
    pub sha: String,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(expecting = "an object with `login`")]
pub struct User {
    pub login: Login,
    #[serde(rename = "type", default, deserialize_with = "text")]
    pub kind: String,
}

impl User {
    pub fn is_bot(&self) -> bool {
        self.kind.eq_ignore_ascii_case("bot") || self.login.is_app()
    }
}

impl Default for User {
    fn default() -> Self {
        Self { login: Login::ghost(), kind: String::new() }
    }
}

#[derive(Debug, Clone, Default, Deserialize)]
pub struct Review {
    pub id: CommentId,
    #[serde(default, deserialize_with = "or_default")]
    pub user: User,
    #[serde(default, deserialize_with = "text")]
    pub body: String,
    #[serde(default, deserialize_with = "text")]
    pub state: String,
    #[serde(default, deserialize_with = "text")]
    pub commit_id: String,
    #[serde(default, deserialize_with = "text")]
    pub submitted_at: String,
    #[serde(default, deserialize_with = "text")]
    pub html_url: String,
}

impl Review {
    /// A draft, which only its author can see.
    pub fn is_pending(&self) -> bool {
        self.state.eq_ignore_ascii_case("pending")
    }
}

#[derive(Debug, Clone, Default, Deserialize)]
pub struct InlineComment {
    pub id: CommentId,
    #[serde(default, deserialize_with = "or_default")]
    pub user: User,
    #[serde(default, deserialize_with = "text")]
    pub body: String,
    #[serde(default, deserialize_with = "text")]
    pub path: String,
    pub in_reply_to_id: Option<CommentId>,
    pub pull_request_review_id: Option<CommentId>,
    pub line: Option<u32>,
    pub start_line: Option<u32>,
    pub original_line: Option<u32>,
    pub original_start_line: Option<u32>,
    #[serde(default, deserialize_with = "text")]
    pub subject_type: String,
    #[serde(default, deserialize_with = "text")]
    pub commit_id: String,
    #[serde(default, deserialize_with = "text")]
    pub original_commit_id: String,
    #[serde(default, deserialize_with = "text")]
    pub created_at: String,
    #[serde(default, deserialize_with = "text")]
    pub html_url: String,
}

impl InlineComment {
    /// Where the comment stands at the head. GitHub forgets this once those lines have changed.
    pub fn current_lines(&self) -> Option<Lines> {
        self.span(self.start_line, self.line)
    }

    /// Where the comment stood when it was written.
    pub fn original_lines(&self) -> Option<Lines> {
        self.span(self.original_start_line, self.original_line)
    }

    fn span(&self, start: Option<u32>, end: Option<u32>) -> Option<Lines> {
        // GitHub puts a comment on a whole file at line 1.
        let end = end.filter(|_| self.subject_type != "file")?;
        Some(Lines::new(start.unwrap_or(end), end))
    }
}

#[derive(Debug, Clone, Default, Deserialize)]
pub struct IssueComment {
    pub id: CommentId,
    #[serde(default, deserialize_with = "or_default")]
    pub user: User,
    #[serde(default, deserialize_with = "text")]
    pub body: String,
    #[serde(default, deserialize_with = "text")]
    pub created_at: String,
    #[serde(default, deserialize_with = "text")]
    pub updated_at: String,
    #[serde(default, deserialize_with = "text")]
    pub html_url: String,
}

/// What only GraphQL knows about a review thread. Reads a node of `reviewThreads`.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(from = "ThreadNode")]
pub struct ThreadState {
    /// The GraphQL node id.
    pub id: String,
    pub is_resolved: bool,
    pub is_outdated: bool,
    pub comment_ids: Vec<CommentId>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ThreadNode {
    #[serde(default)]
    id: String,
    is_resolved: bool,
    #[serde(default)]
    is_outdated: bool,
    comments: CommentNodes,
}

#[derive(Deserialize)]
struct CommentNodes {
    nodes: Vec<Option<CommentNode>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct CommentNode {
    full_database_id: Option<CommentId>,
    database_id: Option<CommentId>,
}

impl From<ThreadNode> for ThreadState {
    fn from(node: ThreadNode) -> Self {
        let comments = node.comments.nodes.into_iter().flatten();
        Self {
            id: node.id,
            is_resolved: node.is_resolved,
            is_outdated: node.is_outdated,
            comment_ids: comments.filter_map(|it| it.full_database_id.or(it.database_id)).collect(),
        }
    }
}

/// An inline comment with its replies.
#[derive(Debug, Clone)]
pub struct Thread<'a> {
    pub root: &'a InlineComment,
    /// Oldest first.
    pub replies: Vec<&'a InlineComment>,
    pub state: Option<&'a ThreadState>,
}

impl PullData {
    /// Every thread, oldest first. Where the root is gone, its oldest reply stands in for it.
    pub fn inline_threads(&self) -> Vec<Thread<'_>> {
        let states: HashMap<CommentId, &ThreadState> = (self.threads.iter())
            .flat_map(|state| state.comment_ids.iter().map(move |&id| (id, state)))
            .collect();
        let mut threads: Vec<Thread<'_>> = Vec::new();
        let mut thread_of: HashMap<CommentId, usize> = HashMap::new();
        let comments = in_order(&self.comments, |comment| comment.id);
        let (roots, replies): (Vec<_>, Vec<_>) =
            comments.into_iter().partition(|comment| comment.in_reply_to_id.is_none());
        for comment in roots.into_iter().chain(replies) {
            let parent = comment.in_reply_to_id.unwrap_or(comment.id);
            let index = *thread_of.entry(parent).or_insert(threads.len());
            thread_of.insert(comment.id, index);
            match threads.get_mut(index) {
                Some(thread) => thread.replies.push(comment),
                None => {
                    let state = states.get(&comment.id).copied();
                    threads.push(Thread { root: comment, replies: Vec::new(), state });
                }
            }
        }
        threads
    }

    /// Whether any comment claims to be ours, so that it matters who we are.
    pub fn has_markers(&self) -> bool {
        let replies = self.comments.iter().map(|it| &it.body);
        replies.chain(self.issue_comments.iter().map(|it| &it.body)).any(|body| is_marked(body))
    }

    /// The newest review and inline comment so far.
    pub fn seen(&self) -> Seen {
        Seen {
            review: self.reviews.iter().map(|review| review.id).max().unwrap_or_default(),
            comment: self.comments.iter().map(|comment| comment.id).max().unwrap_or_default(),
        }
    }
}

/// Oldest first and each id once, for pages can overlap when they shift while they are read.
pub(super) fn in_order<T>(items: &[T], id: fn(&T) -> CommentId) -> Vec<&T> {
    let mut order: Vec<(CommentId, usize)> = items.iter().map(id).zip(0..).collect();
    order.sort_unstable();
    order.dedup_by_key(|&mut (id, _)| id);
    order.into_iter().filter_map(|(_, index)| items.get(index)).collect()
}
