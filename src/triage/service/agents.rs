//! Runs the agents of one turn side by side, so that it takes three model calls' time:
//!
//! ```text
//! Triage ──┬─ its critic
//!          └─ Response ── its critic
//! Research ── its critic
//! ```
//!
//! Response starts on Triage's answer before the critic has passed it, and is run again if not.

use futures::future::{OptionFuture, join};
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::model::{self, Model, Prompt, Role};
use crate::research::ResearchFinding;
use crate::research::service::{Investigation, ModelCall};
use crate::text::redact::redact;
use crate::text::shorten;
use crate::triage::agents::critic::{self, QuestionsRubric, Rubric, SummaryRubric, TriageRubric};
use crate::triage::agents::response::{
    self, WordedQuestions, Wording, WritingTask, WrittenSummary,
};
use crate::triage::agents::triage::{self, Reading};
use crate::triage::case::Case;
use crate::triage::orchestrator::{self, Decision};
use crate::triage::record::{Agent, AgentRun, Check, Judge, Score, Spend};

const TRIAGE_ATTEMPTS: usize = 2;
const TRIAGE_OUTPUT_TOKENS: u32 = 900;
const OTHER_OUTPUT_TOKENS: u32 = 500;
const MAX_RECORDED_CHARS: usize = 2_000;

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
    let with_model = options.model.map(|model| read_and_word(case, model, options, &mut runs));
    let (wording, research) =
        join(OptionFuture::from(with_model), OptionFuture::from(research)).await;
    if let Some(research) = research {
        runs.extend(research_runs(&research));
        case.findings = research.findings;
    }
    let decision = orchestrator::decide(case);
    let task = decision.message().and_then(|message| response::task(case, message));
    let wording = wording.filter(|_| task.is_some()).unwrap_or_default();
    if let Some(task) = task.filter(|_| wording.is_empty()) {
        runs.push(stock_run(task));
    }
    AgentResults { decision, wording, runs }
}

async fn read_and_word(
    case: &mut Case<'_>,
    model: &Model,
    options: AgentOptions<'_>,
    runs: &mut Vec<AgentRun>,
) -> Wording {
    let has_words =
        case.contribution.for_model().any(|statement| !statement.text.trim().is_empty());
    let mut objections = Vec::new();
    for _ in 0..if has_words { TRIAGE_ATTEMPTS } else { 0 } {
        let (instructions, input) = (triage::instructions(), triage::input(case, &objections));
        let (reading, mut run) =
            ask::<Reading>(model, Agent::Triage, "triage", &instructions, &input).await;
        let Some(reading) = reading else {
            runs.push(run);
            break;
        };
        run.reasoning = recorded(&reading.reasoning);
        let (assessment, checks) = triage::ground(case, &reading);
        let mut assessed = case.clone();
        assessed.accept(assessment);
        let answer = to_json(&reading);
        let critique =
            criticize::<TriageRubric>(Some(model), Agent::Triage, &input, &answer, checks.clone());
        // What code alone has failed is not worth wording.
        let fails_code = critic::score(&checks).is_failing();
        let wording = OptionFuture::from((!fails_code).then(|| word(&assessed, model, options)));
        let (critique, worded) = join(critique, wording).await;
        let is_rejected = fails_code || critique.score.is_some_and(Score::is_failing);
        objections.clone_from(&critique.checks);
        run.score = critique.score;
        run.problem = is_rejected.then(|| "It did not pass its checks, so it was not used.".into());
        let (wording, response_runs) = worded.unwrap_or_default();
        runs.extend([run, critique].into_iter().chain(response_runs));
        if !is_rejected {
            *case = assessed;
            return wording;
        }
    }
    let (wording, response_runs) = word(case, model, options).await;
    runs.extend(response_runs);
    wording
}

/// The Response agent and its critic, on what the Orchestrator would decide for `case`.
async fn word(
    case: &Case<'_>,
    model: &Model,
    options: AgentOptions<'_>,
) -> (Wording, Vec<AgentRun>) {
    let decision = orchestrator::decide(case);
    let task = decision.message().and_then(|message| response::task(case, message));
    let Some(task) = task.filter(|_| options.writes_comments) else { return Default::default() };
    let (agent, input) = (Agent::Response, response::input(case, task));
    let (wording, critique, mut run) = match task {
        WritingTask::Questions(fields) => {
            let prompt = response::QUESTIONS_PROMPT;
            let (answer, mut run) =
                ask::<WordedQuestions>(model, agent, "questions", prompt, &input).await;
            let Some(answer) = answer else { return (Wording::default(), vec![run]) };
            run.reasoning = recorded(&answer.reasoning);
            let (wording, checks) = response::ground_questions(case, fields, &answer);
            let said = to_json(&answer.questions);
            (
                wording,
                criticize::<QuestionsRubric>(Some(model), agent, &input, &said, checks).await,
                run,
            )
        }
        WritingTask::Summary => {
            let prompt = response::SUMMARY_PROMPT;
            let (answer, mut run) =
                ask::<WrittenSummary>(model, agent, "summary", prompt, &input).await;
            let Some(answer) = answer else { return (Wording::default(), vec![run]) };
            run.reasoning = recorded(&answer.reasoning);
            let (wording, checks) = response::ground_summary(case, &answer);
            let said = &answer.summary;
            (
                wording,
                criticize::<SummaryRubric>(Some(model), agent, &input, said, checks).await,
                run,
            )
        }
    };
    let wording = wording.approved(critique.score.unwrap_or(Score::Unscored), &critique.checks);
    run.score = critique.score;
    run.problem =
        wording.is_empty().then(|| "It did not pass its checks, so it was not used.".into());
    (wording, vec![run, critique])
}

