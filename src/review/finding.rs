//! A finding: one thing that one reviewer asks for, whatever markup it came in.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::bots::Reviewer;
use super::marker::{Response, Seen};
use crate::ids::{CommentId, Login};

#[derive(Debug, Clone)]
pub struct Finding {
    /// The thread's first comment, the review or the issue comment that holds the finding.
    pub comment_id: CommentId,
    pub origin: Origin,
    /// Made from what the finding says and where, so that it outlasts pushes and later reviews.
    /// No two findings of one comment share it.
    pub key: String,
    pub reviewer: Reviewer,
    pub author: Login,
    pub kind: Kind,
    pub section: Section,
    /// Empty when the finding is about no one file.
    pub file: String,
    pub lines: Option<Lines>,
    /// The lines have changed since, so `lines` counts in an older commit.
    pub outdated: bool,
    pub severity: Option<Severity>,
    pub title: String,
    pub instructions: String,
    pub proposed_diff: Option<String>,
    pub url: String,
    pub status: Status,
    pub(super) trace: Trace,
}

/// What it takes to tell a finding from its neighbours, and to know it when it comes again.
#[derive(Debug, Clone, Default)]
pub(super) struct Trace {
    /// The reviewer's own name for the finding.
    pub fingerprint: Option<String>,
    /// Its lines when it was written.
    pub first_lines: Option<Lines>,
    /// The reviewer itself says that it has raised this before.
    pub is_duplicate: bool,
    /// Another finding of the same comment touches these lines.
    pub shares_lines: bool,
    /// The place of its comment in time, among those of the pull request.
    pub turn: usize,
    /// Somebody has written in its thread, which no other finding can stand for.
    pub has_replies: bool,
    pub answer: Option<OurAnswer>,
    /// Its instructions already recall our answer to an earlier finding.
    pub is_reminded: bool,
}

#[derive(Debug, Clone)]
pub(super) struct OurAnswer {
    pub response: Response,
    pub note: String,
    pub seen: Seen,
}

impl Finding {
    /// Whether an answer to the comment is an answer to this finding, with no `issues` item.
    pub fn is_whole_comment(&self) -> bool {
        matches!(self.section, Section::Inline | Section::ReviewBody | Section::IssueComment)
    }

    /// The name of a bot that we know, as in `?reviewers=`; anyone else's login.
    pub fn reviewer_name(&self) -> &str {
        if self.reviewer.is_known_bot() { self.reviewer.as_str() } else { self.author.as_str() }
    }

    pub(super) fn append(&mut self, paragraph: &str) {
        if !self.instructions.is_empty() {
            self.instructions.push_str("\n\n");
        }
        self.instructions.push_str(paragraph);
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Origin {
    Thread,
    ReviewBody,
    IssueComment,
}

/// In the order of the prompt.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Actionable,
    OutsideDiff,
    Nitpick,
}

impl Kind {
    pub const ALL: [Self; 3] = [Self::Actionable, Self::OutsideDiff, Self::Nitpick];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Actionable => "Actionable",
            Self::OutsideDiff => "OutsideDiff",
            Self::Nitpick => "Nitpick",
        }
    }
}

/// Where its reviewer put a finding.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Section {
    Inline,
    Nitpick,
    OutsideDiff,
    /// Outside-diff findings and nitpicks under one heading, as in 2024.
    Combined,
    Duplicate,
    Critical,
    Major,
    Minor,
    Other,
    FailedToPost,
    /// Mostly praise.
    Additional,
    FollowUp,
    /// Held back by Copilot for low confidence.
    Suppressed,
    PreviouslyMissed,
    /// A heading that we do not know, over text in the shape of findings.
    Unknown,
    /// A whole review body.
    ReviewBody,
    /// A whole comment in the conversation.
    IssueComment,
}

impl Section {
    pub(super) fn kind(self) -> Kind {
        match self {
            Self::Nitpick | Self::Combined | Self::Additional | Self::Suppressed => Kind::Nitpick,
            Self::OutsideDiff => Kind::OutsideDiff,
            _ => Kind::Actionable,
        }
    }

    /// The severity of a finding here that wears no badge.
    pub(super) fn severity(self) -> Option<Severity> {
        match self {
            Self::Critical => Some(Severity::Critical),
            Self::Major => Some(Severity::Major),
            Self::Minor => Some(Severity::Minor),
            _ => None,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Trivial,
    Minor,
    Major,
    Critical,
}

impl Severity {
    /// Reads any reviewer's scale, in any letter case.
    pub fn parse(word: &str) -> Option<Self> {
        const SCALES: [(Severity, &[&str]); 4] = [
            (Severity::Critical, &["critical", "p0"]),
            (Severity::Major, &["major", "high", "p1"]),
            (Severity::Minor, &["minor", "medium", "p2"]),
            (Severity::Trivial, &["trivial", "low", "p3"]),
        ];
        let is_word = |name: &&str| name.eq_ignore_ascii_case(word);
        SCALES.iter().find(|(_, names)| names.iter().any(is_word)).map(|&(severity, _)| severity)
    }

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Trivial => "trivial",
            Self::Minor => "minor",
            Self::Major => "major",
            Self::Critical => "critical",
        }
    }
}

/// Whether a finding still awaits an answer, and if not, why.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Open,
    /// We answered, and then a person or the finding's bot did not agree.
    Disputed,
    /// Its thread is resolved.
    Resolved,
    /// Its bot has seen it fixed.
    Addressed,
    /// Its bot took it back.
    Withdrawn,
    Answered(Response),
    /// It asks for nothing: praise, or a command to a bot.
    Informational,
    /// Another finding says the same, and stands for this one.
    Repeat,
}

impl Status {
    /// The one definition of open, for the prompt and for the skeleton of responses.
    pub fn is_open(self) -> bool {
        matches!(self, Self::Open | Self::Disputed)
    }

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Open => "open",
            Self::Disputed => "disputed",
            Self::Resolved => "resolved",
            Self::Addressed => "addressed",
            Self::Withdrawn => "withdrawn",
            Self::Answered(_) => "answered",
            Self::Informational => "additional",
            Self::Repeat => "repeat",
        }
    }
}

/// A range of lines, both ends included.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Lines {
    pub start: u32,
    pub end: u32,
}

impl Lines {
    pub fn new(one_end: u32, other_end: u32) -> Self {
        Self { start: one_end.min(other_end), end: one_end.max(other_end) }
    }

    /// Reads `7`, `4-7`, `4 – 7`, `4:7` and `L4-L7`.
    pub fn parse(text: &str) -> Option<Self> {
        let number = |text: &str| text.trim().trim_start_matches('L').parse::<u32>().ok();
        let (start, end) = text.split_once(['-', '–', '—', ':']).unwrap_or((text, text));
        Some(Self::new(number(start)?, number(end)?))
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.start <= other.end && other.start <= self.end
    }
}

impl fmt::Display for Lines {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.start == self.end {
            write!(f, "{}", self.start)
        } else {
            write!(f, "{}-{}", self.start, self.end)
        }
    }
}
