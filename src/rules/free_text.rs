//! Works out which questions a comment answers, when nothing but its words says so.

use super::answers::answer;
use super::context::Context;
use super::errors::quoted_message;
use super::facts::{Fact, Facts};
use super::report::Report;
use super::{infer, story};
use crate::repository::taxonomy::{Category, Field, Standing};
use crate::repository::templates::{Topic, topic};
use crate::text::attachments::AttachmentKind;
use crate::text::lines::Line;
use crate::text::phrases::answer::{DONT_KNOW, LATEST_VERSION};
use crate::text::phrases::general::QUESTION_MARK;
use crate::text::phrases::kind::FAILURES;
use crate::text::phrases::reply::{ASKS_BACK, DENIES, NOT_AN_ANSWER, PRINTS, SAME_ERROR};
use crate::text::phrases::story::PLEAS;
use crate::text::words::{fold, substance};

/// A reply of no more words than this, to a single question, is its answer.
const MAX_BARE_ANSWER_WORDS: usize = 4;
/// We have no other way to know the answer to a repository's own question.
const MAX_CUSTOM_ANSWER_WORDS: usize = 30;
const MAX_SHRUGS: usize = 5;

/// Adds to `facts`, and replaces none of them.
pub fn answer_questions(report: &Report, context: &Context, facts: &mut Facts) {
    let awaited: Vec<_> = context.asked.iter().copied().filter(|it| context.is_open(*it)).collect();
    latest(report, context, facts);
    shrugs(report, context, &awaited, facts);
    if let [field] = awaited[..] {
        only_question(report, field, facts);
    }
    if context.wants(Field::ErrorMessage) {
        error(report, context, facts);
    }
    // Code says more than the sentence that introduces it.
    if report.code_blocks().next().is_none() {
        story::answer_questions(report, context, facts);
    }
    in_passing(report, context, facts);
    story::answer_questions(report, context, facts);
    pictured(report, context, facts);
}

/// The field in "how do I find the version?". If none is named, it is the one that people most
/// often have to look up.
pub fn asked_about(report: &Report, context: &Context) -> Option<Field> {
    let (question, folded) = report.clauses.with(ASKS_BACK).next()?;
    let open = || context.asked.iter().copied().filter(|field| context.is_open(*field));
    let is_named = |field: &Field| {
        let label = fold(field.title());
        label.split(' ').any(|word| {
            substance(word) > 0 && word != "version" && folded.split(' ').any(|it| it == word)
        })
    };
    let named = named_field(question, context);
    let likeliest = || open().min_by_key(|it| !(it.is_custom() || *it == Field::Version));
    open().find(is_named).or(named).or_else(likeliest)
}

/// The field that a sentence speaks of. We ask for an error and a log in one question.
fn named_field(sentence: &str, context: &Context) -> Option<Field> {
    topic(sentence).and_then(Topic::field).map(|field| match field {
        Field::StackTrace if !context.is_open(field) => Field::ErrorMessage,
        _ => field,
    })
}

/// "The latest" is all that they can tell us, once we have asked.
fn latest(report: &Report, context: &Context, facts: &mut Facts) {
    let said =
        report.clauses.first_with(LATEST_VERSION).filter(|_| context.is_open(Field::Version));
    facts.guess(Field::Version, || said.map(Fact::said));
}

/// "I don't know" answers the question that it names, or else the whole round.
fn shrugs(report: &Report, context: &Context, awaited: &[Field], facts: &mut Facts) {
    for (sentence, folded) in report.prose.with(DONT_KNOW).take(MAX_SHRUGS) {
        let named = named_field(sentence, context);
        let is_shrugged = |field: Field| match named {
            Some(named) if context.is_open(named) => field == named,
            // With more said, the shrug is about the details, and the rest tells the story.
            _ => {
                awaited.contains(&field)
                    && (substance(folded) <= 3 || awaited.iter().all(|it| it.is_environment()))
                    && !sentence.ends_with('?')
                    && (field.is_environment() || report.prose.substance() <= 4)
            }
        };
        for field in Field::ALL.into_iter().filter(|field| is_shrugged(*field)) {
            facts.guess(field, || Some(Fact::new(sentence, sentence, Standing::Unknown)));
        }
    }
}

