//! What each clause of a comment does: tell, promise, ask, shrug or greet.

use super::actions::tells_an_action;
use super::context::Context;
use super::environment::{is_runtime, is_system};
use super::report::Report;
use crate::text::clauses::clauses;
use crate::text::markup::mentions;
use crate::text::phrases::answer::DONT_KNOW;
use crate::text::phrases::intent::{
    ABSENT, BUMPS, CIRCUMSTANCE, COURTESIES, ERRANDS, EXCUSES, FOR_NOW, FUTURE, INTERROGATIVES,
    PLEASANTRIES, PROMISES, UNABLE, VERDICTS,
};
use crate::text::phrases::kind::{FAILURES, SYMPTOMS, TRIED};
use crate::text::phrases::reply::ASKS_BACK;
use crate::text::phrases::solved::{GOES_ON, GRATEFUL};
use crate::text::words::{Words, is_unspaced, substance};

/// A comment of more clauses than this tells something, whatever they are.
const MAX_CLAUSES: usize = 24;
/// With more telling words, "I don't know why the header goes missing" has said something.
const MAX_SHRUG_SUBSTANCE: usize = 4;
const MAX_COURTESY_SUBSTANCE: usize = 4;
const MAX_EXCUSE_SUBSTANCE: usize = 5;

/// The weightiest act of a comment, which is the last here, names it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Act {
    Greets,
    Shrugs,
    Asks,
    Promises,
    /// Says something with no sign that it is about the software. [`of`] settles which it is.
    Mentions,
    Tells,
}

pub fn of(report: &Report, context: &Context) -> Vec<Act> {
    if report.clauses.sentences().count() > MAX_CLAUSES {
        return vec![Act::Tells];
    }
    let mut acts = Vec::new();
    for (sentence, _) in report.prose.sentences() {
        let is_question = sentence.trim_end_matches(['!', ')', ' ']).ends_with(['?', '？']);
        let mut previous = None;
        for clause in clauses(sentence) {
            let words = Words::of(&without_mentions(clause));
            let act = match (act(&words, is_question, context), previous) {
                // "I'll try it tonight and send the log" is one promise, and so with a question.
                (Act::Tells | Act::Mentions, Some(earlier @ (Act::Promises | Act::Asks)))
                    if !is_wrong(&words) =>
                {
                    earlier
                }
                (act, _) => act,
            };
            previous = Some(act);
            acts.push(act);
        }
    }
    // Beside a promise, a shrug or a bump, a few words on something else are its reason, and no
    // answer.
    let is_excused = acts.iter().any(|act| matches!(act, Act::Promises | Act::Shrugs))
        || report.clauses.words.has(BUMPS);
    let settle = |act| match act {
        Act::Mentions if is_excused => Act::Greets,
        Act::Mentions => Act::Tells,
        _ => act,
    };
    acts.into_iter().map(settle).collect()
}

fn act(clause: &Words, is_question: bool, context: &Context) -> Act {
    let rest = beyond_pleasantries(clause);
    let is_verdict = !is_question && gives_a_verdict(clause, context);
    if clause.has(BUMPS) {
        Act::Greets
    } else if clause.has(ASKS_BACK) || (is_question && clause.has(INTERROGATIVES)) {
        Act::Asks
    } else if promises(clause) {
        Act::Promises
    } else if (clause.has(DONT_KNOW) || clause.has(EXCUSES)) && rest <= MAX_SHRUG_SUBSTANCE {
        if clause.affirms(SYMPTOMS) { Act::Tells } else { Act::Shrugs }
    } else if is_courtesy(clause, rest) {
        Act::Greets
    } else if is_verdict || clause.has(FAILURES) || clause.has(TRIED) || is_technical(clause, rest)
    {
        Act::Tells
    } else if rest > 0 {
        Act::Mentions
    } else {
        Act::Greets
    }
}

/// We cannot know what a person has asked, so to them even "it works" is an answer.
fn gives_a_verdict(clause: &Words, context: &Context) -> bool {
    let is_only_polite = || clause.text().split_whitespace().all(is_pleasantry);
    if context.is_awaited {
        clause.has(VERDICTS) || !is_only_polite()
    } else {
        clause.has(VERDICTS) && !context.asked.is_empty()
    }
}

fn is_technical(clause: &Words, rest: usize) -> bool {
    let is_named = |word: &str| {
        word.starts_with(|c: char| c.is_ascii_digit() || c == 'v')
            && word.ends_with(char::is_numeric)
            || is_system(word)
            || is_runtime(word)
    };
    rest > MAX_EXCUSE_SUBSTANCE
        || (rest > 0 && clause.text().split(' ').any(|word| is_named(word) && !is_pleasantry(word)))
        || (rest > 0
            && (is_wrong(clause) || clause.has(CIRCUMSTANCE) || tells_an_action(clause.text())))
}

/// "Thanks, Sam" and "sorry for the late reply", but not "thanks it only happens with tabs".
fn is_courtesy(clause: &Words, rest: usize) -> bool {
    !clause.affirms(SYMPTOMS)
        && ((clause.has(COURTESIES) && rest <= MAX_COURTESY_SUBSTANCE)
            || (clause.has(GRATEFUL) && rest <= 1))
}

/// Whether a clause puts the answer off: "I'll send it", "I'm away", "I can't check right now".
pub fn promises(clause: &Words) -> bool {
    clause.has(PROMISES)
        || (clause.has(ABSENT) && !is_wrong(clause))
        || (clause.has(FUTURE) && clause.has(ERRANDS))
        || (clause.has(UNABLE) && clause.has(FOR_NOW))
}

fn is_wrong(clause: &Words) -> bool {
    clause.has(FAILURES) || clause.has(SYMPTOMS) || clause.has(GOES_ON)
}

pub fn is_pleasantry(word: &str) -> bool {
    PLEASANTRIES.lists(word)
}

fn beyond_pleasantries(clause: &Words) -> usize {
    let rest: Vec<&str> = clause.text().split(' ').filter(|word| !is_pleasantry(word)).collect();
    let rest = rest.join(" ");
    // Even one character of Chinese can be an answer.
    substance(&rest).max(usize::from(rest.contains(is_unspaced)))
}

/// Names and emoji codes say nothing.
fn without_mentions(clause: &str) -> String {
    let is_said = |word: &&str| {
        mentions(word).next().is_none() && !(word.starts_with(':') && word.ends_with(':'))
    };
    clause.split(' ').filter(is_said).collect::<Vec<_>>().join(" ")
}
