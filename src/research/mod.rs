//! The decisions of the Research agent: what to look for, how to rank what comes back, and when
//! it is strong enough to show. A weak match is not shown.
//!
//! Only [`service`] does I/O. All text that comes in is already redacted.

mod answers;
mod bar;
pub mod clues;
pub mod docs;
mod document;
mod finding;
mod history;
mod indexed_issue;
mod issue_facts;
mod lead;
mod meaning;
mod mention;
mod paths;
mod pulls;
pub mod references;
pub mod service;
mod similar;
mod troubleshooting;
mod vetting;

pub use clues::ResearchedIssue;
pub use finding::{IssueHistory, ResearchFinding, Resolution, ToolTrace, Verdict};
