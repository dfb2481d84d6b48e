//! An issue or a comment, parsed once into the sections, lines and sentences that the rules read.

use super::facts::Fact;
use crate::repository::taxonomy::Standing;
use crate::repository::templates::{Outline, Templates, Topic};
use crate::text::attachments::{self, Attachment, AttachmentKind};
use crate::text::lines::{Line, Style};
use crate::text::prefix;
use crate::text::prose::Prose;
use crate::text::words::Words;

const MAX_ATTACHMENTS: usize = 10;
/// GitHub's limits, which are in characters of up to four bytes. Text past them is not read.
const MAX_TITLE_BYTES: usize = 1024;
const MAX_BODY_BYTES: usize = 4 * crate::text::BODY_LIMIT;

/// One issue or comment, taken apart.
#[derive(Debug, Clone)]
pub struct Report<'a> {
    pub title: Line<'a>,
    pub title_words: Words,
    pub body: &'a str,
    /// An issue is about its subject whatever it says; a comment can be about anything.
    pub is_comment: bool,
    pub outline: Outline<'a>,
    /// The body's sentences, without those about the environment.
    pub prose: Prose<'a>,
    /// The title and those sentences, cut into the clauses that a denial cannot reach beyond.
    pub clauses: Prose<'a>,
    pub attachments: Vec<Attachment>,
}

impl<'a> Report<'a> {
    pub fn read(title: &'a str, body: &'a str, templates: &Templates) -> Self {
        let title = prefix(title, MAX_TITLE_BYTES).trim_start_matches('\u{feff}').trim();
        let body = prefix(body, MAX_BODY_BYTES);
        let outline = templates.outline(body);
        let tells = |topic: &Option<Topic>| !topic.is_some_and(Topic::is_background);
        let prose =
            Prose::of(outline.lines().filter(|(topic, _)| tells(topic)).map(|(_, line)| line));
        let sentences = prose.sentences().map(|(sentence, _)| sentence);
        let clauses = Prose::of_clauses([title].into_iter().chain(sentences));
        let mut attachments: Vec<Attachment> = Vec::new();
        for found in outline.lines().flat_map(|(_, line)| attachments::in_line(line.text)) {
            if attachments.len() < MAX_ATTACHMENTS && !attachments.contains(&found) {
                attachments.push(found);
            }
        }
        let title_line = Line { text: title, style: Style::Prose, opens_block: true };
        Self {
            title: title_line,
            title_words: Words::of(title),
            body,
            is_comment: false,
            outline,
            prose,
            clauses,
            attachments,
        }
    }

    pub fn of_comment(body: &'a str) -> Self {
        Self { is_comment: true, ..Self::read("", body, &Templates::default()) }
    }

    /// The body's lines, and then the title.
    pub fn lines(&self) -> impl Iterator<Item = Line<'a>> {
        self.outline.lines().map(|(_, line)| line).chain([self.title])
    }

    /// Each run of code or output, outside the sections on the environment.
    pub fn code_blocks(&self) -> impl Iterator<Item = &[Line<'a>]> {
        let sections =
            self.outline.sections.iter().filter(|it| !it.topic.is_some_and(Topic::is_background));
        let blocks =
            sections.flat_map(|it| it.lines.chunk_by(|a, b| a.style == b.style && !b.opens_block));
        blocks.filter(|block| block.iter().all(|line| line.style != Style::Prose))
    }

    /// Whether it holds more than talk: code, output or an attachment.
    pub fn has_material(&self) -> bool {
        !self.attachments.is_empty() || self.code_blocks().next().is_some()
    }

    /// The first attachment of one of these kinds, as a fact.
    pub fn unread(&self, kinds: &[AttachmentKind]) -> Option<Fact> {
        let attachment = self.attachments.iter().find(|it| kinds.contains(&it.kind))?;
        Some(Fact::new(&attachment.url, &attachment.url, Standing::Unread))
    }
}
