//! Finds the shell command in a line.

use crate::text::lines::{Line, Style};
use crate::text::markup::{code_spans, list_item};
use crate::text::phrases::kind::{ENGLISH, FAILURES};
use crate::text::phrases::shell::{NO_TASKS, TASKS, TOOLS};
use crate::text::words::Words;

const MAX_WORDS: usize = 100;

/// A shell command: after a prompt, or starting with a well-known tool.
pub fn command(line: Line<'_>) -> Option<&str> {
    let starts_with_tool = |text: &&str| {
        let mut words = text.split_whitespace();
        let tool = words.next().unwrap_or_default();
        let is_output = words.next().is_some_and(|next| {
            next.starts_with(|c: char| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '=')
        });
        (tool.starts_with("./") || (tool.len() < 12 && TOOLS.lists(tool))) && !is_output
    };
    let text = line.text.trim();
    let text = list_item(text).map_or(text, |(_, item)| item);
    let has_flag = text.contains(" -") || text.split(' ').count() <= 3 && text.contains(' ');
    let whole = Some(text)
        .filter(|_| line.style != Style::Prose || has_flag || text.starts_with("./"))
        .filter(|it| starts_with_tool(it) || is_invocation(it));
    // In a sentence, the command ends where the talk goes on.
    let whole = whole.and_then(|text| match line.style {
        Style::Prose => [" on ", " and ", " but ", " gives ", " fails", ", "]
            .iter()
            .try_fold(text, |text, it| text.split(it).next()),
        _ => Some(text),
    });
    text.strip_prefix("$ ")
        .or_else(|| text.strip_prefix('$').filter(starts_with_tool))
        .or(whole)
        .or_else(|| code_spans(text).find(starts_with_tool))
        .or_else(|| code_spans(text).find(|span| span.starts_with("-D")))
        .or_else(|| named_in_prose(text).filter(|_| line.style == Style::Prose))
}

/// The tool and its task in "npm install fails", or "when I run cargo build".
fn named_in_prose(text: &str) -> Option<&str> {
    let starts = [0].into_iter().chain(text.match_indices(' ').map(|(at, _)| at + 1));
    starts.take(MAX_WORDS).find_map(|start| {
        let rest = text.get(start..)?;
        let mut words = rest.split(' ').map(|word| word.trim_end_matches(['.', ',', ':']));
        let (tool, task) = (words.next()?, words.next()?);
        let script = words.next().filter(|_| task == "run");
        let length = tool.len() + 1 + task.len() + script.map_or(0, |it| 1 + it.len());
        let is_command = TASKS.lists(task) && TOOLS.lists(tool) && !NO_TASKS.lists(tool);
        rest.get(..length).filter(|_| is_command && rest.get(tool.len()..=tool.len()) == Some(" "))
    })
}

/// `tool --flag value`, with no talk around it.
fn is_invocation(text: &str) -> bool {
    let is_flag =
        |word: &str| word.strip_prefix("--").is_some_and(|it| it.starts_with(char::is_lowercase));
    text.starts_with(|c: char| c.is_ascii_lowercase())
        && text.split(' ').take(3).any(is_flag)
        && ![ENGLISH, FAILURES].into_iter().any(|it| Words::of(text).has(it))
}
