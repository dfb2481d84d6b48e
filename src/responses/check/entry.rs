//! Checks one entry and its issues.

use std::collections::HashSet;

use strum::IntoEnumIterator;

use super::details::{self, check_promises};
use super::fields::{Fields, same_word, text_of};
use super::json::JsonNode;
use super::wording;
use crate::ids::CommentId;
use crate::responses::entry::{Details, EntryCategory, EntryIssue, ResponseEntry};
use crate::responses::paths;
use crate::responses::report::quoted;
use crate::review::{FindingSeverity, FindingType, Lines, ResponseType};

const MAX_ISSUES: usize = 1_000;
const MAX_KEY_BYTES: usize = 100;

const DETAIL_PROSE: [&str; 4] = ["action_taken", "verification", "reason", "explanation"];

/// The id that the entry answers; `linked` is the one in its `html_url`.
pub fn comment_id(fields: &Fields<'_>, linked: Option<CommentId>) -> Option<CommentId> {
    let advice = match linked {
        Some(id) => format!("Its `html_url` points at \"{id}\"."),
        None => {
            "Give the finding's `ref`, or the id of its comment as a string of digits.".to_owned()
        }
    };
    fields.require("comment_id", &advice);
    let value = fields.get("comment_id")?;
    let written = text_of(value);
    let Some(id) = written.as_ref().and_then(|text| text.trim_start_matches('#').parse().ok())
    else {
        let found = written.map_or_else(|| "This".to_owned(), |text| quoted(&text));
        fields.error(
            "comment_id",
            format!("{found} is not a comment's id, such as \"2000000001\". {advice}"),
        );
        return None;
    };
    if matches!(value, JsonNode::Whole(_)) {
        fields.warn(
            "comment_id",
            format!("Write the id as a string, \"{id}\": JavaScript rounds large numbers."),
        );
    }
    if let Some(linked) = linked.filter(|&linked| linked != id) {
        let message = format!("This points at comment {linked}, but the answer goes to {id}.");
        fields.warn("html_url", message);
    }
    Some(id)
}

/// Reports every problem; the entry is whole only if there was no error.
pub fn read(
    fields: &Fields<'_>,
    comment_id: Option<CommentId>,
    shared: &Details,
) -> Option<ResponseEntry> {
    let category = category(fields);
    let listed = issue_list(fields);
    let stated = if listed.is_empty() || fields.has("response") { response(fields) } else { None };
    let own = details::read(fields, if listed.is_empty() { stated } else { None }, shared);
    let issues = read_issues(fields, listed, own.bead_id.is_some(), shared);
    // An entry is FIXED only if all its issues are.
    let response = stated
        .or(issues.iter().map(|(_, it)| it.response).min_by_key(|it| (it.is_quiet(), it.is_fix())));
    let words =
        issues.iter().map(|(_, issue)| &issue.details).chain([&own]).filter_map(Details::words);
    let tracking_reason = tracking_reason(fields, response, words.map(String::as_str).collect());
    check_total(fields, listed.len());
    check_top_level(fields, category, stated, &issues);

    let all_details = || issues.iter().map(|(_, issue)| &issue.details).chain([&own]);
    if all_details().all(|details| details.bead_id.is_none()) {
        let names_commit = all_details().any(|details| details.commit.is_some());
        check_promises(fields, &["tracking_reason", "reply_text"], names_commit);
        if listed.is_empty() {
            check_promises(fields, &DETAIL_PROSE, names_commit);
        }
    }

    Some(ResponseEntry {
        comment_id: comment_id?,
        category,
        response: response?,
        tracking_reason: tracking_reason?,
        reply_text: fields.prose("reply_text"),
        details: if listed.is_empty() {
            own
        } else {
            Details { bead_id: own.bead_id, ..Details::default() }
        },
        issues: issues.into_iter().map(|(_, issue)| issue).collect(),
        // One that was mangled is as good as none.
        revision: fields.peek("revision").and_then(|written| written.try_into().ok()),
        reference: None,
    })
}

fn category(fields: &Fields<'_>) -> Option<EntryCategory> {
    if fields.peek("category").is_some_and(|written| same_word(&written, "STYLE")) {
        fields.warn("category", "STYLE is read as ROUTINE.");
        return Some(EntryCategory::Routine);
    }
    fields.get("category")?;
    if let Some(nearest) = fields.peek("category").and_then(|written| nearest_category(&written)) {
        return Some(nearest);
    }
    fields.choice("category", "Use CRITICAL, BLOCKING, IMPORTANT or ROUTINE.")
}

/// The protocol's category for a severity or a type, which are the prompt's own words.
fn nearest_category(written: &str) -> Option<EntryCategory> {
    let severity = FindingSeverity::parse(written);
    let kind = FindingType::iter().find(|&kind| same_word(written, kind.into()));
    (severity.is_some() || kind.is_some())
        .then(|| EntryCategory::of(severity, kind.unwrap_or_default()))
}

fn response(fields: &Fields<'_>) -> Option<ResponseType> {
    let advice =
        "Use FIXED, DEFERRED, ACKNOWLEDGED, NOT_DONE, SKIPPED, ALREADY_IMPLEMENTED or ACCEPTED.";
    fields.choice("response", advice)
}

