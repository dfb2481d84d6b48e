//! What a comment is for. The rules know that only of stock phrases; any other prose is news that
//! they cannot place, and some of it is best left unanswered.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::nature::is_gibberish;
use super::precision::links;
use super::report::Report;
use super::story::TELLS;
use crate::text::language::is_english;
use crate::text::markup::mentions;
use crate::text::phrases::Phrases;
use crate::text::phrases::answer::DONT_KNOW;
use crate::text::phrases::kind::{SYMPTOMS, TROUBLE};
use crate::text::phrases::stock::{
    ABSENT, ASIDES, AUTOMATIC, CEASE, CHATTER, CIRCUMSTANCES, CURES, DID_NOT_HELP, DISAGREES, GLUE,
    MAILBOX, OUR_NAMES, OUR_TALK, PERSISTS, PROMISES, PROTESTS, SOLVED, STOP, TALK_NOUNS, VERDICTS,
    WANTS_HUMAN,
};
use crate::text::words::{Words, fold};

/// No stock reply has more clauses, so the others are not searched.
const MAX_CLAUSES: usize = 12;
/// Prose with this many different telling words is more than an excuse or a goodbye.
const MAX_ASIDE_WORDS: usize = 14;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Intent {
    /// An answer, or any other news of the issue.
    Information,
    /// The writer will answer later.
    Promise,
    /// The writer asks something, and tells nothing.
    Question,
    /// The writer does not know, or may not say.
    CannotTell,
    /// Our summary, our category or our severity is wrong.
    Disagreement,
    /// What we pointed to was no use.
    DidNotHelp,
    WantsHuman,
    /// The writer wants no more of our comments.
    Stop,
    Solved,
    /// Thanks, "+1", "any news?", or nothing at all.
    Chatter,
    ForSomeoneElse,
    /// A mail program sent the comment.
    AutoReply,
    /// Prose that may be any of the others, and so is left to a person.
    #[schemars(skip)]
    Unclear,
}

impl Intent {
    /// Whether the comment may say something about the issue.
    pub fn may_inform(self) -> bool {
        !matches!(self, Self::Promise | Self::Question | Self::Chatter | Self::AutoReply)
    }
}

/// What a comment's structure shows, before its wording is read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    /// It answers by number, below our questions, or under labels.
    Answers,
    /// It states a fact such as a version, or holds code or a file.
    Facts,
    /// It is a few words, in reply to a single question.
    BareAnswer,
    Prose,
}

pub fn intent(report: &Report, bot: &str, shape: Shape) -> Intent {
    let (words, informs) = (&report.clauses.words, matches!(shape, Shape::Answers | Shape::Facts));
    if !report.has_material() && (words.has(AUTOMATIC) || words.has(ABSENT) && words.has(MAILBOX)) {
        Intent::AutoReply
    } else if is_for_someone_else(report, bot) {
        Intent::ForSomeoneElse
    } else if says_stop(report) {
        // A comment that gives facts ends nothing, but it must bring no more questions either.
        if informs { Intent::Unclear } else { Intent::Stop }
    } else if has_clause(report, WANTS_HUMAN) {
        Intent::WantsHuman
    } else if has_clause(report, DISAGREES) {
        Intent::Disagreement
    } else if has_clause(report, DID_NOT_HELP) {
        Intent::DidNotHelp
    } else if !informs && let Some(stock) = wholly_stock(report) {
        stock
    } else if shape != Shape::Answers && (words.has(PROTESTS) || may_be_cured(words)) {
        Intent::Unclear
    } else if informs {
        Intent::Information
    } else {
        of_prose(report, bot, shape)
    }
}

/// Whether one of the comment's clauses is nothing but a phrase of this list.
pub fn has_clause(report: &Report, phrases: Phrases) -> bool {
    let mut clauses = report.clauses.with(phrases).take(MAX_CLAUSES);
    clauses.any(|(clause, _)| said(clause).is_only(&[phrases, GLUE, OUR_NAMES]))
}

