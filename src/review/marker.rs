//! The hidden marker in which our replies record what they answer.
//!
//! With it, what is still open can be told from GitHub's data alone. A marker counts only as the
//! last line of a comment by our own login: "Quote reply" copies hidden comments, and anyone can
//! type one.
//!
//! Version 1 is `<!-- concierge:answers v1 PAYLOAD -->`: a [`Marker`] as JSON, deflated, in base64.
//! A field that is added to it must be optional.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumIter, IntoStaticStr};

use super::fixes::Fixes;
use super::lines::Lines;
use super::revision::Revision;
use crate::github::issues::User;
use crate::github::pulls::{InlineComment, PullData};
use crate::ids::{CommentId, Login};
use crate::text::{self, read_json};

/// Ends the comment that holds the prompt.
pub const PROMPT_V1: &str = "<!-- concierge:prompt v1 -->";
/// Follows the digest in a marker when the reply says that its claims were not checked.
pub const UNCHECKED: char = '?';
const ANY_OF_OURS: &str = "<!-- concierge:";
const ANSWERS_V1: &str = "<!-- concierge:answers v1 ";
const OPTIONS_V1: &str = "<!-- concierge:options v1 ";
const REQUEST_V1: &str = "<!-- concierge:request v1 ";
const END: &str = " -->";
/// Holds the two or three sentences of a `tracking_reason`.
const MAX_NOTE_CHARS: usize = 500;
const MAX_ISSUE_NOTE_CHARS: usize = 200;
const MAX_JSON_BYTES: usize = 4 * 1024 * 1024;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Marker {
    /// 0 in a thread's reply; from 1 in the parts of the summary comment.
    pub part: u32,
    pub answers: Vec<MarkedAnswer>,
}

/// Our answer to one comment or review.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct MarkedAnswer {
    pub comment_id: CommentId,
    /// Of the entry that the answer was made from, to tell whether that has changed.
    pub digest: String,
    pub response: ResponseType,
    /// The reason in short, for the agent to read if the finding comes back.
    #[serde(default, serialize_with = "short::<_, MAX_NOTE_CHARS>")]
    pub note: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub commit: Option<String>,
    #[serde(default)]
    pub seen: Seen,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub issues: Vec<IssueAnswer>,
    /// What it answers. Without one, it answers the comment whatever that says.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub revision: Option<Revision>,
    /// How many lines of the summary are its text, so that they can be read back.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub text_lines: Option<usize>,
}

impl MarkedAnswer {
    /// Whether the comment still says what it did when we answered.
    pub fn is_to(&self, body: &str) -> bool {
        self.revision.as_ref().is_none_or(|revision| revision.has_text(body))
    }

    /// The newest of a thread's `replies` by others that it answers.
    pub fn covers_up_to(&self, replies: &[&InlineComment]) -> CommentId {
        self.revision.as_ref().map_or(self.seen.comment, |revision| revision.covers_up_to(replies))
    }

    /// The commit of the answer, or of one of its items, if that is FIXED and was checked.
    pub fn verified_fix<'a>(&'a self, item: Option<&'a IssueAnswer>) -> Option<&'a str> {
        let is_fixed = item.map_or(self.response, |item| item.response) == ResponseType::Fixed;
        let commit = item.and_then(|item| item.commit.as_deref()).or(self.commit.as_deref());
        if is_fixed && !self.digest.ends_with(UNCHECKED) { commit } else { None }
    }
}

/// Our answer to one of the findings that share a comment.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct IssueAnswer {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lines: Option<Lines>,
    pub response: ResponseType,
    #[serde(default, serialize_with = "short::<_, MAX_ISSUE_NOTE_CHARS>")]
    pub note: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub commit: Option<String>,
}

/// The newest review and inline comment when we answered. The answer holds for all that was said
/// up to there; a repeat or an objection that came later is news.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Seen {
    pub review: CommentId,
    pub comment: CommentId,
}

impl Seen {
    pub fn of(data: &PullData) -> Self {
        Self {
            review: data.reviews.iter().map(|review| review.id).max().unwrap_or_default(),
            comment: data.comments.iter().map(|comment| comment.id).max().unwrap_or_default(),
        }
    }
}

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Display, EnumIter, IntoStaticStr,
)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
#[strum(serialize_all = "SCREAMING_SNAKE_CASE")]
pub enum ResponseType {
    Fixed,
    Deferred,
    Acknowledged,
    NotDone,
    Skipped,
    AlreadyImplemented,
    /// The replies since our answer ask for nothing more.
    Accepted,
}

