//! What the table says of each comment, and how much of a review body is still unanswered.

use strum::IntoEnumIterator;

use crate::ids::CommentId;
use crate::responses::conversation::{PullConversation, has_row};
use crate::responses::entry::{EntryIssue, ResponseEntry};
use crate::responses::record::{Record, Records};
use crate::responses::report::{Problem, Problems, entry_pointer, quoted};
use crate::responses::table::{Row, RowStatus};
use crate::review::PullComment;
use crate::review::{self, IssueIndex};

const NO_ENTRY: &str = "No response entry answers this comment yet.";

pub fn all(conversation: &PullConversation<'_>, records: &Records) -> Vec<Row> {
    let listed = conversation.comments.iter().filter(|comment| has_row(comment));
    listed.map(|comment| row(comment, conversation, records)).collect()
}

/// The row that an answer to `id` shows in: for a reply, that of its thread.
pub fn row_of(
    id: CommentId,
    conversation: &PullConversation<'_>,
    records: &Records,
) -> Option<Row> {
    let top = conversation.thread_of(conversation.comment(id)?).map_or(id, |thread| thread.root.id);
    let comment = conversation.comment(top).filter(|comment| has_row(comment))?;
    Some(row(comment, conversation, records))
}

fn row(comment: &PullComment<'_>, conversation: &PullConversation<'_>, records: &Records) -> Row {
    let mut row = Row {
        id: comment.id,
        url: comment.url.to_owned(),
        author: comment.author.login.to_string(),
        status: RowStatus::Unresolved,
        tally: String::new(),
        reason: NO_ENTRY.to_owned(),
    };
    // The newest answer speaks for a thread, but skipping a bot's thanks does not undo a fix.
    let replies = conversation.thread_of(comment).into_iter().flat_map(|thread| &thread.replies);
    let ids = replies.map(|reply| reply.id).chain([comment.id]);
    let answered = ids
        .filter_map(|id| records.get(&id))
        .filter_map(|record| Some((record, record.answers.last()?)));
    if let Some((record, newest)) =
        answered.max_by_key(|(_, last)| (!last.entry.is_skipped(), last.post))
    {
        let mut reasons: Vec<_> =
            record.answers.iter().map(|answer| answer.entry.tracking_reason.as_str()).collect();
        reasons.dedup();
        row.status = RowStatus::of(newest.entry.response);
        row.reason = reasons.join(" ");
        row.tally = tally(record, progress(comment, conversation, record));
    }
    row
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
fn progress(
    comment: &PullComment<'_>,
    conversation: &PullConversation<'_>,
    record: &Record,
) -> Option<Coverage> {
    let items: Vec<_> = record.issues().map(EntryIssue::to_marker).collect();
    let answers = IssueIndex::new(items.iter().map(|item| (item, ())));
    let (mut answered, mut open) = (0, 0);
    for finding in
        conversation.findings_in(comment.id).iter().filter(|finding| !finding.is_whole_comment())
    {
        if answers.find(finding).is_some()
            || matches!(finding.status, review::FindingStatus::Answered(_))
        {
            answered += 1;
        } else if finding.status.is_open() {
            open += 1;
        }
    }
    (open > 0).then_some(Coverage { answered, total: answered + open })
}

/// Warns of the findings that these entries leave open, and of keys that name no finding.
pub fn unanswered(
    entries: &[ResponseEntry],
    conversation: &PullConversation<'_>,
    records: &Records,
) -> Vec<Problem> {
    let mut report = Problems::default();
    for (index, entry) in entries.iter().enumerate() {
        let id = entry.comment_id;
        let (Some(comment), Some(record)) = (conversation.comment(id), records.get(&id)) else {
            continue;
        };
        let pointer = format!("{}/issues", entry_pointer(index));
        if let Some(Coverage { answered, total }) = progress(comment, conversation, record) {
            let message = format!(
                "{answered} of {total} findings in {id} have an answer. Give each of the others an \
                 item in `issues` with its `key`; answers add up across posts."
            );
            report.warn(&pointer, message);
        }
        let keys = conversation.keys_in(id);
        for (index, issue) in entry.issues.iter().enumerate().filter(|_| comment.thread.is_none()) {
            if let Some(key) = issue.key.as_ref().filter(|key| !keys.contains(key.as_str())) {
                report.warn(
                    format!("{pointer}/{index}/key"),
                    format!("No finding in {id} has the key {}.", quoted(key)),
                );
            }
        }
    }
    report.warnings
}
