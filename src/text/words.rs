//! Looks phrases up in text, blind to letter case and punctuation.

use std::collections::BTreeSet;

use super::clauses::is_denied;
use super::phrases::Phrases;
use super::phrases::general::FILLER;

/// No phrase is longer, so the index needn't compare further.
const MAX_PHRASE_BYTES: usize = 64;

/// Folded sentences, one to a line, with an index of where each word starts.
#[derive(Debug, Clone, Default)]
pub struct Words {
    text: String,
    /// Sorted by what follows, so that a phrase is found by binary search.
    starts: Vec<usize>,
}

impl Words {
    pub fn of(sentence: &str) -> Self {
        Self::index(fold(sentence))
    }

    pub fn index(text: String) -> Self {
        let mut previous = ' ';
        let mut starts = Vec::new();
        for (at, c) in text.char_indices() {
            let is_boundary = previous.is_whitespace() || is_unspaced(previous) || is_unspaced(c);
            if is_boundary && !c.is_whitespace() {
                starts.push(at);
            }
            previous = c;
        }
        starts.sort_unstable_by_key(|&at| key(&text, at));
        Self { text, starts }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// The number of words.
    pub fn count(&self) -> usize {
        self.starts.len()
    }

    pub fn has(&self, phrases: Phrases) -> bool {
        self.found(phrases).next().is_some()
    }

    /// Whether the text has nothing but phrases of these lists.
    pub fn is_only(&self, lists: &[Phrases]) -> bool {
        let phrases = lists.iter().flat_map(|list| list.iter());
        let mut spans: Vec<_> =
            phrases.flat_map(|it| self.places(it).map(move |at| (at, it))).collect();
        spans.sort_unstable();
        let mut covered = 0;
        for (start, phrase) in spans {
            if self.text.get(covered..start).is_some_and(|gap| !gap.trim().is_empty()) {
                return false;
            }
            let end = start + plain(phrase).len();
            let ending = self.text[end..].split(char::is_whitespace).next().unwrap_or_default();
            covered = covered.max(if phrase.ends_with('*') { end + ending.len() } else { end });
        }
        self.text[covered..].trim().is_empty()
    }

    /// Whether one of the phrases occurs and is not denied. Each line should be one clause.
    pub fn affirms(&self, phrases: Phrases) -> bool {
        self.after(phrases).next().is_some()
    }

    /// Those of the phrases that occur.
    pub fn found(&self, phrases: Phrases) -> impl Iterator<Item = &'static str> {
        phrases.iter().filter(|phrase| self.places(phrase).next().is_some())
    }

    /// The rest of the clause after each occurrence of one of the phrases that is not denied.
    pub fn after(&self, phrases: Phrases) -> impl Iterator<Item = &str> {
        phrases.iter().flat_map(move |phrase| {
            self.places(phrase).filter_map(move |at| {
                let before = self.text[..at].rsplit('\n').next()?;
                let after = self.text[at + plain(phrase).len()..].split('\n').next()?;
                (!is_denied(before, after)).then_some(after)
            })
        })
    }

    /// The offsets in the folded text at which a phrase occurs, in no order.
    pub fn places(&self, phrase: &'static str) -> impl Iterator<Item = usize> {
        let stem = plain(phrase);
        let first = self.starts.partition_point(|&at| key(&self.text, at) < stem.as_bytes());
        let candidates = self.starts[first..].iter().copied();
        let found = candidates.take_while(|&at| key(&self.text, at).starts_with(stem.as_bytes()));
        found.filter(move |&at| {
            let (before, after) = (&self.text[..at], &self.text[at + stem.len()..]);
            let next = after.chars().next().unwrap_or('\n');
            let ends_word =
                next.is_whitespace() || is_unspaced(next) || stem.ends_with(is_unspaced);
            (!phrase.starts_with('^') || before.is_empty() || before.ends_with('\n'))
                && (!phrase.ends_with('$') || next == '\n')
                && (phrase.ends_with('*') || ends_word)
        })
    }
}

fn key(text: &str, at: usize) -> &[u8] {
    text.as_bytes().get(at..text.len().min(at + MAX_PHRASE_BYTES)).unwrap_or_default()
}

/// A phrase without its anchors.
pub fn plain(phrase: &str) -> &str {
    phrase.trim_start_matches('^').trim_end_matches(['*', '$'])
}

/// Chinese, Japanese, Korean and Thai don't put a space after every word.
pub fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{0E00}'..='\u{0E7F}' | '\u{3040}'..='\u{9FFF}' | '\u{AC00}'..='\u{D7AF}')
}

/// Lower-case words with one space between them. Addresses, apostrophes and punctuation go; a
/// question mark stays, as a word.
pub fn fold(text: &str) -> String {
    let mut folded = String::with_capacity(text.len());
    let gap = |folded: &mut String| {
        if !folded.is_empty() && !folded.ends_with(' ') {
            folded.push(' ');
        }
    };
    for token in text.split_whitespace() {
        // Searching for a string has a cost to start, which most words need not pay.
        let address = token.contains(':').then(|| token.split_once("://")).flatten();
        let token =
            address.map_or(token, |(before, _)| before.trim_end_matches(['h', 't', 'p', 's']));
        // An identifier is one word: `add_feature` asks for nothing.
        let token = token.trim_matches(|c: char| c.is_ascii_punctuation() && c != '?');
        for c in token.chars() {
            match c {
                '\'' | '’' | '´' | '\u{200B}'..='\u{200D}' | '\u{2060}' => {}
                '?' | '？' if !folded.ends_with("? ") => {
                    gap(&mut folded);
                    folded.push_str("? ");
                }
                _ if c.is_alphanumeric() || c == '_' => folded.extend(c.to_lowercase()),
                _ => gap(&mut folded),
            }
        }
        gap(&mut folded);
    }
    folded.truncate(folded.trim_end().len());
    folded
}

/// How many different words of a folded text say something. Three unspaced characters count as one.
pub fn substance(folded: &str) -> usize {
    let mut words: BTreeSet<&str> =
        folded.split_whitespace().filter(|it| !it.contains(is_unspaced)).collect();
    for filler in FILLER.iter() {
        words.remove(filler);
    }
    words.len() + folded.chars().filter(|&c| is_unspaced(c)).count() / 3
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn folding_keeps_words_and_question_marks() {
        assert_eq!(
            fold("  It DOESN’T work?? See [log](https://a.b/error)."),
            "it doesnt work ? see log"
        );
    }

    #[test]
    fn phrases_match_whole_words_at_their_anchors() {
        let words = Words::index("add a cache\nit crashes on add\n程序崩溃了".into());
        for (phrase, found) in [
            ("^add a", true),
            ("^on", false),
            ("cache$", true),
            ("a$", false),
            ("crash", false),
            ("crash*", true),
            ("cache it", false),
            ("崩溃", true),
        ] {
            assert_eq!(words.places(phrase).next().is_some(), found, "{phrase}");
        }
    }
}
