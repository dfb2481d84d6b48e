//! Posting responses: what is written, how often, and what survives.

mod durability;
pub mod pull;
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
