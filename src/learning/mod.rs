//! Learns a repository's labels, kinds and habits from its own issues, and tests what it learned
//! before it is used.
//!
//! | Module | Question |
//! |---|---|
//! | [`example`], [`roles`] | Which labels does an issue have, who put them on, and what are they for? |
//! | [`boilerplate`], [`features`], [`vocabulary`] | Which words are the reporter's, and what does each weigh? |
//! | [`classifier`], [`labels`], [`kinds`] | Which words go with a label or a kind? |
//! | [`trials`], [`policy`] | How often was that right, and may we act on it? |
//! | [`requests`], [`conversations`] | What do the maintainers ask reporters for, and what gets answered? |
//! | [`advice`], [`report`], [`insights`] | What do we tell triage, and the maintainers? |
//!
//! Only [`service`] does I/O. All text that comes in is already redacted.

pub mod advice;
pub mod boilerplate;
pub mod classifier;
pub mod conversations;
pub mod example;
pub mod features;
pub mod insights;
mod issue_form;
pub mod kinds;
pub mod labels;
mod packed;
pub mod policy;
pub mod report;
pub mod requests;
pub mod roles;
pub mod service;
pub mod trials;
pub mod vocabulary;

pub use self::advice::{Advice, LearnedKind, Suggestion};
pub use self::conversations::ConversationFacts;
pub use self::insights::Insights;
pub use self::report::LearningReport;
