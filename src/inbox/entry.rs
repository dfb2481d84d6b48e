//! An issue as the inbox shows it: enough to decide on without leaving.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::action::InboxAction;
use super::need::{Cause, InboxNeed, IssueNeeds, Rank, most_urgent, newest_turns};
use super::timeline::IssueActivity;
use super::visible;
use crate::ids::Login;
use crate::learning::Suggestion;
use crate::repository::config::Mode;
use crate::research::{Precedent, Speaker, marks_vulnerability};
use crate::text::digest;
use crate::time::Timestamp;
use crate::triage::agents::ending;
use crate::triage::local::OpenDraft;
use crate::triage::record::RunRecord;

/// What each part of [`InboxEntry::seen`] is a digest of, as the reason to refuse a press.
const CHANGES: [&str; 5] = [
    "the issue has been closed, reopened or locked",
    "its title or text has been edited",
    "someone has written on it",
    "its labels have changed",
    "it has been dealt with, or the bot proposes something else",
];

/// Served by `GET .../inbox`. People's texts are redacted and bounded, but not escaped.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct InboxEntry {
    pub number: u32,
    pub title: String,
    pub url: String,
    pub author: Login,
    pub labels: Vec<String>,
    /// The most urgent first.
    pub needs: BTreeMap<InboxNeed, Cause>,
    pub is_confidential: bool,
    pub report: String,
    pub last_comment: Option<LastComment>,
    /// The brief, in Markdown.
    pub summary: Option<String>,
    pub draft: Option<OpenDraft>,
    pub likely_labels: Vec<Suggestion>,
    /// The label of a kind that is only a guess. It alone puts no issue in the inbox.
    pub guessed_label: Option<String>,
    pub duplicate_of: Option<u32>,
    pub fixed_by: Option<u32>,
    pub older_issues: Vec<OlderIssue>,
    pub mode: Mode,
    /// Stands for all of the above. A press must bring it back.
    pub seen: String,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct LastComment {
    pub author: Login,
    pub at: Timestamp,
    pub text: String,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct OlderIssue {
    pub number: u32,
    pub title: String,
    pub url: String,
    /// The start of its report.
    pub opening: String,
    /// How it ended, in a few words.
    pub end: String,
    /// The maintainers' last word on it.
    pub answer: Option<String>,
}

impl From<&Precedent> for OlderIssue {
    fn from(older: &Precedent) -> Self {
        let answer = older.comments.iter().rfind(|comment| comment.by == Speaker::Maintainer);
        Self {
            number: older.number,
            title: visible::line(&older.title),
            url: older.url.clone(),
            opening: visible::markdown(&older.opening),
            end: ending(older),
            answer: answer.map(|comment| visible::markdown(&comment.text)),
        }
    }
}

impl InboxEntry {
    /// `needs` are those that still stand. `seems_confidential` counts only where no record says.
    pub fn new(
        activity: &IssueActivity,
        records: &[RunRecord],
        needs: IssueNeeds,
        draft: Option<OpenDraft>,
        seems_confidential: bool,
    ) -> Self {
        let (issue, has) = (activity.issue, |need| needs.causes.contains_key(&need));
        let labels = issue.label_names();
        let reading = records.iter().rfind(|record| record.category.is_some());
        let turns = newest_turns(records);
        let is_security = match turns.is_empty() {
            true => seems_confidential,
            false => turns.iter().any(|turn| turn.is_security),
        };
        let is_confidential = is_security
            || has(InboxNeed::Security)
            || labels.iter().any(|it| marks_vulnerability(it));
        let last_comment = activity.comments().next_back().map(|comment| LastComment {
            author: comment.actor.login.clone(),
            at: comment.created_at,
            text: visible::markdown(&comment.body),
        });
        let guess = reading.and_then(|record| record.guessed_label.clone());
        let mut entry = Self {
            number: issue.number,
            title: visible::line(&issue.title),
            url: issue.html_url.clone(),
            author: issue.user.login.clone(),
            labels,
            is_confidential,
            report: visible::markdown(&issue.body),
            last_comment,
            summary: reading.and_then(|record| record.brief.as_deref()).map(visible::markdown),
            draft: draft.filter(|draft| has(InboxNeed::Draft) || draft.is_edited),
            likely_labels: if has(InboxNeed::Labels) { needs.labels.clone() } else { Vec::new() },
            guessed_label: guess.filter(|it| !needs.causes.is_empty() && !activity.has_had(it)),
            duplicate_of: needs.duplicate_of.filter(|_| has(InboxNeed::Duplicate)),
            fixed_by: needs.fixed_by.filter(|_| has(InboxNeed::Fixed)),
            needs: needs.causes,
            ..Self::default()
        };
        entry.seen = entry.stamp(activity, records);
        entry
    }

    pub fn rank(&self) -> Option<Rank> {
        most_urgent(&self.needs)
    }

    /// Without what needs write access. `None` if that leaves no need.
    pub fn for_readers(mut self) -> Option<Self> {
        self.needs.retain(|need, _| *need != InboxNeed::Draft && !self.is_confidential);
        (!self.needs.is_empty()).then(|| Self { draft: None, seen: String::new(), ..self })
    }

    /// What its buttons do, the likeliest first. `Send` has no wording yet.
    pub fn actions(&self) -> Vec<InboxAction> {
        let labels = self.likely_labels.iter().map(|label| &label.name).chain(&self.guessed_label);
        let labels: Vec<String> = labels.cloned().collect();
        let mut actions = Vec::new();
        actions.extend(self.draft.as_ref().map(|_| InboxAction::Send(String::new())));
        actions.extend(self.duplicate_of.map(InboxAction::CloseAsDuplicate));
        actions.extend(self.fixed_by.map(InboxAction::CloseAsFixed));
        if labels.len() > 1 {
            actions.push(InboxAction::Label(labels.clone()));
        }
        actions.extend(labels.into_iter().map(|label| InboxAction::Label(vec![label])));
        if !self.needs.is_empty() || self.draft.is_some() {
            actions.push(InboxAction::Dismiss);
        }
        actions
    }

    /// Why `action` is not done, for a maintainer who saw the entry as `seen`.
    pub fn refusal(&self, action: &InboxAction, seen: &str, is_dry_run: bool) -> Option<String> {
        let mut then = seen.split('.');
        let mut parts = self.seen.split('.').zip(CHANGES);
        if let Some((_, change)) = parts.find(|(now, _)| then.next() != Some(now)) {
            return Some(format!("since you saw it, {change}"));
        }
        let is_offered = match action {
            InboxAction::Send(_) => self.draft.is_some(),
            InboxAction::Finalize | InboxAction::LoopAgain => true,
            _ => self.actions().contains(action),
        };
        if !is_offered {
            return Some("the bot no longer proposes that".into());
        }
        action.barred(self.mode, is_dry_run).map(Into::into)
    }

    fn stamp(&self, activity: &IssueActivity, records: &[RunRecord]) -> String {
        let (issue, reopened) = (activity.issue, activity.of_kind("reopened").count());
        let said = records.iter().rev().find_map(|record| record.comment_id);
        let offer = (
            (self.needs.keys(), self.is_confidential, said),
            (self.draft.as_ref().map(|draft| draft.reply), self.duplicate_of, self.fixed_by),
        );
        let parts: [String; CHANGES.len()] = [
            format!("{} {} {reopened}", issue.state, issue.locked),
            format!("{}\n{}", issue.title, issue.body),
            activity.comments().map(|comment| digest(&comment.body, 8)).collect(),
            self.labels.join("\n"),
            format!("{offer:?}"),
        ];
        parts.map(|part| digest(part, 8)).join(".")
    }
}
