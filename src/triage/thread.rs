//! An issue as GitHub shows it now, sorted into what people wrote, what we replied, and the state
//! that our replies carry. Every decision starts here and none from a webhook's payload, so events
//! may come twice, late or out of order.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::marker;
use super::state::{Message, Reply, State};
use crate::ids::{CommentId, Login};
use crate::text;
use crate::text::redact::redact;

/// Hex digits in the digests that tell us that a text has changed.
pub const DIGEST_DIGITS: usize = 12;

#[derive(Debug, Clone, Default)]
pub struct Issue {
    pub author: Login,
    pub is_by_bot: bool,
    pub title: String,
    pub body: String,
    pub labels: Vec<String>,
    pub is_pull_request: bool,
    pub is_closed: bool,
    pub is_locked: bool,
    pub is_private: bool,
    /// The issue's page, or nothing when it is not on GitHub.
    pub url: String,
}

#[derive(Debug, Clone)]
pub struct Comment {
    pub id: CommentId,
    pub author: Login,
    pub is_by_bot: bool,
    pub body: String,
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
pub struct Offstage {
    /// The comment that each of our replies became, which tells it from a double of it.
    #[serde(skip)]
    pub posted: BTreeMap<u64, CommentId>,
    /// The comments that we would have written, in the modes that write none.
    pub drafts: Vec<Draft>,
    /// As the last turn left it.
    pub state: Option<State>,
    /// A marker holds that state too, and decides for as long as it is there.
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
pub struct Said {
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
    pub issue: Issue,
    /// People's, oldest first, redacted.
    pub comments: Vec<Comment>,
    /// Oldest first.
    pub replies: Vec<Said>,
    pub state: Option<State>,
    /// Our comments whose markers cannot be read.
    pub damaged: Vec<(CommentId, marker::Damage)>,
    pub newest_comment: CommentId,
}

impl Thread {
    pub fn new(
        mut issue: Issue,
        mut comments: Vec<Comment>,
        identity: &Identity,
        offstage: &Offstage,
    ) -> Self {
        issue.title = clean(&issue.title);
        issue.body = clean(&issue.body);
        comments.sort_by_key(|comment| comment.id);
        comments.dedup_by_key(|comment| comment.id);
        let newest_comment = comments.last().map(|comment| comment.id).unwrap_or_default();
        let mut thread = Self { issue, newest_comment, ..Self::default() };
        for comment in comments {
            thread.sort_in(comment, identity, &offstage.posted);
        }
        for draft in &offstage.drafts {
            thread.lay_over(draft);
        }
        thread.replies.sort_by_key(|said| said.position);
        if let Some(state) = offstage.state.clone().filter(|_| !offstage.is_carried) {
            thread.offer(state);
        }
        thread
    }

    /// With a personal token a person shares our login, so the marker decides who wrote a comment.
    fn sort_in(
        &mut self,
        comment: Comment,
        identity: &Identity,
        posted: &BTreeMap<u64, CommentId>,
    ) {
        let is_own_login = comment.author == identity.bot;
        let is_trusted = is_own_login || identity.legacy.contains(&comment.author);
        let Some(marked) = is_trusted.then(|| marker::find(&comment.body)).flatten() else {
            if !comment.is_by_bot && !comment.author.is_app() {
                self.comments.push(Comment { body: clean(&comment.body), ..comment });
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
                return self.offer(state);
            }
            self.replies.retain(|double| double.reply.id != reply.id);
        }
        let text = marked.text.to_owned();
        self.replies.push(Said { reply, position: comment.id, is_draft: false, is_editable, text });
        self.offer(state);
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

    fn lay_over(&mut self, draft: &Draft) {
        let Some(marked) = marker::find(&draft.body) else { return };
        let Ok(mut state) = marked.state() else { return };
        let Some(reply) = state.reply.take() else { return };
        let text = marked.text.to_owned();
        match self.replies.iter_mut().find(|said| said.reply.id == reply.id) {
            Some(posted) => (posted.reply, posted.text) = (reply, text),
            None => {
                let position = draft.after;
                self.replies.push(Said { reply, position, is_draft: true, is_editable: true, text })
            }
        }
        self.offer(state);
    }

    fn offer(&mut self, state: State) {
        if self.state.as_ref().is_none_or(|best| state.sequence >= best.sequence) {
            self.state = Some(state);
        }
    }

    pub fn comments_by<'a>(&'a self, who: &Login) -> impl Iterator<Item = &'a Comment> {
        self.comments.iter().filter(move |comment| comment.author == *who)
    }

    /// Our replies to `who`, newest first.
    pub fn replies_to<'a>(&'a self, who: &Login) -> impl Iterator<Item = &'a Said> {
        self.replies.iter().rev().filter(move |said| said.reply.to == *who)
    }

    pub fn reply(&self, id: u64) -> Option<&Said> {
        self.replies.iter().find(|said| said.reply.id == id)
    }

    /// How many comments we have on the issue.
    pub fn spoken(&self) -> usize {
        self.replies.len() + self.damaged.len()
    }

    pub fn issue_digest(&self) -> String {
        digest_of(&format!("{}\0{}", self.issue.title, self.issue.body))
    }

    /// Of what `who` wrote up to the comment `through`.
    pub fn comments_digest(&self, who: &Login, through: CommentId) -> String {
        let read = self.comments_by(who).take_while(|comment| comment.id <= through);
        digest_of(&read.map(|comment| comment.body.as_str()).collect::<Vec<_>>().join("\0"))
    }

    /// Of one comment, or of the issue for `None`. Nothing if the comment is gone.
    pub fn digest(&self, source: Option<CommentId>) -> Option<String> {
        let Some(id) = source else { return Some(self.issue_digest()) };
        let at = self.comments.binary_search_by_key(&id, |comment| comment.id).ok()?;
        Some(digest_of(&self.comments[at].body))
    }
}

/// Changes of white space alone are no changes.
pub fn digest_of(text: &str) -> String {
    text::digest(text::one_line(text), DIGEST_DIGITS)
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
