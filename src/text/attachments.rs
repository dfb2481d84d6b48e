//! Finds screenshots, files and reproduction links.

use url::Url;

use super::phrases::Phrases;
use super::phrases::attachment::{
    FILES, IMAGES, LOGS, PASTE_HOSTS, RECORDINGS, SANDBOXES, SAYS_REPRODUCTION, THREADS, UPLOADS,
};
use super::words::Words;
use crate::text::prefix;

const MAX_URL_BYTES: usize = 500;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum AttachmentKind {
    Screenshot,
    Recording,
    /// A log file, a paste or a CI run.
    Log,
    /// Any other upload.
    File,
    Reproduction,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Attachment {
    pub kind: AttachmentKind,
    pub url: String,
}

impl Attachment {
    /// Whether it is something that a person uploaded or pasted, and not a place to go to.
    pub fn is_upload(&self) -> bool {
        self.kind != AttachmentKind::Reproduction
    }
}

/// The attachments on one line.
pub fn in_line(line: &str) -> impl Iterator<Item = Attachment> {
    let is_embed = line.contains("![") || line.contains("<img ");
    let says_reproduction =
        line.contains("://") && Words::of(prefix(line, MAX_URL_BYTES)).has(SAYS_REPRODUCTION);
    urls(line).filter_map(move |url| {
        let lower = url.to_ascii_lowercase();
        let has = |marks: Phrases| marks.any_in(&lower);
        let is_upload = has(UPLOADS) && lower.contains("github");
        let kind = if has(RECORDINGS) || (is_upload && !is_embed && !has(IMAGES)) {
            AttachmentKind::Recording
        } else if has(IMAGES) || is_embed {
            AttachmentKind::Screenshot
        } else if has(SANDBOXES) || (says_reproduction && !has(THREADS)) {
            AttachmentKind::Reproduction
        } else if has(LOGS) || is_paste(url) {
            AttachmentKind::Log
        } else if has(FILES) {
            AttachmentKind::File
        } else {
            return None;
        };
        Some(Attachment { kind, url: url.to_owned() })
    })
}

/// Paste sites are many, and most say what they are in their name.
fn is_paste(url: &str) -> bool {
    Url::parse(url).is_ok_and(|url| url.host_str().is_some_and(|host| PASTE_HOSTS.any_in(host)))
}

pub fn urls(line: &str) -> impl Iterator<Item = &str> {
    let pieces = line.split(|c: char| c.is_whitespace() || "()[]<>\"'`".contains(c));
    pieces.filter_map(|piece| {
        let start = piece.find("https://").or_else(|| piece.find("http://"))?;
        let url = piece.get(start..)?.trim_end_matches(['.', ',', ';', ':', '!', '?']);
        // A playground keeps its whole program in the query.
        let page = if url.len() > MAX_URL_BYTES { url.split(['?', '#']).next() } else { None };
        Some(prefix(page.unwrap_or(url), MAX_URL_BYTES))
    })
}
