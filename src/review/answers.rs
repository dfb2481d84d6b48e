//! Decides whether a finding is still open, from its thread and from what we have answered.

use std::collections::{BTreeSet, HashMap};

use super::comments::{PullComment, ReviewThread};
use super::finding::{Finding, FindingStatus, OurAnswer, Reopened, ReviewSection};
use super::marker::{IssueAnswer, MarkedAnswer, Us};
use super::markup::read_prose;
use super::reviewer::Reviewer;
use super::stance::Stance;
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
    /// Our newest answer, and the last reply that carries one.
    answer: Option<MarkedAnswer>,
    answered_in: CommentId,
    /// How the thread was closed other than by our answer, and by which comment.
    verdict: Option<(FindingStatus, &'a InlineComment)>,
    /// Somebody has named the commit with the fix since our answer.
    is_fix_shown: bool,
    /// Who does not agree as of their last word, and the reply that says so.
    objections: HashMap<&'a Login, &'a InlineComment>,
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

    /// The commits that our FIXED answers name, and that were in the pull request then.
    pub fn fix_commits(&self) -> BTreeSet<String> {
        let replies =
            self.data.comments.iter().filter_map(|it| self.us.answers(&it.user, &it.body));
        let in_threads: Vec<_> = replies.flat_map(|marker| marker.answers).collect();
        let answers = self.by_id.values().flatten().chain(&in_threads);
        let commits = answers.flat_map(|answer| {
            let items = answer.issues.iter().map(Some).chain([None]);
            items.filter_map(|item| answer.verified_fix(item))
        });
        commits.map(str::to_owned).collect()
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
        let items = AnsweredIssues::new(items);
        let is_current = latest.is_to(comment.body);
        for finding in findings.iter_mut().filter(|it| it.status != FindingStatus::Dismissed) {
            // Answers without a revision are from when a bot's list was one finding.
            let is_whole = finding.is_whole_comment()
                || finding.section == ReviewSection::Listed && latest.revision.is_none();
            if is_whole && is_current {
                record(finding, latest, None);
                self.reopen_if_dropped(finding, latest, None);
            } else if is_whole && finding.status.is_open() {
                finding.reopen(Reopened::Edited);
            } else if let Some(&(item, answer)) = items.find(finding) {
                record(finding, answer, Some(item));
                self.reopen_if_dropped(finding, answer, Some(item));
            }
        }
    }

    /// Adds a thread's replies to its finding, and settles it.
    pub fn settle_thread(&self, finding: &mut Finding, thread: &ReviewThread<'_>) {
        finding.trace.has_replies = !thread.replies.is_empty();
        let discussion = self.discuss(finding, thread);
        let Discussion { answer, verdict, is_fix_shown, .. } = &discussion;
        let is_edited = answer.as_ref().is_some_and(|it| !it.is_to(&thread.root.body));
        if let Some(answer) = answer.as_ref().filter(|_| !is_edited) {
            record(finding, answer, None);
        }
        let objectors = self.unanswered_objectors(&discussion, thread);
        let resolved = thread.state.filter(|state| state.is_resolved);
        let is_closed = resolved.is_some_and(|state| {
            answer.is_none() || objectors.iter().all(|it| self.overrules(state.resolver(), it))
        });
        match verdict {
            _ if is_closed => finding.status = FindingStatus::Resolved,
            _ if !objectors.is_empty() => finding.status = FindingStatus::Disputed,
            Some((verdict, _)) => finding.status = *verdict,
            None if is_edited => finding.reopen(Reopened::Edited),
            None => {}
        }
        if let Some(answer) = answer.as_ref().filter(|_| !is_fix_shown) {
            self.reopen_if_dropped(finding, answer, None);
        }
    }

    fn discuss<'t>(&self, finding: &mut Finding, thread: &ReviewThread<'t>) -> Discussion<'t> {
        let verdict = Some((finding.status, thread.root)).filter(|(status, _)| !status.is_open());
        let mut so_far = Discussion { verdict, ..Discussion::default() };
        let mut answers = Vec::new();
        for &reply in &thread.replies {
            let prose = read_prose(&reply.body);
            finding.append(&format!("Reply from {}:\n{}", reply.user.login, prose.whole()));
            if let Some(marker) = self.us.answers(&reply.user, &reply.body) {
                answers.extend(marker.answers);
                (so_far.answered_in, so_far.is_fix_shown) = (reply.id, false);
                continue;
            }
            let login = &reply.user.login;
            match Stance::of(reply, &prose, finding, self.data) {
                Stance::Bystander => {}
                Stance::Objects => _ = so_far.objections.insert(login, reply),
                Stance::Agrees => _ = so_far.objections.remove(login),
                Stance::Closes(verdict) => {
                    so_far.objections.remove(login);
                    so_far.verdict = Some((verdict, reply));
                }
                Stance::ShowsFix => {
                    so_far.objections.clear();
                    so_far.verdict = Some((FindingStatus::Addressed, reply));
                    so_far.is_fix_shown = true;
                }
            }
        }
        answers.extend(thread.comments().flat_map(|it| self.to(it.id)).cloned());
        so_far.answer = answers.into_iter().max_by_key(|it| it.seen.comment);
        so_far
    }

    /// The objections that came after the thread was answered or closed.
    fn unanswered_objectors<'t>(
        &self,
        discussion: &Discussion<'t>,
        thread: &ReviewThread<'_>,
    ) -> Vec<&'t InlineComment> {
        let mut objections: Vec<_> = discussion.objections.values().copied().collect();
        match (&discussion.answer, discussion.verdict) {
            (Some(answer), _) => {
                let covered = match &answer.revision {
                    Some(revision) => revision.covers_up_to(&thread.replies_of_others(self.us)),
                    None => answer.seen.comment.max(discussion.answered_in),
                };
                objections.retain(|it| it.id > covered);
            }
            (None, Some((FindingStatus::Informational, _))) => {}
            // A bot edits its note that the finding is addressed into the first comment.
            (None, Some((_, by))) if by.id == thread.root.id => objections.retain(|it| {
                !by.updated_at.is_empty() && it.created_at > by.updated_at && self.is_reviewer(it)
            }),
            (None, Some((_, by))) => objections.retain(|it| it.id > by.id && self.is_reviewer(it)),
            (None, None) => objections.clear(),
        }
        objections
    }

    fn is_reviewer(&self, reply: &InlineComment) -> bool {
        !self.data.is_author(&reply.user)
    }

    /// Whether resolving a thread ends an objection. It does not when we did it, or when the
    /// author did it over a person's head.
    fn overrules(&self, resolver: Option<&Login>, objection: &InlineComment) -> bool {
        resolver.is_some_and(|login| {
            let is_author = self.data.author() == Some(login);
            let is_person = Reviewer::of(&objection.user) == Reviewer::Human;
            !self.us.has_login(login)
                && (*login == objection.user.login || !(is_author && is_person))
        })
    }

    fn reopen_if_dropped(
        &self,
        finding: &mut Finding,
        answer: &MarkedAnswer,
        item: Option<&IssueAnswer>,
    ) {
        let commit = answer.verified_fix(item).filter(|it| self.data.dropped_fixes.contains(*it));
        if let Some(commit) = commit.filter(|_| finding.status != FindingStatus::Withdrawn) {
            finding.reopen(Reopened::FixDropped(commit.to_owned()));
        }
    }
}

