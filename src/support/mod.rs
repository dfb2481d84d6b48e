//! Support in Discord and Telegram: the triage of an issue, for a report that is not one yet.
//!
//! | Module | Question |
//! |---|---|
//! | [`draft`] | What has the person told us, and what would be filed? |
//! | [`reply`] | What do we say? |

pub mod draft;
pub mod reply;
pub mod service;
