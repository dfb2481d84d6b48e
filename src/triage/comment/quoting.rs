//! Lays out other people's words: prose as prose and code as code, all of it inert.

use crate::text::inert;
use crate::text::shorten;

const MAX_BLOCK_CHARS: usize = 1_200;
const MAX_LINE_CHARS: usize = 200;

/// Words that fit on a line of ours.
pub fn line(text: &str) -> String {
    inert::inline(&shorten(&without_fences(text), MAX_LINE_CHARS))
}

pub fn is_one_line(text: &str) -> bool {
    !text.trim().contains('\n') && text.chars().count() <= MAX_LINE_CHARS
}

/// Output or settings, as one block of code.
pub fn code(text: &str) -> String {
    let text = without_fences(text);
    let span = text.strip_prefix('`').and_then(|rest| rest.strip_suffix('`'));
    let bare = span.filter(|inner| !inner.contains('`')).unwrap_or(&text);
    inert::fenced("text", &shorten(bare, MAX_BLOCK_CHARS))
}

/// Prose that may hold lists and blocks of code, as a quote.
pub fn block(text: &str) -> String {
    let text = shorten(text.trim(), MAX_BLOCK_CHARS);
    let mut parts = Vec::new();
    let mut lines = text.lines();
    while let Some(line) = lines.next() {
        if is_fence(line) {
            let code: Vec<_> = lines.by_ref().take_while(|line| !is_fence(line)).collect();
            parts.push(inert::fenced("text", &code.join("\n")));
        } else {
            let (marker, words) = split_list_marker(line.trim());
            parts.push(format!("{marker}{}", inert::inline(words)));
        }
    }
    parts.dedup_by(|one, other| one.is_empty() && other.is_empty());
    let quoted = parts.iter().flat_map(|part| part.split('\n')).map(|line| format!("> {line}"));
    quoted.map(|line| line.trim_end().to_owned()).collect::<Vec<_>>().join("\n")
}

fn is_fence(line: &str) -> bool {
    let line = line.trim();
    line.starts_with("~~~")
        || line.strip_prefix("```").is_some_and(|rest| !rest.trim_start_matches('`').contains('`'))
}

fn without_fences(text: &str) -> String {
    text.lines().filter(|line| !is_fence(line)).collect::<Vec<_>>().join("\n")
}

fn split_list_marker(line: &str) -> (&str, &str) {
    let after_digits = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let markers: &[&str] = match line.len() - after_digits.len() {
        0 => &["- ", "* "],
        1 | 2 => &[". ", ") "],
        _ => &[],
    };
    let words = markers.iter().find_map(|marker| after_digits.strip_prefix(marker)).unwrap_or(line);
    line.split_at(line.len() - words.len())
}
