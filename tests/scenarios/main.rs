//! The whole app, natively: real routes, jobs and SQLite, against an in-memory GitHub and a clock
//! that jumps.

#![allow(clippy::unwrap_used, clippy::panic, reason = "a test fails by panicking")]

pub mod world;

mod conversation;
mod learning;
mod plumbing;
mod research;
mod responses;
