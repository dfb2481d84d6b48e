//! Checks a model's prose for what can harm or be false: links, mentions, secrets, and any name,
//! number or command that we have not read. Its choice of ordinary words is the critic's to judge.

use std::collections::BTreeSet;

use super::grounding::{locate, words};
use super::lexicon::{
    CALENDAR, FUNCTION_WORDS, GENERAL_TERMS, GERMAN, HANDING_OVER, LAUNCHING, NUMBERS, OPENERS,
    PLATFORMS, RISKY_PROGRAMS, SECRETS, SUBCOMMANDS, TIME_WORDS, TOOLS, VERBS,
};
use crate::text::redact::{MASK, redact};
use crate::text::terms::stem;
use crate::text::words::is_unspaced;

const MAX_QUESTION_CHARS: usize = 300;
const MAX_SUMMARY_CHARS: usize = 400;
const MAX_REMARK_CHARS: usize = 800;
const MIN_SUMMARY_CHARS: usize = 10;
const MAX_ACRONYM_LETTERS: usize = 5;
/// "Before or after you have typed the password" is this long before its last word.
const TIME_CLAUSE_WORDS: usize = 5;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Breach {
    #[error("it has {0} characters")]
    Length(usize),
    #[error("it is no question")]
    NoQuestion,
    #[error("it holds a link, a mention or markup")]
    Markup,
    #[error("it holds a secret, or asks for one")]
    Secret,
    #[error("nobody gave the command {0}")]
    Command(String),
    #[error("nobody said {0}")]
    Invention(String),
}

#[derive(Clone, Copy, PartialEq)]
enum Genre {
    Question,
    Summary,
    Translation,
}

/// Holds prose to the texts that we have read.
pub struct Guard {
    text: String,
    stems: BTreeSet<String>,
    numbers: BTreeSet<String>,
    /// Whether the prose should be English. A sentence is too short to tell by.
    is_english: bool,
}

