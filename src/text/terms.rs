//! Turns text into search terms, and says how much each term tells.

use std::collections::{BTreeMap, BTreeSet};

use frostem::{Algorithm, Stemmer};

/// Raise it when the same text gives other terms. The indexes and what was learned are then
/// rebuilt in the background.
pub const VERSION: u32 = 2;

/// Longer runs are hashes or encoded data, which match nothing.
const MAX_TERM_BYTES: usize = 64;

/// A small index says little about which terms are common, so rarity is judged as if it held
/// this many more documents.
const UNSEEN_DOCUMENTS: f64 = 50.0;

/// The terms of `text`, in order and with repeats.
///
/// Words are lower-cased and lose their English endings. An identifier gives itself and its
/// parts, a version stays whole, and scripts without spaces give pairs of characters. A term
/// holds only letters, digits and dots, so it is inert in any query language.
pub fn terms(text: &str) -> Vec<String> {
    let mut terms = Vec::new();
    for run in text.split(|c: char| !(c.is_alphanumeric() || c == '_' || c == '.')) {
        match version(run) {
            Some(version) => terms.push(version.to_owned()),
            None => run.split('.').for_each(|word| push_word(word, &mut terms)),
        }
    }
    terms.retain(|term| term.len() <= MAX_TERM_BYTES);
    terms
}

/// Whether `word`, in lower case, is too common to search for.
#[rustfmt::skip]
pub fn is_stop_word(word: &str) -> bool {
    matches!(
        word,
        "about" | "also" | "am" | "an" | "and" | "any" | "are" | "as" | "at" | "be" | "been"
            | "but" | "by" | "can" | "could" | "did" | "do" | "does" | "for" | "from" | "had"
            | "has" | "have" | "hello" | "hi" | "how" | "if" | "in" | "into" | "is" | "it"
            | "its" | "just" | "me" | "my" | "no" | "not" | "of" | "on" | "or" | "our"
            | "please" | "redacted" | "should" | "so" | "some" | "than" | "thanks" | "that"
            | "the" | "their" | "them" | "then" | "there" | "these" | "they" | "this" | "to"
            | "was" | "we" | "were" | "what" | "when" | "where" | "which" | "while" | "who"
            | "why" | "will" | "with" | "would" | "you" | "your"
    )
}

/// In how many of an index's documents each term occurs.
#[derive(Debug, Default)]
pub struct Frequencies {
    pub documents: u64,
    pub of_term: BTreeMap<String, u64>,
}

impl Frequencies {
    /// The inverse document frequency of `term`, which is always above zero.
    pub fn rarity(&self, term: &str) -> f64 {
        let holders = self.of_term.get(term).map_or(0, |count| self.documents.min(*count));
        ((self.documents as f64 + UNSEEN_DOCUMENTS) / (holders as f64 + 0.5)).ln()
    }

    /// Leaves one document that holds `terms` out of their counts.
    pub fn discount(&mut self, terms: &BTreeSet<&str>) {
        let counts = self.of_term.iter_mut().filter(|(term, _)| terms.contains(term.as_str()));
        counts.for_each(|(_, count)| *count = count.saturating_sub(1));
    }

    /// Whether any document holds `term`.
    pub fn knows(&self, term: &str) -> bool {
        self.of_term.get(term).is_some_and(|count| *count > 0)
    }
}

/// The `1.2.3` of `v1.2.3rc1`.
fn version(run: &str) -> Option<&str> {
    let run = run.strip_prefix(['v', 'V']).unwrap_or(run);
    let number = run.split(|c: char| !(c.is_ascii_digit() || c == '.')).next()?.trim_matches('.');
    number.contains('.').then_some(number)
}

fn push_word(word: &str, terms: &mut Vec<String>) {
    let parts = identifier_parts(word);
    if parts.len() > 1 && !word.contains(is_unspaced) {
        terms.push(parts.concat().to_lowercase());
    }
    for part in parts {
        if part.starts_with(is_unspaced) {
            let characters: Vec<char> = part.chars().collect();
            terms.extend(characters.windows(2).map(String::from_iter));
            continue;
        }
        let part = part.to_lowercase();
        if part.chars().nth(1).is_some() && !is_stop_word(&part) {
            terms.push(stem(&part));
        }
    }
}

/// Splits `parseHTTPHeader_v2` into `parse`, `HTTP`, `Header` and `v2`.
fn identifier_parts(word: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    for piece in word.split('_') {
        let mut start = 0;
        let mut previous = None;
        let mut characters = piece.char_indices().peekable();
        while let Some((at, current)) = characters.next() {
            let next = characters.peek().map(|(_, next)| *next);
            if previous.is_some_and(|previous| starts_part(previous, current, next)) {
                parts.extend(piece.get(start..at));
                start = at;
            }
            previous = Some(current);
        }
        parts.extend(piece.get(start..).filter(|rest| !rest.is_empty()));
    }
    parts
}

fn starts_part(previous: char, current: char, next: Option<char>) -> bool {
    let opens_word = previous.is_lowercase() || next.is_some_and(char::is_lowercase);
    current.is_uppercase() && opens_word || is_unspaced(previous) != is_unspaced(current)
}

/// Thai, kana and Han, which are written without spaces between words.
fn is_unspaced(character: char) -> bool {
    matches!(character, '\u{0e00}'..='\u{0e7f}' | '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}')
}

/// Makes `close`, `closes`, `closed` and `closing` one term, by Snowball's English stemmer. `word`
/// is in lower case.
pub fn stem(word: &str) -> String {
    let stemmer = Stemmer::new(Algorithm::English);
    let stem = stemmer.stem(word);
    // Snowball takes `alias` for a plural, and leaves that word of `aliases`.
    if stem.ends_with("as") { stemmer.stem(&stem).into_owned() } else { stem.into_owned() }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(text: &str, expected: &str) {
        assert_eq!(terms(text).join(" "), expected, "{text}");
    }

    #[test]
    fn identifiers_give_themselves_and_their_parts() {
        check("parseHTTPHeader", "parsehttpheader pars http header");
        check("max_retry_count", "maxretrycount max retri count");
        check("net.Socket#bind()", "net socket bind");
    }

    #[test]
    fn versions_stay_whole() {
        check("from v1.2.3 to lib-2.0rc1.", "1.2.3 lib 2.0");
    }

    #[test]
    fn endings_and_case_make_no_difference() {
        for forms in [
            "Close closes CLOSED closing",
            "retry retries retried",
            "add added adds",
            "cookie cookies",
            "alias aliases aliased",
            "canvas canvases",
            "focus focused focuses",
        ] {
            assert_eq!(BTreeSet::from_iter(terms(forms)).len(), 1, "{forms}");
        }
    }

    #[test]
    fn other_scripts_are_searchable() {
        check("Ошибка запуска", "ошибка запуска");
        check("启动时crash崩溃", "启动 动时 crash 崩溃");
    }

    #[test]
    fn query_syntax_and_noise_give_no_terms() {
        check("\"a\" OR (b*) NOT ^ : \u{feff}\r\n", "");
        check(&"f".repeat(MAX_TERM_BYTES + 1), "");
    }
}
