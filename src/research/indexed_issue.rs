//! Reads an issue from GitHub into what the index keeps of it.

use serde::{Deserialize, Serialize};

use super::document::{Document, MAX_TEXT_BYTES, opening};
use super::issue_facts::IssueFacts;
use super::references::named_issues;
use super::similar::ComparedIssue;
use crate::github::issues::Issue;
use crate::ids::RepoName;
use crate::repository::taxonomy::Kind;
use crate::repository::templates::Templates;
use crate::rules::{self, IssueReading};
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
    pub number: u32,
    pub title: String,
    pub document: Document,
    pub facts: IssueFacts,
    /// Absent for a sensitive one.
    pub opening: Option<String>,
    pub kind: Kind,
    own_text: String,
}

impl RedactedIssue {
    pub fn of(issue: &Issue) -> Self {
        Self {
            number: issue.number,
            title: redact(&issue.title).into_owned(),
            body: redact(prefix(&issue.body, MAX_TEXT_BYTES)).into_owned(),
            labels: issue.labels.iter().map(|label| label.name.clone()).collect(),
            facts: IssueFacts::of(issue),
        }
    }

    pub fn read(self, templates: &Templates) -> IndexedIssue {
        let IssueReading { own_text, is_vulnerability, classification, .. } =
            rules::read_labelled_issue(&self.title, &self.body, &self.labels, templates);
        let is_sensitive = is_vulnerability || self.labels.iter().any(|it| marks_vulnerability(it));
        IndexedIssue {
            number: self.number,
            document: Document::new(&self.title, &own_text),
            facts: IssueFacts { is_sensitive, ..self.facts },
            opening: (!is_sensitive).then(|| opening(&self.title, &own_text)),
            kind: classification.category.kind(),
            title: self.title,
            own_text,
        }
    }
}

impl IndexedIssue {
    pub fn of(issue: &Issue, templates: &Templates) -> Self {
        RedactedIssue::of(issue).read(templates)
    }

    pub fn to_compared(&self, repo: &RepoName) -> ComparedIssue {
        ComparedIssue {
            number: self.number,
            title: self.title.clone(),
            document: self.document.clone(),
            facts: self.facts.clone(),
            is_bug: self.kind == Kind::Bug,
            named: named_issues(&format!("{}\n\n{}", self.title, self.own_text), repo),
        }
    }
}

fn marks_vulnerability(label: &str) -> bool {
    let label = label.to_lowercase();
    label.contains("security") || label.contains("vulnerab")
}
