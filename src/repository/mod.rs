//! What a repository says of itself, which several features read: its configuration, templates,
//! labels and code owners, and the fields that its reports need.

mod code_owners;
pub mod config;
pub mod glob;
pub mod history;
pub mod service;
pub mod taxonomy;
pub mod templates;

pub use code_owners::CodeOwners;
