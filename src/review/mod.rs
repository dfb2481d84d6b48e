//! Turns what reviewers wrote on a pull request into findings, and findings into one prompt for a
//! coding agent. No model takes part: the same input gives the same bytes.
//!
//! ```text
//! PullData ─► bots (read each body) ─► status, repeats ─► Findings ─► Query ─► Report
//! ```
//!
//! A finding that is lost in silence is the worst fault here. So whatever is left out is counted,
//! and whatever could not be read is handed on as it came, with a warning.

mod agreement;
mod bots;
mod collect;
mod description;
mod finding;
mod input;
mod lenient;
pub mod marker;
mod markup;
mod notice;
mod progress;
mod query;
mod render;
mod repeats;
mod report;
mod saved;
pub mod service;
mod status;

pub use bots::Reviewer;
pub use collect::{Findings, Warning, findings};
pub use finding::{Finding, Kind, Lines, Origin, Section, Severity, Status};
pub use input::{
    Branch, InlineComment, IssueComment, Pull, PullData, Review, Thread, ThreadState, User,
};
pub use marker::{Answer, IssueAnswer, Marker, Response, Seen, Us};
pub use notice::is_status_notice;
pub use query::Query;
pub use report::Report;
pub use saved::{MAX_SAVED_BYTES, read_saved};

#[cfg(test)]
mod tests;
