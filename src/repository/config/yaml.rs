//! Reads YAML from a repository within fixed bounds of size, depth and alias expansion.

use std::fmt;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_saphyr::budget::BudgetBreach;
use serde_saphyr::{MessageFormatter, UserMessageFormatter};

use crate::text::redact::redact;
use crate::text::shorten;

/// The largest file that we read.
pub const MAX_BYTES: usize = 64 * 1024;
const MAX_DEPTH: usize = 16;
const MAX_ALIASES: usize = 100;
/// Counted after aliases are expanded.
const MAX_NODES: usize = 20_000;
const MAX_CAUSE_CHARS: usize = 600;

/// Why a file was refused.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ConfigError {
    pub line: Option<u64>,
    pub cause: String,
}

impl fmt::Display for ConfigError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "line {line}: {}", self.cause),
            None => f.write_str(&self.cause),
        }
    }
}

impl std::error::Error for ConfigError {}

/// Reads one YAML document.
pub fn from_yaml<T: DeserializeOwned>(yaml: &str) -> Result<T, ConfigError> {
    read(yaml, false)
}

/// The same, but `off` and `no` stay words where the type does not call for a boolean.
pub(super) fn as_written<T: DeserializeOwned>(yaml: &str) -> Result<T, ConfigError> {
    read(yaml, true)
}

fn read<T: DeserializeOwned>(yaml: &str, strict_booleans: bool) -> Result<T, ConfigError> {
    if yaml.len() > MAX_BYTES {
        let cause = format!("the file has {} bytes; the limit is {MAX_BYTES}", yaml.len());
        return Err(ConfigError { line: None, cause });
    }
    let options = serde_saphyr::options! {
        with_snippet: false,
        strict_booleans: strict_booleans,
        budget: serde_saphyr::budget! {
            max_depth: MAX_DEPTH,
            max_aliases: MAX_ALIASES,
            max_nodes: MAX_NODES,
            max_total_scalar_bytes: 4 * MAX_BYTES,
        },
        alias_limits: serde_saphyr::alias_limits! { max_total_replayed_events: MAX_NODES },
    };
    serde_saphyr::from_str_with_options(yaml, options).map_err(|error| ConfigError {
        line: error.location().map(|at| at.line()),
        // The cause can quote the file, and goes into records.
        cause: shorten(&redact(&cause(&error)), MAX_CAUSE_CHARS).into_owned(),
    })
}

fn cause(error: &serde_saphyr::Error) -> String {
    match error.budget_breach() {
        Some(BudgetBreach::Depth { .. }) => format!("nested more than {MAX_DEPTH} levels deep"),
        Some(BudgetBreach::Aliases { .. }) => format!("more than {MAX_ALIASES} aliases"),
        Some(_) => "too large once its aliases are expanded".to_owned(),
        None => match &*UserMessageFormatter.format_message(error.original_error()) {
            "invalid u8" | "invalid u16" | "invalid u64" => {
                "expected a whole number within this key's range".to_owned()
            }
            message => message.to_owned(),
        },
    }
}
