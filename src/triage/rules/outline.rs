//! Groups a body's lines under their headings and labels, and drops what the template wrote.

use super::lines::{self, Line, Style, checkbox, list_item, without_markup};
use super::templates::Templates;
use super::topic::{Topic, topic};
use super::words::{Phrases, Words, fold};
use super::{attachments, evidence};
use crate::repository::taxonomy::Field;
use crate::text::prefix;

/// Far more than any template has. Past it, lines stay under the last heading.
const MAX_LABELS: usize = 400;
const MAX_LABEL_BYTES: usize = 400;

/// GitHub's stock templates, and instructions that many repositories word alike.
const STOCK_TEXT: Phrases = Phrases(
    "^a clear and concise description, ^a concise description, ^a clear description of, ^if applicable add, \
     ^add any other context, ^steps to reproduce the behavio*, ^tell us what, ^please describe, ^please fill, \
     ^please make sure, ^please read, ^please search, ^please provide a clear, ^please provide a minimal, \
     ^please provide the following, ^describe the bug here, ^your description here, ^click to expand",
);
/// The same, where the whole line or value has to match.
const STOCK_VALUES: Phrases =
    Phrases("no response, go to, click on, scroll down to, see error, todo, tbd, xxx");

/// An order to supply one of these is addressed to the reporter, not written by them.
const ORDERS: Phrases = Phrases(
    "^please provide, ^please include, ^please attach, ^please paste, ^include any, ^provide a, ^if possible please",
);
const MATERIALS: Phrases =
    Phrases("any logs, reproduc*, screenshot*, your code, your version, stack trace, test case");
const YES_OR_NO: Phrases = Phrases("yes, no, yes no");

#[derive(Debug, Default)]
pub struct Section<'a> {
    /// The heading or key, without its markup.
    pub label: &'a str,
    /// The line that the label stands on.
    pub heading: &'a str,
    pub topic: Option<Topic>,
    pub lines: Vec<Line<'a>>,
}

#[derive(Debug, Default)]
pub struct Outline<'a> {
    pub sections: Vec<Section<'a>>,
    /// The text of each ticked box.
    pub ticked: Vec<&'a str>,
}

enum Label<'a> {
    /// Opens a section, perhaps with its first line.
    Heading(&'a str, &'a str),
    /// `key: value`, which leaves the section around it open.
    Pair(&'a str, &'a str),
}

