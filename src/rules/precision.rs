//! Signs that a writer knows the project, and has said where to look.

use super::injection::suspected_injection;
use super::report::Report;
use crate::repository::templates::Topic;
use crate::text::attachments::urls;
use crate::text::pattern::Pattern;
use crate::text::phrases::attachment::THREADS;
use crate::text::phrases::kind::{CRASHES, DOC_WORDS, PAGE_MARKS};

/// `a_b`, `a::b`, `a()`, `--flag`, `a.h`, `Type.method` and `ThreeOrMoreHumps`. Two humps are as
/// often a product's name.
static IDENTIFIER: Pattern = Pattern::new(
    r"^`|[[:alnum:]](?:_+|::)[[:alpha:]]|\w!?\([\w,. ]*\)|^--[a-z]|\w\.[ch]\b|[a-z]\.[a-z]+[A-Z]|[A-Z]\w+\.[a-z]{3,}\b|(?:[[:alpha:]][a-z]+[A-Z]+){2}[a-z]",
);
/// `#12`, a tracker's `KEY-12`, or a commit.
static REFERENCE: Pattern = Pattern::new(r"^\W?(?:#\d{2,}|[A-Z]{3,}-\d{3,}|[0-9a-f]{40})\W*$");

/// Whether the writer has said where to look. Beside orders to a model, a link is bait.
pub fn points(report: &Report) -> bool {
    let has_link = || links(report).next().is_some() && suspected_injection(report.body).is_none();
    names_code(report) || refers_to_work(report) || has_link()
}

/// Whether it speaks of a function, a file or the like by its name.
pub fn names_code(report: &Report) -> bool {
    let is_plain = |word: &&str| word.chars().skip(1).all(char::is_lowercase);
    let mut words = words(report).filter(|word| !is_plain(word) || word.starts_with('`'));
    words.any(|word| !word.contains("://") && IDENTIFIER.regex().is_match(word))
}

/// Whether it points to another thread or a commit, where somebody has told the whole story.
pub fn refers_to_work(report: &Report) -> bool {
    let has_digit = |word: &&str| word.contains(|c: char| c.is_ascii_digit());
    links(report).any(|url| THREADS.any_in(url))
        || words(report).filter(has_digit).any(|word| REFERENCE.regex().is_match(word))
}

pub fn links<'a>(report: &Report<'a>) -> impl Iterator<Item = &'a str> {
    let lines = report.outline.lines().filter(|(it, _)| !it.is_some_and(Topic::is_background));
    lines.map(|(_, line)| line).chain([report.title]).flat_map(|line| urls(line.text))
}

/// Whether what is wrong is a page, which has no version and no system.
pub fn is_about_a_page(report: &Report) -> bool {
    (report.title_words.has(DOC_WORDS) || links(report).any(|url| PAGE_MARKS.any_in(url)))
        && !report.clauses.words.affirms(CRASHES)
}

fn words<'a>(report: &'a Report) -> impl Iterator<Item = &'a str> {
    let sentences = report.prose.sentences().map(|(sentence, _)| sentence);
    sentences.chain([report.title.text]).flat_map(|sentence| sentence.split(' '))
}
