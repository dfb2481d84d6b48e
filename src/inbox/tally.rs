//! What maintainers did with the latest drafts, and the configuration that this has earned.

use serde::{Deserialize, Serialize};

use crate::repository::config::{Config, Mode, ReplyDelivery, ReplyStep};
use crate::time::Timestamp;
use crate::triage::record::{Confidence, DraftFate, RunRecord};

const KEPT_FOR_A_STEP: usize = 100;
pub const TRIAL: usize = 20;
const UNCHANGED_IN_A_TRIAL: usize = 18;

/// A stored format.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct DraftVerdict {
    issue: u32,
    at: Timestamp,
    step: ReplyStep,
    held_by: HeldBy,
    fate: DraftFate,
}

/// What kept a reply from being posted.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum HeldBy {
    ShadowMode,
    Configuration,
    /// No line of configuration posts such a reply.
    Doubt,
}

/// The verdicts in one issue's records, from the inbox or by `/bot reply`.
pub fn verdicts(issue: u32, records: &[RunRecord]) -> Vec<DraftVerdict> {
    let verdict = |(index, record): (usize, &RunRecord)| {
        let posted = record.comment_id.and(record.reply).map(|reply| (reply, DraftFate::Sent));
        let (reply, fate) = record.judged_draft.or(posted)?;
        let is_about = |it: &&RunRecord| {
            [it.reply, it.draft_reply, it.judged_draft.map(|it| it.0)].contains(&Some(reply))
        };
        let drafted = records[..index].iter().rfind(is_about)?;
        let held_by = match drafted.confidence {
            _ if drafted.judged_draft.is_some() => return None,
            _ if drafted.draft_reply != Some(reply) => {
                record.judged_draft.map(|_| HeldBy::ShadowMode)?
            }
            Some(Confidence::Sure) => HeldBy::Configuration,
            _ => HeldBy::Doubt,
        };
        let step = drafted.step.unwrap_or_default();
        Some(DraftVerdict { issue, at: record.at, step, held_by, fate })
    };
    records.iter().enumerate().filter_map(verdict).collect()
}

/// A repository's verdicts, the oldest first.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct DraftTally(Vec<DraftVerdict>);

impl DraftTally {
    /// Hearing of a verdict again changes nothing.
    pub fn add(&mut self, verdict: DraftVerdict) {
        if self.0.contains(&verdict) {
            return;
        }
        self.0.insert(self.0.partition_point(|it| it.at <= verdict.at), verdict);
        if self.0.iter().filter(|it| it.step == verdict.step).count() > KEPT_FOR_A_STEP {
            self.0.extract_if(.., |it| it.step == verdict.step).next();
        }
    }

    pub fn count(&self, step: ReplyStep, fate: DraftFate) -> usize {
        self.0.iter().filter(|it| it.step == step && it.fate == fate).count()
    }

    pub fn has_a_trial(&self) -> bool {
        self.0.len() >= TRIAL
    }

    /// Each line that has been earned, with how many of the last [`TRIAL`] drafts that it would
    /// have posted went out unchanged. `is_trusted` is false for a step that is being taken back.
    pub fn offers(
        &self,
        config: &Config,
        is_trusted: impl Fn(ReplyStep) -> bool,
    ) -> Vec<(String, usize)> {
        let mut offers = Vec::new();
        if config.mode == Mode::Shadow {
            let unchanged = self.trial(|it| it.held_by == HeldBy::ShadowMode);
            offers.extend(unchanged.map(|unchanged| ("mode: comment".to_owned(), unchanged)));
        }
        for step in ReplyStep::ALL {
            let is_drafted = match config.replies.of(step) {
                Some(delivery) => delivery == ReplyDelivery::Draft,
                None => matches!(step, ReplyStep::Answer | ReplyStep::Elsewhere),
            };
            let unchanged = self.trial(|it| it.step == step && it.held_by == HeldBy::Configuration);
            if let Some(unchanged) = unchanged
                && is_drafted
                && is_trusted(step)
            {
                offers.push((format!("replies: {{ {}: post }}", <&str>::from(step)), unchanged));
            }
        }
        offers
    }

    fn trial(&self, counts: impl Fn(&DraftVerdict) -> bool) -> Option<usize> {
        let last: Vec<_> = self.0.iter().rev().filter(|it| counts(it)).take(TRIAL).collect();
        let unchanged = last.iter().filter(|it| it.fate == DraftFate::Sent).count();
        (last.len() == TRIAL && unchanged >= UNCHANGED_IN_A_TRIAL).then_some(unchanged)
    }
}
