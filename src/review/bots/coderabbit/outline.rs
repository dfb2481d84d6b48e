//! Finds the sections of a review's body, and where each finding in them starts and ends.
//!
//! Tags do not always balance, so nesting is only a hint. A heading that we know starts its section
//! wherever it stands, and a finding runs until the next one starts.

use std::ops::Range;
use std::rc::Rc;

use super::vocabulary::{self, Badges};
use crate::review::markup::{
    BlockRole, Fences, Markup, Scanned, ScannedLine, inline, place, role_of,
};
use crate::review::{Lines, ReviewSection};

#[derive(Debug, Default)]
pub struct ReviewOutline<'a> {
    pub parts: Vec<OutlinedSection<'a>>,
    /// How many inline comments the review says that it has.
    pub announced: Option<usize>,
    /// A finding's locator, badges, fingerprint or agent prompt stands outside every section.
    pub has_strays: bool,
}

/// A section of one body.
#[derive(Debug)]
pub struct OutlinedSection<'a> {
    pub section: ReviewSection,
    pub name: String,
    pub declared: Option<usize>,
    pub items: Vec<FindingSpan<'a>>,
    pub tokens: Range<usize>,
    /// The sum of the counts on its files.
    declared_by_files: usize,
}

impl OutlinedSection<'_> {
    pub fn missing(&self) -> usize {
        self.declared.unwrap_or(self.declared_by_files).saturating_sub(self.items.len())
    }
}

/// Where one finding stands.
#[derive(Debug, Default)]
pub struct FindingSpan<'a> {
    pub file: Option<Rc<str>>,
    pub lines: Option<Lines>,
    /// The summary of a finding that has a block of its own.
    pub card: Option<&'a str>,
    /// What follows the locator on its line.
    pub lead: &'a str,
    /// How many quotes it is in.
    pub depth: usize,
    pub tokens: Range<usize>,
}

/// An open `<details>`.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Block {
    Section,
    File,
    Card,
    /// Part of a finding, such as a proposed fix.
    Inner,
    /// Holds no findings, though linters' output in it can look like some.
    Aside,
}

/// Deeper than any layout nests. Blocks beyond it are not tracked.
const MAX_NESTING: usize = 32;
const MAX_PATH_BYTES: usize = 512;

struct Walk<'a> {
    outline: ReviewOutline<'a>,
    fences: Fences,
    index: usize,
    /// Each with whether it has a `<blockquote>`.
    blocks: Vec<(Block, bool)>,
    in_part: bool,
    in_item: bool,
    file: Option<Rc<str>>,
    /// How many more findings the current file declares.
    left_in_file: Option<usize>,
    after_rule: bool,
    /// The last heading outside a section, in case findings follow it.
    last_heading: Option<(usize, String)>,
}

impl<'a> ReviewOutline<'a> {
    pub fn of(tokens: &Scanned<'a>, fences: Fences) -> Self {
        let mut walk = Walk {
            outline: Self::default(),
            fences,
            index: 0,
            blocks: Vec::new(),
            in_part: false,
            in_item: false,
            file: None,
            left_in_file: None,
            after_rule: false,
            last_heading: None,
        };
        for (index, (_, token)) in tokens.iter().enumerate() {
            walk.index = index;
            match *token {
                Markup::Line(line) if line.text.is_empty() => {}
                Markup::Line(line) => {
                    walk.line(line);
                    walk.after_rule = inline::is_rule(line.text);
                }
                Markup::Open { summary, blockquote, depth } => {
                    walk.open(summary, blockquote, depth)
                }
                Markup::Close { blockquote } => walk.close(blockquote),
                Markup::Code(_) => walk.after_rule = false,
                Markup::Hidden(text) => walk.note_stray(text.starts_with("cr-comment:")),
            }
        }
        walk.index = tokens.len();
        walk.end_part();
        walk.outline
    }
}

