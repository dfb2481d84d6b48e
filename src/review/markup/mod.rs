//! The mix of Markdown and HTML that review bots write.
//!
//! This finds the blocks of their layouts; `text::lines` says what is a person's own prose. A
//! CommonMark parser is of no use here: bots write fences that close early and tags that do not
//! balance, and what GitHub makes of that is not what they meant.

mod fence;
pub mod inline;
mod line;
pub mod place;
mod prose;
mod role;
mod scan;

pub use fence::Fences;
pub use line::lines;
pub use prose::{FindingText, read_prose};
pub use role::{BlockRole, role_of};
pub use scan::{Markup, Scanned, ScannedLine, scan, scan_prose};
