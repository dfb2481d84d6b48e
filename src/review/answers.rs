//! Decides whether a finding is still open, from its thread and from what we have answered.

use std::collections::{BTreeSet, HashMap};

use super::comments::{PullComment, ReviewThread};
use super::finding::{Finding, FindingStatus, OurAnswer, Reopened, ReviewSection};
use super::marker::{IssueAnswer, MarkedAnswer, ResponseType, Us};
use super::markup::read_prose;
use super::reviewer::{Reviewer, is_person};
use super::{bots, fixes, notice, stock};
use crate::github::issues::User;
use crate::github::pulls::{InlineComment, PullData};
use crate::ids::{CommentId, Login};

/// Our answers outside threads, by the id that they answer.
pub struct Answers<'a> {
    data: &'a PullData,
    us: &'a Us,
    by_id: HashMap<CommentId, Vec<MarkedAnswer>>,
}

/// What the replies of a thread come to.
#[derive(Default)]
struct Discussion<'a> {
    answers: Vec<MarkedAnswer>,
    /// How the thread was closed other than by our answer, and by which comment.
    verdict: Option<(FindingStatus, &'a InlineComment)>,
    /// The commit that somebody has named as the fix since our answer.
    shown_fix: Option<&'a str>,
    /// The replies that are no stock phrase, by people and by the finding's bot.
    objections: Vec<&'a InlineComment>,
}

impl<'a> Answers<'a> {
    pub fn gather(data: &'a PullData, us: &'a Us) -> Self {
        let markers = data.issue_comments.iter().filter_map(|it| us.answers(&it.user, &it.body));
        let mut by_id: HashMap<CommentId, Vec<MarkedAnswer>> = HashMap::new();
        for answer in markers.flat_map(|it| it.answers).chain(us.recorded.iter().cloned()) {
            by_id.entry(answer.comment_id).or_default().push(answer);
        }
        Self { data, us, by_id }
    }

    /// The commits that our verified answers, and other people's replies, name as fixes.
    pub fn fix_commits(&self) -> BTreeSet<String> {
        let replies =
            self.data.comments.iter().filter_map(|it| self.us.answers(&it.user, &it.body));
        let in_threads: Vec<_> = replies.flat_map(|marker| marker.answers).collect();
        let answers = self.by_id.values().flatten().chain(&in_threads);
        let commits = answers.flat_map(|answer| {
            let items = answer.issues.iter().map(Some).chain([None]);
            items.filter_map(|item| answer.verified_fix(item))
        });
        let replies = self.data.comments.iter().filter(|it| it.in_reply_to_id.is_some());
        commits
            .chain(replies.filter_map(|it| stock::named_fix(&it.body)))
            .map(str::to_owned)
            .collect()
    }

    /// Oldest first.
    fn to(&self, id: CommentId) -> &[MarkedAnswer] {
        self.by_id.get(&id).map_or(&[], Vec::as_slice)
    }

    /// Whether we have answered a comment as it now stands.
    pub fn has_answered(&self, comment: &PullComment<'_>) -> bool {
        self.to(comment.id).last().is_some_and(|answer| answer.is_to(comment.body))
    }

    /// Settles the findings of one review body or issue comment.
    pub fn settle_body(&self, comment: &PullComment<'_>, findings: &mut [Finding]) {
        let answers = self.to(comment.id);
        let Some(latest) = answers.last() else { return };
        let items = answers.iter().flat_map(|answer| {
            // After an edit, other words may stand at the same lines. A key is made from the words.
            let is_current = answer.is_to(comment.body);
            let items = answer.issues.iter().filter(move |it| is_current || it.key.is_some());
            items.map(move |item| (item, answer))
        });
        let items: Vec<_> = items.collect();
        let is_current = latest.is_to(comment.body);
        for finding in findings.iter_mut().filter(|it| it.status != FindingStatus::Dismissed) {
            // Answers without a revision are from when a bot's list was one finding.
            let is_whole = finding.is_whole_comment()
                || finding.section == ReviewSection::Listed && latest.revision.is_none();
            let names_it = |it: &IssueAnswer| {
                finding.is_named_by(it.key.as_deref(), it.file.as_deref(), it.lines)
            };
            if is_whole && is_current {
                self.record(finding, latest, None);
            } else if is_whole && finding.status.is_open() {
                finding.reopen(Reopened::Edited);
            } else if let Some(&(item, answer)) = items.iter().rfind(|(it, _)| names_it(it)) {
                self.record(finding, answer, Some(item));
            }
        }
    }

