//! The decisions of the Research agent: what to look for, how to rank what comes back, and when
//! it is strong enough to show. Silence beats a weak match.
//!
//! Only [`service`] does I/O. All text that comes in is already redacted.

pub mod docs;
mod finding;
pub mod inputs;
pub mod paths;
pub mod plan;
mod query;
pub mod service;
pub mod similar;
pub mod terms;
pub mod vetting;

pub use finding::{Finding, Tool, ToolTrace, Verdict};
pub use query::Query;
