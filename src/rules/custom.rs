//! Finds the answers to a repository's own fields, which only their labels describe.

use super::answers::answer;
use super::facts::{Fact, Facts};
use super::report::Report;
use crate::repository::taxonomy::Field;
use crate::text::lines::Line;
use crate::text::phrases::answer::LABEL_WORDS;
use crate::text::phrases::environment::VERSION_WORDS;
use crate::text::phrases::general::FILLER;
use crate::text::words::fold;

pub fn find(report: &Report, fields: impl Iterator<Item = Field>, facts: &mut Facts) {
    for field in fields.filter(|field| field.is_custom()) {
        let mut headed = report.outline.sections.iter().filter(|it| {
            !it.label.is_empty() && fold(Field::custom(it.label).title()) == fold(field.title())
        });
        facts.offer(field, headed.find_map(|section| answer(field, &section.lines)));
        facts.guess(field, || mentioned(report, field));
    }
}

/// "GPU driver: 551.23" gives the field "GPU driver version", and a sentence that names it may.
fn mentioned(report: &Report, field: Field) -> Option<Fact> {
    let label = fold(field.title());
    let is_telling =
        |word: &&str| ![FILLER, VERSION_WORDS, LABEL_WORDS].iter().any(|it| it.lists(word));
    let names: Vec<&str> = label.split(' ').filter(is_telling).collect();
    let is_named = |folded: &str| {
        !names.is_empty() && names.iter().all(|name| folded.split(' ').any(|word| word == *name))
    };
    let paired = report.lines().find_map(|line| {
        let (key, value) = line.text.split_once([':', '：'])?;
        let value = value.trim_start_matches(['*', ' ']);
        let is_key = key.len() <= 2 * field.title().len() && is_named(&fold(key));
        (is_key && !value.is_empty()).then(|| answer(field, &[Line { text: value, ..line }]))?
    });
    let has_value = |folded: &str| folded.contains(|c: char| c.is_ascii_digit());
    let mut clauses = report.clauses.sentences();
    paired.or_else(|| {
        let (clause, _) = clauses.find(|(_, folded)| has_value(folded) && is_named(folded))?;
        Some(Fact { is_guess: true, ..Fact::said(clause) })
    })
}