impl<'a> Outline<'a> {
    pub fn read(body: &'a str, templates: &Templates) -> Self {
        let lines = lines::lines(body);
        let mut outline = Self { sections: vec![Section::default()], ticked: Vec::new() };
        let mut open = 0;
        let mut labels_left = MAX_LABELS;
        for (index, &line) in lines.iter().enumerate() {
            if let Some((is_ticked, text)) = checkbox(line.text.trim_start()) {
                outline.ticked.extend(is_ticked.then_some(text));
                continue;
            }
            let label = label(line, lines.get(index + 1)).filter(|_| labels_left > 0);
            labels_left -= usize::from(label.is_some());
            let is_own = !templates.wrote(line.text);
            let section = label.and_then(|label| labelled(&label, line, is_own, templates));
            if let Some((section, opens)) = section {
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
        }
        outline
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

fn is_within(part: &str, whole: &str) -> bool {
    whole.as_bytes().as_ptr_range().contains(&part.as_ptr())
}

/// The section that a label starts, and whether the lines below belong to it.
fn labelled<'a>(
    label: &Label<'a>,
    line: Line<'a>,
    is_own: bool,
    templates: &Templates,
) -> Option<(Section<'a>, bool)> {
    let (Label::Heading(name, value) | Label::Pair(name, value)) = *label;
    let is_yes_or_no = name.ends_with('?') && YES_OR_NO.lists(&fold(prefix(value, 20)));
    let known = || templates.field_labelled(name).map(Topic::Field).or_else(|| topic(name));
    let topic = if is_yes_or_no { Some(Topic::Formality) } else { known() };
    let opens = match (label, topic) {
        (Label::Heading(..), _) => true,
        (Label::Pair(..), None) => {
            // People also answer inside the hint: "- Library (widget 2.9.1):".
            let is_answered =
                line.text.contains(|c: char| c.is_ascii_digit()) && !line.text.contains("e.g");
            let is_unanswered = value.is_empty()
                && list_item(line.text).is_some_and(|(number, _)| number.is_some() || !is_answered);
            return is_unanswered.then(Default::default);
        }
        (Label::Pair(..), Some(topic)) if line.style == Style::Code => {
            return topic
                .is_short()
                .then(|| (section(name, value, line, Some(topic), is_own), false));
        }
        (Label::Pair(..), Some(Topic::Formality)) => false,
        (Label::Pair(..), Some(_))
            if Words::of(name).has(Phrases("im, i am, i use, we use, ^all, ^any")) =>
        {
            return None;
        }
        (Label::Pair(..), Some(topic)) if !topic.is_short() && is_sentence(name) => return None,
        (
            Label::Pair(..),
            Some(Topic::Field(Field::ErrorMessage | Field::BuildCommand) | Topic::Environment),
        ) => value.is_empty(),
        (Label::Pair(..), Some(topic)) => {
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
        lines: first.filter(|it| is_own && !is_blank(*it)).into_iter().collect(),
    }
}

/// "When I run it I get this error:" ends in a colon, but is part of the story.
fn is_sentence(label: &str) -> bool {
    let folded = fold(label);
    let is_told =
        |word| matches!(word, "i" | "im" | "we" | "it" | "my" | "but" | "this" | "is" | "was");
    !folded.starts_with("what ")
        && (folded.split(' ').count() > 6 || folded.split(' ').any(is_told))
}

fn label<'a>(line: Line<'a>, next: Option<&Line>) -> Option<Label<'a>> {
    let text = line.text.trim_start();
    if line.style != Style::Prose {
        return pair(text).filter(|_| line.style == Style::Code && !evidence::is_frame(text));
    }
    let hashed = text
        .strip_prefix('#')
        .map(|it| it.trim_start_matches('#'))
        .filter(|it| it.starts_with(' '));
    let summary = || text.split_once("<summary>")?.1.split("</summary>").next();
    let is_rule = |it: &Line| {
        !it.opens_block && it.text.len() >= 3 && it.text.bytes().all(|b| b"-=".contains(&b))
    };
    let underlined =
        || next.filter(|it| is_rule(it) && line.opens_block && text.len() < 60).map(|_| text);
    if let Some(name) =
        hashed.or_else(summary).or_else(underlined).filter(|it| it.len() <= MAX_LABEL_BYTES)
    {
        return Some(match pair(name) {
            Some(Label::Pair(name, value)) if topic(name).is_some() => Label::Heading(name, value),
            _ => Label::Heading(bare(name), ""),
        });
    }
    let bullet = list_item(text).filter(|(number, _)| number.is_none()).map(|(_, item)| item);
    let bold = bullet.unwrap_or(text).strip_prefix("**").and_then(|it| it.split_once("**"));
    match bold.filter(|(name, _)| name.len() <= MAX_LABEL_BYTES) {
        Some((name, rest)) if bullet.is_none() && bare(rest).is_empty() && !name.contains(": ") => {
            Some(Label::Heading(bare(name), ""))
        }
        Some((name, rest)) if name.ends_with([':', '?']) || rest.starts_with(':') => {
            Some(Label::Pair(bare(name), rest.trim_start_matches([':', ' '])))
        }
        _ if evidence::is_error_line(text) => None,
        _ => pair(bullet.unwrap_or(text)).or_else(|| plain_heading(line)),
    }
}

/// "Steps to reproduce" on a line of its own, with no markup at all.
fn plain_heading(line: Line<'_>) -> Option<Label<'_>> {
    const NAMES: Phrases = Phrases(
        "steps to reproduce, to reproduce, how to reproduce, expected behavior, expected behaviour, expected result, \
         actual behavior, actual behaviour, actual result, current behavior, environment, description",
    );
    (line.text.len() < 30 && NAMES.lists(&fold(line.text))).then_some(Label::Heading(line.text, ""))
}

fn pair(text: &str) -> Option<Label<'_>> {
    let cells = text.strip_prefix('|').and_then(|row| row.trim_end_matches('|').split_once('|'));
    let split = || {
        let signs =
            [": ", "：", " => ", ":\t"].into_iter().filter_map(|sign| text.split_once(sign));
        signs
            .min_by_key(|(key, _)| key.len())
            .or_else(|| text.strip_suffix([':', '>']).map(|key| (key, "")))
    };
    let (key, value) = cells.or_else(split)?;
    // A hint in brackets can be long, and can hold anything.
    let hinted =
        key.split_once(" (").filter(|(_, hint)| !hint.contains(") ") && !hint.contains("),"));
    let name = bare(hinted.map_or(key, |(name, _)| name));
    let is_key = (1..=if name.ends_with('?') { 120 } else { 60 }).contains(&name.len())
        && !name.contains(". ")
        && list_item(name).is_none();
    (is_key && (text.ends_with(':') || !value.is_empty() || text.ends_with("=>")))
        .then(|| Label::Pair(name, value.trim()))
}

fn bare(name: &str) -> &str {
    name.trim_matches(|c: char| c.is_whitespace() || "*_:#=：".contains(c))
}

/// Whether a line holds nothing that the reporter wrote.
fn is_blank(line: Line) -> bool {
    if attachments::in_line(line.text).next().is_some() {
        return false;
    }
    let text =
        without_markup(list_item(line.text.trim_start()).map_or(line.text, |(_, item)| item));
    let is_example = ["(e.g", "e.g.", "[eg", "[for example"].iter().any(|it| text.starts_with(it))
        || (text.contains("[e.g") && text.ends_with(']'));
    let is_emoji_code = text.starts_with(':') && text.ends_with(':') && !text.contains(' ');
    if line.style != Style::Code
        && (is_example || is_emoji_code || !text.contains(char::is_alphanumeric))
    {
        return true;
    }
    let opening = fold(prefix(&text, 120));
    let could_be_stock = [
        "a c", "if ", "add", "steps", "tell", "please", "describe", "your", "click", "include",
        "provide",
    ];
    let is_stock =
        |words: Words| words.has(STOCK_TEXT) || (words.has(ORDERS) && words.has(MATERIALS));
    (!text.contains("://") && STOCK_VALUES.lists(&opening))
        || (could_be_stock.iter().any(|it| opening.starts_with(it))
            && is_stock(Words::index(opening)))
}
