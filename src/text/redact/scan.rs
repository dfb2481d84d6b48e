//! What the finders share.

use std::ops::Range;

use crate::text::pattern::Pattern;

/// What stands where a secret stood.
pub const MASK: &str = "[redacted]";

pub struct Secret {
    pub span: Range<usize>,
    /// It can hardly be anything else.
    pub is_credential: bool,
}

/// The text on either side of a range.
pub fn around(text: &str, span: Range<usize>) -> (&str, &str) {
    (text.get(..span.start).unwrap_or_default(), text.get(span.end..).unwrap_or_default())
}

/// Where the first group that took part matched, or else the whole pattern.
pub fn capture(pattern: &Pattern, text: &str) -> Option<Range<usize>> {
    let groups = pattern.regex().captures(text)?;
    groups.iter().skip(1).flatten().next().or(groups.get(0)).map(|group| group.range())
}

/// `span` of a text that itself starts at `offset`.
pub fn shifted(span: Range<usize>, offset: usize) -> Range<usize> {
    span.start + offset..span.end + offset
}

/// The items of a list, or the arguments of a call, from `start` on and with their quotes. Each is
/// one word or a string. Commas part them, and between two strings a space or a bracket does too.
pub fn items(text: &str, start: usize) -> Vec<Range<usize>> {
    const QUOTES: [char; 2] = ['"', '\''];
    const MAX_ITEMS: usize = 100;
    let (mut items, mut rest) = (Vec::new(), around(text, start..start).1.trim_start());
    while items.len() < MAX_ITEMS {
        let length = match rest.chars().next().filter(|first| QUOTES.contains(first)) {
            Some(quote) => rest[1..]
                .find([quote, '\n'])
                .map(|end| end + 2)
                .filter(|end| rest[..*end].ends_with(quote)),
            None => rest.find(|c: char| c.is_whitespace() || ",()[]".contains(c)),
        };
        let Some(length @ 1..) = length else { break };
        let begin = text.len() - rest.len();
        items.push(begin..begin + length);
        let (item, after) = rest.split_at(length);
        rest = after.trim_start_matches(|c: char| c.is_whitespace() || ",[".contains(c));
        let gap = &after[..after.len() - rest.len()];
        let are_strings = item.starts_with(QUOTES) && rest.starts_with(QUOTES);
        if !(gap.contains(',') || are_strings && !gap.is_empty()) {
            break;
        }
    }
    items
}

/// Up to the first line break.
pub fn first_line(text: &str) -> &str {
    text.split(['\r', '\n']).next().unwrap_or_default()
}
