//! Fills in what an entry need not say, because the pull request says it.

use super::claims::Evidence;
use super::conversation::PullConversation;
use super::entry::{EntryCategory, EntryIssue, ResponseEntry};
use super::report::{Problems, entry_pointer, quoted};
use crate::review::{Finding, FindingStatus, ResponseType};

/// Enough to show where a fix is. The commit has them all.
const MAX_FILES: usize = 10;

pub fn complete(
    entries: &mut [ResponseEntry],
    conversation: &PullConversation<'_>,
    evidence: Option<&Evidence>,
    report: &mut Problems,
) {
    for (index, entry) in entries.iter_mut().enumerate() {
        let mut named = None;
        if let Some(reference) = &entry.reference {
            let Some((finding, revision)) = conversation.referred_to(reference) else {
                let message = format!(
                    "No finding has the ref {}. Copy it from the prompt.",
                    quoted(reference)
                );
                report.error(entry_pointer(index) + "/ref", message);
                continue;
            };
            (entry.comment_id, entry.revision, named) =
                (finding.comment_id, Some(revision), Some(finding));
        }
        let Some(comment) = conversation.comment(entry.comment_id) else { continue };
        let findings = conversation.findings_in(conversation.top_of(comment));
        if let Some(finding) = named.filter(|it| !it.is_whole_comment() && entry.issues.is_empty())
        {
            entry.issues.push(EntryIssue::answering(
                finding,
                entry.response,
                std::mem::take(&mut entry.details),
            ));
        }
        let answered: Vec<_> =
            findings.iter().filter_map(|it| Some((it, entry.response_to(it)?))).collect();
        let categories = answered.iter().map(|(it, _)| EntryCategory::of(it.severity, it.kind));
        entry.category = entry.category.or(categories.max());
        if answered.iter().any(|&(it, response)| is_too_little(response, it)) {
            let message = "SKIPPED posts no reply, so a person's request or a major finding stays open. Use \
                           NOT_DONE with your reason, ACKNOWLEDGED if nothing is asked, or ACCEPTED for a \
                           reply that agrees with our answer.";
            report.warn(entry_pointer(index) + "/response", message);
        }
        if entry.response == ResponseType::Accepted {
            let read =
                entry.revision.get_or_insert_with(|| conversation.revision_up_to(comment, None));
            let (_, replies) = conversation.text_of(comment);
            let is_unanswered =
                |it: &Finding| it.status == FindingStatus::Open && it.reopened.is_none();
            // It goes to the reply that it accepts, so that our answer to the finding stands.
            match replies.iter().rfind(|it| it.id <= read.last_reply()).or(replies.last()) {
                Some(reply) if !findings.iter().any(is_unanswered) => entry.comment_id = reply.id,
                _ => report.error(
                    entry_pointer(index) + "/response",
                    "ACCEPTED is for a reply after our answer. To agree with a finding, fix it.",
                ),
            }
        }
        let issues =
            entry.issues.iter_mut().map(|it| (it.response, it.file.as_ref(), &mut it.details));
        let own = (entry.response, findings.first().map(|it| &it.file), &mut entry.details);
        for (response, file, details) in issues.chain([own]) {
            let changed = evidence
                .zip(details.commit.as_ref())
                .and_then(|(it, commit)| it.commit_files.get(commit));
            if let Some(changed) = changed
                && response == ResponseType::Fixed
                && details.files_modified.is_empty()
            {
                details.files_modified = match file.filter(|&file| changed.contains(file)) {
                    Some(file) => vec![file.clone()],
                    None => changed.iter().take(MAX_FILES).cloned().collect(),
                };
            }
        }
    }
}

fn is_too_little(response: ResponseType, finding: &Finding) -> bool {
    response == ResponseType::Skipped && finding.status.is_open() && !finding.may_be_skipped()
}
