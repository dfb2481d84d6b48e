//! One saved comment, review or thread, as REST, GraphQL or `gh pr view --json` writes it.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use serde::Deserialize;
use serde::de::IgnoredAny;
use url::Url;

use super::pages::{Pages, check_length};
use crate::github::issues::{User, or_default};
use crate::github::pulls::{
    InlineComment, IssueComment, PullData, PullReview, ThreadState, body, hunk_end,
};
use crate::ids::{CommentId, Login};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum SavedList {
    Reviews,
    /// Inline comments in REST, and the conversation in `gh`.
    Comments,
    IssueComments,
    /// A bare array, whose items have to show what they are.
    Unnamed,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct SavedItem {
    id: Option<SavedId>,
    #[serde(rename = "databaseId")]
    database_id: Option<CommentId>,
    #[serde(rename = "fullDatabaseId")]
    full_database_id: Option<CommentId>,
    user: Option<SavedUser>,
    author: Option<SavedUser>,
    #[serde(deserialize_with = "body")]
    body: String,
    state: Option<String>,
    path: Option<String>,
    in_reply_to_id: Option<CommentId>,
    pull_request_review_id: Option<CommentId>,
    line: Option<u32>,
    #[serde(alias = "startLine")]
    start_line: Option<u32>,
    #[serde(alias = "originalLine")]
    original_line: Option<u32>,
    #[serde(alias = "originalStartLine")]
    original_start_line: Option<u32>,
    #[serde(alias = "diffSide")]
    side: Option<String>,
    #[serde(alias = "diffHunk", deserialize_with = "hunk_end")]
    diff_hunk: String,
    subject_type: Option<String>,
    commit_id: Option<String>,
    original_commit_id: Option<String>,
    commit: Option<SavedCommit>,
    #[serde(alias = "createdAt", deserialize_with = "or_default")]
    created_at: String,
    #[serde(alias = "updatedAt", deserialize_with = "or_default")]
    updated_at: String,
    #[serde(alias = "submittedAt")]
    submitted_at: Option<String>,
    html_url: Option<String>,
    url: Option<String>,
    issue_url: Option<IgnoredAny>,
    #[serde(rename = "isMinimized")]
    is_minimized: Option<bool>,
    minimized: Option<IgnoredAny>,
    #[serde(rename = "replyTo")]
    reply_to: Option<Box<SavedItem>>,
    /// In an edge of GraphQL's, the item itself.
    node: Option<Box<SavedItem>>,
    /// Of a thread, or of a review in GraphQL.
    comments: Option<Pages<SavedItem>>,
    #[serde(rename = "isResolved")]
    is_resolved: Option<bool>,
    #[serde(rename = "isOutdated")]
    is_outdated: bool,
    #[serde(rename = "resolvedBy")]
    resolved_by: Option<SavedUser>,
}

/// An account, which some tools cut down to its login.
#[derive(Deserialize)]
#[serde(untagged, expecting = "an account with a `login`")]
pub enum SavedUser {
    Whole {
        login: String,
        #[serde(rename = "type", alias = "__typename")]
        kind: Option<String>,
    },
    Login(String),
}

impl From<SavedUser> for User {
    fn from(saved: SavedUser) -> Self {
        match saved {
            SavedUser::Whole { login, kind } => {
                Self { login: Login::new(login), kind: kind.unwrap_or_default() }
            }
            SavedUser::Login(login) => Self { login: Login::new(login), kind: String::new() },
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
    pub fn add_to(mut self, data: &mut PullData, list: SavedList) -> Result<(), String> {
        if let Some(node) = self.node {
            return node.add_to(data, list);
        }
        let is_review =
            self.state.is_some() || self.submitted_at.is_some() || list == SavedList::Reviews;
        if let Some(Pages(comments)) = self.comments.take() {
            self.add_comments(comments, data, is_review)?;
            if !is_review {
                return Ok(());
            }
        }
        let Some(id) = self.id() else { return Err("missing field `id`".into()) };
        if self.is_minimized == Some(true) || self.minimized.is_some() {
            data.hidden.insert(id);
        }
        let html_url = self.link().to_owned();
        let in_reply_to_id = self.in_reply_to_id.or(self.reply_to.and_then(|it| it.id()));
        let is_inline = self.path.is_some()
            || in_reply_to_id.is_some()
            || self.pull_request_review_id.is_some()
            || html_url.contains("#discussion_r");
        let is_conversation = self.author.is_some()
            || self.issue_url.is_some()
            || html_url.contains("#issuecomment-");
        let user = self.user.or(self.author).map(User::from).unwrap_or_default();
        let Self { body, created_at, updated_at, .. } = self;
        let is_unnamed = list == SavedList::Unnamed;
        if is_unnamed && is_inline || list == SavedList::Comments && (is_inline || !is_conversation)
        {
            data.comments.push(InlineComment {
                id,
                user,
                body,
                path: self.path.unwrap_or_default(),
                in_reply_to_id,
                pull_request_review_id: self.pull_request_review_id,
                line: self.line,
                start_line: self.start_line,
                original_line: self.original_line,
                original_start_line: self.original_start_line,
                side: self.side.unwrap_or_default(),
                diff_hunk: self.diff_hunk,
                subject_type: self.subject_type.unwrap_or_default(),
                original_commit_id: self.original_commit_id.unwrap_or_default(),
                created_at,
                updated_at,
                html_url,
            });
        } else if list == SavedList::Reviews
            || is_unnamed && (is_review || html_url.contains("#pullrequestreview-"))
        {
            let commit_id = self.commit.map(|it| it.oid).or(self.commit_id).unwrap_or_default();
            let (state, submitted_at) =
                (self.state.unwrap_or_default(), self.submitted_at.unwrap_or_default());
            data.reviews.push(PullReview {
                id,
                user,
                body,
                state,
                commit_id,
                submitted_at,
                html_url,
            });
        } else {
            let minimized = None;
            data.issue_comments.push(IssueComment {
                id,
                user,
                body,
                created_at,
                updated_at,
                html_url,
                minimized,
            });
        }
        check_lengths(data)
    }

    /// Those of a thread take its place, and reply to its first. Nodes that only give an id belong
    /// to comments that were saved elsewhere.
    fn add_comments(
        &mut self,
        comments: Vec<Self>,
        data: &mut PullData,
        is_review: bool,
    ) -> Result<(), String> {
        let mut root = None;
        for mut comment in comments {
            comment = comment.node.take().map_or(comment, |node| *node);
            comment.path = comment.path.or(self.path.clone()).or(Some(String::new()));
            if !is_review {
                comment.in_reply_to_id = root;
                comment.side = comment.side.or(self.side.clone());
                comment.line = comment.line.or(self.line);
                comment.start_line = comment.start_line.or(self.start_line);
                comment.original_line = comment.original_line.or(self.original_line);
                root = root.or(comment.id());
            }
            if !comment.body.is_empty() {
                comment.add_to(data, SavedList::Comments)?;
            }
        }
        let resolver = self.resolved_by.take().map(User::from);
        let is_resolved = self.is_resolved == Some(true);
        data.threads.extend(
            root.map(|root| ThreadState::of(root, is_resolved, self.is_outdated, resolver)),
        );
        check_lengths(data)
    }

    fn link(&self) -> &str {
        self.html_url
            .as_deref()
            .or(self.url.as_deref().filter(|url| url.contains('#')))
            .unwrap_or_default()
    }

    /// The id that REST knows, or else one that only keeps the item apart from the others.
    fn id(&self) -> Option<CommentId> {
        let node = match &self.id {
            Some(SavedId::Number(id)) => return Some(*id),
            Some(SavedId::Node(node)) => node.as_str(),
            None => "",
        };
        let known = self.full_database_id.or(self.database_id).or_else(|| id_in_link(self.link()));
        known.or_else(|| id_in_node(node)).or_else(|| {
            let name = format!("{node}{}", self.body);
            let place = format!("{:?}{:?}{}", self.path, self.line, self.created_at);
            let digits = (!name.is_empty()).then(|| crate::text::digest(name + &place, 12))?;
            u64::from_str_radix(&digits, 16).ok().map(CommentId)
        })
    }
}

pub fn check_lengths(data: &PullData) -> Result<(), String> {
    let lengths =
        [data.comments.len(), data.reviews.len(), data.issue_comments.len(), data.threads.len()];
    lengths.into_iter().try_for_each(check_length)
}

/// Reads `…#issuecomment-12` and `…#discussion_r12`.
pub fn id_in_link(link: &str) -> Option<CommentId> {
    Url::parse(link)
        .ok()?
        .fragment()?
        .trim_start_matches(|c: char| !c.is_ascii_digit())
        .parse()
        .ok()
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
