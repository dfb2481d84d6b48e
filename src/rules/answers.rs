//! Judges whether the lines under a heading or a question answer it.

use super::environment;
use super::facts::{Fact, Facts};
use crate::repository::taxonomy::{Field, Standing};
use crate::text::attachments;
use crate::text::lines::{Line, Style};
use crate::text::phrases::answer::{DONT_KNOW, LATEST, NO_CONTENT, NONE, UNNUMBERED_VERSIONS};
use crate::text::shorten;
use crate::text::words::{Words, substance};

/// Longer than this, "I don't know why, but…" goes on to say something.
const MAX_SHRUG_WORDS: usize = 12;
const MAX_SHORT_ANSWER_CHARS: usize = 120;

/// What the lines say about a field that they were written to answer.
pub fn answer(field: Field, lines: &[Line]) -> Option<Fact> {
    let first = lines.first()?;
    let link = lines.iter().find_map(|line| attachments::urls(line.text).next());
    let unread = link.map(|url| Fact::new(url, url, Standing::Unread));
    let Some(fact) = Fact::from_lines(lines) else { return unread };
    let words = Words::of(&fact.value);
    let has_number = words.text().contains(|c: char| c.is_ascii_digit());
    if field == Field::DocLocation && link.is_some() {
        return Some(fact);
    }
    if unread.is_some() && substance(words.text()) < 3 && !field.is_environment() {
        return unread;
    }
    let is_shrug =
        first.style != Style::Code && words.count() <= MAX_SHRUG_WORDS && words.has(DONT_KNOW);
    if (is_shrug && !has_number) || words.has(NONE) {
        return Some(Fact { standing: Standing::Unknown, ..fact });
    }
    if words.has(NO_CONTENT) {
        return None;
    }
    if !field.is_environment() {
        return Some(fact);
    }
    if field == Field::Version
        && !has_number
        && words.has(LATEST)
        && !words.has(UNNUMBERED_VERSIONS)
    {
        return None;
    }
    let is_short = lines.len() == 1 && fact.value.chars().count() <= MAX_SHORT_ANSWER_CHARS;
    let mut scanned = Facts::default();
    environment::scan(lines.iter().copied(), &mut scanned);
    let is_other_field = !scanned.is_empty() && !scanned.has(field);
    let fits = field != Field::Version
        || has_number
        || (words.count() <= 6 && words.has(UNNUMBERED_VERSIONS));
    match scanned.get(field) {
        Some(found) if !is_short || words.count() > 6 => Some(found.clone()),
        _ if field == Field::Version && is_other_field && !is_short => None,
        _ => fits.then(|| {
            let line = fact.value.lines().next().unwrap_or_default().trim_matches(['`', ' ', '-']);
            Fact::new(&shorten(line, MAX_SHORT_ANSWER_CHARS), first.text, Standing::Given)
        }),
    }
}