impl<'a> Walk<'a> {
    fn open(&mut self, summary: &'a str, blockquote: bool, depth: usize) {
        let label = inline::label(summary);
        let (text, count) = inline::counted(&label);
        let name = inline::words(text);
        let block = self.classify(text, count.is_some(), blockquote);
        match block {
            Block::Section => {
                self.start_part(
                    vocabulary::section(name).unwrap_or(ReviewSection::Unknown),
                    name,
                    count,
                );
            }
            Block::File => self.start_file(text, count),
            Block::Card => {
                self.ensure_part();
                self.unwind_to_section();
                self.start_item(FindingSpan {
                    card: Some(summary),
                    depth,
                    ..FindingSpan::default()
                });
            }
            Block::Aside if self.is_review_matter(name) => self.end_part(),
            Block::Aside => self.note_stray(role_of(name) == BlockRole::AgentPrompt),
            Block::Inner if !self.in_part => {
                self.last_heading = Some((self.index, name.to_owned()))
            }
            Block::Inner => {}
        }
        if self.blocks.len() < MAX_NESTING {
            self.blocks.push((block, blockquote));
        }
    }

    /// What a block is, from its summary less the count, and from where it stands.
    fn classify(&self, text: &str, is_counted: bool, blockquote: bool) -> Block {
        let name = inline::words(text);
        let (in_aside, in_file) = (self.is_in(Block::Aside), self.is_in(Block::File));
        // Inside a finding, only the full dress of a heading starts something new.
        let is_free = !self.in_item || blockquote || is_counted && !in_file;
        let is_file = match (is_counted, self.section()) {
            _ if text.len() > MAX_PATH_BYTES => false,
            (true, None) => !in_aside && place::is_path(text),
            (true, Some(ReviewSection::FollowUp)) => is_free && place::is_path(text),
            (true, Some(_)) => blockquote && !is_phrase(text) || is_free && place::is_path(text),
            (false, _) => blockquote && !in_aside && place::is_path(text),
        };
        let has_room_for_a_card =
            !in_aside && !in_file && (self.in_part || self.last_heading.is_some());
        if (is_free || is_counted) && vocabulary::section(name).is_some() {
            Block::Section
        } else if is_file {
            Block::File
        } else if !(blockquote && self.in_part) && self.is_review_matter(name) {
            Block::Aside
        } else if is_counted && is_free && self.is_unknown_section(name, blockquote) {
            Block::Section
        } else if blockquote && has_room_for_a_card {
            Block::Card
        } else if in_aside || role_of(name) != BlockRole::Explanation {
            Block::Aside
        } else if blockquote && !self.in_part {
            Block::Section
        } else if self.in_part && !self.in_item && !in_file {
            Block::Card
        } else {
            Block::Inner
        }
    }

    /// Takes note of a sign of a finding, if it stands in no section.
    fn note_stray(&mut self, is_sign: bool) {
        self.outline.has_strays |= is_sign && !self.in_part && !self.is_in(Block::Aside);
    }

    fn section(&self) -> Option<ReviewSection> {
        if self.in_part { self.outline.parts.last().map(|part| part.section) } else { None }
    }

    /// A finding has its own "Additional context used", and may call its fix "Autofix".
    fn is_review_matter(&self, name: &str) -> bool {
        let is_in_finding = self.in_item && (self.is_in(Block::File) || self.is_in(Block::Card));
        let is_unmistakable =
            || ["review ", "recent "].iter().any(|it| inline::starts_with_ignoring_case(name, it));
        vocabulary::is_about_the_review(name) && (!is_in_finding || is_unmistakable())
    }

    fn is_unknown_section(&self, name: &str, blockquote: bool) -> bool {
        if self.is_in(Block::Aside) {
            return blockquote && vocabulary::suggests_findings(name);
        }
        let is_title =
            self.section() == Some(ReviewSection::FollowUp) && !vocabulary::suggests_findings(name);
        !is_title && !name.starts_with("Files ") && (self.blocks.is_empty() || blockquote)
    }

