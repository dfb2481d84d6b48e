//! What a person has told us, field by field, each with the words it came from.

use std::collections::{BTreeMap, btree_map};

use crate::repository::taxonomy::{Field, Known, Standing};
use crate::text::lines::{Line, Style};
use crate::text::markup::without_markup;
use crate::text::{prefix, shorten};

const MAX_VALUE_CHARS: usize = 1200;
const MAX_QUOTE_BYTES: usize = 300;
const INFERRED: &str = " (inferred)";

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Fact {
    /// Tidied, perhaps of several lines, and not escaped. For an unread fact, its address.
    pub value: String,
    /// A slice of the person's text.
    pub quote: String,
    pub standing: Standing,
    /// Whether all of it was written as code.
    pub is_code: bool,
    /// Whether nobody said it, and a path or the like suggests it. It is one to confirm.
    pub is_implied: bool,
}

impl Fact {
    pub(super) fn new(value: &str, quote: &str, standing: Standing) -> Self {
        let value = shorten(value.trim(), MAX_VALUE_CHARS).into_owned();
        let quote = prefix(quote.trim(), MAX_QUOTE_BYTES).to_owned();
        Self { value, quote, standing, is_code: false, is_implied: false }
    }

    pub(super) fn implied(value: &str, quote: &str) -> Self {
        Self {
            is_implied: true,
            ..Self::new(&format!("{value}{INFERRED}"), quote, Standing::Given)
        }
    }

    /// A sentence that is its own evidence.
    pub(super) fn said(sentence: &str) -> Self {
        Self::new(&without_markup(sentence), sentence, Standing::Given)
    }

    fn rank(&self) -> (Standing, bool) {
        (self.standing, !self.is_implied)
    }

    /// Lines as they were written, or nothing if they hold only markup.
    pub(super) fn from_lines(lines: &[Line]) -> Option<Self> {
        let mut value = String::new();
        for line in lines {
            let text = if line.style == Style::Code {
                line.text.into()
            } else {
                without_markup(line.text)
            };
            if !text.is_empty() && value.len() <= 4 * MAX_VALUE_CHARS {
                value.extend([&text, "\n"]);
            }
        }
        let first = lines.first().filter(|_| !value.is_empty())?;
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

    /// The facts that are only implied, each with its bare value, such as "Windows".
    pub fn implied(&self) -> impl Iterator<Item = (Field, &str)> {
        let implied = self.iter().filter(|(_, fact)| fact.is_implied);
        implied.map(|(field, fact)| (field, fact.value.trim_end_matches(INFERRED)))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Takes in later facts. Each replaces the earlier one, unless that was a better answer.
    pub fn merge(&mut self, newer: Self) {
        for (field, fact) in std::mem::replace(self, newer) {
            self.offer(field, Some(fact));
        }
    }

    pub(super) fn has(&self, field: Field) -> bool {
        self.0.contains_key(&field)
    }

    pub(super) fn is_given(&self, field: Field) -> bool {
        self.get(field).is_some_and(|fact| fact.standing == Standing::Given)
    }

    /// Keeps a fact unless one as good came before it.
    pub(super) fn offer(&mut self, field: Field, fact: Option<Fact>) {
        if let Some(fact) =
            fact.filter(|fact| self.get(field).is_none_or(|old| old.rank() < fact.rank()))
        {
            self.0.insert(field, fact);
        }
    }

    /// Keeps a guess only where there is no answer of any sort.
    pub(super) fn guess(&mut self, field: Field, fact: impl FnOnce() -> Option<Fact>) {
        if !self.has(field) {
            self.offer(field, fact());
        }
    }

    pub(super) fn retain(&mut self, keep: impl Fn(Field) -> bool) {
        self.0.retain(|field, _| keep(*field));
    }
}

impl IntoIterator for Facts {
    type Item = (Field, Fact);
    type IntoIter = btree_map::IntoIter<Field, Fact>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}
