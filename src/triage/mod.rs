//! The triage conversation, as pure decisions.

pub mod rules;
