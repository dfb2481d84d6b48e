//! A pull request's inline comments, reviews and issue comments, as threads and as one list.

use std::collections::HashMap;

use super::marker::{Us, is_marked};
use crate::github::issues::User;
use crate::github::pulls::{InlineComment, PullData, ThreadState};
use crate::ids::CommentId;

/// An inline comment with its replies.
#[derive(Debug, Clone)]
pub struct ReviewThread<'a> {
    pub root: &'a InlineComment,
    /// Oldest first.
    pub replies: Vec<&'a InlineComment>,
    pub state: Option<&'a ThreadState>,
}

impl<'a> ReviewThread<'a> {
    /// The root, then the replies.
    pub fn comments(&self) -> impl Iterator<Item = &'a InlineComment> {
        [self.root].into_iter().chain(self.replies.iter().copied())
    }

    pub fn replies_of_others(&self, us: &Us) -> Vec<&'a InlineComment> {
        self.replies.iter().copied().filter(|it| !us.wrote(&it.user, &it.body)).collect()
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Origin {
    Thread,
    ReviewBody,
    IssueComment,
}

/// An inline comment, a submitted review or an issue comment.
#[derive(Debug, Clone, Copy)]
pub struct PullComment<'a> {
    pub origin: Origin,
    pub id: CommentId,
    /// The review that it came with.
    pub review: Option<CommentId>,
    pub author: &'a User,
    pub body: &'a str,
    pub url: &'a str,
    pub written_at: &'a str,
    /// The head that its author was looking at; empty for an issue comment.
    pub reviewed_commit: &'a str,
    /// Of a review, such as `APPROVED`; empty for a comment.
    pub state: &'a str,
    /// The index of its thread.
    pub thread: Option<usize>,
    pub is_reply: bool,
}

impl<'a> PullComment<'a> {
    /// One in the conversation, with nothing else known of it.
    pub fn by(author: &'a User, url: &'a str) -> Self {
        Self {
            origin: Origin::IssueComment,
            id: CommentId::default(),
            review: None,
            author,
            body: "",
            url,
            written_at: "",
            reviewed_commit: "",
            state: "",
            thread: None,
            is_reply: false,
        }
    }

    pub fn is(&self, state: &str) -> bool {
        self.state.eq_ignore_ascii_case(state)
    }

    pub fn has_text(&self) -> bool {
        !self.body.trim().is_empty()
    }
}

/// Every thread, oldest first. Where the root is gone, its oldest reply stands in for it.
pub fn threads(data: &PullData) -> Vec<ReviewThread<'_>> {
    let states: HashMap<CommentId, &ThreadState> = (data.threads.iter())
        .flat_map(|state| state.comment_ids().map(move |id| (id, state)))
        .collect();
    let mut threads: Vec<ReviewThread<'_>> = Vec::new();
    let mut thread_of: HashMap<CommentId, usize> = HashMap::new();
    let (roots, replies): (Vec<_>, Vec<_>) =
        in_order(&data.comments, |it| it.id).partition(|it| it.in_reply_to_id.is_none());
    for comment in roots.into_iter().chain(replies) {
        let parent = comment.in_reply_to_id.unwrap_or(comment.id);
        let index = *thread_of.entry(parent).or_insert(threads.len());
        thread_of.insert(comment.id, index);
        match threads.get_mut(index) {
            Some(thread) => thread.replies.push(comment),
            None => {
                let state = states.get(&comment.id).copied();
                threads.push(ReviewThread { root: comment, replies: Vec::new(), state });
            }
        }
    }
    // Our own reply cannot stand in: the thread would pass for ours, with all that others say in it.
    for thread in threads.iter_mut().filter(|it| is_marked(&it.root.body)) {
        if let Some(at) = thread.replies.iter().position(|it| !is_marked(&it.body)) {
            let ours = std::mem::replace(&mut thread.root, thread.replies.remove(at));
            thread.replies.insert(0, ours);
        }
    }
    threads
}

/// The comments of `threads`, then the reviews, then the issue comments.
pub fn all<'a>(data: &'a PullData, threads: &[ReviewThread<'a>]) -> Vec<PullComment<'a>> {
    let inline = threads.iter().enumerate().flat_map(|(index, thread)| {
        thread.comments().map(move |comment| PullComment {
            origin: Origin::Thread,
            id: comment.id,
            review: comment.pull_request_review_id,
            body: &comment.body,
            written_at: &comment.created_at,
            reviewed_commit: &comment.original_commit_id,
            thread: Some(index),
            is_reply: comment.id != thread.root.id,
            ..PullComment::by(&comment.user, &comment.html_url)
        })
    });
    let submitted = in_order(&data.reviews, |it| it.id).filter(|it| !it.is_pending());
    let reviews = submitted.map(|review| PullComment {
        origin: Origin::ReviewBody,
        id: review.id,
        review: Some(review.id),
        body: &review.body,
        written_at: &review.submitted_at,
        reviewed_commit: &review.commit_id,
        state: &review.state,
        ..PullComment::by(&review.user, &review.html_url)
    });
    let issue_comments = in_order(&data.issue_comments, |it| it.id).map(|comment| PullComment {
        id: comment.id,
        body: &comment.body,
        written_at: &comment.created_at,
        ..PullComment::by(&comment.user, &comment.html_url)
    });
    let mut all =
        Vec::with_capacity(data.comments.len() + data.reviews.len() + data.issue_comments.len());
    all.extend(inline.chain(reviews).chain(issue_comments));
    all
}

/// Oldest first and each id once, for pages can overlap when they shift while they are read.
fn in_order<T>(items: &[T], id: fn(&T) -> CommentId) -> impl Iterator<Item = &T> {
    let mut order: Vec<(CommentId, usize)> = items.iter().map(id).zip(0..).collect();
    order.sort_unstable();
    order.dedup_by_key(|&mut (id, _)| id);
    order.into_iter().filter_map(|(_, index)| items.get(index))
}
