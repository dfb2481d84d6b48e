//! What research knows of an issue.

use serde::{Deserialize, Serialize};

use super::document::{Document, opening};
use super::issue_facts::{AuthorId, IssueFacts, marks_vulnerability};
use super::paths::Location;
use super::references::named_issues;
use super::similar::ComparedIssue;
use crate::ids::{Login, RepoName};
use crate::repository::config::{Config, Research};
use crate::repository::taxonomy::Kind;
use crate::repository::templates::Templates;
use crate::rules::skim_issue;
use crate::text::diagnostics::{error_lines, stack_frames};
use crate::text::prefix;
use crate::text::query::SearchQuery;
use crate::time::Timestamp;

const MAX_VERSION_BYTES: usize = 300;

/// The issue to research. Its text is redacted.
#[derive(Debug, Clone, Copy)]
pub struct ResearchedIssue<'a> {
    /// Zero for a report that is not filed yet.
    pub number: u32,
    pub author: &'a Login,
    pub title: &'a str,
    /// The issue's body, and the comments of the participant whose turn it is.
    pub body: &'a str,
    /// By the rules, since no model has read the issue yet.
    pub kind: Kind,
    pub labels: &'a [String],
    /// What the reporter gives as their version.
    pub version: Option<&'a str>,
}

/// What each tool is sent.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Clues {
    pub issue: ComparedIssue,
    /// The title and the start of the body, without the template.
    pub opening: String,
    pub kind: Kind,
    /// The first error line.
    pub error: Option<String>,
    /// The places that the issue's stack traces name, the innermost first.
    pub frames: Vec<Location>,
    pub version: Option<String>,
    /// Whether its text may go to an embedding model.
    pub may_embed: bool,
    /// Whether a model will read what is found, and so wants weak leads too.
    pub is_for_model: bool,
    pub config: Research,
}

impl Clues {
    pub fn read(
        issue: ResearchedIssue<'_>,
        repo: &RepoName,
        templates: &Templates,
        config: &Config,
        now: Timestamp,
    ) -> Self {
        let ResearchedIssue { number, author, title, body, kind, labels, version } = issue;
        let text = templates.own_text(body);
        let mut frames = stack_frames(&text);
        // Python prints the innermost frame last.
        if frames.iter().any(|frame| frame.text.starts_with("File \"")) {
            frames.reverse();
        }
        let frames = (frames.into_iter())
            .filter_map(|frame| Some(Location::of_frame(frame.text, frame.path?, frame.line)));
        let is_sensitive = labels.iter().any(|label| marks_vulnerability(label))
            || skim_issue(title, body, templates).is_vulnerability;
        let facts = IssueFacts {
            is_sensitive,
            author: AuthorId::of(author),
            created_at: now,
            kind: Some(kind),
            named: named_issues(title, &text, repo),
            ..IssueFacts::default()
        };
        Self {
            issue: ComparedIssue {
                number: if number == 0 { u32::MAX } else { number },
                title: title.to_owned(),
                document: Document::new(title, &text),
                facts,
            },
            opening: opening(title, &text),
            kind,
            error: error_lines(&text).first().map(ToString::to_string),
            frames: frames.collect(),
            version: version.map(|version| prefix(version, MAX_VERSION_BYTES).to_owned()),
            may_embed: config.model && !is_sensitive,
            is_for_model: false,
            config: config.research.clone(),
        }
    }

    /// The first error line of a bug. In any other kind of issue, it is only an example.
    pub fn fault(&self) -> Option<&str> {
        if self.kind == Kind::Bug { self.error.as_deref() } else { None }
    }

    /// The fixed words of the fault's message, if they say enough to search for.
    pub fn error_message(&self) -> Option<SearchQuery> {
        // What stands before the colon was added by the runtime, and is not in the source.
        let message = self.fault().map(|line| line.split_once(": ").map_or(line, |(_, rest)| rest));
        message.map(SearchQuery::of_error).filter(SearchQuery::is_specific)
    }
}
