//! What the table says of each comment, and how much of a review body is still unanswered.

use std::collections::HashSet;

use strum::IntoEnumIterator;

use crate::ids::CommentId;
use crate::responses::conversation::{PullConversation, formality};
use crate::responses::entry::ResponseEntry;
use crate::responses::record::{Record, Records};
use crate::responses::report::{Problems, entry_pointer, quoted};
use crate::responses::table::{Row, RowStatus};
use crate::review::{Finding, FindingStatus, PullComment};

const NO_ENTRY: &str = "No response entry answers this comment yet.";
const DISPUTED: &str = "A reply is not covered by our answer.";

/// A row is Unresolved exactly when its comment has something open.
pub fn all(conversation: &PullConversation<'_>, records: &Records) -> Vec<Row> {
    conversation.comments.iter().filter_map(|comment| row(comment, conversation, records)).collect()
}

/// The row that an answer to `id` shows in: for a reply, that of its thread.
pub fn row_of(
    id: CommentId,
    conversation: &PullConversation<'_>,
    records: &Records,
) -> Option<Row> {
    let top = conversation.top_of(conversation.comment(id)?);
    row(conversation.comment(top)?, conversation, records)
}

fn row(
    comment: &PullComment<'_>,
    conversation: &PullConversation<'_>,
    records: &Records,
) -> Option<Row> {
    let has_own_answer =
        !comment.is_reply && comment.has_text() && records.contains_key(&comment.id);
    if !(conversation.has_row(comment) || has_own_answer) {
        return None;
    }
    let findings = conversation.findings_in(comment.id);
    // The newest answer speaks for a thread, but skipping a bot's thanks does not undo a fix.
    let replies = conversation.thread_of(comment).into_iter().flat_map(|thread| &thread.replies);
    let ids = replies.map(|reply| reply.id).chain([comment.id]);
    let answered = ids
        .filter_map(|id| records.get(&id))
        .filter_map(|record| Some((record, record.answers.last()?)))
        .max_by_key(|(_, last)| (!last.entry.is_quiet(), last.post));
    let by_colleague = findings.iter().find_map(|finding| match finding.status {
        FindingStatus::Answered(response) => Some((response, finding.answer_note()?)),
        _ => None,
    });
    let (response, mut reason) = match (answered, by_colleague) {
        (Some((record, newest)), _) => {
            let mut reasons: Vec<_> =
                record.answers.iter().map(|answer| answer.entry.tracking_reason.as_str()).collect();
            reasons.dedup();
            // A body is Fixed only if all its findings are.
            let responses = record.answers.iter().map(|answer| answer.entry.response);
            let unfixed = responses.rev().find(|it| !it.is_fix() && !it.is_quiet());
            (unfixed.unwrap_or(newest.entry.response), reasons.join(" "))
        }
        (None, answer) => {
            let (response, reason) = answer.unwrap_or_else(|| formality(comment, findings));
            (response, reason.to_owned())
        }
    };
    let is_open =
        findings.iter().any(|it| it.status.is_open()) || conversation.unread.contains(&comment.id);
    let coverage = coverage(findings);
    if let Some(why) = findings.iter().find_map(why_back) {
        reason = why;
    } else if is_open && (coverage.is_none() || answered.is_none()) {
        reason = NO_ENTRY.to_owned();
    }
    Some(Row {
        id: comment.id,
        url: comment.url.to_owned(),
        author: comment.author.login.to_string(),
        status: if is_open { RowStatus::Unresolved } else { RowStatus::of(response) },
        tally: answered.map(|(record, _)| tally(record, coverage)).unwrap_or_default(),
        reason,
    })
}

/// Why a finding that we answered is open.
fn why_back(finding: &Finding) -> Option<String> {
    match &finding.reopened {
        Some(why) => Some(why.to_string()),
        None => (finding.status == FindingStatus::Disputed).then(|| DISPUTED.to_owned()),
    }
}

/// Says so when the one status of a row is not the whole truth.
fn tally(record: &Record, progress: Option<Coverage>) -> String {
    let counts: Vec<_> = RowStatus::iter()
        .map(|status| {
            (
                status,
                record.issues().filter(|issue| RowStatus::of(issue.response) == status).count(),
            )
        })
        .filter(|&(_, count)| count > 0)
        .map(|(status, count)| format!("{count} {}", status.to_string().to_lowercase()))
        .collect();
    let mix = (counts.len() > 1).then(|| format!("{}.", counts.join(", ")));
    let progress = progress.map(|Coverage { answered, total }| {
        format!("**{answered} of {total}** findings answered.")
    });
    progress.into_iter().chain(mix).collect::<Vec<_>>().join(" ")
}

struct Coverage {
    answered: usize,
    total: usize,
}

/// `None` once every finding in the body has an answer.
fn coverage(findings: &[Finding]) -> Option<Coverage> {
    let items = || findings.iter().filter(|finding| !finding.is_whole_comment());
    let answered = items().filter(|it| matches!(it.status, FindingStatus::Answered(_))).count();
    let open = items().filter(|it| it.status.is_open()).count();
    (open > 0).then_some(Coverage { answered, total: answered + open })
}

/// Warns of the findings that these entries leave open, and of keys that name no finding.
/// `conversation` is as it will be after the post.
pub fn warn_of_what_stays_open(
    entries: &[ResponseEntry],
    conversation: &PullConversation<'_>,
    report: &mut Problems,
) {
    let mut counted = HashSet::new();
    for (index, entry) in entries.iter().enumerate() {
        let id = entry.comment_id;
        let Some(comment) = conversation.comment(id) else { continue };
        let findings = conversation.findings_in(conversation.top_of(comment));
        if let Some(why) =
            findings.iter().filter(|it| entry.response_to(it).is_some()).find_map(why_back)
        {
            let message = format!(
                "{id} stays open. {why} Read it again in the prompt, and answer with the `ref` that it has there."
            );
            report.warn(entry_pointer(index), message);
        }
        let pointer = format!("{}/issues", entry_pointer(index));
        if let Some(Coverage { answered, total }) = coverage(findings)
            && counted.insert(id)
        {
            let message = format!(
                "{answered} of {total} findings in {id} have an answer. Give each of the others an \
                 entry with its `ref`; answers add up across posts."
            );
            report.warn(&pointer, message);
        }
        let issues = if comment.thread.is_none() { &entry.issues[..] } else { &[] };
        for (index, issue) in issues.iter().enumerate() {
            if let Some(key) =
                issue.key.as_ref().filter(|key| findings.iter().all(|it| it.key != **key))
            {
                report.warn(
                    format!("{pointer}/{index}/key"),
                    format!("No finding in {id} has the key {}.", quoted(key)),
                );
            }
        }
    }
}
