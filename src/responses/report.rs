//! What is wrong with a file, each problem at its JSON Pointer.

use serde::{Deserialize, Serialize};

use crate::ids::CommentId;
use crate::text::redact::redact;
use crate::text::{prefix, shorten};

/// Ten for each entry of the largest file. Past it, a report only says that there are more.
const MAX_PROBLEMS: usize = 20_000;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Problem {
    pub pointer: String,
    pub message: String,
    /// What the entry at `pointer` answers, for a reader who does not have the file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub comment_id: Option<CommentId>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Problems {
    pub errors: Vec<Problem>,
    pub warnings: Vec<Problem>,
}

impl Problems {
    pub fn error(&mut self, pointer: impl Into<String>, message: impl Into<String>) {
        add(&mut self.errors, pointer.into(), message.into());
    }

    pub fn warn(&mut self, pointer: impl Into<String>, message: impl Into<String>) {
        add(&mut self.warnings, pointer.into(), message.into());
    }

    pub fn passes(&self) -> bool {
        self.errors.is_empty()
    }

    /// Gives each problem of an entry the comment that `of_entry` names for its index.
    pub fn name_comments(&mut self, of_entry: impl Fn(usize) -> Option<CommentId>) {
        for problem in self.errors.iter_mut().chain(&mut self.warnings) {
            let index = problem.pointer.split('/').nth(2).and_then(|index| index.parse().ok());
            problem.comment_id = index.and_then(&of_entry);
        }
    }

    pub fn make_strict(&mut self) {
        self.errors.append(&mut self.warnings);
    }
}

fn add(problems: &mut Vec<Problem>, pointer: String, message: String) {
    if problems.len() < MAX_PROBLEMS {
        problems.push(Problem { pointer, message, comment_id: None });
    } else if problems.len() == MAX_PROBLEMS {
        let message = format!("There are more than these {MAX_PROBLEMS}. Mend them and try again.");
        problems.push(Problem { pointer: String::new(), message, comment_id: None });
    }
}

/// The pointer to the entry at `index`.
pub fn entry_pointer(index: usize) -> String {
    format!("/responses/{index}")
}

/// A value from the file, short enough to repeat in a message.
pub fn quoted(value: &str) -> String {
    serde_json::Value::from(shorten(&redact(prefix(value, 400)), 80)).to_string()
}
