//! Sums up a conversation's records, in a form that adds up across conversations. Stored: a new
//! field needs a default.

use serde::{Deserialize, Serialize};

use super::sums::Sums;
use crate::ids::Login;
use crate::repository::taxonomy::Category;
use crate::text::shorten;
use crate::triage::record::{Agent, Outcome, RunRecord, Spend};
use crate::triage::stage::Stage;

const MAX_TITLE_CHARS: usize = 256;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct IssueSummary {
    pub title: String,
    /// Where the conversation stands, and then what waits for an operator.
    pub statuses: Vec<IssueStatus>,
    /// In the order in which they joined.
    pub participants: Vec<Login>,
    pub totals: Totals,
}

#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumIter,
    strum::EnumString,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
pub enum IssueStatus {
    Asking,
    Answered,
    Briefed,
    Escalated,
    /// It was escalated, and a maintainer has written.
    Taken,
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
    pub issues: Sums<i64>,
    pub statuses: Sums<IssueStatus>,
    pub categories: Sums<Category>,
    /// Triaged issues on which we no longer wait for an answer, by their rounds of questions.
    pub rounds: Sums<u8>,
    /// How many of those in `rounds` have all that their category needs.
    pub actionable: u64,
    pub briefed: u64,
    pub disagreed: u64,
    /// Critics' verdicts by their score; 0 is unscored.
    pub scores: Sums<u8>,
    /// By UTC day.
    pub usage: Sums<i64, Spend>,
    /// Tokens of models whose price we do not know.
    pub unpriced_tokens: u64,
    /// Whether there was more than could be counted.
    pub is_partial: bool,
}

impl IssueSummary {
    /// `flags` are those of `Draft` and `Parked` that hold.
    pub fn of(title: &str, runs: &[RunRecord], flags: &[IssueStatus]) -> Self {
        let mut participants = Vec::new();
        for login in runs.iter().filter_map(|run| run.participant.as_ref()) {
            if !participants.contains(login) {
                participants.push(login.clone());
            }
        }

        // The first person we talk to, who is the author, speaks for the issue.
        let staged = || runs.iter().filter(|run| run.stage.is_some());
        let lead = staged().next().and_then(|run| run.participant.as_ref());
        let theirs: Vec<&RunRecord> =
            staged().filter(|run| run.participant.as_ref() == lead).collect();
        let last_read = runs.iter().rfind(|run| run.participant.is_some());
        let is_closed = last_read.is_some_and(|run| run.is_closed);
        let has_maintainer = runs.iter().any(|run| run.has_maintainer);
        let status_of = |who| {
            let theirs: Vec<_> = staged().filter(|run| run.participant.as_ref() == who).collect();
            match IssueStatus::after(&theirs) {
                status @ (IssueStatus::Solved | IssueStatus::Stopped) => status,
                _ if is_closed => IssueStatus::Closed,
                IssueStatus::Escalated if has_maintainer => IssueStatus::Taken,
                status => status,
            }
        };
        let status = status_of(lead);
        let mut statuses = vec![status];
        // What a second participant raises needs a maintainer as much.
        for raised in [IssueStatus::Escalated, IssueStatus::Confidential] {
            if status != raised && participants.iter().any(|who| status_of(Some(who)) == raised) {
                statuses.push(raised);
            }
        }
        statuses.extend(flags);

        let triaged = theirs.iter().rfind(|run| run.category.is_some());
        let is_waiting = theirs.last().is_some_and(|run| run.stage == Some(Stage::Asking))
            && matches!(status, IssueStatus::Asking | IssueStatus::Silent);
        let ended = if is_waiting { None } else { triaged };
        let briefed = runs.iter().any(|run| run.stage == Some(Stage::Briefed));
        let mut totals = Totals {
            issues: Sums::counting(runs.first().map(|run| run.at.day())),
            statuses: Sums::counting(statuses.iter().copied()),
            categories: Sums::counting(triaged.and_then(|run| run.category)),
            rounds: Sums::counting(ended.and(theirs.iter().map(|run| run.round).max())),
            actionable: ended.is_some_and(|run| run.actionable).into(),
            briefed: briefed.into(),
            disagreed: (briefed && runs.iter().any(|run| run.disagreed)).into(),
            ..Totals::default()
        };
        runs.iter().for_each(|run| totals.count_agents(run));
        Self { title: shorten(title, MAX_TITLE_CHARS).into_owned(), statuses, participants, totals }
    }
}

