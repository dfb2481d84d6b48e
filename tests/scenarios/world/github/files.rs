//! The in-memory GitHub's answers about the default branch, which has a single commit.

use std::collections::BTreeMap;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use concierge::ports::Request;
use concierge::text::digest;
use serde_json::{Value, json};

use super::GitHub;

impl GitHub {
    /// Changes whenever a file does.
    pub fn head(&self) -> String {
        digest(format!("{:?}", self.files), 40)
    }

    pub(super) fn about_files(&self, request: &Request, path: &[&str]) -> Option<Value> {
        match path {
            ["commits"] => Some(json!([{ "sha": self.head() }])),
            ["git", "trees", _] => {
                let is_recursive = request.query("recursive").is_some();
                let tree =
                    self.entries(["blob", "tree"], |folder| is_recursive || folder.is_empty());
                Some(json!({ "tree": tree, "truncated": false }))
            }
            ["contents", path @ ..] => match self.files.get(&path.join("/")) {
                Some(text) => {
                    Some(json!({ "content": STANDARD.encode(text), "encoding": "base64" }))
                }
                None => Some(self.entries(["file", "dir"], |folder| folder == path.join("/")))
                    .filter(|found| !found.is_empty())
                    .map(Value::from),
            },
            _ => None,
        }
    }

    /// The files and folders in each folder that `is_wanted`, with those words for their types.
    fn entries(&self, [file, folder]: [&str; 2], is_wanted: impl Fn(&str) -> bool) -> Vec<Value> {
        let mut entries = BTreeMap::new();
        for (path, text) in &self.files {
            entries.insert(path.as_str(), (file, text.as_str()));
            entries.extend(path.match_indices('/').map(|(at, _)| (&path[..at], (folder, ""))));
        }
        entries.retain(|path, _| is_wanted(path.rsplit_once('/').map_or("", |(folder, _)| folder)));
        let entry = |(path, (kind, text)): (&str, (&str, &str))| json!({ "path": path, "sha": digest(text, 40), "type": kind, "size": text.len() });
        entries.into_iter().map(entry).collect()
    }
}
