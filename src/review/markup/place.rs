//! The ways in which bots name a file and its lines.

use std::borrow::Cow;

use super::inline::split_at;
use crate::review::Lines;

#[derive(Debug, Clone, PartialEq)]
pub struct FileLines<'a> {
    pub file: Cow<'a, str>,
    pub lines: Option<Lines>,
}

/// Reads `` `10-12`: rest ``, with or without `Line range hint` in front.
pub fn locator(line: &str) -> Option<(Lines, &str)> {
    let inside = match line.as_bytes() {
        [b'`', ..] => &line[1..],
        [b'L', ..] => line.strip_prefix("Line range hint `")?,
        _ => return None,
    };
    if !inside.starts_with(|c: char| c.is_ascii_digit() || c == 'L') {
        return None;
    }
    let (lines, rest) = inside.split_once('`')?;
    let rest = if rest.is_empty() { rest } else { rest.strip_prefix([':', '：'])? };
    Some((Lines::parse(lines)?, rest.trim_ascii_start()))
}

/// Reads `10-12: rest`, which is also how linters' output looks.
pub fn bare_locator(line: &str) -> Option<(Lines, &str)> {
    if !line.starts_with(|c: char| c.is_ascii_digit()) {
        return None;
    }
    let (lines, rest) = line.split_once(':')?;
    Some((Lines::parse(lines).filter(|_| lines.contains('-'))?, rest.trim_ascii_start()))
}

/// Reads `src/a.rs:4-7`, `src/a.rs#L4-L7` or `src/a.rs`, in backticks or not.
pub fn path_and_lines(text: &str) -> Option<FileLines<'_>> {
    let text = text.strip_prefix('`').and_then(|it| it.strip_suffix('`')).unwrap_or(text);
    let with_lines = text
        .rsplit_once([':', '#'])
        .and_then(|(file, lines)| Some((file, Some(Lines::parse(lines)?))));
    let (file, lines) = with_lines.unwrap_or((text, None));
    let is_place = (lines.is_some() || is_path(file)) && !file.is_empty() && !file.contains('`');
    is_place.then(|| FileLines { file: file.into(), lines })
}

/// Whether text by itself looks like a path rather than a phrase.
pub fn is_path(text: &str) -> bool {
    let has_extension = text.rsplit_once('.').is_some_and(|(_, extension)| {
        !extension.is_empty() && extension.bytes().all(|byte| byte.is_ascii_alphanumeric())
    });
    (has_extension || text.is_ascii() && text.contains('/')) && !text.contains([' ', '`'])
}

/// Reads a link to `https://HOST/OWNER/REPO/blob/COMMIT/PATH#L4-L7`.
pub fn blob_link(url: &str) -> Option<FileLines<'_>> {
    let (_, after) = split_at(url.strip_prefix("http")?, "/blob/")?;
    let (_commit, path) = after.split_once('/')?;
    let (path, fragment) = path.split_once('#').unwrap_or((path, ""));
    let path = path.split('?').next().filter(|path| !path.is_empty())?;
    let file = percent_encoding::percent_decode_str(path).decode_utf8_lossy();
    Some(FileLines { file, lines: Lines::parse(fragment) })
}

/// Reads the opening of an agent prompt: ``In `@src/a.rs` around lines 4 - 7, …``. It may be
/// wrapped anywhere, even inside the range.
pub fn in_agent_prompt(prompt: &str) -> Option<FileLines<'static>> {
    const OPENING_WORDS: usize = 16;
    if !prompt.starts_with("In") && !prompt.starts_with("Review") {
        return None;
    }
    let words = crate::text::prefix(prompt, 600).split_ascii_whitespace().take(OPENING_WORDS);
    let opening = words.collect::<Vec<_>>().join(" ");
    let rest = ["In ", "Review comment at "].iter().find_map(|it| opening.strip_prefix(it))?;
    let (file, after) = [" around line", " at line", " on line", " line"]
        .iter()
        .filter_map(|words| split_at(rest, words))
        .min_by_key(|(file, _)| file.len())
        .or_else(|| Some((rest.split_once([',', ':'])?.0, "")))?;
    let file = file.trim_matches(['`', ',']);
    let is_named = file.starts_with('@') || is_path(file);
    let range = after.trim_start_matches('s').replacen(" to ", "-", 1);
    let range = range.split(|c: char| !c.is_ascii_digit() && !" -–".contains(c)).next()?;
    let file = file.strip_prefix('@').unwrap_or(file).to_owned();
    is_named.then(|| FileLines { file: file.into(), lines: Lines::parse(range) })
}
