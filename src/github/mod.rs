//! GitHub's REST and GraphQL APIs, and its webhooks.

pub mod claims;
mod client;
pub mod contents;
mod failure;
mod graphql;
pub mod issues;
pub mod jwt;
pub mod labels;
pub mod pulls;
pub mod releases;
pub mod replies;
pub mod search;
pub mod timeline;
pub mod webhook;

pub use client::{Authorization, GitHub, Page, Throttle, parse};
