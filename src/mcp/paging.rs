//! Cuts a tool's answer into pages that a client accepts. Joined, the pages are the whole answer.

use crate::error::{Error, Result};
use crate::text::digest;

/// Clients stop at 25,000 tokens, and we promise 20,000.
const PAGE_TOKENS: usize = 18_000;

/// The page at `cursor`, or the first, and the cursor of the next.
///
/// A cursor holds a digest of all that came before it. So if the answer has changed in what was
/// read, the reader learns of that, and skips nothing.
pub fn page<'a>(text: &'a str, cursor: Option<&str>) -> Result<(&'a str, Option<String>)> {
    let cursor_at = |at: usize| Some(format!("{at}-{}", digest(text.get(..at)?, 8)));
    let start = cursor.map_or(Some(0), |cursor| {
        let at = cursor.split('-').next()?.parse().ok()?;
        (cursor_at(at)? == cursor).then_some(at)
    });
    let changed = || {
        Error::Invalid(
            "The answer has changed since that page. Start again without `cursor`.".into(),
        )
    };
    let start = start.ok_or_else(changed)?;
    let rest = &text[start..];
    // We have no tokenizer. Words take at most a token for three letters, and all else one a byte.
    let mut thirds = 0;
    let full = rest.bytes().position(|byte| {
        thirds += if byte.is_ascii_lowercase() || byte == b' ' { 1 } else { 3 };
        thirds > 3 * PAGE_TOKENS
    });
    let Some(full) = full else { return Ok((rest, None)) };
    let most = &rest[..rest.floor_char_boundary(full)];
    let mut ends = ["</review_comment>\n", "\n", "},"]
        .into_iter()
        .filter_map(|end| Some(most.rfind(end)? + end.len()));
    let end = ends.find(|&end| end > full / 2).unwrap_or(most.len());
    Ok((&rest[..end], cursor_at(start + end)))
}
