//! What the finders share.

use std::ops::Range;

/// What stands where a secret stood.
pub const MASK: &str = "[redacted]";

pub type Spans = Vec<Range<usize>>;

/// The longest stretches of bytes that belong, with their offsets. Only ASCII may belong.
pub fn runs(text: &str, belongs: fn(u8) -> bool) -> impl Iterator<Item = (usize, &str)> {
    let mut next = 0;
    text.as_bytes().chunk_by(move |a, b| belongs(*a) == belongs(*b)).filter_map(move |chunk| {
        let start = next;
        next += chunk.len();
        text.get(start..next)
            .filter(|_| chunk.first().copied().is_some_and(belongs))
            .map(|run| (start, run))
    })
}

pub fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-')
}

/// The text on either side of a range.
pub fn around(text: &str, span: Range<usize>) -> (&str, &str) {
    (text.get(..span.start).unwrap_or_default(), text.get(span.end..).unwrap_or_default())
}
