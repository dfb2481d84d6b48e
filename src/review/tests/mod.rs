//! Tests through the module's door: saved JSON in, findings and prompts out.

mod answers;
mod layouts;
mod prompt;
mod properties;
mod reviewers;
mod saved;
mod status;
mod structure;

use serde_json::{Value, json};

use super::*;
use crate::github::issues::User;
use crate::github::pulls::PullData;

const RABBIT: &str = "coderabbitai[bot]";
const BOT: &str = "concierge[bot]";

macro_rules! fixture {
    ($name:literal) => {
        include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/review/", $name))
    };
}
use fixture;

const LAYOUTS: [&str; 6] = [
    fixture!("merged.md"),
    fixture!("grouped.md"),
    fixture!("cards.md"),
    fixture!("colon-counts.md"),
    fixture!("icons.md"),
    fixture!("follow-up.md"),
];

/// A review or an issue comment.
fn said(id: u64, login: &str, body: &str) -> Value {
    json!({"id": id, "user": {"login": login}, "body": body})
}

fn with(mut object: Value, more: Value) -> Value {
    object.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    object
}

fn inline(id: u64, login: &str, body: &str) -> Value {
    with(said(id, login, body), json!({"path": "src/a.rs", "line": 7, "original_line": 7}))
}

fn reply(id: u64, to: u64, login: &str, body: &str) -> Value {
    with(inline(id, login, body), json!({"in_reply_to_id": to}))
}

/// A section of findings in `src/a.rs`, each as its lines and its text.
fn section(name: &str, findings: &[(&str, &str)]) -> String {
    let count = findings.len();
    let findings: Vec<_> = findings.iter().map(|(at, text)| format!("`{at}`: {text}")).collect();
    format!(
        "<details>\n<summary>{name} ({count})</summary><blockquote>\n\n\
         <details>\n<summary>src/a.rs ({count})</summary><blockquote>\n\n{}\n\n\
         </blockquote></details>\n\n</blockquote></details>\n",
        findings.join("\n\n---\n\n")
    )
}

fn data(saved: &Value) -> PullData {
    read_saved(saved.to_string().as_bytes()).unwrap()
}

fn us() -> Us {
    Us::new([BOT.into()])
}

fn found(saved: &Value) -> Findings {
    findings(&data(saved), &us())
}

fn in_review(body: &str) -> Findings {
    found(&json!({"reviews": [said(1, RABBIT, body)]}))
}

fn prompt(saved: &Value, query: &str) -> String {
    ReviewReport::new(&data(saved), &us(), &PromptQuery::parse(query).unwrap()).prompt()
}

/// Each finding on one line.
fn outline(findings: &Findings) -> Vec<String> {
    let line = |it: &Finding| {
        let lines = it.lines.map(|lines| lines.to_string()).unwrap_or_default();
        let severity = it.severity.map_or("-", Into::into);
        format!("{:?} {:?} {}:{lines} {severity} {}", it.kind, it.section, it.file, it.title)
    };
    findings.all.iter().map(line).collect()
}

fn xml_block(prompt: &str) -> &str {
    let start = prompt.find("<review_comments>").unwrap();
    let end = prompt.find("</review_comments>").unwrap();
    &prompt[start..end + "</review_comments>".len()]
}
