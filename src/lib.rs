//! Concierge does the clerical work around a GitHub repository: it triages issues, turns review
//! findings into a prompt for a coding agent, and posts that agent's replies.
//!
//! # Layers
//!
//! Each row imports only from the rows below it, and no files import each other in a circle.
//! `tests/layers` holds both rules.
//!
//! | Modules | Job |
//! |---|---|
//! | `cloudflare` | The wasm entry points, and the ports on Cloudflare's runtime |
//! | `dashboard`, `doctor`, `mcp` | Ways in for operators and agents |
//! | `support` | Triage in Discord and Telegram, for a report that is not an issue yet |
//! | `handoff` | Chats, trackers and error logs |
//! | `inbox` | What needs a maintainer, and what one press does about it |
//! | `triage`, `responses` | The conversation on an issue, and the replies to a review |
//! | `learning`, `research`, `review` | What those two build on: a repository's past, findings about an issue, and those of a review |
//! | `rules` | What an issue or a comment says, read with no model |
//! | `repository` | What a repository says of itself: configuration, templates, labels, owners |
//! | `runtime` | Objects, the queue, routes and accounts. It names no feature |
//! | `github`, `model`, `search` | Clients and wire formats |
//! | `text` | Markdown, sentences, phrases, commands, redaction and escaping |
//! | the rest | What the platform provides, and shared vocabulary |
//!
//! A feature's decisions are pure files at the top of its folder. Its routes, jobs and tables are
//! in `service` below them. The invariants that every layer keeps are in `docs/architecture.md`.

#[cfg(target_arch = "wasm32")]
mod cloudflare;

pub mod dashboard;
pub mod doctor;
pub mod mcp;

pub mod support;

pub mod handoff;

pub mod inbox;

pub mod responses;
pub mod triage;

pub mod learning;
pub mod research;
pub mod review;

pub mod rules;

pub mod repository;

pub mod runtime;

pub mod github;
pub mod model;
pub mod search;

pub mod text;

pub mod error;
pub mod ids;
pub mod ports;
pub mod settings;
pub mod time;

/// The features. For one event, their jobs are queued in this order.
pub static APP: runtime::App = runtime::App::new(&[
    repository::service::FEATURE,
    triage::service::FEATURE,
    research::service::FEATURE,
    learning::service::FEATURE,
    review::service::feature::<responses::service::ResponseStore>(),
    responses::service::FEATURE,
    inbox::service::FEATURE,
    handoff::service::FEATURE,
    handoff::service::ON_LABELS,
    support::service::FEATURE,
    mcp::FEATURE,
    dashboard::activity::FEATURE,
    dashboard::FEATURE,
    doctor::FEATURE,
]);
