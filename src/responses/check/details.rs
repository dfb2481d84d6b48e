//! The rules for what must back each response. They apply to an entry, or to each of its issues.

use super::fields::{Fields, text_of};
use super::json::JsonNode;
use super::wording::{self, Promise};
use crate::responses::entry::Details;
use crate::responses::paths;
use crate::responses::report::quoted;
use crate::review::ResponseType;

const MAX_PATH_CHARS: usize = 1_000;
const MAX_BEAD_BYTES: usize = 200;

/// What the file says once for all its FIXED entries.
pub fn shared(file: &Fields<'_>) -> Details {
    Details {
        commit: commit(file, true),
        verification: file.prose("verification"),
        ..Details::default()
    }
}

/// Reads the details, and holds them to the rules of `response`, if there is one.
pub fn read(fields: &Fields<'_>, response: Option<ResponseType>, shared: &Details) -> Details {
    let mut details = Details {
        action_taken: fields.prose("action_taken"),
        files_modified: path_list(fields, "files_modified"),
        tests_added: path_list(fields, "tests_added"),
        commit: commit(fields, response == Some(ResponseType::Fixed)),
        verification: fields.prose("verification"),
        reason: fields.prose("reason").or(fields.prose("explanation")),
        bead_id: bead(fields, response == Some(ResponseType::Deferred)),
    };
    match response {
        Some(ResponseType::Fixed) => {
            details.action_taken = details.action_taken.or_else(|| details.reason.take());
            details.commit = details.commit.or(shared.commit.clone());
            details.verification = details.verification.or(shared.verification.clone());
            if details.commit.is_none() {
                fields.require("commit", "FIXED needs it: push the fix, and give what `git rev-parse --short HEAD` prints.");
            }
            if details.verification.is_none() {
                fields.require("verification", "FIXED needs it: say how you know that the fix works.");
            }
        }
        Some(ResponseType::Deferred) => fields.require(
            "bead_id",
            "DEFERRED needs it: create a bead or an issue first and give its id (\"app-4xz\", \"#123\"), or \
             answer NOT_DONE with the reason.",
        ),
        _ => {}
    }
    // The protocol itself suggests stock phrases as an `explanation`.
    let needs_a_reason = matches!(
        response,
        Some(ResponseType::NotDone | ResponseType::Deferred | ResponseType::Fixed)
    );
    let own_words = if fields.has("tracking_reason") {
        details.reason.as_ref()
    } else {
        details.reason.as_ref().or(details.words())
    };
    if needs_a_reason && own_words.is_some_and(|it| wording::is_generic(it)) {
        fields.warn(
            "reason",
            "`reason` is generic. Say what you changed, or give the technical reason.",
        );
    }
    details
}

/// Reports the promises in the named fields. Not for an answer with a bead, which may make them.
pub fn check_promises(fields: &Fields<'_>, names: &[&str], names_commit: bool) {
    for name in names {
        let Some(text) = fields.peek(name) else { continue };
        match wording::promise(&text, names_commit) {
            Some(Promise::Plain(phrase)) => fields.error(
                name,
                format!(
                    "\"{phrase}\" promises work that nothing tracks. Do it now (FIXED), give a \
                     `bead_id` (DEFERRED), or decline it without the promise (NOT_DONE)."
                ),
            ),
            Some(Promise::Possible(phrase)) => fields.warn(
                name,
                format!("\"{phrase}\" may read as a promise. If it is one, give a `bead_id`."),
            ),
            None => {}
        }
    }
}

fn commit(fields: &Fields<'_>, is_needed: bool) -> Option<String> {
    let commit = fields.text("commit")?.trim_matches('`').to_ascii_lowercase();
    if !(6..=40).contains(&commit.len()) || !commit.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        let message = format!(
            "{} is not a commit. Give one hash of 6 to 40 hex digits, as `git rev-parse --short HEAD` prints.",
            quoted(&commit)
        );
        if is_needed {
            fields.error("commit", message)
        } else {
            fields.warn("commit", message)
        }
        return None;
    }
    if !(7..=8).contains(&commit.len()) {
        fields.warn(
            "commit",
            format!("`commit` has {} digits; the protocol asks for 7 or 8.", commit.len()),
        );
    }
    Some(commit)
}

fn bead(fields: &Fields<'_>, is_needed: bool) -> Option<String> {
    let bead = fields.text("bead_id")?;
    let placeholders = ["n/a", "na", "none", "null", "tbd", "todo", "pending"];
    let is_placeholder = placeholders.iter().any(|word| bead.eq_ignore_ascii_case(word))
        || !bead.contains(char::is_alphanumeric);
    if is_placeholder && !is_needed {
        return None;
    }
    if is_placeholder || bead.len() > MAX_BEAD_BYTES {
        let message =
            format!("{} is not a bead. Give a real id (\"app-4xz\", \"#123\").", quoted(&bead));
        fields.error("bead_id", message);
        return None;
    }
    Some(bead)
}

/// An array of paths, or a single one.
fn path_list(fields: &Fields<'_>, name: &str) -> Vec<String> {
    match fields.get(name) {
        None => Vec::new(),
        Some(JsonNode::List(items)) => {
            let items = items.iter().enumerate();
            items
                .filter_map(|(index, item)| path(fields, &format!("{name}/{index}"), item))
                .collect()
        }
        Some(single) => path(fields, name, single).into_iter().collect(),
    }
}

pub fn path(fields: &Fields<'_>, name: &str, json: &JsonNode<'_>) -> Option<String> {
    let written = text_of(json).filter(|text| (1..=MAX_PATH_CHARS).contains(&text.chars().count()));
    let problem = match written.as_deref().map(|text| (text, paths::normalize(text))) {
        Some((_, Ok(path))) => return Some(path),
        Some((text, Err(fault))) => format!("{} {fault}.", quoted(text)),
        None => format!("A path is a string of 1 to {MAX_PATH_CHARS} characters."),
    };
    fields
        .error(name, format!("{problem} Write it from the repository's root, as \"src/a.rs:10\"."));
    None
}
