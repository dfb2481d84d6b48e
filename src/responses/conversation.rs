//! A pull request's comments, arranged by the ids that entries answer.

use std::collections::{BTreeSet, HashMap};

use crate::github::issues::User;
use crate::github::pulls::{InlineComment, PullData};
use crate::ids::{CommentId, Login};
use crate::review::marker::{MarkedAnswer, Marker};
use crate::review::{
    self, Finding, FindingStatus, Findings, PullComment, ResponseType, ReviewThread, Revision,
    Seen, Us, Warning,
};

/// How much of a `ref` names its finding.
const NAME_DIGITS: usize = 8;

pub struct PullConversation<'a> {
    pub threads: Vec<ReviewThread<'a>>,
    /// What can be answered: every comment and submitted review but our own. Oldest first.
    pub comments: Vec<PullComment<'a>>,
    /// The parts of our summary, oldest first.
    pub summary: Vec<OurComment<'a>>,
    pub seen: Seen,
    /// Signs that some findings could not be read.
    pub warnings: Vec<Warning>,
    /// The comments in which some may be left, and that have no answer.
    pub unread: BTreeSet<CommentId>,
    pub data: &'a PullData,
    pub us: &'a Us,
    positions: HashMap<CommentId, usize>,
    findings: HashMap<CommentId, Vec<Finding>>,
    by_name: HashMap<String, (CommentId, usize)>,
}

/// A reply of ours, or a part of our summary.
pub struct OurComment<'a> {
    pub id: CommentId,
    pub body: &'a str,
    pub url: &'a str,
    pub marker: Marker,
    /// It is under our own login, so we can edit it.
    pub is_editable: bool,
}

impl<'a> OurComment<'a> {
    fn read(us: &Us, id: CommentId, author: &User, body: &'a str, url: &'a str) -> Option<Self> {
        Some(Self { id, body, url, marker: us.answers(author, body)?, is_editable: us.has(author) })
    }
}

impl<'a> PullConversation<'a> {
    pub fn new(data: &'a PullData, us: &'a Us) -> Self {
        let threads = review::comments::threads(data);
        let mut comments = review::comments::all(data, &threads);
        comments.retain(|comment| !us.wrote(comment.author, comment.body));
        comments.sort_by_key(|comment| (comment.written_at, comment.id));
        let positions = comments.iter().enumerate().map(|(at, comment)| (comment.id, at)).collect();

        let mut summary: Vec<_> = (data.issue_comments.iter())
            .filter_map(|it| OurComment::read(us, it.id, &it.user, &it.body, &it.html_url))
            .filter(|ours| ours.is_editable && ours.marker.part > 0)
            .collect();
        summary.sort_by_key(|part| part.id);

        let Findings { all, warnings, unread, .. } = review::findings(data, us);
        let mut findings: HashMap<_, Vec<_>> = HashMap::new();
        let mut by_name = HashMap::new();
        for finding in all {
            let siblings = findings.entry(finding.comment_id).or_default();
            by_name.insert(
                finding.reference()[..NAME_DIGITS].to_owned(),
                (finding.comment_id, siblings.len()),
            );
            siblings.push(finding);
        }
        Self {
            threads,
            comments,
            summary,
            seen: Seen::of(data),
            warnings,
            unread,
            data,
            us,
            positions,
            findings,
            by_name,
        }
    }

