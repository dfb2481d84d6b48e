//! A finding: one thing that one reviewer asks for, whatever markup it came in.

use serde::Serialize;
use strum::{Display, EnumIter, IntoStaticStr};

use super::comments::Origin;
use super::lines::Lines;
use super::marker::{ResponseType, Seen};
use super::reviewer::Reviewer;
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
    pub kind: FindingType,
    pub section: ReviewSection,
    /// Empty when the finding is about no one file.
    pub file: String,
    pub lines: Option<Lines>,
    /// The lines have changed since, so `lines` counts in an older commit.
    pub outdated: bool,
    pub severity: Option<FindingSeverity>,
    pub title: String,
    pub instructions: String,
    pub proposed_diff: Option<String>,
    /// It is on a line that the pull request deletes, so `lines` counts in the base.
    pub is_on_deleted_line: bool,
    /// The code that it was written on, where the head does not show that.
    pub hunk: Option<String>,
    pub url: String,
    pub status: FindingStatus,
    /// Why it is open though we have answered it.
    pub reopened: Option<Reopened>,
    /// Other reviewers' findings of the same fault.
    pub twins: Vec<Twin>,
    /// It is on lines that our last fix wrote.
    pub is_on_last_fix: bool,
    /// It is a bot's minor finding, and the review has had its rounds.
    pub is_optional: bool,
    pub(super) trace: Trace,
}

#[derive(Debug, Clone, PartialEq, Eq, Display)]
pub enum Reopened {
    #[strum(to_string = "This was edited after our answer.")]
    Edited,
    #[strum(
        to_string = "This was fixed in {0}, but a revert or a force-push has undone that change."
    )]
    FixDropped(String),
}

#[derive(Debug, Clone, Serialize)]
pub struct Twin {
    pub comment_id: CommentId,
    pub key: String,
    #[serde(rename = "ref")]
    pub reference: String,
    pub reviewer: String,
    pub title: String,
}

impl Twin {
    pub(super) fn of(finding: &Finding) -> Self {
        Self {
            comment_id: finding.comment_id,
            key: finding.key.clone(),
            reference: finding.reference(),
            reviewer: finding.reviewer_name().to_owned(),
            title: finding.title.clone(),
        }
    }
}

/// What it takes to tell a finding from its neighbours, and to know it when it comes again.
#[derive(Debug, Clone, Default)]
pub(super) struct Trace {
    /// The reviewer's own name for the finding.
    pub fingerprint: Option<String>,
    /// Its lines when it was written.
    pub first_lines: Option<Lines>,
    /// The head that its reviewer was looking at, if that is known.
    pub commit: String,
    /// How much of its instructions is the reviewer's text, before replies and our notes.
    pub own_bytes: usize,
    /// Its reviewer calls it a nitpick, wherever it stands.
    pub is_nitpick: bool,
    /// The reviewer itself says that it has raised this before.
    pub is_duplicate: bool,
    /// Another finding of the same comment touches these lines.
    pub shares_lines: bool,
    /// The place of its comment in time, among those of the pull request.
    pub turn: usize,
    /// Somebody has written in its thread, which no other finding can stand for.
    pub has_replies: bool,
    /// A person has written more than a stock phrase in its thread.
    pub has_persons_reply: bool,
    pub answer: Option<OurAnswer>,
    /// Its instructions already recall our answer to an earlier finding.
    pub is_reminded: bool,
    /// Of what its comment and thread now say, if it is a whole comment.
    pub stamp: u32,
    /// It is a person's request, or comes with a request for changes.
    pub is_request: bool,
    /// It is the author's own comment in the conversation.
    pub is_authors: bool,
    /// It was unsorted before any answer.
    pub is_unsorted: bool,
    /// In the prompt: that of its first twin, then its own.
    pub place: (usize, usize),
}

#[derive(Debug, Clone)]
pub(super) struct OurAnswer {
    pub response: ResponseType,
    pub note: String,
    pub seen: Seen,
}

impl Finding {
    /// Whether an answer to the comment is an answer to this finding, with no `issues` item.
    pub fn is_whole_comment(&self) -> bool {
        matches!(
            self.section,
            ReviewSection::Inline | ReviewSection::ReviewBody | ReviewSection::IssueComment
        )
    }

    /// The `ref` that an agent answers: eight digits that name the finding, and for a whole comment
    /// four or more that name what the agent was shown of it.
    pub fn reference(&self) -> String {
        let whole = self.is_whole_comment();
        let name = crc32fast::hash(
            format!("{}{}", self.comment_id, if whole { "" } else { &self.key }).as_bytes(),
        );
        if whole { format!("{name:08x}{:04x}", self.trace.stamp) } else { format!("{name:08x}") }
    }

    /// Whether it blocks however many rounds there have been.
    pub fn is_weighty(&self) -> bool {
        self.trace.is_request || self.severity >= Some(FindingSeverity::Major)
    }

    /// Whether SKIPPED, which posts no reply, settles it. Authors need not answer themselves.
    pub fn may_be_skipped(&self) -> bool {
        !self.is_weighty() || self.trace.is_authors
    }

