//! The inbox: the issues that need a maintainer, and what one press does about each.
//!
//! A repository's object lists candidates, ranked by their records. An entry is made only when
//! someone looks, from the issue as GitHub has it then. So the inbox stores nobody's words, and
//! needs no webhook to see that an issue has been dealt with.

pub mod action;
pub mod entry;
pub mod need;
pub mod service;
pub mod tally;
mod timeline;
mod visible;
