//! Decides whether a finding is still open, from its thread and from what we have answered.

use std::collections::HashMap;

use super::agreement;
use super::bots;
use super::comments::ReviewThread;
use super::finding::{Finding, FindingStatus, OurAnswer};
use super::marker::{IssueAnswer, MarkedAnswer, ResponseType, Seen, Us};
use super::markup::{FindingText, read_prose};
use super::reviewer::Reviewer;
use crate::github::pulls::{InlineComment, PullData};
use crate::ids::{CommentId, Login};

/// Our answers outside threads, by the id that they answer.
pub struct Answers<'a> {
    us: &'a Us,
    by_id: HashMap<CommentId, Vec<MarkedAnswer>>,
}

impl<'a> Answers<'a> {
    pub fn gather(data: &PullData, us: &'a Us) -> Self {
        let markers = data.issue_comments.iter().filter_map(|it| us.answers(&it.user, &it.body));
        let mut by_id: HashMap<CommentId, Vec<MarkedAnswer>> = HashMap::new();
        for answer in us.recorded.iter().cloned().chain(markers.flat_map(|it| it.answers)) {
            by_id.entry(answer.comment_id).or_default().push(answer);
        }
        Self { us, by_id }
    }

    /// Oldest first.
    fn to(&self, id: CommentId) -> &[MarkedAnswer] {
        self.by_id.get(&id).map_or(&[], Vec::as_slice)
    }

    /// Settles the findings of one review body or issue comment.
    pub fn settle_body(&self, id: CommentId, findings: &mut [Finding]) {
        let answers = self.to(id);
        let items =
            answers.iter().flat_map(|answer| answer.issues.iter().map(|it| (it, answer.seen)));
        let items = IssueIndex::new(items);
        let Some(latest) = answers.last() else { return };
        for finding in findings {
            if finding.is_whole_comment() {
                record(finding, latest.response, &latest.note, latest.seen);
            } else if let Some((item, seen)) = items.find(finding) {
                record(finding, item.response, &item.note, *seen);
            }
        }
    }

    /// Adds a thread's replies to its finding, and settles it.
    pub fn settle_thread(&self, finding: &mut Finding, thread: &ReviewThread<'_>) {
        let mut verdict = Some(finding.status).filter(|status| !status.is_open());
        let ids = thread.comments().map(|it| it.id);
        let mut answer = ids.flat_map(|id| self.to(id)).max_by_key(|it| it.seen.comment).cloned();
        // Who does not agree as of their last word, and the comment that says so.
        let mut objections: HashMap<&Login, CommentId> = HashMap::new();
        finding.trace.has_replies = !thread.replies.is_empty();
        for reply in &thread.replies {
            let prose = read_prose(&reply.body);
            finding.append(&format!("Reply from {}:\n{}", reply.user.login, prose.whole()));
            if let Some(marker) = self.us.answers(&reply.user, &reply.body) {
                objections.clear();
                let answers = answer.into_iter().chain(marker.answers);
                answer = answers.max_by_key(|it| it.seen.comment);
                continue;
            }
            match stance(finding, reply, &prose) {
                Stance::Bystander => {}
                Stance::Objects => _ = objections.insert(&reply.user.login, reply.id),
                Stance::Agrees(closes) => {
                    objections.remove(&reply.user.login);
                    verdict = closes.or(verdict);
                }
            }
        }

        if let Some(answer) = &answer {
            record(finding, answer.response, &answer.note, answer.seen);
        }
        // An edited reply keeps its place in the thread, so it also answers what it had seen.
        let is_news = |id: &CommentId| answer.as_ref().is_some_and(|it| *id > it.seen.comment);
        if thread.state.is_some_and(|state| state.is_resolved) {
            finding.status = FindingStatus::Resolved;
        } else if objections.values().any(is_news) {
            finding.status = FindingStatus::Disputed;
        } else if let Some(verdict) = verdict {
            finding.status = verdict;
        }
    }
}

/// The items of `issues` that answer one comment, each with a value. They are kept by key or by
/// file, so that a finding looks only at those that might be its own.
pub struct IssueIndex<'a, T>(HashMap<String, Vec<(&'a IssueAnswer, T)>>);

impl<'a, T> IssueIndex<'a, T> {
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

fn record(finding: &mut Finding, response: ResponseType, note: &str, seen: Seen) {
    finding.status = FindingStatus::Answered(response);
    finding.trace.answer = Some(OurAnswer { response, note: note.to_owned(), seen });
}

enum Stance {
    /// Another bot, whose chatter changes nothing.
    Bystander,
    Objects,
    /// With what the finding's own bot says has become of it.
    Agrees(Option<FindingStatus>),
}

fn stance(finding: &Finding, reply: &InlineComment, prose: &FindingText<'_>) -> Stance {
    let reviewer = Reviewer::of(&reply.user);
    let is_its_bot = reviewer == finding.reviewer
        && (reviewer.is_known_bot() || reply.user.login == finding.author);
    let agrees = match reviewer {
        Reviewer::Human => agreement::person_agrees(prose),
        _ if !is_its_bot => return Stance::Bystander,
        _ => match bots::reader(reviewer).verdict(prose) {
            Some(verdict) => return Stance::Agrees(Some(verdict)),
            None => agreement::bot_agrees(prose),
        },
    };
    if agrees { Stance::Agrees(None) } else { Stance::Objects }
}
