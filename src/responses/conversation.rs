//! A pull request's comments, arranged by the ids that entries answer.

use std::collections::{HashMap, HashSet};

use crate::github::pulls::PullData;
use crate::ids::{CommentId, Login};
use crate::review::marker::Marker;
use crate::review::{self, Finding, Findings, PullComment, ReviewThread, Seen, Us, Warning};

pub struct PullConversation<'a> {
    pub threads: Vec<ReviewThread<'a>>,
    /// What can be answered: every comment and submitted review but our own. Oldest first.
    pub comments: Vec<PullComment<'a>>,
    /// The parts of our summary, oldest first.
    pub summary: Vec<OurComment<'a>>,
    pub seen: Seen,
    /// Signs that some findings could not be read.
    pub warnings: Vec<Warning>,
    us: &'a Us,
    positions: HashMap<CommentId, usize>,
    findings: HashMap<CommentId, Vec<Finding>>,
}

/// A reply of ours, or a part of our summary.
pub struct OurComment<'a> {
    pub id: CommentId,
    pub body: &'a str,
    pub url: &'a str,
    pub marker: Marker,
}

impl<'a> PullConversation<'a> {
    pub fn new(data: &'a PullData, us: &'a Us) -> Self {
        let threads = review::comments::threads(data);
        let mut comments = review::comments::all(data, &threads);
        comments.retain(|comment| !us.wrote(comment.author, comment.body));
        comments.sort_by_key(|comment| (comment.written_at, comment.id));
        let positions = comments.iter().enumerate().map(|(at, comment)| (comment.id, at)).collect();

        let mut summary: Vec<_> = (data.issue_comments.iter())
            .filter_map(|comment| {
                let marker =
                    us.answers(&comment.user, &comment.body).filter(|marker| marker.part > 0)?;
                Some(OurComment {
                    id: comment.id,
                    body: &comment.body,
                    url: &comment.html_url,
                    marker,
                })
            })
            .collect();
        summary.sort_by_key(|part| part.id);

        let Findings { all, warnings, .. } = review::findings(data, us);
        let mut findings: HashMap<_, Vec<_>> = HashMap::new();
        for finding in all {
            findings.entry(finding.comment_id).or_default().push(finding);
        }
        Self { threads, comments, summary, seen: Seen::of(data), warnings, us, positions, findings }
    }

    pub fn comment(&self, id: CommentId) -> Option<&PullComment<'a>> {
        self.comments.get(*self.positions.get(&id)?)
    }

    pub fn thread_of(&self, comment: &PullComment<'_>) -> Option<&ReviewThread<'a>> {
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
    pub fn our_replies(&self, thread: &ReviewThread<'a>) -> Vec<OurComment<'a>> {
        let ours = thread.replies.iter().filter_map(|reply| {
            let marker = self.us.answers(&reply.user, &reply.body)?;
            Some(OurComment { id: reply.id, body: &reply.body, url: &reply.html_url, marker })
        });
        ours.collect()
    }
}

/// Everybody who has written in a thread.
pub fn participants(thread: &ReviewThread<'_>) -> Vec<Login> {
    thread.comments().map(|comment| comment.user.login.clone()).collect()
}

/// Whether a comment has a row in the table.
pub fn has_row(comment: &PullComment<'_>) -> bool {
    !comment.is_reply && comment.has_text()
}
