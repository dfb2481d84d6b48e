//! Finds screenshots, files and reproduction links. We point to them, and never open them.

use super::phrases::Phrases;
use super::phrases::attachment::{
    FILES, IMAGES, LOGS, PASTE_HOSTS, RECORDINGS, SANDBOXES, SAYS_LOG, SAYS_REPRODUCTION, THREADS,
    UPLOADS,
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

/// The attachments on one line.
pub fn in_line(line: &str) -> impl Iterator<Item = Attachment> {
    let is_embed = line.contains("![") || line.contains("<img ");
    let says =
        |phrases| line.contains("://") && Words::of(prefix(line, MAX_URL_BYTES)).has(phrases);
    let (says_reproduction, says_log) = (says(SAYS_REPRODUCTION), says(SAYS_LOG));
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
        } else if has(LOGS) {
            AttachmentKind::Log
        } else if has(FILES) {
            AttachmentKind::File
        } else if is_paste(&lower) || (says_log && !has(THREADS) && ends_line(line, url)) {
            AttachmentKind::Log
        } else {
            return None;
        };
        Some(Attachment { kind, url: url.to_owned() })
    })
}

/// Paste sites are many, and most say what they are in their name.
fn is_paste(url: &str) -> bool {
    url.split('/').nth(2).is_some_and(|host| PASTE_HOSTS.any_in(host))
}

/// "It crashes after I place a block: https://…" hands something over.
fn ends_line(line: &str, url: &str) -> bool {
    line.split_once(url).is_some_and(|(before, after)| {
        after.len() <= 2 && before.trim_end_matches([' ', '<']).ends_with([':', '.', ','])
            || before.ends_with("](")
    })
}

pub fn urls(line: &str) -> impl Iterator<Item = &str> {
    let pieces = line.split(|c: char| c.is_whitespace() || "()[]<>\"'`".contains(c));
    pieces.filter_map(|piece| {
        let start = piece.find("https://").or_else(|| piece.find("http://"))?;
        let url = piece.get(start..)?.trim_end_matches(['.', ',', ';', ':', '!', '?']);
        // A playground keeps its whole program in the query.
        let page = url.split(['?', '#']).next().filter(|_| url.len() > MAX_URL_BYTES);
        Some(prefix(page.unwrap_or(url), MAX_URL_BYTES))
    })
}
