//! Checks a whole responses.json without GitHub, and reports every problem at once.

mod details;
mod entry;
mod fields;
mod json;
mod links;
mod wording;

use std::cell::RefCell;
use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use self::fields::{Fields, same_word};
use self::json::JsonNode;
pub use self::links::TargetPull;
use super::entry::ResponseEntry;
use super::report::{Problems, quoted};
use crate::error::{Error, Result};
use crate::ids::CommentId;
use crate::text;

pub const PROTOCOL: &str = "ACTION_ACCOUNTABILITY";
pub const MAX_FILE_BYTES: usize = 5 * 1024 * 1024;
pub const MAX_ENTRIES: usize = 2_000;

const SHAPE: &str = "A responses.json is an object with one entry for each finding answered: \
    {\"response_protocol\": \"ACTION_ACCOUNTABILITY\", \"responses\": [{\"ref\": \"0a1b2c3d\", \
    \"response\": \"NOT_DONE\", \"reason\": \"…\"}]}. The prompt has each `ref`.";

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Checked {
    /// In the file's order. Empty unless the report passes.
    pub entries: Vec<ResponseEntry>,
    pub report: Problems,
    /// The reviewers to ask for another look, once the entries are posted.
    #[serde(default)]
    pub ask: Vec<String>,
}

/// Fails only if the bytes are too many or are not JSON; every other problem is in the report.
pub fn check(bytes: &[u8], mut subject: TargetPull) -> Result<Checked> {
    if bytes.len() > MAX_FILE_BYTES {
        return Err(Error::TooLarge(
            "A responses.json holds 5 MB. Post it in parts; they add up.".into(),
        ));
    }
    let text = text::decode(bytes)?;
    let json = json::parse(&text)?;
    let report = RefCell::<Problems>::default();
    let mut entries = Vec::new();
    match Fields::of(&json, String::new(), &report) {
        Some(file) => {
            check_protocol(&file);
            subject.check_pr(&file);
            entries = read_entries(&file, entry_list(&file)?, &mut subject);
        }
        None => report.borrow_mut().error("", format!("The file is {}. {SHAPE}", json.kind())),
    }
    let report = report.into_inner();
    if !report.passes() {
        entries.clear();
    }
    Ok(Checked { entries, report, ask: Vec::new() })
}

fn check_protocol(file: &Fields<'_>) {
    let name = "response_protocol";
    if !file.has(name) {
        file.warn(name, format!("Add \"{name}\": \"{PROTOCOL}\"."));
    } else if let Some(other) = file.text(name).filter(|it| !same_word(it, PROTOCOL)) {
        file.error(name, format!("{} is another protocol. Use \"{PROTOCOL}\".", quoted(&other)));
    }
}

fn entry_list<'a>(file: &Fields<'a>) -> Result<&'a [JsonNode<'a>]> {
    let name = "responses";
    let resembles_entry =
        |json| file.nested(name, json).is_some_and(|it| it.has("comment_id") || it.has("response"));
    match file.get(name) {
        Some(JsonNode::List(entries)) if entries.len() > MAX_ENTRIES => {
            return Err(Error::TooLarge(format!(
                "The file has {} entries, and one holds {MAX_ENTRIES}. Post it in parts; they add up.",
                entries.len()
            )));
        }
        Some(JsonNode::List(entries)) if entries.is_empty() => {
            file.warn(name, "`responses` is empty, so the file answers nothing.");
        }
        Some(JsonNode::List(entries)) => {
            if !entries.iter().any(resembles_entry) {
                file.error(name, format!("No entry has a `comment_id` or a `response`. {SHAPE}"));
            }
            return Ok(entries);
        }
        Some(it) => file.error(name, format!("`{name}` is {}, not an array. {SHAPE}", it.kind())),
        None => file.error(name, format!("`{name}` is missing. {SHAPE}")),
    }
    Ok(&[])
}

fn read_entries<'a>(
    file: &Fields<'a>,
    listed: &'a [JsonNode<'a>],
    subject: &mut TargetPull,
) -> Vec<ResponseEntry> {
    let mut first_index = HashMap::new();
    let shared = details::shared(file);
    let mut entries = Vec::new();
    for (index, json) in listed.iter().enumerate() {
        let path = format!("responses/{index}");
        let Some(fields) = file.nested(&path, json) else {
            file.error(&path, format!("An entry must be an object, not {}.", json.kind()));
            continue;
        };
        let (reference, linked) =
            (fields.text("ref").map(|it| it.to_ascii_lowercase()), subject.check_url(&fields));
        // The id of an entry with a `ref` is known only with the pull request.
        let id = if reference.is_some() {
            Some(CommentId::default())
        } else {
            entry::comment_id(&fields, linked)
        };
        if let Some(name) = reference.clone().or(id.map(|id| id.to_string())) {
            let first = *first_index.entry(name.clone()).or_insert(index);
            if first != index {
                let message = format!(
                    "{}/{first} already answers {}. Keep one entry for a `ref`, or for a `comment_id` \
                     with an item in `issues` for each of its findings.",
                    file.at("responses"),
                    quoted(&name),
                );
                fields.error(if reference.is_some() { "ref" } else { "comment_id" }, message);
            }
        }
        entries.extend(
            entry::read(&fields, id, &shared).map(|entry| ResponseEntry { reference, ..entry }),
        );
    }
    entries
}

#[cfg(test)]
mod tests;
