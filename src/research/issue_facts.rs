//! What the index knows of an issue besides its words.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::history::is_marked_duplicate;
use crate::github::issues::Issue;
use crate::ids::Login;
use crate::repository::taxonomy::Kind;
use crate::text::digest;
use crate::time::Timestamp;

/// A stored format. An issue that an earlier release indexed has the default until it is read again.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct IssueFacts {
    pub url: String,
    pub author: Option<AuthorId>,
    pub created_at: Timestamp,
    pub updated_at: Timestamp,
    pub state: IssueState,
    pub kind: Option<Kind>,
    /// The issue seems to report a vulnerability, so none of its words are kept.
    pub is_sensitive: bool,
    /// A maintainer has closed or labelled the issue as a duplicate.
    pub is_duplicate: bool,
    /// The issues that its text refers to.
    pub named: BTreeSet<u32>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum IssueState {
    #[default]
    Open,
    Reopened,
    Closed(Timestamp),
}

/// Tells authors apart without naming them.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct AuthorId(String);

impl AuthorId {
    /// `None` for a deleted account, since all of those share one login.
    pub fn of(login: &Login) -> Option<Self> {
        (*login != Login::ghost()).then(|| Self(digest(login.as_str().to_lowercase(), 8)))
    }
}

impl IssueFacts {
    /// The facts that need no reading of its text.
    pub fn of(issue: &Issue) -> Self {
        let state = match issue.state_reason.as_deref() {
            _ if issue.is_closed() => {
                IssueState::Closed(issue.closed_at.unwrap_or(issue.updated_at))
            }
            Some("reopened") => IssueState::Reopened,
            _ => IssueState::Open,
        };
        let Issue { created_at, updated_at, .. } = *issue;
        let author = AuthorId::of(&issue.user.login);
        let labels = issue.label_names();
        let reason = issue.state_reason.as_deref().unwrap_or_default();
        let (url, is_duplicate) = (issue.html_url.clone(), is_marked_duplicate(reason, &labels));
        Self { url, author, created_at, updated_at, state, is_duplicate, ..Self::default() }
    }

    pub fn closed_at(&self) -> Option<Timestamp> {
        match self.state {
            IssueState::Closed(at) => Some(at),
            IssueState::Open | IssueState::Reopened => None,
        }
    }
}

pub fn marks_vulnerability(label: &str) -> bool {
    let label = label.to_lowercase();
    label.contains("security") || label.contains("vulnerab")
}
