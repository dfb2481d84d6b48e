//! The sentences that a person wrote, searchable by phrase.

use std::collections::BTreeSet;

use super::clauses::clauses;
use super::lines::{Line, Style};
use super::markup::{item_text, without_markup};
use super::phrases::Phrases;
use super::sentences::sentences;
use super::words::{Words, fold, substance};

#[derive(Debug, Clone, Default)]
pub struct Prose<'a> {
    /// Each sentence, with its offset in the folded text.
    sentences: Vec<(usize, &'a str)>,
    pub words: Words,
}

impl<'a> Prose<'a> {
    pub fn of(lines: impl Iterator<Item = Line<'a>>) -> Self {
        let is_prose = |line: &Line| line.style == Style::Prose;
        Self::of_sentences(lines.filter(is_prose).flat_map(|line| sentences(item_text(line.text))))
    }

    /// Sentences cut into clauses, each of which then stands as a sentence.
    pub fn of_clauses(sentences: impl Iterator<Item = &'a str>) -> Self {
        Self::of_sentences(sentences.flat_map(clauses))
    }

    fn of_sentences(sentences: impl Iterator<Item = &'a str>) -> Self {
        let mut folded = String::new();
        let mut found = Vec::new();
        for sentence in sentences {
            let words = fold(&without_markup(sentence));
            if !words.is_empty() {
                found.push((folded.len(), sentence));
                folded.extend([&words, "\n"]);
            }
        }
        Self { sentences: found, words: Words::index(folded) }
    }

    /// Each sentence as written and as folded.
    pub fn sentences(&self) -> impl Iterator<Item = (&'a str, &str)> {
        self.sentences.iter().map(|(_, sentence)| *sentence).zip(self.words.text().lines())
    }

    /// The sentences that hold one of the phrases, in their order, as written and as folded.
    pub fn with(&self, phrases: Phrases) -> impl Iterator<Item = (&'a str, &str)> {
        let places = phrases.iter().flat_map(|phrase| self.words.places(phrase));
        let found: BTreeSet<usize> =
            places.map(|at| self.sentences.partition_point(|(start, _)| *start <= at)).collect();
        found.into_iter().filter_map(|after| {
            let (start, sentence) = self.sentences.get(after.checked_sub(1)?)?;
            Some((*sentence, self.words.text().get(*start..)?.lines().next()?))
        })
    }

    pub fn first_with(&self, phrases: Phrases) -> Option<&'a str> {
        self.with(phrases).next().map(|(sentence, _)| sentence)
    }

    pub fn substance(&self) -> usize {
        substance(self.words.text())
    }
}
