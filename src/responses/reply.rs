//! The words of an answer: the agent's own `reply_text`, or a text written from its fields.

use super::defuse::defuse;
use super::entry::{Details, EntryIssue, ResponseEntry};
use super::length;
use super::record::Accepted;
use super::table::RowStatus;
use crate::ids::Login;
use crate::review::ResponseType;
use crate::text::inert;
use crate::text::{one_line, prefix};

pub const PREFIX: &str = "[AI responder]";

const UNCHECKED_NOTE: &str =
    "_Not verified: the commits, files and beads named here were not checked._";
const STANDS_NOTE: &str = "We have read your reply, and the answer stands.";
const CUT_NOTE: &str = "_Shortened to fit a comment._";

/// The answer without [`PREFIX`], in pieces between which a comment may be split. They are not
/// yet safe to post: see [`publishable`].
pub fn paragraphs(answer: &Accepted) -> Vec<String> {
    let own =
        answer.entry.reply_text.as_deref().map(without_prefix).filter(|text| !text.is_empty());
    let mut paragraphs = match own {
        Some(text) => vec![format!("{text}{}", super::fences::closer(text))],
        None => from_fields(&answer.entry),
    };
    if answer.stands {
        paragraphs.insert(0, STANDS_NOTE.to_owned());
    }
    paragraphs.extend(answer.unchecked.then(|| UNCHECKED_NOTE.to_owned()));
    paragraphs
}

/// `text` after [`PREFIX`]: on its line, unless that would break the Markdown.
pub fn prefixed(text: &str) -> String {
    let after_number = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let opens_block = ["#", ">", "- ", "* ", "+ ", "|", "```", "~~~", "<"]
        .iter()
        .any(|mark| text.starts_with(mark))
        || (after_number.len() < text.len() && after_number.starts_with(['.', ')']));
    format!("{PREFIX}{}{text}", if opens_block { "\n\n" } else { " " })
}

/// `text` defused, and in at most `room` characters.
pub fn publishable(text: &str, audience: &[Login], room: usize) -> String {
    let mut safe = defuse(text, audience);
    let mut bytes = text.len().min(room.saturating_mul(4));
    // The cut comes before defusing, since it can turn code into prose.
    while length(&safe) > room && bytes > 0 {
        bytes = bytes.saturating_sub((length(&safe) - room).min(bytes / 2).max(bytes / 16 + 1));
        safe = format!("{}\n\n{CUT_NOTE}", defuse(prefix(text, bytes), audience));
    }
    safe
}

/// What [`paragraphs`] was made from, in a text that we posted.
pub fn own_words(posted: &str) -> &str {
    let text = without_prefix(posted.trim());
    text.strip_suffix(UNCHECKED_NOTE).unwrap_or(text).trim()
}

fn without_prefix(mut text: &str) -> &str {
    while let Some(rest) = ["**", "", "_"].iter().find_map(|emphasis| {
        let (start, rest) = text.strip_prefix(emphasis)?.split_at_checked(PREFIX.len())?;
        if start.eq_ignore_ascii_case(PREFIX) { rest.strip_prefix(emphasis) } else { None }
    }) {
        text = rest.trim_start_matches(':').trim_start();
    }
    text
}

fn from_fields(entry: &ResponseEntry) -> Vec<String> {
    // A short entry has one reason, which is said once.
    if let [only] = &entry.issues[..]
        && only.details.words() == Some(&entry.tracking_reason)
    {
        return vec![issue_item(only)];
    }
    let mut details = entry.details.clone();
    for words in [&mut details.action_taken, &mut details.reason] {
        words.take_if(|it| *it == entry.tracking_reason);
    }
    let category = entry.category.map(|it| format!("**Category**: {it}"));
    let facts: Vec<_> = category.into_iter().chain(labelled(&details)).collect();
    let opening = format!("{}: {}", verdict(entry.response), one_line(&entry.tracking_reason));
    [opening, facts.join("\n")].into_iter().chain(entry.issues.iter().map(issue_item)).collect()
}

fn issue_item(issue: &EntryIssue) -> String {
    let place = issue.file.as_ref().map(|file| match issue.lines {
        Some(lines) => inert::code(&format!("{file}:{lines}")),
        None => inert::code(file),
    });
    let name = place.or_else(|| issue.key.as_deref().map(inert::code));
    let description = issue.description.as_deref().map(inert::inline);
    let heading: Vec<_> =
        [verdict(issue.response)].into_iter().chain(name).chain(description).collect();
    let facts: String = labelled(&issue.details).map(|fact| format!("\n  - {fact}")).collect();
    format!("- {}{facts}", heading.join(" "))
}

fn labelled(details: &Details) -> impl Iterator<Item = String> {
    let paths = |paths: &[String]| {
        (!paths.is_empty())
            .then(|| paths.iter().map(|path| inert::code(path)).collect::<Vec<_>>().join(", "))
    };
    let facts = [
        ("Action", details.action_taken.clone()),
        ("Files Modified", paths(&details.files_modified)),
        ("Tests Added", paths(&details.tests_added)),
        ("Commit", details.commit.clone()),
        ("Verification", details.verification.clone()),
        ("Reason", details.reason.clone()),
        ("Tracked in", details.bead_id.clone()),
    ];
    facts
        .into_iter()
        .filter_map(|(label, value)| Some(format!("**{label}**: {}", one_line(&value?))))
}

fn verdict(response: ResponseType) -> String {
    let words = match response {
        ResponseType::Fixed => "Fixed",
        ResponseType::AlreadyImplemented => "Already implemented",
        ResponseType::Deferred => "Deferred",
        ResponseType::Acknowledged => "Acknowledged",
        ResponseType::NotDone => "Not done",
        ResponseType::Skipped | ResponseType::Accepted => "Skipped",
    };
    format!("{} **{words}**", RowStatus::of(response).icon())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_prefix_comes_exactly_once() {
        for text in ["Done.", "[AI responder] Done.", "**[AI Responder]**: [ai responder]\nDone."] {
            assert_eq!(prefixed(without_prefix(text)), "[AI responder] Done.");
        }
    }

    #[test]
    fn a_block_keeps_its_own_line() {
        assert_eq!(prefixed("```\ncode\n```"), "[AI responder]\n\n```\ncode\n```");
        assert_eq!(prefixed("3 tests added."), "[AI responder] 3 tests added.");
    }

    #[test]
    fn a_text_that_outgrows_its_room_is_cut_and_says_so() {
        for text in ["@a ".repeat(900), "語".repeat(5_000), format!("```\n{}", "x\n".repeat(900))]
        {
            let safe = publishable(&text, &[], 1_000);
            assert!((500..=1_000).contains(&length(&safe)), "{}", length(&safe));
            assert!(safe.ends_with(CUT_NOTE) && !safe.contains("@a"));
            assert_eq!(crate::responses::fences::closer(&safe), "");
        }
    }
}
