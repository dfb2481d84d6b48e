//! Hands issues to where maintainers work: a message in a chat, or a ticket in a tracker.
//!
//! | Module | Question |
//! |---|---|
//! | [`notice`] | What do triage's records say of an issue, and how is that worded? |
//! | [`delivered`] | What has a service had already, and is anything due? |
//! | [`digest`] | What is in the weekly digest, and when? |
//! | [`error_clues`], [`error_history`] | What do we ask Sentry and Datadog, and how does their answer stay private? |
//! | [`support_chats`] | Which chats are open to users, and for which repository? |
//! | [`rich_text`], [`markup`] | How does people's text stay text in every service? |

pub mod delivered;
pub mod digest;
pub mod error_clues;
pub mod error_history;
pub mod markup;
pub mod notice;
pub mod rich_text;
pub mod service;
pub mod support_chats;
