//! The lines of a file that a finding is about.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A range of lines, both ends included.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Lines {
    pub start: u32,
    pub end: u32,
}

impl Lines {
    pub fn new(one_end: u32, other_end: u32) -> Self {
        Self { start: one_end.min(other_end), end: one_end.max(other_end) }
    }

    /// Reads `7`, `4-7`, `4 – 7`, `4:7` and `L4-L7`.
    pub fn parse(text: &str) -> Option<Self> {
        let number = |text: &str| text.trim().trim_start_matches('L').parse::<u32>().ok();
        let (start, end) = text.split_once(['-', '–', '—', ':']).unwrap_or((text, text));
        Some(Self::new(number(start)?, number(end)?))
    }
}

/// Whether both are known, and share a line.
pub fn meet(one: Option<Lines>, other: Option<Lines>) -> bool {
    one.zip(other).is_some_and(|(one, other)| one.start <= other.end && other.start <= one.end)
}

impl fmt::Display for Lines {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.start == self.end {
            write!(f, "{}", self.start)
        } else {
            write!(f, "{}-{}", self.start, self.end)
        }
    }
}
