//! The triage conversation, as pure decisions.
//!
//! A turn runs through these in order:
//!
//! | Module | Question |
//! |---|---|
//! | [`thread`], [`intake`], [`marker`] | What is on the issue, and how much of it do we read? |
//! | [`state`], [`stage`], [`reply`], [`local`] | What do we remember? |
//! | [`cause`], [`gate`], [`orders`], [`waiting`] | Does anything call for a turn, and whose is it? |
//! | [`case`], [`subject`], [`contribution`], [`policy`] | What have they told us, and what does the repository want? |
//! | [`addressee`], [`overheard`], [`witnesses`], [`corrections`] | What have the others said, and to whom? |
//! | [`agents`], [`inquiry`], [`answers`] | What does a model add, and can we back it? |
//! | [`orchestrator`], [`decision`] | What do we do? |
//! | [`comment`], [`labels`], [`plan`], [`record`] | What exactly do we write, and why? |

pub mod addressee;
pub mod agents;
pub mod answers;
pub mod case;
pub mod cause;
pub mod comment;
pub mod contribution;
pub mod corrections;
pub mod decision;
pub mod digest;
pub mod gate;
pub mod inquiry;
pub mod intake;
pub mod labels;
pub mod local;
pub mod marker;
pub mod orchestrator;
pub mod orders;
pub mod overheard;
pub mod plan;
pub mod policy;
pub mod quote;
pub mod record;
pub mod reply;
pub mod service;
pub mod stage;
pub mod state;
pub mod subject;
pub mod thread;
pub mod waiting;
pub mod witnesses;
