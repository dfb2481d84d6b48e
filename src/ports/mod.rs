//! What the runtime provides. `cloudflare` implements these for real, and the tests in memory.

mod http;

use std::time::Duration;

use async_trait::async_trait;
use serde_json::Value;

pub use self::http::{
    Headers, Method, Request, Response, encode_component, encode_path, origin_of, web_url,
};
use crate::error::Result;
use crate::time::Timestamp;

#[async_trait(?Send)]
pub trait Http {
    /// Sends one request and follows no redirect. Any status is `Ok`; no answer within `timeout`,
    /// body included, is `Error::Unavailable`.
    async fn send(&self, request: Request, timeout: Duration) -> Result<Response>;
}

/// The binding to Workers AI.
#[async_trait(?Send)]
pub trait Ai {
    /// As [`Http::send`]. `Error::Setting` if the Worker was deployed without the binding.
    async fn run(&self, model: &str, input: &Value, timeout: Duration) -> Result<Response>;
}

#[async_trait(?Send)]
pub trait Clock {
    fn now(&self) -> Timestamp;
    async fn sleep(&self, duration: Duration);
}

/// One object's SQLite database and its single alarm. Statements with no await between them are
/// committed together.
#[async_trait(?Send)]
pub trait Store {
    /// Runs one statement. Values are nulls, numbers and strings.
    fn query(&self, sql: &str, params: &[Value]) -> Result<Vec<Vec<Value>>>;
    /// Undoes the statements of `work` if it fails.
    fn transaction(&self, work: &mut dyn FnMut() -> Result<()>) -> Result<()>;
    async fn set_alarm(&self, at: Option<Timestamp>) -> Result<()>;
    /// Drops every table.
    async fn wipe(&self) -> Result<()>;
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum ObjectClass {
    Thread,
    Repository,
    Account,
    Directory,
    Scratch,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ObjectName {
    pub class: ObjectClass,
    pub name: String,
}

#[async_trait(?Send)]
pub trait Objects {
    async fn send(&self, to: &ObjectName, request: Request) -> Result<Response>;
}

/// The body of an incoming request, not read until we know who sent it and who should read it.
#[async_trait(?Send)]
pub trait Body {
    /// `None` if it is longer than `limit` bytes.
    async fn read(&mut self, limit: usize) -> Result<Option<Vec<u8>>>;
    /// Reads it to its end and keeps nothing.
    async fn discard(&mut self) {}
    /// Sends `head` with this body to an object.
    async fn forward(&mut self, to: &ObjectName, head: Request) -> Result<Response>;
}

#[async_trait(?Send)]
pub trait Crypto {
    async fn sign_rs256(&self, pkcs8_key: &[u8], message: &[u8]) -> Result<Vec<u8>>;
    async fn verify_rs256(&self, jwk: &Value, message: &[u8], signature: &[u8]) -> Result<bool>;
    async fn verify_ed25519(&self, key: &[u8], message: &[u8], signature: &[u8]) -> Result<bool>;
    /// HMAC-SHA256, compared in constant time.
    async fn verify_hmac(&self, secret: &str, message: &[u8], mac: &[u8]) -> Result<bool>;
    fn random(&self) -> Result<[u8; 16]>;
}

pub trait Log {
    /// Writes one structured line.
    fn write(&self, line: &Value);
}
