//! Checks a whole responses.json without GitHub, and reports every problem at once.

mod details;
mod entry;
mod fields;
mod json;
mod links;
mod wording;

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use self::fields::{Fields, same_word};
use self::json::Json;
pub use self::links::Subject;
use super::entry::Entry;
use super::report::{Report, quoted};
use crate::error::{Error, Result};
use crate::text;

pub const PROTOCOL: &str = "ACTION_ACCOUNTABILITY";
pub const MAX_FILE_BYTES: usize = 5 * 1024 * 1024;
pub const MAX_ENTRIES: usize = 2_000;

const SHAPE: &str = "A responses.json is an object with one entry for each comment answered: \
    {\"response_protocol\": \"ACTION_ACCOUNTABILITY\", \"responses\": [{\"comment_id\": \"123\", \
    \"category\": \"ROUTINE\", \"response\": \"ACKNOWLEDGED\", \"tracking_reason\": \"…\", \
    \"reply_text\": \"…\"}]}. GET /repos/{owner}/{repo}/pulls/{n}/responses gives one to fill in, \
    and GET /responses/schema.json describes it.";

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Checked {
    /// In the file's order. Empty unless the report passes.
    pub entries: Vec<Entry>,
    pub report: Report,
}

/// Fails only if the bytes are too many or are not JSON; every other problem is in the report.
pub fn check(bytes: &[u8], mut subject: Subject) -> Result<Checked> {
    if bytes.len() > MAX_FILE_BYTES {
        return Err(Error::TooLarge(
            "A responses.json holds 5 MB. Post it in parts; they add up.".into(),
        ));
    }
    let text = text::decode(bytes)?;
    let json = json::parse(&text)?;
    let mut report = Report::default();
    let mut entries = Vec::new();
    match Fields::of(&json, String::new()) {
        Some(file) => {
            check_protocol(&file, &mut report);
            subject.check_pr(&file, &mut report);
            let listed = entry_list(&file, &mut report)?;
            entries = read_entries(&file.at("responses"), listed, &mut subject, &mut report);
        }
        None => report.error("", format!("The file is {}. {SHAPE}", json.kind())),
    }
    if !report.passes() {
        entries.clear();
    }
    Ok(Checked { entries, report })
}

fn check_protocol(file: &Fields<'_>, report: &mut Report) {
    let pointer = file.at("response_protocol");
    if !file.has("response_protocol") {
        return report.warn(pointer, format!("Add \"response_protocol\": \"{PROTOCOL}\"."));
    }
    if let Some(other) =
        file.text("response_protocol", report).filter(|name| !same_word(name, PROTOCOL))
    {
        report
            .error(pointer, format!("{} is another protocol. Use \"{PROTOCOL}\".", quoted(&other)));
    }
}

fn entry_list<'a>(file: &Fields<'a>, report: &mut Report) -> Result<&'a [Json<'a>]> {
    let pointer = file.at("responses");
    match file.get("responses", report) {
        Some(Json::List(entries)) if entries.len() > MAX_ENTRIES => {
            return Err(Error::TooLarge(format!(
                "The file has {} entries, and one holds {MAX_ENTRIES}. Post it in parts; they add up.",
                entries.len()
            )));
        }
        Some(Json::List(entries)) if entries.is_empty() => {
            report.warn(pointer, "`responses` is empty, so the file answers nothing.");
        }
        Some(Json::List(entries)) => {
            if !entries.iter().any(resembles_entry) {
                report.error(
                    pointer,
                    format!("No entry has a `comment_id` or a `response`. {SHAPE}"),
                );
            }
            return Ok(entries);
        }
        Some(other) => {
            report.error(pointer, format!("`responses` is {}, not an array. {SHAPE}", other.kind()))
        }
        None => report.error(pointer, format!("`responses` is missing. {SHAPE}")),
    }
    Ok(&[])
}

fn resembles_entry(json: &Json<'_>) -> bool {
    Fields::of(json, String::new())
        .is_some_and(|entry| entry.has("comment_id") || entry.has("response"))
}

fn read_entries(
    list_pointer: &str,
    listed: &[Json<'_>],
    subject: &mut Subject,
    report: &mut Report,
) -> Vec<Entry> {
    let mut first_index = HashMap::new();
    let mut entries = Vec::new();
    for (index, json) in listed.iter().enumerate() {
        let pointer = format!("{list_pointer}/{index}");
        let Some(fields) = Fields::of(json, pointer.clone()) else {
            report.error(pointer, format!("An entry must be an object, not {}.", json.kind()));
            continue;
        };
        let linked = subject.check_url(&fields, report);
        let id = entry::comment_id(&fields, linked, report);
        if let Some(id) = id {
            let first = *first_index.entry(id).or_insert(index);
            if first != index {
                let message = format!(
                    "{list_pointer}/{first} already answers {id}. Keep one entry for a comment, \
                     with an item in `issues` for each of its findings."
                );
                report.error(fields.at("comment_id"), message);
            }
        }
        entries.extend(entry::read(&fields, id, report));
    }
    entries
}

#[cfg(test)]
mod tests;
