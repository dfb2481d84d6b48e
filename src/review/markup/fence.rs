//! Finds where a code block was meant to end.
//!
//! A patch to a Markdown file has context lines, a space and a fence, that CommonMark takes for
//! the closer. So a closer must have its opener's indent; and when none turns up, the block
//! ends where the structure around it shows through.

use std::borrow::Cow;

use memchr::memchr;

use super::line::{line_at, lines, unquote};
use super::place;
use crate::text::fence::Fence;

#[derive(Debug, Clone, PartialEq)]
pub struct FencedCode<'a> {
    /// The run of backticks or tildes that opened the block.
    pub fence: &'a str,
    pub language: &'a str,
    /// Whether a closing fence was found.
    pub is_closed: bool,
    /// The lines between the fences, as written.
    pub(super) raw: &'a str,
    depth: usize,
    indent: usize,
}

/// How far to trust a code block that seems to hold the markup of findings.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Fences {
    /// It is code, if it closes as it should.
    Trust,
    /// It was left open: the markup ends it. For a second try after findings came up short.
    Doubt,
}

impl<'a> FencedCode<'a> {
    /// The code itself: without the quote marks and indent of its fence, and with plain line ends.
    pub fn content(&self) -> Cow<'a, str> {
        let raw = self.raw.strip_suffix('\n').unwrap_or(self.raw);
        if self.depth == 0 && self.indent == 0 && memchr(b'\r', raw.as_bytes()).is_none() {
            return raw.into();
        }
        let mut content = String::with_capacity(raw.len());
        for line in lines(self.raw) {
            let (line, _) = unquote(line, self.depth);
            let spaces = line.bytes().take(self.indent).take_while(|&byte| byte == b' ').count();
            content.push_str(&line[spaces..]);
            content.push('\n');
        }
        content.pop();
        content.into()
    }

    pub fn markdown(&self) -> String {
        [self.fence, self.language, "\n", &self.content(), "\n", self.fence].concat()
    }
}

pub struct FenceEnd {
    /// Where the code stops.
    pub content: usize,
    /// Where the scan goes on.
    pub resume: usize,
    pub is_closed: bool,
}

/// The block that `line` opens, as yet without content.
pub fn opener(line: &str, depth: usize) -> Option<FencedCode<'_>> {
    let Fence { run, info, indent } = Fence::read(line).filter(Fence::can_open)?;
    let language = info.split_ascii_whitespace().next().unwrap_or_default();
    Some(FencedCode { fence: run, language, is_closed: false, raw: "", depth, indent })
}

/// Reads on from `start`, the line after the opener. What is read in vain comes off `lookahead`;
/// with none left, the first thing that could end the block does.
pub fn find_end(
    body: &str,
    start: usize,
    code: &FencedCode<'_>,
    fences: Fences,
    lookahead: &mut usize,
) -> FenceEnd {
    let is_hasty = *lookahead == 0;
    // The best end so far, should no proper closer come.
    let mut fallback: Option<FenceEnd> = None;
    let mut passed_structure = false;
    let mut previous = "";
    let mut at = start;
    while at < body.len() {
        let (raw, next) = line_at(body, at);
        let (line, depth) = unquote(raw, code.depth);
        let closed_here = FenceEnd { content: at, resume: next, is_closed: true };
        if let Some(fence) = Fence::read(line).filter(|it| it.run.starts_with(code.fence)) {
            let is_aligned = fence.indent == code.indent;
            let following = unquote(line_at(body, next).0, code.depth).0;
            if passed_structure && is_aligned && opens(fence, previous, following) {
                break;
            }
            if is_aligned && fence.info.starts_with("</") {
                let resume = at + raw.trim_ascii_end().len() - fence.info.len();
                return FenceEnd { resume, ..closed_here };
            }
            if fence.info.is_empty() && (is_aligned || is_hasty) {
                return closed_here;
            }
            if fence.info.is_empty() && !passed_structure {
                fallback = Some(closed_here);
            }
        } else if !passed_structure
            && (is_structure(line) || depth < code.depth && line.starts_with('<'))
        {
            passed_structure = true;
            fallback.get_or_insert(FenceEnd { content: at, resume: at, is_closed: false });
            let is_stray = code.language.is_empty() && is_blank(body, start, at);
            if is_hasty || is_stray && line.starts_with("</") || fences == Fences::Doubt {
                break;
            }
        }
        previous = line;
        at = next;
    }
    let end = fallback.unwrap_or(FenceEnd { content: at, resume: at, is_closed: false });
    *lookahead = lookahead.saturating_sub(at.saturating_sub(end.resume));
    end
}

/// Whether a fence looks like the start of another block: a closer hugs the code above it, and an
/// opener the code below.
fn opens(fence: Fence<'_>, previous: &str, following: &str) -> bool {
    let (previous, following) = (previous.trim_ascii(), following.trim_ascii());
    if !fence.info.is_empty() {
        return !fence.info.starts_with("</");
    }
    let is_introduced =
        previous.is_empty() || previous.ends_with(':') || previous.ends_with("</summary>");
    is_introduced && !following.is_empty() && !following.starts_with('<')
}

/// Whether a line, at the margin, is of the markup around findings.
fn is_structure(line: &str) -> bool {
    match line.as_bytes().first() {
        Some(b'<') => ["</details>", "</blockquote>", "<details>", "</dd>", "<!-- This is an auto"]
            .iter()
            .any(|tag| line.starts_with(tag)),
        Some(b'`' | b'L') => place::locator(line).is_some(),
        _ => false,
    }
}

fn is_blank(body: &str, from: usize, to: usize) -> bool {
    let between = body.get(from..to).unwrap_or_default();
    between.bytes().all(|byte| byte == b'>' || byte.is_ascii_whitespace())
}
