//! Recognises a heading or a `key: value` line, in any markup.

use super::topic::{Topic, topic};
use crate::repository::taxonomy::Field;
use crate::text::diagnostics::{is_error_line, is_frame};
use crate::text::lines::{Line, Style};
use crate::text::markup::list_item;
use crate::text::phrases::template::PLAIN_HEADINGS;
use crate::text::words::fold;

const MAX_LABEL_BYTES: usize = 400;
const MAX_LABELS_IN_LINE: usize = 6;

pub(super) enum Caption<'a> {
    /// Opens a section, perhaps with its first line.
    Heading(&'a str, &'a str),
    /// `key: value`, which leaves the section around it open.
    Pair(&'a str, &'a str),
}

pub(super) fn label<'a>(line: Line<'a>, next: Option<&Line>) -> Option<Caption<'a>> {
    let text = line.text.trim_start();
    if line.style != Style::Prose {
        let is_printed = line.style == Style::Code && !is_frame(text) && !text.starts_with('#');
        return if is_printed { pair(text) } else { None };
    }
    let hashed = text
        .strip_prefix('#')
        .map(|it| it.trim_start_matches('#'))
        .filter(|it| it.starts_with(' '));
    let summary = || text.split_once("<summary>")?.1.split("</summary>").next();
    let is_rule = |it: &Line| {
        !it.opens_block && it.text.len() >= 3 && it.text.bytes().all(|b| b"-=".contains(&b))
    };
    let underlined =
        || next.filter(|it| is_rule(it) && line.opens_block && text.len() < 60).map(|_| text);
    if let Some(name) =
        hashed.or_else(summary).or_else(underlined).filter(|it| it.len() <= MAX_LABEL_BYTES)
    {
        return Some(match pair(name) {
            Some(Caption::Pair(name, value)) if topic(name).is_some() => {
                Caption::Heading(name, value)
            }
            _ => Caption::Heading(bare(name), ""),
        });
    }
    let bullet = list_item(text).filter(|(number, _)| number.is_none()).map(|(_, item)| item);
    let bold = bullet.unwrap_or(text).strip_prefix("**").and_then(|it| it.split_once("**"));
    match bold.filter(|(name, _)| name.len() <= MAX_LABEL_BYTES) {
        Some((name, rest)) if bullet.is_none() && bare(rest).is_empty() && !name.contains(": ") => {
            Some(Caption::Heading(bare(name), ""))
        }
        Some((name, rest)) if name.ends_with([':', '?']) || rest.starts_with(':') => {
            Some(Caption::Pair(bare(name), rest.trim_start_matches([':', ' '])))
        }
        _ if is_error_line(text) => None,
        _ => pair(bullet.unwrap_or(text)).or_else(|| plain_heading(line)),
    }
}

/// Cuts "Version 2.4.1. Steps: export a sheet" where a label starts in the middle of the line.
pub(super) fn split_at_labels(line: Line<'_>) -> Vec<Line<'_>> {
    let mut parts = Vec::new();
    let mut start = 0;
    let is_told = line.style == Style::Prose && !line.text.contains(['`', '"', '|']);
    let most = if is_told { MAX_LABELS_IN_LINE } else { 0 };
    for (colon, _) in line.text.match_indices(": ").take(most) {
        let Some(stop) =
            [". ", ", ", "; "].iter().filter_map(|it| line.text[..colon].rfind(it)).max()
        else {
            continue;
        };
        let (before, name) =
            (line.text.get(start..=stop).unwrap_or_default(), &line.text[stop + 2..colon]);
        // "Error:" is a part of the message that follows it.
        let is_label = name.split(' ').count() <= 3
            && topic(name).and_then(Topic::field).is_some_and(|it| it != Field::ErrorMessage);
        let is_item = list_item(line.text).is_some()
            || before.matches('(').count() > before.matches(')').count();
        if is_label && !before.is_empty() && !is_item && !is_error_line(before) {
            parts.push(before.trim_end_matches([',', ';']));
            start = stop + 2;
        }
    }
    parts.push(&line.text[start..]);
    let part = |(index, text)| Line { text, opens_block: line.opens_block && index == 0, ..line };
    parts.into_iter().filter(|it| !it.is_empty()).enumerate().map(part).collect()
}

/// "Steps to reproduce" on a line of its own, with no markup at all.
fn plain_heading(line: Line<'_>) -> Option<Caption<'_>> {
    (line.text.len() < 30 && PLAIN_HEADINGS.lists(&fold(line.text)))
        .then_some(Caption::Heading(line.text, ""))
}

fn pair(text: &str) -> Option<Caption<'_>> {
    let cells = text.strip_prefix('|').and_then(|row| row.trim_end_matches('|').split_once('|'));
    let split = || {
        let signs =
            [": ", "：", " => ", ":\t"].into_iter().filter_map(|sign| text.split_once(sign));
        signs
            .min_by_key(|(key, _)| key.len())
            .or_else(|| text.strip_suffix([':', '>']).map(|key| (key, "")))
    };
    let (key, value) = cells.or_else(split)?;
    // A hint in brackets can be long, and can hold anything.
    let hinted =
        key.split_once(" (").filter(|(_, hint)| !hint.contains(") ") && !hint.contains("),"));
    let name = bare(hinted.map_or(key, |(name, _)| name));
    let is_key = (1..=if name.ends_with('?') { 120 } else { 60 }).contains(&name.len())
        && !name.contains(". ")
        && list_item(name).is_none();
    (is_key && (text.ends_with(':') || !value.is_empty() || text.ends_with("=>")))
        .then(|| Caption::Pair(name, value.trim()))
}

fn bare(name: &str) -> &str {
    name.trim_matches(|c: char| c.is_whitespace() || "*_:#=：".contains(c))
}
