//! The reviewers that we can read, each a small module behind [`Bot`].

mod coderabbit;
mod codex;
mod copilot;
mod cursor;
mod free_form;
mod gemini;
mod greptile;
pub mod prose_warning;
mod reading;

pub use self::coderabbit::assessment;
use self::reading::Bot;
pub use self::reading::{BodyReading, ReadFinding, ThreadLabel};
use super::markup::{BlockRole, Fences, FindingText, scan};
use super::reviewer::Reviewer;
use super::wording::remarks;
use crate::text::shorten;

pub fn reader(reviewer: Reviewer) -> &'static dyn Bot {
    match reviewer {
        Reviewer::CodeRabbit => &coderabbit::CodeRabbit,
        Reviewer::Copilot => &copilot::Copilot,
        Reviewer::Gemini => &gemini::Gemini,
        Reviewer::Cursor => &cursor::Cursor,
        Reviewer::Greptile => &greptile::Greptile,
        Reviewer::Codex => &codex::Codex,
        Reviewer::Claude | Reviewer::OtherBot => &free_form::FreeForm,
        Reviewer::Human => &Person,
    }
}

struct Person;

impl Bot for Person {
    fn inline(&self, body: &str) -> ReadFinding {
        // What is noise from a bot may be the point of a person's comment.
        let prose = FindingText::read(&scan(body, Fences::Trust), 0, |_| BlockRole::Explanation);
        // "Thanks!" makes a poor title.
        let point = remarks(&prose).enumerate().find(|(_, remark)| !remark.is_courtesy());
        match point.filter(|(index, _)| *index > 0) {
            Some((_, point)) => ReadFinding::titled(Some(shorten(&point.text, 200).into()), &prose),
            None => ReadFinding::from_prose(prose),
        }
    }
}
