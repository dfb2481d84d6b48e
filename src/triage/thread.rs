//! An issue as GitHub shows it now, sorted into what people wrote, what we replied, and the state
//! that our replies carry. Every decision starts here and none from a webhook's payload, so events
//! may come twice, late or out of order.

use std::collections::BTreeMap;

use url::Url;

use super::inquiry::Inquiry;
use super::intake::{self, clean};
use super::local::{Draft, LocalState};
use super::reply::{Message, Reply};
use super::state::{SharedFinding, State};
use super::{digest, marker};
use crate::ids::{CommentId, Login, RepoName};
use crate::repository::taxonomy::Field;
use crate::text::commands::{Command, Invocation, invocations};
use crate::text::mail::quote_echoes;
use crate::text::redact::{Redactor, holds_credential};
use crate::text::words::fold;
use crate::time::Timestamp;

/// How many of our latest comments a reply by e-mail is compared with.
const MAX_ECHOED: usize = 3;
/// Of the comments that are new in one turn, we read the newest.
const MAX_UNHEARD: usize = 10;

#[derive(Debug, Clone, Default)]
pub struct ThreadIssue {
    pub number: u32,
    pub author: Login,
    pub is_by_bot: bool,
    /// GitHub calls the author an owner, a member or a collaborator.
    pub is_by_member: bool,
    /// We filed it from a support chat. [`Thread::new`] sets it.
    pub is_filed: bool,
    pub title: String,
    pub body: String,
    pub labels: Vec<String>,
    pub issue_type: Option<String>,
    pub has_assignee: bool,
    pub is_pull_request: bool,
    pub is_closed: bool,
    pub is_locked: bool,
    pub is_private: bool,
    /// The issue's page, or nothing when it is not on GitHub.
    pub url: String,
    /// Of the title and body before redaction. [`Thread::new`] sets it.
    pub digest: String,
    /// [`Thread::new`] sets it.
    pub has_credential: bool,
}

impl ThreadIssue {
    /// `None` where the issue is not on GitHub.
    pub fn repository(&self) -> Option<RepoName> {
        let url = Url::parse(&self.url).ok()?;
        url.path().trim_start_matches('/').rsplit_once("/issues/")?.0.parse().ok()
    }
}

#[derive(Debug, Clone, Default)]
pub struct ThreadComment {
    pub id: CommentId,
    pub author: Login,
    pub is_by_bot: bool,
    pub body: String,
    /// Of the body before redaction. [`Thread::new`] sets it.
    pub digest: String,
    /// By priority. [`Thread::new`] sets them.
    pub commands: Vec<Invocation>,
    /// [`Thread::new`] sets it.
    pub has_credential: bool,
    pub created_at: Timestamp,
}

impl ThreadComment {
    pub fn says(&self, command: Command) -> bool {
        self.commands.iter().any(|invocation| invocation.command == command)
    }
}

/// The logins whose markers we trust.
#[derive(Debug, Clone, Default)]
pub struct Identity {
    pub bot: Login,
    pub legacy: Vec<Login>,
}

/// A comment of ours.
#[derive(Debug, Clone)]
pub struct BotComment {
    pub reply: Reply,
    /// Its id, or for a draft that of the comment before it. People's comments up to this one were
    /// written before it.
    pub position: CommentId,
    pub is_draft: bool,
    pub is_editable: bool,
    pub text: String,
    /// What its own marker says that it cites.
    pub findings: Vec<SharedFinding>,
}

impl BotComment {
    fn new(reply: Reply, position: CommentId, text: &str, state: &State) -> Self {
        let cited = state.shared_findings.iter().filter(|shared| shared.reply == reply.id);
        let (findings, text) = (cited.cloned().collect(), text.to_owned());
        Self { is_editable: !reply.is_reworded, reply, position, is_draft: false, text, findings }
    }

    /// A draft, with the state that its marker holds.
    fn of_draft(draft: &Draft) -> Option<(Self, State)> {
        let marked = marker::find(&draft.body)?;
        let mut state = marked.state().ok()?;
        let comment = Self::new(state.reply.take()?, draft.after, marked.text, &state);
        Some((Self { is_draft: true, ..comment }, state))
    }

    /// The reply that waits for a maintainer, in their wording if they have given it one.
    fn of_proposed(draft: &Draft) -> Option<Self> {
        let (mut comment, _) = Self::of_draft(draft)?;
        comment.reply.is_reworded = draft.is_reworded();
        Some(Self { text: draft.wording.clone().unwrap_or(comment.text), ..comment })
    }

