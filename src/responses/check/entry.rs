//! Checks one entry and its issues.

use std::collections::HashSet;

use super::details::{self, check_promises};
use super::fields::{Fields, same_word, text_of};
use super::json::Json;
use super::wording;
use crate::ids::CommentId;
use crate::responses::entry::{Category, Details, Entry, Issue};
use crate::responses::paths;
use crate::responses::report::{Report, quoted};
use crate::review::{Lines, Response};

const MAX_ISSUES: usize = 1_000;
const MAX_KEY_BYTES: usize = 100;

const RESPONSES: [Response; 6] = [
    Response::Fixed,
    Response::Deferred,
    Response::Acknowledged,
    Response::NotDone,
    Response::Skipped,
    Response::AlreadyImplemented,
];

const DETAIL_PROSE: [&str; 4] = ["action_taken", "verification", "reason", "explanation"];

/// The id that the entry answers; `linked` is the one in its `html_url`.
pub fn comment_id(
    fields: &Fields<'_>,
    linked: Option<CommentId>,
    report: &mut Report,
) -> Option<CommentId> {
    let advice = match linked {
        Some(id) => format!("Its `html_url` points at \"{id}\"."),
        None => "Give the id of the comment or review, as a string of digits.".to_owned(),
    };
    fields.require("comment_id", &advice, report);
    let pointer = fields.at("comment_id");
    let value = fields.get("comment_id", report)?;
    let written = text_of(value);
    let Some(id) = written.as_ref().and_then(|text| text.trim_start_matches('#').parse().ok())
    else {
        let found = written.map_or_else(|| "This".to_owned(), |text| quoted(&text));
        report.error(
            pointer,
            format!("{found} is not a comment's id, such as \"2000000001\". {advice}"),
        );
        return None;
    };
    if matches!(value, Json::Whole(_)) {
        report.warn(
            pointer,
            format!("Write the id as a string, \"{id}\": JavaScript rounds large numbers."),
        );
    }
    if let Some(linked) = linked.filter(|&linked| linked != id) {
        let message = format!("This points at comment {linked}, but the answer goes to {id}.");
        report.warn(fields.at("html_url"), message);
    }
    Some(id)
}

/// Reports every problem; the entry is whole only if there was no error.
pub fn read(
    fields: &Fields<'_>,
    comment_id: Option<CommentId>,
    report: &mut Report,
) -> Option<Entry> {
    let category = category(fields, report);
    let response = response(fields, report);
    let tracking_reason = tracking_reason(fields, report);
    let listed = issue_list(fields, report);
    let own = details::read(fields, response.filter(|_| listed.is_empty()), report);
    let issues = read_issues(fields, listed, own.bead_id.is_some(), report);
    check_total(fields, listed.len(), report);
    check_top_level(fields, category, response, &issues, report);

    let all_details = || issues.iter().map(|(_, issue)| &issue.details).chain([&own]);
    if all_details().all(|details| details.bead_id.is_none()) {
        let names_commit = all_details().any(|details| details.commit.is_some());
        check_promises(fields, &["tracking_reason", "reply_text"], names_commit, report);
        if listed.is_empty() {
            check_promises(fields, &DETAIL_PROSE, names_commit, report);
        }
    }

    let reply_text = reply_text(fields, response, report);
    Some(Entry {
        comment_id: comment_id?,
        category: category?,
        response: response?,
        tracking_reason: tracking_reason?,
        reply_text,
        details: if listed.is_empty() {
            own
        } else {
            Details { bead_id: own.bead_id, ..Details::default() }
        },
        issues: issues.into_iter().map(|(_, issue)| issue).collect(),
    })
}

fn category(fields: &Fields<'_>, report: &mut Report) -> Option<Category> {
    let advice = "Use CRITICAL, BLOCKING, IMPORTANT or ROUTINE.";
    fields.require("category", advice, report);
    let written = fields.text("category", report)?;
    if same_word(&written, "STYLE") {
        report.warn(fields.at("category"), "STYLE is read as ROUTINE.");
        return Some(Category::Routine);
    }
    let category = Category::ALL.into_iter().find(|known| same_word(&written, known.as_str()));
    if category.is_none() {
        report.error(
            fields.at("category"),
            format!("{} is not a category. {advice}", quoted(&written)),
        );
    }
    category
}

fn response(fields: &Fields<'_>, report: &mut Report) -> Option<Response> {
    let advice = "Use FIXED, DEFERRED, ACKNOWLEDGED, NOT_DONE, SKIPPED or ALREADY_IMPLEMENTED.";
    fields.require("response", advice, report);
    let written = fields.text("response", report)?;
    let response = RESPONSES.into_iter().find(|known| same_word(&written, known.as_str()));
    if response.is_none() {
        report.error(
            fields.at("response"),
            format!("{} is not a response. {advice}", quoted(&written)),
        );
    }
    response
}

fn tracking_reason(fields: &Fields<'_>, report: &mut Report) -> Option<String> {
    let advice =
        "Say in two or three sentences what you decided and why; the tracking table shows it.";
    fields.require("tracking_reason", advice, report);
    let reason = fields.prose("tracking_reason", report)?;
    let fault = match wording::sentence_count(&reason) {
        _ if wording::is_generic(&reason) => "is generic".to_owned(),
        2..=3 => return Some(reason),
        1 => "has one sentence".to_owned(),
        count => format!("has {count} sentences"),
    };
    report.warn(fields.at("tracking_reason"), format!("`tracking_reason` {fault}. {advice}"));
    Some(reason)
}

