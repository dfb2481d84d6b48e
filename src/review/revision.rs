//! Names what a comment and its thread said at one moment, so that an answer holds for that alone.

use serde::{Deserialize, Serialize};

use crate::github::pulls::InlineComment;
use crate::ids::CommentId;
use crate::text::digest;

const DIGITS: usize = 6;

/// Written as `TEXT-REPLY-REPLIES`, in markers and in the skeleton.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Revision {
    /// A digest of the comment.
    text: String,
    /// The newest reply by somebody else, or 0.
    last_reply: CommentId,
    /// A digest of the replies up to that one.
    replies: String,
}

impl Revision {
    /// `replies` are those by others, oldest first.
    pub fn of(body: &str, replies: &[&InlineComment]) -> Self {
        Self {
            text: digest_of([body]),
            last_reply: replies.last().map(|reply| reply.id).unwrap_or_default(),
            replies: digest_of(replies.iter().map(|reply| reply.body.as_str())),
        }
    }

    /// What was read when a finding had the `given` stamp. If that text has been edited since, the
    /// revision matches no text.
    pub fn stamped(given: u32, body: &str, replies: &[&InlineComment]) -> Self {
        match replies.get(..(given >> 16) as usize) {
            Some(read) if stamp(body, read) == given => Self::of(body, read),
            _ => Self::of(&given.to_string(), &[]),
        }
    }

    pub fn has_text(&self, body: &str) -> bool {
        self.text == digest_of([body])
    }

    pub fn last_reply(&self) -> CommentId {
        self.last_reply
    }

    /// The newest of `replies` that it covers. After an edit to any of them it covers none, since
    /// it cannot tell which was edited.
    pub fn covers_up_to(&self, replies: &[&InlineComment]) -> CommentId {
        let known = replies.iter().filter(|reply| reply.id <= self.last_reply);
        let is_unchanged = self.replies == digest_of(known.map(|reply| reply.body.as_str()));
        if is_unchanged { self.last_reply } else { CommentId::default() }
    }
}

/// The count of the replies, above a 16-bit checksum of them and the comment. It is never stored.
pub fn stamp(body: &str, replies: &[&InlineComment]) -> u32 {
    let mut sum = crc32fast::Hasher::new();
    let texts = [body].into_iter().chain(replies.iter().map(|it| &*it.body));
    texts.flat_map(shown_lines).for_each(|line| sum.update(line.as_bytes()));
    ((replies.len() as u32) << 16) | (sum.finalize() & 0xFFFF)
}

/// Spacing and lines of hidden comments, which bots keep their state in, make no difference.
fn shown_lines(body: &str) -> impl Iterator<Item = &str> {
    let is_hidden = |line: &&str| line.starts_with("<!--") && line.ends_with("-->");
    super::markup::lines(body).map(str::trim).filter(move |it| !is_hidden(it))
}

fn digest_of<'a>(bodies: impl IntoIterator<Item = &'a str>) -> String {
    let lines = bodies.into_iter().flat_map(shown_lines);
    digest(lines.flat_map(str::split_ascii_whitespace).collect::<String>(), DIGITS)
}

impl TryFrom<String> for Revision {
    type Error = &'static str;

    fn try_from(written: String) -> Result<Self, Self::Error> {
        let read = || {
            let (text, rest) = written.split_once('-')?;
            let (last_reply, replies) = rest.split_once('-')?;
            let (text, replies) = (text.to_ascii_lowercase(), replies.to_ascii_lowercase());
            let revision = Self { text, last_reply: last_reply.parse().ok()?, replies };
            (revision.text.len() == DIGITS && revision.replies.len() == DIGITS).then_some(revision)
        };
        read().ok_or("not a revision")
    }
}

impl From<Revision> for String {
    fn from(Revision { text, last_reply, replies }: Revision) -> Self {
        format!("{text}-{last_reply}-{replies}")
    }
}