    /// A brief takes in what people write after it, so only its opening shows a copy of it.
    fn may_be_echoed_in(&self, comment: &str) -> bool {
        let opening = self.text.lines().next().unwrap_or_default();
        comment.contains('\n')
            && (!self.reply.message.is_hand_over() || fold(comment).contains(&fold(opening)))
    }
}

#[derive(Debug, Clone, Default)]
pub struct Thread {
    /// Our own login.
    pub bot: Login,
    /// Redacted.
    pub issue: ThreadIssue,
    /// People's, oldest first, redacted.
    pub comments: Vec<ThreadComment>,
    /// Oldest first.
    pub replies: Vec<BotComment>,
    /// The reply that waits for a maintainer, who alone sees it.
    pub draft: Option<BotComment>,
    pub state: Option<State>,
    /// Our comments whose markers cannot be read.
    pub damaged: Vec<(CommentId, marker::Damage)>,
    pub newest_comment: CommentId,
    /// The comments that GitHub has just reported as edited or deleted. `None` is the issue.
    pub reported_edits: Vec<Option<CommentId>>,
}

impl Thread {
    pub fn new(
        mut issue: ThreadIssue,
        mut comments: Vec<ThreadComment>,
        identity: &Identity,
        local: &LocalState,
    ) -> Self {
        issue.digest = digest::of_texts([&*issue.title, &*issue.body]);
        issue.is_filed = issue.author == identity.bot && marker::is_filed(&issue.body);
        let body = intake::of_issue(&issue.body);
        issue.has_credential = holds_credential(&issue.title) || holds_credential(body);
        let mut redactor = Redactor::default();
        issue.body = clean(body, &mut redactor);
        issue.title = clean(&issue.title, &mut redactor);
        comments.sort_by_key(|comment| comment.id);
        comments.dedup_by_key(|comment| comment.id);
        let newest_comment = comments.last().map(|comment| comment.id).unwrap_or_default();
        let mut thread =
            Self { bot: identity.bot.clone(), issue, newest_comment, ..Self::default() };
        for comment in comments {
            thread.add_comment(comment, identity, &local.posted);
        }
        for draft in &local.drafts {
            thread.add_draft(draft);
        }
        let proposed = local.proposed.as_ref().and_then(BotComment::of_proposed);
        thread.draft = proposed.filter(|it| thread.reply(it.reply.id).is_none());
        thread.replies.sort_by_key(|posted| posted.position);
        thread.read_comments(&mut redactor);
        if !local.is_carried
            && let Some(state) = &local.state
        {
            thread.keep_if_newest(state.clone());
        }
        thread
    }

    /// With a personal token a person shares our login, so the marker decides who wrote a comment.
    fn add_comment(
        &mut self,
        comment: ThreadComment,
        identity: &Identity,
        posted: &BTreeMap<u64, CommentId>,
    ) {
        let is_own_login = comment.author == identity.bot;
        let is_trusted = is_own_login || identity.legacy.contains(&comment.author);
        let Some(marked) = is_trusted.then(|| marker::find(&comment.body)).flatten() else {
            if !comment.is_by_bot && !comment.author.is_app() {
                self.comments.push(comment);
            }
            return;
        };
        let mut state = match marked.state() {
            Ok(state) => state,
            Err(damage) => return self.damaged.push((comment.id, damage)),
        };
        let is_ours = is_own_login && state.reply.is_some();
        let reply = match state.reply.take() {
            Some(reply) => reply,
            None => self.inherit(&mut state, comment.id, marked.text),
        };
        if is_ours && self.reply(reply.id).is_some() {
            if posted.get(&reply.id) != Some(&comment.id) {
                return self.keep_if_newest(state);
            }
            self.replies.retain(|double| double.reply.id != reply.id);
        }
        let posted = BotComment::new(reply, comment.id, marked.text, &state);
        self.replies.push(BotComment { is_editable: is_ours && posted.is_editable, ..posted });
        self.keep_if_newest(state);
    }

