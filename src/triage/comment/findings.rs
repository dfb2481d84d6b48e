//! Shows what research found. Each link is one that a tool returned.

use pulldown_cmark::{Event, LinkType, Parser, Tag};

use super::phrasing::small;
use super::quoting;
use super::sentences::Sentence;
use super::writer::Writer;
use crate::repository::taxonomy::Kind;
use crate::research::{IssueHistory, ResearchFinding, Resolution};
use crate::text::inert;
use crate::triage::reply::Reply;

const MAX_OF_A_KIND: usize = 3;

/// The similar issues, pull requests and pages among `findings`.
pub fn related(writer: Writer, findings: &[&ResearchFinding]) -> String {
    let is_bug = writer.reading.kind.category.kind() == Kind::Bug;
    // GitHub shows the title of an issue that is named in a list.
    let issues = findings.iter().filter_map(|finding| match finding {
        ResearchFinding::Issue { number, closed, history, .. } => {
            Some(format!("- #{number} {}", what_became(*closed, history, is_bug)))
        }
        _ => None,
    });
    let issues: Vec<String> = issues.take(MAX_OF_A_KIND).collect();
    let others = findings.iter().filter_map(|finding| match finding {
        ResearchFinding::Pull { number, .. } if !issues.iter().any(|it| names(it, *number)) => {
            Some(format!("- #{number} is a recent pull request."))
        }
        ResearchFinding::Page { .. } => Some(format!("- {}", link(finding))),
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
        _ if let Some(release) = &history.release => in_release(release, history, is_bug),
        None => "is closed.".into(),
        Some(Resolution::NotPlanned) => "was closed as not planned.".into(),
        Some(Resolution::Declined) => "is closed, and was declined.".into(),
        Some(Resolution::Completed { pull: Some(pull) }) if is_bug => format!(
            "is closed, and was fixed by #{pull}. If your version has that fix, this may be a regression."
        ),
        Some(Resolution::Completed { pull: Some(pull) }) => format!("was closed by #{pull}."),
        Some(Resolution::Completed { pull: None }) if is_bug => "is closed.".into(),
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

fn in_release(release: &str, history: &IssueHistory, is_bug: bool) -> String {
    let consequence = match history.reporter_has_fix {
        Some(false) => ", and you have an older version.",
        Some(true) if is_bug => ". You have that fix, so this may be a regression.",
        Some(true) => ", which your version includes.",
        None => ".",
    };
    format!(
        "was {} in {}{consequence}",
        if is_bug { "fixed" } else { "done" },
        inert::code(release)
    )
}

/// Permalinks to the files among `findings`.
pub fn code(findings: &[&ResearchFinding]) -> String {
    let files = findings.iter().filter(|finding| matches!(finding, ResearchFinding::File { .. }));
    let links: Vec<_> = files.take(MAX_OF_A_KIND).map(|file| link(file)).collect();
    if links.is_empty() {
        return String::new();
    }
    format!("**In the code:** {}", links.join(", "))
}

/// A saved reply as it stands, or a model's words and what the documentation or a maintainer says.
pub fn answer(writer: Writer, reply: &Reply) -> Vec<String> {
    let saved = reply.saved_reply.as_ref().and_then(|it| writer.case.policy.config.saved_reply(it));
    if let Some((_, saved)) = saved {
        return vec![saved.text.clone()];
    }
    let blocks = explained(writer, reply);
    if blocks.is_empty() {
        return vec![
            "I wrote a reply here, and have taken it out: what it rested on has changed.".into(),
        ];
    }
    let closing = small(&writer.say(reply, Sentence::IfNoHelp));
    [blocks, vec![related(writer, &writer.cited_by(reply)), closing]].concat()
}

/// A model's remark, and then each quote under its source.
pub fn explained(writer: Writer, reply: &Reply) -> Vec<String> {
    let quotes = writer.cited_by(reply).into_iter().filter_map(|finding| match finding {
        ResearchFinding::Passage { text, .. } => {
            Some((Sentence::FromDocs, link(finding), text.as_str()))
        }
        ResearchFinding::Answer { number, text, url } => {
            Some((Sentence::FromMaintainer, format!("[#{number}]({url})"), without_addressee(text)))
        }
        _ => None,
    });
    let quotes = quotes.flat_map(|(sentence, source, text)| {
        [
            format!("{} ({source}):", writer.say(reply, sentence)),
            quoting::block(&with_plain_links(text)),
        ]
    });
    reply.inquiry.remark.iter().map(|remark| inert::inline(remark)).chain(quotes).collect()
}

/// The name that opens a maintainer's answer is that of the older issue's author.
fn without_addressee(text: &str) -> &str {
    let rest = text.strip_prefix('@').and_then(|named| named.split_once(' '));
    rest.map_or(text, |(_, rest)| rest)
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