impl ResponseType {
    /// Whether it posts no reply.
    pub fn is_quiet(self) -> bool {
        matches!(self, Self::Skipped | Self::Accepted)
    }

    pub fn is_fix(self) -> bool {
        matches!(self, Self::Fixed | Self::AlreadyImplemented)
    }
}

/// The logins that we write under. With a personal token one of them is also a person's, so the
/// login alone never makes a comment ours.
#[derive(Debug, Clone, Default)]
pub struct Us {
    logins: Vec<Login>,
    /// Others who answer this review with Concierge. We read their markers, and edit nothing of theirs.
    pub colleagues: Vec<Login>,
    /// Answers of ours that wrote no comment, and so are in no marker.
    pub recorded: Vec<MarkedAnswer>,
    pub fixes: Fixes,
}

impl Us {
    pub fn new(logins: impl IntoIterator<Item = Login>) -> Self {
        Self { logins: logins.into_iter().collect(), ..Self::default() }
    }

    pub fn has(&self, user: &User) -> bool {
        self.logins.contains(&user.login)
    }

    /// For a login from GraphQL, which may leave `[bot]` off an App's.
    pub fn has_login(&self, login: &Login) -> bool {
        self.logins.contains(login) || self.logins.contains(&Login::new(format!("{login}[bot]")))
    }

    /// What a comment answers, if it is ours.
    pub fn answers(&self, author: &User, body: &str) -> Option<Marker> {
        self.trusts(author).then(|| read(body)).flatten()
    }

    /// Whether a comment is ours, with a marker of any kind and version.
    pub fn wrote(&self, author: &User, body: &str) -> bool {
        self.trusts(author) && is_marked(body)
    }

    fn trusts(&self, author: &User) -> bool {
        self.has(author) || self.colleagues.contains(&author.login)
    }
}

/// The marker as one line. It belongs at the end of the comment, after a blank line.
pub fn write(marker: &Marker) -> String {
    let json = serde_json::to_vec(marker).unwrap_or_default();
    let payload = STANDARD.encode(miniz_oxide::deflate::compress_to_vec(&json, 6));
    format!("{ANSWERS_V1}{payload}{END}")
}

/// The marker that ends `body`, whoever wrote it. [`Us::answers`] checks the author too.
pub fn read(body: &str) -> Option<Marker> {
    let payload =
        trailer(body).find_map(|line| line.strip_prefix(ANSWERS_V1))?.strip_suffix(END)?;
    let deflated = STANDARD.decode(payload).ok()?;
    let json =
        miniz_oxide::inflate::decompress_to_vec_with_limit(&deflated, MAX_JSON_BYTES).ok()?;
    read_json(&json).ok()
}

/// Whether `body` is the comment that holds the prompt, whoever wrote it.
pub fn is_prompt(body: &str) -> bool {
    trailer(body).any(|line| line == PROMPT_V1)
}

/// The line that keeps the options of `/bot prompt`, as a query string, above [`PROMPT_V1`].
pub fn write_options(query: &str) -> String {
    format!("{OPTIONS_V1}{query}{END}")
}

pub fn read_options(body: &str) -> Option<&str> {
    trailer(body).find_map(|line| line.strip_prefix(OPTIONS_V1)?.strip_suffix(END))
}

/// Ends our request to a bot for a review. No two requests share an `occasion`.
pub fn write_request(occasion: &str) -> String {
    format!("{REQUEST_V1}{occasion}{END}")
}

pub fn is_request_for_review(body: &str) -> bool {
    trailer(body).any(|line| line.starts_with(REQUEST_V1))
}

/// Whether any comment claims to be ours, so that it matters who we are.
pub fn any_in(data: &PullData) -> bool {
    let replies = data.comments.iter().map(|it| &it.body);
    replies.chain(data.issue_comments.iter().map(|it| &it.body)).any(|body| is_marked(body))
}

/// Whether `body` ends in a marker of ours, whoever wrote it.
pub fn is_marked(body: &str) -> bool {
    trailer(body).any(|line| line.starts_with(ANY_OF_OURS))
}

/// The lines of hidden comments at the end of `body`, last first.
fn trailer(body: &str) -> impl Iterator<Item = &str> {
    let lines = body.lines().rev().map(str::trim_end).filter(|line| !line.is_empty());
    lines.take_while(|line| line.starts_with("<!--") && line.ends_with("-->"))
}

fn short<S: serde::Serializer, const MAX: usize>(
    note: &str,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&text::shorten(note, MAX))
}
