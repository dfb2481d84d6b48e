//! One turn of research, with at most two model calls in a row: the plan, and the vetting.

use std::time::Duration;

use futures::future::join_all;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;

use super::tools::Toolbox;
use crate::ids::Repo;
use crate::model::{Model, Prompt, Role, Usage};
use crate::repository::service::Profile;
use crate::repository::taxonomy::Kind;
use crate::research::paths::Location;
use crate::research::plan::{self, Clues, Proposal};
use crate::research::vetting::{self, Rubric};
use crate::research::{Finding, ToolTrace, Verdict, inputs};
use crate::runtime::Ctx;
use crate::text::redact::redact;
use crate::text::shorten;
use crate::triage::rules::{error_lines, stack_frames};

const PLAN: Prompt<'static> = Prompt {
    name: "research_plan",
    role: Role::Agent,
    instructions: include_str!("../../../prompts/research/plan.md"),
    input: "",
    max_output_tokens: 300,
};
const VET: Prompt<'static> = Prompt {
    name: "research_vetting",
    role: Role::Critic,
    instructions: include_str!("../../../prompts/research/vet.md"),
    input: "",
    max_output_tokens: 700,
};
const MAX_RECORDED_CHARS: usize = 600;

/// The issue to research. Its text is redacted.
#[derive(Debug, Clone, Copy)]
pub struct Subject<'a> {
    pub number: u32,
    pub title: &'a str,
    /// The body, and the comments that we hear.
    pub body: &'a str,
    /// By the rules, since the Triage agent runs beside us.
    pub kind: Kind,
}

#[derive(Debug, Default)]
pub struct Research {
    /// What may be shown.
    pub findings: Vec<Finding>,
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

/// Never fails: where the model does, the rules decide, and a tool costs only its own findings.
pub async fn investigate(
    ctx: &Ctx,
    repo: &Repo,
    profile: &Profile,
    subject: Subject<'_>,
    model: Option<&Model>,
) -> Research {
    let started = ctx.now();
    let text = profile.templates.own_text(subject.body);
    let frames = stack_frames(&text).into_iter();
    let frames =
        frames.filter_map(|frame| Some(Location::of_frame(frame.text, frame.path?, frame.line)));
    let toolbox = Toolbox { ctx, repo, profile, subject, frames: frames.collect() };
    let clues = Clues {
        title: subject.title,
        text: &text,
        kind: subject.kind,
        error: error_lines(&text).first().copied(),
        has_paths: !toolbox.frames.is_empty(),
        available: &toolbox.available(),
    };
    let model = model.filter(|_| profile.config.model && !clues.available.is_empty());

    let mut research = Research::default();
    let steps = research.plan(&clues, model).await;
    for (findings, trace) in join_all(steps.iter().map(|step| toolbox.run(step))).await {
        research.findings.extend(findings);
        research.tools.push(trace);
    }
    if let Some(model) = model.filter(|_| !research.findings.is_empty()) {
        research.vet(&clues, model).await;
    }
    Research { millis: millis(ctx.now().since(started)), ..research }
}

impl Research {
    async fn plan(&mut self, clues: &Clues<'_>, model: Option<&Model>) -> Vec<plan::Step> {
        if let Some(model) = model {
            let (proposal, call) = ask::<Proposal>(model, PLAN, &inputs::for_plan(clues)).await;
            self.planning = Some(call);
            if let Some(proposal) = proposal {
                self.reasoning =
                    shorten(&redact(&proposal.reasoning), MAX_RECORDED_CHARS).into_owned();
                return plan::checked(&proposal, clues);
            }
        }
        "The fixed plan for this kind of issue.".clone_into(&mut self.reasoning);
        plan::fixed(clues)
    }

    /// Without a usable answer the findings stand, as they would with no model.
    async fn vet(&mut self, clues: &Clues<'_>, model: &Model) {
        let (rubric, mut call) =
            ask::<Rubric>(model, VET, &inputs::for_vetting(clues, &self.findings)).await;
        if let Some(vetted) = rubric.and_then(|rubric| vetting::apply(&self.findings, &rubric)) {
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
    input: &str,
) -> (Option<T>, ModelCall) {
    let answer = model.ask::<T>(Prompt { input, ..prompt }).await;
    let call = ModelCall {
        model: answer.model,
        usage: answer.usage,
        millis: millis(answer.elapsed),
        saw: shorten(input, MAX_RECORDED_CHARS).into_owned(),
        problem: answer.result.as_ref().err().map(ToString::to_string),
    };
    (answer.result.ok(), call)
}

pub(super) fn millis(duration: Duration) -> u64 {
    duration.as_millis().try_into().unwrap_or(u64::MAX)
}
