//! Finds the error that a text quotes, however it is pasted.

use super::facts::Fact;
use super::report::Report;
use crate::repository::taxonomy::Standing;
use crate::text::diagnostics::is_error_line;
use crate::text::lines::{Line, Style};
use crate::text::markup::code_spans;
use crate::text::phrases::error::{NO_ERROR, SAYS_ERROR};
use crate::text::sentences::sentences;
use crate::text::words::Words;

pub fn verbatim(text: &str) -> Fact {
    let span = text.trim().strip_prefix('`').and_then(|rest| rest.strip_suffix('`'));
    Fact::new(span.map_or(text, |inner| inner.trim_matches('`')), text, Standing::Given)
}

/// Whether what was given as the error says that there is none.
pub fn denies_an_error(value: &str) -> bool {
    !value.contains('\n') && !is_error_line(value) && Words::of(value).has(NO_ERROR)
}

pub fn error(report: &Report) -> Option<Fact> {
    let (told, printed): (Vec<_>, Vec<_>) = report.lines().partition(|it| it.style == Style::Prose);
    let line = printed.into_iter().chain(told).find(|line| is_error_line(line.text));
    let quoted = || {
        let title = report.title_words.has(SAYS_ERROR).then_some(report.title.text);
        let sentences = report.prose.with(SAYS_ERROR).map(|(sentence, _)| sentence);
        sentences.chain(title).find_map(quoted_message)
    };
    let denial = || report.clauses.first_with(NO_ERROR).map(|it| it.trim_end_matches([',', ';']));
    let message = line.map(without_talk).or_else(quoted).or_else(|| announced(report));
    message.or_else(denial).map(verbatim)
}

/// The error alone, of a paragraph that tells a story around it.
fn without_talk(line: Line<'_>) -> &str {
    let mut parts = code_spans(line.text).chain(sentences(line.text));
    let part = if line.style == Style::Prose { parts.find(|it| is_error_line(it)) } else { None };
    part.unwrap_or(line.text)
}

/// The words in quotation marks, or after the colon, in "it says: file not found".
fn quoted_message(sentence: &str) -> Option<&str> {
    let is_message = |text: &&str| text.split_whitespace().count() >= 2 && !text.contains("://");
    let quoted = sentence.split(['"', '“', '”', '`', '„', '「', '」']).skip(1).step_by(2);
    let announced =
        sentence.split_once(": ").filter(|(before, _)| Words::of(before).has(SAYS_ERROR));
    quoted.chain(announced.map(|(_, message)| message)).find(is_message)
}

/// The line below "I get this error:".
fn announced<'a>(report: &Report<'a>) -> Option<&'a str> {
    let mut pairs = report.outline.sections.iter().flat_map(|section| section.lines.windows(2));
    let pair = pairs.find(|pair| {
        pair[0].style == Style::Prose
            && (pair[0].text.ends_with([':', '：']) || pair[1].style != Style::Prose)
            && !pair[1].text.contains("://")
            && Words::of(pair[0].text).has(SAYS_ERROR)
    })?;
    Some(pair[1].text)
}
