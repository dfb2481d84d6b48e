//! Carries an answer over to another reviewer's finding of the same fault.

use std::collections::{BTreeMap, HashSet};

use crate::ids::CommentId;
use crate::responses::conversation::PullConversation;
use crate::responses::entry::{EntryIssue, ResponseEntry};
use crate::review::{Finding, FindingStatus, ResponseType};

/// Entries for the twins that the file does not speak of, each with the comment whose answer it is.
pub fn carry(
    entries: &[&ResponseEntry],
    conversation: &PullConversation<'_>,
) -> Vec<(CommentId, ResponseEntry)> {
    let top_of = |entry: &ResponseEntry| {
        conversation.comment(entry.comment_id).map(|it| conversation.top_of(it))
    };
    let in_file: HashSet<_> = entries.iter().filter_map(|entry| top_of(entry)).collect();
    let mut carried: BTreeMap<CommentId, (CommentId, ResponseEntry)> = BTreeMap::new();
    for &entry in entries {
        let findings = top_of(entry).map_or(&[][..], |id| conversation.findings_in(id));
        for source in findings {
            let twins = source.twins.iter().filter(|it| !in_file.contains(&it.comment_id));
            let twins = twins.filter_map(|twin| {
                conversation.findings_in(twin.comment_id).iter().find(|it| it.key == twin.key)
            });
            for twin in twins.filter(|twin| follows(twin, source)) {
                let Some(copy) = copy(entry, source, twin) else { continue };
                match carried.get_mut(&twin.comment_id) {
                    Some((_, earlier)) => earlier.issues.extend(copy.issues),
                    None => _ = carried.insert(twin.comment_id, (entry.comment_id, copy)),
                }
            }
        }
    }
    carried.into_values().collect()
}

/// Whether `twin` has no answer of its own. What the skeleton fills in for a closed thread is
/// nobody's judgement, and goes nowhere.
fn follows(twin: &Finding, source: &Finding) -> bool {
    let is_judged = source.status.is_open() || matches!(source.status, FindingStatus::Answered(_));
    is_judged
        && match twin.status {
            FindingStatus::Open => twin.reopened.is_none() || twin.reopened == source.reopened,
            FindingStatus::Answered(_) => twin.answer_note() == source.answer_note(),
            _ => false,
        }
}

fn copy(entry: &ResponseEntry, source: &Finding, twin: &Finding) -> Option<ResponseEntry> {
    let mut copy = ResponseEntry { comment_id: twin.comment_id, revision: None, ..entry.clone() };
    let issues = std::mem::take(&mut copy.issues);
    if source.is_whole_comment() {
        copy.details = issues.into_iter().next().map_or(copy.details, |first| first.details);
    } else {
        // The entry's own words are about all its issues.
        let issue = issues.into_iter().rfind(|it| source.is_named_by(&it.to_marker()))?;
        let words = issue.details.action_taken.as_ref().or(issue.details.reason.as_ref());
        copy.tracking_reason = words.cloned().unwrap_or(copy.tracking_reason);
        (copy.response, copy.details, copy.reply_text) = (issue.response, issue.details, None);
    }
    if !twin.is_whole_comment() {
        copy.issues.push(EntryIssue {
            key: Some(twin.key.clone()),
            file: Some(twin.file.clone()),
            lines: twin.lines,
            description: Some(twin.title.clone()),
            response: copy.response,
            details: std::mem::take(&mut copy.details),
        });
    }
    (copy.response != ResponseType::Skipped).then_some(copy)
}
