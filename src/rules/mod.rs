//! Reads people's text with no model.
//!
//! Everything here is a pure function, and reads at most [`MAX_READ_BYTES`] of one text. Pass
//! redacted text: each quote that comes back is a slice of it.
//!
//! When in doubt a field counts as given, because a question that the issue has already answered
//! is the fault that people forgive least.

mod actions;
mod acts;
mod answers;
mod audience;
mod classify;
mod comment;
mod context;
mod correction;
mod custom;
mod depth;
mod environment;
mod errors;
mod extract;
mod facts;
mod free_text;
mod infer;
mod injection;
mod intent;
mod issue;
mod nature;
mod needs;
mod placed;
mod precision;
mod report;
mod screen;
mod severity;
mod shell;
mod signals;
mod solved;
mod story;
mod vulnerability;

pub use audience::Endorsement;
pub use classify::{Classification, Declared, KindEvidence};
pub use comment::{CommentReading, read_comment};
pub use context::Context;
pub use correction::SeverityClaim;
pub use errors::denies_an_error;
pub use facts::{Fact, Facts};
pub use injection::suspected_injection;
pub use intent::Intent;
pub use issue::{IssueReading, read_declared_issue};
pub use nature::Nature;
pub use screen::{Noise, repeats};
pub use severity::{Harm, severity};

pub use crate::repository::templates::Templates;
pub use crate::text::attachments::{Attachment, AttachmentKind};
pub use crate::text::diagnostics::{error_lines, stack_frames};
pub use crate::text::lines::MAX_READ_BYTES;

use crate::repository::config::Config;
use crate::repository::taxonomy::{Category, Checklist};

/// Reads an issue that has no label and no type.
pub fn read_issue<'a>(title: &'a str, body: &'a str, templates: &Templates) -> IssueReading<'a> {
    read_declared_issue(title, body, Declared::default(), templates)
}

pub fn read_labelled_issue<'a>(
    title: &'a str,
    body: &'a str,
    labels: &[String],
    templates: &Templates,
) -> IssueReading<'a> {
    read_declared_issue(title, body, Declared { labels, issue_type: None }, templates)
}

/// The checklist of a category, for someone who has said nothing yet.
pub fn checklist(
    category: Category,
    tells_of_trouble: bool,
    config: &Config,
    templates: &Templates,
) -> Checklist {
    needs::checklist(category, None, tells_of_trouble, (config, templates))
}

#[cfg(test)]
mod tests;
