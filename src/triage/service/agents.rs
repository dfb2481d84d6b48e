//! Runs the agents of one turn, in three model calls' time:
//!
//! ```text
//! Triage ────────────────┬─ Response ── the critic of both
//! Research ── its critic ┘
//! ```
//!
//! Response works on Triage's answer before the critic has passed it. Where that changes what we
//! have to say, our own words fill the gap.

use futures::future::{OptionFuture, join};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::agent_runs::{critic_run, model_run, recorded, research_runs, rules_run, stock_run};
use crate::model::{Completion, Model, Prompt, Role, strict_schema};
use crate::research::service::Investigation;
use crate::triage::agents::critic::{self, Claim, Critique};
use crate::triage::agents::questions::{self, WrittenQuestions};
use crate::triage::agents::response::{self, GuardedWriting, Wording, WritingTask};
use crate::triage::agents::summary::{self, WrittenSummary};
use crate::triage::agents::transcript::transcript;
use crate::triage::agents::triage::{self, GroundedReading, Reading};
use crate::triage::case::Case;
use crate::triage::orchestrator::{self, Decision};
use crate::triage::record::{Agent, AgentRun, Check, Score};

const AGENT_OUTPUT_TOKENS: u32 = 900;
const CRITIC_TOKENS_PER_CLAIM: u32 = 120;
const UNUSED: &str = "It did not pass its checks, so it was not used.";

#[derive(Clone, Copy)]
pub struct AgentOptions<'a> {
    pub model: Option<&'a Model>,
    /// False where nobody will read the comment.
    pub writes_comments: bool,
}

pub struct AgentResults {
    pub decision: Decision,
    pub wording: Wording,
    pub runs: Vec<AgentRun>,
}

/// Adds to `case` what the agents find, and decides. Whatever fails is left to the rules.
pub async fn run(
    case: &mut Case<'_>,
    options: AgentOptions<'_>,
    research: Option<impl Future<Output = Investigation>>,
) -> AgentResults {
    let mut runs = vec![rules_run(case)];
    let has_words = case.contribution.for_model().any(|one| !one.text.trim().is_empty());
    let reading = options.model.filter(|_| has_words).map(|model| read(model, case, &[]));
    let (reading, research) = join(OptionFuture::from(reading), OptionFuture::from(research)).await;
    let research_runs = research.as_ref().map(research_runs).unwrap_or_default();
    if let Some(research) = research {
        case.findings = research.findings;
    }

    let mut wording = Wording::default();
    if let Some(model) = options.model {
        let has_spare_call = triage::last_comment(case).is_some()
            || research_runs.iter().all(|run| run.usage.calls == 0);
        let agents = Agents { model, writes_comments: options.writes_comments, has_spare_call };
        let mut attempt = agents.attempt(case, reading, &mut runs).await;
        if !attempt.objections.is_empty() && agents.is_posted(&orchestrator::decide(case)) {
            let reading = read(model, case, &attempt.objections).await;
            attempt = agents.attempt(case, Some(reading), &mut runs).await;
        }
        let decision = orchestrator::decide(case);
        if let Some(task) = agents.task(case, &decision) {
            wording = attempt.writing.approved(case, task, &attempt.critique);
        }
    }
    runs.extend(research_runs);
    let decision = orchestrator::decide(case);
    let task = decision.message().and_then(|message| response::task(case, message));
    runs.extend(task.filter(|_| wording.is_empty()).map(stock_run));
    AgentResults { decision, wording, runs }
}

struct Agents<'a> {
    model: &'a Model,
    writes_comments: bool,
    /// A new issue that needs no comment gets two calls, and research may have made the second.
    has_spare_call: bool,
}

struct Attempt {
    writing: GuardedWriting,
    critique: Critique,
    /// The checks of a reading that failed, and was left out of the case.
    objections: Vec<Check>,
}

