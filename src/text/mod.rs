//! Plain text: decoding it as people save it, cutting it safely, and naming it by its hash.

pub mod attachments;
pub mod clauses;
pub mod commands;
pub mod diagnostics;
pub mod fence;
pub mod inert;
pub mod language;
pub mod lines;
pub mod mail;
pub mod markup;
pub mod pattern;
pub mod phrases;
pub mod prose;
pub mod query;
pub mod redact;
pub mod sentences;
mod surrogates;
pub mod terms;
pub mod words;

use std::borrow::Cow;

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};
use serde::de::{Deserialize, DeserializeOwned};
use sha2::{Digest, Sha256};

pub use self::surrogates::mend_surrogates;
use crate::error::{Error, Result};

/// GitHub refuses a comment or description of more characters than this. We count bytes, which
/// is never fewer.
pub const BODY_LIMIT: usize = 65_536;

/// A log from a terminal keeps its colour codes, which split words and secrets alike.
pub fn without_colours(text: &str) -> String {
    let mut pieces = text.split("\u{1b}[");
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let rest = piece.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';');
        plain.push_str(rest.strip_prefix(['m', 'K']).unwrap_or(piece));
    }
    plain
}

/// Reads UTF-8, or the UTF-16 that PowerShell writes, and drops a byte order mark.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>> {
    // JSON starts with ASCII, so a zero byte shows UTF-16 that has no mark.
    let encoding = match bytes {
        [1..=0x7F, 0, ..] => UTF_16LE,
        [0, 1..=0x7F, ..] => UTF_16BE,
        _ => UTF_8,
    };
    let (text, encoding, is_malformed) = encoding.decode(bytes);
    if !is_malformed {
        return Ok(text);
    }
    let line = text.split('\n').take_while(|line| !line.contains('\u{FFFD}')).count() + 1;
    let name = encoding.name();
    Err(Error::Invalid(format!("The text is not {name}, from line {line}. Save it as UTF-8.")))
}

/// Parses JSON; an error names the field, the line and the column.
pub fn parse_json<'a, T: Deserialize<'a>>(json: &'a str) -> Result<T> {
    // Tracking the path slows every field, so it is left to a second pass over bad input.
    serde_json::from_str(json).map_err(|error| {
        let path =
            serde_path_to_error::deserialize::<_, T>(&mut serde_json::Deserializer::from_str(json))
                .err()
                .map(|error| error.path().to_string())
                .filter(|path| error.is_data() && path != ".");
        let cause = shorten(&error.to_string(), 300).into_owned();
        Error::Invalid(match path {
            Some(path) => format!("`{}` is wrong: {cause}", shorten(&path, 100)),
            None if error.is_data() => format!("The JSON has the wrong shape: {cause}"),
            None => format!("This is not valid JSON: {cause}"),
        })
    })
}

/// Reads JSON that a program wrote. A malformed byte becomes U+FFFD.
pub fn read_json<T: DeserializeOwned>(json: &[u8]) -> serde_json::Result<T> {
    serde_json::from_str(&mend_surrogates(&UTF_8.decode(json).0))
}

/// The longest prefix of at most `max_bytes` that ends between two characters.
pub fn prefix(text: &str, max_bytes: usize) -> &str {
    &text[..text.floor_char_boundary(max_bytes)]
}

/// The longest end of at most `max_bytes` that starts between two characters.
pub fn suffix(text: &str, max_bytes: usize) -> &str {
    &text[text.ceil_char_boundary(text.len().saturating_sub(max_bytes))..]
}

/// At most `max_chars` characters, the last of them an ellipsis if any were cut.
pub fn shorten(text: &str, max_chars: usize) -> Cow<'_, str> {
    let mut starts = text.char_indices().map(|(start, _)| start).skip(max_chars.saturating_sub(1));
    match (starts.next(), starts.next()) {
        (Some(cut), Some(_)) => format!("{}…", text[..cut].trim_end()).into(),
        _ => text.into(),
    }
}

/// Every run of white space as one space.
pub fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The first `hex_digits` (at most 64) of the SHA-256 of `content`.
pub fn digest(content: impl AsRef<[u8]>, hex_digits: usize) -> String {
    let hash = Sha256::digest(content);
    let mut hex = hex::encode(&hash[..hex_digits.div_ceil(2).min(hash.len())]);
    hex.truncate(hex_digits);
    hex
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_gives_the_same_text() {
        let text = "{\"é\": \"日本 🎉\"}";
        for marked in [text.to_owned(), format!("\u{FEFF}{text}")] {
            let little: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
            let big: Vec<u8> = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
            for bytes in [marked.as_bytes(), &little, &big] {
                assert_eq!(decode(bytes).unwrap(), text);
            }
        }
    }

    #[test]
    fn another_encoding_is_refused_with_its_line() {
        assert!(decode(b"{\n\"caf\xE9\"").unwrap_err().to_string().contains("line 2"));
    }

    #[test]
    fn a_json_error_names_the_field_or_the_place() {
        type Lists = std::collections::BTreeMap<String, Vec<u32>>;
        let message = |json| parse_json::<Lists>(json).unwrap_err().to_string();
        assert!(message(r#"{"a": [1, "x"]}"#).starts_with("`a[1]` is wrong"));
        assert!(message("{\n  \"a\": [1,]").contains("line 2 column"));
    }

    #[test]
    fn cuts_fall_between_characters() {
        assert_eq!(prefix("日本語", 4), "日");
        assert_eq!(shorten("日本語", 3), "日本語");
        assert_eq!(shorten("日本語です", 3), "日本…");
    }
}
