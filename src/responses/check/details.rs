//! The rules for what must back each response. They apply to an entry, or to each of its issues.

use super::fields::{Fields, text_of};
use super::json::Json;
use super::wording::{self, Promise};
use crate::responses::entry::Details;
use crate::responses::paths;
use crate::responses::report::{Report, quoted};
use crate::review::Response;

const MAX_PATH_CHARS: usize = 1_000;
const MAX_BEAD_BYTES: usize = 200;

const FIXED_NEEDS: [(&str, &str); 4] = [
    ("action_taken", "FIXED needs it: say what you changed."),
    ("files_modified", "FIXED needs it: list the files you changed, as [\"src/a.rs:10\"]."),
    ("commit", "FIXED needs it: push the fix, and give what `git rev-parse --short HEAD` prints."),
    ("verification", "FIXED needs it: say how you know that the fix works."),
];

/// Reads the details, and holds them to the rules of `response`, if there is one.
pub fn read(fields: &Fields<'_>, response: Option<Response>, report: &mut Report) -> Details {
    let details = Details {
        action_taken: fields.prose("action_taken", report),
        files_modified: path_list(fields, "files_modified", report),
        tests_added: path_list(fields, "tests_added", report),
        commit: commit(fields, response == Some(Response::Fixed), report),
        verification: fields.prose("verification", report),
        reason: fields.prose("reason", report).or(fields.prose("explanation", report)),
        bead_id: bead(fields, response == Some(Response::Deferred), report),
    };
    if let Some(response) = response {
        require(fields, response, &details, report);
    }
    details
}

fn require(fields: &Fields<'_>, response: Response, details: &Details, report: &mut Report) {
    let reason_field = match response {
        Response::Fixed => {
            for (name, advice) in FIXED_NEEDS {
                fields.require(name, advice, report);
            }
            return;
        }
        Response::Deferred => {
            let advice = "DEFERRED needs it: create a bead or an issue first and give its id \
                          (\"app-4xz\", \"#123\"), or answer NOT_DONE with the reason.";
            fields.require("bead_id", advice, report);
            "reason"
        }
        Response::NotDone => "reason",
        Response::Acknowledged => "explanation",
        Response::Skipped | Response::AlreadyImplemented => return,
    };
    match &details.reason {
        None => report.warn(
            fields.at(reason_field),
            format!(
                "{} has no `{reason_field}`, so `tracking_reason` stands in for it.",
                response.as_str()
            ),
        ),
        // The protocol itself suggests stock phrases as an `explanation`.
        Some(reason) if response != Response::Acknowledged && wording::is_generic(reason) => {
            report.warn(fields.at(reason_field), "`reason` is generic. Give the technical reason.");
        }
        Some(_) => {}
    }
}

/// Reports the promises in the named fields. Not for an answer with a bead, which may make them.
pub fn check_promises(
    fields: &Fields<'_>,
    names: &[&str],
    names_commit: bool,
    report: &mut Report,
) {
    for name in names {
        let Some(text) = fields.text(name, &mut Report::default()) else { continue };
        match wording::promise(&text, names_commit) {
            Some(Promise::Plain(phrase)) => report.error(
                fields.at(name),
                format!(
                    "\"{phrase}\" promises work that nothing tracks. Do it now (FIXED), give a \
                     `bead_id` (DEFERRED), or decline it without the promise (NOT_DONE)."
                ),
            ),
            Some(Promise::Possible(phrase)) => report.warn(
                fields.at(name),
                format!("\"{phrase}\" may read as a promise. If it is one, give a `bead_id`."),
            ),
            None => {}
        }
    }
}

fn commit(fields: &Fields<'_>, is_needed: bool, report: &mut Report) -> Option<String> {
    let commit = fields.text("commit", report)?.trim_matches('`').to_ascii_lowercase();
    let pointer = fields.at("commit");
    if !(6..=40).contains(&commit.len()) || !commit.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        let message = format!(
            "{} is not a commit. Give one hash of 6 to 40 hex digits, as `git rev-parse --short HEAD` prints.",
            quoted(&commit)
        );
        if is_needed {
            report.error(pointer, message)
        } else {
            report.warn(pointer, message)
        }
        return None;
    }
    if !(7..=8).contains(&commit.len()) {
        report.warn(
            pointer,
            format!("`commit` has {} digits; the protocol asks for 7 or 8.", commit.len()),
        );
    }
    Some(commit)
}

fn bead(fields: &Fields<'_>, is_needed: bool, report: &mut Report) -> Option<String> {
    let bead = fields.text("bead_id", report)?;
    let placeholders = ["n/a", "na", "none", "null", "tbd", "todo", "pending"];
    let is_placeholder = placeholders.iter().any(|word| bead.eq_ignore_ascii_case(word))
        || !bead.contains(char::is_alphanumeric);
    if is_placeholder && !is_needed {
        return None;
    }
    if is_placeholder || bead.len() > MAX_BEAD_BYTES {
        let message =
            format!("{} is not a bead. Give a real id (\"app-4xz\", \"#123\").", quoted(&bead));
        report.error(fields.at("bead_id"), message);
        return None;
    }
    Some(bead)
}

/// An array of paths, or a single one.
fn path_list(fields: &Fields<'_>, name: &str, report: &mut Report) -> Vec<String> {
    let pointer = fields.at(name);
    match fields.get(name, report) {
        None => Vec::new(),
        Some(Json::List(items)) => {
            let items = items.iter().enumerate();
            items
                .filter_map(|(index, item)| path(item, format!("{pointer}/{index}"), report))
                .collect()
        }
        Some(single) => path(single, pointer, report).into_iter().collect(),
    }
}

pub fn path(json: &Json<'_>, pointer: String, report: &mut Report) -> Option<String> {
    let written = text_of(json).filter(|text| (1..=MAX_PATH_CHARS).contains(&text.chars().count()));
    let problem = match written.as_deref().map(|text| (text, paths::normalize(text))) {
        Some((_, Ok(path))) => return Some(path),
        Some((text, Err(fault))) => format!("{} {fault}.", quoted(text)),
        None => format!("A path is a string of 1 to {MAX_PATH_CHARS} characters."),
    };
    report.error(
        pointer,
        format!("{problem} Write it from the repository's root, as \"src/a.rs:10\"."),
    );
    None
}
