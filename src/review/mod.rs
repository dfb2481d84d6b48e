//! Turns what reviewers wrote on a pull request into findings, and findings into one prompt for a
//! coding agent. No model takes part: the same input gives the same bytes.
//!
//! ```text
//! PullData ─► bots (read each body) ─► answers, repeats, twins ─► Findings ─► report, status
//! ```
//!
//! A finding that is lost in silence is the worst fault here. So whatever is left out is counted,
//! and whatever could not be read is handed on as it came, with a warning.

mod activity;
mod agreement;
mod answers;
mod bots;
mod chatter;
mod collect;
pub mod comments;
mod description;
mod finding;
mod fixes;
mod lines;
pub mod marker;
mod markup;
mod notice;
mod progress;
mod query;
mod render;
mod repeats;
mod report;
mod reviewer;
mod revision;
mod saved;
pub mod service;
mod sources;
mod stance;
mod status;
mod twins;
mod wording;

pub use answers::AnsweredIssues;
pub use collect::{Findings, Warning, findings};
pub use comments::{Origin, PullComment, ReviewThread};
pub use finding::{
    Finding, FindingSeverity, FindingStatus, FindingType, Reopened, ReviewSection, Twin,
};
pub use lines::Lines;
pub use marker::{IssueAnswer, MarkedAnswer, Marker, ResponseType, Seen, Us};
pub use notice::{is_placeholder, is_status_notice};
pub use query::PromptQuery;
pub use report::ReviewReport;
pub use reviewer::Reviewer;
pub use revision::Revision;
pub use saved::{MAX_SAVED_BYTES, read_saved};
pub use status::{ReviewStatus, StatusKind};

#[cfg(test)]
mod tests;
