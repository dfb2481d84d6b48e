//! Reads a comment, as the answer to our questions if we asked any.

use super::answers::answer;
use super::facts::{Fact, Facts};
use super::intent::{self, Intent, Shape, has_clause};
use super::numbered::Context;
use super::report::Report;
use super::severity::{self, Harm};
use super::{custom, extract, numbered, story, vulnerability};
use crate::repository::taxonomy::{Field, Kind, Standing::Unknown};
use crate::repository::templates::{Templates, Topic, topic};
use crate::text::attachments::Attachment;
use crate::text::commands::after_command;
use crate::text::diagnostics::{is_error_line, is_frame};
use crate::text::lines::{Line, Style};
use crate::text::mail::without_mail_tail;
use crate::text::phrases::answer::LATEST;
use crate::text::phrases::stock::{
    ASKS_HOW, DIFFERS, GLUE, KIND_NOUNS, NAMES_KIND, NOT_SECURITY, SAME_PROBLEM,
};
use crate::text::words::{fold, substance};

/// A reply of no more words than this, to a single question, is its answer.
const MAX_BARE_ANSWER_WORDS: usize = 4;
const MAX_CORRECTION_SENTENCES: usize = 2;
const SUBJECTS: [Field; 3] = [Field::ActualBehavior, Field::DocLocation, Field::DocProblem];

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct CommentReading {
    pub intent: Intent,
    pub facts: Facts,
    /// The answers to a model's own questions, each with the question's place among those.
    pub answers: Vec<(usize, String)>,
    /// The sentences that tell something, whether or not a field holds them.
    pub remarks: Vec<String>,
    pub harm: Option<Harm>,
    pub attachments: Vec<Attachment>,
    /// Whether a sentence ends in a question mark.
    pub asks: bool,
    /// The field that the writer asks how to find.
    pub asks_how: Option<Field>,
    /// The kind in "this is a feature request".
    pub kind: Option<Kind>,
    /// Whether the comment seems to report a vulnerability that is not public yet.
    pub is_vulnerability: bool,
    pub denies_vulnerability: bool,
    /// Whether the writer says that an older issue is the same problem, if they say either.
    pub is_same_problem: Option<bool>,
    /// The comment without what it quotes, its mail tail and its commands.
    pub own_text: String,
}

pub fn read_comment(body: &str, context: &Context) -> CommentReading {
    let report = own_words(after_command(without_mail_tail(body.trim_start_matches('\u{feff}'))));
    let placed = numbered::answers(&report.outline.source, context);
    let is_placed = placed.is_some();
    let numbered::PlacedAnswers { mut facts, own: answers } = placed.unwrap_or_default();
    let stated = extract::stated(&report);
    let is_labelled = stated.iter().count() > 1;
    facts.extend(stated);
    custom::find(&report, context.open.iter().copied(), &mut facts);
    extract::add_mentioned(&report, &mut facts);
    if !is_placed {
        facts.offer(Field::StepsToReproduce, story::numbered_steps(&report));
    }
    let awaited: Vec<_> = context.asked.iter().filter(|it| context.open.contains(it)).collect();
    let is_bare = report.prose.words.count() <= MAX_BARE_ANSWER_WORDS && context.own_questions == 0;
    let lines: Vec<Line> = report.outline.lines().map(|(_, line)| line).collect();
    let bare = match awaited[..] {
        [&field] if is_bare && report.prose.substance() > 0 => Some(field),
        _ => None,
    };
    // "551.23" is the answer to our one question, whatever else it looks like.
    if matches!(awaited[..], [field] if field.is_custom()) {
        facts.remove(Field::Version);
    }
    // "The latest" is all that they can tell us, once we have asked.
    if is_bare && context.open.contains(&Field::Version) {
        facts.guess(Field::Version, || report.clauses.first_with(LATEST).map(Fact::said));
    }
    let shape = match bare {
        _ if is_placed || is_labelled => Shape::Answers,
        _ if !facts.is_empty() || report.has_material() => Shape::Facts,
        Some(_) => Shape::BareAnswer,
        None => Shape::Prose,
    };
    let kind = named_kind(&report);
    let intent = match intent::intent(&report, &context.bot, shape) {
        Intent::Information | Intent::Unclear if kind.is_some() => Intent::Disagreement,
        intent => intent,
    };
    // What someone tells unasked, or beside a new kind, may say what the issue is about.
    let open =
        if context.asked.is_empty() || kind.is_some() { &SUBJECTS[..] } else { &context.open };
    match (intent, bare) {
        (Intent::CannotTell, _) => {
            let shrug = Fact::from_lines(&lines).map(|it| Fact { standing: Unknown, ..it });
            awaited.iter().for_each(|field| facts.offer(**field, shrug.clone()));
        }
        (Intent::Information, Some(field)) if facts.is_empty() => {
            facts.offer(field, answer(field, &lines));
        }
        _ if is_placed || (intent == Intent::Unclear && shape != Shape::Facts) => {}
        _ => story::answer(&report, open, &mut facts),
    }
    let mut remarks = story::remarks(&report, &facts);
    if !intent.may_inform() || matches!(intent, Intent::Stop | Intent::Solved) {
        (facts, remarks) = Default::default();
    }
    CommentReading {
        intent,
        asks_how: asks_how(&report, context).filter(|field| !facts.has(*field)),
        facts,
        answers,
        remarks,
        kind,
        harm: severity::harm(&report),
        asks: report.asks(),
        is_vulnerability: vulnerability::is_reported(&report),
        denies_vulnerability: has_clause(&report, NOT_SECURITY),
        is_same_problem: is_same_problem(&report),
        own_text: report.outline.text(),
        attachments: report.attachments,
    }
}

