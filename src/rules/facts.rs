//! What a person has told us, field by field, each with the words it came from.

use std::collections::{BTreeMap, btree_map};

use crate::repository::taxonomy::{Field, Known, Standing};
use crate::text::diagnostics::{error_lines, is_frame};
use crate::text::lines::{Line, Style};
use crate::text::markup::without_markup;
use crate::text::{prefix, shorten};

const MAX_VALUE_CHARS: usize = 1200;
const MAX_QUOTE_BYTES: usize = 300;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Fact {
    /// Tidied, perhaps of several lines, and not escaped.
    pub value: String,
    /// A slice of the person's text.
    pub quote: String,
    pub standing: Standing,
    /// Whether all of it was written as code.
    pub is_code: bool,
    /// Whether it was only mentioned or implied, and so replaces nothing that was said before.
    pub is_guess: bool,
}

impl Fact {
    pub(super) fn new(value: &str, quote: &str, standing: Standing) -> Self {
        let value = shorten(value.trim(), MAX_VALUE_CHARS).into_owned();
        let quote = prefix(quote.trim(), MAX_QUOTE_BYTES).to_owned();
        Self { value, quote, standing, is_code: false, is_guess: false }
    }

    /// Prose that may hold a field, of which `sample` is a part.
    pub(super) fn in_prose(sample: &str) -> Self {
        Self { is_guess: true, ..Self::new(sample, sample, Standing::InProse) }
    }

    /// A sentence that is its own evidence.
    pub(super) fn said(sentence: &str) -> Self {
        Self::new(&without_markup(sentence), sentence, Standing::Given)
    }

    fn rank(&self) -> (Standing, bool) {
        (self.standing, !self.is_guess)
    }

    /// A block that nothing labels.
    pub(super) fn from_block(block: &[Line]) -> Option<Self> {
        Some(Self { is_guess: true, ..Self::from_lines(block)? })
    }

    /// Lines as they were written, or nothing if they hold only markup.
    pub(super) fn from_lines(lines: &[Line]) -> Option<Self> {
        let mut value = String::new();
        for line in lines {
            let is_code = line.style == Style::Code;
            let text = if is_code { line.text.into() } else { without_markup(line.text) };
            if !text.is_empty() && value.len() <= 4 * MAX_VALUE_CHARS {
                value.extend([&text, "\n"]);
            }
        }
        if value.is_empty() {
            return None;
        }
        let first = lines.first()?;
        let is_code = lines.iter().all(|line| line.style == Style::Code);
        Some(Self { is_code, ..Self::new(&value, first.text, Standing::Given) })
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Facts(BTreeMap<Field, Fact>);

impl Facts {
    pub fn get(&self, field: Field) -> Option<&Fact> {
        self.0.get(&field)
    }

    pub fn iter(&self) -> impl Iterator<Item = (Field, &Fact)> {
        self.0.iter().map(|(field, fact)| (*field, fact))
    }

    pub fn known(&self) -> Known {
        self.iter().map(|(field, fact)| (field, fact.standing)).collect()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Takes the error and the trace from the text of an attached file.
    pub fn add_attached(&mut self, text: &str) {
        let error = error_lines(text).first().map(|line| Fact::new(line, line, Standing::Given));
        let frame = text.lines().find(|line| is_frame(line));
        self.offer(Field::ErrorMessage, error);
        self.offer(Field::StackTrace, frame.map(|line| Fact::new(line, line, Standing::Given)));
    }

    pub(super) fn has(&self, field: Field) -> bool {
        self.0.contains_key(&field)
    }

    pub(super) fn is_given(&self, field: Field) -> bool {
        self.get(field).is_some_and(|fact| fact.standing == Standing::Given)
    }

    /// Keeps a fact unless one as good came before it.
    pub(super) fn offer(&mut self, field: Field, fact: Option<Fact>) {
        let is_better = |fact: &Fact| self.get(field).is_none_or(|old| old.rank() < fact.rank());
        if let Some(fact) = fact.filter(is_better) {
            self.0.insert(field, fact);
        }
    }

    pub(super) fn extend(&mut self, facts: impl IntoIterator<Item = (Field, Fact)>) {
        facts.into_iter().for_each(|(field, fact)| self.offer(field, Some(fact)));
    }

    /// Keeps a guess only where there is no answer of any sort.
    pub(super) fn guess(&mut self, field: Field, fact: impl FnOnce() -> Option<Fact>) {
        if !self.has(field) {
            self.offer(field, fact());
        }
    }

    pub(super) fn remove(&mut self, field: Field) {
        self.0.remove(&field);
    }
}

impl IntoIterator for Facts {
    type Item = (Field, Fact);
    type IntoIter = btree_map::IntoIter<Field, Fact>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}