    fn close(&mut self, blockquote: bool) {
        // `</blockquote></details>` also closes the plain blocks that were left open inside its
        // own, and a plain `</details>` too many closes nothing.
        let closed = if blockquote {
            self.blocks.iter().rposition(|&(_, blockquote)| blockquote)
        } else {
            self.blocks.len().checked_sub(1).filter(|&top| !self.blocks[top].1)
        };
        let Some(closed) = closed else { return };
        let block = self.blocks[closed].0;
        self.blocks.truncate(closed);
        let is_complete = self.outline.parts.last().is_none_or(|part| part.missing() == 0);
        match block {
            // With findings still to come, it was a closer too many.
            Block::Section if is_complete => self.end_part(),
            Block::Card => self.end_item(),
            _ => {}
        }
    }

    fn line(&mut self, line: ScannedLine<'a>) {
        if let Some((lines, lead)) = self.locator(line.text) {
            return self.locate(lines, lead, line.depth);
        }
        if !self.in_part {
            // Even among the review's details: linters' output there is never dressed.
            let is_finding = place::locator(line.text).is_some_and(|(_, lead)| is_dressed(lead));
            self.outline.has_strays |= is_finding;
            self.note_stray(has_badges(line.text));
        }
        let is_enclosed = self.is_in(Block::File) || self.is_in(Block::Card);
        if is_enclosed || !line.text.starts_with(['*', '#', '<']) || self.is_in(Block::Aside) {
            return;
        }
        let text = inline::visible(line.text);
        if !self.in_part
            && let Some(count) = vocabulary::announced(&text)
        {
            self.outline.announced = Some(count);
            return;
        }
        let label = inline::label(&text);
        if label.len() == text.len() {
            return;
        }
        let (heading, count) = inline::counted(&label);
        let name = inline::words(heading);
        if let Some(section) = vocabulary::section(name) {
            self.start_part(section, name, count);
        } else if count.is_some()
            && heading.len() <= MAX_PATH_BYTES
            && place::is_path(heading.trim_matches('`'))
        {
            self.start_file(heading, count);
        } else if count.is_some() && vocabulary::suggests_findings(name) {
            self.start_part(ReviewSection::Unknown, name, count);
        } else if !self.in_part {
            self.last_heading = Some((self.index, name.to_owned()));
        }
    }

    /// The lines that start a finding, as opposed to prose or linters' output that names some.
    fn locator(&self, text: &'a str) -> Option<(Lines, &'a str)> {
        let (lines, lead) = place::locator(text).or_else(|| {
            let is_expected =
                self.section() == Some(ReviewSection::FailedToPost) && !self.is_in(Block::Aside);
            place::bare_locator(text).filter(|(_, lead)| is_expected || has_badges(lead))
        })?;
        let is_due = self.left_in_file != Some(0);
        let starts = if self.is_in(Block::Aside) {
            self.in_part && self.after_rule && is_dressed(lead) && is_due
        } else if !self.in_item || self.card_awaits_lines() {
            self.in_part || is_dressed(lead)
        } else {
            let is_doubted = self.fences == Fences::Doubt;
            let is_clear = self.after_rule && is_dressed(lead) || has_badges(lead);
            is_clear || is_due && (self.after_rule || is_dressed(lead) || is_doubted)
        };
        starts.then_some((lines, lead))
    }

    fn card_awaits_lines(&self) -> bool {
        let item = self.outline.parts.last().and_then(|part| part.items.last());
        let is_fresh = |item: &FindingSpan<'_>| self.index - item.tokens.start < 8;
        self.in_item
            && item.is_some_and(|it| it.card.is_some() && it.lines.is_none() && is_fresh(it))
    }

