//! Formatted text that belongs to no service. A link always shows its own address, so none can be
//! disguised.

use std::mem::take;

use pulldown_cmark::{Event, Parser, Tag, TagEnd};
use serde::{Deserialize, Serialize};

use crate::text::lines::{Line, Style, lines};
use crate::text::redact::redact;
use crate::text::{inert, shorten};

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct RichText(pub Vec<RichBlock>);

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum RichBlock {
    Line(RichLine),
    List(Vec<RichLine>),
    Quote(Vec<RichLine>),
    Code(String),
}

pub type RichLine = Vec<RichSpan>;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum RichSpan {
    Text(String),
    Bold(String),
    Code(String),
    Link(String),
}

impl RichSpan {
    pub fn text(&self) -> &str {
        let (Self::Text(text) | Self::Bold(text) | Self::Code(text) | Self::Link(text)) = self;
        text
    }
}

/// Other people's words, for one line: redacted, with mentions broken and addresses as code.
pub fn words(text: &str, max_chars: usize) -> RichLine {
    let markdown = inert::inline(&shorten(&redact(text), max_chars));
    match RichText::from_markdown(&markdown).0.pop() {
        Some(RichBlock::Line(line)) => line,
        _ => Vec::new(),
    }
}

/// Other people's paragraphs as a quotation, with their code as code.
pub fn quoted(text: &str, max_chars: usize) -> Vec<RichBlock> {
    let text = shorten(&redact(text), max_chars).into_owned();
    let block = |run: &[Line]| {
        let texts = run.iter().map(|line| line.text);
        if run.iter().all(|line| line.style == Style::Code) {
            return RichBlock::Code(Vec::from_iter(texts).join("\n"));
        }
        RichBlock::Quote(texts.map(|line| words(line, max_chars)).collect())
    };
    lines(&text).chunk_by(|a, b| a.style == b.style).map(block).collect()
}

impl RichText {
    /// Reads Markdown that the bot wrote for GitHub. Its small print is left out, since that tells
    /// of commands that work only there.
    pub fn from_markdown(markdown: &str) -> Self {
        let mut reader = Reader::default();
        Parser::new(markdown).for_each(|event| reader.read(event));
        Self(reader.blocks)
    }

    pub fn push_line(&mut self, line: impl IntoIterator<Item = RichSpan>) {
        self.0.push(RichBlock::Line(line.into_iter().collect()));
    }

    /// As many of the blocks as `render` fits in `limit` UTF-16 units, and an ellipsis for the rest.
    pub fn within(&self, limit: usize, render: impl Fn(&Self) -> String) -> Self {
        let mut text = self.clone();
        for kept in (0..self.0.len()).rev() {
            if render(&text).encode_utf16().count() <= limit {
                break;
            }
            text.0.truncate(kept);
            text.push_line([RichSpan::Text("…".into())]);
        }
        text
    }
}

#[derive(Default)]
struct Reader {
    blocks: Vec<RichBlock>,
    line: RichLine,
    quotes: usize,
    /// For each open list, the next number if it is numbered.
    lists: Vec<Option<u64>>,
    is_bold: bool,
    is_small: bool,
    link: Option<String>,
    code: Option<String>,
}

impl Reader {
    fn read(&mut self, event: Event) {
        match event {
            Event::InlineHtml(tag) => self.is_small = &*tag == "<sub>",
            _ if self.is_small => {}
            Event::Start(tag) => self.start(tag),
            Event::End(tag) => self.end(tag),
            Event::Text(text) => self.push_text(&text),
            Event::Code(code) => self.line.push(RichSpan::Code(code.to_string())),
            Event::SoftBreak | Event::HardBreak => self.end_line(),
            _ => {}
        }
    }

    fn start(&mut self, tag: Tag) {
        match tag {
            Tag::Strong | Tag::Heading { .. } => self.is_bold = true,
            Tag::Link { dest_url, .. } => self.link = Some(dest_url.to_string()),
            Tag::BlockQuote(_) => self.quotes += 1,
            Tag::CodeBlock(_) => {
                self.end_line();
                self.code = Some(String::new());
            }
            Tag::List(first) => {
                self.end_line();
                self.lists.push(first);
            }
            Tag::Item => match self.lists.last_mut() {
                Some(Some(number)) => {
                    let marker = format!("{number}. ");
                    *number += 1;
                    self.push_text(&marker);
                }
                _ if self.quotes > 0 => self.push_text("• "),
                _ => {}
            },
            _ => {}
        }
    }

    fn end(&mut self, tag: TagEnd) {
        match tag {
            TagEnd::Strong => self.is_bold = false,
            TagEnd::Heading(_) | TagEnd::Paragraph | TagEnd::Item => {
                self.is_bold = false;
                self.end_line();
            }
            TagEnd::Link => {
                if let Some(url) = self.link.take().filter(|url| url.starts_with("http")) {
                    self.push_text(" ");
                    self.line.push(RichSpan::Link(url));
                }
            }
            TagEnd::BlockQuote(_) => self.quotes -= 1,
            TagEnd::List(_) => drop(self.lists.pop()),
            TagEnd::CodeBlock => {
                let code = self.code.take().filter(|code| !code.trim().is_empty());
                self.blocks.extend(code.map(|code| RichBlock::Code(code.trim_end().into())));
            }
            _ => {}
        }
    }

    fn push_text(&mut self, text: &str) {
        match (&mut self.code, self.line.last_mut(), self.is_bold) {
            (Some(open), ..)
            | (_, Some(RichSpan::Bold(open)), true)
            | (_, Some(RichSpan::Text(open)), false) => open.push_str(text),
            (.., true) => self.line.push(RichSpan::Bold(text.into())),
            (.., false) => self.line.push(RichSpan::Text(text.into())),
        }
    }

    fn end_line(&mut self) {
        let line = take(&mut self.line);
        let (is_quoted, is_bullet) = (self.quotes > 0, self.lists.last() == Some(&None));
        match self.blocks.last_mut() {
            _ if line.is_empty() => {}
            Some(RichBlock::Quote(lines)) if is_quoted => lines.push(line),
            _ if is_quoted => self.blocks.push(RichBlock::Quote(vec![line])),
            Some(RichBlock::List(lines)) if is_bullet => lines.push(line),
            _ if is_bullet => self.blocks.push(RichBlock::List(vec![line])),
            _ => self.blocks.push(RichBlock::Line(line)),
        }
    }
}
