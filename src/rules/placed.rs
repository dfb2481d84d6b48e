//! Answers whose place in a comment says which question they are for.

use super::actions::opens_with_action;
use super::acts::promises;
use super::answers::answer;
use super::environment;
use super::facts::{Fact, Facts};
use crate::repository::taxonomy::{Field, Standing};
use crate::repository::templates::{Topic, topic};
use crate::text::diagnostics::is_error_line;
use crate::text::lines::{Line, Style};
use crate::text::markup::list_item;
use crate::text::phrases::answer::NONE;
use crate::text::phrases::reply::FAREWELLS;
use crate::text::words::{Words, fold};

/// A longer one tells something too.
const MAX_PROMISE_WORDS: usize = 7;

/// `asked` holds the fields of our questions, in the order that we numbered them.
pub fn answers(lines: &[Line], asked: &[Field]) -> Option<Facts> {
    below_quoted_questions(lines, asked).or_else(|| numbered(lines, asked))
}

/// Answers written below each of our questions, quoted one by one.
fn below_quoted_questions(lines: &[Line], asked: &[Field]) -> Option<Facts> {
    let runs: Vec<&[Line]> =
        lines.chunk_by(|a, b| (a.style == Style::Quoted) == (b.style == Style::Quoted)).collect();
    let mut facts = Facts::default();
    for (quote, reply) in runs.iter().zip(runs.iter().skip(1)).take(2 * asked.len() + 1) {
        let mut questions = quote
            .iter()
            .filter(|line| line.style == Style::Quoted && line.text.contains(['?', '？']));
        let (Some(question), None) = (questions.next(), questions.next()) else { continue };
        let by_number = list_item(question.text)
            .and_then(|(number, _)| asked.get(number?.checked_sub(1)?).copied());
        let by_words = || {
            asked.iter().copied().find(|field| topic(question.text) == Some(Topic::Field(*field)))
        };
        if let Some(field) = by_words().or(by_number) {
            facts.offer(field, placed_answer(field, reply));
        }
    }
    (!facts.is_empty()).then_some(facts)
}

/// Answers numbered as our questions were. A numbered list can be steps to reproduce instead.
fn numbered(lines: &[Line], asked: &[Field]) -> Option<Facts> {
    let mut items: Vec<(usize, Vec<Line>)> = Vec::new();
    for &line in lines.iter().filter(|line| line.style != Style::Quoted) {
        let item = list_item(line.text).filter(|_| line.style == Style::Prose);
        match (item, items.last_mut()) {
            (Some((Some(number), text)), last)
                if last.as_ref().is_none_or(|(previous, _)| number > *previous) =>
            {
                items.push((
                    number,
                    Some(Line { text, ..line }).filter(|_| !text.is_empty()).into_iter().collect(),
                ));
            }
            (_, Some((_, item))) => item.push(line),
            _ => {}
        }
    }
    let steps = items.iter().filter(|(_, item)| is_step(item)).count();
    if is_headed_as_steps(lines) || (steps > 1 && steps == items.len()) {
        return None;
    }
    let mut facts = Facts::default();
    let (mut fitting, mut unfitting) = (0, 0);
    for (number, item) in &items {
        let field = number.checked_sub(1).and_then(|index| asked.get(index)).copied();
        // A version or a platform ends with its line; what follows is the rest of the comment.
        let item =
            item.get(..1).filter(|_| field.is_some_and(Field::is_environment)).unwrap_or(item);
        let item = item
            .split_last()
            .filter(|(last, rest)| !rest.is_empty() && is_farewell(last))
            .map_or(item, |(_, rest)| rest);
        // A bare number is no system: the writer has miscounted our questions.
        let is_misplaced = |fact: &Fact| {
            field == Some(Field::OperatingSystem) && !fact.value.contains(char::is_alphabetic)
        };
        let fact =
            field.and_then(|field| placed_answer(field, item)).filter(|it| !is_misplaced(it));
        match field {
            Some(Field::ErrorMessage | Field::ActualBehavior) if is_step(item) => unfitting += 1,
            Some(field) if field.is_environment() && is_plausible(field, item, fact.as_ref()) => {
                fitting += 1
            }
            Some(field) if !field.is_environment() => {}
            _ => unfitting += 1,
        }
        if let Some(field) = field {
            facts.offer(field, fact);
        }
    }
    let could_be_steps =
        asked.contains(&Field::StepsToReproduce) || items.len() > asked.len() || steps > 1;
    (!facts.is_empty() && (unfitting <= fitting || !could_be_steps)).then_some(facts)
}

/// "Later" is no answer, and to "is there an error?" a "no" is a whole one.
fn placed_answer(field: Field, lines: &[Line]) -> Option<Fact> {
    let fact = answer(field, lines)?;
    let words = Words::of(&fact.value);
    if field == Field::ErrorMessage && words.has(NONE) {
        return Some(Fact::new("no error", &fact.quote, Standing::Given));
    }
    let is_put_off =
        lines.len() == 1 && !fact.is_code && words.count() <= MAX_PROMISE_WORDS && promises(&words);
    (!is_put_off).then_some(fact)
}

fn is_step(item: &[Line]) -> bool {
    item.first()
        .is_some_and(|line| opens_with_action(&fold(line.text)) && !is_error_line(line.text))
}

/// Whether the line before the list calls it steps.
fn is_headed_as_steps(lines: &[Line]) -> bool {
    let is_numbered = |line: &Line| matches!(list_item(line.text), Some((Some(_), _)));
    lines.iter().take_while(|line| !is_numbered(line)).last().is_some_and(|line| {
        line.style != Style::Quoted
            && topic(line.text) == Some(Topic::Field(Field::StepsToReproduce))
    })
}

fn is_farewell(line: &Line) -> bool {
    line.style == Style::Prose && line.opens_block && Words::of(line.text).has(FAREWELLS)
}

/// Whether an item reads as a version or a platform, and not as a step.
fn is_plausible(field: Field, item: &[Line], fact: Option<&Fact>) -> bool {
    let mut scanned = Facts::default();
    environment::scan(item.iter().copied(), &mut scanned);
    !scanned.is_empty()
        || fact.is_some_and(|it| {
            it.standing == Standing::Unknown || (field == Field::Version && it.value.len() < 20)
        })
}