/// The critic's run on `answer`, with code's `checks` among its own. Without a model, those score
/// alone.
pub async fn criticize<R: Rubric>(
    model: Option<&Model>,
    subject: Agent,
    agent_input: &str,
    answer: &str,
    mut checks: Vec<Check>,
) -> AgentRun {
    let mut run = AgentRun { agent: Agent::Critic, ..AgentRun::default() };
    let mut is_answered = true;
    if let Some(model) = model {
        let input = critic::input(agent_input, &redact(answer));
        let rubric;
        (rubric, run) = ask::<R>(model, Agent::Critic, R::NAME, R::PROMPT, &input).await;
        let answers = rubric.and_then(Rubric::checks);
        is_answered = answers.is_some();
        checks.extend(answers.into_iter().flatten());
    }
    if !is_answered {
        run.problem.get_or_insert_with(|| "It gave a verdict without evidence.".into());
    }
    checks.iter_mut().for_each(|check| check.evidence = recorded(&check.evidence));
    let failed: Vec<_> = checks.iter().filter(|one| !one.passed).map(|one| &*one.name).collect();
    AgentRun {
        subject: Some(subject),
        saw: format!("The input and the answer of {subject:?}."),
        said: String::new(),
        reasoning: match failed.join(", ") {
            none if none.is_empty() => format!("All {} checks passed.", checks.len()),
            failed => format!("Failed: {failed}."),
        },
        score: Some(if is_answered { critic::score(&checks) } else { Score::Unscored }),
        checks,
        ..run
    }
}

async fn ask<T: JsonSchema + Serialize + DeserializeOwned>(
    model: &Model,
    agent: Agent,
    name: &str,
    instructions: &str,
    input: &str,
) -> (Option<T>, AgentRun) {
    let role = if agent == Agent::Critic { Role::Critic } else { Role::Agent };
    let max_output_tokens =
        if agent == Agent::Triage { TRIAGE_OUTPUT_TOKENS } else { OTHER_OUTPUT_TOKENS };
    let answer =
        model.ask::<T>(Prompt { name, role, instructions, input, max_output_tokens }).await;
    let run = AgentRun {
        agent,
        by: Judge::Model,
        saw: recorded(input),
        said: answer.result.as_ref().map(|said| recorded(&to_json(said))).unwrap_or_default(),
        problem: answer.result.as_ref().err().map(|failure| recorded(&failure.to_string())),
        millis: answer.elapsed.as_millis() as u64,
        usage: usage(answer.usage, &answer.model),
        ..AgentRun::default()
    };
    (answer.result.ok(), run)
}

fn usage(usage: model::Usage, model: &str) -> Spend {
    Spend {
        calls: 1,
        input_tokens: usage.input_tokens.into(),
        output_tokens: usage.output_tokens.into(),
        cost: usage.cost_usd(model),
    }
}

fn rules_run(case: &Case) -> AgentRun {
    let rules = &case.classification;
    let fields: Vec<_> = case.values.keys().map(|field| field.name()).collect();
    AgentRun {
        agent: Agent::Triage,
        saw: format!("{} texts by {}.", case.contribution.statements.len(), case.who),
        said: format!(
            "{}, severity {}; supplied: {}",
            case.category,
            rules.severity.name(),
            fields.join(", ")
        ),
        reasoning: format!(
            "Category: {}. Severity: {}.",
            rules.reason.trim_end_matches('.'),
            rules.severity_reason
        ),
        ..AgentRun::default()
    }
}

fn stock_run(task: WritingTask) -> AgentRun {
    let reasoning = match task {
        WritingTask::Questions(_) => {
            "The category's own questions for the missing fields, most wanted first."
        }
        WritingTask::Summary => {
            "The issue's title is the summary, and the facts are in their own words."
        }
    };
    AgentRun { agent: Agent::Response, reasoning: reasoning.into(), ..AgentRun::default() }
}

/// Research, and its critic if that was asked.
fn research_runs(research: &Investigation) -> Vec<AgentRun> {
    let run_of = |agent, call: &ModelCall| AgentRun {
        agent,
        by: Judge::Model,
        saw: recorded(&call.saw),
        problem: call.problem.clone(),
        millis: call.millis,
        usage: usage(call.usage, &call.model),
        ..AgentRun::default()
    };
    let score =
        research.vetting.as_ref().map(|_| research.score.map_or(Score::Unscored, Score::Of));
    let kept: Vec<_> = research.findings.iter().map(ResearchFinding::label).collect();
    let searcher = AgentRun {
        agent: Agent::Research,
        said: kept.join("\n"),
        reasoning: recorded(&research.reasoning),
        tools: research.tools.clone(),
        score,
        millis: research.millis,
        ..research.planning.as_ref().map(|call| run_of(Agent::Research, call)).unwrap_or_default()
    };
    let checks = research.verdicts.iter().map(|verdict| Check {
        name: format!("is_relevant: {}", verdict.finding),
        passed: verdict.relevant,
        evidence: recorded(&verdict.evidence),
        by: Judge::Model,
        essential: false,
    });
    let critic = research.vetting.as_ref().map(|call| AgentRun {
        subject: Some(Agent::Research),
        reasoning: format!("{} of {} findings are kept.", kept.len(), research.verdicts.len()),
        checks: checks.collect(),
        score,
        ..run_of(Agent::Critic, call)
    });
    [searcher].into_iter().chain(critic).collect()
}

fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default()
}

fn recorded(text: &str) -> String {
    shorten(&redact(text), MAX_RECORDED_CHARS).into_owned()
}
