//! The triage conversation. A turn runs through these, each once:
//!
//! | Stage | Modules | Question |
//! |---|---|---|
//! | Gather | [`thread`], [`marker`], [`gate`], [`case`] | What is on the issue, and which [`event`] calls for a turn? |
//! | Read | [`reading`] | What has been said, and which step would help? By the rules, or with [`agents`] |
//! | Check | [`agents`] | Is what a model wrote safe and true? Whatever is not leaves the reading |
//! | Decide | [`transition`] | What are the new [`state`], the writes and the reason? |
//! | Write | [`service`] | Does the [`plan`] still fit the issue? |
//!
//! Only `service` does I/O. To see what happens to a comment, open `transition/comment.rs`.

pub mod agents;
pub mod case;
pub mod commands;
pub mod comment;
pub mod conversation;
pub mod digest;
pub mod event;
pub mod gate;
pub mod inquiry;
pub mod intake;
pub mod labels;
pub mod local;
pub mod marker;
pub mod plan;
pub mod policy;
pub mod quote;
pub mod reading;
pub mod record;
pub mod reply;
pub mod service;
pub mod stage;
pub mod state;
pub mod thread;
pub mod transition;
pub mod trust;
pub mod wait;
