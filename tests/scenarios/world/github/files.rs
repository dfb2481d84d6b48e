//! The in-memory GitHub's answers about the default branch, which has a single commit.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use concierge::text::digest;
use serde_json::{Value, json};

use super::GitHub;

impl GitHub {
    /// Changes whenever a file does.
    pub fn head(&self) -> String {
        digest(format!("{:?}", self.files), 40)
    }

    pub(super) fn about_files(&self, path: &[&str]) -> Option<Value> {
        let entries = |folder: &str, kind: &str| -> Vec<Value> {
            let files = self.files.iter().filter(|(path, _)| path.starts_with(folder));
            files
                .map(|(path, text)| json!({ "path": path, "sha": digest(text, 40), "type": kind }))
                .collect()
        };
        match path {
            ["commits"] => Some(json!([{ "sha": self.head() }])),
            ["git", "trees", _] => Some(json!({ "tree": entries("", "blob") })),
            ["contents", path @ ..] => match self.files.get(&path.join("/")) {
                Some(text) => {
                    Some(json!({ "content": STANDARD.encode(text), "encoding": "base64" }))
                }
                None => Some(entries(&format!("{}/", path.join("/")), "file"))
                    .filter(|found| !found.is_empty())
                    .map(Value::from),
            },
            _ => None,
        }
    }
}
