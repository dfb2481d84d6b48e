//! What a comment is for: to inform, to object, to close the matter, or only to be friendly.

use super::cues::FAILURES;
use super::prose::Prose;
use super::words::{Phrases, Words, substance};
use crate::repository::taxonomy::Category;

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

const WITHDRAWS: Phrases =
    Phrases("^never mind, ^nevermind, ^nvm, never mind$, nevermind$, false alarm");
const SOLVED: Phrases = Phrases(
    "never mind, nevermind,  ^solved, solved it, solved the, solved my, solved now, is solved, its solved, problem solved, \
     issue solved, ^resolved, is resolved, its resolved, resolved it, resolved itself, issue resolved, ^fixed$, ^fixed it, i fixed, \
     that fixed, this fixed, fixed it, its fixed$, is fixed$, is fixed in, was fixed in, fixed now, figured it out, found the solution, works now, working now, \
     works again, works fine now, now it works, that worked, that did it, did the trick, that answers, answers my question, \
     false alarm, can be closed, can close this, please close, feel free to close, ^closing, no longer an issue, sorry for the noise, \
     user error, my own fault, was on my end, was on my side, resuelto, \
     solucionado, ya funciona, resolvido, résolu, gelöst, erledigt, решено, 已解决, 解决了, 解決しました, 해결했",
);
/// These turn "it is fixed" into its opposite, a wish or a half-truth.
const UNSOLVED: Phrases = Phrases(
    "not, isnt, wasnt, hasnt, havent, didnt, doesnt, if, when, once, until, hope*, will, would, should, thought, ?, only, partly, \
     partially, temporarily, workaround, mind the, mind my, no está, não, pas, nicht, не, 没",
);
const PERSISTS: Phrases =
    Phrases("still, but, however, although, though, except, came back, is back");
const DISAGREES: Phrases = Phrases(
    "disagree, dont agree, do not agree, thats wrong, that is wrong, this is wrong, thats incorrect, that is incorrect, \
     this is incorrect, thats not, that is not, that isnt, this is not right, this isnt right, this is not correct, not quite, isnt quite right, \
     not accurate, inaccurate, not what i, not my problem, not my issue, not the problem, not the issue, misunderst*, misread, \
     you missed, missed the point, missing the point, youre wrong, you are wrong, got it wrong, got that wrong, i never said, \
     i didnt say, ^still wrong, no still wrong, thats still, still not right, still not what, still not correct, \
     you dont get it, you still dont, you dont understand, you didnt understand, ^correction, ^wrong$, ^incorrect$, ^not right, ^not correct, wrong category, wrong summary, not a duplicate, no es correcto, \
     no estoy de acuerdo, não está correto, pas correct, pas daccord, stimmt nicht, das ist falsch, неверно, 不对, 不是这样, 違います",
);
/// With no question out, these can only be aimed at the brief.
const CONTRADICTS: Phrases = Phrases(
    "^no its, ^no it, ^no i, ^no the, ^no this, ^no that, ^no thats, ^no not, ^no$, ^nope, ^not really, ^not exactly, ^wrong",
);
const WANTS_HUMAN: Phrases = Phrases(
    "get a human, get me a human, to a human, with a human, want a human, need a human, a human please, a human look, \
     a human take, real person, actual person, real human, actual human, talk to a maintainer, speak to a maintainer, \
     talk to a person, speak to a person, talk to someone, please escalate, just escalate, ^escalate",
);
const OUR_WORK: Phrases =
    Phrases("summary, brief, category, severity, classification, your analysis");
const FAULTED: Phrases = Phrases(
    "wrong, incorrect, inaccurate, missed, is missing, left out, leaves out, not right, not correct, isnt right, isnt correct, misses, is off, should be, too low, too high",
);
const DID_NOT_HELP: Phrases = Phrases(
    "didnt help, did not help, doesnt help, does not help, not helpful, unhelpful, no help, that didnt work, that did not work, \
     this didnt work, that doesnt work, doesnt answer, does not answer, didnt answer, doesnt apply, does not apply, already tried that, \
     already read, tried that, didnt fix, did not fix, didnt solve, no luck, no ayudó, no me sirvió, nicht geholfen, pas aidé, \
     не помогло, 没用, 没有帮助",
);
const DELAY: Phrases = Phrases(
    "will check, ill check, let me check, get back to you, will try, ill try, will look, ill look, will send, ill send, give me a, \
     ill get, ill post, will post, ill provide, will provide, ill update, ill add, ill grab, ill attach, ill upload, ill test, \
     ill report, will report, let me try, let me get, let me find, \
     one moment, any update*, any news, any progress, looking forward",
);
const PLEASANTRIES: Phrases = Phrases(
    "thank*, thx, ty, cheers, great, good, nice, perfect, awesome, cool, ok, okay, sure, yes, yep, yeah, right, correct, exactly, lgtm, \
     looks, sounds, seems, accurate, appreciate*, much, lot, quick, fast, reply, response, summary, summarizing, brief, bot, team, \
     guys, everyone, looking, forward, into, update*, news, progress, bump, ping, same, too, hi, hello, 1, hope*, soon, happy, glad, day, weekend, \
     holidays, regards, best, wait*, lol, haha, wow, sorry, late, delay, got, noted, understood, makes, sense, helpful, job, \
     gracias, muchas, obrigad*, merci, beaucoup, danke, vielen, dank, grazie, спасибо, 谢谢*, 感谢*, ありがとう*, 감사*",
);

const CATEGORY_NAMES: &[(Category, Phrases)] = &[
    (Category::DocumentationIssue, Phrases("documentation, docs, doc, readme, typo")),
    (Category::FeatureRequest, Phrases("feature, enhancement, suggestion")),
    (Category::Question, Phrases("question")),
    (Category::BuildIssue, Phrases("build, compile, compilation")),
    (Category::ConfigurationError, Phrases("config, configuration")),
    (Category::DependencyConflict, Phrases("dependency")),
    (Category::EnvironmentSetup, Phrases("setup, installation, install")),
    (Category::RuntimeError, Phrases("runtime, crash")),
    (Category::BugReport, Phrases("bug, regression")),
];
const NAMING: Phrases = Phrases(
    "this is, this isnt, its, it is, it isnt, more of, not a, not an, should be, meant as, meant this as",
);
const CONTRAST: Phrases = Phrases(
    "not, isnt, than, rather, actually, instead, more of, feature request, documentation issue, docs issue",
);
const DENIAL: Phrases = Phrases("not, isnt, than, no, never");
const ARTICLE: Phrases = Phrases("a, an, about");
const ISSUE_NOUNS: Phrases =
    Phrases("issue, problem, error, failure, bug, request, report, conflict, fix, mistake");

/// The stance that a comment takes, if it takes one.
pub fn stance(prose: &Prose, corrected: Option<Category>, is_asked: bool) -> Option<Intent> {
    let sentences = |phrases| {
        prose.with(phrases).take(MAX_SENTENCES).map(|(_, folded)| Words::index(folded.to_owned()))
    };
    let opening = || prose.sentences().next().map(|(_, folded)| Words::index(folded.to_owned()));
    let withdraws =
        prose.words.has(WITHDRAWS) && !prose.words.has(Phrases("still, mind the, mind my"));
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
            let is_noun = matches!(
                *word,
                "question"
                    | "bug"
                    | "regression"
                    | "typo"
                    | "enhancement"
                    | "suggestion"
                    | "feature"
            );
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
