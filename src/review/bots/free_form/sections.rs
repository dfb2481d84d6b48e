//! Cuts free Markdown into nested sections, and a section's own text into blocks.

use std::borrow::Cow;
use std::ops::Range;

use crate::review::markup::{Markup, Scanned, inline};
use crate::text::pattern::Pattern;

/// Below the six of Markdown: a line in bold.
const BOLD_LEVEL: u8 = 7;
/// Sections nested deeper are text of the one around them.
const MAX_DEPTH: usize = 16;

/// A heading or a collapsed block, with all that stands under it.
#[derive(Debug, Default)]
pub struct HeadedText<'a> {
    /// As written.
    pub heading: &'a str,
    /// `None` for a collapsed block, which only its own closing tag ends.
    level: Option<u8>,
    /// After the heading, children included.
    pub tokens: Range<usize>,
    pub children: Vec<HeadedText<'a>>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum BlockKind {
    Paragraph,
    ListItem,
    TableRow,
}

/// A paragraph, a top-level list item or a table's row, with the code that follows it.
#[derive(Debug)]
pub struct Block {
    pub kind: BlockKind,
    pub tokens: Range<usize>,
}

impl<'a> HeadedText<'a> {
    /// The whole body, as a section with no heading.
    pub fn of(tokens: &Scanned<'a>) -> Self {
        let (mut root, mut open) = (Self::default(), Vec::<Self>::new());
        let mut close = |open: &mut Vec<Self>, keep: usize, end: usize| {
            while open.len() > keep
                && let Some(mut section) = open.pop()
            {
                section.tokens.end = end;
                open.last_mut().unwrap_or(&mut root).children.push(section);
            }
        };
        for (index, (_, token)) in tokens.iter().enumerate() {
            let (heading, level) = match token {
                Markup::Open { summary, .. } => (*summary, None),
                Markup::Line(line) => match heading_level(line.raw, line.text) {
                    None => continue,
                    level => (line.text, level),
                },
                Markup::Close { .. } => {
                    let block = open.iter().rposition(|it| it.level.is_none());
                    let keep = block.unwrap_or(open.len());
                    close(&mut open, keep, index);
                    continue;
                }
                _ => continue,
            };
            if level.is_some() {
                let keep = open.iter().rposition(|it| it.level < level).map_or(0, |at| at + 1);
                close(&mut open, keep, index);
            }
            if open.len() < MAX_DEPTH {
                open.push(Self { heading, level, tokens: index + 1..index + 1, children: vec![] });
            }
        }
        close(&mut open, 0, tokens.len());
        Self { tokens: 0..tokens.len(), ..root }
    }

    pub fn is_collapsed(&self) -> bool {
        self.level.is_none() && !self.heading.is_empty()
    }

    /// The blocks of its own text, which leaves out its children. Entries on adjacent lines are
    /// a block each.
    pub fn blocks(&self, tokens: &Scanned<'_>, is_entry: fn(&str) -> bool) -> Vec<Block> {
        let starts = self.children.iter().map(|child| child.tokens.end);
        let ends = self.children.iter().map(|child| child.tokens.start - 1);
        let runs = [self.tokens.start].into_iter().chain(starts).zip(ends.chain([self.tokens.end]));
        runs.flat_map(|(start, end)| blocks(tokens, start..end, is_entry)).collect()
    }
}

fn heading_level(raw: &str, text: &str) -> Option<u8> {
    let hashes = text.bytes().take_while(|&byte| byte == b'#').count();
    if (1..=6).contains(&hashes) && text[hashes..].starts_with(' ') {
        return u8::try_from(hashes).ok();
    }
    if let [b'<', b'h', level @ b'1'..=b'6', b'>', ..] = text.as_bytes() {
        return Some(level - b'0');
    }
    let (bold, rest) = inline::bold(text)?;
    (rest.is_empty() && !bold.ends_with(':') && !raw.starts_with(' ')).then_some(BOLD_LEVEL)
}

fn blocks(tokens: &Scanned<'_>, run: Range<usize>, is_entry: fn(&str) -> bool) -> Vec<Block> {
    let mut blocks: Vec<Block> = Vec::new();
    let mut is_after_gap = true;
    for index in run {
        let kind = match &tokens[index].1 {
            Markup::Line(line) if line.text.is_empty() || inline::is_rule(line.text) => {
                is_after_gap = true;
                continue;
            }
            Markup::Line(line) if line.raw.starts_with("  ") && !blocks.is_empty() => None,
            Markup::Line(line) if after_bullet(line.text).is_some() => Some(BlockKind::ListItem),
            Markup::Line(line) if line.text.starts_with('|') => Some(BlockKind::TableRow),
            Markup::Line(line) => {
                let follows_entry = || {
                    let opening = blocks.last().and_then(|it| tokens[it.tokens.start].1.text());
                    opening.is_some_and(is_entry)
                };
                (is_after_gap || is_entry(line.text) && follows_entry())
                    .then_some(BlockKind::Paragraph)
            }
            _ => None,
        };
        match (kind, blocks.last_mut()) {
            (Some(kind), _) => blocks.push(Block { kind, tokens: index..index + 1 }),
            (None, Some(last)) => last.tokens.end = index + 1,
            (None, None) => continue,
        }
        is_after_gap = tokens[index].1.text().is_none();
    }
    blocks
}

/// What follows the `-` or the `1.` of a list item.
pub fn after_bullet(line: &str) -> Option<&str> {
    let bullet = ["- ", "* ", "+ ", "• "].iter().find_map(|bullet| line.strip_prefix(bullet));
    bullet.or_else(|| after_number(line)).map(str::trim_start)
}

/// What follows `1.`, `2)` or `1.2`.
pub fn after_number(text: &str) -> Option<&str> {
    let (number, rest) = text.split_once(' ')?;
    let is_number = number.starts_with(|c: char| c.is_ascii_digit())
        && number.contains(['.', ')'])
        && number.bytes().all(|byte| byte.is_ascii_digit() || b".)".contains(&byte));
    is_number.then_some(rest)
}

/// Some bots lay their findings out in an HTML table. Without its tags, the blocks in its cells
/// start their lines.
pub fn without_table_tags(body: &str) -> Cow<'_, str> {
    static TAG: Pattern = Pattern::new(r"</?t(?:able|head|body|r|d|h)\b[^>]*>");
    if !body.contains("<td") {
        return body.into();
    }
    let lines = body.lines().map(|line| match line.starts_with('<') {
        true => TAG.regex().replace_all(line, "\n\n"),
        false => line.into(),
    });
    lines.collect::<Vec<_>>().join("\n").into()
}
