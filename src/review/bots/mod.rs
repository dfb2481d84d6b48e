//! The reviewers that we can read, each a small module behind [`Bot`].

mod coderabbit;
mod codex;
mod copilot;
mod cursor;
mod gemini;
mod greptile;
mod rated;
mod reading;
pub mod unsorted;

pub use self::coderabbit::assessment;
use self::reading::Bot;
pub use self::reading::{BodyReading, ReadFinding};
use super::markup::{BlockRole, FindingText, scan_prose};
use super::reviewer::Reviewer;

pub fn reader(reviewer: Reviewer) -> &'static dyn Bot {
    match reviewer {
        Reviewer::CodeRabbit => &coderabbit::CodeRabbit,
        Reviewer::Copilot => &copilot::Copilot,
        Reviewer::Gemini => &gemini::Gemini,
        Reviewer::Cursor => &cursor::Cursor,
        Reviewer::Greptile => &greptile::Greptile,
        Reviewer::Codex => &codex::Codex,
        Reviewer::Claude | Reviewer::OtherBot => &rated::Rated,
        Reviewer::Human => &Person,
    }
}

struct Person;

impl Bot for Person {
    fn inline(&self, body: &str) -> ReadFinding {
        // What is noise from a bot may be the point of a person's comment.
        ReadFinding::from_prose(FindingText::read(&scan_prose(body), 0, |_| BlockRole::Explanation))
    }
}
