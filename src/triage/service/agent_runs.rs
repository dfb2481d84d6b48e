//! What each agent leaves in the record of a turn.

use crate::model::{Completion, Usage};
use crate::research::ResearchFinding;
use crate::research::service::Investigation;
use crate::text::redact::redact;
use crate::text::shorten;
use crate::triage::agents::critic::{self, Claim, Critique};
use crate::triage::agents::response::WritingTask;
use crate::triage::case::Case;
use crate::triage::record::{Agent, AgentRun, Check, Judge, Score, Spend};

const MAX_RECORDED_CHARS: usize = 2_000;

/// One call to the model, without what it said.
pub fn model_run<T>(agent: Agent, input: &str, answer: &Completion<T>) -> AgentRun {
    AgentRun {
        agent,
        by: Judge::Model,
        saw: recorded(input),
        problem: answer.result.as_ref().err().map(|failure| recorded(&failure.to_string())),
        millis: answer.elapsed.as_millis() as u64,
        usage: usage(answer.usage, &answer.model),
        ..AgentRun::default()
    }
}

/// The critic's view of one agent's `claims`, with code's `checks`. `call` is the run of the call
/// that gave `critique`; with none, code's checks score alone.
pub fn critic_run(
    call: Option<AgentRun>,
    critique: &Critique,
    subject: Agent,
    claims: &[Claim],
    mut checks: Vec<Check>,
) -> AgentRun {
    let verdicts: Vec<_> = claims.iter().filter_map(|claim| critique.check(claim)).collect();
    let is_answered = call.is_none() || verdicts.len() == claims.len();
    let mut run = call.unwrap_or_default();
    if !is_answered {
        run.problem.get_or_insert_with(|| "It gave a verdict without evidence.".into());
    }
    checks.extend(verdicts);
    checks.iter_mut().for_each(|check| check.evidence = recorded(&check.evidence));
    let failed: Vec<_> = checks.iter().filter(|one| !one.passed).map(|one| &*one.name).collect();
    AgentRun {
        agent: Agent::Critic,
        subject: Some(subject),
        saw: format!("The input and the answer of {subject:?}."),
        reasoning: match failed.join(", ") {
            none if none.is_empty() => format!("All {} checks passed.", checks.len()),
            failed => format!("Failed: {failed}."),
        },
        score: Some(if is_answered { critic::score(&checks) } else { Score::Unscored }),
        checks,
        ..run
    }
}

fn usage(usage: Usage, model: &str) -> Spend {
    Spend {
        calls: 1,
        input_tokens: usage.input_tokens.into(),
        output_tokens: usage.output_tokens.into(),
        cost: usage.cost_usd(model),
    }
}

pub fn rules_run(case: &Case) -> AgentRun {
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

pub fn stock_run(task: WritingTask) -> AgentRun {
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

pub fn research_runs(research: &Investigation) -> Vec<AgentRun> {
    let found: Vec<_> = research.findings.iter().map(ResearchFinding::label).collect();
    vec![AgentRun {
        agent: Agent::Research,
        said: found.join("\n"),
        reasoning: "The fixed plan for this kind of issue.".into(),
        tools: research.tools.clone(),
        millis: research.millis,
        ..AgentRun::default()
    }]
}

pub fn recorded(text: &str) -> String {
    shorten(&redact(text), MAX_RECORDED_CHARS).into_owned()
}
