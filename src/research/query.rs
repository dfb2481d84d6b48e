//! Search queries that hold words and nothing else.

use serde::{Deserialize, Serialize};

use super::terms::is_stop_word;

const MAX_WORDS: usize = 12;
/// GitHub takes 256 characters, and the operators between the words need some.
const MAX_BYTES: usize = 200;

/// Plain lower-case words. With no colon, quote, bracket or leading dash, and no capitals for an
/// operator, a query cannot widen the search that it is put into.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub struct Query(Vec<String>);

impl Query {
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

impl From<String> for Query {
    fn from(text: String) -> Self {
        Self::new(&text)
    }
}

impl From<Query> for String {
    fn from(query: Query) -> Self {
        query.text()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn qualifiers_and_operators_become_words() {
        let query = Query::new("crash OR repo:other/private -org:acme \"x\" NOT (user：me)");
        assert_eq!(query.text(), "crash repo other private org acme user");
    }

    #[test]
    fn a_query_is_bounded() {
        let many: Vec<String> = (0..100).map(|n| format!("word{n}")).collect();
        assert_eq!(Query::new(&many.join(" ")).0.len(), MAX_WORDS);
        assert_eq!(Query::new(&format!("{} short", "é".repeat(MAX_BYTES))).text(), "short");
    }
}
