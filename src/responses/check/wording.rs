//! Judges an agent's words: empty promises and stock phrases.

use std::borrow::Cow;

use crate::text::lines::{Style, lines};
use crate::text::pattern::Pattern;

/// Stands for code or a quotation: a word of the sentence, but not the author's own.
const NOT_OWN: &str = " \u{FFFC} ";

/// These three read [`spaced_words`], and take the word on either side of a phrase.
static PROMISE: Pattern =
    Pattern::new(r"(\S*) (will do|will consider|todo tracked|in (?:a )?follow ?up) (\S*)");
/// These often put work off, and sometimes don't.
static HINT: Pattern = Pattern::new(concat!(
    r"(\S*) (later|will (?:fix|address|revisit)|future pr|tbd|(?:in|for|to) (?:\S+ )?",
    r"(?:next|separate|another|subsequent|future|upcoming|dedicated) ",
    r"(?:pr|pull|release|iteration|sprint|patch|change|version)) (\S*)",
));
/// The writer's own future, unless a word of [`STAYING`] follows: "we will keep it".
static INTENTION: Pattern = Pattern::new(
    r"(\S*) ((?:we|i) (?:will|(?:plan|intend|are going|am going) to)|planned for) (\S*)",
);
const STAYING: [&str; 7] = ["not", "never", "keep", "leave", "stay", "stick", "note"];

/// A reason made of these alone would fit any comment.
const STOCK_WORDS: &str = "a accordingly ack acknowledged action addressed agreed all already an and \
    applicable applied as been bug by catch change changes code comment comments deferred done \
    feedback fix fixed for good has have i ignored implemented is issue issues it lgtm looks made n \
    na necessary needed no noted not now ok okay per point problem requested required resolved review \
    reviewer see skipped suggested suggestion thank thanks that the this todo updated was we you";

#[derive(Debug, PartialEq, Eq)]
pub enum Promise {
    Plain(String),
    Possible(String),
}

/// The first promise outside code and quotes.
pub fn promise(markdown: &str, names_commit: bool) -> Option<Promise> {
    // Most texts have none of these, and are spared the patterns.
    const SIGNS: &str = "will 'll ’ll todo follow later future tbd plan intend going next separate \
        another subsequent upcoming dedicated";
    let lower = markdown.to_ascii_lowercase();
    SIGNS.split(' ').find(|sign| lower.contains(sign))?;
    let words = spaced_words(&without_quotations(&prose(markdown)));
    let is_promise = |[before, phrase, after]: &[&str; 3]| {
        let is_about_code = matches!(
            (*before, *after),
            (_, "nothing") | ("it" | "which" | "\u{FFFC}", "the" | "a" | "an")
        );
        // "Fixed in a follow-up commit" looks back, and the commit is checked.
        !(is_about_code && phrase.starts_with("will") || names_commit && *after == "commit")
    };
    let found =
        |pattern: &'static Pattern| pattern.regex().captures_iter(&words).map(|it| it.extract().1);
    if let Some([_, phrase, _]) = found(&PROMISE).find(is_promise) {
        return Some(Promise::Plain(phrase.into()));
    }
    let intention = || found(&INTENTION).find(|[.., after]| !STAYING.contains(after));
    found(&HINT).find(is_promise).or_else(intention).map(|[_, it, _]| Promise::Possible(it.into()))
}

pub fn is_generic(text: &str) -> bool {
    let words = spaced_words(text);
    let mut words = words.split(' ').filter(|word| !matches!(*word, "" | "."));
    words.all(|word| STOCK_WORDS.split(' ').any(|stock| stock == word))
}

/// The writer's own words, a line for each block.
fn prose(markdown: &str) -> String {
    let mut prose = String::new();
    for line in lines(markdown).into_iter().filter(|line| line.style == Style::Prose) {
        prose.push(if line.opens_block { '\n' } else { ' ' });
        prose.push_str(&line.text.split('`').step_by(2).collect::<Vec<_>>().join(NOT_OWN));
    }
    prose
}

fn without_quotations(prose: &str) -> Cow<'_, str> {
    // `\B` keeps out a mark inside a word, which is an apostrophe.
    static QUOTATION: Pattern = Pattern::new(r#"\B(".*?"|“.*?”|«.*?»|「.*?」|‘.*?’|'.*?')\B"#);
    QUOTATION.regex().replace_all(prose, NOT_OWN)
}

/// Lower-case words with one space around each, and a `.` where a phrase cannot run on.
fn spaced_words(text: &str) -> String {
    let text = text.to_lowercase().replace("’ll ", " will ").replace("'ll ", " will ");
    let text = text.replace('’', "'").replace("'re ", " are ").replace("'m ", " am ");
    let mut words = String::from(" ");
    for c in text.chars().chain([' ']) {
        if c.is_alphanumeric() || matches!(c, '_' | '\u{FFFC}') {
            words.push(c);
            continue;
        }
        if !words.ends_with(' ') {
            words.push(' ');
        }
        if matches!(c, '.' | ',' | ';' | '!' | '?' | '\n') {
            words.push_str(". ");
        }
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn promises_are_found_however_they_are_spelled() {
        for text in [
            "Will do.",
            "Good point, we’ll   consider it",
            "**TODO**: tracked",
            "I don't mind; it's coming in a\nfollow‑up, that's all",
            "Got it — will do",
            "Good point on `ttl` - will do next week",
            "A stray \" and then we WILL DO it",
            "<details>will do</details>",
        ] {
            assert!(matches!(promise(text, false), Some(Promise::Plain(_))), "{text}");
        }
    }

    #[test]
    fn any_future_of_ours_may_be_a_promise() {
        for text in [
            "We'll extract it in the next PR.",
            "I'm going to rework this module.",
            "That belongs in a separate pull request.",
        ] {
            assert!(matches!(promise(text, false), Some(Promise::Possible(_))), "{text}");
        }
        assert_eq!(promise("We'll keep the name, and the next call reuses it.", false), None);
    }

    #[test]
    fn code_quotes_and_other_words_promise_nothing() {
        for text in [
            "Removed the `will do` string.",
            "```\nTODO tracked\n```",
            "> will consider\n\nNo.",
            "You wrote \"in a follow-up\", and 'will do', and “later”.",
            "That will double the cost of the collateral.",
            "An empty queue will do nothing, and `flush` will do the rest.",
        ] {
            assert_eq!(promise(text, false), None, "{text}");
        }
    }

    #[test]
    fn a_follow_up_commit_is_a_promise_until_it_exists() {
        assert_eq!(promise("Fixed in a follow-up commit.", true), None);
        assert!(promise("Coming in a follow-up commit.", false).is_some());
    }

    #[test]
    fn a_reason_is_generic_until_it_names_something() {
        assert!(is_generic("Fixed the issue. Done as suggested!"));
        assert!(!is_generic("Fixed the overflow. Done as suggested!"));
        assert!(!is_generic("検証を追加しました。"));
    }
}