fn reply_text(
    fields: &Fields<'_>,
    response: Option<Response>,
    report: &mut Report,
) -> Option<String> {
    if !fields.has("reply_text") && response.is_some_and(|response| response != Response::Skipped) {
        report.warn(
            fields.at("reply_text"),
            "There is no `reply_text`, so the reply is written from the other fields.",
        );
    }
    fields.prose("reply_text", report)
}

fn issue_list<'a>(fields: &Fields<'a>, report: &mut Report) -> &'a [Json<'a>] {
    let problem = match fields.get("issues", report) {
        None => return &[],
        Some(Json::List(issues)) if issues.len() <= MAX_ISSUES => return issues,
        Some(Json::List(_)) => {
            format!("An entry holds {MAX_ISSUES} issues. Post the rest in another file.")
        }
        Some(other) => format!("`issues` must be an array of objects, not {}.", other.kind()),
    };
    report.error(fields.at("issues"), problem);
    &[]
}

fn read_issues(
    entry: &Fields<'_>,
    listed: &[Json<'_>],
    entry_has_bead: bool,
    report: &mut Report,
) -> Vec<(Option<Category>, Issue)> {
    let list_pointer = entry.at("issues");
    let (mut numbers, mut keys) = (HashSet::new(), HashSet::new());
    let mut issues = Vec::new();
    for (index, json) in listed.iter().enumerate() {
        let pointer = format!("{list_pointer}/{index}");
        let Some(fields) = Fields::of(json, pointer.clone()) else {
            report.error(pointer, format!("An issue must be an object, not {}.", json.kind()));
            continue;
        };
        if let Some(number) =
            fields.count("number", report).filter(|&number| !numbers.insert(number))
        {
            report.error(
                fields.at("number"),
                format!("An earlier issue is also number {number}. Number them 1, 2, 3."),
            );
        }
        let category = category(&fields, report);
        let Some(issue) = read_issue(&fields, entry_has_bead, report) else { continue };
        if let Some(key) = issue.key.as_ref().filter(|&key| !keys.insert(key.clone())) {
            report.warn(
                fields.at("key"),
                format!("An earlier issue also answers {}. Keep one.", quoted(key)),
            );
        }
        issues.push((category, issue));
    }
    issues
}

fn read_issue(fields: &Fields<'_>, entry_has_bead: bool, report: &mut Report) -> Option<Issue> {
    let response = response(fields, report);
    let details = details::read(fields, response, report);
    if details.bead_id.is_none() && !entry_has_bead {
        check_promises(fields, &DETAIL_PROSE, details.commit.is_some(), report);
    }
    let key = fields.text("key", report).map(|key| key.to_ascii_lowercase());
    if key.as_ref().is_some_and(|key| key.len() > MAX_KEY_BYTES) {
        report.error(
            fields.at("key"),
            "This is too long for a `key`. Copy the finding's from the prompt.",
        );
    }
    let path =
        fields.get("file", report).and_then(|file| details::path(file, fields.at("file"), report));
    let file = path.as_deref().map(paths::without_lines);
    let lines_in_path =
        path.as_deref().zip(file).and_then(|(path, file)| path[file.len()..].get(1..));
    Some(Issue {
        key,
        file: file.map(str::to_owned),
        lines: lines(fields, report).or_else(|| Lines::parse(lines_in_path?)),
        description: fields.prose("description", report),
        response: response?,
        details,
    })
}

fn lines(fields: &Fields<'_>, report: &mut Report) -> Option<Lines> {
    let name = if fields.has("line") { "line" } else { "lines" };
    let lines = text_of(fields.get(name, report)?).and_then(|text| Lines::parse(&text));
    if lines.is_none() {
        report.warn(fields.at(name), format!("`{name}` is ignored. Write it as \"7\" or \"4-7\"."));
    }
    lines
}

fn check_total(entry: &Fields<'_>, listed: usize, report: &mut Report) {
    let analysis =
        entry.get("analysis", report).and_then(|json| Fields::of(json, entry.at("analysis")));
    let holder = analysis.as_ref().filter(|analysis| analysis.has("total_issues")).unwrap_or(entry);
    let Some(total) = holder.count("total_issues", report) else { return };
    let pointer = holder.at("total_issues");
    let counts = format!("`total_issues` is {total}, but `issues` lists {listed}.");
    if listed as u64 > total {
        report.error(pointer, format!("{counts} Set it to {listed}."));
    } else if (listed.max(1) as u64) < total {
        report.warn(pointer, format!("{counts} The others stay unanswered."));
    }
}

fn check_top_level(
    entry: &Fields<'_>,
    category: Option<Category>,
    response: Option<Response>,
    issues: &[(Option<Category>, Issue)],
    report: &mut Report,
) {
    let highest = issues.iter().filter_map(|(category, _)| *category).max();
    if let Some(highest) = highest.filter(|&highest| category.is_some_and(|own| own != highest)) {
        let message = format!(
            "The entry's category should be the highest of its issues, {}.",
            highest.as_str()
        );
        report.warn(entry.at("category"), message);
    }
    let is_fixed =
        |issue: &Issue| matches!(issue.response, Response::Fixed | Response::AlreadyImplemented);
    let unfixed = issues.iter().filter(|(_, issue)| !is_fixed(issue)).count();
    if response == Some(Response::Fixed) && unfixed > 0 {
        let message = format!(
            "The entry says FIXED, but leaves {unfixed} of its {} issues unfixed.",
            issues.len()
        );
        report.warn(entry.at("response"), message);
    }
}
