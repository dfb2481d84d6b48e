//! The facts that a text states outright: under a label, or in a shape that speaks for itself.

use super::answers::answer;
use super::environment;
use super::errors::{error, verbatim};
use super::facts::{Fact, Facts};
use super::report::Report;
use crate::repository::taxonomy::{Field, Standing};
use crate::repository::templates::{Section, Topic};
use crate::text::attachments::AttachmentKind;
use crate::text::diagnostics::{is_error_line, is_frame};
use crate::text::lines::{Line, Style};
use crate::text::markup::code_spans;
use crate::text::phrases::environment::{MOVING_VERSIONS, RUNTIMES, SYSTEMS, TOOLS};
use crate::text::words::plain;

const MAX_TRACE_LINES: usize = 12;
/// A ticked box of more words is an oath, and no choice of a system.
const MAX_CHOICE_WORDS: usize = 4;

/// The facts that speak for a kind: the labelled ones, the error and a link to a reproduction.
pub fn stated(report: &Report) -> Facts {
    let mut facts = Facts::default();
    for section in &report.outline.sections {
        if let Some(Topic::Field(field)) = section.topic {
            facts.offer(field, labelled(field, section));
        }
    }
    facts.offer(Field::ErrorMessage, error(report));
    // The link is the answer, whatever is behind it.
    let link = report.attachments.iter().find(|it| it.kind == AttachmentKind::Reproduction);
    facts.offer(Field::StepsToReproduce, link.map(|it| Fact::said(&it.url)));
    facts
}

/// Adds the trace, the command and the environment, which take a look at every word.
pub fn add_mentioned(report: &Report, facts: &mut Facts) {
    let trace: Vec<Line> =
        report.lines().filter(|line| is_frame(line.text)).take(MAX_TRACE_LINES).collect();
    facts.offer(Field::StackTrace, Fact::from_lines(&trace));
    facts.offer(Field::BuildCommand, report.lines().find_map(command).map(Fact::said));

    let (mut free, mut labelled) = (Vec::new(), Vec::new());
    for section in report.outline.sections.iter().filter(|it| !is_pasted_file(it)) {
        match section.topic {
            Some(Topic::Formality) => {}
            Some(topic) if topic.is_short() => labelled.extend(&section.lines),
            _ => free.extend(&section.lines),
        }
    }
    let ticked = report.outline.ticked.iter().map(|text| Line { text, ..report.title });
    let choices = ticked.filter(|line| line.text.split(' ').count() <= MAX_CHOICE_WORDS);
    facts.extend(environment::scan(free.into_iter().chain([report.title]).chain(choices)));
    // A number under "GPU driver" is not this project's version.
    let labelled = environment::scan(labelled.into_iter()).into_iter();
    facts.extend(labelled.filter(|(field, _)| *field != Field::Version));
    facts.guess(Field::Version, || {
        let branch = plain(report.clauses.words.found(MOVING_VERSIONS).next()?);
        let clause = report.clauses.first_with(MOVING_VERSIONS)?;
        Some(Fact { is_guess: true, ..Fact::new(branch, clause, Standing::Given) })
    });
}

/// Settings, or a sample with headings of its own, say nothing of the reporter's setup.
fn is_pasted_file(section: &Section) -> bool {
    let is_heading = |line: &Line| line.style == Style::Code && line.text.starts_with("### ");
    section.topic == Some(Topic::Field(Field::Configuration))
        || section.lines.iter().any(is_heading)
}

fn labelled(field: Field, section: &Section) -> Option<Fact> {
    let fact = answer(field, &section.lines)?;
    if field == Field::ErrorMessage && section.lines.len() > 3 {
        let line = section.lines.iter().find(|line| is_error_line(line.text));
        return Some(line.map_or(fact, |line| verbatim(line.text)));
    }
    // "3.12" means little without the "Python" of its label.
    let is_name = |word: &&str| [RUNTIMES, SYSTEMS].iter().any(|it| it.lists(&word.to_lowercase()));
    let is_numbered = matches!(field, Field::RuntimeVersion | Field::OperatingSystem);
    match section.label.split([' ', '/']).find(is_name) {
        Some(name) if is_numbered && fact.value.starts_with(char::is_numeric) => {
            Some(Fact { value: format!("{name} {}", fact.value), ..fact })
        }
        _ => Some(fact),
    }
}

/// A shell command: after a prompt, or written as code and starting with a well-known tool.
fn command(line: Line<'_>) -> Option<&str> {
    let starts_with_tool = |text: &&str| {
        let (tool, rest) = text.split_once(' ').unwrap_or((text, ""));
        let is_output = rest.starts_with(|c: char| c.is_ascii_uppercase() || c.is_ascii_digit());
        (tool.starts_with("./") || TOOLS.lists(tool)) && !is_output
    };
    let text = line.text.trim();
    let block = (line.style == Style::Code).then_some(text.trim_start_matches('$'));
    text.strip_prefix("$ ")
        .or_else(|| block.into_iter().chain(code_spans(text)).find(starts_with_tool))
}
