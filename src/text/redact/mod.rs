//! Takes secrets and personal data out of text, before it goes anywhere else.
//!
//! Each finder is one linear scan that reports byte ranges. Nothing is judged by looking random
//! alone, so commit hashes, checksums and versions stay as they are.

mod assignments;
mod personal;
mod scan;
mod tokens;

use std::borrow::Cow;

pub use self::scan::MASK;
use self::scan::Spans;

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

#[cfg(test)]
mod tests;
