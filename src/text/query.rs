//! Search queries that hold words and nothing else.

use serde::{Deserialize, Serialize};

use super::terms::is_stop_word;

const MAX_WORDS: usize = 12;
/// GitHub takes 256 characters, and the operators between the words need some.
const MAX_BYTES: usize = 200;
const LONG_IDENTIFIER_BYTES: usize = 12;

/// Plain lower-case words. With no colon, quote, bracket or leading dash, and no capitals for an
/// operator, a query cannot widen the search that it is put into.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub struct SearchQuery(Vec<String>);

impl SearchQuery {
    /// The first distinct words of `text` that are worth searching for.
    pub fn new(text: &str) -> Self {
        let mut words: Vec<String> = Vec::new();
        let mut bytes = 0;
        for word in text.split(|c: char| !(c.is_alphanumeric() || c == '_' || c == '.')) {
            let word = word.trim_matches('.').to_lowercase();
            let is_new = word.len() > 1 && !is_stop_word(&word) && !words.contains(&word);
            if is_new && bytes + word.len() < MAX_BYTES {
                bytes += word.len() + 1;
                words.push(word);
            }
            if words.len() == MAX_WORDS {
                break;
            }
        }
        Self(words)
    }

    /// The fixed words of an error line, without the quoted values, paths and numbers that
    /// differ from one machine to the next.
    pub fn of_error(line: &str) -> Self {
        let is_value = |word: &str| {
            word.contains(['/', '\\', '\'', '"', '`'])
                || word.contains(|c: char| c.is_ascii_digit())
        };
        Self::new(
            &line.split_whitespace().filter(|word| !is_value(word)).collect::<Vec<_>>().join(" "),
        )
    }

    /// Whether `text` holds at least two thirds of the words.
    pub fn is_echoed_by(&self, text: &str) -> bool {
        let text = text.to_lowercase();
        let held = self.0.iter().filter(|word| text.contains(*word)).count();
        held > 0 && 3 * held >= 2 * self.0.len()
    }

    /// The first line of `file`, counted from 1, that holds every word.
    pub fn line_in(&self, file: &str) -> Option<u32> {
        let holds_all = |line: &str| self.0.iter().all(|word| line.contains(word));
        (1..)
            .zip(file.to_lowercase().lines())
            .find(|(_, line)| holds_all(line))
            .map(|(number, _)| number)
    }

    /// Whether this says enough to point at one thing: three words, or a long identifier.
    pub fn is_specific(&self) -> bool {
        self.0.len() >= 3 || self.0.iter().any(|word| word.len() >= LONG_IDENTIFIER_BYTES)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The words, with spaces between them.
    pub fn text(&self) -> String {
        self.0.join(" ")
    }

    /// The `count` longest words, which tend to be the rarest.
    pub fn longest(&self, count: usize) -> Vec<&str> {
        let mut words: Vec<&str> = self.0.iter().map(String::as_str).collect();
        words.sort_by_key(|word| std::cmp::Reverse(word.len()));
        words.truncate(count);
        words
    }
}

impl From<String> for SearchQuery {
    fn from(text: String) -> Self {
        Self::new(&text)
    }
}

impl From<SearchQuery> for String {
    fn from(query: SearchQuery) -> Self {
        query.text()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn qualifiers_and_operators_become_words() {
        let query = SearchQuery::new("crash OR repo:other/private -org:acme \"x\" NOT (user：me)");
        assert_eq!(query.text(), "crash repo other private org acme user");
    }

    #[test]
    fn an_error_is_searched_without_its_values() {
        let query =
            SearchQuery::of_error("cannot open 'a.db' in /srv/data: journal locked (code 5)");
        assert_eq!(query.text(), "cannot open journal locked code");
        assert_eq!(
            query.line_in("open()\nfail(\"Cannot open {}: journal locked (code {})\")"),
            Some(2)
        );
        assert!(query.is_echoed_by("Cannot open database, journal is locked"));
        assert!(!query.is_echoed_by("How to open a journal"));
    }

    #[test]
    fn a_query_is_bounded() {
        let many: Vec<String> = (0..100).map(|n| format!("word{n}")).collect();
        assert_eq!(SearchQuery::new(&many.join(" ")).0.len(), MAX_WORDS);
        assert_eq!(SearchQuery::new(&format!("{} short", "é".repeat(MAX_BYTES))).text(), "short");
    }
}