    /// Whether it was raised after an answer that had `seen` so far. The conversation's ids do not say.
    pub(super) fn is_after(&self, seen: Seen) -> Option<bool> {
        match self.origin {
            Origin::Thread => Some(self.comment_id > seen.comment),
            Origin::ReviewBody => Some(self.comment_id > seen.review),
            Origin::IssueComment => None,
        }
    }

    /// The name of a bot that we know, as in `?reviewers=`; anyone else's login.
    pub fn reviewer_name(&self) -> &str {
        if self.reviewer.is_known_bot() { self.reviewer.into() } else { self.author.as_str() }
    }

    /// Whether an item of `issues` answers this finding: by key, or without one by file and line.
    pub fn is_named_by(&self, key: Option<&str>, file: Option<&str>, named: Option<Lines>) -> bool {
        if let Some(key) = key {
            return key.eq_ignore_ascii_case(&self.key);
        }
        let (Some(file), Some(named), Some(lines)) = (file, named, self.lines) else {
            return false;
        };
        let is_here = if self.trace.shares_lines {
            named == lines || named == Lines::new(lines.start, lines.start)
        } else {
            (lines.start..=lines.end).contains(&named.start)
        };
        is_here && file.strip_prefix("./").unwrap_or(file) == self.file
    }

    pub(super) fn is_nitpick(&self) -> bool {
        self.kind == FindingType::Nitpick
            || self.trace.is_nitpick
            || self.severity == Some(FindingSeverity::Trivial)
    }

    pub fn response(&self) -> Option<ResponseType> {
        self.trace.answer.as_ref().map(|answer| answer.response)
    }

    /// The reason that we gave, if we have answered it.
    pub fn answer_note(&self) -> Option<&str> {
        self.trace.answer.as_ref().map(|answer| answer.note.as_str())
    }

    pub(super) fn reopen(&mut self, why: Reopened) {
        if !self.status.is_open() {
            self.status = FindingStatus::Open;
        }
        self.append(&why.to_string());
        (self.reopened, self.trace.answer) = (Some(why), None);
    }

    pub(super) fn append(&mut self, paragraph: &str) {
        self.instructions.extend(["\n\n", paragraph]);
    }
}

/// In the order of the prompt.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default, EnumIter, IntoStaticStr)]
pub enum FindingType {
    #[default]
    Actionable,
    OutsideDiff,
    Nitpick,
}

/// Where its reviewer put a finding.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ReviewSection {
    #[default]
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
    /// A rated item in the free text of a bot.
    Listed,
    /// A whole review body.
    ReviewBody,
    /// A whole comment in the conversation.
    IssueComment,
    /// A failing check, which takes a fix and no answer.
    Check,
}

impl ReviewSection {
    pub(super) fn kind(self) -> FindingType {
        match self {
            Self::Nitpick | Self::Combined | Self::Additional | Self::Suppressed => {
                FindingType::Nitpick
            }
            Self::OutsideDiff => FindingType::OutsideDiff,
            _ => FindingType::Actionable,
        }
    }

    /// The severity of a finding here that wears no badge.
    pub(super) fn severity(self) -> Option<FindingSeverity> {
        match self {
            Self::Critical => Some(FindingSeverity::Critical),
            Self::Major => Some(FindingSeverity::Major),
            Self::Minor => Some(FindingSeverity::Minor),
            _ => None,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum FindingSeverity {
    Trivial,
    Minor,
    Major,
    Critical,
}

impl FindingSeverity {
    /// Reads any reviewer's scale, in any letter case.
    pub fn parse(word: &str) -> Option<Self> {
        const SCALES: [(FindingSeverity, &[&str]); 4] = [
            (FindingSeverity::Critical, &["critical", "p0"]),
            (FindingSeverity::Major, &["major", "high", "p1"]),
            (FindingSeverity::Minor, &["minor", "medium", "p2"]),
            (FindingSeverity::Trivial, &["trivial", "low", "p3"]),
        ];
        let is_word = |name: &&str| name.eq_ignore_ascii_case(word);
        SCALES.iter().find(|(_, names)| names.iter().any(is_word)).map(|&(severity, _)| severity)
    }
}

/// Whether a finding still awaits an answer, and if not, why.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum FindingStatus {
    #[default]
    Open,
    /// We answered, but not a reply by a person or by the finding's bot.
    Disputed,
    /// Its thread is resolved.
    Resolved,
    /// Its bot has seen it fixed, or a reply names the commit with the fix.
    Addressed,
    /// Its bot took it back.
    Withdrawn,
    /// Its review was dismissed, or its comment hidden.
    Dismissed,
    Answered(ResponseType),
    /// It asks for nothing: praise, or a command to a bot.
    #[strum(serialize = "additional")]
    Informational,
    /// Another finding says the same, and stands for this one.
    Repeat,
    /// A bot's text in no layout that we know, or a person's dismissed review. It blocks nothing.
    Unsorted,
}

impl FindingStatus {
    /// The one definition of open, for the prompt and for the skeleton of responses.
    pub fn is_open(self) -> bool {
        matches!(self, Self::Open | Self::Disputed)
    }
}
