//! Finds a recent pull request about the same thing as an issue: its fix, or its cause.

use serde::{Deserialize, Serialize};

use super::document::{Document, distinct};
use super::indexed_issue::IndexedIssue;
use super::issue_facts::AuthorId;
use super::similar::ComparedIssue;
use crate::text::terms::terms;

/// About two in three of the pull requests above this are related.
pub const MIN_LIKENESS: f64 = 0.5;
const MIN_SHARED_TITLE_TERMS: usize = 2;

/// An open or merged pull request. A stored format.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct RecentPull {
    pub number: u32,
    pub url: String,
    pub title: String,
    pub opening: String,
    author: Option<AuthorId>,
}

impl RecentPull {
    /// `None` for a pull request that speaks of a vulnerability.
    pub fn new(IndexedIssue { issue, opening, .. }: IndexedIssue, url: String) -> Option<Self> {
        let ComparedIssue { number, title, facts, .. } = issue;
        Some(Self { number, url, title, opening: opening?, author: facts.author })
    }

    /// Whether it is worth comparing with `issue`, whose author may not know of it.
    pub fn may_bear_on(&self, issue: &ComparedIssue) -> bool {
        let title = terms(&self.title).join(" ");
        let shared = distinct(&title).intersection(&distinct(&issue.document.title)).count();
        shared >= MIN_SHARED_TITLE_TERMS
            && self.author != issue.facts.author
            && !issue.facts.named.contains(&self.number)
    }

    pub fn document(&self) -> Document {
        Document::new(&self.title, self.opening.split_once('\n').map_or("", |(_, body)| body))
    }
}