/// `words` are the entry's other reasons, which stand in for it.
fn tracking_reason(
    fields: &Fields<'_>,
    response: Option<ResponseType>,
    mut words: Vec<&str>,
) -> Option<String> {
    let advice = "Say what you decided and why.";
    if fields.has("tracking_reason") {
        let reason = fields.prose("tracking_reason")?;
        if wording::is_generic(&reason) {
            fields.warn("tracking_reason", format!("`tracking_reason` is generic. {advice}"));
        }
        return Some(reason);
    }
    if words.is_empty() && response.is_some_and(ResponseType::is_quiet) {
        return Some("It asks for no change.".into());
    }
    if words.is_empty() {
        fields.require(
            if fields.mentions("tracking_reason") { "tracking_reason" } else { "reason" },
            advice,
        );
    }
    words.dedup();
    Some(words.join(" "))
}

fn issue_list<'a>(fields: &Fields<'a>) -> &'a [JsonNode<'a>] {
    let problem = match fields.get("issues") {
        None => return &[],
        Some(JsonNode::List(issues)) if issues.len() <= MAX_ISSUES => return issues,
        Some(JsonNode::List(_)) => {
            format!("An entry holds {MAX_ISSUES} issues. Post the rest in another file.")
        }
        Some(other) => format!("`issues` must be an array of objects, not {}.", other.kind()),
    };
    fields.error("issues", problem);
    &[]
}

fn read_issues<'a>(
    entry: &Fields<'a>,
    listed: &'a [JsonNode<'a>],
    entry_has_bead: bool,
    shared: &Details,
) -> Vec<(Option<EntryCategory>, EntryIssue)> {
    let (mut numbers, mut keys) = (HashSet::new(), HashSet::new());
    let mut issues = Vec::new();
    for (index, json) in listed.iter().enumerate() {
        let path = format!("issues/{index}");
        let Some(fields) = entry.nested(&path, json) else {
            entry.error(&path, format!("An issue must be an object, not {}.", json.kind()));
            continue;
        };
        if let Some(number) = fields.count("number").filter(|&number| !numbers.insert(number)) {
            fields.error(
                "number",
                format!("An earlier issue is also number {number}. Number them 1, 2, 3."),
            );
        }
        let category = category(&fields);
        let Some(issue) = read_issue(&fields, entry_has_bead, shared) else { continue };
        if let Some(key) = issue.key.as_ref().filter(|&key| !keys.insert(key.clone())) {
            fields.warn("key", format!("An earlier issue also answers {}. Keep one.", quoted(key)));
        }
        issues.push((category, issue));
    }
    issues
}

fn read_issue(fields: &Fields<'_>, entry_has_bead: bool, shared: &Details) -> Option<EntryIssue> {
    let response = response(fields);
    if response == Some(ResponseType::Accepted) {
        fields.error("response", "ACCEPTED is for a thread, and not for an issue.");
    }
    let details = details::read(fields, response, shared);
    if details.bead_id.is_none() && !entry_has_bead {
        check_promises(fields, &DETAIL_PROSE, details.commit.is_some());
    }
    let key = fields.text("key").map(|key| key.to_ascii_lowercase());
    if key.as_ref().is_some_and(|key| key.len() > MAX_KEY_BYTES) {
        fields.error("key", "This is too long for a `key`. Copy the finding's from the prompt.");
    }
    let path = fields.get("file").and_then(|file| details::path(fields, "file", file));
    let file = path.as_deref().map(paths::without_lines);
    let lines_in_path =
        path.as_deref().zip(file).and_then(|(path, file)| path[file.len()..].get(1..));
    Some(EntryIssue {
        key,
        file: file.map(str::to_owned),
        lines: lines(fields).or_else(|| Lines::parse(lines_in_path?)),
        description: fields.prose("description"),
        response: response?,
        details,
    })
}

fn lines(fields: &Fields<'_>) -> Option<Lines> {
    let name = if fields.has("line") { "line" } else { "lines" };
    let lines = text_of(fields.get(name)?).and_then(|text| Lines::parse(&text));
    if lines.is_none() {
        fields.warn(name, format!("`{name}` is ignored. Write it as \"7\" or \"4-7\"."));
    }
    lines
}

fn check_total(entry: &Fields<'_>, listed: usize) {
    let analysis = entry.get("analysis").and_then(|json| entry.nested("analysis", json));
    let holder = analysis.as_ref().filter(|analysis| analysis.has("total_issues")).unwrap_or(entry);
    let Some(total) = holder.count("total_issues") else { return };
    let counts = format!("`total_issues` is {total}, but `issues` lists {listed}.");
    if listed as u64 > total {
        holder.error("total_issues", format!("{counts} Set it to {listed}."));
    } else if (listed.max(1) as u64) < total {
        holder.warn("total_issues", format!("{counts} The others stay unanswered."));
    }
}

fn check_top_level(
    entry: &Fields<'_>,
    category: Option<EntryCategory>,
    response: Option<ResponseType>,
    issues: &[(Option<EntryCategory>, EntryIssue)],
) {
    let highest = issues.iter().filter_map(|(category, _)| *category).max();
    if let Some(highest) = highest.filter(|&highest| category.is_some_and(|own| own != highest)) {
        let message =
            format!("The entry's category should be the highest of its issues, {highest}.");
        entry.warn("category", message);
    }
    let unfixed = issues.iter().filter(|(_, issue)| !issue.response.is_fix()).count();
    if response == Some(ResponseType::Fixed) && unfixed > 0 {
        let message = format!(
            "The entry says FIXED, but leaves {unfixed} of its {} issues unfixed.",
            issues.len()
        );
        entry.warn("response", message);
    }
}
