//! Why an issue needs a maintainer, by its records.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString};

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
        self.causes.first_key_value().map(|(need, cause)| (*need, cause.since))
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
            self.add(InboxNeed::Duplicate, record.at, format!("It seems to repeat #{original}."));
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
    let mut judged = Vec::new();
    if record.stage.is_some() || record.is_security {
        let holds = is_security(so_far) && !record.is_closed;
        judged.push((InboxNeed::Security, holds.then(|| MAY_BE_VULNERABILITY.to_owned())));
    }
    if let Some(severity) = record.severity {
        let holds = severity == Severity::Critical
            && !(record.is_closed || record.is_by_maintainer || is_solved(so_far));
        let grounds = record.severity_reason.as_deref().unwrap_or("the text has changed since");
        judged.push((InboxNeed::Critical, holds.then(|| critical_because(grounds))));
    }
    judged
}

pub const MAY_BE_VULNERABILITY: &str = "It may report a vulnerability.";

pub fn critical_because(grounds: &str) -> String {
    format!("The grounds: {}.", grounds.trim_end_matches('.'))
}

/// Whether anyone's last turn has found a vulnerability.
pub fn is_security(records: &[RunRecord]) -> bool {
    let turns = records.iter().filter(|record| record.stage.is_some() || record.is_security);
    let last: BTreeMap<_, _> = turns.map(|turn| (&turn.participant, turn.is_security)).collect();
    last.into_values().any(|is_security| is_security)
}

/// The first participant, who is the author, speaks for the issue.
fn is_solved(records: &[RunRecord]) -> bool {
    let mut turns = records.iter().filter(|record| record.stage.is_some());
    let Some(first) = turns.next() else { return false };
    let last = turns.rfind(|turn| turn.participant == first.participant).unwrap_or(first);
    last.stage == Some(Stage::Solved)
}
