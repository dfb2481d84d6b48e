//! One turn of research, with at most two model calls in a row: the plan, and the vetting.

use std::time::Duration;

use futures::future::join_all;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;

use super::plan::{self, Proposal, Searches};
use super::tool::Tool;
use super::tools::{RunTool, TOOLS};
use crate::error::Error;
use crate::ids::Repo;
use crate::model::{Model, Prompt, Role, Usage};
use crate::repository::service::Profile;
use crate::research::clues::Clues;
use crate::research::vetting::{self, Vetting};
use crate::research::{ResearchFinding, ResearchedIssue, ToolTrace, Verdict};
use crate::runtime::{Address, Ctx};
use crate::text::redact::redact;
use crate::text::shorten;

const TOOL_TIMEOUT: Duration = Duration::from_secs(8);
const MAX_RECORDED_CHARS: usize = 600;

/// What a turn's research found, and how.
#[derive(Debug, Default)]
pub struct Investigation {
    /// What may be shown.
    pub findings: Vec<ResearchFinding>,
    pub tools: Vec<ToolTrace>,
    /// Why these tools ran.
    pub reasoning: String,
    pub verdicts: Vec<Verdict>,
    /// The critic's, from 1 to 5. Absent if it was not asked, or failed.
    pub score: Option<u8>,
    pub planning: Option<ModelCall>,
    pub vetting: Option<ModelCall>,
    pub millis: u64,
}

/// One call to the model, for the turn's record.
#[derive(Debug)]
pub struct ModelCall {
    pub model: String,
    pub usage: Usage,
    pub millis: u64,
    /// The start of its input.
    pub saw: String,
    /// Why its answer was not used.
    pub problem: Option<String>,
}

/// Never fails: if the model fails, the rules decide, and a failed tool only has no findings.
pub async fn investigate(
    ctx: &Ctx,
    repo: &Repo,
    profile: &Profile,
    issue: ResearchedIssue<'_>,
    model: Option<&Model>,
) -> Investigation {
    let started = ctx.now();
    let clues = Clues::read(issue, &profile.templates, &profile.config);
    let mut allowed = TOOLS.to_vec();
    allowed.retain(|tool| tool.is_allowed(&clues, repo, &ctx.settings));
    let model = model.filter(|_| profile.config.model && !allowed.is_empty());

    let mut research = Investigation::default();
    let searches = research.plan(&allowed, &clues, model).await.into_iter();
    let runs = searches.map(|(tool, query)| {
        run(ctx, repo, RunTool { tool: tool.name().into(), clues: clues.clone(), query })
    });
    for (findings, trace) in join_all(runs).await {
        research.findings.extend(findings);
        research.tools.push(trace);
    }
    if let Some(model) = model.filter(|_| !research.findings.is_empty()) {
        research.vet(&clues, model).await;
    }
    Investigation { millis: millis(ctx.now().since(started)), ..research }
}

/// A tool that fails or runs out of time has no findings, and its trace says why.
async fn run(ctx: &Ctx, repo: &Repo, call: RunTool) -> (Vec<ResearchFinding>, ToolTrace) {
    let started = ctx.now();
    let late = Error::Unavailable(format!("No answer in {} seconds.", TOOL_TIMEOUT.as_secs()));
    let outcome = ctx.within(TOOL_TIMEOUT, ctx.call(&Address::repository(repo), &call)).await;
    let outcome = outcome.unwrap_or(Err(late));
    let trace = ToolTrace {
        tool: call.tool,
        query: call.query.text(),
        millis: millis(ctx.now().since(started)),
        found: outcome.iter().flatten().map(ResearchFinding::label).collect(),
        error: outcome.as_ref().err().map(Error::to_string),
    };
    (outcome.unwrap_or_default(), trace)
}

impl Investigation {
    async fn plan(
        &mut self,
        allowed: &[&'static dyn Tool],
        clues: &Clues,
        model: Option<&Model>,
    ) -> Searches {
        if let Some(model) = model {
            let names = allowed.iter().map(|tool| tool.name()).collect::<Vec<_>>().join(", ");
            let prompt = Prompt {
                name: "research_plan",
                role: Role::Agent,
                instructions: &plan::instructions(),
                input: &format!("Available tools: [{names}]\n\n{}", clues.for_model(&[])),
                max_output_tokens: 300,
            };
            let (proposal, call) = ask::<Proposal>(model, prompt).await;
            self.planning = Some(call);
            if let Some(proposal) = proposal {
                self.reasoning = shorten(&redact(&proposal.reasoning), MAX_RECORDED_CHARS).into();
                return plan::checked(&proposal, allowed, clues);
            }
        }
        self.reasoning = "The fixed plan for this kind of issue.".into();
        plan::fixed(allowed, clues)
    }

    /// Without a usable answer the findings stand, as they would with no model.
    async fn vet(&mut self, clues: &Clues, model: &Model) {
        let prompt = Prompt {
            name: "research_vetting",
            role: Role::Critic,
            instructions: include_str!("../../../prompts/research/vet.md"),
            input: &clues.for_model(&self.findings),
            max_output_tokens: 700,
        };
        let (answer, mut call) = ask::<Vetting>(model, prompt).await;
        if let Some(vetted) = answer.and_then(|answer| vetting::apply(&self.findings, &answer)) {
            (self.findings, self.verdicts, self.score) =
                (vetted.findings, vetted.verdicts, Some(vetted.score));
        } else {
            call.problem.get_or_insert_with(|| "the model's answer skips a finding".into());
        }
        self.vetting = Some(call);
    }
}

async fn ask<T: JsonSchema + DeserializeOwned>(
    model: &Model,
    prompt: Prompt<'_>,
) -> (Option<T>, ModelCall) {
    let answer = model.ask::<T>(prompt).await;
    let call = ModelCall {
        model: answer.model,
        usage: answer.usage,
        millis: millis(answer.elapsed),
        saw: shorten(prompt.input, MAX_RECORDED_CHARS).into_owned(),
        problem: answer.result.as_ref().err().map(ToString::to_string),
    };
    (answer.result.ok(), call)
}

fn millis(duration: Duration) -> u64 {
    duration.as_millis().try_into().unwrap_or(u64::MAX)
}
