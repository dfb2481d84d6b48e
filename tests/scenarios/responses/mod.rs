//! Posting responses: what is written, how often, and what survives.

mod branch;
mod durability;
mod own_token;
mod people;
pub mod pull;
mod ready;
mod short;
mod simulation;
mod summary;
mod threads;

use serde_json::{Value, json};

/// An entry whose reply and row both say `words`.
pub fn declined(id: u64, words: &str) -> Value {
    json!({
        "comment_id": id.to_string(), "category": "ROUTINE", "response": "NOT_DONE",
        "reason": "The name is public", "tracking_reason": format!("The name is public. {words}"),
        "reply_text": words,
    })
}

pub fn skipped(id: u64) -> Value {
    let mut entry = declined(id, "Nothing to do.");
    entry["response"] = "SKIPPED".into();
    entry
}

/// A section of a CodeRabbit review, with a finding in `src/a.rs` for each title.
fn section(name: &str, titles: &[impl AsRef<str>]) -> String {
    let count = titles.len();
    let findings: Vec<_> = (1..)
        .zip(titles)
        .map(|(n, title)| format!("`{n}0-{n}2`: **{}**\n\nIt is unclear.\n", title.as_ref()))
        .collect();
    format!(
        "<details>\n<summary>{name} ({count})</summary><blockquote>\n\n<details>\n\
         <summary>src/a.rs ({count})</summary><blockquote>\n\n{}\n</blockquote></details>\n\n</blockquote></details>",
        findings.join("\n---\n\n")
    )
}

fn statuses(job: &Value) -> Vec<&str> {
    job["entries"]
        .as_array()
        .unwrap()
        .iter()
        .map(|entry| entry["status"].as_str().unwrap())
        .collect()
}

/// Each comment without its marker.
fn visible(bodies: Vec<String>) -> Vec<String> {
    bodies
        .iter()
        .map(|body| body.rsplit_once("\n\n<!-- concierge:").unwrap().0.to_owned())
        .collect()
}