    /// Adds a thread's replies to its finding, and settles it.
    pub fn settle_thread(&self, finding: &mut Finding, thread: &ReviewThread<'_>) {
        finding.trace.has_replies = !thread.replies.is_empty();
        let discussion = self.discuss(finding, thread);
        let root = &thread.root.body;
        let settles = |it: &&MarkedAnswer| match it.response {
            ResponseType::Skipped => finding.may_be_skipped(),
            response => response != ResponseType::Accepted,
        };
        let answers = discussion.answers.iter().filter(settles);
        let answer =
            answers.max_by_key(|it| (it.is_to(root), !it.response.is_quiet(), it.seen.comment));
        let is_edited = answer.is_some_and(|it| !it.is_to(root));
        if let Some(answer) = answer.filter(|it| it.is_to(root)) {
            note_answer(finding, answer, None);
        }
        let objectors = self.unanswered(&discussion, answer.is_some(), finding, thread);
        finding.trace.has_persons_reply =
            discussion.objections.iter().any(|it| is_person(&it.user));
        let is_closed = thread.state.is_some_and(|state| {
            state.is_resolved && objectors.iter().all(|it| self.overrules(state.resolver(), it))
        });
        match discussion.verdict {
            _ if is_closed => finding.status = FindingStatus::Resolved,
            _ if !objectors.is_empty() => finding.status = FindingStatus::Disputed,
            Some((verdict, _)) => finding.status = verdict,
            None if is_edited => finding.reopen(Reopened::Edited),
            None => {}
        }
        self.reopen_if_undone(finding, discussion.shown_fix.or_else(|| answer?.verified_fix(None)));
    }