    /// Bounds, cleans and redacts people's comments, and finds their commands.
    fn read_comments(&mut self, redactor: &mut Redactor) {
        let author = &self.issue.author;
        let sizes = self.comments.iter().map(|one| (one.body.len(), one.author == *author));
        let allowances = intake::allowances(&sizes.collect::<Vec<_>>());
        for (comment, allowance) in self.comments.iter_mut().zip(allowances) {
            let earlier = self.replies.iter().rev().filter(|posted| posted.position < comment.id);
            let read = intake::head(&comment.body, allowance);
            let echoed = earlier.take(MAX_ECHOED).filter(|posted| posted.may_be_echoed_in(read));
            let ours: Vec<_> = echoed.map(|posted| posted.text.as_str()).collect();
            comment.has_credential = holds_credential(read);
            comment.digest = digest::of_texts([&*comment.body]);
            comment.body = quote_echoes(&clean(read, redactor), &ours).into_owned();
            comment.commands = invocations(&comment.body);
        }
    }

    /// Fills in what the .NET bot did not record: it had dealt with all that came before its comment.
    fn inherit(&self, state: &mut State, id: CommentId, text: &str) -> Reply {
        state.issue_author = self.issue.author.clone();
        if let Some(unnamed) = state.user_conversations.remove(&Login::default()) {
            state.user_conversations.insert(self.issue.author.clone(), unnamed);
        }
        state.conversation_mut(&self.issue.author);
        state.settled_through = id;
        for conversation in state.user_conversations.values_mut() {
            conversation.last_handled_comment = id;
        }
        let to = (text.split_whitespace())
            .filter_map(|word| word.strip_prefix('@'))
            .map(|name| Login::new(name.trim_end_matches(|c: char| !c.is_alphanumeric())))
            .find(|name| state.conversation(name).is_some())
            .unwrap_or_else(|| self.issue.author.clone());
        // Later lists run on from the first, so only the first tells how questions were numbered.
        let first_round = state.conversation(&to).filter(|one| one.loop_count == 1);
        let fields = first_round.map(|one| one.asked_fields.clone()).unwrap_or_default();
        Reply::new(0, to, Message::Inherited { fields })
    }

    fn add_draft(&mut self, draft: &Draft) {
        let Some((draft, state)) = BotComment::of_draft(draft) else { return };
        match self.replies.iter_mut().find(|posted| posted.reply.id == draft.reply.id) {
            Some(posted) if posted.reply.is_reworded => {}
            Some(posted) => (posted.reply, posted.text) = (draft.reply, draft.text),
            None => self.replies.push(draft),
        }
        self.keep_if_newest(state);
    }

    fn keep_if_newest(&mut self, state: State) {
        if self.state.as_ref().is_none_or(|best| state.sequence >= best.sequence) {
            self.state = Some(state);
        }
    }

