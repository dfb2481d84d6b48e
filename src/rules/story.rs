//! The sentences of a comment that tell something about the issue, and the questions they answer.

use super::context::Context;
use super::errors::denies_an_error;
use super::facts::{Fact, Facts};
use super::injection::suspected_injection;
use super::report::Report;
use super::{actions, acts, environment, intent};
use crate::repository::taxonomy::{Field, Standing};
use crate::text::markup::without_markup;
use crate::text::phrases::general::QUESTION_MARK;
use crate::text::phrases::kind::{ENGLISH, FAILURES, OBSERVATIONS, SYMPTOMS, TRIED};
use crate::text::phrases::solved::GOES_ON;
use crate::text::phrases::story::{ALL_IS_WELL, HOPES, NAMES_VERSION, OTHER_CASE, PLEAS, RESTATES};
use crate::text::words::{Words, substance};

/// With this many telling words, a sentence says something.
pub const TELLS: usize = 3;
/// With this many, a sentence on what was done goes on to what came of it.
const TELLS_BOTH: usize = 6;
/// "Sorry, it is 2.5.0" is no longer.
const MAX_BARE_WORDS: usize = 8;
const MAX_SENTENCES: usize = 20;

/// The fields that any telling sentence can answer.
const FREE_FIELDS: [Field; 9] = [
    Field::UseCase,
    Field::Goal,
    Field::DocProblem,
    Field::ProposedSolution,
    Field::DocLocation,
    Field::SuggestedChange,
    Field::ExpectedBehavior,
    Field::Alternatives,
    Field::Dependencies,
];

pub fn is_plea(sentence: &str) -> bool {
    Words::of(sentence).has(PLEAS)
}

/// Gives the telling sentences to the open questions that they could answer.
pub fn answer_questions(report: &Report, context: &Context, facts: &mut Facts) {
    let is_taken = |sentence: &&str| {
        let holds = |(field, fact): (Field, &Fact)| match field {
            Field::Version => {
                sentence.contains(&fact.quote) && Words::of(sentence).has(NAMES_VERSION)
            }
            _ => fact.value.contains(sentence) && !denies_an_error(&fact.value),
        };
        facts.iter().any(holds)
    };
    let story: Vec<&str> = sentences(report).filter(|it| !is_taken(it)).collect();
    // Our phrases say nothing about another language, so there the question gets the benefit.
    let words = &report.prose.words;
    let is_foreign = !words.has(ENGLISH) && (!words.text().is_ascii() || words.count() > 8);
    let is_open = |field, facts: &Facts| context.is_open(field) && !facts.has(field);

    let is_step = |sentence: &str| {
        (is_foreign && context.is_open(Field::StepsToReproduce))
            || (actions::tells_an_action(sentence) && !Words::of(sentence).has(ALL_IS_WELL))
    };
    let is_outcome = |sentence: &str| {
        let words = Words::of(sentence);
        let is_long = substance(words.text()) >= TELLS_BOTH;
        [FAILURES, SYMPTOMS, OBSERVATIONS].into_iter().any(|it| words.has(it))
            || (!words.has(TRIED) && !words.has(ALL_IS_WELL) && (is_long || !is_step(sentence)))
    };
    if context.wants(Field::StepsToReproduce) && !facts.has(Field::StepsToReproduce) {
        facts.offer(Field::StepsToReproduce, joined(&story, is_step));
    }
    if is_open(Field::ActualBehavior, facts) {
        facts.offer(Field::ActualBehavior, joined(&story, is_outcome));
    }
    let is_awaited = |field: &Field| context.asked.contains(field) && is_open(*field, facts);
    let awaited: Vec<_> = FREE_FIELDS.into_iter().filter(is_awaited).collect();
    // People answer in the order of the questions, and the first answer is the longest.
    let spare = story.len().saturating_sub(awaited.len());
    let (first, later) = story.split_at(story.len().min(spare + 1));
    for (field, told) in awaited.into_iter().zip([first].into_iter().chain(later.chunks(1))) {
        let fits = |sentence: &str| {
            field != Field::Dependencies || sentence.contains(|c: char| c.is_ascii_digit())
        };
        facts.offer(field, joined(told, fits));
    }
}

/// Takes out of `stated` what would replace a version or a system with that of another case, as in
/// "it works on 1.7", and gives the sentences that said so.
pub fn take_asides<'a>(report: &Report<'a>, context: &Context, stated: &mut Facts) -> Vec<&'a str> {
    let mut asides = Vec::new();
    for (sentence, folded) in report.prose.sentences().take(MAX_SENTENCES) {
        let is_replaced = |field: &Field| {
            field.is_environment()
                && context.has_given(*field)
                && stated.get(*field).is_some_and(|fact| sentence.contains(&fact.quote))
        };
        let fields: Vec<_> = Field::ALL.into_iter().filter(is_replaced).collect();
        if !fields.is_empty() && !names_own_setup(folded) {
            stated.retain(|field| !fields.contains(&field));
            let is_news = !sentence.ends_with('?') && !Words::of(sentence).has(HOPES);
            asides.extend(is_news.then_some(sentence));
        }
    }
    asides
}

/// Whether a sentence with a version or a system says that the writer has the fault there.
fn names_own_setup(folded: &str) -> bool {
    let words = Words::index(folded.to_owned());
    let is_bare = beyond_environment(folded) <= 1 && words.count() <= MAX_BARE_WORDS;
    !words.has(OTHER_CASE)
        && !words.has(QUESTION_MARK)
        && (is_bare || words.has(NAMES_VERSION) || words.has(RESTATES) || words.affirms(GOES_ON))
}

/// What a maintainer would want to read of the comment's prose.
pub fn remarks(report: &Report, asides: &[&str]) -> Vec<String> {
    let told = sentences(report).filter(|it| !asides.contains(it));
    let remarks = asides.iter().copied().chain(told);
    remarks
        .filter(|it| !it.contains("[redacted") && suspected_injection(it).is_none())
        .map(without_markup)
        .collect()
}

fn sentences<'a>(report: &Report<'a>) -> impl Iterator<Item = &'a str> {
    let sentences = report.prose.sentences().take(MAX_SENTENCES);
    sentences.filter(|(sentence, folded)| tells(sentence, folded)).map(|(sentence, _)| sentence)
}

/// Whether a sentence says something beyond versions, platforms, pleasantries and pleas.
pub fn tells(sentence: &str, folded: &str) -> bool {
    let words = Words::index(folded.to_owned());
    beyond_environment(folded) >= TELLS
        && !sentence.ends_with(['?', ':'])
        && !words.has(PLEAS)
        && !intent::is_about_us(&words)
}

/// The number of telling words that are no version, platform or pleasantry.
fn beyond_environment(folded: &str) -> usize {
    let is_environment = |word: &&str| {
        word.contains(|c: char| c.is_ascii_digit())
            || environment::is_version_word(word)
            || environment::is_system(word)
            || environment::is_runtime(word)
    };
    let rest = folded.split(' ').filter(|word| !is_environment(word) && !acts::is_pleasantry(word));
    substance(&rest.collect::<Vec<_>>().join(" "))
}

fn joined(story: &[&str], fits: impl Fn(&str) -> bool) -> Option<Fact> {
    let sentences: Vec<&str> = story.iter().copied().filter(|it| fits(it)).collect();
    let first = sentences.first()?;
    Some(Fact::new(&without_markup(&sentences.join(" ")), first, Standing::Given))
}
