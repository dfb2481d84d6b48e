//! Reads an issue from GitHub into what the index keeps of it.

use serde::{Deserialize, Serialize};

use super::document::{Document, MAX_TEXT_BYTES, opening};
use super::issue_facts::{IssueFacts, marks_vulnerability};
use super::references::named_issues;
use super::similar::ComparedIssue;
use crate::github::issues::Issue;
use crate::ids::RepoName;
use crate::repository::taxonomy::Kind;
use crate::repository::templates::Templates;
use crate::rules::{self, IssueGist};
use crate::text::prefix;
use crate::text::redact::redact;

/// An issue's redacted start, and its facts. It is stored in a job.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct RedactedIssue {
    pub number: u32,
    title: String,
    body: String,
    labels: Vec<String>,
    facts: IssueFacts,
}

pub struct IndexedIssue {
    pub issue: ComparedIssue,
    /// None for a vulnerability report, whose text we never store.
    pub opening: Option<String>,
    /// Its kind by the rules, from its text alone.
    pub verdict: Kind,
}

impl IndexedIssue {
    /// Of a vulnerability report only the facts are kept, so that no search can find it.
    pub fn without_sensitive_words(mut self) -> Self {
        if self.issue.facts.is_sensitive {
            (self.issue.title, self.issue.document) = Default::default();
        }
        self
    }
}

impl RedactedIssue {
    pub fn of(issue: &Issue) -> Self {
        Self {
            number: issue.number,
            title: redact(&issue.title).into_owned(),
            body: redact(prefix(&issue.body, MAX_TEXT_BYTES)).into_owned(),
            labels: issue.label_names(),
            facts: IssueFacts::of(issue),
        }
    }

    pub fn read(self, templates: &Templates, repo: &RepoName) -> IndexedIssue {
        let Self { number, title, body, labels, facts } = self;
        let IssueGist { own_text, is_vulnerability, classification } =
            rules::skim_issue(&title, &body, templates);
        let verdict = classification.category.kind();
        let facts = IssueFacts {
            kind: labels.iter().find_map(|label| Kind::of_label(label)).or(Some(verdict)),
            is_sensitive: is_vulnerability || labels.iter().any(|it| marks_vulnerability(it)),
            named: named_issues(&title, &own_text, repo),
            ..facts
        };
        let opening = (!facts.is_sensitive).then(|| opening(&title, &own_text));
        let document = Document::new(&title, &own_text);
        IndexedIssue { issue: ComparedIssue { number, title, document, facts }, opening, verdict }
    }
}
