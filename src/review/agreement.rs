//! Tells a reply that only agrees from one that has more to say.
//!
//! Words alone decide, so doubt goes one way: a reply that is not plainly agreement brings its
//! finding back. That costs an agent a second look, where the other mistake loses an objection.

use super::markup::{FindingText, read_prose};

const ASSENT: &[&str] = &[
    "thanks",
    "thank you",
    "thx",
    "lgtm",
    "sgtm",
    "looks good",
    "look good",
    "looks great",
    "sounds good",
    "all good",
    "good point",
    "good catch",
    "good call",
    "makes sense",
    "fair enough",
    "fair point",
    "agree",
    "agreed",
    "understood",
    "acknowledged",
    "confirmed",
    "verified",
    "approved",
    "noted",
    "got it",
    "you're right",
    "you are right",
    "you're absolutely right",
    "you're correct",
    "works for me",
    "ok",
    "okay",
    "fine",
    "great",
    "perfect",
    "nice",
    "done",
    "fixed",
    "resolved",
    "addressed",
    "resolving",
    "my mistake",
    "leave it",
    "good to go",
    "ship it",
    "that works",
    "awesome",
    "cool",
    "+1",
];

const DISSENT: &[&str] = &[
    "but",
    "however",
    "though",
    "although",
    "still",
    "yet",
    "except",
    "unless",
    "unfortunately",
    "disagree",
    "please",
    "could you",
    "can you",
    "need to",
    "needs",
    "should also",
    "remains",
    "remaining",
    "only partly",
    "partially",
    "don't see",
    "do not see",
    "can't find",
];

const NEGATIONS: &[&str] = &["not", "never", "cannot", "nothing"];

/// Words that say nothing either way.
const FILLERS: &[&str] = &["yes", "yeah", "yep", "ah", "oh", "sure", "right", "then", "hi"];

/// Scripts that put no spaces between words, and emoji.
const ASSENT_ANYWHERE: &[&str] = &[
    "👍",
    "✅",
    "🎉",
    "ありがとう",
    "了解",
    "承知",
    "確認しました",
    "감사",
    "확인했",
    "谢谢",
    "同意",
];
const DISSENT_ANYWHERE: &[&str] = &[
    "?",
    "？",
    "👎",
    "❌",
    "しかし",
    "ただし",
    "まだ",
    "ですが",
    "ますが",
    "ください",
    "ていません",
    "하지만",
    "아직",
    "주세요",
    "但",
    "仍",
    "不同意",
    "请",
];

/// The most words in a sentence that can be courtesy and nothing else.
const COURTESY_WORDS: usize = 8;

/// A person agrees when each of their sentences is a short word of assent.
pub fn person_agrees(reply: &FindingText<'_>) -> bool {
    let text = own_words(reply);
    let is_courtesy = |sentence: &str| {
        let words = words(sentence);
        assents(sentence, &words) && words.len() <= COURTESY_WORDS
            || words.iter().all(|it| FILLERS.contains(it))
    };
    assents(&text, &words(&text))
        && !dissents(&text)
        && !reply.has_code()
        && clauses(&text).all(is_courtesy)
}

/// A bot agrees at length: it opens with assent, and raises no objection after.
pub fn bot_agrees(reply: &FindingText<'_>) -> bool {
    let text = own_words(reply);
    let opening = text.lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
    assents(opening, &words(opening)) && !dissents(&text)
}

/// Whether a comment is only praise, or only commands to bots.
pub fn asks_for_nothing(body: &str) -> bool {
    let is_command = |line: &str| {
        let mut words = line.split_whitespace();
        let (first, second) = (words.next().unwrap_or_default(), words.next());
        let is_for_a_bot = first.starts_with('/') && first.matches('/').count() == 1
            || first.starts_with('@') && matches!(second, Some("review" | "full" | "resume"));
        is_for_a_bot && words.count() <= 1
    };
    let prose = read_prose(body);
    !prose.has_code() && prose.lines().all(is_command) || person_agrees(&prose)
}

