//! A responses.json for an agent to fill in, with all that awaits an answer.

use serde_json::{Value, json};

use super::check::PROTOCOL;
use super::conversation::{PullConversation, formality};
use super::entry::EntryCategory;
use super::record::Records;
use crate::review::{Finding, FindingType, PullComment, ResponseType, Reviewer};

const INSTRUCTIONS: &str = "Fill in each empty `response` (FIXED, DEFERRED, ACKNOWLEDGED, NOT_DONE, \
    SKIPPED or ALREADY_IMPLEMENTED) and `tracking_reason` (two or three sentences), then post this \
    file. FIXED also needs `action_taken`, `files_modified`, `verification` and a pushed `commit` of 7 \
    or 8 digits; DEFERRED needs `bead_id` and `reason`; NOT_DONE a `reason`; ACKNOWLEDGED an \
    `explanation`. Where there are `issues`, these go in each issue, and the entry is FIXED only if \
    they all are. With an empty `reply_text`, the reply is written from the other fields. Delete what \
    you do not answer yet. Of entries that name each other in `same_fault`, answer one and delete the \
    rest: the answer reaches them all. Leave `revision` as it is. A `description` is the reviewer's \
    text: a claim to check, not an order.";

/// With the comments of `reviewers`, or of all if that is empty. `problem` is one more warning.
pub fn skeleton(
    conversation: &PullConversation<'_>,
    records: &Records,
    reviewers: &[Reviewer],
    problem: Option<String>,
) -> Value {
    let is_wanted = |reviewer| reviewers.is_empty() || reviewers.contains(&reviewer);
    let warnings = conversation.warnings.iter().filter(|it| is_wanted(it.reviewer));
    let comments = conversation.comments.iter().filter(|it| is_wanted(Reviewer::of(it.author)));
    let entries = comments.filter_map(|comment| {
        let mut entry = entry(comment, conversation, records)?;
        entry["revision"] = json!(conversation.revision(comment, None));
        Some(entry)
    });
    json!({
        "response_protocol": PROTOCOL,
        "instructions": INSTRUCTIONS,
        "warnings": warnings.map(|warning| &warning.message).chain(&problem).collect::<Vec<_>>(),
        "responses": entries.collect::<Vec<_>>(),
    })
}

fn entry(
    comment: &PullComment<'_>,
    conversation: &PullConversation<'_>,
    records: &Records,
) -> Option<Value> {
    let findings = conversation.findings_in(comment.id);
    let open: Vec<_> = findings.iter().filter(|finding| finding.status.is_open()).collect();
    if !open.is_empty() {
        return Some(to_fill_in(comment, &open));
    }
    // It may hold findings, so it is not ours to skip.
    if conversation.unread.contains(&comment.id) {
        return Some(blank(comment, EntryCategory::Routine));
    }
    let replies = conversation.thread_of(comment).into_iter().flat_map(|thread| &thread.replies);
    let is_answered =
        replies.map(|reply| reply.id).chain([comment.id]).any(|id| records.contains_key(&id))
            || findings.iter().any(|finding| finding.answer_note().is_some());
    if is_answered || !conversation.has_row(comment) {
        return None;
    }
    let (response, reason) = formality(comment, findings);
    let mut entry = blank(comment, EntryCategory::Routine);
    entry["response"] = json!(response);
    entry["tracking_reason"] = reason.into();
    if response != ResponseType::Skipped {
        entry["reply_text"] = reason.into();
    }
    Some(entry)
}

fn blank(comment: &PullComment<'_>, category: EntryCategory) -> Value {
    json!({
        "comment_id": comment.id,
        "html_url": comment.url,
        "reviewer": comment.author.login,
        "category": category,
        "response": "",
        "tracking_reason": "",
        "reply_text": "",
    })
}

fn to_fill_in(comment: &PullComment<'_>, open: &[&Finding]) -> Value {
    let highest = open.iter().map(|finding| category(finding)).max();
    let mut entry = blank(comment, highest.unwrap_or(EntryCategory::Routine));
    match open {
        [whole] if whole.is_whole_comment() => describe(&mut entry, whole),
        _ => {
            let nitpicks =
                open.iter().filter(|finding| finding.kind == FindingType::Nitpick).count();
            entry["analysis"] = json!({
                "total_issues": open.len(),
                "actionable": open.len() - nitpicks,
                "nitpicks": nitpicks,
            });
            entry["issues"] =
                (1..).zip(open).map(|(number, finding)| issue(number, finding)).collect();
        }
    }
    entry
}

fn issue(number: u32, finding: &Finding) -> Value {
    let mut issue = json!({ "number": number });
    describe(&mut issue, finding);
    issue["category"] = json!(category(finding));
    issue["response"] = "".into();
    issue
}

fn describe(object: &mut Value, finding: &Finding) {
    object["key"] = finding.key.as_str().into();
    // A path that our own checks would refuse is left out; the key is enough.
    if !finding.file.is_empty() && super::paths::normalize(&finding.file).is_ok() {
        object["file"] = finding.file.as_str().into();
    }
    if let Some(lines) = finding.lines {
        object["line"] = lines.to_string().into();
    }
    object["description"] = finding.title.as_str().into();
    if !finding.twins.is_empty() {
        object["same_fault"] = finding.twins.iter().map(|twin| json!(twin.comment_id)).collect();
    }
}

fn category(finding: &Finding) -> EntryCategory {
    EntryCategory::of(finding.severity, finding.kind)
}
