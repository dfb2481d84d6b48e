//! One answer of a responses.json, once it has passed the checks.
//!
//! Entries are stored, and named by the digest of their JSON. A new field must therefore be left
//! out when it is empty, or every entry posted before would look changed.

use serde::{Deserialize, Serialize};

use crate::ids::CommentId;
use crate::review::{Finding, FindingSeverity, FindingType, Lines, ResponseType, Revision};
use crate::text;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ResponseEntry {
    pub comment_id: CommentId,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub category: Option<EntryCategory>,
    pub response: ResponseType,
    pub tracking_reason: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reply_text: Option<String>,
    /// At most a bead when there are issues: each then has its own.
    pub details: Details,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub issues: Vec<EntryIssue>,
    /// What the comment said when the skeleton was made. It is no part of the answer or its digest.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub revision: Option<Revision>,
    /// The `ref` from the prompt, which stands for the id, the key and the revision. Nor is this
    /// part of the digest.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reference: Option<String>,
}

/// The answer to one of several findings in a comment.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct EntryIssue {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lines: Option<Lines>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    pub response: ResponseType,
    pub details: Details,
}

impl EntryIssue {
    pub fn answering(finding: &Finding, response: ResponseType, details: Details) -> Self {
        Self {
            key: Some(finding.key.clone()),
            file: (!finding.file.is_empty()).then(|| finding.file.clone()),
            lines: finding.lines,
            description: Some(finding.title.clone()),
            response,
            details,
        }
    }
}

impl Details {
    /// What was done, or why not.
    pub fn words(&self) -> Option<&String> {
        self.action_taken.as_ref().or(self.reason.as_ref())
    }
}

/// What backs a response.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Details {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub action_taken: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub files_modified: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tests_added: Vec<String>,
    /// In lower case.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub commit: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verification: Option<String>,
    /// The file's `reason` or `explanation`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bead_id: Option<String>,
}

/// From the lowest priority to the highest.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumIter,
    strum::IntoStaticStr,
)]
#[serde(rename_all = "UPPERCASE")]
#[strum(serialize_all = "UPPERCASE")]
pub enum EntryCategory {
    Routine,
    Important,
    Blocking,
    Critical,
}

impl EntryCategory {
    pub fn of(severity: Option<FindingSeverity>, kind: FindingType) -> Self {
        match (severity, kind) {
            (Some(FindingSeverity::Critical), _) => Self::Critical,
            (Some(FindingSeverity::Minor | FindingSeverity::Trivial), _)
            | (None, FindingType::Nitpick) => Self::Routine,
            (Some(FindingSeverity::Major) | None, _) => Self::Important,
        }
    }
}

/// A response with what backs it: an entry's own, or that of one of its issues.
#[derive(Debug, Clone, Copy)]
pub struct ResponseClaim<'a> {
    pub issue: Option<usize>,
    pub response: ResponseType,
    pub details: &'a Details,
}

impl ResponseEntry {
    /// Equal for entries that say the same, however their files were spelled or saved.
    pub fn digest(&self) -> String {
        let said = Self { revision: None, reference: None, ..self.clone() };
        text::digest(serde_json::to_vec(&said).unwrap_or_default(), 12)
    }

    /// Whether the entry gets a table row and no reply.
    pub fn is_quiet(&self) -> bool {
        self.response.is_quiet() && self.issues.iter().all(|issue| issue.response.is_quiet())
    }

    /// What it says to one of its comment's findings, if anything.
    pub fn response_to(&self, finding: &Finding) -> Option<ResponseType> {
        if finding.is_whole_comment() {
            return Some(self.response);
        }
        self.issue_for(finding).map(|issue| issue.response)
    }

    pub fn issue_for(&self, finding: &Finding) -> Option<&EntryIssue> {
        self.issues
            .iter()
            .rfind(|it| finding.is_named_by(it.key.as_deref(), it.file.as_deref(), it.lines))
    }

    pub fn claims(&self) -> impl Iterator<Item = ResponseClaim<'_>> {
        let own = ResponseClaim { issue: None, response: self.response, details: &self.details };
        let issues = self.issues.iter().enumerate().map(|(index, issue)| ResponseClaim {
            issue: Some(index),
            response: issue.response,
            details: &issue.details,
        });
        self.issues.is_empty().then_some(own).into_iter().chain(issues)
    }

    pub fn fixes(&self) -> impl Iterator<Item = ResponseClaim<'_>> {
        self.claims().filter(|claim| claim.response == ResponseType::Fixed)
    }

    /// Each bead, with the index of its issue unless it is the entry's own.
    pub fn beads(&self) -> impl Iterator<Item = (Option<usize>, &String)> {
        let issues = (0..).map(Some).zip(self.issues.iter().map(|issue| &issue.details));
        [(None, &self.details)]
            .into_iter()
            .chain(issues)
            .filter_map(|(issue, details)| Some((issue, details.bead_id.as_ref()?)))
    }

    /// Whether the entry says anything that can be held against the repository.
    pub fn is_verifiable(&self) -> bool {
        self.fixes().next().is_some() || self.beads().next().is_some()
    }
}
