//! One saved comment or review, as REST or as `gh pr view --json` writes it.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::github::issues::{User, or_default};
use crate::github::pulls::{InlineComment, IssueComment, PullData, PullReview, body, hunk_end};
use crate::ids::CommentId;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum SavedList {
    Reviews,
    /// Inline comments in REST, and the conversation in `gh`.
    Comments,
    IssueComments,
    /// A bare array, whose items have to show what they are.
    Unnamed,
}

#[derive(Deserialize)]
pub struct SavedItem {
    id: SavedId,
    #[serde(default, deserialize_with = "or_default")]
    user: Option<SavedUser>,
    #[serde(default, deserialize_with = "or_default")]
    author: Option<SavedUser>,
    #[serde(default, deserialize_with = "body")]
    body: String,
    #[serde(default, deserialize_with = "or_default")]
    state: String,
    #[serde(default, deserialize_with = "or_default")]
    path: String,
    in_reply_to_id: Option<CommentId>,
    pull_request_review_id: Option<CommentId>,
    line: Option<u32>,
    start_line: Option<u32>,
    original_line: Option<u32>,
    original_start_line: Option<u32>,
    #[serde(default, deserialize_with = "or_default")]
    side: String,
    #[serde(default, deserialize_with = "hunk_end")]
    diff_hunk: String,
    #[serde(default, deserialize_with = "or_default")]
    subject_type: String,
    #[serde(default, deserialize_with = "or_default")]
    commit_id: String,
    #[serde(default, deserialize_with = "or_default")]
    original_commit_id: String,
    commit: Option<SavedCommit>,
    #[serde(default, alias = "createdAt", deserialize_with = "or_default")]
    created_at: String,
    #[serde(default, alias = "updatedAt", deserialize_with = "or_default")]
    updated_at: String,
    #[serde(default, alias = "submittedAt", deserialize_with = "or_default")]
    submitted_at: String,
    #[serde(default, deserialize_with = "or_default")]
    html_url: String,
    #[serde(default, deserialize_with = "or_default")]
    url: String,
    issue_url: Option<IgnoredAny>,
}

/// An account, which some tools cut down to its login.
#[derive(Deserialize)]
#[serde(untagged, expecting = "an account with a `login`")]
pub enum SavedUser {
    Whole(User),
    Login(String),
}

impl From<SavedUser> for User {
    fn from(saved: SavedUser) -> Self {
        match saved {
            SavedUser::Whole(user) => user,
            SavedUser::Login(login) => Self { login: login.as_str().into(), kind: String::new() },
        }
    }
}

#[derive(Deserialize)]
pub struct SavedCommit {
    #[serde(default, alias = "sha")]
    pub oid: String,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "an id, as a whole number or a string")]
enum SavedId {
    Number(CommentId),
    Node(String),
}

impl SavedItem {
    pub fn add_to(self, data: &mut PullData, list: SavedList) {
        let link = if self.url.contains('#') && self.html_url.is_empty() {
            &self.url
        } else {
            &self.html_url
        };
        let html_url = link.clone();
        let id = match &self.id {
            SavedId::Number(id) => *id,
            SavedId::Node(node) => id_in_link(link)
                .or_else(|| id_in_node(node))
                .unwrap_or_else(|| made_up(node, &self.body)),
        };
        let is_inline = !self.path.is_empty()
            || self.in_reply_to_id.is_some()
            || self.pull_request_review_id.is_some()
            || link.contains("#discussion_r");
        let is_conversation =
            self.author.is_some() || self.issue_url.is_some() || link.contains("#issuecomment-");
        let is_review = !self.state.is_empty()
            || !self.submitted_at.is_empty()
            || link.contains("#pullrequestreview-");
        let user = self.user.or(self.author).map(User::from).unwrap_or_default();
        let Self { body, created_at, updated_at, .. } = self;
        match list {
            SavedList::Comments | SavedList::Unnamed
                if is_inline || list == SavedList::Comments && !is_conversation =>
            {
                data.comments.push(InlineComment {
                    id,
                    user,
                    body,
                    path: self.path,
                    in_reply_to_id: self.in_reply_to_id,
                    pull_request_review_id: self.pull_request_review_id,
                    line: self.line,
                    start_line: self.start_line,
                    original_line: self.original_line,
                    original_start_line: self.original_start_line,
                    side: self.side,
                    diff_hunk: self.diff_hunk,
                    subject_type: self.subject_type,
                    commit_id: self.commit_id,
                    original_commit_id: self.original_commit_id,
                    created_at,
                    updated_at,
                    html_url,
                });
            }
            SavedList::Reviews | SavedList::Unnamed if is_review || list == SavedList::Reviews => {
                let commit_id = self.commit.map_or(self.commit_id, |commit| commit.oid);
                let (state, submitted_at) = (self.state, self.submitted_at);
                data.reviews.push(PullReview {
                    id,
                    user,
                    body,
                    state,
                    commit_id,
                    submitted_at,
                    html_url,
                });
            }
            _ => data.issue_comments.push(IssueComment {
                id,
                user,
                body,
                created_at,
                updated_at,
                html_url,
            }),
        }
    }
}

/// Reads `…#issuecomment-12` and `…#discussion_r12`.
fn id_in_link(link: &str) -> Option<CommentId> {
    link.split_once('#')?.1.trim_start_matches(|c: char| !c.is_ascii_digit()).parse().ok()
}

/// `gh` gives only GraphQL's id. After its prefix, that is a MessagePack array whose last number
/// is the id that REST knows: `[0, repository, id]`.
fn id_in_node(node: &str) -> Option<CommentId> {
    let packed = URL_SAFE_NO_PAD.decode(node.split_once('_')?.1).ok()?;
    let number = |bytes: &'_ [u8]| {
        let (&format, rest) = bytes.split_first()?;
        let width = 1 << format.checked_sub(0xCC).filter(|&power| power < 4)?;
        let value = rest.get(..width)?.iter().fold(0, |sum, &byte| sum << 8 | u64::from(byte));
        Some((value, 1 + width))
    };
    let numbers = packed.strip_prefix(&[0x93, 0])?;
    let (_repository, length) = number(numbers)?;
    number(&numbers[length..]).map(|(id, _)| CommentId(id))
}

/// An id that keeps the item apart from the others. GitHub does not know it.
fn made_up(node: &str, body: &str) -> CommentId {
    let digits = crate::text::digest([node, body].concat(), 12);
    CommentId(u64::from_str_radix(&digits, 16).unwrap_or_default())
}
