//! Shows what research found. Each link is one that a tool returned.

use pulldown_cmark::{Event, LinkType, Parser, Tag};

use super::phrasing::small;
use super::quoting;
use crate::repository::taxonomy::Kind;
use crate::research::{IssueHistory, ResearchFinding, Resolution};
use crate::text::inert;
use crate::triage::state::{Message, Reply, State};

const MAX_OF_A_KIND: usize = 3;

/// Similar issues, pull requests and pages: those that `reply` brought up, or all of them.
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
    let issues: Vec<String> = issues.take(MAX_OF_A_KIND).collect();
    let others = findings.filter_map(|shared| match &shared.finding {
        ResearchFinding::Pull { number, .. } if !issues.iter().any(|it| names(it, *number)) => {
            Some(format!("- #{number} is a recent pull request."))
        }
        ResearchFinding::Page { title, url } => {
            Some(format!("- [{}]({url})", inert::inline(title)))
        }
        _ => None,
    });
    let lines: Vec<_> = issues.iter().cloned().chain(others.take(MAX_OF_A_KIND)).collect();
    if lines.is_empty() {
        return String::new();
    }
    format!("**Possibly related**\n{}", lines.join("\n"))
}

fn names(line: &str, number: u32) -> bool {
    line.split([' ', ',', '.']).any(|word| word == format!("#{number}"))
}

fn what_became(is_closed: bool, history: &IssueHistory, is_bug: bool) -> String {
    let mut sentences = vec![match history.resolution {
        _ if !is_closed => "is open.".into(),
        None => "is closed.".into(),
        Some(Resolution::NotPlanned) => "was closed as not planned.".into(),
        Some(Resolution::Declined) => "is closed, and was declined.".into(),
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
    let source = if is_bug && reply.message == Message::Passage {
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
    let mut blocks: Vec<_> = quotes
        .flat_map(|(source, text)| [source, quoting::block(&with_plain_links(text))])
        .collect();
    blocks.push(related(state, Some(reply.id)));
    blocks.push(small("If that didn't help, say so and I'll take it from there."));
    blocks
}

/// A quote is inert, so a link in it is written out: its words, and its address if that is whole.
fn with_plain_links(text: &str) -> String {
    let (mut plain, mut copied) = (String::new(), 0);
    for (event, range) in Parser::new(text).into_offset_iter() {
        let Event::Start(Tag::Link { link_type: LinkType::Inline, dest_url, .. }) = event else {
            continue;
        };
        let words = text.get(range.clone()).and_then(|it| it.strip_prefix('[')?.rsplit_once("]("));
        let (Some(before), Some((words, _))) = (text.get(copied..range.start), words) else {
            continue;
        };
        plain.extend([before, words]);
        if dest_url.starts_with("http") && *dest_url != *words {
            plain.extend([" ( ", &dest_url, " )"]);
        }
        copied = range.end;
    }
    plain + text.get(copied..).unwrap_or_default()
}

fn link(finding: &ResearchFinding) -> String {
    format!("[{}]({})", inert::inline(&finding.label()), finding.url())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quoted_link_keeps_its_words_and_a_whole_address() {
        let text = "Use [`rand`](https://example.com/rand), as in [the guide](guide.md). `a[0](b)`";
        assert_eq!(
            with_plain_links(text),
            "Use `rand` ( https://example.com/rand ), as in the guide. `a[0](b)`"
        );
    }
}
