//! Sums up a conversation's records, in a form that adds up across conversations. Stored: a new
//! field needs a default.

use std::collections::BTreeMap;
use std::ops::AddAssign;

use serde::{Deserialize, Serialize};

use crate::ids::Login;
use crate::taxonomy::Category;
use crate::text::shorten;
use crate::triage::record::{Agent, Outcome, RunRecord, Usage};
use crate::triage::state::Stage;

const MAX_TITLE_CHARS: usize = 256;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Summary {
    pub title: String,
    /// Where the conversation stands, and then what waits for an operator.
    pub statuses: Vec<Status>,
    pub participants: Vec<Login>,
    pub totals: Totals,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Asking,
    Answered,
    Briefed,
    Escalated,
    Lapsed,
    Solved,
    Stopped,
    Confidential,
    Closed,
    Silent,
    Draft,
    Parked,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Totals {
    /// Issues, by the UTC day on which we first looked at them.
    pub issues: BTreeMap<i64, u64>,
    pub statuses: BTreeMap<Status, u64>,
    pub categories: BTreeMap<Category, u64>,
    /// Triaged issues on which we no longer wait for an answer, by their rounds of questions.
    pub rounds: BTreeMap<u8, u64>,
    /// How many of those in `rounds` have all that their category needs.
    pub actionable: u64,
    pub briefed: u64,
    pub disagreed: u64,
    /// Critics' verdicts by their score; 0 is unscored.
    pub scores: BTreeMap<u8, u64>,
    /// By UTC day.
    pub usage: BTreeMap<i64, Usage>,
    /// Tokens of models whose price we do not know.
    pub unpriced_tokens: u64,
    /// Whether there was more than could be counted.
    pub is_partial: bool,
}

/// Whether a record holds a comment that was decided on and never posted.
pub fn is_draft(run: &RunRecord) -> bool {
    run.comment.is_some() && run.reply.is_some() && run.comment_id.is_none()
}

impl Summary {
    pub fn of(title: &str, runs: &[RunRecord], is_parked: bool) -> Self {
        let mut participants: Vec<Login> =
            runs.iter().filter_map(|run| run.participant.clone()).collect();
        participants.sort();
        participants.dedup();

        // The first person we talk to, who is the author, speaks for the issue.
        let staged = || runs.iter().filter(|run| run.stage.is_some());
        let lead = staged().next().and_then(|run| run.participant.as_ref());
        let theirs: Vec<&RunRecord> =
            staged().filter(|run| run.participant.as_ref() == lead).collect();
        let status = Status::after(&theirs);
        let flags = [(Status::Draft, runs.iter().any(is_draft)), (Status::Parked, is_parked)];
        let flags = flags.into_iter().filter_map(|(flag, is_set)| is_set.then_some(flag));
        let statuses: Vec<Status> = std::iter::once(status).chain(flags).collect();

        let triaged = runs.iter().rfind(|run| run.category.is_some());
        let ended = triaged.filter(|_| status != Status::Asking);
        let briefed = runs.iter().any(|run| run.stage == Some(Stage::Briefed));
        let mut totals = Totals {
            issues: once(runs.first().map(|run| run.at.day())),
            statuses: once(statuses.iter().copied()),
            categories: once(triaged.and_then(|run| run.category)),
            rounds: once(ended.and(theirs.iter().map(|run| run.round).max())),
            actionable: (ended.is_some_and(|run| run.actionable) && !theirs.is_empty()).into(),
            briefed: briefed.into(),
            disagreed: (briefed && runs.iter().any(|run| run.disagreed)).into(),
            ..Totals::default()
        };
        runs.iter().for_each(|run| totals.count_agents(run));
        Self { title: shorten(title, MAX_TITLE_CHARS).into_owned(), statuses, participants, totals }
    }
}

impl Status {
    pub const ALL: [Self; 12] = [
        Self::Asking,
        Self::Answered,
        Self::Briefed,
        Self::Escalated,
        Self::Lapsed,
        Self::Solved,
        Self::Stopped,
        Self::Confidential,
        Self::Closed,
        Self::Silent,
        Self::Draft,
        Self::Parked,
    ];

    pub fn name(self) -> String {
        format!("{self:?}").to_ascii_lowercase()
    }

    /// Where one participant's `runs` leave them.
    fn after(runs: &[&RunRecord]) -> Self {
        let last_word =
            runs.iter().rfind(|run| !matches!(run.outcome, Outcome::Silent | Outcome::Waiting));
        match runs.last().and_then(|run| run.stage) {
            _ if last_word.is_some_and(|run| run.outcome == Outcome::Stopped) => Self::Stopped,
            None | Some(Stage::Listening) => Self::Silent,
            Some(Stage::Asking) => Self::Asking,
            Some(Stage::Lapsed) => Self::Lapsed,
            Some(Stage::Answered) => Self::Answered,
            Some(Stage::Briefed) => Self::Briefed,
            Some(Stage::Escalated) => Self::Escalated,
            Some(Stage::Confidential) => Self::Confidential,
            Some(Stage::Solved) => Self::Solved,
            Some(Stage::Closed) => Self::Closed,
        }
    }
}

impl Totals {
    fn count_agents(&mut self, run: &RunRecord) {
        for agent in &run.agents {
            // An agent carries its critic's score too, and that is the same verdict.
            if let Some(score) = agent.score.filter(|_| agent.agent == Agent::Critic) {
                *self.scores.entry(score.value().unwrap_or(0)).or_default() += 1;
            }
            if agent.usage.tokens() > 0 {
                *self.usage.entry(run.at.day()).or_default() += agent.usage;
                self.unpriced_tokens += agent.usage.cost.map_or(agent.usage.tokens(), |_| 0);
            }
        }
    }
}

impl AddAssign for Totals {
    fn add_assign(&mut self, other: Self) {
        add(&mut self.issues, other.issues);
        add(&mut self.statuses, other.statuses);
        add(&mut self.categories, other.categories);
        add(&mut self.rounds, other.rounds);
        add(&mut self.scores, other.scores);
        add(&mut self.usage, other.usage);
        self.actionable += other.actionable;
        self.briefed += other.briefed;
        self.disagreed += other.disagreed;
        self.unpriced_tokens += other.unpriced_tokens;
        self.is_partial |= other.is_partial;
    }
}

fn once<K: Ord>(keys: impl IntoIterator<Item = K>) -> BTreeMap<K, u64> {
    keys.into_iter().map(|key| (key, 1)).collect()
}

fn add<K: Ord, V: AddAssign + Default>(sums: &mut BTreeMap<K, V>, more: BTreeMap<K, V>) {
    more.into_iter().for_each(|(key, value)| *sums.entry(key).or_default() += value);
}
