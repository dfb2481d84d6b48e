//! Why an issue needs a maintainer, by its records.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString};

use super::visible;
use crate::learning::Suggestion;
use crate::repository::config::{Mode, ReplyStep};
use crate::repository::taxonomy::Severity;
use crate::time::Timestamp;
use crate::triage::record::{Attention, Outcome, RunRecord};
use crate::triage::stage::Stage;

/// The most urgent first.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Display, EnumString,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum InboxNeed {
    Security,
    Critical,
    Person,
    Escalation,
    Answer,
    Draft,
    Duplicate,
    Fixed,
    Labels,
}

impl InboxNeed {
    pub fn heading(self) -> &'static str {
        match self {
            Self::Security => "Security report",
            Self::Critical => "Critical",
            Self::Person => "Asked for a person",
            Self::Escalation => "Escalated",
            Self::Answer => "Unread answer",
            Self::Draft => "Draft",
            Self::Duplicate => "Likely duplicate",
            Self::Fixed => "Probably fixed",
            Self::Labels => "Likely labels",
        }
    }

    /// Whether it is about filing the issue. Nobody waits for a reply then.
    pub fn is_clerical(self) -> bool {
        self >= Self::Duplicate
    }
}

/// An issue's most urgent need, and when that arose.
pub type Rank = (InboxNeed, Timestamp);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Cause {
    pub since: Timestamp,
    /// A sentence.
    pub why: String,
}

pub fn most_urgent(causes: &BTreeMap<InboxNeed, Cause>) -> Option<Rank> {
    causes.first_key_value().map(|(need, cause)| (*need, cause.since))
}

/// A stored format, for what a survey of the backlog has found.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct IssueNeeds {
    pub causes: BTreeMap<InboxNeed, Cause>,
    pub labels: Vec<Suggestion>,
    pub duplicate_of: Option<u32>,
    /// A merged pull request.
    pub fixed_by: Option<u32>,
    /// The older issues that the needs rest on.
    pub cited: Vec<u32>,
    /// What maintainers did before a survey does not answer its suggestions.
    pub surveyed_at: Timestamp,
}

impl IssueNeeds {
    pub fn rank(&self) -> Option<Rank> {
        most_urgent(&self.causes)
    }

    pub fn add(&mut self, need: InboxNeed, since: Timestamp, why: impl Into<String>) {
        self.causes.insert(need, Cause { since, why: why.into() });
    }

    /// Adds what `records` raise, and removes what they settle.
    pub fn follow(&mut self, records: &[RunRecord]) {
        // Every record repeats what still holds. Only a change raises a need, so a dismissal lasts.
        let mut holding = BTreeSet::new();
        for (index, record) in records.iter().enumerate() {
            for (need, why) in conditions(record, &records[..=index]) {
                match why {
                    Some(why) if holding.insert(need) => self.add(need, record.at, why),
                    Some(_) => {}
                    None => _ = (holding.remove(&need), self.causes.remove(&need)),
                }
            }
            self.raise(record);
            self.settle(record);
        }
    }

    fn raise(&mut self, record: &RunRecord) {
        let who = record.commenter.as_ref().or(record.participant.as_ref());
        let who = who.map_or_else(|| "Someone".into(), |who| format!("@{who}"));
        match record.attention {
            Some(Attention::AskedForPerson) => {
                self.add(InboxNeed::Person, record.at, format!("{who} wants to talk to a person."));
            }
            Some(Attention::UnreadAnswer) => {
                self.add(InboxNeed::Answer, record.at, format!("{who} has replied to a request."));
            }
            None if record.outcome == Outcome::Escalated => {
                self.add(InboxNeed::Escalation, record.at, &record.reason);
            }
            None => {}
        }

        let drafted = record.cited.first().filter(|_| record.step == Some(ReplyStep::Duplicate));
        if let Some(&original) = record.duplicates.first().or(drafted)
            && self.duplicate_of.replace(original) != Some(original)
        {
            let told = if record.comment_id.is_some() { ", and the bot has said so" } else { "" };
            let why = format!("It seems to repeat #{original}{told}.");
            self.add(InboxNeed::Duplicate, record.at, why);
        }
        self.cited.extend(record.cited.iter().chain(&record.duplicates));

        let is_withheld = |label: &&Suggestion| {
            record.mode == Mode::Shadow && record.labels_added.contains(&label.name)
        };
        let labels = record.suggestions.iter().filter(is_withheld).chain(&record.unproven);
        let labels: Vec<_> = labels.cloned().collect();
        if !labels.is_empty() {
            self.labels = labels;
            self.add(InboxNeed::Labels, record.at, "Issues like it have these labels.");
        }
    }

    fn settle(&mut self, record: &RunRecord) {
        let is_disputed = self.duplicate_of.is_some_and(|it| record.disputed.contains(&it));
        let has_replied = record.comment_id.is_some()
            && record.attention.is_none()
            && matches!(record.outcome, Outcome::Asked | Outcome::Briefed | Outcome::Answered);
        self.causes.retain(|need, _| match (record.outcome, *need) {
            _ if record.is_closed => false,
            (Outcome::Dismissed, _) | (Outcome::Labeled, InboxNeed::Labels) => false,
            (Outcome::Sent, need) => need.is_clerical(),
            (Outcome::Solved, InboxNeed::Person | InboxNeed::Escalation | InboxNeed::Answer) => {
                false
            }
            (_, InboxNeed::Answer) => !has_replied,
            (_, InboxNeed::Duplicate) => !is_disputed,
            _ => true,
        });
    }
}

/// The lasting conditions that `record`, the last of `so_far`, has judged; each with why it holds.
fn conditions(record: &RunRecord, so_far: &[RunRecord]) -> Vec<(InboxNeed, Option<String>)> {
    let (mut judged, turns) = (Vec::new(), newest_turns(so_far));
    if record.stage.is_some() || record.is_security {
        let holds = turns.iter().any(|turn| turn.is_security) && !record.is_closed;
        judged.push((InboxNeed::Security, holds.then(|| MAY_BE_VULNERABILITY.to_owned())));
    }
    if let Some(severity) = record.severity {
        let is_solved = turns.first().is_some_and(|turn| turn.stage == Some(Stage::Solved));
        let holds = severity == Severity::Critical
            && !(record.is_closed || record.is_by_maintainer || is_solved);
        let grounds = record.severity_reason.as_deref().unwrap_or("the text has changed since");
        judged.push((InboxNeed::Critical, holds.then(|| critical_because(grounds))));
    }
    judged
}

pub const MAY_BE_VULNERABILITY: &str = "It may report a vulnerability.";

pub fn critical_because(grounds: &str) -> String {
    format!("The grounds: {}.", visible::line(grounds).trim_end_matches('.'))
}

/// Each participant's newest turn. The first is the author's, who speaks for the issue.
pub fn newest_turns(records: &[RunRecord]) -> Vec<&RunRecord> {
    let mut newest: Vec<&RunRecord> = Vec::new();
    for turn in records.iter().filter(|record| record.stage.is_some() || record.is_security) {
        match newest.iter_mut().find(|other| other.participant == turn.participant) {
            Some(older) => *older = turn,
            None => newest.push(turn),
        }
    }
    newest
}
