//! The reviewers that we can read, each a small module behind [`Bot`].

mod coderabbit;
mod codex;
mod copilot;
mod cursor;
mod gemini;
mod greptile;
mod reading;

use self::reading::Bot;
pub use self::reading::{BodyReading, ReadFinding};
use super::markup::{BlockRole, Fences, FindingText, scan};
use super::reviewer::Reviewer;

pub fn reader(reviewer: Reviewer) -> &'static dyn Bot {
    match reviewer {
        Reviewer::CodeRabbit => &coderabbit::CodeRabbit,
        Reviewer::Copilot => &copilot::Copilot,
        Reviewer::Gemini => &gemini::Gemini,
        Reviewer::Cursor => &cursor::Cursor,
        Reviewer::Greptile => &greptile::Greptile,
        Reviewer::Codex => &codex::Codex,
        Reviewer::Human | Reviewer::OtherBot => &Anyone,
    }
}

/// A person, or a bot whose markup we do not know.
struct Anyone;

impl Bot for Anyone {
    fn inline(&self, body: &str) -> ReadFinding {
        // What is noise from a bot may be the point of a person's comment.
        ReadFinding::from_prose(FindingText::read(&scan(body, Fences::Trust), 0, |_| {
            BlockRole::Explanation
        }))
    }
}