/// "Stop" is also a step to reproduce, so it counts only where it opens the comment, or where its
/// clause says what of ours is to stop: "no more questions", "quit pinging me".
fn says_stop(report: &Report) -> bool {
    let clauses = || report.clauses.sentences().take(MAX_CLAUSES).map(|(clause, _)| said(clause));
    let is_order = |clause: Words| {
        let lists = [CEASE, OUR_TALK, TALK_NOUNS, GLUE];
        clause.has(CEASE) && clause.has(OUR_TALK) && clause.is_only(&lists)
    };
    let opening = clauses().find(|clause| !clause.is_only(&[GLUE, CHATTER, OUR_NAMES]));
    opening.is_some_and(|it| it.is_only(&[STOP, GLUE, OUR_NAMES])) || clauses().any(is_order)
}

fn wholly_stock(report: &Report) -> Option<Intent> {
    let clauses = report.clauses.sentences().take(MAX_CLAUSES + 1);
    let clauses: Vec<Words> = clauses.map(|(clause, _)| said(clause)).collect();
    let lists = [SOLVED, PROMISES, DONT_KNOW, CHATTER, GLUE, OUR_NAMES];
    // "Now it is there" has nothing but small words, and still says something.
    let is_stock = |it: &Words| it.is_only(&lists) && (it.count() <= 3 || !it.is_only(&[GLUE]));
    if clauses.len() > MAX_CLAUSES || !clauses.iter().all(is_stock) {
        return is_gibberish(report.prose.words.text()).then_some(Intent::Chatter);
    }
    let says = |phrases| clauses.iter().any(|clause| clause.has(phrases));
    Some(match (says(SOLVED), says(PROMISES), says(DONT_KNOW)) {
        _ if links(report).next().is_some() => Intent::Unclear,
        (false, false, false) if clauses.len() == 1 && says(VERDICTS) => Intent::Information,
        (false, false, false) => Intent::Chatter,
        (true, false, false) if !says(PERSISTS) && !report.asks() => Intent::Solved,
        (false, true, _) => Intent::Promise,
        (false, false, true) => Intent::CannotTell,
        (true, ..) => Intent::Unclear,
    })
}

fn may_be_cured(words: &Words) -> bool {
    words.affirms(CURES) && !words.affirms(TROUBLE) && !words.has(PERSISTS)
}

/// More questions are no answer to a goodbye, a protest or an excuse. Those are short, or speak of
/// the writer and of us, and they tell nothing of what goes wrong or when.
fn of_prose(report: &Report, bot: &str, shape: Shape) -> Intent {
    let words = &report.clauses.words;
    let substance = report.prose.substance();
    let tells = substance >= MAX_ASIDE_WORDS
        || [TROUBLE, SYMPTOMS, PERSISTS, CIRCUMSTANCES].iter().any(|it| words.has(*it));
    let is_aside = (shape == Shape::Prose && substance < TELLS)
        || [ASIDES, OUR_TALK, TALK_NOUNS, PROMISES, DONT_KNOW].iter().any(|it| words.has(*it))
        || names_us(report, bot);
    if report.prose.sentences().all(|(_, folded)| folded.ends_with('?')) {
        Intent::Question
    } else if (is_aside && !tells) || !is_english(words.text()) {
        Intent::Unclear
    } else {
        Intent::Information
    }
}

/// Whether the comment opens with another person's name, perhaps after a greeting.
fn is_for_someone_else(report: &Report, bot: &str) -> bool {
    let Some((opening, _)) = report.prose.sentences().next() else { return false };
    let first = opening.split(' ').find(|word| !CHATTER.lists(&fold(word)));
    first.is_some_and(|word| mentions(word).next().is_some()) && !names_us(report, bot)
}

fn names_us(report: &Report, bot: &str) -> bool {
    let mut names = report.prose.sentences().flat_map(|(sentence, _)| mentions(sentence));
    names.any(|name| {
        name.eq_ignore_ascii_case(bot.trim_end_matches("[bot]"))
            || OUR_NAMES.lists(&name.to_lowercase())
    })
}

/// A clause without its mentions and emoji codes, which say nothing.
fn said(clause: &str) -> Words {
    let is_said = |word: &&str| {
        mentions(word).next().is_none() && !(word.starts_with(':') && word.ends_with(':'))
    };
    Words::of(&clause.split(' ').filter(is_said).collect::<Vec<_>>().join(" "))
}
