//! What research knows of an issue, and how that is shown to a model.

use serde::{Deserialize, Serialize};

use super::ResearchFinding;
use super::paths::Location;
use super::similar::Document;
use crate::repository::config::{Config, Research};
use crate::repository::taxonomy::Kind;
use crate::repository::templates::Templates;
use crate::text::diagnostics::{error_lines, stack_frames};
use crate::text::{digest, prefix};

/// The start of a report and its first error say enough to choose a search.
const MAX_TEXT_BYTES: usize = 1_200;
const MAX_ERROR_BYTES: usize = 300;

/// The issue to research. Its text is redacted.
#[derive(Debug, Clone, Copy)]
pub struct ResearchedIssue<'a> {
    pub number: u32,
    pub title: &'a str,
    /// The issue's body, and the comments of the participant whose turn it is.
    pub body: &'a str,
    /// By the rules, since the Triage agent runs at the same time.
    pub kind: Kind,
}

/// What the plan is made from, and what each tool is sent.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Clues {
    pub number: u32,
    pub title: String,
    /// The start of the body, without the template.
    pub text: String,
    pub kind: Kind,
    /// The first error line.
    pub error: Option<String>,
    /// The places that the issue's stack traces name.
    pub frames: Vec<Location>,
    pub document: Document,
    pub config: Research,
}

impl Clues {
    pub fn read(issue: ResearchedIssue<'_>, templates: &Templates, config: &Config) -> Self {
        let text = templates.own_text(issue.body);
        let frames = stack_frames(&text)
            .into_iter()
            .filter_map(|frame| Some(Location::of_frame(frame.text, frame.path?, frame.line)));
        Self {
            number: issue.number,
            title: issue.title.to_owned(),
            text: prefix(&text, MAX_TEXT_BYTES).to_owned(),
            kind: issue.kind,
            error: error_lines(&text).first().map(ToString::to_string),
            frames: frames.collect(),
            document: Document::of_issue(issue.title, issue.body, templates),
            config: config.research.clone(),
        }
    }

    /// The first error line of a bug. In any other kind of issue, it is only an example.
    pub fn fault(&self) -> Option<&str> {
        self.error.as_deref().filter(|_| self.kind == Kind::Bug)
    }

    /// The issue and the numbered `findings`, as a model's input.
    pub fn for_model(&self, findings: &[ResearchFinding]) -> String {
        let error = self.error.as_deref().filter(|error| !self.text.contains(error));
        let error = prefix(error.unwrap_or_default(), MAX_ERROR_BYTES);
        let mut parts =
            vec![tagged("The issue", &format!("{}\n\n{}\n{error}", self.title, self.text))];
        parts.extend((1..).zip(findings).map(|(number, finding)| {
            let (kind, text) = match finding {
                ResearchFinding::Issue { .. } => ("an older issue", ""),
                ResearchFinding::Passage { text, .. } => ("a passage", &**text),
                ResearchFinding::File { .. } => ("a file", ""),
                ResearchFinding::Page { .. } => ("a web page", ""),
            };
            tagged(&format!("Finding {number}, {kind}"), &format!("{}\n{text}", finding.label()))
        }));
        parts.join("\n\n")
    }
}

/// The tag is named by the hash of the text, so the text cannot hold its own closing tag.
fn tagged(heading: &str, text: &str) -> String {
    let tag = format!("data-{}", digest(text, 12));
    format!("{heading}:\n<{tag}>\n{}\n</{tag}>", text.trim_end())
}
