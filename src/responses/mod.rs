//! Checks a responses.json and plans its replies and tracking table. Only [`service`] does I/O.
//!
//! A post goes through [`check`] (the file alone), [`complete`] and [`claims`] (the file against
//! the pull request), [`plan`] (what to write), [`table`] (the description) and [`outcome`].

pub mod check;
pub mod claims;
pub mod complete;
pub mod conversation;
mod defuse;
pub mod description;
pub mod entry;
mod fences;
pub mod outcome;
mod paths;
pub mod plan;
pub mod record;
pub mod recovery;
mod reply;
pub mod report;
pub mod service;
pub mod skeleton;
pub mod table;

/// The JSON Schema of a responses.json in its plain spelling. [`check`] forgives more.
pub const SCHEMA: &str = include_str!("schema.json");

/// Characters as GitHub counts them.
fn length(text: &str) -> usize {
    text.chars().count()
}
