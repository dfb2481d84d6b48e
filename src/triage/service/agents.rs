//! A turn's model calls: one that reads the issue and proposes a step, and then the critic's if
//! anything would be posted or would overrule the rules.

use super::agent_runs::{critic_run, model_run, recorded, response_run};
use crate::model::{Completion, Image, Model, Prompt, Role};
use crate::triage::agents::critic::{self, Claim, Critique};
use crate::triage::agents::{self, CheckedAnswer, ModelInput, TriageAnswer};
use crate::triage::reading::ModelReading;
use crate::triage::record::{Agent, AgentRun};

const ANSWER_TOKENS: u32 = 1_800;
const CRITIC_TOKENS_PER_CLAIM: u32 = 120;

/// `None` leaves the turn to the rules. `runs` gets what each agent did.
pub async fn consult(
    model: &Model,
    shown: ModelInput<'_>,
    images: &[Image],
    runs: &mut Vec<AgentRun>,
) -> Option<ModelReading> {
    let completion = ask(model, shown, images).await;
    // Older issues stay out of the record, where their words would outlive their deletion.
    let mut reader = model_run(Agent::Triage, &shown.conversation(), &completion);
    let Ok(mut answer) = completion.result else {
        runs.push(reader);
        return None;
    };
    let checked = agents::check(shown, &answer);
    answer.sources.iter_mut().for_each(|source| source.quote.clear());
    reader.said = recorded(&serde_json::to_string(&answer).unwrap_or_default());
    reader.reasoning = recorded(&answer.reasoning);
    reader.problem =
        (!checked.is_sound()).then(|| "It did not pass its checks, so it was not used.".into());
    let (critique, mut call) = match checked.needs_critic() {
        true => criticize(model, shown, &checked).await,
        false => (Some(Critique::default()), None),
    };
    for mut run in [reader, response_run(&answer)] {
        let claims: Vec<_> =
            checked.claims().into_iter().filter(|it| it.subject == run.agent).collect();
        // The call is counted once, with the first agent that it judged.
        let share = match &mut call {
            Some(call) if !claims.is_empty() => {
                Some(AgentRun { usage: std::mem::take(&mut call.usage), ..call.clone() })
            }
            _ => None,
        };
        let checks = checked.checks_of(run.agent);
        let critic = critic_run(share, critique.as_ref(), run.agent, &claims, checks);
        run.score = critic.score;
        runs.extend([run, critic]);
    }
    checked.approved(critique.as_ref())
}

pub async fn ask(
    model: &Model,
    shown: ModelInput<'_>,
    images: &[Image],
) -> Completion<TriageAnswer> {
    let (instructions, input) = (&shown.instructions(), &shown.input());
    let prompt = Prompt {
        name: "triage",
        role: Role::Agent,
        instructions,
        input,
        images,
        max_output_tokens: ANSWER_TOKENS,
    };
    model.ask_for(prompt, shown.schema()).await
}

/// The critic's verdicts unless it failed, and the run of its call if there was anything to judge.
pub async fn criticize(
    model: &Model,
    shown: ModelInput<'_>,
    checked: &CheckedAnswer,
) -> (Option<Critique>, Option<AgentRun>) {
    let claims = checked.claims();
    if claims.is_empty() {
        return (Some(Critique::default()), None);
    }
    let context = format!("{}\n\n{}", shown.conversation(), checked.cited);
    let completion = ask_critic(model, context.trim_end(), &claims).await;
    let mut run = model_run(Agent::Critic, "", &completion);
    let mut critique = completion.result.ok();
    if critique.as_ref().is_some_and(|critique| !critique.is_credible()) {
        run.problem =
            Some("It passed a claim that is false, so none of its verdicts counts.".into());
        critique = Some(Critique::default());
    }
    (critique, Some(run))
}

pub async fn ask_critic(model: &Model, context: &str, claims: &[Claim]) -> Completion<Critique> {
    let prompt = Prompt {
        name: "triage_critique",
        role: Role::Critic,
        instructions: critic::INSTRUCTIONS,
        input: &critic::input(context, claims),
        images: &[],
        max_output_tokens: CRITIC_TOKENS_PER_CLAIM * (claims.len() as u32 + 2),
    };
    model.ask_for(prompt, critic::schema(claims)).await
}
