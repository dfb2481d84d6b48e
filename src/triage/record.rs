//! The record that every turn leaves: what each agent saw, said, scored and cost, and why the turn
//! ended as it did.

use std::ops::AddAssign;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::stage::Stage;
use super::thread::Thread;
use crate::ids::{CommentId, Login};
use crate::learning::Suggestion;
use crate::repository::config::{Mode, ReplyStep};
use crate::repository::taxonomy::{Category, Field, Severity};
use crate::research::ToolTrace;
use crate::time::Timestamp;

pub const VERSION: u32 = 1;
/// The note on a record of a turn that could write nothing.
pub const DRY_RUN: &str = "DRY_RUN is on: nothing is written.";

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct RunRecord {
    pub version: u32,
    pub at: Timestamp,
    pub millis: u64,
    /// The event that caused the turn, such as `opened` or `commented`.
    pub trigger: String,
    pub mode: Mode,
    pub participant: Option<Login>,
    /// Who wrote the comment that caused the turn.
    pub commenter: Option<Login>,
    pub outcome: Outcome,
    /// Why the turn ended as it did, in a sentence.
    pub reason: String,
    /// The participant's rounds of questions so far.
    pub round: u8,
    /// Where the participant's conversation stands after the turn.
    pub stage: Option<Stage>,
    /// Whether the participant disagreed with a brief in this turn.
    pub disagreed: bool,
    pub category: Option<Category>,
    /// What the category rests on, in a sentence.
    pub kind_reason: Option<String>,
    /// False for a guess, which is only a suggestion. Older records applied every kind.
    #[serde(default = "applied")]
    pub is_kind_applied: bool,
    pub severity: Option<Severity>,
    /// The grounds for the severity: a reason of the rules, or a quote.
    pub severity_reason: Option<String>,
    /// Whether it seems to report a vulnerability, in a private repository too.
    pub is_security: bool,
    /// Whether the issue was closed when the turn ended.
    pub is_closed: bool,
    /// Whether a maintainer opened the issue.
    pub is_by_maintainer: bool,
    pub completeness: Option<u8>,
    pub actionable: bool,
    /// In the order that the comment numbers them.
    pub asked: Vec<Field>,
    pub missing: Vec<Field>,
    /// All that people have told us, in Markdown, whether or not it is posted.
    pub brief: Option<String>,
    /// The older issues that this one likely repeats, the likeliest first.
    pub duplicates: Vec<u32>,
    /// The older issues that people have said it does not repeat.
    pub disputed: Vec<u32>,
    /// What we wrote or would have written, without its marker.
    pub comment: Option<String>,
    /// The step that the turn took or drafted, if it weighed one.
    pub step: Option<ReplyStep>,
    pub confidence: Option<Confidence>,
    /// A reply that waits for a maintainer, who alone sees it.
    pub draft: Option<String>,
    /// The id of that reply.
    pub draft_reply: Option<u64>,
    /// The draft that a maintainer has dealt with, by its id, and how.
    pub judged_draft: Option<(u64, DraftFate)>,
    /// The older issues that the comment or the draft rests on.
    pub cited: Vec<u32>,
    /// The addresses of the older comments that it quotes.
    pub quoted: Vec<String>,
    /// Why a maintainer should look, apart from harm and drafts.
    pub attention: Option<Attention>,
    /// Whether a maintainer has written on the issue.
    pub has_maintainer: bool,
    /// Whether the comment holds nothing that people wrote.
    pub is_stock_comment: bool,
    /// Names the comment through its edits, and as a draft of `shadow` mode.
    pub reply: Option<u64>,
    /// Absent unless the comment is on GitHub.
    pub comment_id: Option<CommentId>,
    pub labels_added: Vec<String>,
    pub labels_removed: Vec<String>,
    /// The issue type that we set.
    pub type_set: Option<String>,
    /// The labels that the repository's history suggests, with their reasons.
    pub suggestions: Vec<Suggestion>,
    /// Those that are likely, and not proven enough to be applied.
    pub unproven: Vec<Suggestion>,
    /// The label of a kind that is only a guess.
    pub guessed_label: Option<String>,
    pub assigned: Vec<String>,
    /// What an operator should know: a damaged marker, a broken configuration, a spent budget.
    pub notes: Vec<String>,
    pub suspected_injection: Option<String>,
    pub agents: Vec<AgentRun>,
    /// The texts that the turn read. When one changes, the record gives up what it took from them.
    pub sources: Vec<Source>,
}

