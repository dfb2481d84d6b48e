//! What each agent leaves in the record of a turn.

use serde_json::json;

use crate::model::{Completion, Usage};
use crate::research::ResearchFinding;
use crate::research::service::Investigation;
use crate::text::redact::redact;
use crate::text::shorten;
use crate::triage::agents::TriageAnswer;
use crate::triage::agents::critic::{self, Claim, Critique};
use crate::triage::case::Case;
use crate::triage::reading::Reading;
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
    critique: Option<&Critique>,
    subject: Agent,
    claims: &[Claim],
    mut checks: Vec<Check>,
) -> AgentRun {
    let verdicts: Vec<_> = claims.iter().filter_map(|claim| critique?.check(claim)).collect();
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
            _ if checks.is_empty() => "There was nothing to check.".into(),
            none if none.is_empty() => format!("All {} checks passed.", checks.len()),
            failed => format!("Failed: {failed}."),
        },
        score: if is_answered {
            (!checks.is_empty()).then(|| critic::score(&checks))
        } else {
            Some(Score::Unscored)
        },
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

pub fn rules_run(case: &Case, reading: &Reading) -> AgentRun {
    let (speaker, (severity, grounds)) = (&reading.speaker, reading.severity(case));
    let fields: Vec<_> = speaker.values.keys().map(|field| field.name()).collect();
    AgentRun {
        agent: Agent::Triage,
        saw: format!("{} texts by {}.", speaker.statements.len(), case.who),
        said: format!(
            "{}, severity {}; supplied: {}",
            reading.kind.category,
            severity.name(),
            fields.join(", ")
        ),
        reasoning: format!(
            "Category: {}. Severity: {grounds}.",
            reading.kind.reason.trim_end_matches('.')
        ),
        ..AgentRun::default()
    }
}

/// The part of a model's answer that would be written to the speaker. Its cost is the Triage run's.
pub fn response_run(answer: &TriageAnswer) -> AgentRun {
    let TriageAnswer { step, confidence, sources, saved_reply, questions, text, summary, .. } =
        answer;
    let sources: Vec<_> = sources.iter().map(|source| &source.id).collect();
    let said = json!({
        "step": step, "confidence": confidence, "sources": sources, "saved_reply": saved_reply,
        "questions": questions, "text": text, "summary": summary,
    });
    let reasoning = recorded(&answer.reasoning);
    AgentRun {
        agent: Agent::Response,
        by: Judge::Model,
        said: recorded(&said.to_string()),
        reasoning,
        ..AgentRun::default()
    }
}

pub fn research_run(research: &Investigation) -> AgentRun {
    let found: Vec<_> = research.findings.iter().map(ResearchFinding::label).collect();
    AgentRun {
        agent: Agent::Research,
        said: found.join("\n"),
        reasoning: format!(
            "{} findings stand alone. For a model there are {} older issues and {} passages.",
            found.len(),
            research.precedents.len(),
            research.passages.len()
        ),
        tools: research.tools.clone(),
        millis: research.millis,
        ..AgentRun::default()
    }
}

pub fn recorded(text: &str) -> String {
    shorten(&redact(text), MAX_RECORDED_CHARS).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_critic_with_nothing_to_check_gives_no_score() {
        let run = critic_run(None, None, Agent::Triage, &[], Vec::new());
        assert_eq!(run.score, None);
    }
}