impl IssueStatus {
    /// Where one participant's `runs` leave them.
    fn after(runs: &[&RunRecord]) -> Self {
        let last_word =
            runs.iter().rfind(|run| !matches!(run.outcome, Outcome::Silent | Outcome::Waiting));
        let asked = runs.iter().rfind(|run| run.outcome == Outcome::Asked);
        match runs.last().and_then(|run| run.stage) {
            _ if last_word.is_some_and(|run| run.outcome == Outcome::Stopped) => Self::Stopped,
            // In the modes that post nothing, nobody has been asked.
            Some(Stage::Asking) if asked.is_some_and(|run| run.comment_id.is_none()) => {
                Self::Silent
            }
            None | Some(Stage::Listening) => Self::Silent,
            Some(Stage::Asking) => Self::Asking,
            Some(Stage::Lapsed) => Self::Lapsed,
            Some(Stage::Answered) => Self::Answered,
            Some(Stage::Briefed | Stage::Filed) => Self::Briefed,
            Some(Stage::Escalated) => Self::Escalated,
            Some(Stage::Confidential) => Self::Confidential,
            Some(Stage::Solved) => Self::Solved,
            Some(Stage::Closed) => Self::Closed,
        }
    }
}

impl Totals {
    pub fn merge(&mut self, other: &Self) {
        self.issues.merge(&other.issues);
        self.statuses.merge(&other.statuses);
        self.categories.merge(&other.categories);
        self.rounds.merge(&other.rounds);
        self.scores.merge(&other.scores);
        self.usage.merge(&other.usage);
        self.actionable += other.actionable;
        self.briefed += other.briefed;
        self.disagreed += other.disagreed;
        self.unpriced_tokens += other.unpriced_tokens;
        self.is_partial |= other.is_partial;
    }

    fn count_agents(&mut self, run: &RunRecord) {
        for agent in &run.agents {
            // An agent carries its critic's score too, and that is the same verdict.
            if let Some(score) = agent.score.filter(|_| agent.agent == Agent::Critic) {
                self.scores.add(score.value().unwrap_or(0), 1);
            }
            if agent.usage.tokens() > 0 {
                self.usage.add(run.at.day(), agent.usage);
                self.unpriced_tokens += agent.usage.cost.map_or(agent.usage.tokens(), |_| 0);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ids::CommentId;
    use crate::time::Timestamp;
    use crate::triage::record::{AgentRun, Score};

    fn turn(who: &str, outcome: Outcome, stage: Stage, round: u8) -> RunRecord {
        RunRecord {
            at: Timestamp::from_seconds(86_400 * (100 + i64::from(round))),
            participant: Some(Login::new(who)),
            category: Some(Category::BugReport),
            actionable: stage == Stage::Briefed,
            stage: Some(stage),
            outcome,
            round,
            comment_id: Some(CommentId(1)),
            ..RunRecord::default()
        }
    }

    #[test]
    fn a_summary_is_stored_as_in_the_first_version_of_its_table() {
        let usage = Spend { calls: 1, input_tokens: 30, output_tokens: 10, cost: None };
        let agent = AgentRun { score: Some(Score::Of(4)), usage, ..AgentRun::default() };
        let agents =
            [Agent::Triage, Agent::Critic].map(|it| AgentRun { agent: it, ..agent.clone() });
        let runs = [
            RunRecord { agents: agents.into(), ..turn("zoe", Outcome::Asked, Stage::Asking, 1) },
            turn("Zoe", Outcome::Briefed, Stage::Briefed, 2),
            turn("al", Outcome::Asked, Stage::Asking, 1),
        ];
        let stored = include_str!("../../../tests/fixtures/activity/summary-v1.json");
        assert_eq!(
            IssueSummary::of("It crashes", &runs, &[IssueStatus::Parked]),
            serde_json::from_str(stored).unwrap()
        );
    }

    #[test]
    fn an_issue_counts_towards_the_rates_only_once_we_stop_asking() {
        let asked = turn("zoe", Outcome::Asked, Stage::Asking, 1);
        let stopped = turn("zoe", Outcome::Stopped, Stage::Asking, 1);
        assert_eq!(
            IssueSummary::of("", std::slice::from_ref(&asked), &[]).totals.rounds.total(),
            0
        );
        let IssueSummary { statuses, totals, .. } = IssueSummary::of("", &[asked, stopped], &[]);
        assert_eq!(
            (statuses, totals.rounds.get(1), totals.actionable),
            (vec![IssueStatus::Stopped], 1, 0)
        );
    }

    #[test]
    fn a_closed_issue_is_not_asking_until_it_is_reopened() {
        let asked = turn("zoe", Outcome::Asked, Stage::Asking, 1);
        let seen = |is_closed| RunRecord {
            is_closed,
            stage: None,
            outcome: Outcome::Silent,
            ..asked.clone()
        };
        let closed = IssueSummary::of("", &[asked.clone(), seen(true)], &[]);
        assert_eq!((closed.statuses, closed.totals.rounds.get(1)), (vec![IssueStatus::Closed], 1));
        let reopened = IssueSummary::of("", &[asked.clone(), seen(true), seen(false)], &[]);
        assert_eq!(reopened.statuses, [IssueStatus::Asking]);
    }
}
