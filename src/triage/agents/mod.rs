//! What we ask a model, and how we check what it says. It writes and reads; code keeps a reading
//! only with a quote, and prose only past the guard. The critic judges what is left.

pub mod critic;
mod grounding;
pub mod guard;
mod lexicon;
pub mod questions;
pub mod response;
pub mod summary;
pub mod transcript;
pub mod triage;
