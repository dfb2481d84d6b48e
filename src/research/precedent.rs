//! An older issue as a model is shown it: what was reported, what was said, and how it ended.

use serde::{Deserialize, Serialize};

use super::{IssueHistory, ResearchFinding};
use crate::ids::CommentId;
use crate::text::prefix;

/// All precedents of an issue together: under 4,500 tokens. Real issues have 3.6 to 4 bytes a token.
pub const MAX_BYTES: usize = 15_300;
/// What a prompt is expected to write around a precedent, and around one comment.
const FRAME_BYTES: usize = 130;
const COMMENT_FRAME_BYTES: usize = 30;
/// Most originals are among this many of the nearest, which get more room.
const NEAREST: usize = 3;
const MAX_TITLE_BYTES: usize = 150;
const MAX_LABEL_BYTES: usize = 120;

/// Its texts are other people's: redacted and bounded, but not escaped. Do not store them with
/// another issue, where they would outlive this one's deletion.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Precedent {
    pub number: u32,
    pub title: String,
    pub url: String,
    /// The start of the body, without the template.
    pub opening: String,
    pub labels: Vec<String>,
    /// Whether the new issue refers to this one already.
    pub is_named: bool,
    pub has_same_author: bool,
    /// The oldest first. Others may have stood between them.
    pub comments: Vec<PrecedentComment>,
    pub is_closed: bool,
    pub history: IssueHistory,
    /// The end of its chain of duplicates, if it is one. An original has no opening or comments.
    pub original: Option<Box<Precedent>>,
}

/// A stored format.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct PrecedentComment {
    pub id: CommentId,
    pub url: String,
    pub by: Speaker,
    /// It ends with an ellipsis if it was cut.
    pub text: String,
}

/// Who wrote a comment. A maintainer is one on their own issue too.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Speaker {
    Maintainer,
    /// Of the older issue.
    Author,
}

impl Precedent {
    /// What triage cites: this issue or, for a duplicate, its original.
    pub fn finding(&self) -> ResearchFinding {
        let cited = self.original.as_deref().unwrap_or(self);
        let through = self.original.as_ref().map(|_| self.number);
        ResearchFinding::Issue {
            number: cited.number,
            title: None,
            closed: cited.is_closed,
            url: cited.url.clone(),
            history: IssueHistory { through, ..cited.history.clone() },
        }
    }

    /// The bytes that are never cut.
    fn fixed_bytes(&self) -> usize {
        let labels: usize = self.labels.iter().map(|label| label.len() + 2).sum();
        FRAME_BYTES + self.title.len() + labels + self.comments.len() * COMMENT_FRAME_BYTES
    }
}

/// Cuts the longest texts of `precedents`, the nearest first, until all fit in `max_bytes`.
pub fn fit(precedents: &mut [Precedent], max_bytes: usize) {
    for precedent in precedents.iter_mut() {
        precedent.title = cut(&precedent.title, MAX_TITLE_BYTES);
        let mut bytes = 0;
        precedent.labels.retain(|label| {
            bytes += label.len() + 2;
            bytes <= MAX_LABEL_BYTES
        });
    }
    let mut room = max_bytes.saturating_sub(precedents.iter().map(Precedent::fixed_bytes).sum());
    // Each text, with its claim on the room.
    let mut texts: Vec<(&mut String, usize)> = Vec::new();
    for (rank, Precedent { opening, comments, .. }) in precedents.iter_mut().enumerate() {
        let weight = if rank < NEAREST { 2 } else { 1 };
        texts.push((opening, 3 * weight));
        texts.extend(comments.iter_mut().map(|comment| match comment.by {
            Speaker::Maintainer => (&mut comment.text, 4 * weight),
            Speaker::Author => (&mut comment.text, 2 * weight),
        }));
    }
    // What a short text leaves of its share goes to the longer ones.
    texts.sort_by_key(|(text, claim)| text.len() / claim);
    let mut claims: usize = texts.iter().map(|(_, claim)| claim).sum();
    for (text, claim) in texts {
        *text = cut(text, room * claim / claims);
        (room, claims) = (room.saturating_sub(text.len()), claims - claim);
    }
}

/// At most `max_bytes`. A cut falls between words where there are any, and ends in an ellipsis.
pub fn cut(text: &str, max_bytes: usize) -> String {
    if text.len() <= max_bytes {
        return text.to_owned();
    }
    let start = prefix(text, max_bytes.saturating_sub('…'.len_utf8()));
    let last_space = start.rfind(char::is_whitespace).filter(|at| *at > start.len() / 2);
    format!("{}…", start[..last_space.unwrap_or(start.len())].trim_end())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ten_long_threads_fit_and_short_texts_stay_whole() {
        let comment =
            |by, text: String| PrecedentComment { id: CommentId(1), url: "".into(), by, text };
        let long = "語 word ".repeat(100);
        let mut comments = vec![comment(Speaker::Maintainer, long.clone()); 4];
        comments.push(comment(Speaker::Author, "That fixed it.".into()));
        let labels = vec!["a label".to_owned(); 20];
        let one = Precedent {
            title: long.clone(),
            opening: long,
            labels,
            comments,
            ..Default::default()
        };
        let mut ten = vec![one; 10];
        fit(&mut ten, MAX_BYTES);
        let bytes = |it: &Precedent| {
            it.fixed_bytes()
                + it.opening.len()
                + it.comments.iter().map(|it| it.text.len()).sum::<usize>()
        };
        assert!((MAX_BYTES - 50..=MAX_BYTES).contains(&ten.iter().map(bytes).sum()));
        assert!(bytes(&ten[0]) > bytes(&ten[9]));
        assert!(ten.iter().all(|it| it.comments[4].text == "That fixed it."));
    }
}
