//! The decisions of the Research agent: what to look for, how to rank what comes back, and when
//! it is strong enough to show. A weak match is not shown.
//!
//! Only [`service`] does I/O. All text that comes in is already redacted.

mod clues;
mod docs;
mod finding;
mod paths;
pub mod service;
mod similar;
mod vetting;

pub use clues::ResearchedIssue;
pub use finding::{ResearchFinding, ToolTrace, Verdict};
