//! Answers whose place in a comment says which question they are for: below a quote of the
//! question, or after its number.

use super::answers::answer;
use super::environment;
use super::facts::{Fact, Facts};
use crate::repository::taxonomy::{Field, Standing};
use crate::repository::templates::{Topic, topic};
use crate::text::attachments;
use crate::text::diagnostics::is_error_line;
use crate::text::lines::{Line, Style};
use crate::text::markup::list_item;
use crate::text::phrases::answer::NONE;
use crate::text::phrases::error::NO_ERROR;
use crate::text::phrases::stock::PROMISES;
use crate::text::words::Words;

/// A longer answer with "later" in it tells when something happens.
const MAX_PROMISE_WORDS: usize = 5;

/// What we had asked when a comment was written.
#[derive(Debug, Clone, Default)]
pub struct Context {
    /// The fields of our last questions to the writer, in the order that we numbered them.
    pub asked: Vec<Field>,
    /// How many questions of a model's own were numbered after those.
    pub own_questions: usize,
    /// The fields of any round that still lack an answer. People answer late, and out of order.
    pub open: Vec<Field>,
    /// Our login, to tell a mention of us from one of a person.
    pub bot: String,
}

impl Context {
    /// After a first round of questions.
    pub fn after(asked: &[Field]) -> Self {
        Self { asked: asked.to_vec(), open: asked.to_vec(), ..Self::default() }
    }
}

#[derive(Debug, Default)]
pub struct PlacedAnswers {
    pub facts: Facts,
    /// To a model's own questions, each with the question's place among those.
    pub own: Vec<(usize, String)>,
}

/// The lines that answer one question, and that question's number.
type Item<'a> = (usize, Vec<Line<'a>>);

pub fn answers(lines: &[Line], context: &Context) -> Option<PlacedAnswers> {
    let mut items = below_quoted_questions(lines, context);
    if items.is_empty() {
        items = numbered_items(lines);
        if is_headed_as_steps(lines) || !are_answers(&items, context) {
            return None;
        }
    }
    let mut answers = PlacedAnswers::default();
    for (number, item) in items {
        let Some(place) = number.checked_sub(1) else { continue };
        if let Some(field) = context.asked.get(place) {
            answers.facts.offer(*field, placed_answer(*field, &item));
        } else if place < context.asked.len() + context.own_questions {
            let own = place - context.asked.len();
            answers.own.extend(Fact::from_lines(&item).map(|fact| (own, fact.value)));
        }
    }
    (!answers.facts.is_empty() || !answers.own.is_empty()).then_some(answers)
}

fn below_quoted_questions<'a>(lines: &[Line<'a>], context: &Context) -> Vec<Item<'a>> {
    let is_quoted = |line: &Line| line.style == Style::Quoted;
    let runs: Vec<&[Line]> = lines.chunk_by(|a, b| is_quoted(a) == is_quoted(b)).collect();
    let item = |(quote, reply): (&&[Line], &&[Line<'a>])| {
        let mut questions =
            quote.iter().filter(|it| is_quoted(it) && it.text.contains(['?', '？']));
        let (Some(question), None) = (questions.next(), questions.next()) else { return None };
        let is_asked = |field: &Field| topic(question.text) == Some(Topic::Field(*field));
        let by_words = context.asked.iter().position(is_asked).map(|place| place + 1);
        Some((by_words.or_else(|| list_item(question.text)?.0)?, reply.to_vec()))
    };
    runs.iter().zip(runs.iter().skip(1)).filter_map(item).collect()
}

