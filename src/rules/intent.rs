//! What a comment is for: to inform, to object, to close the matter, or only to be friendly.

use crate::repository::taxonomy::Category;
use crate::text::phrases::Phrases;
use crate::text::phrases::intent::{
    ARTICLE, CALLS_BUG, CALLS_BUILD, CALLS_CONFIGURATION, CALLS_CRASH, CALLS_DEPENDENCY,
    CALLS_DOCS, CALLS_FEATURE, CALLS_QUESTION, CALLS_SETUP, CATEGORY_NOUNS, CONTRADICTS, CONTRAST,
    DELAY, DENIAL, DID_NOT_HELP, DISAGREES, FAULTED, ISSUE_NOUNS, NAMING, OUR_WORK, PERSISTS,
    PLEASANTRIES, SOLVED, STILL_MINDS, UNSOLVED, WANTS_HUMAN, WITHDRAWS,
};
use crate::text::phrases::kind::FAILURES;
use crate::text::prose::Prose;
use crate::text::words::{Words, substance};

/// If no sentence among this many takes a stance, the comment is a report.
const MAX_SENTENCES: usize = 40;
const MAX_CHATTER_WORDS: usize = 40;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Intent {
    /// "Never mind, solved."
    Solved,
    /// Our summary or our category is wrong.
    Disagreement,
    /// What we pointed to was no use.
    DidNotHelp,
    /// They would rather talk to a person.
    WantsHuman,
    Information,
    /// Thanks, "+1", "any news?", or nothing at all.
    Chatter,
}

const CATEGORY_NAMES: &[(Category, Phrases)] = &[
    (Category::DocumentationIssue, CALLS_DOCS),
    (Category::FeatureRequest, CALLS_FEATURE),
    (Category::Question, CALLS_QUESTION),
    (Category::BuildIssue, CALLS_BUILD),
    (Category::ConfigurationError, CALLS_CONFIGURATION),
    (Category::DependencyConflict, CALLS_DEPENDENCY),
    (Category::EnvironmentSetup, CALLS_SETUP),
    (Category::RuntimeError, CALLS_CRASH),
    (Category::BugReport, CALLS_BUG),
];

/// The stance that a comment takes, if it takes one.
pub fn stance(prose: &Prose, corrected: Option<Category>, is_asked: bool) -> Option<Intent> {
    let sentences = |phrases| {
        prose.with(phrases).take(MAX_SENTENCES).map(|(_, folded)| Words::index(folded.to_owned()))
    };
    let opening = || prose.sentences().next().map(|(_, folded)| Words::index(folded.to_owned()));
    let withdraws = prose.words.has(WITHDRAWS) && !prose.words.has(STILL_MINDS);
    if withdraws || (sentences(SOLVED).any(|it| !it.has(UNSOLVED)) && !prose.words.has(PERSISTS)) {
        Some(Intent::Solved)
    } else if prose.words.has(WANTS_HUMAN) {
        Some(Intent::WantsHuman)
    } else if corrected.is_some()
        || (!is_asked && opening().is_some_and(|it| it.has(CONTRADICTS)))
        || prose.words.has(DISAGREES)
        || sentences(OUR_WORK).any(|it| it.has(FAULTED))
    {
        Some(Intent::Disagreement)
    } else {
        prose.words.has(DID_NOT_HELP).then_some(Intent::DidNotHelp)
    }
}

/// The category in "this is a docs issue, not a crash".
pub fn corrected_category(prose: &Prose) -> Option<Category> {
    prose.with(NAMING).take(MAX_SENTENCES).find_map(|(_, folded)| {
        if !Words::index(folded.to_owned()).has(CONTRAST) {
            return None;
        }
        let words: Vec<&str> = folded.split(' ').take(60).collect();
        words.iter().enumerate().find_map(|(index, word)| {
            let (category, _) = CATEGORY_NAMES.iter().find(|(_, names)| names.lists(word))?;
            let before = || words.iter().take(index).rev();
            let article = before().take(2).position(|it| ARTICLE.lists(it))?;
            let is_denied = before()
                .skip(article + 1)
                .take(2)
                .take_while(|it| !matches!(**it, "its" | "but"))
                .any(|it| DENIAL.lists(it));
            let is_noun = CATEGORY_NOUNS.lists(word);
            let names_the_issue = is_noun
                || before().nth(article) == Some(&"about")
                || words.iter().skip(index + 1).take(2).any(|it| ISSUE_NOUNS.lists(it));
            (!is_denied && names_the_issue).then_some(*category)
        })
    })
}

/// Whether a sentence is about our conversation, and not about the issue.
pub fn is_about_us(sentence: &Words) -> bool {
    [DELAY, WANTS_HUMAN, OUR_WORK, DID_NOT_HELP].into_iter().any(|it| sentence.has(it))
}

pub fn is_pleasantry(word: &str) -> bool {
    PLEASANTRIES.lists(word)
}

/// Whether the comment is only friendly, or only promises an answer. "It just doesn't work" says
/// as little, but it is a reply.
pub fn is_chatter(prose: &Prose) -> bool {
    let is_friendly =
        prose.words.text().split_whitespace().take(MAX_CHATTER_WORDS).any(is_pleasantry)
            && !prose.words.has(FAILURES);
    let rest = if prose.words.has(DELAY) { 4 } else { 1 };
    prose.words.count() == 0
        || (prose.words.count() <= MAX_CHATTER_WORDS
            && (is_friendly || prose.words.has(DELAY))
            && beyond_pleasantries(prose) <= rest)
}

fn beyond_pleasantries(prose: &Prose) -> usize {
    let rest: Vec<&str> =
        prose.words.text().split_whitespace().filter(|word| !is_pleasantry(word)).collect();
    substance(&rest.join(" "))
}
