//! An issue or a comment, parsed once into the sections, lines and sentences that the rules read.

use crate::repository::taxonomy::Field;
use crate::repository::templates::{Outline, Templates, Topic};
use crate::text::attachments::{self, Attachment};
use crate::text::lines::{Line, Style};
use crate::text::phrases::kind::{CHANGE_VERBS, NO_REQUEST, REQUEST_VERBS, SYMPTOMS, TROUBLE};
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
    /// The title as a tag, such as the `Bug` of `[Bug] Export fails`, and the rest.
    pub tag: &'a str,
    pub subject: Words,
    pub body: &'a str,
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
        let (tag, subject) = split_tag(title);
        Self {
            title: Line { text: title, style: Style::Prose, opens_block: true },
            title_words: Words::of(title),
            tag,
            subject: Words::of(subject),
            body,
            outline,
            prose,
            clauses,
            attachments,
        }
    }

    /// The body's lines, and then the title.
    pub fn lines(&self) -> impl Iterator<Item = Line<'a>> {
        self.outline.lines().map(|(_, line)| line).chain([self.title])
    }

    /// Each run of code or output outside the sections on the environment, with its topic.
    pub fn blocks(&self) -> impl Iterator<Item = (Option<Topic>, &[Line<'a>])> {
        let sections = self.outline.sections.iter();
        let sections = sections.filter(|it| !it.topic.is_some_and(Topic::is_background));
        sections.flat_map(|section| {
            let blocks = section.lines.chunk_by(|a, b| a.style == b.style && !b.opens_block);
            blocks.filter(|block| block[0].style != Style::Prose).map(|it| (section.topic, it))
        })
    }

    /// Whether it holds more than talk: code, output or an attachment.
    pub fn has_material(&self) -> bool {
        !self.attachments.is_empty() || self.blocks().next().is_some()
    }

    /// Whether a heading or a label asks for `field`, with an answer or without.
    pub fn has_heading(&self, field: Field) -> bool {
        self.outline.sections.iter().any(|it| it.topic == Some(Topic::Field(field)))
    }

    pub fn asks(&self) -> bool {
        self.prose.sentences().any(|(_, folded)| folded.ends_with('?'))
    }

    /// Whether the title says that something goes wrong, as "Update fails" does.
    pub fn title_tells_of_fault(&self) -> bool {
        self.subject.has(NO_REQUEST) || self.subject.has(TROUBLE)
    }

    /// Whether the title says what to do, as "Use the new client" does.
    pub fn orders_a_change(&self) -> bool {
        let is_order = self.subject.has(CHANGE_VERBS) || self.subject.has(REQUEST_VERBS);
        is_order && !self.title_tells_of_fault() && !self.subject.has(SYMPTOMS)
    }
}

/// `[Bug] text`, `feat(cli): text` and `parser: text`, as the tag and the text.
fn split_tag(title: &str) -> (&str, &str) {
    let bracketed = title.strip_prefix(['[', '【']).and_then(|rest| rest.split_once([']', '】']));
    let prefixed =
        || title.split_once([':', '：']).filter(|(tag, _)| tag.split_whitespace().count() <= 2);
    bracketed
        .or_else(prefixed)
        .filter(|(tag, _)| !tag.to_lowercase().contains("error"))
        .unwrap_or(("", title))
}