fn record(finding: &mut Finding, answer: &MarkedAnswer, item: Option<&IssueAnswer>) {
    let (response, note) =
        item.map_or((answer.response, &answer.note), |item| (item.response, &item.note));
    finding.status = FindingStatus::Answered(response);
    finding.trace.answer = Some(OurAnswer { response, note: note.clone(), seen: answer.seen });
}

/// The items of `issues` that answer one comment, each with a value. They are kept by key or by
/// file, so that a finding looks only at those that might be its own.
pub struct AnsweredIssues<'a, T>(HashMap<String, Vec<(&'a IssueAnswer, T)>>);

impl<'a, T> AnsweredIssues<'a, T> {
    pub fn new(items: impl Iterator<Item = (&'a IssueAnswer, T)>) -> Self {
        let mut index: HashMap<_, Vec<_>> = HashMap::new();
        for (item, value) in items {
            let name = item.key.as_deref().or(item.file.as_deref()).unwrap_or_default();
            index.entry(index_name(name)).or_default().push((item, value));
        }
        Self(index)
    }

    /// The newest item that answers `finding`.
    pub fn find(&self, finding: &Finding) -> Option<&(&'a IssueAnswer, T)> {
        let lists = [&finding.key, &finding.file].map(|name| self.0.get(&index_name(name)));
        let mut candidates = lists.into_iter().flatten().flat_map(|it| it.iter().rev());
        candidates.find(|(item, _)| finding.is_named_by(item))
    }
}

fn index_name(name: &str) -> String {
    name.strip_prefix("./").unwrap_or(name).to_ascii_lowercase()
}
