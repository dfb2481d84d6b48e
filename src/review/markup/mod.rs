//! The mix of Markdown and HTML that review bots write.
//!
//! A CommonMark parser is of no use here: bots write fences that close early and tags that do not
//! balance, and what GitHub makes of that is not what they meant.

mod fence;
pub mod inline;
pub mod place;
mod prose;
mod scan;

pub use prose::{Prose, Role};
pub use scan::{Fences, Line, Token, lines, scan};