fn numbered_items<'a>(lines: &[Line<'a>]) -> Vec<Item<'a>> {
    let mut items: Vec<Item> = Vec::new();
    let mut is_open = false;
    for line in lines.iter().filter(|line| line.style != Style::Quoted).flat_map(split_items) {
        let previous = items.last().map_or(0, |(number, _)| *number);
        match (list_item(line.text), items.last_mut()) {
            (Some((Some(number), text)), _) if line.style == Style::Prose && number > previous => {
                let first = (!text.is_empty()).then_some(Line { text, ..line });
                items.push((number, first.into_iter().collect()));
                is_open = true;
            }
            (_, Some((_, item))) if is_open => {
                // A new paragraph of prose is the rest of the comment.
                is_open = item.is_empty() || !line.opens_block || line.style == Style::Code;
                item.extend(is_open.then_some(line));
            }
            _ => {}
        }
    }
    items
}

/// Cuts "1. no error / 2. every time" where each next number starts.
fn split_items<'a>(line: &Line<'a>) -> Vec<Line<'a>> {
    let (mut parts, mut rest) = (Vec::new(), line.text);
    while let Some((Some(number), _)) = list_item(rest)
        && let Some(at) =
            [". ", ") "].iter().find_map(|it| rest.find(&format!(" {}{it}", number + 1)))
    {
        parts.push(rest[..at].trim_end_matches([' ', '/', ',', ';']));
        rest = &rest[at + 1..];
    }
    parts.into_iter().chain([rest]).map(|text| Line { text, ..*line }).collect()
}

/// A numbered list can be steps to reproduce instead. The answers whose shape we know decide.
fn are_answers(items: &[Item], context: &Context) -> bool {
    let field = |number: usize| context.asked.get(number.checked_sub(1)?);
    let fits: Vec<bool> = items.iter().filter_map(|(n, item)| fits(*field(*n)?, item)).collect();
    let has_extra = items.iter().any(|(n, _)| *n > context.asked.len() + context.own_questions);
    let could_be_steps = items.len() > 1 && items.first().is_some_and(|(number, _)| *number == 1);
    fits.contains(&true) || (!has_extra && (fits.is_empty() || !could_be_steps))
}

/// Whether an item has the shape of an answer for `field`, if such an answer has a shape.
fn fits(field: Field, item: &[Line]) -> Option<bool> {
    let fact = placed_answer(field, item);
    let is_shrug = fact.as_ref().is_some_and(|fact| fact.standing == Standing::Unknown);
    if field.is_environment() {
        let scanned = environment::scan(item.iter().copied());
        let is_number = field == Field::Version && fact.is_some_and(|fact| fact.value.len() < 20);
        return Some(is_shrug || is_number || !scanned.is_empty());
    }
    let is_output = |line: &Line| {
        line.style == Style::Code
            || line.text.contains(['`', '"'])
            || is_error_line(line.text)
            || attachments::in_line(line.text).next().is_some()
    };
    let is_denial = fact.is_some_and(|fact| Words::of(&fact.value).has(NO_ERROR));
    (field == Field::ErrorMessage).then(|| is_shrug || is_denial || item.iter().any(is_output))
}

/// "Later" is no answer, and to "is there an error?" a "no" is a whole one.
fn placed_answer(field: Field, lines: &[Line]) -> Option<Fact> {
    let fact = answer(field, lines)?;
    let words = Words::of(&fact.value);
    if field == Field::ErrorMessage && words.has(NONE) {
        return Some(Fact::new("no error", &fact.quote, Standing::Given));
    }
    // A bare number is no system: the writer has miscounted our questions.
    let is_misplaced = field == Field::OperatingSystem && !fact.value.contains(char::is_alphabetic);
    let is_put_off = words.has(PROMISES) && words.count() <= MAX_PROMISE_WORDS;
    (!is_misplaced && !is_put_off).then_some(fact)
}

/// Whether the line before the list calls it steps.
fn is_headed_as_steps(lines: &[Line]) -> bool {
    let is_numbered = |line: &Line| matches!(list_item(line.text), Some((Some(_), _)));
    lines.iter().take_while(|line| !is_numbered(line)).last().is_some_and(|line| {
        line.style != Style::Quoted
            && topic(line.text) == Some(Topic::Field(Field::StepsToReproduce))
    })
}
