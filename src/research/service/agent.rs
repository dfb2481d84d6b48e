//! One turn of research. It calls no chat model.

use std::time::Duration;

use futures::future::join_all;

use super::follow::FollowMatches;
use super::tool::{Leads, Tool};
use super::tools::{RunTool, TOOLS};
use crate::error::Error;
use crate::ids::Repo;
use crate::repository::service::Profile;
use crate::research::clues::Clues;
use crate::research::{Precedent, ResearchFinding, ResearchedIssue, ToolTrace};
use crate::runtime::{Address, Call, Ctx};

const TOOL_TIMEOUT: Duration = Duration::from_secs(8);

/// What a turn's research found, and how.
#[derive(Debug, Default)]
pub struct Investigation {
    /// What may be shown with no model.
    pub findings: Vec<ResearchFinding>,
    /// For a model: the nearest older issues, the nearest first, however unlike they are.
    pub precedents: Vec<Precedent>,
    /// For a model: the best passages of the documentation, weak ones too, and pages on the web.
    pub passages: Vec<ResearchFinding>,
    pub tools: Vec<ToolTrace>,
    pub millis: u64,
}

/// Never fails: a tool that fails only finds nothing. It costs the caller no subrequest, and one
/// request to the repository's object for each tool and one for the strong matches.
pub async fn investigate(
    ctx: &Ctx,
    repo: &Repo,
    profile: &Profile,
    issue: ResearchedIssue<'_>,
    is_for_model: bool,
) -> Investigation {
    let started = ctx.now();
    let clues = Clues {
        is_for_model,
        ..Clues::read(issue, &repo.name, &profile.templates, &profile.config, started)
    };
    let run = async |tool: &dyn Tool| {
        let query = tool.query(&clues, repo, &ctx.settings)?;
        let trace =
            ToolTrace { tool: tool.name().into(), query: query.text(), ..Default::default() };
        let call = RunTool { tool: tool.name().into(), clues: clues.clone(), query };
        Some(traced(ctx, repo, trace, &call, Leads::labels).await)
    };
    let (mut research, mut matches) = (Investigation::default(), Vec::new());
    for (leads, trace) in join_all(TOOLS.iter().map(|tool| run(*tool))).await.into_iter().flatten()
    {
        matches.extend(leads.matches);
        research.findings.extend(leads.findings);
        research.precedents.extend(leads.precedents);
        research.passages.extend(leads.passages);
        research.tools.push(trace);
    }
    if !matches.is_empty() {
        let query = matches.iter().map(|number| format!("#{number}")).collect::<Vec<_>>().join(" ");
        let trace = ToolTrace { tool: "FollowIssues".into(), query, ..ToolTrace::default() };
        let labels = |found: &Vec<ResearchFinding>| found.iter().map(|it| it.label()).collect();
        let (found, trace) =
            traced(ctx, repo, trace, &FollowMatches { matches, clues }, labels).await;
        research.findings.splice(..0, found);
        research.tools.push(trace);
    }
    Investigation { millis: ctx.now().since(started).as_millis() as u64, ..research }
}

/// Makes the `call`, and fills in its `trace`. A call that fails or runs out of time finds nothing.
async fn traced<T: Default>(
    ctx: &Ctx,
    repo: &Repo,
    trace: ToolTrace,
    call: &impl Call<Reply = T>,
    labels: impl Fn(&T) -> Vec<String>,
) -> (T, ToolTrace) {
    let started = ctx.now();
    let late = Error::Unavailable(format!("No answer in {} seconds.", TOOL_TIMEOUT.as_secs()));
    let outcome = ctx.within(TOOL_TIMEOUT, ctx.call(&Address::repository(repo), call)).await;
    let outcome = outcome.unwrap_or(Err(late));
    let trace = ToolTrace {
        millis: ctx.now().since(started).as_millis() as u64,
        found: outcome.as_ref().map(labels).unwrap_or_default(),
        error: outcome.as_ref().err().map(Error::to_string),
        ..trace
    };
    (outcome.unwrap_or_default(), trace)
}
