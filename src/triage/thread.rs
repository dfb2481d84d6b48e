//! An issue as GitHub shows it now, sorted into what people wrote, what we replied, and the state
//! that our replies carry. Every decision starts here and none from a webhook's payload, so events
//! may come twice, late or out of order.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::state::{Message, Reply, State};
use super::{digest, marker};
use crate::ids::{CommentId, Login};
use crate::text::commands::{Command, Invocation, invocations};
use crate::text::redact::redact;

#[derive(Debug, Clone, Default)]
pub struct ThreadIssue {
    pub author: Login,
    pub is_by_bot: bool,
    /// GitHub calls the author an owner, a member or a collaborator.
    pub is_by_member: bool,
    /// We filed it from a support chat. [`Thread::new`] sets it.
    pub is_filed: bool,
    pub title: String,
    pub body: String,
    pub labels: Vec<String>,
    pub is_pull_request: bool,
    pub is_closed: bool,
    pub is_locked: bool,
    pub is_private: bool,
    /// The issue's page, or nothing when it is not on GitHub.
    pub url: String,
    /// Of the title and body before redaction. [`Thread::new`] sets it.
    pub digest: String,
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
}

impl ThreadComment {
    /// The command that counts most.
    pub fn command(&self) -> Option<Command> {
        self.commands.first().map(|invocation| invocation.command)
    }
}

/// The logins whose markers we trust.
#[derive(Debug, Clone, Default)]
pub struct Identity {
    pub bot: Login,
    pub legacy: Vec<Login>,
}

/// What the thread's object keeps when no comment on GitHub can.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct LocalState {
    /// The comment that each of our replies became, which tells it from an accidental second copy.
    #[serde(skip)]
    pub posted: BTreeMap<u64, CommentId>,
    /// The comments that we would have written, in the modes that write none.
    pub drafts: Vec<Draft>,
    /// As the last turn left it.
    pub state: Option<State>,
    /// A marker holds that state too. While the marker exists, this copy is not used.
    pub is_carried: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Draft {
    pub reply: u64,
    /// The newest comment when it was drafted.
    pub after: CommentId,
    pub body: String,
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
}

#[derive(Debug, Clone, Default)]
pub struct Thread {
    /// Redacted.
    pub issue: ThreadIssue,
    /// People's, oldest first, redacted.
    pub comments: Vec<ThreadComment>,
    /// Oldest first.
    pub replies: Vec<BotComment>,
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
        issue.title = clean(&issue.title);
        issue.body = clean(&issue.body);
        comments.sort_by_key(|comment| comment.id);
        comments.dedup_by_key(|comment| comment.id);
        let newest_comment = comments.last().map(|comment| comment.id).unwrap_or_default();
        let mut thread = Self { issue, newest_comment, ..Self::default() };
        for comment in comments {
            thread.add_comment(comment, identity, &local.posted);
        }
        for draft in &local.drafts {
            thread.add_draft(draft);
        }
        thread.replies.sort_by_key(|posted| posted.position);
        if let Some(state) = local.state.clone().filter(|_| !local.is_carried) {
            thread.keep_if_newest(state);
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
                let (digest, body) = (digest::of_texts([&*comment.body]), clean(&comment.body));
                let commands = invocations(&body);
                self.comments.push(ThreadComment { digest, body, commands, ..comment });
            }
            return;
        };
        let mut state = match marked.state() {
            Ok(state) => state,
            Err(damage) => return self.damaged.push((comment.id, damage)),
        };
        let is_editable = is_own_login && state.reply.is_some();
        let reply = match state.reply.take() {
            Some(reply) => reply,
            None => self.inherit(&mut state, comment.id, marked.text),
        };
        if is_editable && self.reply(reply.id).is_some() {
            if posted.get(&reply.id) != Some(&comment.id) {
                return self.keep_if_newest(state);
            }
            self.replies.retain(|double| double.reply.id != reply.id);
        }
        let text = marked.text.to_owned();
        self.replies.push(BotComment {
            reply,
            position: comment.id,
            is_draft: false,
            is_editable,
            text,
        });
        self.keep_if_newest(state);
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
        Reply { id: 0, to, message: Message::Inherited { fields }, is_tailored: false }
    }

    fn add_draft(&mut self, draft: &Draft) {
        let Some(marked) = marker::find(&draft.body) else { return };
        let Ok(mut state) = marked.state() else { return };
        let Some(reply) = state.reply.take() else { return };
        let text = marked.text.to_owned();
        match self.replies.iter_mut().find(|posted| posted.reply.id == reply.id) {
            Some(posted) => (posted.reply, posted.text) = (reply, text),
            None => {
                let position = draft.after;
                self.replies.push(BotComment {
                    reply,
                    position,
                    is_draft: true,
                    is_editable: true,
                    text,
                })
            }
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

    /// Our replies to `who`, newest first.
    pub fn replies_to<'a>(&'a self, who: &Login) -> impl Iterator<Item = &'a BotComment> {
        self.replies.iter().rev().filter(move |posted| posted.reply.to == *who)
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

    /// Of one comment, or of the issue for `None`. Nothing if the comment is gone.
    pub fn digest(&self, source: Option<CommentId>) -> Option<&str> {
        source.map_or(Some(&self.issue.digest), |id| Some(&self.comment(id)?.digest))
    }

    pub fn comment(&self, id: CommentId) -> Option<&ThreadComment> {
        self.comments.get(self.comments.binary_search_by_key(&id, |comment| comment.id).ok()?)
    }
}

fn clean(text: &str) -> String {
    let text = text.trim_start_matches('\u{FEFF}').replace("\r\n", "\n").replace('\r', "\n");
    redact(&without_colours(&text)).into_owned()
}

/// A log pasted from a terminal keeps its colour codes, which split words and secrets alike.
fn without_colours(text: &str) -> String {
    let mut pieces = text.split("\u{1b}[");
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let rest = piece.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';');
        plain.push_str(rest.strip_prefix(['m', 'K']).unwrap_or(piece));
    }
    plain
}
