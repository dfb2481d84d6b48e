//! Takes secrets and personal data out of text, before it goes anywhere else.
//!
//! Each finder is one linear scan that reports byte ranges. Nothing is judged by looking random
//! alone, so commit hashes, checksums and versions stay as they are.

mod assignments;
mod personal;
mod tokens;

use std::borrow::Cow;
use std::ops::Range;

/// What stands where a secret stood.
pub const MASK: &str = "[redacted]";

type Spans = Vec<Range<usize>>;

/// The text with each secret replaced by [`MASK`].
pub fn redact(text: &str) -> Cow<'_, str> {
    let mut spans = Spans::new();
    tokens::private_keys(text, &mut spans);
    tokens::known_formats(text, &mut spans);
    assignments::named_secrets(text, &mut spans);
    assignments::url_passwords(text, &mut spans);
    personal::addresses(text, &mut spans);
    personal::numbers(text, &mut spans);
    if spans.is_empty() {
        return Cow::Borrowed(text);
    }

    spans.sort_by_key(|span| span.start);
    let mut clean = String::with_capacity(text.len());
    let mut done = 0;
    for span in spans {
        // A span that starts inside the one before only extends it.
        if let Some(kept) = text.get(done..span.start) {
            clean.push_str(kept);
            clean.push_str(MASK);
        }
        done = done.max(span.end);
    }
    clean.push_str(text.get(done..).unwrap_or_default());
    Cow::Owned(clean)
}

/// The longest stretches of bytes that belong, with their offsets. Only ASCII may belong.
fn runs(text: &str, belongs: fn(u8) -> bool) -> impl Iterator<Item = (usize, &str)> {
    let mut next = 0;
    text.as_bytes().chunk_by(move |a, b| belongs(*a) == belongs(*b)).filter_map(move |chunk| {
        let start = next;
        next += chunk.len();
        text.get(start..next)
            .filter(|_| chunk.first().copied().is_some_and(belongs))
            .map(|run| (start, run))
    })
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-')
}

/// The text on either side of a range.
fn around(text: &str, span: Range<usize>) -> (&str, &str) {
    (text.get(..span.start).unwrap_or_default(), text.get(span.end..).unwrap_or_default())
}

#[cfg(test)]
mod tests;
