//! What is kept of an issue's thread: the few comments that tell most, and how it ended.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::answers::is_settled_by_first_comment;
use super::docs::MAX_PASSAGE_BYTES;
use super::precedent::{PrecedentComment, Speaker, cut};
use super::{IssueHistory, history};
use crate::github::timeline::{Timeline, TimelineComment};
use crate::ids::RepoName;
use crate::text::mail::without_mail_tail;
use crate::text::prefix;
use crate::text::redact::redact;
use crate::time::Timestamp;

/// The maintainers' first comments hold their questions and their answer.
const FIRST_BY_MAINTAINERS: usize = 2;
/// Far more than is kept, so that a secret is whole when it is redacted.
const MAX_READ_BYTES: usize = 8 << 10;
const MAX_LABELS: usize = 8;

/// A stored format.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct PastThread {
    pub updated_at: Timestamp,
    pub labels: Vec<String>,
    pub comments: Vec<PrecedentComment>,
    pub history: IssueHistory,
    /// The issue of which this one was closed as a duplicate.
    pub original: Option<u32>,
    /// Whether the first of `comments` may be quoted as the answer with no model.
    pub is_settled: bool,
}

impl PastThread {
    pub fn of(timeline: &Timeline, repo: &RepoName) -> Self {
        let spoken = timeline.comments.iter().filter_map(|comment| {
            let is_by_author = timeline.author.as_ref() == Some(&comment.author);
            let by = match (comment.is_by_maintainer, is_by_author) {
                (true, _) => Speaker::Maintainer,
                (false, true) => Speaker::Author,
                (false, false) => return None,
            };
            (!comment.body.trim_start().starts_with("/bot")).then_some((by, comment))
        });
        let (speakers, spoken): (Vec<Speaker>, Vec<&TimelineComment>) = spoken.unzip();
        let kept = most_telling(&speakers).into_iter().map(|at| {
            let TimelineComment { id, url, body, .. } = spoken[at];
            PrecedentComment { id: *id, url: url.clone(), by: speakers[at], text: own_words(body) }
        });
        let comments: Vec<_> = kept.filter(|comment| !comment.text.is_empty()).collect();
        let keeps_first =
            comments.first().map(|it| it.id) == timeline.comments.first().map(|it| it.id);
        let original = history::original(timeline, repo);
        Self {
            updated_at: timeline.updated_at,
            labels: timeline.labels.iter().take(MAX_LABELS).cloned().collect(),
            is_settled: keeps_first && original.is_none() && is_settled_by_first_comment(timeline),
            comments,
            history: history::read(timeline, repo),
            original,
        }
    }
}

/// The places of the comments to keep: the maintainers' first ones and their last word, and the
/// author's last word with the maintainer's comment that it answers.
fn most_telling(speakers: &[Speaker]) -> BTreeSet<usize> {
    let of = |speaker| (0..speakers.len()).filter(move |at| speakers[*at] == speaker);
    let by_author = of(Speaker::Author).next_back();
    let answered = of(Speaker::Maintainer).rfind(|at| Some(*at) < by_author);
    let last_words = [answered, by_author, of(Speaker::Maintainer).next_back()];
    of(Speaker::Maintainer)
        .take(FIRST_BY_MAINTAINERS)
        .chain(last_words.into_iter().flatten())
        .collect()
}

/// The start of a comment, redacted. What it quotes is left out, since that may be a bystander's.
pub fn own_words(comment: &str) -> String {
    let comment = redact(without_mail_tail(prefix(comment, MAX_READ_BYTES)));
    let mut words = String::new();
    for line in comment.lines().filter(|line| !line.trim_start().starts_with('>')) {
        if !(line.trim().is_empty() && words.ends_with("\n\n")) {
            words.extend(line.trim_end().chars().filter(|c| !c.is_control() || *c == '\t'));
            words.push('\n');
        }
    }
    cut(words.trim(), MAX_PASSAGE_BYTES)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_questions_the_confirmed_answer_and_the_last_word_are_kept() {
        for (thread, kept) in [("MAMAMMAMM", "0 2 5 6 8"), ("AAA", "2"), ("AMMMM", "0 1 2 4")] {
            let speaker = |c| if c == 'M' { Speaker::Maintainer } else { Speaker::Author };
            let places = most_telling(&thread.chars().map(speaker).collect::<Vec<_>>());
            assert_eq!(places.iter().map(usize::to_string).collect::<Vec<_>>().join(" "), kept);
        }
    }
}
