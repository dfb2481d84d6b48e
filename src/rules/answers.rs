//! Judges whether the lines under a heading or a question answer it.

use super::environment;
use super::facts::Fact;
use crate::repository::taxonomy::{Field, Standing};
use crate::text::attachments;
use crate::text::lines::{Line, Style};
use crate::text::phrases::answer::{DONT_KNOW, NO_CONTENT, NONE, UNNUMBERED_VERSIONS};
use crate::text::shorten;
use crate::text::words::{Words, substance};

/// Longer than this, "I don't know why, but…" goes on to say something.
const MAX_SHRUG_WORDS: usize = 12;
/// With fewer telling words, the text beside a link is only its caption.
const MIN_CAPTION_WORDS: usize = 4;
/// An answer of no more words is the name of a version or a system, as it stands.
const MAX_NAME_WORDS: usize = 6;
const MAX_NAME_CHARS: usize = 120;

/// What the lines say about a field that they were written to answer.
pub fn answer(field: Field, lines: &[Line]) -> Option<Fact> {
    let first = lines.first()?;
    let fact = Fact::from_lines(lines)?;
    let words = Words::of(&fact.value);
    let has_number = words.text().contains(|c: char| c.is_ascii_digit());
    // "Log attached" answers nothing until the log is read, but a link can be the answer itself.
    let has_link = lines.iter().any(|line| attachments::urls(line.text).next().is_some());
    let mut attached = lines.iter().flat_map(|line| attachments::in_line(line.text));
    if has_link && !field.is_environment() && substance(words.text()) < MIN_CAPTION_WORDS {
        let is_address = matches!(field, Field::DocLocation | Field::StepsToReproduce);
        return (is_address && !attached.any(|it| it.is_upload())).then_some(fact);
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
    // "The latest" is no version: people are often wrong about it.
    let is_branch = words.count() <= MAX_NAME_WORDS && words.has(UNNUMBERED_VERSIONS);
    let is_short = lines.len() == 1 && words.count() <= MAX_NAME_WORDS;
    let scanned = environment::scan(lines.iter().copied());
    match scanned.get(field) {
        Some(found) if !is_short => Some(Fact { is_guess: false, ..found.clone() }),
        _ if field == Field::Version && !has_number && !is_branch => None,
        _ if field == Field::Version && lines.len() > 1 && !scanned.is_empty() => None,
        _ => {
            let line = fact.value.lines().next().unwrap_or_default().trim_matches(['`', ' ', '-']);
            Some(Fact::new(&shorten(line, MAX_NAME_CHARS), first.text, Standing::Given))
        }
    }
}
