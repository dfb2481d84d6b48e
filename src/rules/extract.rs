//! The facts that a text states outright: under a label, or in a shape that speaks for itself.

use super::answers::answer;
use super::environment;
use super::errors::{error, verbatim};
use super::facts::{Fact, Facts};
use super::report::Report;
use super::shell::command;
use super::story::tells;
use crate::repository::taxonomy::{Field, Standing};
use crate::repository::templates::{Section, Topic};
use crate::text::attachments::AttachmentKind;
use crate::text::diagnostics::{is_error_line, is_frame};
use crate::text::lines::{Line, Style};
use crate::text::markup::list_item;
use crate::text::phrases::Phrases;
use crate::text::phrases::environment::{EVERY_SYSTEM, MOVING_VERSIONS};
use crate::text::prose::Prose;
use crate::text::words::{fold, plain};

const MAX_TRACE_LINES: usize = 12;
/// A ticked box of more words is an oath, and no choice of a system.
const MAX_CHOICE_WORDS: usize = 4;

pub fn stated(report: &Report) -> Facts {
    let mut facts = Facts::default();
    for section in &report.outline.sections {
        if let Some(Topic::Field(field)) = section.topic {
            facts.offer(field, labelled(field, section));
        }
    }
    // A number under "GPU driver" or "Python version" is not this project's version.
    let is_free = |topic: &Option<Topic>| !topic.is_some_and(Topic::is_short);
    let free_sections = report
        .outline
        .sections
        .iter()
        .filter(|it| is_free(&it.topic) && it.topic != Some(Topic::Formality));
    let blocks = free_sections.flat_map(|it| it.lines.chunk_by(|_, next| !next.opens_block));
    let free_lines = blocks.filter(|block| !is_document(block)).flatten().copied();
    let ticked = || report.outline.ticked.iter().map(|text| Line { text, ..report.title });
    let choices = ticked().filter(|line| line.text.split(' ').count() <= MAX_CHOICE_WORDS);
    environment::scan(free_lines.chain([report.title]).chain(choices), &mut facts);
    let mut anywhere = Facts::default();
    environment::scan(
        report.outline.lines().filter(|(topic, _)| !is_free(topic)).map(|(_, line)| line),
        &mut anywhere,
    );
    for field in [Field::OperatingSystem, Field::RuntimeVersion] {
        facts.offer(field, anywhere.get(field).cloned());
    }
    let mentions = Prose::of(report.lines().chain(ticked()));
    facts.offer(Field::Version, mentioned(&mentions, MOVING_VERSIONS));
    facts.offer(Field::OperatingSystem, mentioned(&mentions, EVERY_SYSTEM));

    let trace: Vec<Line> =
        report.lines().filter(|line| is_frame(line.text)).take(MAX_TRACE_LINES).collect();
    facts.offer(Field::StackTrace, Fact::from_lines(&trace));
    facts.offer(Field::ErrorMessage, error(report));
    facts.offer(Field::BuildCommand, report.lines().find_map(command).map(Fact::said));
    facts.offer(Field::StepsToReproduce, report.unread(&[AttachmentKind::Reproduction]));
    facts.offer(Field::StackTrace, report.unread(&[AttachmentKind::Log]));
    facts
}

/// A sample with headings of its own is somebody's document, and says nothing of the reporter's
/// setup.
fn is_document(block: &[Line]) -> bool {
    let is_heading = |line: &Line| line.text.starts_with("## ") || line.text.starts_with("### ");
    block.iter().any(|line| line.style == Style::Code && is_heading(line))
}

fn labelled(field: Field, section: &Section) -> Option<Fact> {
    let mut fact = answer(field, own_lines(field, &section.lines))?;
    let error_line = || section.lines.iter().find(|line| is_error_line(line.text));
    match field {
        // "3.12" means little without the "Python" of its label.
        Field::RuntimeVersion | Field::OperatingSystem
            if fact.value.starts_with(|c: char| c.is_ascii_digit() || c == 'v') =>
        {
            let is_name = |word: &&str| {
                environment::is_runtime(&word.to_lowercase())
                    || environment::is_system(&word.to_lowercase())
            };
            if let Some(name) = section.label.split([' ', '/']).find(is_name) {
                fact.value = format!("{name} {}", fact.value);
            }
        }
        Field::ErrorMessage if section.lines.len() > 3 => {
            fact = error_line().map_or(fact, |line| verbatim(line.text))
        }
        _ => {}
    }
    Some(fact)
}

/// A label has no end, so what follows a told answer can belong to other fields: a remark on the
/// environment, or an error with its trace.
fn own_lines<'s, 'a>(field: Field, mut lines: &'s [Line<'a>]) -> &'s [Line<'a>] {
    let is_environment = |line: &Line| {
        let mut found = Facts::default();
        environment::scan([*line].into_iter(), &mut found);
        !found.is_empty() && list_item(line.text).is_none() && !tells(line.text, &fold(line.text))
    };
    let is_foreign = |block: &[Line]| match block {
        [line] if line.style == Style::Prose => is_environment(line),
        [first, rest @ ..] if first.style == Style::Code && field == Field::ActualBehavior => {
            is_error_line(first.text) && rest.iter().all(|line| is_frame(line.text))
        }
        _ => false,
    };
    if matches!(field, Field::StepsToReproduce | Field::ActualBehavior | Field::ExpectedBehavior) {
        while let Some(start) = lines.iter().rposition(|line| line.opens_block)
            && let (told @ [_, ..], last) = lines.split_at(start)
            && is_foreign(last)
        {
            lines = told;
        }
    }
    lines
}

/// The first of the phrases that occurs, as the value.
fn mentioned(prose: &Prose, phrases: Phrases) -> Option<Fact> {
    let phrase = prose.words.found(phrases).next()?;
    let (sentence, _) = prose.at(prose.words.places(phrase)).next()?;
    Some(Fact::new(plain(phrase), sentence, Standing::Given))
}
