//! The sentences that a person wrote, searchable by phrase.

use super::clauses::clauses;
use super::lines::{Line, Style};
use super::markup::{list_item, without_markup};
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
        Self::of_sentences(lines.filter(|line| is_prose(*line)).flat_map(|line| {
            let text = line.text.trim_start();
            sentences(list_item(text).map_or(text, |(_, item)| item))
        }))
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
        self.at(phrases.iter().flat_map(|phrase| self.words.places(phrase)))
    }

    /// The same as [`Self::with`], without those that deny the phrase, each ready for more lookups.
    pub fn affirming(&self, phrases: Phrases) -> impl Iterator<Item = Words> {
        let found = self.at(self.words.affirmed(phrases)).take(MAX_WEIGHED);
        found.map(|(_, folded)| Words::index(folded.to_owned()))
    }

    /// The sentences at these offsets of the folded text.
    pub fn at(&self, places: impl Iterator<Item = usize>) -> impl Iterator<Item = (&'a str, &str)> {
        let mut found: Vec<usize> =
            places.map(|at| self.sentences.partition_point(|(start, _)| *start <= at)).collect();
        found.sort_unstable();
        found.dedup();
        found.into_iter().filter_map(|after| {
            let (start, sentence) = self.sentences.get(after.checked_sub(1)?)?;
            Some((*sentence, self.words.text().get(*start..)?.lines().next()?))
        })
    }

    pub fn first_with(&self, phrases: Phrases) -> Option<&'a str> {
        self.with(phrases).next().map(|(sentence, _)| sentence)
    }

    /// The first sentence with one of the phrases and at least so many words that say something.
    pub fn first_telling(&self, phrases: Phrases, least: usize) -> Option<&'a str> {
        self.with(phrases)
            .take(MAX_WEIGHED)
            .find(|(_, folded)| substance(folded) >= least)
            .map(|(sentence, _)| sentence)
    }

    /// The first sentence that is more than a greeting.
    pub fn lead(&self) -> Option<&'a str> {
        let with_substance = |least| {
            self.sentences().take(MAX_WEIGHED).find(|(_, folded)| substance(folded) >= least)
        };
        with_substance(3).or_else(|| with_substance(2)).map(|(sentence, _)| sentence)
    }

    pub fn substance(&self) -> usize {
        substance(self.words.text())
    }
}

/// If this many sentences say nothing, the next one won't either.
const MAX_WEIGHED: usize = 50;

/// Some issue forms put every answer in a code block, so a line there can be prose too.
fn is_prose(line: Line) -> bool {
    match line.style {
        Style::Prose => !line.text.starts_with('|'),
        Style::Quoted => false,
        Style::Code => {
            let words = line.text.split_whitespace();
            let is_plain = |word: &&str| {
                word.trim_end_matches([',', '.', '?'])
                    .chars()
                    .all(|c| c.is_alphabetic() || c == '\'')
            };
            let (plain, all) = (words.clone().filter(is_plain).count(), words.count());
            line.text.starts_with(char::is_alphabetic)
                && !line.text.contains(": ")
                && all >= 6
                && plain * 5 >= all * 4
        }
    }
}
