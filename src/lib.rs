//! Concierge does the clerical work around a GitHub repository: it triages issues, turns review
//! findings into a prompt for a coding agent, and posts that agent's replies.
//!
//! # Layers
//!
//! Each row imports only from the rows below it; `tests/layers.rs` holds that.
//!
//! | Modules | Job |
//! |---|---|
//! | `cloudflare` | The wasm entry points, and the ports on Cloudflare's runtime |
//! | `app` | Routes, the queue, and one module per job: gather, decide, apply |
//! | `github`, `model`, `search` | Clients and wire formats |
//! | `ports`, `settings` | What the runtime provides |
//! | `triage`, `responses` | Pure decisions |
//! | `research`, `review` | Pure decisions that those build on |
//! | the rest | Shared vocabulary |
//!
//! The invariants that every layer keeps are in `docs/architecture.md`.

#[cfg(target_arch = "wasm32")]
mod cloudflare;

pub mod app;

pub mod github;
pub mod model;
pub mod search;

pub mod ports;
pub mod settings;

pub mod research;
pub mod responses;
pub mod review;
pub mod triage;

pub mod config;
pub mod error;
pub mod ids;
pub mod markdown;
pub mod redact;
pub mod taxonomy;
pub mod text;
pub mod time;
