//! Cuts a body into lines, code blocks, hidden comments and the edges of `<details>` blocks.

use memchr::memchr;

use super::fence::{self, FencedCode, Fences};
use super::line::{line_at, unquote};

/// Tokens, each with the offset of its line.
pub type Scanned<'a> = [(usize, Markup<'a>)];

#[derive(Debug, Clone, PartialEq)]
pub enum Markup<'a> {
    Line(ScannedLine<'a>),
    Code(FencedCode<'a>),
    /// The inside of an HTML comment that stands by itself.
    Hidden(&'a str),
    /// `<details><summary>`. Bots add a `<blockquote>` to the blocks that hold findings.
    Open {
        summary: &'a str,
        blockquote: bool,
        depth: usize,
    },
    /// `</details>`, after a `</blockquote>` or not.
    Close {
        blockquote: bool,
    },
}

impl<'a> Markup<'a> {
    pub fn is_blank(&self) -> bool {
        matches!(self, Self::Line(line) if line.text.is_empty())
    }

    /// The text of a line that has any.
    pub fn text(&self) -> Option<&'a str> {
        match self {
            Self::Line(line) if !line.text.is_empty() => Some(line.text),
            _ => None,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ScannedLine<'a> {
    /// As written, without its line ending.
    pub raw: &'a str,
    /// Without quote marks and the space around it.
    pub text: &'a str,
    /// How many quotes it is in.
    pub depth: usize,
}

/// The tokens of `body`, each with the offset of its line.
pub fn scan(body: &str, fences: Fences) -> Vec<(usize, Markup<'_>)> {
    scan_without(&LAYOUT_TAGS, body, fences)
}

/// For a text in no bot's layout, in which a `<div>` is more likely the subject than markup.
pub fn scan_prose(body: &str) -> Vec<(usize, Markup<'_>)> {
    scan_without(&[], body, Fences::Trust)
}

fn scan_without<'a>(
    layout_tags: &'a [&str],
    body: &'a str,
    fences: Fences,
) -> Vec<(usize, Markup<'a>)> {
    let mut scanner = Scanner {
        body,
        fences,
        layout_tags,
        at: 0,
        line_start: 0,
        tokens: Vec::with_capacity(body.len() / 48),
        lookahead: body.len().saturating_mul(8),
        in_details_tag: false,
        left_blockquote: false,
    };
    while scanner.at < body.len() {
        scanner.step();
    }
    scanner.tokens
}

struct Scanner<'a> {
    body: &'a str,
    fences: Fences,
    layout_tags: &'a [&'a str],
    at: usize,
    line_start: usize,
    tokens: Vec<(usize, Markup<'a>)>,
    /// The bytes that may still be read in vain, in search of an end that never comes. This keeps
    /// the scan linear.
    lookahead: usize,
    /// A `<details>` awaits its `<summary>`.
    in_details_tag: bool,
    /// A `</blockquote>` awaits its `</details>`.
    left_blockquote: bool,
}

/// Tags that only lay out a block.
const LAYOUT_TAGS: [&str; 8] = ["blockquote", "dl", "dd", "dt", "br", "h6", "div", "p"];
/// The most that a summary, with its icons, is thought to take up.
const MAX_SUMMARY_BYTES: usize = 4096;

impl<'a> Scanner<'a> {
    fn step(&mut self) {
        self.line_start = self.at;
        let (raw, next) = line_at(self.body, self.at);
        self.at = next;
        let (unquoted, depth) = unquote(raw, usize::MAX);
        let line = ScannedLine { raw, text: unquoted.trim_ascii(), depth };
        match line.text.as_bytes().first() {
            Some(b'<') => self.tags(line),
            Some(b'`' | b'~') => match fence::opener(unquoted, depth) {
                Some(code) => self.code(code),
                None => self.text(line),
            },
            _ => self.text(line),
        }
    }

    fn push(&mut self, token: Markup<'a>) {
        self.tokens.push((self.line_start, token));
    }

    fn code(&mut self, mut code: FencedCode<'a>) {
        let end = fence::find_end(self.body, self.at, &code, self.fences, &mut self.lookahead);
        code.raw = self.body.get(self.at..end.content).unwrap_or_default();
        self.at = end.resume;
        code.is_closed = end.is_closed;
        self.push(Markup::Code(code));
    }

    fn text(&mut self, line: ScannedLine<'a>) {
        const CLOSERS: &str = "</blockquote></details>";
        if line.text.is_empty() {
            return self.push(Markup::Line(line));
        }
        (self.in_details_tag, self.left_blockquote) = (false, false);
        if line.text.as_bytes().last() != Some(&b'>') {
            return self.push(Markup::Line(line));
        }
        match (line.raw.trim_ascii_end().strip_suffix(CLOSERS), line.text.strip_suffix(CLOSERS)) {
            (Some(raw), Some(text)) => {
                self.push(Markup::Line(ScannedLine { raw, text, ..line }));
                self.push(Markup::Close { blockquote: true });
            }
            _ => self.push(Markup::Line(line)),
        }
    }

    /// Reads the structural tags that a line starts with. What follows them is text.
    fn tags(&mut self, line: ScannedLine<'a>) {
        let mut rest = line.text;
        while let Some(after) = self.tag(rest, line.depth) {
            rest = after.trim_ascii_start();
        }
        if rest.len() == line.text.len() && rest.as_ptr() == line.text.as_ptr() {
            self.text(line);
        } else if !rest.is_empty() {
            self.text(ScannedLine { raw: rest, text: rest, ..line });
        }
    }

    /// Consumes the tag that `text` starts with, if it is structure, and gives what follows it.
    fn tag(&mut self, text: &'a str, depth: usize) -> Option<&'a str> {
        if let Some(inside) = text.strip_prefix("<!--") {
            let (hidden, after) = self.through(inside, "-->", "<!--", usize::MAX)?;
            self.push(Markup::Hidden(hidden.trim_ascii()));
            return Some(after);
        }
        let (tag, is_end) = match text.as_bytes() {
            [b'<', b'/', tag @ ..] => (tag, true),
            [b'<', tag @ ..] => (tag, false),
            _ => return None,
        };
        let name = &tag[..tag.iter().position(|byte| matches!(byte, b' ' | b'/' | b'>'))?];
        let after = &text[memchr(b'>', text.as_bytes())? + 1..];
        let is = |known: &str| name.eq_ignore_ascii_case(known.as_bytes());
        if is("summary") && !is_end {
            return self.summary(after, depth);
        }
        // Prose can begin with the name of a tag.
        let starts_prose =
            !is_end && after.starts_with(' ') && !after.trim_ascii().starts_with('<');
        if starts_prose && !is("br") {
            return None;
        }
        if is("details") {
            self.in_details_tag = !is_end;
            if is_end {
                let blockquote = std::mem::take(&mut self.left_blockquote);
                self.push(Markup::Close { blockquote });
            }
        } else if is("blockquote") {
            self.blockquote(is_end);
        } else if !self.layout_tags.iter().copied().any(is) {
            return None;
        }
        Some(after)
    }

    fn blockquote(&mut self, is_end: bool) {
        self.left_blockquote = is_end;
        let mut recent = self.tokens.iter_mut().rev().take(3).map(|(_, token)| token);
        if !is_end && let Some(Markup::Open { blockquote, .. }) = recent.find(|it| !it.is_blank()) {
            *blockquote = true;
        }
    }

    fn summary(&mut self, inside: &'a str, depth: usize) -> Option<&'a str> {
        // Without its `<details>`, a `<summary>` is more likely C# documentation in prose.
        if !self.in_details_tag && !inside.ends_with("</summary><blockquote>") {
            return None;
        }
        let (summary, after) = self.through(inside, "</summary>", "<summary", MAX_SUMMARY_BYTES)?;
        self.in_details_tag = false;
        self.push(Markup::Open { summary: summary.trim_ascii(), blockquote: false, depth });
        Some(after)
    }

    /// Splits `inside`, the end of the current line, at `end`, reading on into later lines if need
    /// be. It gives up at a second `start`, or at the end of a block of findings.
    fn through(
        &mut self,
        inside: &'a str,
        end: &str,
        start: &str,
        max_bytes: usize,
    ) -> Option<(&'a str, &'a str)> {
        if let Some(found) = super::inline::split_at(inside, end) {
            return Some(found);
        }
        let from = inside.as_ptr().addr() - self.body.as_ptr().addr();
        let mut at = self.at;
        while at < self.body.len() && at - from < max_bytes && self.lookahead > 0 {
            let (raw, next) = line_at(self.body, at);
            self.lookahead = self.lookahead.saturating_sub(next - at);
            let found = super::inline::split_at(raw, end);
            let before = found.map_or(raw, |(before, _)| before);
            let is_doubted = self.fences == Fences::Doubt && super::place::locator(raw).is_some();
            if before.contains(start) || before.contains("</blockquote>") || is_doubted {
                return None;
            }
            if let Some((before, after)) = found {
                self.at = next;
                return Some((self.body.get(from..at + before.len())?, after.trim_ascii_end()));
            }
            at = next;
        }
        None
    }
}
