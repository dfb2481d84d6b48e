//! One turn of research, with at most two model calls in a row: a plan, and the vetting.

use std::collections::BTreeMap;
use std::time::Duration;

use futures::future::join_all;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;

use super::follow::{FollowMatches, Followed};
use super::plan::{self, Proposal, Searches};
use super::tool::Tool;
use super::tools::{RunTool, TOOLS};
use crate::error::Error;
use crate::ids::Repo;
use crate::model::{Model, Prompt, Role, Usage};
use crate::repository::service::Profile;
use crate::repository::taxonomy::Kind;
use crate::research::clues::Clues;
use crate::research::lead::{Lead, LeadTarget};
use crate::research::mention::MAX_MENTIONS;
use crate::research::pulls::RecentPull;
use crate::research::vetting::{self, Vetting};
use crate::research::{ResearchFinding, ResearchedIssue, ToolTrace, Verdict};
use crate::runtime::{Address, Call, Ctx};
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
    titles: BTreeMap<u32, String>,
}

/// One call to the model, for the turn's record.
#[derive(Debug)]
pub struct ModelCall {
    pub model: String,
    pub usage: Usage,
    pub millis: u64,
    /// The start of what it was told of this issue.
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
    let clues = Clues::read(issue, &repo.name, &profile.templates, &profile.config, started);
    let mut allowed = TOOLS.to_vec();
    allowed.retain(|tool| tool.is_allowed(&clues, repo, &ctx.settings));
    let reasoning = "The fixed plan for this kind of issue.".into();
    let record = Investigation { reasoning, ..Investigation::default() };
    let mut agent = Agent { ctx, repo, clues, record };

    let mut leads = agent.search(plan::fixed(&allowed, &agent.clues)).await;
    if let Some(model) = model.filter(|_| profile.config.model) {
        allowed.retain(|tool| tool.gains_from_rewording(&agent.clues));
        if leads.is_empty() && !allowed.is_empty() {
            let searches = agent.plan(&allowed, model).await;
            leads = agent.search(searches).await;
            // A second call is worth making only for what is likely to be shown.
            leads.retain(|lead| lead.is_strong);
        }
        leads = agent.vet(leads, model).await;
    } else {
        leads.retain(|lead| lead.is_strong);
    }
    agent.conclude(leads).await;
    Investigation { millis: millis(ctx.now().since(started)), ..agent.record }
}

impl Investigation {
    /// The title of an issue among the findings, for where GitHub does not show it. Do not store it.
    pub fn title_of(&self, number: u32) -> Option<&str> {
        self.titles.get(&number).map(String::as_str)
    }
}

struct Agent<'a> {
    ctx: &'a Ctx,
    repo: &'a Repo,
    clues: Clues,
    record: Investigation,
}

