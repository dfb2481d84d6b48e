//! What research hands to the conversation: findings, and a trace of each tool that ran.

use serde::{Deserialize, Serialize};

/// Something that a tool returned and that is strong enough to show.
///
/// Titles, headings, paths and passages are other people's text: redacted and bounded, but not
/// escaped. A `url` is built or checked by code, and is safe inside a Markdown link.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum ResearchFinding {
    /// An older issue of the same repository. A closed one may mean a regression.
    Issue { number: u32, title: String, closed: bool, url: String },
    /// A passage of the repository's documentation, with a permalink.
    Passage { path: String, heading: String, text: String, url: String },
    /// A file of the repository, with a permalink.
    File { path: String, line: Option<u32>, url: String },
    /// A page on the web.
    Page { title: String, url: String },
}

impl ResearchFinding {
    /// Where the finding can be read.
    pub fn url(&self) -> &str {
        match self {
            Self::Issue { url, .. }
            | Self::Passage { url, .. }
            | Self::File { url, .. }
            | Self::Page { url, .. } => url,
        }
    }

    /// A short name for records and link texts.
    pub fn label(&self) -> String {
        match self {
            Self::Issue { number, title, .. } => format!("#{number} {title}"),
            Self::Passage { path, heading, .. } if heading.is_empty() => path.clone(),
            Self::Passage { path, heading, .. } => format!("{path}: {heading}"),
            Self::File { path, line: Some(line), .. } => format!("{path}:{line}"),
            Self::File { path, .. } => path.clone(),
            Self::Page { title, .. } => title.clone(),
        }
    }
}

/// One run of one tool, for the turn's record.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ToolTrace {
    pub tool: String,
    pub query: String,
    pub millis: u64,
    /// The labels of what the tool returned, before vetting.
    pub found: Vec<String>,
    /// Why the tool returned nothing, when it failed or ran out of time.
    pub error: Option<String>,
}

/// The critic's answer to "does this finding bear on the issue?".
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Verdict {
    /// The finding's label.
    pub finding: String,
    pub relevant: bool,
    pub evidence: String,
}
