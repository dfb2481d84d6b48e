//! Takes a file's entries into the records, each as an answer to what its comment then said.

use crate::responses::conversation::PullConversation;
use crate::responses::entry::ResponseEntry;
use crate::responses::record::{Accepted, Records};
use crate::review::{FindingStatus, ResponseType, Revision};
use crate::time::Timestamp;

/// `retried_from` is when the file was sent, if its job was parked since: it answers nothing
/// that was said later.
pub fn accept(
    entries: &[&ResponseEntry],
    conversation: &PullConversation<'_>,
    before: &Records,
    verified: bool,
    retried_from: Option<Timestamp>,
) -> Records {
    let last_post =
        before.values().flat_map(|record| &record.answers).map(|answer| answer.post).max();
    let post = last_post.unwrap_or(0).saturating_add(1);
    let mut after = before.clone();
    for &entry in entries {
        let Some(comment) = conversation.comment(entry.comment_id) else { continue };
        let record = after.entry(entry.comment_id).or_default();
        let current = conversation.revision(comment, retried_from);
        let answered = record.answers.last().and_then(|last| last.revision.as_ref());
        // An agent may rework its old file, and leave the old skeleton's revision in it.
        let is_fresh = |read: &&Revision| {
            answered.is_none_or(|answered| *read != answered && !answered.is_after(read))
        };
        let read = entry.revision.as_ref().filter(is_fresh).cloned();

        let mut answer = Accepted::new(entry.clone(), verified, conversation.seen, post);
        let findings = conversation.findings_in(conversation.top_of(comment));
        let is_repeated = record.find(&answer.digest).is_some_and(|same| !same.overtaken);
        let is_disputed = findings.iter().any(|it| it.status == FindingStatus::Disputed);
        // To say no again is an answer to an objection. To claim the same fix again is not.
        let is_firm = is_disputed && entry.response != ResponseType::Fixed;
        let is_open = findings.iter().any(|it| it.status.is_open());
        if is_repeated && is_open && retried_from.is_none() && (read.is_some() || is_firm) {
            record.answers.retain(|same| same.digest != answer.digest);
            answer.stands = is_disputed;
        }
        answer.revision = Some(read.unwrap_or(current));

        // A mistyped key must not keep an issue's file and line from naming its finding.
        let keys = conversation.keys_in(entry.comment_id);
        for issue in answer.entry.issues.iter_mut().filter(|issue| issue.lines.is_some()) {
            issue.key.take_if(|key| !keys.contains(key.as_str()));
        }
        record.accept(answer, comment.thread.is_none());
    }
    after
}
