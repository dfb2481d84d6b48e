//! The triage conversation, as pure decisions.
//!
//! A turn runs through these in order:
//!
//! | Module | Question |
//! |---|---|
//! | [`thread`], [`marker`], [`state`], [`stage`] | What is on the issue, and what do we remember? |
//! | [`cause`], [`gate`] | Does anything call for a turn, and whose is it? |
//! | [`contribution`], [`case`], [`rules`](crate::rules) | What have they told us? |
//! | [`agents`] | What does a model add, and can we back it? |
//! | [`orchestrator`] | What do we do? |
//! | [`comment`], [`labels`], [`plan`], [`record`] | What exactly do we write, and why? |

pub mod agents;
pub mod case;
pub mod cause;
pub mod comment;
pub mod contribution;
pub mod digest;
pub mod gate;
pub mod labels;
pub mod marker;
pub mod orchestrator;
pub mod plan;
pub mod quote;
pub mod record;
pub mod service;
pub mod stage;
pub mod state;
pub mod thread;