    fn discuss<'t>(&self, finding: &mut Finding, thread: &ReviewThread<'t>) -> Discussion<'t> {
        let verdict = (!finding.status.is_open()).then_some((finding.status, thread.root));
        let mut so_far = Discussion { verdict, ..Discussion::default() };
        for &reply in &thread.replies {
            let (prose, replier) = (read_prose(&reply.body), Reviewer::of(&reply.user));
            let text = prose.whole();
            finding.append(&format!("Reply from {}:\n{text}", reply.user.login));
            let is_its_bot = replier == finding.reviewer
                && (replier.is_known_bot() || reply.user.login == finding.author);
            if let Some(mut marker) = self.us.answers(&reply.user, &reply.body) {
                // An answer without a revision covers all that stands above it.
                for answer in marker.answers.iter_mut().filter(|it| it.revision.is_none()) {
                    answer.seen.comment = answer.seen.comment.max(reply.id);
                }
                so_far.answers.extend(marker.answers);
                so_far.shown_fix = None;
            } else if let Some(commit) = self.fix_shown_in(reply) {
                so_far.objections.clear();
                (so_far.verdict, so_far.shown_fix) =
                    (Some((FindingStatus::Addressed, reply)), Some(commit));
            } else if replier == Reviewer::Human {
                so_far.objections.extend((!stock::asks_for_nothing(&reply.body)).then_some(reply));
            } else if !is_its_bot {
                continue;
            } else if let Some(verdict) = bots::reader(replier).verdict(&prose) {
                so_far.objections.retain(|it| it.user.login != reply.user.login);
                so_far.verdict = Some((verdict, reply));
            } else if !stock::is_bots_assent(&text) && notice::why_stopped(&reply.body).is_none() {
                so_far.objections.push(reply);
            }
        }
        so_far.answers.extend(thread.comments().flat_map(|it| self.to(it.id)).cloned());
        so_far
    }

    /// The commit of this pull request that the author or another person names as the fix.
    fn fix_shown_in<'t>(&self, reply: &'t InlineComment) -> Option<&'t str> {
        let commit = stock::named_fix(&reply.body)?;
        let head = [self.data.head().to_owned()];
        fixes::position(self.data.commits.as_deref().unwrap_or(&head), commit)?;
        (self.data.is_author(&reply.user) || is_person(&reply.user)).then_some(commit)
    }

    /// The objections that neither an answer of ours nor the closing of the thread came after.
    fn unanswered<'t>(
        &self,
        discussion: &Discussion<'t>,
        is_answered: bool,
        finding: &Finding,
        thread: &ReviewThread<'_>,
    ) -> Vec<&'t InlineComment> {
        let mut objections = discussion.objections.clone();
        let is_request = |it: &InlineComment| is_person(&it.user) && !self.data.is_author(&it.user);
        // GitHub does not say when a thread was resolved or hidden, so its last reply may be newer.
        let is_last_word = |it: &&InlineComment| {
            is_request(it) && thread.replies.last().is_some_and(|last| last.id == it.id)
        };
        match discussion.verdict {
            Some((FindingStatus::Dismissed, _)) => objections.retain(is_last_word),
            _ if is_answered => {}
            Some((FindingStatus::Informational, _)) => {}
            // A bot edits its note that the finding is addressed into the first comment.
            Some((_, by)) if by.id == thread.root.id => objections.retain(|it| {
                is_request(it) || !by.updated_at.is_empty() && it.created_at > by.updated_at
            }),
            // A bot's verdict is on its own finding, and not on what a person added to that.
            Some((_, by)) => objections.retain(|it| is_request(it) || it.id > by.id),
            None if thread.state.is_some_and(|it| it.is_resolved) => {
                objections.retain(is_last_word)
            }
            None => objections.clear(),
        }
        let replies = thread.replies_of_others(self.us);
        for answer in &discussion.answers {
            let covered = answer.covers_up_to(&replies);
            let is_skipped = answer.response == ResponseType::Skipped;
            objections.retain(|it| {
                it.id > covered || is_skipped && (is_request(it) || !finding.may_be_skipped())
            });
        }
        objections
    }

    /// Whether resolving a thread ends an objection. It does not when we did it, or when the
    /// author or a bot did it over a person's head.
    fn overrules(&self, resolver: Option<&Login>, objection: &InlineComment) -> bool {
        let Some(login) = resolver.filter(|login| !self.us.has_login(login)) else { return false };
        let resolver = User { login: login.clone(), kind: String::new() };
        let is_reviewer = is_person(&resolver) && !self.data.is_author(&resolver);
        is_reviewer || *login == objection.user.login || !is_person(&objection.user)
    }

    fn record(&self, finding: &mut Finding, answer: &MarkedAnswer, item: Option<&IssueAnswer>) {
        let response = item.map_or(answer.response, |item| item.response);
        if !response.is_quiet() || finding.may_be_skipped() {
            note_answer(finding, answer, item);
            self.reopen_if_undone(finding, answer.verified_fix(item));
        }
    }

    fn reopen_if_undone(&self, finding: &mut Finding, fix: Option<&str>) {
        if let Some(commit) = fix
            && !matches!(finding.status, FindingStatus::Withdrawn | FindingStatus::Dismissed)
            && self.us.fixes.is_undone(commit, &finding.file, finding.trace.first_lines)
        {
            finding.reopen(Reopened::FixDropped(commit.to_owned()));
        }
    }
}

fn note_answer(finding: &mut Finding, answer: &MarkedAnswer, item: Option<&IssueAnswer>) {
    let (response, note) =
        item.map_or((answer.response, &answer.note), |item| (item.response, &item.note));
    finding.status = FindingStatus::Answered(response);
    finding.trace.answer = Some(OurAnswer { response, note: note.clone(), seen: answer.seen });
}
