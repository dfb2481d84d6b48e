//! The facts that a text states outright: under a label, or in a shape that speaks for itself.

use super::answers::answer;
use super::attachments::{self, Attachment, AttachmentKind};
use super::environment::{self, EVERY_SYSTEM, MOVING_VERSIONS};
use super::evidence::{is_error_line, is_frame};
use super::facts::{Fact, Facts};
use super::lines::{Line, Style, code_spans, list_item};
use super::outline::{Outline, Section};
use super::prose::Prose;
use super::shell::command;
use super::story::tells;
use super::templates::Templates;
use super::topic::Topic;
use super::words::{Phrases, Words, fold, plain};
use crate::repository::taxonomy::{Field, Standing};
use crate::text::prefix;

const MAX_ATTACHMENTS: usize = 10;
const MAX_OPENING_SENTENCES: usize = 10;
const MAX_TRACE_LINES: usize = 12;
/// GitHub's limits, which are in characters of up to four bytes. Text past them is not read.
const MAX_TITLE_BYTES: usize = 1024;
const MAX_BODY_BYTES: usize = 4 * crate::text::BODY_LIMIT;

const SAYS_ERROR: Phrases = Phrases(
    "error*, exception*, message, says, it said, saying, warning*, fails with, failed with, complain*, throws, fehler*, erreur, erro, \
     ошибк*, 错误, 报错, エラー",
);
const NO_ERROR: Phrases = Phrases(
    "no error*, without any error*, without an error, without error*, not get any error*, dont get any error*, \
     dont see any error*, isnt any error*, nothing in the log*, nothing in the console, no logs, no message, silently, \
     no crash log, no stack trace, no output, no log, nothing is logged, nothing is printed, ningún error, sin error*, no hay error*, \
     nenhum erro, sem erro*, aucune erreur, aucun message, pas derreur, keine fehlermeldung, kein fehler, нет ошиб*, без ошиб*, \
     没有报错, 没有错误, エラーは出",
);
const READS_LIKE_ERROR: &[&str] = &[
    "error",
    "cannot ",
    "can't ",
    "could not ",
    "failed",
    "unable to",
    "invalid ",
    "not found",
    "not supported",
    "exceeded",
    "warning:",
];

/// One issue or comment, taken apart.
pub struct Report<'a> {
    pub title: Line<'a>,
    pub title_words: Words,
    pub body: &'a str,
    /// An issue is about its subject whatever it says; a comment can be about anything.
    pub is_comment: bool,
    pub outline: Outline<'a>,
    /// The body's sentences, without those about the environment.
    pub prose: Prose<'a>,
    pub attachments: Vec<Attachment>,
}

impl<'a> Report<'a> {
    pub fn read(title: &'a str, body: &'a str, templates: &Templates) -> Self {
        let title = prefix(title, MAX_TITLE_BYTES).trim_start_matches('\u{feff}').trim();
        let body = prefix(body, MAX_BODY_BYTES);
        let outline = Outline::read(body, templates);
        let tells = |topic: &Option<Topic>| {
            !topic.is_some_and(|it| it.is_short() || it == Topic::Environment)
        };
        let prose =
            Prose::of(outline.lines().filter(|(topic, _)| tells(topic)).map(|(_, line)| line));
        let mut attachments: Vec<Attachment> = Vec::new();
        for found in outline.lines().flat_map(|(_, line)| attachments::in_line(line.text)) {
            if attachments.len() < MAX_ATTACHMENTS && !attachments.contains(&found) {
                attachments.push(found);
            }
        }
        let title_line = Line { text: title, style: Style::Prose, opens_block: true };
        Self {
            title: title_line,
            title_words: Words::of(title),
            body,
            is_comment: false,
            outline,
            prose,
            attachments,
        }
    }

    pub fn of_comment(body: &'a str) -> Self {
        Self { is_comment: true, ..Self::read("", body, &Templates::default()) }
    }

    /// The body's lines, and then the title.
    pub fn lines(&self) -> impl Iterator<Item = Line<'a>> {
        self.outline.lines().map(|(_, line)| line).chain([self.title])
    }

    /// Each run of code or output, outside the sections on the environment.
    pub fn code_blocks(&self) -> impl Iterator<Item = &[Line<'a>]> {
        let is_environment =
            |it: &&Section| it.topic.is_some_and(|it| it.is_short() || it == Topic::Environment);
        let sections = self.outline.sections.iter().filter(move |it| !is_environment(it));
        let blocks =
            sections.flat_map(|it| it.lines.chunk_by(|a, b| a.style == b.style && !b.opens_block));
        blocks.filter(|block| block.iter().all(|line| line.style != Style::Prose))
    }

    /// The first attachment of one of these kinds, as a fact.
    pub fn unread(&self, kinds: &[AttachmentKind]) -> Option<Fact> {
        let attachment = self.attachments.iter().find(|it| kinds.contains(&it.kind))?;
        Some(Fact::new(&attachment.url, &attachment.url, Standing::Unread))
    }
}

