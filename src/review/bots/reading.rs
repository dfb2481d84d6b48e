//! What a reader of one bot's markup gives, and the helpers that the readers share.

use crate::ids::CommentId;
use crate::review::finding::{FindingSeverity, FindingStatus, FindingType, ReviewSection};
use crate::review::lines::Lines;
use crate::review::markup::place::FileLines;
use crate::review::markup::{FindingText, Markup, Scanned, inline};

/// How one reviewer writes.
pub trait Bot {
    /// The finding in the comment that starts a thread.
    fn inline(&self, body: &str) -> ReadFinding;

    /// The findings in a review's body.
    fn review(&self, _body: &str) -> BodyReading {
        BodyReading::default()
    }

    /// The findings in a comment in the conversation.
    fn issue_comment(&self, body: &str) -> BodyReading {
        self.review(body)
    }

    /// What a reply by this bot says has become of its finding.
    fn verdict(&self, _reply: &FindingText<'_>) -> Option<FindingStatus> {
        None
    }
}

/// A finding as its text gives it, before GitHub's data is added.
#[derive(Debug, Clone, Default)]
pub struct ReadFinding {
    pub section: ReviewSection,
    pub kind: FindingType,
    pub file: String,
    pub lines: Option<Lines>,
    pub severity: Option<FindingSeverity>,
    pub title: String,
    /// What its key is made from, if not the title. Keys are stored, so they outlast a better title.
    pub key_title: Option<String>,
    pub instructions: String,
    pub proposed_diff: Option<String>,
    pub fingerprint: Option<String>,
    pub is_duplicate: bool,
    pub is_nitpick: bool,
    pub status: FindingStatus,
}

impl ReadFinding {
    pub fn from_prose(mut prose: FindingText<'_>) -> Self {
        let title = prose.take_title();
        Self::titled(title, &prose)
    }

    pub fn titled(title: Option<String>, prose: &FindingText<'_>) -> Self {
        Self {
            title: title.unwrap_or_else(|| prose.first_sentence()),
            instructions: prose.explanation(),
            proposed_diff: prose.proposed_diff(),
            ..Self::default()
        }
    }

    pub fn at(self, place: FileLines) -> Self {
        Self { file: place.file, lines: place.lines.or(self.lines), ..self }
    }

    pub fn under(self, section: ReviewSection) -> Self {
        Self {
            section,
            kind: section.kind(),
            severity: self.severity.or(section.severity()),
            is_duplicate: section == ReviewSection::Duplicate,
            status: match section {
                ReviewSection::Additional => FindingStatus::Informational,
                _ => self.status,
            },
            ..self
        }
    }
}

/// What a body with no thread holds.
#[derive(Debug, Default)]
pub struct BodyReading {
    pub drafts: Vec<ReadFinding>,
    pub gaps: Vec<Gap>,
    /// How many inline comments the review says that it has.
    pub announced: Option<usize>,
    pub labels: Vec<ThreadLabel>,
    /// The text beside the findings, where that is no boilerplate.
    pub rest: Option<String>,
}

/// The title and severity that a review's body gives one of its inline comments.
#[derive(Debug, Clone)]
pub struct ThreadLabel {
    pub comment_id: CommentId,
    pub title: String,
    pub severity: Option<FindingSeverity>,
}

/// A part of a body that we could not account for.
#[derive(Debug)]
pub struct Gap {
    /// Completes the sentence "Review 123 …".
    pub problem: String,
    pub text: String,
}

impl BodyReading {
    /// Holds a part of the body to the count that it declares.
    pub fn count(&mut self, name: &str, declared: usize, found: usize, text: &str) {
        // A body is handed on once, however many of its parts fall short.
        if found < declared && self.gaps.last().is_none_or(|gap| gap.text != text) {
            let name = crate::text::shorten(name, 100);
            let problem =
                format!("declares {declared} under \"{name}\", but only {found} could be read");
            self.gaps.push(Gap { problem, text: text.to_owned() });
        }
    }
}

/// The number before `noun`, as in "generated 2 comments", on the first line that has `sign`.
pub fn announced(body: &str, sign: &str, noun: &str) -> Option<usize> {
    let (_, rest) = body.lines().find_map(|line| line.split_once(sign))?;
    rest.split_once(noun)?.0.split_whitespace().next()?.parse().ok()
}

/// The highest severity that the badge images on a body's first line name.
pub fn badge_severity(line: &str) -> Option<FindingSeverity> {
    let words = inline::alt_texts(line).flat_map(|alt| alt.split([' ', '-']));
    words.filter_map(FindingSeverity::parse).max()
}

/// Cuts `tokens` before each one from which `head` gets a value, and gives each value with the
/// tokens that follow it.
pub fn split_at_heads<'t, 'a, T>(
    tokens: &'t Scanned<'a>,
    head: impl Fn(&Markup<'a>) -> Option<T>,
) -> Vec<(T, &'t Scanned<'a>)> {
    let mut parts = Vec::new();
    let mut end = tokens.len();
    for (index, (_, token)) in tokens.iter().enumerate().rev() {
        if let Some(value) = head(token) {
            parts.push((value, &tokens[index + 1..end]));
            end = index;
        }
    }
    parts.reverse();
    parts
}
