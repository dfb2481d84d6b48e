//! Groups a body's lines under their headings and labels, and drops what the template wrote.

use super::boilerplate::{Boilerplate, is_blank};
use super::heading::{Caption, label, split_at_labels};
use super::topic::{Topic, topic};
use crate::repository::taxonomy::Field;
use crate::text::diagnostics::is_error_line;
use crate::text::lines::{self, Line, Style};
use crate::text::markup::{checkbox, list_item};
use crate::text::phrases::template::{ASKS_WHICH, NARRATION, OWN_SETUP, UNLISTED, YES_OR_NO};
use crate::text::prefix;
use crate::text::words::{Words, fold};

/// Far more than any template has. Past it, lines stay under the last heading.
const MAX_LABELS: usize = 400;
/// People run labels together in short texts, so only this many lines are searched for that.
const MAX_SPLIT_LINES: usize = 40;

#[derive(Debug, Clone, Default)]
pub struct Section<'a> {
    /// The heading or key, without its markup.
    pub label: &'a str,
    /// The line that the label stands on.
    pub heading: &'a str,
    pub topic: Option<Topic>,
    pub lines: Vec<Line<'a>>,
    /// Whether anything at all stands below the label, be it a dash or the template's own words.
    pub is_filled: bool,
}

#[derive(Debug, Clone, Default)]
pub struct Outline<'a> {
    pub sections: Vec<Section<'a>>,
    /// Every line of the body, headings and template text included.
    pub source: Vec<Line<'a>>,
    /// The text of each ticked box.
    pub ticked: Vec<&'a str>,
}

impl<'a> Outline<'a> {
    pub(super) fn read(body: &'a str, boilerplate: &Boilerplate) -> Self {
        let mut rest = lines::lines(body).into_iter();
        let opening = rest.by_ref().take(MAX_SPLIT_LINES);
        let mut lines: Vec<Line> = opening.flat_map(split_at_labels).collect();
        lines.extend(rest);
        let mut outline = Self { sections: vec![Section::default()], ..Self::default() };
        let mut open = 0;
        let mut labels_left = MAX_LABELS;
        let mut file_end = 0;
        for (index, &line) in lines.iter().enumerate() {
            let is_story = matches!(
                outline.sections[open].topic,
                None | Some(Topic::Description | Topic::Field(Field::ActualBehavior))
            );
            if is_story && let Some(file) = settings_file(&lines[index..]) {
                let topic = Some(Topic::Field(Field::Configuration));
                outline.sections.push(Section {
                    topic,
                    lines: file.to_vec(),
                    ..Section::default()
                });
                file_end = index + file.len();
            }
            if index < file_end {
                continue;
            }
            if let Some((is_ticked, text)) = checkbox(line.text) {
                outline.ticked.extend(is_ticked.then_some(text));
                continue;
            }
            let label = if labels_left > 0 { label(line, lines.get(index + 1)) } else { None };
            labels_left -= usize::from(label.is_some());
            let is_own = !boilerplate.has(line.text);
            let section = label.and_then(|label| {
                let (Caption::Heading(name, _) | Caption::Pair(name, _)) = label;
                let topic = outline.reopened_by(name).or_else(|| topic_of(&label, boilerplate));
                labelled(&label, topic, line, is_own)
            });
            if let Some((section, opens)) = section {
                let above = outline.sections.get(open);
                if opens && is_own && above.is_some_and(|above| is_part_of(above, &section)) {
                    continue;
                }
                open = if opens { outline.sections.len() } else { open };
                outline.sections.push(section);
            } else if is_own && !is_blank(line) {
                // A version or a platform takes one paragraph; what follows is the report again.
                let is_full =
                    |it: &Section| it.topic.is_some_and(Topic::is_short) && !it.lines.is_empty();
                if line.opens_block && outline.sections.get(open).is_some_and(is_full) {
                    open = outline.sections.len();
                    outline.sections.push(Section::default());
                }
                outline
                    .sections
                    .get_mut(open)
                    .into_iter()
                    .for_each(|section| section.lines.push(line));
            }
            if let Some(section) = outline.sections.get_mut(open) {
                section.is_filled |= !is_within(line.text, section.heading);
            }
        }
        Self { source: lines, ..outline }
    }

    /// The topic of a dropdown that was answered "Other", if `label` asks which. That answer goes.
    fn reopened_by(&mut self, label: &str) -> Option<Topic> {
        let above = self.sections.last_mut().filter(|it| it.topic.is_some_and(Topic::is_short))?;
        let [answer] = above.lines[..] else { return None };
        if !Words::of(answer.text).has(UNLISTED) || !Words::of(label).has(ASKS_WHICH) {
            return None;
        }
        above.lines.clear();
        above.topic
    }

    pub fn under(&self, topic: Topic) -> impl Iterator<Item = &Section<'a>> {
        self.sections
            .iter()
            .filter(move |section| section.topic == Some(topic) && !section.lines.is_empty())
    }

    /// Every line of the writer's own, with the topic that it stands under.
    pub fn lines(&self) -> impl Iterator<Item = (Option<Topic>, Line<'a>)> {
        let answered =
            self.sections.iter().filter(|section| section.topic != Some(Topic::Formality));
        answered.flat_map(|section| section.lines.iter().map(|line| (section.topic, *line)))
    }

    /// The answered sections as text again.
    pub fn text(&self) -> String {
        let mut text = String::new();
        for section in self.sections.iter().filter(|section| !section.lines.is_empty()) {
            text.push_str(section.heading);
            let below: Vec<_> = section
                .lines
                .iter()
                .filter(|line| !is_within(line.text, section.heading))
                .collect();
            for block in below.chunk_by(|a, b| a.style == b.style && !b.opens_block) {
                let (open, separator, close) = match block.first().map(|line| line.style) {
                    Some(Style::Code) => ("```\n", "\n", "\n```"),
                    Some(Style::Quoted) => ("> ", "\n> ", ""),
                    _ => ("", "\n", ""),
                };
                let lines: Vec<_> = block.iter().map(|line| line.text).collect();
                text.extend(["\n", open, &lines.join(separator), close, "\n"]);
            }
            text.push('\n');
        }
        text.trim().to_owned()
    }
}

