//! Carries an answer over to a bot's finding of the same fault.

use std::collections::HashSet;

use crate::ids::CommentId;
use crate::responses::conversation::PullConversation;
use crate::responses::entry::{EntryIssue, ResponseEntry};
use crate::review::{Finding, FindingStatus, Reviewer};

/// An entry for each twin that the file does not speak of, with the comment whose answer it is.
pub fn carry(
    entries: &[&ResponseEntry],
    conversation: &PullConversation<'_>,
) -> Vec<(CommentId, ResponseEntry)> {
    let placed = entries
        .iter()
        .filter_map(|&it| Some((conversation.top_of(conversation.comment(it.comment_id)?), it)));
    let is_in_file = |twin: &Finding| {
        placed.clone().any(|(id, entry)| id == twin.comment_id && entry.response_to(twin).is_some())
    };
    let (mut carried, mut reached) = (Vec::new(), HashSet::new());
    for (id, entry) in placed.clone() {
        for source in conversation.findings_in(id) {
            let twins =
                source.twins.iter().filter_map(|it| conversation.referred_to(&it.reference));
            for (twin, _) in twins.filter(|(twin, _)| follows(twin, source) && !is_in_file(twin)) {
                if let Some(copy) = copy(entry, source, twin)
                    && reached.insert(twin.reference())
                {
                    carried.push((entry.comment_id, copy));
                }
            }
        }
    }
    carried
}

/// Whether `twin` is a bot's, with no answer of its own. A person may ask for more in like words.
/// What the skeleton fills in for a closed thread is nobody's judgement, and goes nowhere.
fn follows(twin: &Finding, source: &Finding) -> bool {
    let is_judged = source.status.is_open() || matches!(source.status, FindingStatus::Answered(_));
    is_judged
        && twin.reviewer != Reviewer::Human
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
        let issue = entry.issue_for(source)?.clone();
        copy.tracking_reason = issue.details.words().cloned().unwrap_or(copy.tracking_reason);
        (copy.response, copy.details, copy.reply_text) = (issue.response, issue.details, None);
    }
    if !twin.is_whole_comment() {
        copy.issues.push(EntryIssue::answering(
            twin,
            copy.response,
            std::mem::take(&mut copy.details),
        ));
    }
    (!copy.response.is_quiet()).then_some(copy)
}
