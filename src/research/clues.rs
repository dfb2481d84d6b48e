//! What research knows of an issue, and how that is shown to a model.

use serde::{Deserialize, Serialize};

use super::ResearchFinding;
use super::document::{Document, opening};
use super::issue_facts::{AuthorId, IssueFacts};
use super::lead::{Lead, LeadTarget};
use super::paths::Location;
use super::references::named_issues;
use super::similar::ComparedIssue;
use crate::ids::{Login, RepoName};
use crate::repository::config::{Config, Research};
use crate::repository::taxonomy::Kind;
use crate::repository::templates::Templates;
use crate::rules::read_issue;
use crate::text::diagnostics::{error_lines, stack_frames};
use crate::text::query::SearchQuery;
use crate::text::{digest, prefix};
use crate::time::Timestamp;

const MAX_ERROR_BYTES: usize = 300;
/// Five of these, with the issue, keep a vetting under a thousand tokens.
const MAX_OLDER_ISSUE_BYTES: usize = 350;

/// The issue to research. Its text is redacted.
#[derive(Debug, Clone, Copy)]
pub struct ResearchedIssue<'a> {
    /// Zero for a report that is not filed yet.
    pub number: u32,
    pub author: &'a Login,
    pub title: &'a str,
    /// The issue's body, and the comments of the participant whose turn it is.
    pub body: &'a str,
    /// By the rules, since the Triage agent runs at the same time.
    pub kind: Kind,
}

/// What the plan is made from, and what each tool is sent.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Clues {
    pub issue: ComparedIssue,
    /// The title and the start of the body, without the template.
    pub opening: String,
    pub kind: Kind,
    /// The first error line.
    pub error: Option<String>,
    /// The places that the issue's stack traces name.
    pub frames: Vec<Location>,
    /// Whether its text may go to an embedding model.
    pub may_embed: bool,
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
        let ResearchedIssue { number, author, title, body, kind } = issue;
        let text = templates.own_text(body);
        let frames = stack_frames(&text)
            .into_iter()
            .filter_map(|frame| Some(Location::of_frame(frame.text, frame.path?, frame.line)));
        let facts = IssueFacts {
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
            may_embed: config.model && !read_issue(title, body, templates).is_vulnerability,
            config: config.research.clone(),
        }
    }

    /// The first error line of a bug. In any other kind of issue, it is only an example.
    pub fn fault(&self) -> Option<&str> {
        self.error.as_deref().filter(|_| self.kind == Kind::Bug)
    }

    /// The fixed words of the fault's message, if they say enough to search for.
    pub fn error_message(&self) -> Option<SearchQuery> {
        // What stands before the colon was added by the runtime, and is not in the source.
        let message = self.fault().map(|line| line.split_once(": ").map_or(line, |(_, rest)| rest));
        message.map(SearchQuery::of_error).filter(SearchQuery::is_specific)
    }

    /// The issue and the numbered `leads`, as a model's input.
    pub fn for_model(&self, leads: &[Lead]) -> String {
        let error = self.error.as_deref().filter(|error| !self.opening.contains(error));
        let error = prefix(error.unwrap_or_default(), MAX_ERROR_BYTES);
        let mut parts = vec![tagged("The issue", &format!("{}\n{error}", self.opening))];
        parts.extend((1..).zip(leads).map(|(number, lead)| {
            let (kind, text) = match &lead.target {
                LeadTarget::Issue { opening, .. } => {
                    ("an older issue", prefix(opening, MAX_OLDER_ISSUE_BYTES))
                }
                LeadTarget::Pull(pull) => {
                    ("a pull request", prefix(&pull.opening, MAX_OLDER_ISSUE_BYTES))
                }
                LeadTarget::Finding(ResearchFinding::Passage { text, .. }) => {
                    ("a passage", &**text)
                }
                LeadTarget::Finding(ResearchFinding::File { .. }) => ("a file", ""),
                LeadTarget::Finding(_) => ("a web page", ""),
            };
            tagged(&format!("Finding {number}, {kind}"), &format!("{}\n{text}", lead.label()))
        }));
        parts.join("\n\n")
    }
}

/// The tag is named by the hash of the text, so the text cannot hold its own closing tag.
fn tagged(heading: &str, text: &str) -> String {
    let tag = format!("data-{}", digest(text, 12));
    format!("{heading}:\n<{tag}>\n{}\n</{tag}>", text.trim_end())
}