pub fn stated(report: &Report) -> Facts {
    let mut facts = Facts::default();
    for section in &report.outline.sections {
        if let Some(Topic::Field(field)) = section.topic {
            facts.offer(field, labelled(field, section));
        }
    }
    // A number under "GPU driver" or "Python version" is not this project's version.
    let is_free = |topic: &Option<Topic>| !topic.is_some_and(Topic::is_short);
    let free_lines =
        report.outline.lines().filter(|(topic, _)| is_free(topic)).map(|(_, line)| line);
    environment::scan(free_lines.chain([report.title]), &mut facts);
    let mut anywhere = Facts::default();
    environment::scan(
        report.outline.lines().filter(|(topic, _)| !is_free(topic)).map(|(_, line)| line),
        &mut anywhere,
    );
    for field in [Field::OperatingSystem, Field::RuntimeVersion] {
        facts.offer(field, anywhere.get(field).cloned());
    }
    let ticked = report.outline.ticked.iter().map(|text| Line { text, ..report.title });
    let mentions = Prose::of(report.lines().chain(ticked));
    facts.offer(Field::Version, mentioned(&mentions, MOVING_VERSIONS));
    facts.offer(Field::OperatingSystem, mentioned(&mentions, EVERY_SYSTEM));

    let trace: Vec<Line> =
        report.lines().filter(|line| is_frame(line.text)).take(MAX_TRACE_LINES).collect();
    facts.offer(Field::StackTrace, Fact::from_lines(&trace));
    facts.offer(Field::ErrorMessage, error(report));
    facts.offer(Field::BuildCommand, report.lines().find_map(command).map(Fact::said));
    facts.offer(Field::StepsToReproduce, report.unread(&[AttachmentKind::Reproduction]));
    facts.offer(Field::StackTrace, report.unread(&[AttachmentKind::File]));
    facts
}

fn labelled(field: Field, section: &Section) -> Option<Fact> {
    let mut fact = answer(field, own_lines(field, &section.lines))?;
    let error_line = || section.lines.iter().find(|line| is_error_line(line.text));
    match field {
        // "3.12" means little without the "Python" of its label.
        Field::RuntimeVersion | Field::OperatingSystem
            if fact.value.starts_with(|c: char| c.is_ascii_digit() || c == 'v') =>
        {
            let is_name = |word: &&str| {
                environment::is_runtime(&word.to_lowercase())
                    || environment::is_system(&word.to_lowercase())
            };
            if let Some(name) = section.label.split([' ', '/']).find(is_name) {
                fact.value = format!("{name} {}", fact.value);
            }
        }
        Field::ErrorMessage if section.lines.len() > 3 => {
            fact = error_line().map_or(fact, |line| verbatim(line.text))
        }
        _ => {}
    }
    Some(fact)
}

/// A label has no end, so what follows a told answer can belong to other fields: a remark on the
/// environment, or an error with its trace.
fn own_lines<'s, 'a>(field: Field, mut lines: &'s [Line<'a>]) -> &'s [Line<'a>] {
    let is_environment = |line: &Line| {
        let mut found = Facts::default();
        environment::scan([*line].into_iter(), &mut found);
        !found.is_empty() && list_item(line.text).is_none() && !tells(line.text, &fold(line.text))
    };
    let is_foreign = |block: &[Line]| match block {
        [line] if line.style == Style::Prose => is_environment(line),
        [first, rest @ ..] if first.style == Style::Code && field == Field::ActualBehavior => {
            is_error_line(first.text) && rest.iter().all(|line| is_frame(line.text))
        }
        _ => false,
    };
    if matches!(field, Field::StepsToReproduce | Field::ActualBehavior | Field::ExpectedBehavior) {
        while let Some(start) = lines.iter().rposition(|line| line.opens_block)
            && let (told @ [_, ..], last) = lines.split_at(start)
            && is_foreign(last)
        {
            lines = told;
        }
    }
    lines
}

/// The first of the phrases that occurs, as the value.
fn mentioned(prose: &Prose, phrases: Phrases) -> Option<Fact> {
    let phrase = prose.words.found(phrases).next()?;
    Some(Fact::new(plain(phrase), prose.first_with(Phrases(phrase))?, Standing::Given))
}

fn verbatim(text: &str) -> Fact {
    let span = text.trim().strip_prefix('`').and_then(|rest| rest.strip_suffix('`'));
    Fact::new(span.map_or(text, |inner| inner.trim_matches('`')), text, Standing::Given)
}

/// Whether what was given as the error says that there is none.
pub fn denies_an_error(value: &str) -> bool {
    !value.contains('\n') && !is_error_line(value) && Words::of(value).has(NO_ERROR)
}

fn error(report: &Report) -> Option<Fact> {
    let printed = |line: &Line| line.style != Style::Prose;
    let is_error = |line: &Line| is_error_line(line.text);
    let reads_like_error = |text: &&str| {
        let lower = text.to_ascii_lowercase();
        READS_LIKE_ERROR.iter().any(|mark| lower.contains(mark))
            && !text.ends_with([';', '{', ')', ','])
            && !is_frame(text)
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
    message.or_else(|| report.prose.first_with(NO_ERROR)).map(verbatim)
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
    words.text().split(' ').any(is_code) || words.has(Phrases("not found, not defined, denied"))
}

/// "I get a 500", "it returns 404": an HTTP status with no word that calls it an error.
fn has_status(sentence: &str) -> bool {
    const STATUSES: Phrases = Phrases("400, 401, 403, 404, 405, 413, 422, 429, 500, 502, 503, 504");
    const GETS: Phrases =
        Phrases("get, gets, getting, got, gives, returns, responds, http, status");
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
