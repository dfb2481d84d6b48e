//! Reads the structure of people's text with no model: forms, labels, versions, traces, numbered
//! answers and stock phrases. Where that does not settle a matter, the reading says so.
//!
//! Everything here is a pure function, and reads at most [`MAX_READ_BYTES`] of one text. Pass
//! redacted text: each quote that comes back is a slice of it.
//!
//! When in doubt a field counts as given, because a question that the issue has already answered
//! is the fault that people forgive least.

mod answers;
mod classify;
mod comment;
mod custom;
mod depth;
mod environment;
mod errors;
mod extract;
mod facts;
mod injection;
mod intent;
mod issue;
mod nature;
mod needs;
mod numbered;
mod precision;
mod report;
mod severity;
mod story;
mod vulnerability;
mod wording;

pub use classify::{Classification, Declared, KindEvidence};
pub use comment::{CommentReading, read_comment};
pub use errors::denies_an_error;
pub use facts::{Fact, Facts};
pub use injection::suspected_injection;
pub use intent::Intent;
pub use issue::{IssueGist, IssueReading, read_declared_issue, skim_issue};
pub use nature::Nature;
pub use numbered::Context;
pub use severity::{Harm, severity};

pub use crate::repository::templates::Templates;
pub use crate::text::attachments::{Attachment, AttachmentKind};
pub use crate::text::diagnostics::{error_lines, stack_frames};
pub use crate::text::lines::MAX_READ_BYTES;

/// Reads an issue that has no label and no type.
pub fn read_issue<'a>(title: &'a str, body: &'a str, templates: &Templates) -> IssueReading<'a> {
    read_declared_issue(title, body, Declared::default(), templates)
}

#[cfg(test)]
mod tests;
