//! What we have accepted for each comment, across posts. The table and the summary are drawn
//! from these records, never from what they said before.

use std::collections::{BTreeMap, HashSet};

use serde::{Deserialize, Serialize};

use super::entry::{Details, EntryIssue, ResponseEntry};
use crate::ids::CommentId;
use crate::review::marker::{IssueAnswer, MarkedAnswer, UNCHECKED};
use crate::review::{ResponseType, Revision, Seen};

pub type Records = BTreeMap<CommentId, Record>;

/// The answers to one comment that still stand, oldest first.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Record {
    pub answers: Vec<Accepted>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Accepted {
    /// Without the issues that a later post answered again.
    pub entry: ResponseEntry,
    /// Of the entry as it was posted.
    pub digest: String,
    /// It makes claims that nobody held against the repository.
    pub unchecked: bool,
    /// A later post took over some of its issues.
    pub overtaken: bool,
    pub seen: Seen,
    /// Counts the posts on this pull request.
    pub post: u32,
    /// What it answers.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub revision: Option<Revision>,
    /// It was given again, word for word, to an objection.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub stands: bool,
}

impl Record {
    /// The answer that this entry already is, word for word.
    pub fn find(&self, digest: &str) -> Option<&Accepted> {
        self.answers.iter().find(|answer| answer.digest == digest)
    }

    /// With `adds_up`, earlier answers stay for the findings that `new` does not speak of.
    pub fn accept(&mut self, new: Accepted, adds_up: bool) {
        if let Some(same) =
            self.answers.iter_mut().find(|old| old.digest == new.digest && !old.overtaken)
        {
            same.unchecked &= new.unchecked;
            same.entry = new.entry;
            return;
        }
        let keys: HashSet<_> =
            new.entry.issues.iter().filter_map(|issue| issue.key.as_ref()).collect();
        let places = |with_key: bool| -> HashSet<_> {
            let issues = new.entry.issues.iter().filter(|issue| issue.key.is_some() == with_key);
            issues.filter_map(place).collect()
        };
        let (keyed_places, bare_places) = (places(true), places(false));
        // Two findings can share a line, so places are compared only where a key is lacking.
        let stands = |issue: &EntryIssue| match (&issue.key, place(issue)) {
            (Some(key), place) => {
                !keys.contains(key) && place.is_none_or(|at| !bare_places.contains(&at))
            }
            (None, Some(at)) => !keyed_places.contains(&at) && !bare_places.contains(&at),
            (None, None) => false,
        };
        self.answers.retain_mut(|old| {
            let count = old.entry.issues.len();
            old.entry.issues.retain(stands);
            old.overtaken |= old.entry.issues.len() < count;
            adds_up && !old.entry.issues.is_empty()
        });
        self.answers.push(new);
    }

    pub fn stamps(&self) -> impl Iterator<Item = String> {
        self.answers.iter().map(Accepted::stamp)
    }

    pub fn issues(&self) -> impl Iterator<Item = &EntryIssue> {
        self.answers.iter().flat_map(|answer| &answer.entry.issues)
    }
}

fn place(issue: &EntryIssue) -> Option<(String, u32, u32)> {
    let lines = issue.lines?;
    Some((issue.file.clone()?, lines.start, lines.end))
}

impl Accepted {
    pub fn new(mut entry: ResponseEntry, verified: bool, seen: Seen, post: u32) -> Self {
        let unchecked = !verified && entry.is_verifiable();
        let revision = entry.revision.take();
        entry.reference = None;
        let digest = entry.digest();
        Self { digest, entry, unchecked, overtaken: false, seen, post, revision, stands: false }
    }

    /// Equal stamps mean that a reply already says this.
    pub fn stamp(&self) -> String {
        self.digest.chars().chain(self.unchecked.then_some(UNCHECKED)).collect()
    }

    /// What a marker says of this answer and of these of its issues.
    pub fn to_marker(&self, issues: &[EntryIssue]) -> MarkedAnswer {
        MarkedAnswer {
            comment_id: self.entry.comment_id,
            digest: self.stamp(),
            response: self.entry.response,
            note: self.entry.tracking_reason.clone(),
            commit: self.entry.claims().find_map(|claim| claim.details.commit.clone()),
            seen: self.seen,
            issues: issues.iter().map(EntryIssue::to_marker).collect(),
            revision: self.revision.clone(),
            text_lines: None,
        }
    }

    /// `text` is what the reply says, if that could be read back. A marker holds only the reason.
    pub fn from_marker(answer: &MarkedAnswer, text: Option<&str>) -> Self {
        let entry = ResponseEntry {
            comment_id: answer.comment_id,
            category: None,
            response: answer.response,
            tracking_reason: answer.note.clone(),
            reply_text: Some(text.filter(|it| !it.is_empty()).unwrap_or(&answer.note).to_owned()),
            details: Details { commit: answer.commit.clone(), ..Details::default() },
            issues: answer.issues.iter().map(EntryIssue::from_marker).collect(),
            revision: None,
            reference: None,
        };
        Self {
            entry,
            digest: digest_in(&answer.digest).to_owned(),
            unchecked: answer.digest.ends_with(UNCHECKED),
            overtaken: false,
            seen: answer.seen,
            post: 0,
            revision: answer.revision.clone(),
            stands: false,
        }
    }
}

pub fn digest_in(stamp: &str) -> &str {
    stamp.trim_end_matches(UNCHECKED)
}

impl EntryIssue {
    pub fn to_marker(&self) -> IssueAnswer {
        let note = match self.response {
            ResponseType::Fixed => self.details.action_taken.as_ref(),
            _ => self.details.reason.as_ref(),
        };
        IssueAnswer {
            key: self.key.clone(),
            file: self.file.clone(),
            lines: self.lines,
            response: self.response,
            note: note.cloned().unwrap_or_default(),
            commit: self.details.commit.clone(),
        }
    }

    fn from_marker(answer: &IssueAnswer) -> Self {
        let note = Some(answer.note.clone()).filter(|note| !note.is_empty());
        Self {
            key: answer.key.clone(),
            file: answer.file.clone(),
            lines: answer.lines,
            description: None,
            response: answer.response,
            details: Details {
                action_taken: note.clone(),
                reason: note,
                commit: answer.commit.clone(),
                ..Details::default()
            },
        }
    }
}

/// The answers that no comment of ours carries, because SKIPPED and ACCEPTED post none.
pub fn skipped_answers(records: &Records) -> Vec<MarkedAnswer> {
    let skipped = records
        .values()
        .flat_map(|record| &record.answers)
        .filter(|answer| answer.entry.is_quiet());
    skipped.map(|answer| answer.to_marker(&answer.entry.issues)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// If a digest moved, every answer posted by an earlier release would be written again.
    #[test]
    fn the_first_stored_format_opens_and_keeps_its_digests() {
        let stored = include_str!("../../tests/fixtures/responses/records-v1.json");
        let records: Records = serde_json::from_str(stored).unwrap();
        assert_eq!((records.len(), skipped_answers(&records).len()), (4, 1));
        for answer in records.values().flat_map(|record| &record.answers) {
            assert_eq!(answer.entry.digest(), answer.digest);
        }
    }
}