impl Agent<'_> {
    async fn search(&mut self, searches: Searches) -> Vec<Lead> {
        let runs = searches.into_iter().map(async |(tool, query)| {
            let text = query.text();
            let call = RunTool { tool: tool.name().into(), clues: self.clues.clone(), query };
            self.traced(tool.name(), text, &call, Lead::label).await
        });
        let (leads, traces): (Vec<_>, Vec<_>) = join_all(runs).await.into_iter().unzip();
        self.record.tools.extend(traces);
        leads.concat()
    }

    /// Asks for other searches, after those of the fixed plan have found nothing.
    async fn plan(&mut self, allowed: &[&'static dyn Tool], model: &Model) -> Searches {
        let names = allowed.iter().map(|tool| tool.name()).collect::<Vec<_>>().join(", ");
        let prompt = Prompt {
            name: "research_plan",
            role: Role::Agent,
            instructions: &plan::instructions(),
            input: &format!("Available tools: [{names}]\n\n{}", self.clues.for_model(&[])),
            max_output_tokens: 300,
        };
        let (proposal, call) = self.ask::<Proposal>(model, prompt).await;
        self.record.planning = Some(call);
        let Some(proposal) = proposal else { return Vec::new() };
        self.record.reasoning = shorten(&redact(&proposal.reasoning), MAX_RECORDED_CHARS).into();
        plan::checked(&proposal, allowed, &self.clues)
    }

    /// Without a usable answer the strong leads stand, as they would with no model.
    async fn vet(&mut self, mut leads: Vec<Lead>, model: &Model) -> Vec<Lead> {
        if leads.is_empty() {
            return leads;
        }
        let prompt = Prompt {
            name: "research_vetting",
            role: Role::Critic,
            instructions: include_str!("../../../prompts/research/vet.md"),
            input: &self.clues.for_model(&leads),
            max_output_tokens: 700,
        };
        let (answer, mut call) = self.ask::<Vetting>(model, prompt).await;
        if let Some(vetted) = answer.and_then(|answer| vetting::apply(&leads, &answer)) {
            (leads, self.record.verdicts, self.record.score) =
                (vetted.leads, vetted.verdicts, Some(vetted.score));
        } else {
            call.problem.get_or_insert_with(|| "the model's answer skips a finding".into());
            leads.retain(|lead| lead.is_strong);
        }
        self.record.vetting = Some(call);
        leads
    }

    /// Makes findings of the leads that are left.
    async fn conclude(&mut self, leads: Vec<Lead>) {
        let (mut matches, mut others) = (Vec::new(), Vec::new());
        for lead in leads {
            match lead.target {
                LeadTarget::Issue { number, .. } => matches.push(number),
                LeadTarget::Pull(RecentPull { number, url, title, .. }) => {
                    self.record.titles.insert(number, title);
                    others.push(ResearchFinding::Pull { number, url });
                }
                LeadTarget::Finding(finding) => others.push(finding),
            }
        }
        matches.truncate(MAX_MENTIONS);
        if !matches.is_empty() {
            let numbers: Vec<String> = matches.iter().map(|number| format!("#{number}")).collect();
            let mut known = self.clues.issue.facts.named.clone();
            known.insert(self.clues.issue.number);
            let call =
                FollowMatches { matches, is_question: self.clues.kind == Kind::Question, known };
            let label = |followed: &Followed| followed.finding.label();
            let (followed, trace) =
                self.traced("FollowIssues", numbers.join(" "), &call, label).await;
            self.record.tools.push(trace);
            for Followed { number, title, finding } in followed {
                self.record.titles.insert(number, title);
                self.record.findings.push(finding);
            }
        }
        self.record.findings.extend(others);
    }

    /// A call that fails or runs out of time finds nothing, and its trace says why.
    async fn traced<T>(
        &self,
        tool: &str,
        query: String,
        call: &impl Call<Reply = Vec<T>>,
        label: impl Fn(&T) -> String,
    ) -> (Vec<T>, ToolTrace) {
        let (ctx, started) = (self.ctx, self.ctx.now());
        let late = Error::Unavailable(format!("No answer in {} seconds.", TOOL_TIMEOUT.as_secs()));
        let outcome =
            ctx.within(TOOL_TIMEOUT, ctx.call(&Address::repository(self.repo), call)).await;
        let outcome = outcome.unwrap_or(Err(late));
        let trace = ToolTrace {
            tool: tool.into(),
            query,
            millis: millis(ctx.now().since(started)),
            found: outcome.iter().flatten().map(label).collect(),
            error: outcome.as_ref().err().map(Error::to_string),
        };
        (outcome.unwrap_or_default(), trace)
    }

    async fn ask<T: JsonSchema + DeserializeOwned>(
        &self,
        model: &Model,
        prompt: Prompt<'_>,
    ) -> (Option<T>, ModelCall) {
        let answer = model.ask::<T>(prompt).await;
        let call = ModelCall {
            model: answer.model,
            usage: answer.usage,
            millis: millis(answer.elapsed),
            saw: shorten(&self.clues.for_model(&[]), MAX_RECORDED_CHARS).into_owned(),
            problem: answer.result.as_ref().err().map(ToString::to_string),
        };
        (answer.result.ok(), call)
    }
}

fn millis(duration: Duration) -> u64 {
    duration.as_millis().try_into().unwrap_or(u64::MAX)
}
