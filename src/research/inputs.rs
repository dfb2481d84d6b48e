//! What the model is shown for its plan and for its vetting, with other people's text fenced off.

use super::Finding;
use super::plan::Clues;
use crate::text::{digest, prefix};

/// The start of a report and its first error say enough to choose a search.
const MAX_TEXT_BYTES: usize = 1_200;
const MAX_ERROR_BYTES: usize = 300;

pub fn for_plan(clues: &Clues<'_>) -> String {
    format!("Available tools: {:?}\n\n{}", clues.available, issue(clues))
}

pub fn for_vetting(clues: &Clues<'_>, findings: &[Finding]) -> String {
    let numbered = (1..).zip(findings).map(|(number, finding)| {
        let (kind, text) = match finding {
            Finding::Issue { .. } => ("an older issue", ""),
            Finding::Passage { text, .. } => ("a passage", &**text),
            Finding::File { .. } => ("a file", ""),
            Finding::Page { .. } => ("a web page", ""),
        };
        fenced(&format!("Finding {number}, {kind}"), &format!("{}\n{text}", finding.label()))
    });
    std::iter::once(issue(clues)).chain(numbered).collect::<Vec<_>>().join("\n\n")
}

fn issue(clues: &Clues<'_>) -> String {
    let start = prefix(clues.text, MAX_TEXT_BYTES);
    let error = clues.error.filter(|error| !start.contains(error)).unwrap_or_default();
    fenced("The issue", &format!("{}\n\n{start}\n{}", clues.title, prefix(error, MAX_ERROR_BYTES)))
}

/// The tag is named by the hash of the text, so the text cannot hold its own closing tag.
fn fenced(heading: &str, text: &str) -> String {
    let tag = format!("data-{}", digest(text, 12));
    format!("{heading}:\n<{tag}>\n{}\n</{tag}>", text.trim_end())
}
