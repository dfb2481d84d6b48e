//! Rebuilds records from what we wrote on GitHub, so that answers outlive lost storage. The
//! `concierge` commands start with none every time.

use std::collections::{HashMap, HashSet};

use super::conversation::{OurComment, PullConversation};
use super::description::Description;
use super::record::{Accepted, Record, Records, skipped_answers};
use super::reply;
use crate::ids::CommentId;
use crate::review::marker::{self, MarkedAnswer, Marker};

/// Drops the records of deleted comments, and makes one from our markers for a comment that has none.
pub fn reconcile(records: &mut Records, conversation: &PullConversation<'_>) {
    let mut found = from_summary(conversation);
    for reply in conversation.threads.iter().flat_map(|thread| conversation.our_replies(thread)) {
        let text = (reply.marker.answers.len() == 1).then(|| without_marker(reply.body));
        for answer in &reply.marker.answers {
            let answers = vec![Accepted::from_marker(answer, text.map(reply::own_words))];
            found.insert(answer.comment_id, Record { answers });
        }
    }
    for skipped in &conversation.us.recorded {
        let adds_up =
            conversation.comment(skipped.comment_id).is_some_and(|it| it.thread.is_none());
        let answer = Accepted::from_marker(skipped, None);
        found.entry(skipped.comment_id).or_default().accept(answer, adds_up);
    }
    for (id, record) in found {
        records.entry(id).or_insert(record);
    }
    records.retain(|&id, _| conversation.comment(id).is_some());
}

fn from_summary(conversation: &PullConversation<'_>) -> Records {
    let mut sections = sections(conversation);
    let mut found = Records::new();
    for answer in conversation.summary.iter().flat_map(|part| &part.marker.answers) {
        let answers = &mut found.entry(answer.comment_id).or_default().answers;
        match answers.last_mut().filter(|last| last.stamp() == answer.digest) {
            Some(last) => {
                last.entry.issues.extend(Accepted::from_marker(answer, None).entry.issues)
            }
            None => {
                let text = sections.get_mut(&answer.comment_id).map(|lines| {
                    let count = answer.text_lines.unwrap_or(usize::MAX).min(lines.len());
                    let text = lines[..count].join("\n");
                    // And the blank line that parts it from the next.
                    lines.drain(..lines.len().min(count + 1));
                    text
                });
                answers.push(Accepted::from_marker(answer, text.as_deref().map(reply::own_words)));
            }
        }
    }
    found
}

/// The lines under each comment's heading, through all parts of the summary.
fn sections<'a>(conversation: &PullConversation<'a>) -> HashMap<CommentId, Vec<&'a str>> {
    let mut sections: HashMap<_, Vec<_>> = HashMap::new();
    let mut previous = None;
    for OurComment { body, marker, .. } in &conversation.summary {
        // A part may open with the rest of the answer that the last one ended in.
        let ids: HashSet<_> =
            marker.answers.iter().map(|it| it.comment_id).chain(previous).collect();
        let mut lines = without_marker(body).lines().chain([""]);
        let mut current = None;
        while let Some(line) = lines.next() {
            let heading =
                line.strip_prefix("### [#").and_then(|it| it.split_once("](")?.0.parse().ok());
            if let Some(id) = heading.filter(|id| ids.contains(id) && current != Some(*id)) {
                current = Some(id);
                lines.next();
            } else if let Some(id) = current {
                sections.entry(id).or_default().push(line);
            }
        }
        previous = current;
    }
    sections
}

fn without_marker(body: &str) -> &str {
    body.trim_end().rsplit_once('\n').map_or("", |(text, _)| text.trim_end())
}

/// The line of the table that keeps SKIPPED answers, which are in no comment. Empty if there are none.
pub fn skipped_marker(records: &Records) -> String {
    let answers = skipped_answers(records);
    if answers.is_empty() { String::new() } else { marker::write(&Marker { part: 0, answers }) }
}

pub fn skipped_in(description: &str) -> Vec<MarkedAnswer> {
    let marker = Description::read(description).block().lines().find_map(marker::read);
    let mut answers = marker.map(|marker| marker.answers).unwrap_or_default();
    answers.retain(|answer| answer.response.is_quiet());
    answers
}
