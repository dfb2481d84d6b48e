//! A pull request's comments, arranged by the ids that entries answer.

use std::collections::{HashMap, HashSet};

use crate::ids::{CommentId, Login};
use crate::review::marker::Marker;
use crate::review::{self, Finding, Findings, PullData, Seen, Thread, Us, User, Warning};

pub struct Conversation<'a> {
    pub threads: Vec<Thread<'a>>,
    /// What can be answered: every comment and submitted review but our own. Oldest first.
    pub comments: Vec<Comment<'a>>,
    /// The parts of our summary, oldest first.
    pub summary: Vec<Ours<'a>>,
    pub seen: Seen,
    /// Signs that some findings could not be read.
    pub warnings: Vec<Warning>,
    us: &'a Us,
    positions: HashMap<CommentId, usize>,
    findings: HashMap<CommentId, Vec<Finding>>,
}

/// An inline comment, a review or an issue comment.
pub struct Comment<'a> {
    pub id: CommentId,
    pub author: &'a User,
    pub body: &'a str,
    pub url: &'a str,
    /// The head that its author was looking at; empty for an issue comment.
    pub reviewed_commit: &'a str,
    /// An index into [`Conversation::threads`].
    pub thread: Option<usize>,
    /// Whether it has a row in the table: it has text, and is not a reply.
    pub has_row: bool,
    written_at: &'a str,
}

/// A reply of ours, or a part of our summary.
pub struct Ours<'a> {
    pub id: CommentId,
    pub body: &'a str,
    pub url: &'a str,
    pub marker: Marker,
}

impl<'a> Conversation<'a> {
    pub fn new(data: &'a PullData, us: &'a Us) -> Self {
        let threads = data.inline_threads();
        let mut comments = all_comments(data, &threads);
        comments.retain(|comment| !us.wrote(comment.author, comment.body));
        comments.sort_by_key(|comment| (comment.written_at, comment.id));
        let positions = comments.iter().enumerate().map(|(at, comment)| (comment.id, at)).collect();

        let mut summary: Vec<_> = (data.issue_comments.iter())
            .filter_map(|comment| {
                let marker =
                    us.answers(&comment.user, &comment.body).filter(|marker| marker.part > 0)?;
                Some(Ours { id: comment.id, body: &comment.body, url: &comment.html_url, marker })
            })
            .collect();
        summary.sort_by_key(|part| part.id);

        let Findings { all, warnings, .. } = review::findings(data, us);
        let mut findings: HashMap<_, Vec<_>> = HashMap::new();
        for finding in all {
            findings.entry(finding.comment_id).or_default().push(finding);
        }
        Self { threads, comments, summary, seen: data.seen(), warnings, us, positions, findings }
    }

    pub fn comment(&self, id: CommentId) -> Option<&Comment<'a>> {
        self.comments.get(*self.positions.get(&id)?)
    }

    pub fn thread_of(&self, comment: &Comment<'_>) -> Option<&Thread<'a>> {
        self.threads.get(comment.thread?)
    }

    /// Open or not.
    pub fn findings_in(&self, id: CommentId) -> &[Finding] {
        self.findings.get(&id).map_or(&[], Vec::as_slice)
    }

    pub fn keys_in(&self, id: CommentId) -> HashSet<&str> {
        self.findings_in(id).iter().map(|finding| finding.key.as_str()).collect()
    }

    /// Oldest first.
    pub fn our_replies(&self, thread: &Thread<'a>) -> Vec<Ours<'a>> {
        let ours = thread.replies.iter().filter_map(|reply| {
            let marker = self.us.answers(&reply.user, &reply.body)?;
            Some(Ours { id: reply.id, body: &reply.body, url: &reply.html_url, marker })
        });
        ours.collect()
    }
}

/// Everybody who has written in a thread.
pub fn participants(thread: &Thread<'_>) -> Vec<Login> {
    let comments = thread.replies.iter().chain([&thread.root]);
    let mut logins: Vec<_> = comments.map(|comment| comment.user.login.clone()).collect();
    logins.sort();
    logins.dedup();
    logins
}

fn all_comments<'a>(data: &'a PullData, threads: &[Thread<'a>]) -> Vec<Comment<'a>> {
    let has_text = |body: &str| !body.trim().is_empty();
    let inline = threads.iter().enumerate().flat_map(|(index, thread)| {
        [&thread.root].into_iter().chain(&thread.replies).map(move |&comment| Comment {
            id: comment.id,
            author: &comment.user,
            body: &comment.body,
            url: &comment.html_url,
            reviewed_commit: &comment.original_commit_id,
            thread: Some(index),
            has_row: comment.id == thread.root.id && has_text(&comment.body),
            written_at: &comment.created_at,
        })
    });
    let reviews = data.reviews.iter().filter(|review| !review.is_pending()).map(|review| Comment {
        id: review.id,
        author: &review.user,
        body: &review.body,
        url: &review.html_url,
        reviewed_commit: &review.commit_id,
        thread: None,
        has_row: has_text(&review.body),
        written_at: &review.submitted_at,
    });
    let issue_comments = data.issue_comments.iter().map(|comment| Comment {
        id: comment.id,
        author: &comment.user,
        body: &comment.body,
        url: &comment.html_url,
        reviewed_commit: "",
        thread: None,
        has_row: has_text(&comment.body),
        written_at: &comment.created_at,
    });
    inline.chain(reviews).chain(issue_comments).collect()
}
