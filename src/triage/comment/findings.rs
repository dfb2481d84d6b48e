//! Shows what research found. Each link is one that a tool returned.

use super::phrasing::small;
use super::quoting;
use crate::repository::taxonomy::Kind;
use crate::research::{IssueHistory, ResearchFinding, Resolution};
use crate::text::inert;
use crate::triage::state::{Reply, State};

const MAX_OF_A_KIND: usize = 3;

/// Similar issues and pages: those that `reply` brought up, or all of them.
pub fn related(state: &State, reply: Option<u64>) -> String {
    let findings =
        state.shared_findings.iter().filter(|one| reply.is_none_or(|id| id == one.reply));
    let is_bug = state.category.is_some_and(|category| category.kind() == Kind::Bug);
    // GitHub shows the title of an issue that is named in a list.
    let issues = findings.clone().filter_map(|shared| match &shared.finding {
        ResearchFinding::Issue { number, closed, history, .. } => {
            Some(format!("- #{number} {}", what_became(*closed, history, is_bug)))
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

fn what_became(is_closed: bool, history: &IssueHistory, is_bug: bool) -> String {
    let mut sentences = vec![match history.resolution {
        _ if !is_closed => "is open.".into(),
        None => "is closed.".into(),
        Some(Resolution::NotPlanned) => "was closed as not planned.".into(),
        Some(Resolution::Completed { pull: Some(pull) }) if is_bug => format!(
            "is closed, and was fixed by #{pull}. If your version has that fix, this may be a regression."
        ),
        Some(Resolution::Completed { pull: Some(pull) }) => format!("was closed by #{pull}."),
        Some(Resolution::Completed { pull: None }) if is_bug => {
            "is closed. If it was fixed, this may be a regression.".into()
        }
        Some(Resolution::Completed { pull: None }) => "was closed as completed.".into(),
    }];
    sentences.extend(history.through.map(|twin| format!("#{twin} was closed as its duplicate.")));
    sentences.extend(match &history.pulls[..] {
        [] => None,
        [pull] => Some(format!("Pull request #{pull} refers to it.")),
        [first, second, ..] => Some(format!("Pull requests #{first} and #{second} refer to it.")),
    });
    sentences.join(" ")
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

/// A passage of the documentation or a maintainer's earlier words, as the answer.
pub fn answer(state: &State, reply: &Reply) -> Vec<String> {
    let is_bug = state.category.is_some_and(|category| category.kind() == Kind::Bug);
    let source = if is_bug {
        "The documentation may have a remedy"
    } else {
        "The documentation may answer this"
    };
    let findings = state.shared_findings.iter().map(|shared| &shared.finding);
    let quotes = findings.filter_map(|finding| match finding {
        ResearchFinding::Passage { text, .. } => {
            Some((format!("{source}, in {}:", link(finding)), text))
        }
        ResearchFinding::Answer { number, text, url } => Some((
            format!("A maintainer [answered]({url}) a question like this in #{number}:"),
            text,
        )),
        _ => None,
    });
    let mut blocks: Vec<_> =
        quotes.flat_map(|(source, text)| [source, quoting::block(text)]).collect();
    blocks.push(related(state, Some(reply.id)));
    blocks.push(small("If that didn't help, say so and I'll take it from there."));
    blocks
}

fn link(finding: &ResearchFinding) -> String {
    format!("[{}]({})", inert::inline(&finding.label()), finding.url())
}
