//! The hidden marker that carries the state at the end of each triage comment.

mod legacy;
mod shrink;
#[cfg(test)]
mod tests;

use std::io::Read;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::Compression;
use flate2::read::{GzDecoder, GzEncoder};
use serde_json::Value;

use super::state::State;
use crate::text::BODY_LIMIT;
use crate::text::{self, read_json};

const OPEN: &str = "<!-- supportbot_state:";
const CLOSE: &str = "-->";
/// Ours, then the two others that the .NET bot has used.
const ENVELOPES: [(&str, &str); 3] =
    [(OPEN, CLOSE), ("<!-- supportbot-state", CLOSE), ("```supportbot-state", "```")];
/// Starts the last line of an issue that we filed from a support chat.
pub const FILED: &str = "<!-- concierge:filed v1 ";
const COMPRESSED: &str = "compressed:";
const COMPRESS_ABOVE_BYTES: usize = 2_000;
/// The rest of a comment is for people.
const MAX_MARKER_BYTES: usize = 40_000;
const MAX_STATE_BYTES: usize = 1024 * 1024;

/// Why a marker cannot be read.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Damage {
    #[error("it is cut off")]
    Unclosed,
    #[error("it is not base64 of gzip")]
    NotGzip,
    #[error("it holds more than 1 MiB")]
    TooLarge,
    #[error("it is not the JSON of a state")]
    NotState,
}

/// A comment, split at its marker.
#[derive(Debug, Clone, Copy)]
pub struct Marked<'a> {
    /// What people see.
    pub text: &'a str,
    /// The marker, and whatever follows it.
    pub marker: &'a str,
    payload: Option<&'a str>,
}

impl Marked<'_> {
    pub fn state(&self) -> Result<State, Damage> {
        let payload = self.payload.ok_or(Damage::Unclosed)?.trim();
        if payload.len() > MAX_STATE_BYTES {
            return Err(Damage::TooLarge);
        }
        let json = match payload.strip_prefix(COMPRESSED) {
            Some(encoded) => {
                let encoded: String = encoded.split_whitespace().collect();
                let packed = STANDARD.decode(encoded).map_err(|_| Damage::NotGzip)?;
                gunzip(&packed)?
            }
            None => payload.as_bytes().to_vec(),
        };
        let json = json.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(&json);
        match read_json(json) {
            Ok(value @ Value::Object(_)) if value["Reply"].is_object() => {
                read_json(json).map_err(|_| Damage::NotState)
            }
            Ok(value) => legacy::read(&value).ok_or(Damage::NotState),
            Err(_) => Err(Damage::NotState),
        }
    }
}

/// The comment's last marker that starts a line. One in a quote or in a code block is a copy.
pub fn find(body: &str) -> Option<Marked<'_>> {
    let mut last = None;
    let mut fence: Option<&str> = None;
    let mut offset = 0;
    for line in body.split_inclusive('\n') {
        let start = offset;
        offset += line.len();
        let envelope = ENVELOPES.iter().find(|(open, _)| line.starts_with(open));
        if let Some(envelope) = envelope {
            last = Some((start, envelope, fence.is_some()));
        }
        fence = fence_after(line, fence);
    }
    let (start, (open, close), is_fenced) = last?;
    let (text, marker) = body.split_at(start);
    let (payload, after) = marker[open.len()..].split_once(close).unzip();
    // A fence that never closes is a log that was cut short, and hides nothing.
    let ends_comment = after.is_some_and(|after| after.trim().is_empty());
    (!is_fenced || ends_comment).then_some(Marked { text: text.trim_end(), marker, payload })
}

/// Whether an issue's body says that we filed it. Only our own login's word counts.
pub fn is_filed(body: &str) -> bool {
    body.trim_end().lines().next_back().is_some_and(|line| line.starts_with(FILED))
}

/// The fence that is open after `line`.
fn fence_after<'a>(line: &'a str, open: Option<&'a str>) -> Option<&'a str> {
    let line = line.trim();
    let run = |mark| &line[..line.len() - line.trim_start_matches(mark).len()];
    match open {
        Some(fence) => (!line.starts_with(fence)).then_some(fence),
        None => [run('`'), run('~')].into_iter().find(|run| run.len() >= 3),
    }
}

/// `text` with the marker of `state` after it, within GitHub's limit.
pub fn append(text: &str, state: &State) -> String {
    let marker = shrink::to_fit(state, |state| {
        let json = to_json(state);
        Some(envelop(&json))
            .filter(|marker| json.len() <= MAX_STATE_BYTES && marker.len() <= MAX_MARKER_BYTES)
    });
    let room = BODY_LIMIT - marker.len() - "\n\n".len();
    format!("{}\n\n{marker}", text::prefix(text.trim_end(), room))
}

fn to_json(state: &State) -> String {
    // Angle brackets occur only inside strings, where their escapes mean the same.
    serde_json::to_string(state).unwrap_or_default().replace('<', "\\u003c").replace('>', "\\u003e")
}

fn envelop(json: &str) -> String {
    if json.len() > COMPRESS_ABOVE_BYTES {
        format!("{OPEN}{COMPRESSED}{} {CLOSE}", STANDARD.encode(gzip(json.as_bytes())))
    } else {
        format!("{OPEN}{json} {CLOSE}")
    }
}

fn gzip(data: &[u8]) -> Vec<u8> {
    let mut packed = Vec::new();
    // Reading from memory cannot fail.
    GzEncoder::new(data, Compression::default()).read_to_end(&mut packed).ok();
    packed
}

fn gunzip(packed: &[u8]) -> Result<Vec<u8>, Damage> {
    let mut data = Vec::new();
    match GzDecoder::new(packed).take(MAX_STATE_BYTES as u64 + 1).read_to_end(&mut data) {
        Ok(..=MAX_STATE_BYTES) => Ok(data),
        Ok(_) => Err(Damage::TooLarge),
        Err(_) => Err(Damage::NotGzip),
    }
}
