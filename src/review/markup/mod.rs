//! The mix of Markdown and HTML that review bots write.
//!
//! A CommonMark parser is of no use here: bots write fences that close early and tags that do not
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
pub use scan::{Markup, Scanned, ScannedLine, scan};