/// What a reply quotes is ours or someone else's, unless it is a program's output.
fn own_words(body: &str) -> Report<'_> {
    let mut report = Report::read("", body, &Templates::default());
    let quotes_us = body.contains("supportbot");
    let is_output = |text: &str| !quotes_us && (is_error_line(text) || is_frame(text));
    let is_own = |line: &Line| line.style != Style::Quoted || is_output(line.text);
    for section in &mut report.outline.sections {
        section.lines.retain(|line| !after_command(line.text).is_empty() && is_own(line));
    }
    report
        .attachments
        .retain(|it| report.outline.lines().any(|(_, line)| line.text.contains(&it.url)));
    report
}

/// The open field in "where do I find the version?".
fn asks_how(report: &Report, context: &Context) -> Option<Field> {
    let mut questions = report.prose.with(ASKS_HOW).filter(|(_, folded)| folded.ends_with('?'));
    let (question, folded) = questions.next()?;
    let is_named = |field: &&Field| {
        let is_telling = |word: &&str| substance(word) > 0 && *word != "version";
        let title = fold(field.title());
        title.split(' ').filter(is_telling).any(|word| folded.split(' ').any(|it| it == word))
    };
    // We ask for an error and a log in one question.
    let by_topic = topic(question).and_then(Topic::field).map(|field| match field {
        Field::StackTrace if !context.open.contains(&field) => Field::ErrorMessage,
        _ => field,
    });
    let named = context.open.iter().find(is_named).copied();
    named.or(by_topic.filter(|field| context.open.contains(field)))
}

/// The kind in a clause that does nothing but name it: "this is really a docs problem". In a longer
/// comment, such a clause is part of an argument, and corrects nothing.
fn named_kind(report: &Report) -> Option<Kind> {
    if report.prose.sentences().count() > MAX_CORRECTION_SENTENCES || report.has_material() {
        return None;
    }
    report.clauses.words.after(NAMES_KIND).find_map(|rest| {
        let named = rest.split(" than ").next()?;
        let mut names: Vec<&str> = named.split_whitespace().filter(|it| !GLUE.lists(it)).collect();
        names.pop_if(|last| KIND_NOUNS.lists(last));
        Kind::of_label(&names.join(" "))
    })
}

fn is_same_problem(report: &Report) -> Option<bool> {
    let words = &report.clauses.words;
    if words.affirms(DIFFERS) {
        return Some(false);
    }
    words.has(SAME_PROBLEM).then(|| words.affirms(SAME_PROBLEM))
}
