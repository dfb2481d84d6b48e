//! Shows what research found. Each link is one that a tool returned.

use super::phrasing::small;
use super::quoting;
use crate::research::ResearchFinding;
use crate::text::inert;
use crate::triage::state::{Reply, State};

const MAX_OF_A_KIND: usize = 3;

/// Similar issues and pages: those that `reply` brought up, or all of them.
pub fn related(state: &State, reply: Option<u64>) -> String {
    let findings =
        state.shared_findings.iter().filter(|one| reply.is_none_or(|id| id == one.reply));
    let issues = findings.clone().filter_map(|shared| match &shared.finding {
        ResearchFinding::Issue { number, title, closed, url } => {
            let status = if *closed { " (closed, so this may be a regression)" } else { "" };
            Some(format!("- [#{number}]({url}) {}{status}", inert::inline(title)))
        }
        _ => None,
    });
    let pages = findings.filter_map(|shared| match &shared.finding {
        ResearchFinding::Page { title, url } => {
            Some(format!("- [{}]({url})", inert::inline(title)))
        }
        _ => None,
    });
    let lines: Vec<_> = issues.take(MAX_OF_A_KIND).chain(pages.take(MAX_OF_A_KIND)).collect();
    if lines.is_empty() {
        return String::new();
    }
    format!("**Possibly related**\n{}", lines.join("\n"))
}

/// Permalinks to the files that the report points at.
pub fn code(state: &State) -> String {
    let files = (state.shared_findings.iter().map(|shared| &shared.finding))
        .filter(|finding| matches!(finding, ResearchFinding::File { .. }));
    let links: Vec<_> = files.take(MAX_OF_A_KIND).map(link).collect();
    if links.is_empty() {
        return String::new();
    }
    format!("**In the code:** {}", links.join(", "))
}

/// A passage of the documentation, as the answer to a question.
pub fn answer(state: &State, reply: &Reply) -> Vec<String> {
    let passage = state.shared_findings.iter().rev().find_map(|shared| match &shared.finding {
        passage @ ResearchFinding::Passage { text, .. } => {
            Some((link(passage), quoting::block(text)))
        }
        _ => None,
    });
    let (source, text) = passage.unwrap_or_default();
    vec![
        format!("The documentation may answer this, in {source}:"),
        text,
        related(state, Some(reply.id)),
        small("If that didn't help, say so and I'll take it from there."),
    ]
}

fn link(finding: &ResearchFinding) -> String {
    format!("[{}]({})", inert::inline(&finding.label()), finding.url())
}
