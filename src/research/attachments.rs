//! Which attachments may be fetched, and what a model is given of one.

use url::Url;

use crate::text::diagnostics::error_lines;
use crate::text::redact::redact;
use crate::text::{decode, prefix, suffix, without_colours};

/// Where github.com kept images before it served them itself.
const IMAGE_HOSTS: [&str; 2] =
    ["user-images.githubusercontent.com", "private-user-images.githubusercontent.com"];
/// Where github.com sends a request for an attachment on to.
const STORAGE_HOSTS: [&str; 3] = [
    "objects.githubusercontent.com",
    "github-production-user-asset-6210df.s3.amazonaws.com",
    "github-production-repository-file-5c1aeb.s3.amazonaws.com",
];
/// A log starts with versions and ends with the failure. With its errors, about 1,000 tokens.
const START_BYTES: usize = 700;
const ERROR_BYTES: usize = 800;
const END_BYTES: usize = 2_000;
/// Redaction sees this much around what is kept, so that a cut cannot hide a secret from it.
const MARGIN_BYTES: usize = 16 << 10;
/// Only the lines near the end are searched for errors.
const SEARCHED_BYTES: usize = 128 << 10;

/// An attachment that could be read.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ReadAttachment {
    pub url: String,
    pub content: AttachmentContent,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum AttachmentContent {
    /// Redacted. A line with an ellipsis stands for what is left out.
    Text(String),
    /// As it was uploaded: nothing in it is redacted.
    Image { media_type: &'static str, bytes: Vec<u8> },
}

/// The two sorts of address that GitHub gives an upload.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Upload {
    /// An image or a video, under a random name.
    Asset,
    /// Any other file, under a running number.
    File,
}

impl Upload {
    /// `None` unless `url` is that of an upload to the GitHub at `home`.
    pub fn at(url: &Url, home: &Url) -> Option<Self> {
        if !url.username().is_empty() || url.password().is_some() {
            return None;
        }
        if url.origin() != home.origin() {
            let is_image = home.domain() == Some("github.com") && is_on(url, &IMAGE_HOSTS);
            return is_image.then_some(Self::Asset);
        }
        match url.path_segments()?.collect::<Vec<_>>()[..] {
            ["user-attachments", "assets", _] | [_, _, "assets", _, _] => Some(Self::Asset),
            ["user-attachments", "files", id, _] | [_, _, "files", id, _]
                if id.parse::<u64>().is_ok() =>
            {
                Some(Self::File)
            }
            _ => None,
        }
    }
}

/// Whether a redirect to `url` stays with the attachments of the GitHub at `home`.
pub fn is_storage(url: &Url, home: &Url) -> bool {
    // An Enterprise Server keeps uploads under this path, or on this subdomain.
    let is_local = url.origin() == home.origin() && url.path().starts_with("/storage/")
        || is_on(url, &[&format!("media.{}", home.domain().unwrap_or_default())]);
    is_local || is_on(url, &STORAGE_HOSTS) || Upload::at(url, home).is_some()
}

fn is_on(url: &Url, hosts: &[&str]) -> bool {
    let is_plain = url.scheme() == "https" && url.port().is_none();
    is_plain && url.domain().is_some_and(|host| hosts.contains(&host))
}

/// Goes by the first bytes, since a file's name and its declared type are the uploader's word.
pub fn image_type(bytes: &[u8]) -> Option<&'static str> {
    match bytes {
        [0x89, b'P', b'N', b'G', ..] => Some("image/png"),
        [0xFF, 0xD8, 0xFF, ..] => Some("image/jpeg"),
        [b'G', b'I', b'F', b'8', ..] => Some("image/gif"),
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => Some("image/webp"),
        _ => None,
    }
}

/// The start of a text file, its errors, and its end. `None` for a file that is no text.
pub fn excerpt(bytes: &[u8], is_whole: bool) -> Option<String> {
    // A download that stopped early may end within a character.
    let mut lengths = (0..if is_whole { 1 } else { 4 }).map(|cut| bytes.len().saturating_sub(cut));
    let text = lengths.find_map(|length| decode(&bytes[..length]).ok())?;
    if text.contains('\0') || text.trim().is_empty() {
        return None;
    }
    // Before redaction, which a control character would hide a secret from.
    let mut text = without_colours(&text);
    text.retain(|c| !c.is_control() || c == '\n' || c == '\t');
    let late = redact(suffix(&text, SEARCHED_BYTES + MARGIN_BYTES));
    let mut parts = Vec::new();
    if text.len() <= START_BYTES + ERROR_BYTES + END_BYTES {
        parts.push(late.to_string());
    } else {
        let early = redact(prefix(&text, START_BYTES + MARGIN_BYTES));
        let (start, end) = (prefix(&early, START_BYTES), suffix(&late, END_BYTES));
        let mut errors = error_lines(suffix(&late, SEARCHED_BYTES));
        errors.retain(|line| !start.contains(line) && !end.contains(line));
        parts.extend([start, prefix(&errors.join("\n"), ERROR_BYTES), end].map(str::to_owned));
        parts.retain(|part| !part.is_empty());
    }
    parts.extend((!is_whole).then(String::new));
    Some(parts.join("\n…\n").trim().to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_githubs_own_uploads_are_fetched() {
        let home = Url::parse("https://github.com").unwrap();
        for (url, upload) in [
            ("https://GitHub.com/user-attachments/files/7/a.log", Some(Upload::File)),
            ("https://github.com/acme/widgets/files/7/a.log", Some(Upload::File)),
            ("https://github.com/user-attachments/assets/1a-2b", Some(Upload::Asset)),
            ("https://user-images.githubusercontent.com/1/2.png", Some(Upload::Asset)),
            ("https://github.com/user-attachments/files/7/../../../settings", None),
            ("https://github.com/acme/widgets/blob/main/files/7/a.log", None),
            ("http://github.com/user-attachments/files/7/a.log", None),
            ("https://github.com@example.com/user-attachments/files/7/a.log", None),
            ("https://raw.githubusercontent.com/acme/widgets/main/a.log", None),
        ] {
            assert_eq!(Upload::at(&Url::parse(url).unwrap(), &home), upload, "{url}");
        }
    }

    #[test]
    fn colours_hide_no_secret() {
        let log = "\u{1b}[36mpassword\u{1b}[0m=hunter2abc9\r\n";
        assert_eq!(excerpt(log.as_bytes(), true).unwrap(), "password=[redacted]");
    }

    #[test]
    fn a_long_log_gives_its_start_its_errors_and_its_end_in_any_encoding() {
        let filler = "polling the café\n".repeat(2_000);
        let log = format!("v2.1\n{filler}Error: the journal is locked\n{filler}exit 1\n");
        let clean = excerpt(log.as_bytes(), true).unwrap();
        assert!(clean.starts_with("v2.1") && clean.ends_with("exit 1") && clean.len() < 3_600);
        assert!(clean.contains("…\nError: the journal is locked\n…"));
        let wide: Vec<u8> =
            format!("\u{feff}{log}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(excerpt(&wide, true), Some(clean));
        assert!(excerpt(&"a café".as_bytes()[..6], false).unwrap().ends_with("\n…"));
        assert_eq!(excerpt(b"PK\x03\x04\0\0", true), None);
    }
}