fn applied() -> bool {
    true
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Confidence {
    Sure,
    #[default]
    Unsure,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Attention {
    AskedForPerson,
    /// Someone has replied to a request, and we have not answered them.
    UnreadAnswer,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DraftFate {
    Sent,
    Edited,
    Dismissed,
}

impl RunRecord {
    /// Whether a button of the dashboard caused it.
    pub fn is_press(&self) -> bool {
        self.trigger == "dashboard"
    }

    /// Whether its labels, type, assignees and closing went to GitHub.
    pub fn has_marked(&self) -> bool {
        matches!(self.mode, Mode::Comment | Mode::LabelsOnly)
            && self.trigger != "preview"
            && self.notes.iter().all(|note| note != DRY_RUN)
    }

    pub fn usage(&self) -> Spend {
        self.agents.iter().fold(Spend::default(), |mut sum, agent| {
            sum += agent.usage;
            sum
        })
    }

    /// Drops everything that can hold people's words, if a text that the turn read has changed.
    pub fn withdraw_if_stale(&mut self, thread: &Thread) -> bool {
        if !self.sources.iter().any(|source| thread.is_edited(source.comment, &source.digest)) {
            return false;
        }
        self.withdraw();
        self.notes.push("Text that this turn read has changed, so its words are removed.".into());
        true
    }

    /// The same, if the turn quoted the comment at `url`.
    pub fn withdraw_if_quoting(&mut self, url: &str) -> bool {
        if self.quoted.extract_if(.., |quoted| quoted == url).count() == 0 {
            return false;
        }
        self.is_stock_comment = false;
        self.withdraw();
        self.notes
            .push("A comment that this turn quoted has changed, so its words are removed.".into());
        true
    }

    /// What is left of a turn whose plan was not carried out: what it cost.
    pub fn of_dropped_plan(&self) -> Self {
        let Self { at, trigger, mode, participant, agents, .. } = self.clone();
        let reason = "The issue changed before we could write, so the plan was dropped.".into();
        let mut record = Self { at, trigger, mode, participant, agents, reason, ..Self::default() };
        record.withdraw();
        record
    }

    fn withdraw(&mut self) {
        self.sources.clear();
        self.comment.take_if(|_| !self.is_stock_comment);
        (self.brief, self.draft, self.severity_reason) = (None, None, None);
        for agent in self.agents.iter_mut().filter(|one| one.agent != Agent::Orchestrator) {
            (agent.saw, agent.said, agent.reasoning) = Default::default();
            agent.tools.iter_mut().for_each(|tool| tool.query.clear());
            agent.checks.iter_mut().for_each(|check| check.evidence.clear());
        }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Asked,
    /// With a passage of the documentation, a hint or the list of commands.
    Answered,
    /// In a comment, or in the record alone.
    Briefed,
    /// A new brief, after disagreement.
    Revised,
    Escalated,
    /// A comment of ours was changed in place.
    Updated,
    PointedToPrivateReporting,
    /// Of a likely duplicate or a credential, or a call to the maintainers.
    Notified,
    Reminded,
    /// As a duplicate, or for want of an answer.
    Closed,
    Stopped,
    Resumed,
    Solved,
    /// Our questions went unanswered for too long.
    Lapsed,
    /// The participant is over the hourly limit.
    Waiting,
    /// A maintainer allowed one more round, which is not asked yet.
    Granted,
    /// A maintainer posted a draft.
    Sent,
    /// A maintainer chose labels in the inbox.
    Labeled,
    /// A maintainer took the issue out of the inbox.
    Dismissed,
    #[default]
    Silent,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Source {
    /// `None` is the issue itself.
    pub comment: Option<CommentId>,
    pub digest: String,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct AgentRun {
    pub agent: Agent,
    /// For a critic, the agent whose work it judged.
    pub subject: Option<Agent>,
    pub by: Judge,
    /// The start of its input, without the static prompt.
    pub saw: String,
    /// Its answer, as JSON where a model gave it.
    pub said: String,
    pub reasoning: String,
    pub tools: Vec<ToolTrace>,
    pub checks: Vec<Check>,
    /// Absent where no critic was asked.
    pub score: Option<Score>,
    /// Why its answer is missing or was not used.
    pub problem: Option<String>,
    pub millis: u64,
    pub usage: Spend,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Agent {
    Triage,
    Research,
    Response,
    Critic,
    #[default]
    Orchestrator,
}

/// Who gave an answer.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Judge {
    #[default]
    Code,
    Model,
}

/// One yes-or-no line of a critic's rubric.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Check {
    pub name: String,
    pub passed: bool,
    pub evidence: String,
    pub by: Judge,
    /// Failing it alone takes the score below 3.
    pub essential: bool,
}

/// Written as a number from 1 to 5, or as `"unscored"` when the critic failed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Score {
    Unscored,
    #[serde(untagged)]
    Of(u8),
}

impl Score {
    pub fn value(self) -> Option<u8> {
        match self {
            Self::Unscored => None,
            Self::Of(score) => Some(score),
        }
    }

    pub fn is_failing(self) -> bool {
        matches!(self, Self::Of(..3))
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Spend {
    pub calls: u32,
    pub input_tokens: u64,
    pub output_tokens: u64,
    /// In US dollars. Absent when we do not know the model's price.
    pub cost: Option<f64>,
}

impl Spend {
    pub fn tokens(self) -> u64 {
        self.input_tokens.saturating_add(self.output_tokens)
    }
}

impl AddAssign for Spend {
    fn add_assign(&mut self, other: Self) {
        self.calls += other.calls;
        self.input_tokens = self.input_tokens.saturating_add(other.input_tokens);
        self.output_tokens = self.output_tokens.saturating_add(other.output_tokens);
        self.cost = self.cost.into_iter().chain(other.cost).reduce(|sum, cost| sum + cost);
    }
}
