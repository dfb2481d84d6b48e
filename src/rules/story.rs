//! The part of a text that tells what happened. A list or a sample shows what it is by its shape.
//! Prose does not, so the rules only note that it is there, and ask for nothing that it may hold.

use super::facts::{Fact, Facts};
use super::injection::suspected_injection;
use super::report::Report;
use crate::repository::taxonomy::{Field, Standing};
use crate::repository::templates::Topic;
use crate::text::diagnostics::{is_error_line, is_frame};
use crate::text::lines::{Line, Style};
use crate::text::markup::{list_item, without_markup};
use crate::text::phrases::stock::{CHATTER, GLUE};
use crate::text::words::{Words, substance};

/// Different telling words. With this many, a sentence says something.
pub const TELLS: usize = 3;
/// With this many, a body has said how or why.
const DESCRIBES: usize = 4;
const MAX_REMARKS: usize = 20;

/// What a block that was pasted in reply answers, if it is a program and if it is not.
const INPUTS: [Field; 2] = [Field::StepsToReproduce, Field::Configuration];
const OUTPUTS: [Field; 2] = [Field::ErrorMessage, Field::StackTrace];

/// Adds to an issue's `facts` what its lists, samples and prose may hold.
pub fn complete(report: &Report, facts: &mut Facts) {
    facts.offer(Field::StepsToReproduce, numbered_steps(report));
    facts.guess(Field::StepsToReproduce, || {
        Fact::from_block(telling_blocks(report).find(|it| is_program(it))?)
    });
    // Any other paste may be the input or the output.
    let paste = telling_blocks(report).find(|it| !is_program(it) && !it.iter().any(is_output));
    for field in [Field::StepsToReproduce, Field::ErrorMessage] {
        facts.guess(field, || Some(Fact::in_prose(paste?[0].text)));
    }
    let Some((opening, _)) = report.clauses.sentences().next() else { return };
    let (in_all, in_body) = (substance(report.clauses.words.text()), report.prose.substance());
    for field in Field::ALL.into_iter().filter(|field| is_told_in_prose(*field)) {
        let is_told = match field {
            // Of a request or a question, the title is often the whole.
            Field::Goal | Field::ProposedSolution => in_all >= TELLS - 1,
            Field::ActualBehavior | Field::Dependencies if facts.has(Field::ErrorMessage) => true,
            Field::ActualBehavior | Field::DocProblem => in_all >= TELLS,
            _ => in_body >= DESCRIBES && in_all >= substance(report.title_words.text()) + TELLS,
        };
        if is_told {
            facts.guess(field, || Some(Fact::in_prose(opening)));
        }
    }
}

/// Adds to a comment's `facts` what it may hold for the `open` fields.
pub fn answer(report: &Report, open: &[Field], facts: &mut Facts) {
    for block in telling_blocks(report) {
        let fields = if is_program(block) { INPUTS } else { OUTPUTS };
        if let Some(field) = fields.into_iter().find(|field| open.contains(field)) {
            facts.guess(field, || Fact::from_block(block));
        }
    }
    let Some(remark) = telling_sentences(report).next() else { return };
    for field in open.iter().filter(|field| is_told_in_prose(**field)) {
        facts.guess(*field, || Some(Fact::in_prose(remark)));
    }
}

/// Whether the answer for `field` has no shape by which the rules would know it.
fn is_told_in_prose(field: Field) -> bool {
    let is_pasted = matches!(field, Field::ErrorMessage | Field::StackTrace | Field::Configuration);
    !field.is_environment() && !field.is_custom() && !is_pasted
}

/// What a maintainer would want to read of the prose, besides `facts`.
pub fn remarks(report: &Report, facts: &Facts) -> Vec<String> {
    let given = || facts.iter().filter(|(_, fact)| fact.standing == Standing::Given);
    let is_new = |remark: &String| !given().any(|(_, fact)| fact.value.contains(remark));
    telling_sentences(report).map(without_markup).filter(is_new).collect()
}

fn telling_sentences<'a>(report: &Report<'a>) -> impl Iterator<Item = &'a str> {
    let is_telling = |(sentence, folded): &(&str, &str)| {
        substance(&folded.replace(char::is_numeric, "")) >= TELLS
            && !sentence.ends_with(['?', ':'])
            && !sentence.contains("[redacted")
            && !Words::of(sentence).is_only(&[CHATTER, GLUE])
            && suspected_injection(sentence).is_none()
    };
    report.prose.sentences().take(MAX_REMARKS).filter(is_telling).map(|(sentence, _)| sentence)
}

/// A numbered list of two items or more.
pub fn numbered_steps(report: &Report) -> Option<Fact> {
    let is_step = |line: &Line| {
        line.style == Style::Prose && matches!(list_item(line.text), Some((Some(_), _)))
    };
    let lines = report.outline.lines().map(|(_, line)| line);
    let steps: Vec<Line> = lines.filter(is_step).collect();
    if steps.len() >= 2 { Fact::from_lines(&steps) } else { None }
}

/// The blocks that may show the fault or the way to it. Settings show neither. Nor does a paste by
/// someone who left the steps blank and describes nothing.
pub fn telling_blocks<'r, 'a>(report: &'r Report<'a>) -> impl Iterator<Item = &'r [Line<'a>]> {
    let skips_steps = report.has_heading(Field::StepsToReproduce)
        && report.outline.under(Topic::Field(Field::StepsToReproduce)).next().is_none()
        && report.prose.substance() < TELLS;
    let tells = move |(topic, block): &(Option<Topic>, &[Line])| {
        *topic != Some(Topic::Field(Field::Configuration))
            && (!skips_steps || block.iter().any(is_output))
    };
    report.blocks().filter(tells).map(|(_, block)| block)
}

fn is_output(line: &Line) -> bool {
    line.style == Style::Quoted || is_frame(line.text) || is_error_line(line.text)
}

/// Whether a block is a program or a session that a maintainer can run. A compiler's complaint in a
/// comment of the same block does not spoil that.
pub fn is_program(block: &[Line]) -> bool {
    let is_source = |line: &&Line| {
        let text = line.text.trim();
        let is_code = text.contains(['(', '{', '=', ';']) || text.starts_with(['$', '<', ':', '>']);
        is_code && !is_output(line)
    };
    let source = block.iter().filter(is_source).count();
    source * 3 >= block.len() && source >= block.len().min(2)
}
