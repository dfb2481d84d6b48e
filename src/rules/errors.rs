//! Finds the error that a text quotes, however it is pasted.

use super::facts::Fact;
use super::report::Report;
use crate::repository::taxonomy::Standing;
use crate::text::clauses::clauses;
use crate::text::diagnostics::{is_error_line, is_frame};
use crate::text::lines::{Line, Style};
use crate::text::markup::code_spans;
use crate::text::phrases::error::{
    GETS, NAMED_ERRORS, NO_ERROR, READS_LIKE_ERROR, SAYS_ERROR, STATUSES,
};
use crate::text::words::{Words, fold};

const MAX_OPENING_SENTENCES: usize = 10;

pub fn verbatim(text: &str) -> Fact {
    let span = text.trim().strip_prefix('`').and_then(|rest| rest.strip_suffix('`'));
    Fact::new(span.map_or(text, |inner| inner.trim_matches('`')), text, Standing::Given)
}

/// Whether what was given as the error says that there is none.
pub fn denies_an_error(value: &str) -> bool {
    !value.contains('\n') && !is_error_line(value) && Words::of(value).has(NO_ERROR)
}

pub fn error(report: &Report) -> Option<Fact> {
    let printed = |line: &Line| line.style != Style::Prose;
    let is_error = |line: &Line| is_error_line(line.text);
    let reads_like_error = |text: &&str| {
        let lower = text.to_ascii_lowercase();
        READS_LIKE_ERROR.any_in(&lower) && !text.ends_with([';', '{', ')', ',']) && !is_frame(text)
    };
    let line =
        report.lines().filter(printed).find(is_error).or_else(|| report.lines().find(is_error));
    let in_block = || report.code_blocks().flatten().map(|line| line.text).find(reads_like_error);
    let in_span = || {
        let spans = report.lines().flat_map(|line| code_spans(line.text));
        spans.filter(|span| span.split(' ').count() > 2).find(reads_like_error)
    };
    let quoted = || {
        let title = report.title_words.has(SAYS_ERROR).then_some(report.title.text);
        let mut sentences =
            report.prose.with(SAYS_ERROR).map(|(sentence, _)| sentence).chain(title);
        sentences.find_map(|sentence| {
            quoted_message(sentence).or_else(|| names_the_error(sentence).then_some(sentence))
        })
    };
    let status = || {
        let sentences = report.prose.sentences().map(|(sentence, _)| sentence);
        sentences.take(MAX_OPENING_SENTENCES).chain([report.title.text]).find(|it| has_status(it))
    };
    let message = line.map(without_talk).or_else(quoted).or_else(|| announced(report));
    let message = message.or_else(in_block).or_else(in_span).or_else(status);
    let denial = || {
        let clause =
            clauses(report.prose.first_with(NO_ERROR)?).into_iter().find(|it| denies_an_error(it));
        clause.map(|it| it.trim_end_matches([',', ';']))
    };
    message.or_else(denial).map(verbatim)
}

/// The error alone, of a paragraph that tells a story around it.
fn without_talk(line: Line<'_>) -> &str {
    let text = line.text;
    if line.style != Style::Prose {
        return text;
    }
    let span = code_spans(text).find(|span| is_error_line(span));
    let mut starts = [0].into_iter().chain(text.match_indices(". ").map(|(at, _)| at + 2));
    let from_its_sentence = || {
        starts.find_map(|start| {
            let rest = text.get(start..)?;
            is_error_line(rest.split(". ").next()?).then_some(rest)
        })
    };
    span.or_else(from_its_sentence).unwrap_or(text)
}

/// The words in quotation marks, or after the colon, in "it says: file not found".
pub fn quoted_message(sentence: &str) -> Option<&str> {
    let is_message = |text: &&str| text.split_whitespace().count() >= 2 && !text.contains("://");
    let between = |marks: &[char]| sentence.split(marks).skip(1).step_by(2).find(is_message);
    let reported = || {
        [" saying ", " that says ", "error says "].iter().find_map(|verb| sentence.split_once(verb))
    };
    let after_colon =
        || sentence.split_once(": ").filter(|(before, _)| Words::of(before).has(SAYS_ERROR));
    between(&['"', '“', '”', '`', '„', '「', '」'])
        .or_else(|| after_colon().or_else(reported).map(|(_, message)| message).filter(is_message))
}

/// "a 429 error", "error code 0x80070005", "the error is node not found"
fn names_the_error(sentence: &str) -> bool {
    let is_code = |word: &str| {
        word.starts_with("0x") || word.parse().is_ok_and(|status: u16| (400..600).contains(&status))
    };
    let words = Words::of(sentence);
    words.text().split(' ').any(is_code) || words.has(NAMED_ERRORS)
}

/// "I get a 500", "it returns 404": an HTTP status with no word that calls it an error.
fn has_status(sentence: &str) -> bool {
    let folded = fold(sentence);
    let words: Vec<&str> = folded.split(' ').filter(|it| !matches!(*it, "a" | "with")).collect();
    words
        .windows(2)
        .any(|pair| matches!(pair, [verb, code] if STATUSES.lists(code) && GETS.lists(verb)))
}

/// The line below "I get this error:".
fn announced<'a>(report: &Report<'a>) -> Option<&'a str> {
    let mut pairs = report
        .outline
        .sections
        .iter()
        .flat_map(|section| section.lines.iter().zip(section.lines.iter().skip(1)));
    let (_, next) = pairs.find(|(line, next)| {
        let introduces = line.text.ends_with([':', '：']) || next.style != Style::Prose;
        line.style == Style::Prose
            && introduces
            && !next.text.contains("://")
            && Words::of(line.text).has(SAYS_ERROR)
    })?;
    Some(next.text)
}