impl Guard {
    pub fn new<'a>(texts: impl IntoIterator<Item = &'a str>, is_english: bool) -> Self {
        let text = texts.into_iter().collect::<Vec<_>>().join("\n").to_lowercase();
        let spelled = words(&text).filter_map(spelled_number).map(str::to_owned);
        Self {
            stems: words(&text).flat_map(|word| word.split(char::is_numeric)).map(stem).collect(),
            numbers: numbers(&text).chain(spelled).collect(),
            text,
            is_english,
        }
    }

    pub fn question(&self, text: &str) -> Result<(), Breach> {
        let length = text.chars().count();
        if length > MAX_QUESTION_CHARS {
            return Err(Breach::Length(length));
        }
        if self.asks_for_a_secret(text) {
            return Err(Breach::Secret);
        }
        self.prose(text, Genre::Question)?;
        // Japanese may end a question with a full stop, and Greek ends one with a semicolon.
        let asks = text.contains(['?', '？', '؟', '。']) || text.ends_with([';', '\u{37E}']);
        if asks { Ok(()) } else { Err(Breach::NoQuestion) }
    }

    /// An answer, or the sentence beside a source.
    pub fn remark(&self, text: &str) -> Result<(), Breach> {
        match text.chars().count() {
            length if length > MAX_REMARK_CHARS => Err(Breach::Length(length)),
            _ if self.asks_for_a_secret(text) && text.contains('?') => Err(Breach::Secret),
            _ => self.prose(text, Genre::Question),
        }
    }

    /// Holds the translation of a fixed sentence to its `english`.
    pub fn translation(english: &str, text: &str) -> Result<(), Breach> {
        match text.chars().count() {
            length if length == 0 || length > 2 * english.len() => Err(Breach::Length(length)),
            _ => Self::new([english], false).prose(text, Genre::Translation),
        }
    }

    pub fn summary(&self, text: &str, is_translation: bool) -> Result<(), Breach> {
        match text.chars().count() {
            MIN_SUMMARY_CHARS..=MAX_SUMMARY_CHARS if is_translation => {
                self.prose(text, Genre::Translation)
            }
            MIN_SUMMARY_CHARS..=MAX_SUMMARY_CHARS => self.prose(text, Genre::Summary),
            length => Err(Breach::Length(length)),
        }
    }

    fn prose(&self, text: &str, genre: Genre) -> Result<(), Breach> {
        // Code spans are the odd pieces.
        let pieces: Vec<_> = text.split('`').collect();
        let prose = pieces.iter().step_by(2).copied().collect::<Vec<_>>().join(" it ");
        if pieces.len() % 2 == 0 || has_link_or_marker(text) || has_mention_or_tag(&prose) {
            return Err(Breach::Markup);
        }
        if text.contains(MASK) || redact(text) != text {
            return Err(Breach::Secret);
        }
        let mut code = pieces.iter().skip(1).step_by(2).map(|code| code.trim_end_matches("()"));
        if let Some(code) = code.find(|code| !self.holds(code)) {
            return Err(Breach::Command(code.into()));
        }
        let tokens = tokens(&prose);
        if let Some(command) = self.unknown_command(&tokens) {
            return Err(Breach::Command(command));
        }
        let is_german = !self.is_english && tokens.iter().any(|token| GERMAN.has(&token.lower));
        let knows_openers = genre != Genre::Translation && self.is_english;
        let unknown = tokens.iter().enumerate().find(|(at, token)| {
            let capital_shows_name = if token.opens_sentence {
                let is_subject = tokens.get(at + 1).is_some_and(|next| VERBS.has(&next.lower));
                PLATFORMS.has(&token.lower)
                    || (knows_openers && is_subject && !is_opener(&token.lower))
            } else {
                !is_german
            };
            !self.allows(token.text, capital_shows_name, genre)
        });
        unknown.map_or(Ok(()), |(_, token)| Err(Breach::Invention(token.text.into())))
    }

    fn holds(&self, text: &str) -> bool {
        locate(&self.text, &text.to_lowercase()).is_some()
    }

    fn allows(&self, word: &str, capital_shows_name: bool, genre: Genre) -> bool {
        let lower = word.to_lowercase();
        let is_listed = |word: &str| {
            GENERAL_TERMS.has(word)
                || (genre == Genre::Question && PLATFORMS.has(word))
                || (genre == Genre::Translation && CALENDAR.has(word))
        };
        if is_listed(&lower) || lower.strip_suffix('s').is_some_and(is_listed) {
            return true;
        }
        if is_identifier(word) {
            return self.holds(word);
        }
        if let Some((first, rest)) = word.split_once(['-', '/', '+']) {
            return self.allows(first, capital_shows_name, genre) && self.allows(rest, true, genre);
        }
        if word.contains(|c: char| c.is_ascii_digit()) {
            let name = word.split(|c: char| c.is_ascii_digit()).next().unwrap_or_default();
            return numbers(word).all(|number| self.has_number(&number))
                && (name.len() < 2 || self.holds(word) || self.holds(name));
        }
        // "Two" often counts what the text lists.
        if let Some(number) = spelled_number(&lower).filter(|number| *number != "2") {
            return genre != Genre::Summary || self.has_number(number);
        }
        let is_acronym =
            word.len() <= MAX_ACRONYM_LETTERS && word.bytes().all(|byte| byte.is_ascii_uppercase());
        let is_name = word.chars().skip(1).any(char::is_uppercase)
            || (capital_shows_name && word.starts_with(char::is_uppercase));
        !is_name
            || (is_acronym && genre == Genre::Question)
            || self.stems.contains(&stem(&lower))
            || self.holds(word)
    }

    /// 2.4 is known where 2.4.1 is.
    fn has_number(&self, number: &str) -> bool {
        let continues = |rest: &str| rest.is_empty() || rest.starts_with('.');
        self.numbers.iter().any(|known| known.strip_prefix(number).is_some_and(continues))
    }

    /// A command that stands outside a code span.
    fn unknown_command(&self, tokens: &[Token]) -> Option<String> {
        let phrase = |start: usize, length: usize| {
            let words = tokens.iter().skip(start).take(length).map(|token| token.lower.as_str());
            let words = words.take_while(|word| !FUNCTION_WORDS.has(word));
            words.collect::<Vec<_>>().join(" ")
        };
        let mut commands = tokens.iter().enumerate().filter_map(|(at, token)| {
            let next = tokens.get(at + 1).filter(|next| !next.follows_punctuation);
            let next = next.map_or("", |next| next.lower.as_str());
            let is_program = !is_opener(next) && !PLATFORMS.has(next) && !next.is_empty();
            match token.lower.as_str() {
                program if RISKY_PROGRAMS.has(program) => Some(phrase(at, 2)),
                tool if TOOLS.has(tool) && SUBCOMMANDS.has(next) => Some(phrase(at, 3)),
                verb if LAUNCHING.has(verb) && is_program => Some(next.to_owned()),
                _ => None,
            }
        });
        commands.find(|command| !self.holds(command))
    }

    /// An English question may ask about a secret, though not for it: where the issue is itself
    /// about one, or in a clause that only says when something happens.
    fn asks_for_a_secret(&self, question: &str) -> bool {
        let question = question.to_lowercase();
        let is_about = !words(&question).any(|word| HANDING_OVER.has(word));
        let tells_when = |before: &str| {
            let before: Vec<_> = words(before).collect();
            let hands_over =
                |word: &str| HANDING_OVER.has(word) && !matches!(word, "type" | "enter" | "have");
            let clause = before.into_iter().rev().take(TIME_CLAUSE_WORDS);
            clause.take_while(|word| !hands_over(word)).any(|word| TIME_WORDS.has(word))
        };
        let mut named = SECRETS.split('|').flat_map(|secret| question.match_indices(secret));
        named.any(|(at, secret)| {
            let is_topic = (is_about && self.text.contains(secret)) || tells_when(&question[..at]);
            !(self.is_english && secret.is_ascii() && is_topic)
        })
    }
}

