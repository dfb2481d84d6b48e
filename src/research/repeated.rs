//! Finds the answers that maintainers keep giving.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Speaker;
use super::past_thread::PastThread;
use crate::text::words::fold;

const MIN_ISSUES: usize = 3;
/// Answers that begin with the same this many words are one. A shorter one is quickly typed.
const OPENING_WORDS: usize = 8;

#[derive(Debug, Serialize, Deserialize)]
pub struct RepeatedAnswer {
    /// The newest first.
    pub issues: Vec<u32>,
    /// Of the newest.
    pub title: String,
    /// Its shortest wording, which has the least that is about one issue.
    pub text: String,
}

impl RepeatedAnswer {
    pub fn is_like(&self, other: &str) -> bool {
        opening(other) == opening(&self.text)
    }
}

/// Among the maintainers' first replies, the most frequent first, and without titles.
pub fn repeated_answers(threads: BTreeMap<u32, PastThread>) -> Vec<RepeatedAnswer> {
    let mut groups: BTreeMap<String, RepeatedAnswer> = BTreeMap::new();
    for (number, thread) in threads.into_iter().rev() {
        let Some(first) = thread.comments.iter().find(|it| it.by == Speaker::Maintainer) else {
            continue;
        };
        let text = without_addressee(&first.text);
        // A saved reply is posted as it stands, so it must be whole and call nobody.
        let is_fit = !text.ends_with('…') && !text.contains('@') && !text.contains("<!--");
        let (Some(opening), true) = (opening(text), is_fit) else { continue };
        let new = || RepeatedAnswer { issues: Vec::new(), title: String::new(), text: text.into() };
        let answer = groups.entry(opening).or_insert_with(new);
        answer.issues.push(number);
        if text.len() < answer.text.len() {
            answer.text = text.into();
        }
    }
    let mut answers: Vec<_> =
        groups.into_values().filter(|it| it.issues.len() >= MIN_ISSUES).collect();
    answers.sort_by_key(|answer| Reverse(answer.issues.len()));
    answers
}

fn without_addressee(text: &str) -> &str {
    let rest = text.strip_prefix('@').and_then(|rest| rest.split_once(char::is_whitespace));
    rest.map_or(text, |(_, rest)| rest.trim_start())
}

fn opening(text: &str) -> Option<String> {
    Some(fold(text).split_whitespace().collect::<Vec<_>>().get(..OPENING_WORDS)?.join(" "))
}