/// In lower case, without quotes, mentions and code.
fn own_words(reply: &FindingText<'_>) -> String {
    let mut text = String::new();
    for line in reply.lines().filter(|line| !line.starts_with('>')) {
        let words = line.split('`').step_by(2).flat_map(str::split_whitespace);
        text.extend(words.filter(|word| !word.starts_with('@')).flat_map(|word| [word, " "]));
        text.push('\n');
    }
    text.make_ascii_lowercase();
    text.replace('’', "'")
}

fn words(text: &str) -> Vec<&str> {
    let is_gap = |c: char| !c.is_alphanumeric() && !matches!(c, '\'' | '+');
    text.split(is_gap).filter(|word| !word.is_empty()).collect()
}

fn starts_with_any(words: &[&str], phrases: &[&str]) -> bool {
    let Some(first) = words.first() else { return false };
    let is_here = |phrase: &&str| {
        let mut words = words.iter();
        phrase.starts_with(first) && phrase.split(' ').all(|word| words.next() == Some(&word))
    };
    phrases.iter().any(is_here)
}

fn assents(text: &str, words: &[&str]) -> bool {
    (0..words.len()).any(|at| starts_with_any(&words[at..], ASSENT))
        || ASSENT_ANYWHERE.iter().any(|sign| text.contains(sign))
}

fn dissents(text: &str) -> bool {
    let objects = |clause: &str| {
        let words = words(clause);
        let denies_assent = |at: usize| {
            let is_negation = NEGATIONS.contains(&words[at]) || words[at].ends_with("n't");
            let mut following = (at + 1..words.len()).take(4);
            is_negation && following.any(|next| starts_with_any(&words[next..], ASSENT))
        };
        (0..words.len()).any(|at| starts_with_any(&words[at..], DISSENT) || denies_assent(at))
    };
    clauses(text).any(objects) || DISSENT_ANYWHERE.iter().any(|sign| text.contains(sign))
}

fn clauses(text: &str) -> impl Iterator<Item = &str> {
    text.split(['.', '!', ',', ';', ':', '\n', '。', '！', '、', '—'])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_person_agrees_only_when_there_is_nothing_else_in_the_reply() {
        let agrees = |text| person_agrees(&read_prose(text));
        for text in [
            "LGTM",
            "Yes, agreed.",
            "👍",
            "Thanks, that makes sense.",
            "@maintainer Agreed! Thank you for the fix.",
            "> but why?\n\nOK, fair enough",
            "了解です。ありがとうございます。",
        ] {
            assert!(agrees(text), "{text}");
        }
        for text in [
            "",
            "No.",
            "Not fixed.",
            "I don't think this is resolved",
            "I don’t agree",
            "Thanks. This breaks Windows.",
            "Thanks, but the second call is unguarded.",
            "Fixed?",
            "Fine\n```suggestion\nlet x = 1;\n```",
            "ありがとうございます。まだ直っていません。",
        ] {
            assert!(!agrees(text), "{text}");
        }
    }

    #[test]
    fn a_bot_may_agree_at_length() {
        let agrees = |text| bot_agrees(&read_prose(text));
        assert!(agrees("`@concierge` Understood. The lock is held there, so no race can occur."));
        assert!(!agrees(
            "Thanks for the update.\n\nHowever, the lock is dropped before the write."
        ));
        assert!(!agrees("The commit does not touch this function."));
    }

    #[test]
    fn commands_and_praise_ask_for_nothing() {
        for text in ["/gemini review\n@coderabbitai full review", "/bot prompt", "Looks good!"] {
            assert!(asks_for_nothing(text), "{text}");
        }
        for text in ["/usr/bin is wrong", "@author review the retry loop again", "Add a test."] {
            assert!(!asks_for_nothing(text), "{text}");
        }
    }
}