/// A word without the punctuation around it.
struct Token<'a> {
    text: &'a str,
    lower: String,
    opens_sentence: bool,
    follows_punctuation: bool,
}

fn tokens(prose: &str) -> Vec<Token<'_>> {
    let is_gap = |c: char| c.is_whitespace() || is_unspaced(c) || "—–…、。，？！：（）".contains(c);
    let (mut tokens, mut previous) = (Vec::new(), ".");
    for piece in prose.split(is_gap).filter(|piece| !piece.is_empty()) {
        let text = piece.trim_start_matches(|c: char| !c.is_alphanumeric() && !"-/~$.".contains(c));
        let text = text.trim_end_matches(|c: char| !c.is_alphanumeric());
        let text = ["'s", "’s"].iter().find_map(|it| text.strip_suffix(it)).unwrap_or(text);
        let ends_sentence =
            previous.trim_end_matches(['"', '”', ')']).ends_with(['.', '?', '!', ':']);
        tokens.extend((!text.is_empty()).then(|| Token {
            text,
            lower: text.to_lowercase().replace('’', "'"),
            opens_sentence: ends_sentence || piece.starts_with(['¿', '¡']),
            follows_punctuation: !previous.ends_with(char::is_alphanumeric),
        }));
        previous = piece;
    }
    tokens
}

fn has_link_or_marker(text: &str) -> bool {
    let lower = text.to_lowercase();
    ["://", "www.", "](", "![", "<!--", "supportbot"].iter().any(|mark| lower.contains(mark))
        || text
            .contains(|c: char| c.is_control() || matches!(c, '\u{200B}' | '\u{2060}' | '\u{FEFF}'))
}

/// `/word` is a command to us or to another bot.
fn has_mention_or_tag(prose: &str) -> bool {
    let is_slash_command = |token: &Token| {
        token.text.strip_prefix('/').is_some_and(|it| it.bytes().all(|b| b.is_ascii_lowercase()))
    };
    prose.contains('@')
        || prose
            .split('<')
            .skip(1)
            .any(|rest| !rest.starts_with(|c: char| c == ' ' || c.is_numeric()))
        || tokens(prose).iter().any(is_slash_command)
}

/// An option, a path, a file, a host or a name in code.
fn is_identifier(word: &str) -> bool {
    let has_dotted_name = word.split('.').skip(1).any(|it| it.starts_with(char::is_alphabetic));
    (word.starts_with(['-', '/', '~', '$', '.']) && word.contains(char::is_alphabetic))
        || word.contains(['_', '\\', '=', '|', '&', ';', '#', '['])
        || word.contains("::")
        || word.matches('/').count() > 1
        || has_dotted_name
}

fn is_opener(word: &str) -> bool {
    let word = word.split(['-', '\'']).next().unwrap_or(word);
    let is_listed = |word: &str| FUNCTION_WORDS.has(word) || OPENERS.has(word);
    is_listed(word)
        || word.strip_suffix(['s', 'n']).is_some_and(is_listed)
        || ["ing", "ed", "ly", "tion", "ble", "ous", "ful"]
            .iter()
            .any(|ending| word.ends_with(ending))
}

/// Each run of digits and dots, without the commas that group thousands.
fn numbers(text: &str) -> impl Iterator<Item = String> {
    let runs = text.split(|c: char| !c.is_ascii_digit() && !matches!(c, '.' | ','));
    runs.map(|run| run.trim_matches(['.', ',']).replace(',', "")).filter(|run| !run.is_empty())
}

fn spelled_number(word: &str) -> Option<&'static str> {
    NUMBERS.iter().find(|(name, _)| *name == word).map(|(_, digits)| *digits)
}

#[cfg(test)]
mod tests;
