//! The reviewers that we can read, each a small module behind [`Bot`].

pub(super) mod coderabbit;
mod codex;
mod copilot;
mod cursor;
mod gemini;
mod greptile;

use super::finding::{Kind, Lines, Section, Severity, Status};
use super::input::User;
use super::markup::{Fences, Prose, Role, Token, inline, scan};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Reviewer {
    CodeRabbit,
    Copilot,
    Gemini,
    Cursor,
    Greptile,
    Codex,
    Human,
    OtherBot,
}

impl Reviewer {
    pub const ALL: [Self; 8] = [
        Self::CodeRabbit,
        Self::Copilot,
        Self::Gemini,
        Self::Cursor,
        Self::Greptile,
        Self::Codex,
        Self::Human,
        Self::OtherBot,
    ];

    /// A bot is known by its exact logins, since anyone can register one that looks like them.
    pub fn of(user: &User) -> Self {
        let login = user.login.as_str();
        let is_user = |known: &&str| {
            // GraphQL and `gh` leave `[bot]` off an App's login.
            let unsuffixed = known.strip_suffix("[bot]").filter(|_| user.is_bot());
            login.eq_ignore_ascii_case(known) || unsuffixed.is_some_and(|it| it == login)
        };
        let known = Self::ALL.into_iter().find(|it| it.bot().logins().iter().any(is_user));
        known.unwrap_or(if user.is_bot() { Self::OtherBot } else { Self::Human })
    }

    pub fn as_str(self) -> &'static str {
        match self {
            Self::CodeRabbit => "coderabbit",
            Self::Copilot => "copilot",
            Self::Gemini => "gemini",
            Self::Cursor => "cursor",
            Self::Greptile => "greptile",
            Self::Codex => "codex",
            Self::Human => "humans",
            Self::OtherBot => "other_bots",
        }
    }

    /// Whether we know its markup. Anyone else's comment is one finding, as it stands.
    pub(super) fn is_known_bot(self) -> bool {
        !matches!(self, Self::Human | Self::OtherBot)
    }

    pub(super) fn bot(self) -> &'static dyn Bot {
        match self {
            Self::CodeRabbit => &coderabbit::CodeRabbit,
            Self::Copilot => &copilot::Copilot,
            Self::Gemini => &gemini::Gemini,
            Self::Cursor => &cursor::Cursor,
            Self::Greptile => &greptile::Greptile,
            Self::Codex => &codex::Codex,
            Self::Human | Self::OtherBot => &Anyone,
        }
    }
}

/// How one reviewer writes.
pub(super) trait Bot {
    fn logins(&self) -> &'static [&'static str];

    /// The finding in the comment that starts a thread.
    fn inline(&self, body: &str) -> Draft {
        Draft::from_prose(read_prose(body))
    }

    /// The findings in a review's body.
    fn review(&self, _body: &str) -> Reading {
        Reading::default()
    }

    /// The findings in a comment in the conversation.
    fn issue_comment(&self, _body: &str) -> Reading {
        Reading::default()
    }

    /// What a reply by this bot says has become of its finding.
    fn verdict(&self, _reply: &Prose<'_>) -> Option<Status> {
        None
    }
}

/// A person, or a bot whose markup we do not know.
struct Anyone;

impl Bot for Anyone {
    fn logins(&self) -> &'static [&'static str] {
        &[]
    }

    fn inline(&self, body: &str) -> Draft {
        // What is noise from a bot may be the point of a person's comment.
        Draft::from_prose(Prose::read(&scan(body, Fences::Trust), 0, |_| Role::Explanation))
    }
}

/// A finding as its text gives it, before GitHub's data is added.
#[derive(Debug, Clone)]
pub(super) struct Draft {
    pub section: Section,
    pub kind: Kind,
    pub file: String,
    pub lines: Option<Lines>,
    pub severity: Option<Severity>,
    pub title: String,
    pub instructions: String,
    pub proposed_diff: Option<String>,
    pub fingerprint: Option<String>,
    pub is_duplicate: bool,
    pub status: Status,
}

impl Draft {
    fn from_prose(mut prose: Prose<'_>) -> Self {
        let title = prose.take_title();
        Self::titled(title, &prose)
    }

    fn titled(title: Option<String>, prose: &Prose<'_>) -> Self {
        Self {
            section: Section::Inline,
            kind: Kind::Actionable,
            file: String::new(),
            lines: None,
            severity: None,
            title: title.unwrap_or_else(|| prose.first_sentence()),
            instructions: prose.explanation(),
            proposed_diff: prose.proposed_diff(),
            fingerprint: None,
            is_duplicate: false,
            status: Status::Open,
        }
    }

    pub fn under(self, section: Section) -> Self {
        Self {
            section,
            kind: section.kind(),
            severity: self.severity.or(section.severity()),
            is_duplicate: section == Section::Duplicate,
            status: if section == Section::Additional {
                Status::Informational
            } else {
                self.status
            },
            ..self
        }
    }
}

/// What a body with no thread holds.
#[derive(Debug, Default)]
pub(super) struct Reading {
    pub drafts: Vec<Draft>,
    pub gaps: Vec<Gap>,
    /// How many inline comments the review says that it has.
    pub announced: Option<usize>,
}

/// A part of a body that we could not account for.
#[derive(Debug)]
pub(super) struct Gap {
    /// Completes the sentence "Review 123 …".
    pub problem: String,
    pub text: String,
}

impl Gap {
    fn shortfall(name: &str, declared: usize, found: usize, text: &str) -> Self {
        let name = crate::text::shorten(name, 100);
        let problem =
            format!("declares {declared} under \"{name}\", but only {found} could be read");
        Self { problem, text: text.to_owned() }
    }
}

pub(super) fn read_prose(body: &str) -> Prose<'_> {
    Prose::read(&scan(body, Fences::Trust), 0, role_of)
}

/// The collapsed blocks that bots put inside a finding. Any other block is part of what it says.
fn role_of(words: &str) -> Role {
    const ANALYSIS: [&str; 5] = [
        "analysis chain",
        "supported by static analysis",
        "verification inconclusive",
        "verification successful",
        "scripts executed",
    ];
    const NOISE: [&str; 6] = [
        "learnings used",
        "learnings added",
        "additional context used",
        "about codex",
        "prompt to fix with ai",
        "prompt to fix all",
    ];
    let starts = |prefix: &str| inline::starts_with_ignoring_case(words, prefix);
    if ANALYSIS.into_iter().any(starts) {
        Role::Analysis
    } else if words.eq_ignore_ascii_case("tools") || NOISE.into_iter().any(starts) {
        Role::Noise
    } else if starts("prompt for ai") || starts("prompt to fix") || starts("prompt for agent") {
        Role::AgentPrompt
    } else if starts("committable suggestion") {
        Role::Suggestion
    } else {
        Role::Explanation
    }
}

/// The highest severity that the badge images on a body's first line name.
fn badge_severity(line: &str) -> Option<Severity> {
    let words = inline::alt_texts(line).flat_map(|alt| alt.split([' ', '-']));
    words.filter_map(Severity::parse).max()
}

/// Cuts `tokens` before each one from which `head` gets a value, and gives each value with the
/// tokens that follow it.
fn split_at_heads<'t, 'a, T>(
    tokens: &'t [(usize, Token<'a>)],
    head: impl Fn(&Token<'a>) -> Option<T>,
) -> Vec<(T, &'t [(usize, Token<'a>)])> {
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
