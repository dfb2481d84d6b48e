//! The ways in which bots name a file and its lines.

use percent_encoding::percent_decode_str;
use url::Url;

use super::inline::split_at;
use crate::review::Lines;
use crate::text::markup::code_spans;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct FileLines {
    pub file: String,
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
    lines.contains('-').then_some((Lines::parse(lines)?, rest.trim_ascii_start()))
}

/// Reads `src/a.rs:4-7`, `src/a.rs#L4-L7` or `src/a.rs`, in backticks or not.
pub fn path_and_lines(text: &str) -> Option<FileLines> {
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
pub fn blob_link(link: &str) -> Option<FileLines> {
    let url = Url::parse(link.starts_with("http").then_some(link)?).ok()?;
    let (_commit, path) = split_at(url.path(), "/blob/")?.1.split_once('/')?;
    let file = percent_decode_str(path.trim_end_matches('/')).decode_utf8_lossy().into_owned();
    Some(FileLines { file, lines: url.fragment().and_then(Lines::parse) })
}

/// The first file that a line names in a code span or a link, with its lines if any has them.
pub fn named_in(line: &str) -> Option<FileLines> {
    // Without lines or a folder, only these tell a file from `object.method`.
    const EXTENSIONS: &str =
        "c cpp cs css go h html java js json md php py rb rs sh sql toml ts tsx yml";
    let is_file = |it: &FileLines| {
        let extension = it.file.rsplit('.').next().unwrap_or_default();
        let is_known = EXTENSIONS.split(' ').any(|known| known == extension);
        is_path(&it.file) && (it.lines.is_some() || is_known)
    };
    let spans = code_spans(line).filter_map(path_and_lines).filter(is_file);
    let links = line.split([' ', '(', ')']).filter_map(blob_link);
    spans.chain(links).min_by_key(|it| it.lines.is_none())
}

/// Reads the opening of an agent prompt: ``In `@src/a.rs` around lines 4 - 7, …``. It may be
/// wrapped anywhere, even inside the range.
pub fn in_agent_prompt(prompt: &str) -> Option<FileLines> {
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
    is_named.then(|| FileLines { file, lines: Lines::parse(range) })
}
