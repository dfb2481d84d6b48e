//! The decisions of the Research agent: what to look for, how to rank what comes back, and when
//! it is strong enough to show. Silence beats a weak match.
//!
//! Nothing here does I/O. All text that comes in is already redacted.

mod code_owners;
pub mod docs;
mod finding;
pub mod inputs;
pub mod paths;
pub mod plan;
mod query;
pub mod similar;
pub mod terms;
pub mod vetting;

pub use code_owners::CodeOwners;
pub use finding::{Finding, Tool, ToolTrace, Verdict};
pub use query::Query;