    pub fn comment(&self, id: CommentId) -> Option<&PullComment<'a>> {
        self.comments.get(*self.positions.get(&id)?)
    }

    pub fn thread_of(&self, comment: &PullComment<'_>) -> Option<&ReviewThread<'a>> {
        self.threads.get(comment.thread?)
    }

    /// The first comment of its thread, or else the comment itself. Findings and rows go by that.
    pub fn top_of(&self, comment: &PullComment<'_>) -> CommentId {
        self.thread_of(comment).map_or(comment.id, |thread| thread.root.id)
    }

    /// The text of a comment, or of its thread's first, and the replies by others.
    pub fn text_of(&self, comment: &PullComment<'a>) -> (&'a str, Vec<&'a InlineComment>) {
        match self.thread_of(comment) {
            Some(thread) => (&thread.root.body, thread.replies_of_others(self.us)),
            None => (comment.body, Vec::new()),
        }
    }

    /// What a thread says up to `comment`, or as far as an `earlier` answer reached.
    pub fn revision_up_to(
        &self,
        comment: &PullComment<'a>,
        earlier: Option<&MarkedAnswer>,
    ) -> Revision {
        let (body, mut replies) = self.text_of(comment);
        let last = earlier.map(|it| it.covers_up_to(&replies)).unwrap_or_default().max(comment.id);
        replies.retain(|reply| reply.id <= last);
        Revision::of(body, &replies)
    }

    /// The finding that a `ref` names, and what its comment and thread said when that was made.
    pub fn referred_to(&self, reference: &str) -> Option<(&Finding, Revision)> {
        let (name, stamp) = reference.split_at_checked(NAME_DIGITS)?;
        let &(id, index) = self.by_name.get(name)?;
        let (finding, (body, replies)) =
            (self.findings_in(id).get(index)?, self.text_of(self.comment(id)?));
        if !finding.is_whole_comment() {
            return Some((finding, Revision::of(body, &replies)));
        }
        Some((finding, Revision::stamped(u32::from_str_radix(stamp, 16).ok()?, body, &replies)))
    }

    /// Whether a comment has a row in the table. One that only repeats earlier findings, or holds
    /// the place of a review, adds nothing to it.
    pub fn has_row(&self, comment: &PullComment<'_>) -> bool {
        let findings = self.findings_in(comment.id);
        let is_echo = findings.iter().any(|it| it.status == FindingStatus::Repeat)
            && findings.iter().all(|it| {
                matches!(it.status, FindingStatus::Repeat | FindingStatus::Informational)
            })
            && !self.unread.contains(&comment.id);
        match comment.thread {
            Some(_) => !comment.is_reply,
            None => {
                comment.has_text()
                    && !is_echo
                    && !review::is_placeholder(comment.author, comment.body)
            }
        }
    }

    /// Open or not.
    pub fn findings_in(&self, id: CommentId) -> &[Finding] {
        self.findings.get(&id).map_or(&[], Vec::as_slice)
    }

    /// Oldest first.
    pub fn our_replies(&self, thread: &ReviewThread<'a>) -> Vec<OurComment<'a>> {
        let replies = thread.replies.iter();
        replies
            .filter_map(|it| OurComment::read(self.us, it.id, &it.user, &it.body, &it.html_url))
            .collect()
    }
}

/// Everybody who has written in a thread.
pub fn participants(thread: &ReviewThread<'_>) -> Vec<Login> {
    thread.comments().map(|comment| comment.user.login.clone()).collect()
}

/// The answer that needs no decision, for a comment with nothing open.
pub fn formality(comment: &PullComment<'_>, findings: &[Finding]) -> (ResponseType, &'static str) {
    use ResponseType::{AlreadyImplemented, Skipped};
    match findings.first().map(|finding| finding.status) {
        Some(FindingStatus::Resolved) => {
            (AlreadyImplemented, "The thread is resolved on GitHub. It asks for no further change.")
        }
        Some(FindingStatus::Addressed) if comment.thread.is_some() => (
            AlreadyImplemented,
            "The thread marks this as addressed. It asks for no further change.",
        ),
        Some(FindingStatus::Unsorted) => (Skipped, "This is unsorted text. It blocks nothing."),
        Some(_) => (
            Skipped,
            "Nothing here is still open. It was withdrawn, repeated elsewhere or only informative.",
        ),
        None if review::is_status_notice(comment.author, comment.body) => {
            (Skipped, "This is a bot's status notice. It asks for no change.")
        }
        None => (
            Skipped,
            "No finding was read in this comment. It asks for no change that we could tell.",
        ),
    }
}
