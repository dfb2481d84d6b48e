//! The name of a field that a repository has added.

use std::fmt;

use crate::text::{one_line, prefix};

/// Sets these names apart from the built-in ones, in markers and in JSON.
pub(super) const PREFIX: &str = "custom:";
const MAX_BYTES: usize = 70;

/// Held in place, so that a field stays `Copy`, and a marker can be read without the configuration
/// that it was written under. A longer label is cut.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FieldLabel {
    bytes: [u8; MAX_BYTES],
    length: u8,
}

impl FieldLabel {
    pub(super) fn new(label: &str) -> Self {
        let name = format!("{PREFIX}{}", one_line(label));
        let name = prefix(&name, MAX_BYTES).trim_end();
        let mut bytes = [0; MAX_BYTES];
        bytes[..name.len()].copy_from_slice(name.as_bytes());
        Self { bytes, length: name.len() as u8 }
    }

    pub(super) fn name(&self) -> &str {
        str::from_utf8(&self.bytes[..self.length.into()]).unwrap_or(PREFIX)
    }

    pub(super) fn text(&self) -> &str {
        &self.name()[PREFIX.len()..]
    }
}

impl fmt::Debug for FieldLabel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.text().fmt(f)
    }
}
