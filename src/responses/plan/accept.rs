//! Takes a file's entries into the records, each as an answer to what its writer was shown.

use crate::responses::conversation::PullConversation;
use crate::responses::entry::ResponseEntry;
use crate::responses::record::{Accepted, Records};
use crate::review::{FindingStatus, Revision};

pub fn accept(
    entries: &[&ResponseEntry],
    conversation: &PullConversation<'_>,
    before: &Records,
    verified: bool,
) -> Records {
    let last_post =
        before.values().flat_map(|record| &record.answers).map(|answer| answer.post).max();
    let post = last_post.unwrap_or(0).saturating_add(1);
    let mut after = before.clone();
    for &entry in entries {
        let Some(comment) = conversation.comment(entry.comment_id) else { continue };
        let record = after.entry(entry.comment_id).or_default();
        let earlier = before.get(&entry.comment_id).and_then(|it| it.answers.last());
        let answered = earlier.and_then(|it| it.revision.as_ref());
        // An agent may rework its old file, and leave the old revision in it.
        let (body, replies) = conversation.text_of(comment);
        let reach = |it: &Revision| (it.has_text(body), it.covers_up_to(&replies));
        let is_fresh =
            |read: &&Revision| answered.is_none_or(|it| *read != it && reach(it) <= reach(read));
        let read = entry.revision.as_ref().filter(is_fresh).cloned();

        let mut answer = Accepted::new(entry.clone(), verified, conversation.seen, post);
        let findings = conversation.findings_in(conversation.top_of(comment));
        let is_repeated = record.find(&answer.digest).is_some_and(|same| !same.overtaken);
        if is_repeated && read.is_some() && findings.iter().any(|it| it.status.is_open()) {
            record.answers.retain(|same| same.digest != answer.digest);
            answer.stands = findings.iter().any(|it| it.status == FindingStatus::Disputed);
        }
        answer.revision = if entry.revision.is_some() {
            read.or_else(|| answered.cloned())
        } else {
            // Nothing shows that the writer saw a later reply than the one it names, or has answered.
            let known = earlier.map(|it| it.to_marker(&[]));
            Some(conversation.revision_up_to(comment, known.as_ref()))
        };

        // A mistyped key must not keep an issue's file and line from naming its finding.
        for issue in answer.entry.issues.iter_mut().filter(|issue| issue.lines.is_some()) {
            issue.key.take_if(|key| findings.iter().all(|it| it.key != *key));
        }
        record.accept(answer, comment.thread.is_none());
    }
    after
}
