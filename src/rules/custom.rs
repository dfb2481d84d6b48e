//! Finds the answers to a repository's own fields, which only their labels describe.

use super::answers::answer;
use super::context::Context;
use super::facts::{Fact, Facts};
use super::report::Report;
use crate::repository::taxonomy::Field;
use crate::text::lines::Line;
use crate::text::phrases::answer::{DONT_KNOW, LABEL_WORDS};
use crate::text::phrases::environment::VERSION_WORDS;
use crate::text::phrases::general::FILLER;
use crate::text::words::{Words, fold};

pub fn find(report: &Report, fields: impl Iterator<Item = Field>, facts: &mut Facts) {
    for field in fields.filter(|field| field.is_custom()) {
        let mut headed = report.outline.sections.iter().filter(|it| {
            !it.label.is_empty() && fold(Field::custom(it.label).title()) == fold(field.title())
        });
        facts.offer(field, headed.find_map(|section| answer(field, &section.lines)));
        facts.guess(field, || mentioned(report, field));
    }
}

/// With no question about the project's version open, a number in a reply answers our own field.
pub fn claim_number(context: &Context, facts: &mut Facts) {
    let mut open = context.asked.iter().copied().filter(|field| context.is_open(*field));
    let is_numbered =
        |field: &Field| field.is_custom() && Words::of(field.title()).has(VERSION_WORDS);
    if let Some(field) = open.find(is_numbered).filter(|_| !context.is_open(Field::Version))
        && let Some(number) = facts.get(Field::Version).cloned()
        && facts.get(field).is_none_or(|own| own.value.contains(&number.value))
    {
        facts.retain(|field| field != Field::Version);
        facts.offer(field, Some(number));
    }
}

/// "GPU driver: 551.23", or "my GPU driver is 551.23", for the field "GPU driver version".
fn mentioned(report: &Report, field: Field) -> Option<Fact> {
    let label = fold(field.title());
    let is_telling =
        |word: &&str| ![FILLER, VERSION_WORDS, LABEL_WORDS].iter().any(|it| it.lists(word));
    let names: Vec<&str> = label.split(' ').filter(is_telling).collect();
    let is_named = |text: &str| {
        let folded = fold(text);
        !names.is_empty() && names.iter().all(|name| folded.split(' ').any(|word| word == *name))
    };
    let paired = report.lines().find_map(|line| {
        let (key, value) = line.text.split_once([':', '：'])?;
        let value = value.trim_start_matches(['*', ' ']);
        let is_key = key.len() <= 2 * field.title().len() && !value.is_empty() && is_named(key);
        is_key.then(|| answer(field, &[Line { text: value, ..line }]))?
    });
    let told = || {
        report.clauses.sentences().find_map(|(clause, folded)| {
            let has_value =
                folded.contains(|c: char| c.is_ascii_digit()) || folded.contains(" is ");
            let is_answer = has_value && !folded.ends_with('?') && is_named(clause);
            (is_answer && !Words::of(clause).has(DONT_KNOW)).then(|| Fact::said(clause))
        })
    };
    paired.or_else(told)
}