    fn locate(&mut self, lines: Lines, lead: &'a str, depth: usize) {
        let next = self.index + 1;
        if self.card_awaits_lines()
            && let Some(item) = self.outline.parts.last_mut().and_then(|it| it.items.last_mut())
        {
            (item.lines, item.lead, item.tokens.start) = (Some(lines), lead, next);
            return;
        }
        while matches!(self.blocks.last(), Some((Block::Inner | Block::Aside, _))) {
            self.blocks.pop();
        }
        self.ensure_part();
        self.left_in_file = self.left_in_file.map(|left| left.saturating_sub(1));
        let file = self.file.clone();
        self.start_item(FindingSpan {
            file,
            lines: Some(lines),
            lead,
            depth,
            ..FindingSpan::default()
        });
    }

    fn start_part(&mut self, section: ReviewSection, name: &str, declared: Option<usize>) {
        self.end_part();
        self.blocks.clear();
        self.in_part = true;
        self.outline.parts.push(OutlinedSection {
            section,
            name: name.to_owned(),
            declared,
            items: Vec::new(),
            tokens: self.index..self.index,
            declared_by_files: 0,
        });
    }

    /// Findings under no heading that we know make a section of their own.
    fn ensure_part(&mut self) {
        if self.in_part {
            return;
        }
        let (start, name) = self.last_heading.take().unwrap_or((self.index, "untitled".into()));
        self.start_part(ReviewSection::Unknown, &name, None);
        self.blocks.push((Block::Section, true));
        if let Some(part) = self.outline.parts.last_mut() {
            part.tokens.start = start;
        }
    }

    fn start_file(&mut self, heading: &str, count: Option<usize>) {
        self.ensure_part();
        self.end_item();
        self.unwind_to_section();
        self.file = Some(file_name(heading).into());
        self.left_in_file = count;
        if let Some(part) = self.outline.parts.last_mut() {
            part.declared_by_files = part.declared_by_files.saturating_add(count.unwrap_or(0));
        }
    }

    fn start_item(&mut self, item: FindingSpan<'a>) {
        self.end_item();
        if let Some(part) = self.outline.parts.last_mut() {
            part.items.push(FindingSpan { tokens: self.index + 1..self.index + 1, ..item });
            self.in_item = true;
        }
    }

    fn end_item(&mut self) {
        let item = self.outline.parts.last_mut().and_then(|part| part.items.last_mut());
        if self.in_item
            && let Some(item) = item
        {
            item.tokens.end = self.index;
        }
        self.in_item = false;
    }

    fn end_part(&mut self) {
        self.end_item();
        if self.in_part
            && let Some(part) = self.outline.parts.last_mut()
        {
            part.tokens.end = self.index;
            self.blocks.clear();
        }
        (self.in_part, self.file, self.left_in_file, self.last_heading) = (false, None, None, None);
    }

    fn unwind_to_section(&mut self) {
        self.blocks.retain(|&(block, _)| block == Block::Section);
    }

    fn is_in(&self, block: Block) -> bool {
        self.blocks.iter().any(|&(open, _)| open == block)
    }
}

/// Whether what follows a locator is a title or badges, as opposed to prose.
fn is_dressed(lead: &str) -> bool {
    lead.starts_with("**") || has_badges(lead)
}

fn has_badges(lead: &str) -> bool {
    lead.starts_with(['_', '*']) && Badges::read(&inline::visible(lead)).is_some()
}

/// Whether a counted summary is words rather than a path, which may have spaces too.
fn is_phrase(name: &str) -> bool {
    let last = name.rsplit(' ').next().unwrap_or_default();
    name.contains(" · ") || name.contains(' ') && !name.contains('/') && !place::is_path(last)
}

/// The path in a file's heading, without the `-26-28` that overflow sections add.
fn file_name(heading: &str) -> &str {
    let name = heading.trim_matches('`');
    let without_number = |text| {
        let (rest, number) = str::rsplit_once(text, '-')?;
        number.parse::<u32>().ok().map(|_| rest)
    };
    without_number(name).and_then(without_number).unwrap_or(name)
}