/// Whether a heading such as "First attempt" goes on with the section above it: it is a deeper one,
/// or that section has had nothing yet, not even a form's "No response".
fn is_part_of(above: &Section, section: &Section) -> bool {
    let depth = |it: &Section| it.heading.bytes().take_while(|byte| *byte == b'#').count();
    let is_story = above.topic.is_some_and(|it| it.field().is_some() && !it.is_short());
    is_story
        && section.topic.is_none()
        && !section.label.is_empty()
        && (!above.is_filled || depth(section) > depth(above).max(1))
}

fn is_within(part: &str, whole: &str) -> bool {
    whole.as_bytes().as_ptr_range().contains(&part.as_ptr())
}

/// The block that opens `lines`, if it is a file of settings: YAML with nested keys, or INI. Its
/// `version: 3` is no label.
fn settings_file<'l, 'a>(lines: &'l [Line<'a>]) -> Option<&'l [Line<'a>]> {
    lines.first().filter(|line| line.opens_block && line.style == Style::Code)?;
    let block = lines.chunk_by(|_, next| next.style == Style::Code && !next.opens_block).next()?;
    let is_key = |key: &str| key.bytes().all(|b| b.is_ascii_lowercase() || b"_-.".contains(&b));
    let opens_group = |pair: &[Line]| {
        let (line, next) = (pair[0].text, pair[1].text);
        let table = line.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
        let is_parent = line.strip_suffix(':').is_some_and(is_key)
            && next.starts_with(' ')
            && next.contains(':');
        is_parent || (table.is_some_and(is_key) && next.contains('='))
    };
    let is_file =
        block.windows(2).any(opens_group) && !block.iter().any(|it| is_error_line(it.text));
    is_file.then_some(block)
}

fn topic_of(label: &Caption, boilerplate: &Boilerplate) -> Option<Topic> {
    let (Caption::Heading(name, value) | Caption::Pair(name, value)) = *label;
    if name.ends_with('?') && YES_OR_NO.lists(&fold(prefix(value, 20))) {
        return Some(Topic::Formality);
    }
    boilerplate.field_labelled(name).map(Topic::Field).or_else(|| topic(name))
}

/// The section that a label starts, and whether the lines below belong to it.
fn labelled<'a>(
    label: &Caption<'a>,
    topic: Option<Topic>,
    line: Line<'a>,
    is_own: bool,
) -> Option<(Section<'a>, bool)> {
    let (Caption::Heading(name, value) | Caption::Pair(name, value)) = *label;
    let is_introduction =
        value.is_empty() && !name.ends_with('?') && list_item(line.text).is_none();
    let opens = match (label, topic) {
        (Caption::Heading(..), _) => true,
        (Caption::Pair(..), None) => {
            // People also answer inside the hint: "- Library (widget 2.9.1):".
            let is_answered =
                line.text.contains(|c: char| c.is_ascii_digit()) && !line.text.contains("e.g");
            let is_unanswered = value.is_empty()
                && list_item(line.text).is_some_and(|(number, _)| number.is_some() || !is_answered);
            return is_unanswered.then(Default::default);
        }
        (Caption::Pair(..), Some(topic)) if line.style == Style::Code => {
            return topic
                .is_short()
                .then(|| (section(name, value, line, Some(topic), is_own), false));
        }
        (Caption::Pair(..), Some(Topic::Formality)) => false,
        (Caption::Pair(..), Some(_)) if Words::of(name).has(OWN_SETUP) => {
            return None;
        }
        (Caption::Pair(..), Some(topic)) if !topic.is_short() && is_sentence(name) => return None,
        // "This code makes the compiler panic:" asks for no compiler.
        (Caption::Pair(..), Some(_))
            if (is_introduction || value.starts_with("http")) && is_sentence(name) =>
        {
            return None;
        }
        (
            Caption::Pair(..),
            Some(Topic::Field(Field::ErrorMessage | Field::BuildCommand) | Topic::Environment),
        ) => value.is_empty(),
        (Caption::Pair(..), Some(topic)) => {
            !topic.is_short() || (value.is_empty() && list_item(line.text).is_none())
        }
    };
    Some((section(name, value, line, topic, is_own), opens))
}

fn section<'a>(
    label: &'a str,
    value: &'a str,
    line: Line<'a>,
    topic: Option<Topic>,
    is_own: bool,
) -> Section<'a> {
    let first = Some(Line { text: value, style: Style::Prose, opens_block: false });
    Section {
        label,
        heading: line.text,
        topic,
        is_filled: !value.is_empty(),
        lines: first.filter(|it| is_own && !is_blank(*it)).into_iter().collect(),
    }
}

/// "When I run it I get this error:" ends in a colon, but is part of the story.
fn is_sentence(label: &str) -> bool {
    let folded = fold(label);
    let is_told = |word| NARRATION.lists(word);
    !folded.starts_with("what ")
        && (folded.split(' ').count() > 6 || folded.split(' ').any(is_told))
}
