//! Turns what reviewers wrote on a pull request into findings, and findings into one prompt for a
//! coding agent. No model takes part: the same input gives the same bytes.
//!
//! ```text
//! PullData ─► bots (read each body) ─► answers, repeats, twins ─► Findings ─► report, status
//! ```
//!
//! A finding that is lost in silence is the worst fault here. So whatever is left out is counted,
//! and what is in no layout that we know is handed on for the agent to read. We never guess at it.

mod activity;
mod answers;
mod bots;
mod collect;
pub mod comments;
mod description;
mod failures;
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
mod rounds;
mod saved;
pub mod service;
mod sources;
mod status;
mod stock;
mod twins;

pub use activity::is_awaited;
pub use collect::{Findings, Warning, findings};
pub use comments::{Origin, PullComment, ReviewThread};
pub use finding::{
    Finding, FindingSeverity, FindingStatus, FindingType, Reopened, ReviewSection, Twin,
};
pub use fixes::position;
pub use lines::Lines;
pub use marker::{IssueAnswer, MarkedAnswer, Marker, ResponseType, Seen, Us};
pub use notice::{is_placeholder, is_status_notice};
pub use query::{PromptQuery, bare_login};
pub use report::ReviewReport;
pub use reviewer::Reviewer;
pub use revision::Revision;
pub use saved::{MAX_SAVED_BYTES, id_in_link, read_saved};
pub use status::{ReviewStatus, StatusKind};

#[cfg(test)]
mod tests;
