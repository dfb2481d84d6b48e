//! The decisions of the Research agent: what to look for, how to rank what comes back, and when
//! it is strong enough to show with no model.
//!
//! Only [`service`] does I/O. All text that comes in is already redacted.

mod answers;
mod attachments;
mod bar;
pub mod clues;
pub mod docs;
mod document;
mod finding;
mod history;
mod indexed_issue;
mod issue_facts;
mod meaning;
mod mention;
mod past_thread;
mod paths;
pub mod precedent;
mod pulls;
pub mod references;
mod releases;
mod repeated;
pub mod service;
mod similar;
mod troubleshooting;

pub use self::issue_facts::marks_vulnerability;
pub use attachments::{AttachmentContent, ReadAttachment};
pub use clues::ResearchedIssue;
pub use finding::{IssueHistory, QuoteWithdrawn, ResearchFinding, Resolution, ToolTrace};
pub use precedent::{Precedent, PrecedentComment, Speaker};
pub use repeated::RepeatedAnswer;
