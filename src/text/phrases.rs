//! The wording that the rules look for. The lists are in `phrases/`, one table a language, and
//! `build.rs` makes a module here of each group of them.

use memchr::memchr_iter;

include!(concat!(env!("OUT_DIR"), "/phrases.rs"));

/// One list, in every language. [`Words`](super::words::Words) finds its phrases in sentences.
#[derive(Debug, Clone, Copy)]
pub struct Phrases(&'static [&'static str]);

impl Phrases {
    pub fn iter(self) -> impl Iterator<Item = &'static str> {
        self.0.iter().copied()
    }

    /// Whether one folded word is on the list.
    pub fn lists(self, word: &str) -> bool {
        self.iter().any(|it| it.strip_suffix('*').map_or(it == word, |stem| word.starts_with(stem)))
    }

    /// For a list of marks: whether one stands anywhere in `text`, even inside a word.
    pub fn any_in(self, text: &str) -> bool {
        // `str::contains` sets a searcher up for each mark, which costs more than a line's search.
        self.iter().any(|mark| {
            let mut starts = mark.bytes().take(1).flat_map(|it| memchr_iter(it, text.as_bytes()));
            starts.any(|at| text.as_bytes()[at..].starts_with(mark.as_bytes()))
        })
    }

    pub fn any_starts(self, text: &str) -> bool {
        self.iter().any(|mark| text.starts_with(mark))
    }
}
