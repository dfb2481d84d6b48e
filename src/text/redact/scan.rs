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

/// The items of the list or the call whose bracket ends at `start`, with their quotes. It stops at
/// the first that is neither one word nor a string.
pub fn items(text: &str, mut start: usize) -> Vec<Range<usize>> {
    let mut items = Vec::new();
    loop {
        let rest = text.get(start..).unwrap_or_default().trim_start();
        let length = match rest.chars().next() {
            Some(quote @ ('"' | '\'')) => {
                let end =
                    rest[1..].find([quote, '\n']).filter(|end| rest[1 + end..].starts_with(quote));
                end.map(|end| end + 2)
            }
            _ => rest.find(|c: char| c.is_whitespace() || ",()[]".contains(c)),
        };
        let Some(length @ 1..) = length else { return items };
        let begin = text.len() - rest.len();
        items.push(begin..begin + length);
        let Some(next) = rest[length..].trim_start().strip_prefix(',') else { return items };
        start = text.len() - next.len();
    }
}

/// Up to the first line break.
pub fn first_line(text: &str) -> &str {
    text.split(['\r', '\n']).next().unwrap_or_default()
}

/// The longest end of at most `max_bytes` that starts between two characters.
pub fn suffix(text: &str, max_bytes: usize) -> &str {
    &text[text.ceil_char_boundary(text.len().saturating_sub(max_bytes))..]
}
