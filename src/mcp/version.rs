//! Which revision of the protocol a request speaks.
//!
//! Up to 2025-11-25, a client opens with `initialize`. From 2026-07-28 there is no handshake: each
//! request names its revision in `_meta`, and repeats that and its method in headers.

use serde::Deserialize;
use serde_json::value::RawValue;

use super::rpc::{self, Fault};
use crate::ports::Headers;

/// Newest first.
pub const VERSIONS: [&str; 4] = ["2026-07-28", "2025-11-25", "2025-06-18", "2025-03-26"];
const STATELESS: &str = VERSIONS[0];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Era {
    Handshake,
    Stateless,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Envelope {
    #[serde(rename = "_meta")]
    meta: Meta,
    name: Option<String>,
}

#[derive(Default, Deserialize)]
struct Meta {
    #[serde(rename = "io.modelcontextprotocol/protocolVersion")]
    version: Option<String>,
}

/// A header may be absent, as it is over stdio, but must not contradict the body.
pub fn era(headers: &Headers, method: &str, params: Option<&RawValue>) -> Result<Era, Fault> {
    let Envelope { meta, name } = rpc::params(params).unwrap_or_default();
    let mirrored = [
        ("mcp-protocol-version", meta.version.as_deref()),
        ("mcp-method", Some(method)),
        ("mcp-name", name.as_deref()),
    ];
    for (header, in_body) in mirrored {
        if headers.get(header).zip(in_body).is_some_and(|(sent, in_body)| sent != in_body) {
            return Err(Fault::header_mismatch(header));
        }
    }
    match meta.version.as_deref().or(headers.get("mcp-protocol-version")) {
        Some(version) if !VERSIONS.contains(&version) => {
            Err(Fault::unsupported_version(version, &VERSIONS))
        }
        Some(STATELESS) if method != "initialize" => Ok(Era::Stateless),
        None if method == "server/discover" => Ok(Era::Stateless),
        _ => Ok(Era::Handshake),
    }
}

/// The answer to `initialize`: the client's revision, or else the newest that has a handshake.
pub fn agree(wanted: &str) -> &'static str {
    VERSIONS[1..].iter().find(|&&known| known == wanted).unwrap_or(&VERSIONS[1])
}
