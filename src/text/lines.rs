//! Cuts a body into lines of prose, code and quotation, without its hidden comments.
//!
//! This goes by lines and not by a Markdown parser, because reports are full of unfenced logs
//! and unclosed fences, which a parser reads as the renderer does and not as the writer meant.

use super::diagnostics::is_frame;
use super::fence::Fence;
use super::mail::attribution_lines;
use super::markup::{item_text, list_item};
use super::phrases::markup::CODE_OPENINGS;
use super::prefix;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Style {
    Prose,
    Code,
    Quoted,
}

/// A line that is not blank.
#[derive(Debug, Clone, Copy)]
pub struct Line<'a> {
    pub text: &'a str,
    pub style: Style,
    /// Whether a paragraph or a fenced block starts here.
    pub opens_block: bool,
}

/// Of a longer text we read the start, and the end, where a form asks for the version.
pub const MAX_READ_BYTES: usize = 24 << 10;
const END_BYTES: usize = 8 << 10;

pub fn lines(body: &str) -> Vec<Line<'_>> {
    let raw = within_limit(body.trim_start_matches('\u{feff}'));
    let last_fence = raw.iter().rposition(|it| it.contains("```") || it.contains("~~~"));
    let mut reader = Reader { opens_block: true, ..Reader::default() };
    let mut attributed = 0;
    for (index, text) in raw.iter().enumerate() {
        // A fence that nothing closes ends at the form's next heading.
        if text.starts_with("### ") && last_fence.is_some_and(|last| last < index) {
            reader.fence = None;
        }
        if let Some(fence) = reader.fence {
            reader.fenced(text, fence);
            continue;
        }
        attributed = attributed.max(index + attribution_lines(&raw[index..]).unwrap_or(0));
        if index >= attributed {
            reader.open(text);
        }
    }
    reader.lines
}

/// The lines that the writer typed as prose: no code, quotation or hidden comment.
pub fn prose(body: &str) -> impl Iterator<Item = &str> {
    lines(body).into_iter().filter(|line| line.style == Style::Prose).map(|line| line.text)
}

pub fn is_quoted(line: &str) -> bool {
    item_text(line).starts_with('>')
}

/// The lines that are read. Of the middle that is left out, fences stay, so that code ends where
/// it should.
fn within_limit(body: &str) -> Vec<&str> {
    let end = body.len().saturating_sub(END_BYTES);
    let (mut at, mut room) = (0, MAX_READ_BYTES - END_BYTES);
    let mut kept = Vec::new();
    for line in body.split('\n') {
        let is_cut = body.len() > MAX_READ_BYTES && at < end;
        let text = if is_cut { prefix(line, room) } else { line };
        room = room.saturating_sub(line.len() + 1);
        at += line.len() + 1;
        if !text.is_empty() || line.is_empty() && !(is_cut && room == 0) {
            kept.push(text.trim_end());
        } else if let Some(fence) = Fence::read(line).filter(Fence::can_open) {
            kept.push(fence.run);
        }
    }
    kept
}

#[derive(Default)]
struct Reader<'a> {
    lines: Vec<Line<'a>>,
    fence: Option<&'a str>,
    in_comment: bool,
    opens_block: bool,
}

impl<'a> Reader<'a> {
    fn fenced(&mut self, text: &'a str, fence: &str) {
        let closes = text.ends_with(fence);
        self.push(if closes { text.trim_end_matches(['`', '~']) } else { text }, Style::Code);
        if closes {
            self.fence = None;
            self.opens_block = true;
        }
    }

    fn open(&mut self, mut text: &'a str) {
        if !self.in_comment {
            self.opens_block |= text.is_empty();
            if let Some(Fence { run, info, .. }) = Fence::read(text).filter(Fence::can_open) {
                self.fence = Some(run);
                self.opens_block = true;
                // Not a language's name, but the first line of the paste.
                return self.push(if info.contains(' ') { info } else { "" }, Style::Code);
            }
        }
        loop {
            if self.in_comment {
                let Some((_, rest)) = text.split_once("-->") else { return };
                (text, self.in_comment) = (rest.trim_start(), false);
            }
            match text.split_once("<!--").filter(|(before, _)| before.matches('`').count() % 2 == 0)
            {
                Some((before, rest)) => {
                    self.unfenced(before.trim_end());
                    (text, self.in_comment) = (rest, true);
                }
                None => return self.unfenced(text),
            }
        }
    }

    fn unfenced(&mut self, text: &'a str) {
        let trimmed = text.trim_start();
        let previous = self.lines.last();
        let is_indented =
            (text.starts_with("    ") || text.starts_with('\t')) && list_item(trimmed).is_none();
        let follows_code = previous.is_some_and(|it| it.style == Style::Code);
        let follows_item = previous.is_some_and(|it| list_item(it.text).is_some());
        let opens_code = self.opens_block && !follows_item;
        if looks_like_code(trimmed) || (is_indented && (follows_code || opens_code)) {
            self.push(text, Style::Code);
        } else if is_quoted(trimmed) {
            self.push(item_text(trimmed).trim_start_matches(['>', ' ']), Style::Quoted);
        } else {
            self.push(trimmed, Style::Prose);
        }
    }

    fn push(&mut self, text: &'a str, style: Style) {
        if !text.trim().is_empty() {
            let opens_block = std::mem::take(&mut self.opens_block);
            self.lines.push(Line { text, style, opens_block });
        }
    }
}

fn looks_like_code(text: &str) -> bool {
    let ends_like_code = text.ends_with(['{', '}']) || text.ends_with(");");
    ends_like_code || CODE_OPENINGS.any_starts(text) || is_frame(text)
}