impl Agents<'_> {
    /// Writes on the strength of `reading`, has both judged, and gives `case` what passes.
    async fn attempt(
        &self,
        case: &mut Case<'_>,
        reading: Option<(GroundedReading, AgentRun)>,
        runs: &mut Vec<AgentRun>,
    ) -> Attempt {
        let (reading, reader) = reading.unzip();
        let mut reading = reading.unwrap_or_default();
        reading.keep_news();
        let mut assumed = case.clone();
        assumed.accept(reading.assumed());
        let decision = orchestrator::decide(&assumed);
        let written = self.task(&assumed, &decision).map(|task| write(self.model, &assumed, task));
        let (writing, writer) = OptionFuture::from(written).await.unzip();
        let writing = writing.unwrap_or_default();

        let claims = [reading.claims(), writing.claims()];
        let is_posted = self.is_posted(&decision);
        let is_worth_judging = is_posted || (reading.has_news() && self.has_spare_call);
        let context = match self.task(&assumed, &decision) {
            Some(WritingTask::Questions(fields)) => questions::input(&assumed, fields),
            _ => transcript(case),
        };
        let judge = is_worth_judging.then_some(self.model);
        let (critique, mut call) = criticize(judge, &context, &claims.concat()).await;

        let work = [(reader, reading.checks.clone()), (writer, writing.checks.clone())];
        let mut objections = Vec::new();
        for ((run, checks), claims) in work.into_iter().zip(claims) {
            let Some(mut run) = run else { continue };
            if run.problem.is_some() {
                runs.push(run);
                continue;
            }
            // The call is counted once, with the first agent that it judged.
            let share = call
                .as_mut()
                .filter(|_| !claims.is_empty())
                .map(|call| AgentRun { usage: std::mem::take(&mut call.usage), ..call.clone() });
            let critic = critic_run(share, &critique, run.agent, &claims, checks);
            run.score = critic.score;
            let is_failing = critic.score.is_some_and(Score::is_failing) || reading.fails_code();
            if run.agent == Agent::Triage && is_failing {
                run.problem = Some(UNUSED.into());
                objections.clone_from(&critic.checks);
            }
            runs.extend([run, critic]);
        }
        if objections.is_empty() {
            case.accept(reading.approved(&critique));
        }
        Attempt { writing, critique, objections }
    }

    fn is_posted(&self, decision: &Decision) -> bool {
        self.writes_comments && (decision.posts() || decision.message().is_some())
    }

    fn task<'a>(&self, case: &Case, decision: &'a Decision) -> Option<WritingTask<'a>> {
        response::task(case, decision.message().filter(|_| self.writes_comments)?)
    }
}

async fn read(model: &Model, case: &Case<'_>, objections: &[Check]) -> (GroundedReading, AgentRun) {
    let input = triage::input(case, objections);
    let (reading, run) = said(Agent::Triage, &input, ask_triage(model, case, &input).await);
    (reading.map(|reading| GroundedReading::new(case, &reading)).unwrap_or_default(), run)
}

pub async fn ask_triage(model: &Model, case: &Case<'_>, input: &str) -> Completion<Reading> {
    ask(model, "triage", &triage::instructions(case), input, triage::schema(case)).await
}

async fn write(
    model: &Model,
    case: &Case<'_>,
    task: WritingTask<'_>,
) -> (GuardedWriting, AgentRun) {
    match task {
        WritingTask::Questions(fields) => {
            let (input, schema) =
                (questions::input(case, fields), strict_schema::<WrittenQuestions>());
            let answer = ask(model, "questions", questions::INSTRUCTIONS, &input, schema).await;
            let (answer, run) = said(Agent::Response, &input, answer);
            (answer.map(|it| questions::guard(case, fields, &it)).unwrap_or_default(), run)
        }
        WritingTask::Summary => {
            let (input, schema) = (summary::input(case), strict_schema::<WrittenSummary>());
            let answer = ask(model, "summary", summary::INSTRUCTIONS, &input, schema).await;
            let (answer, run) = said(Agent::Response, &input, answer);
            (answer.map(|it| summary::guard(case, &it)).unwrap_or_default(), run)
        }
    }
}

/// The critic's verdicts, and the run of its call if there was a model and anything to judge.
pub async fn criticize(
    model: Option<&Model>,
    context: &str,
    claims: &[Claim],
) -> (Critique, Option<AgentRun>) {
    let Some(model) = model.filter(|_| !claims.is_empty()) else { return Default::default() };
    let answer = ask_critic(model, context, claims).await;
    let run = model_run(Agent::Critic, "", &answer);
    (answer.result.unwrap_or_default(), Some(run))
}

pub async fn ask_critic(model: &Model, context: &str, claims: &[Claim]) -> Completion<Critique> {
    let prompt = Prompt {
        name: "triage_critique",
        role: Role::Critic,
        instructions: &critic::instructions(claims),
        input: &critic::input(context, claims),
        images: &[],
        max_output_tokens: CRITIC_TOKENS_PER_CLAIM * (claims.len() as u32 + 1),
    };
    model.ask_for(prompt, critic::schema(claims)).await
}

async fn ask<T: DeserializeOwned>(
    model: &Model,
    name: &str,
    instructions: &str,
    input: &str,
    schema: Value,
) -> Completion<T> {
    let max_output_tokens = AGENT_OUTPUT_TOKENS;
    let prompt =
        Prompt { name, role: Role::Agent, instructions, input, images: &[], max_output_tokens };
    model.ask_for(prompt, schema).await
}

/// An agent's answer, and its run.
fn said<T: Serialize>(agent: Agent, input: &str, answer: Completion<T>) -> (Option<T>, AgentRun) {
    let mut run = model_run(agent, input, &answer);
    if let Some(json) = answer.result.as_ref().ok().and_then(|it| serde_json::to_value(it).ok()) {
        run.said = recorded(&json.to_string());
        run.reasoning = recorded(json["reasoning"].as_str().unwrap_or_default());
    }
    (answer.result.ok(), run)
}