    pub fn comments_by<'a>(&'a self, who: &Login) -> impl Iterator<Item = &'a ThreadComment> {
        self.comments.iter().filter(move |comment| comment.author == *who)
    }

    /// The comments that came after the last turn, oldest first.
    pub fn unheard(
        &self,
        state: &State,
    ) -> impl DoubleEndedIterator<Item = &ThreadComment> + use<'_> {
        let heard = state.others_through.max(state.settled_through);
        let first = self.comments.partition_point(|comment| comment.id <= heard);
        self.comments.iter().skip(first.max(self.comments.len().saturating_sub(MAX_UNHEARD)))
    }

    /// Whether `who` is neither the author nor a participant.
    pub fn is_bystander(&self, state: &State, who: &Login) -> bool {
        *who != self.issue.author && state.conversation(who).is_none()
    }

    /// The bystanders who have spoken since we last obeyed a command, the latest first.
    pub fn bystanders<'a>(&'a self, state: &'a State) -> impl Iterator<Item = &'a Login> {
        (self.comments.iter().rev())
            .filter(|comment| comment.id > state.commands_through && comment.commands.is_empty())
            .map(|comment| &comment.author)
            .filter(|who| self.is_bystander(state, who))
    }

    /// Someone who has pasted a credential into new or changed text, and has had no notice of it.
    pub fn credential_owner(&self, state: &State, with_issue: bool) -> Option<&Login> {
        let edited = self.reported_edits.iter().flatten().filter_map(|id| self.comment(*id));
        let comments = self.unheard(state).chain(edited).filter(|one| one.has_credential);
        let issue = (with_issue && self.issue.has_credential).then_some(&self.issue.author);
        let mut owners = issue.into_iter().chain(comments.map(|comment| &comment.author));
        owners.find(|who| !state.warned.contains(who))
    }

    /// The questions of a model's own that we have put to `who`, the oldest first.
    pub fn own_questions_to(&self, who: &Login) -> Vec<&str> {
        let theirs = self.replies.iter().filter(|posted| posted.reply.to == *who);
        let inquiries = theirs.filter_map(|posted| self.standing_inquiry(&posted.reply));
        inquiries.flat_map(|inquiry| &inquiry.diagnostics).map(String::as_str).collect()
    }

    /// Our fixed sentences in the language of `who`, as a model gave them for an earlier reply.
    pub fn translations_for<'a>(&'a self, who: &Login) -> Option<&'a BTreeMap<String, String>> {
        self.replies_to(who)
            .map(|posted| &posted.reply.inquiry.translations)
            .find(|it| !it.is_empty())
    }

    /// Our replies to `who`, newest first.
    pub fn replies_to<'a>(&'a self, who: &Login) -> impl Iterator<Item = &'a BotComment> {
        self.replies.iter().rev().filter(move |posted| posted.reply.to == *who)
    }

    /// The fields of each round of our questions to `who`, the newest first.
    pub fn questions_to<'a>(&'a self, who: &Login) -> impl Iterator<Item = &'a [Field]> {
        let asked = self.replies_to(who).map(|posted| posted.reply.message.asked());
        asked.filter(|fields| !fields.is_empty())
    }

    pub fn reply(&self, id: u64) -> Option<&BotComment> {
        self.replies.iter().find(|posted| posted.reply.id == id)
    }

    /// How many comments we have on the issue.
    pub fn comment_count(&self) -> usize {
        self.replies.len() + self.damaged.len()
    }

    /// Whether the title or the body differs from what the last turn read.
    pub fn is_issue_edited(&self) -> bool {
        let read = self.state.as_ref().and_then(|state| state.issue_digest.as_ref());
        read.is_some_and(|read| self.is_edited(None, read))
    }

    /// Whether a comment, or the issue for `None`, has changed or gone since it had the digest `read`.
    pub fn is_edited(&self, source: Option<CommentId>, read: &str) -> bool {
        let is_reported = self.reported_edits.contains(&source);
        let Some(id) = source else {
            let ThreadIssue { title, body, digest, .. } = &self.issue;
            return digest::shows_edit(read, digest, &[title, body], is_reported);
        };
        let comment = self.comment(id);
        comment.is_none_or(|one| digest::shows_edit(read, &one.digest, &[&one.body], is_reported))
    }

    /// The same for all that `who` wrote up to the comment `through`.
    pub fn are_comments_edited(&self, who: &Login, through: CommentId, read: &str) -> bool {
        let comments = self.comments_by(who).take_while(|comment| comment.id <= through);
        let bodies: Vec<_> = comments.map(|comment| comment.body.as_str()).collect();
        let mut reported = self.reported_edits.iter().flatten();
        let is_reported = reported.any(|id| self.comment(*id).is_none_or(|one| one.author == *who));
        digest::shows_edit(read, &self.comments_digest(who, through), &bodies, is_reported)
    }

    /// Of what `who` wrote up to the comment `through`.
    pub fn comments_digest(&self, who: &Login, through: CommentId) -> String {
        let read = self.comments_by(who).take_while(|comment| comment.id <= through);
        digest::of_texts(read.map(|comment| comment.digest.as_str()))
    }

    /// Of the issue, and of what `who` wrote up to the comment `through`.
    pub fn words_digest(&self, who: &Login, through: CommentId) -> String {
        digest::of_texts([self.issue.digest.as_str(), &self.comments_digest(who, through)])
    }

    /// A model's part of `reply`, unless that or the words that it had read have been changed.
    pub fn standing_inquiry<'a>(&self, reply: &'a Reply) -> Option<&'a Inquiry> {
        let Inquiry { through, digest, .. } = &reply.inquiry;
        (!digest.is_empty()
            && !reply.is_reworded
            && *digest == self.words_digest(&reply.to, *through))
        .then_some(&reply.inquiry)
    }

    /// Of one comment, or of the issue for `None`. Nothing if the comment is gone.
    pub fn digest(&self, source: Option<CommentId>) -> Option<&str> {
        source.map_or(Some(&self.issue.digest), |id| Some(&self.comment(id)?.digest))
    }

    pub fn comment(&self, id: CommentId) -> Option<&ThreadComment> {
        self.comments.get(self.comments.binary_search_by_key(&id, |comment| comment.id).ok()?)
    }
}