fn only_question(report: &Report, field: Field, facts: &mut Facts) {
    let words = &report.prose.words;
    let most = if field.is_custom() { MAX_CUSTOM_ANSWER_WORDS } else { MAX_BARE_ANSWER_WORDS };
    let is_bare = words.count() <= most
        && ![QUESTION_MARK, FAILURES, PLEAS].into_iter().any(|it| words.has(it));
    if (is_bare && (facts.is_empty() || field.is_custom()))
        || (!field.is_environment() && report.code_blocks().next().is_some())
    {
        let unlabelled = report.outline.lines().filter(|(topic, _)| topic.is_none());
        let own: Vec<Line> = unlabelled.map(|(_, line)| line).collect();
        facts.guess(field, || answer(field, &own));
    }
}

/// An answer on the error that doesn't look like one.
fn error(report: &Report, context: &Context, facts: &mut Facts) {
    let wants_input =
        [Field::StepsToReproduce, Field::Configuration].into_iter().any(|it| context.is_open(it));
    let is_first = context.asked.first() == Some(&Field::ErrorMessage);
    let is_introduced = report.prose.words.has(PRINTS);
    let is_alone = is_first && report.prose.words.count() == 0;
    let is_output =
        context.is_open(Field::ErrorMessage) && (!wants_input || is_introduced || is_alone);
    let pasted = || report.code_blocks().last().filter(|_| is_output).and_then(Fact::from_lines);
    let quoted = || {
        let mut sentences =
            report.prose.with(PRINTS).filter(|_| context.is_open(Field::ErrorMessage));
        sentences.find_map(|(sentence, _)| quoted_message(sentence)).map(Fact::said)
    };
    let denial = || {
        let (opening, _) = report.prose.sentences().next()?;
        let denies = report.prose.first_with(DENIES) == Some(opening)
            && !report.prose.words.has(NOT_AN_ANSWER);
        (is_first && denies).then_some(opening)
    };
    let nothing_new = || {
        let sentence = report.prose.first_with(SAME_ERROR).or_else(denial)?;
        Some(Fact::new(sentence, sentence, Standing::Unknown))
    };
    facts.guess(Field::ErrorMessage, || pasted().or_else(quoted).or_else(nothing_new));
}

/// What the rules for a new issue find in the comment, for the fields that we lack.
fn in_passing(report: &Report, context: &Context, facts: &mut Facts) {
    // These fields can stand on other categories' checklists.
    let borrowed = [
        (Field::StepsToReproduce, Category::BugReport),
        (Field::Configuration, Category::ConfigurationError),
        (Field::Dependencies, Category::DependencyConflict),
    ];
    let borrowed = borrowed
        .into_iter()
        .filter(|(field, it)| context.is_open(*field) && *it != context.category);
    for category in [context.category].into_iter().chain(borrowed.map(|(_, it)| it)) {
        for (field, fact) in infer::complete(report, facts.clone(), category) {
            let is_the_error =
                facts.get(Field::ErrorMessage).is_some_and(|it| it.value == fact.value);
            let is_reused = is_the_error && fact.is_code && field != Field::ActualBehavior;
            if context.wants(field) && !is_reused && !story::is_plea(&fact.quote) {
                facts.guess(field, || Some(fact));
            }
        }
    }
}

/// An attachment answers the first open question that a picture or a file can.
fn pictured(report: &Report, context: &Context, facts: &mut Facts) {
    use AttachmentKind::{File, Log, Recording, Screenshot};
    let fields = [
        Field::ErrorMessage,
        Field::ActualBehavior,
        Field::Configuration,
        Field::DocLocation,
        Field::StepsToReproduce,
        Field::UseCase,
    ];
    let open = || fields.into_iter().filter(|field| context.is_open(*field));
    if let Some(field) = open().next() {
        facts.guess(field, || report.unread(&[Screenshot, Recording, Log]));
    }
    // A sheet or an archive is what they put in, and not what came out.
    if let Some(field) =
        open().find(|it| !matches!(it, Field::ErrorMessage | Field::ActualBehavior))
    {
        facts.guess(field, || report.unread(&[File]));
    }
}
