//! What research hands to the conversation: findings, and a trace of each tool that ran.

use serde::{Deserialize, Serialize};

/// Something that a tool returned and that is strong enough to show.
///
/// Titles, headings, paths and passages are other people's text: redacted and bounded, but not
/// escaped. A `url` is built or checked by code, and is safe inside a Markdown link.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum ResearchFinding {
    /// An older issue of the same repository that this one may repeat.
    Issue {
        number: u32,
        /// Only in a finding that version 0.1.0 stored. A finding is kept with another issue,
        /// where a title would outlive the older one's deletion.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        title: Option<String>,
        closed: bool,
        url: String,
        #[serde(default, skip_serializing_if = "IssueHistory::is_empty")]
        history: IssueHistory,
    },
    /// What a maintainer answered when issue `number` asked the same, with a link to the comment.
    Answer { number: u32, text: String, url: String },
    /// A recent pull request about the same thing.
    Pull { number: u32, url: String },
    /// A passage of the repository's documentation, with a permalink.
    Passage { path: String, heading: String, text: String, url: String },
    /// A file of the repository, with a permalink.
    File { path: String, line: Option<u32>, url: String },
    /// A page on the web.
    Page { title: String, url: String },
}

/// What became of an older issue.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct IssueHistory {
    /// Absent while it is open, and where GitHub does not tell why it was closed.
    pub resolution: Option<Resolution>,
    /// Open or merged pull requests that refer to it.
    pub pulls: Vec<u32>,
    /// The issue that matched, if that was closed as a duplicate of this one.
    pub through: Option<u32>,
    /// The tag of the first release that has the fix. Absent unless that is certain.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub release: Option<String>,
    /// Whether the version in the new report has the fix. Absent unless that is certain.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reporter_has_fix: Option<bool>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Resolution {
    /// With the pull request that fixed it, if one is known.
    Completed {
        pull: Option<u32>,
    },
    NotPlanned,
    /// By a label such as `wontfix`, whatever reason GitHub shows.
    Declined,
}

impl IssueHistory {
    fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

impl ResearchFinding {
    /// Whether it is worth a comment of its own. Others are shown only beside something that is.
    pub fn breaks_silence(&self) -> bool {
        self.is_answer() || matches!(self, Self::Issue { .. })
    }

    /// Whether it is quoted as the answer to a question, or as the remedy for a fault.
    pub fn is_answer(&self) -> bool {
        matches!(self, Self::Passage { .. } | Self::Answer { .. })
    }

    /// Whether it was fixed in a release that is newer than the reporter's.
    pub fn is_missing_fix(&self) -> bool {
        matches!(self, Self::Issue { history, .. } if history.reporter_has_fix == Some(false))
    }

    /// Where the finding can be read.
    pub fn url(&self) -> &str {
        match self {
            Self::Issue { url, .. }
            | Self::Answer { url, .. }
            | Self::Pull { url, .. }
            | Self::Passage { url, .. }
            | Self::File { url, .. }
            | Self::Page { url, .. } => url,
        }
    }

    /// A short name for records and link texts.
    pub fn label(&self) -> String {
        match self {
            Self::Issue { number, .. } | Self::Pull { number, .. } => format!("#{number}"),
            Self::Answer { number, .. } => format!("the answer in #{number}"),
            Self::Passage { path, heading, .. } if heading.is_empty() => path.clone(),
            Self::Passage { path, heading, .. } => format!("{path}: {heading}"),
            Self::File { path, line: Some(line), .. } => format!("{path}:{line}"),
            Self::File { path, .. } => path.clone(),
            Self::Page { title, .. } => title.clone(),
        }
    }
}

/// One run of one tool, for the turn's record.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ToolTrace {
    pub tool: String,
    pub query: String,
    pub millis: u64,
    /// The labels of what the tool returned.
    pub found: Vec<String>,
    /// Why the tool returned nothing, when it failed or ran out of time.
    pub error: Option<String>,
}

/// Announced in the repository's object: what we wrote on `issue` quotes the comment at `url`,
/// which has since been edited, deleted or made confidential.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct QuoteWithdrawn {
    pub issue: u32,
    pub url: String,
}
