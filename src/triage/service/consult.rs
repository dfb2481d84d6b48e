//! Brings a turn what lies outside the issue: what the repository has taught us, research, a model
//! within its budget, and the code owners.

use super::agents::{self, AgentOptions, AgentResults};
use super::budget;
use super::gather::SUBREQUESTS_FOR_A_TURN;
use crate::error::Result;
use crate::ids::{Login, ThreadRef};
use crate::learning::Advice;
use crate::learning::service::advise;
use crate::repository::config::Mode;
use crate::repository::service::{self as profile, Profile};
use crate::repository::taxonomy::{Field, Kind};
use crate::research::ResearchedIssue;
use crate::research::service as research;
use crate::runtime::Ctx;
use crate::triage::agents::response::Wording;
use crate::triage::case::Case;
use crate::triage::cause::Cause;
use crate::triage::orchestrator;
use crate::triage::policy::Policy;
use crate::triage::thread::ThreadIssue;

/// Later edits of an issue's texts are read by the rules alone.
const EDITS_WITH_MODEL: u32 = 3;

/// A repository's profile, with what its history says of one issue.
pub struct AdvisedProfile {
    profile: Profile,
    advice: Advice,
}

impl AdvisedProfile {
    /// Where learning fails, the rules do without it.
    pub async fn load(ctx: &Ctx, at: &ThreadRef, issue: &ThreadIssue, profile: &Profile) -> Self {
        let advice = advise(ctx, at, &issue.title, &issue.body, profile).await.unwrap_or_default();
        let templates = profile.templates.clone().with_boilerplate(&advice.boilerplate);
        Self { profile: Profile { templates, ..profile.clone() }, advice }
    }

    pub fn policy(&self) -> Policy<'_> {
        Policy { advice: Some(&self.advice), ..policy(&self.profile) }
    }
}

pub fn policy(profile: &Profile) -> Policy<'_> {
    let Profile { config, templates, labels, .. } = profile;
    Policy { config, templates, labels, advice: None }
}

/// Decides `case`, with whatever it is worth bringing in. `notes` gets why a model went unused.
pub async fn decide(
    ctx: &Ctx,
    (thread, payer): (&ThreadRef, &Login),
    case: &mut Case<'_>,
    profile: &Profile,
    notes: &mut Vec<String>,
) -> Result<AgentResults> {
    let mut results = run_agents(ctx, (thread, payer), case, profile, notes).await;
    if orchestrator::needs_code_owners(case, &results.decision) {
        case.code_owners = profile::code_owners(ctx, &thread.repo).await?;
        results.decision = orchestrator::decide(case);
    }
    Ok(results)
}

/// Within the repository's budget and the allowance of `payer`.
async fn run_agents(
    ctx: &Ctx,
    (thread, payer): (&ThreadRef, &Login),
    case: &mut Case<'_>,
    profile: &Profile,
    notes: &mut Vec<String>,
) -> AgentResults {
    if !orchestrator::needs_agents(case) {
        let decision = orchestrator::decide(case);
        return AgentResults { decision, wording: Wording::default(), runs: Vec::new() };
    }
    let has_room = ctx.subrequests_left() >= SUBREQUESTS_FOR_A_TURN;
    let lease = if matches!(case.cause, Cause::Edit { .. }) && case.state.edits >= EDITS_WITH_MODEL
    {
        Err("The texts of this issue have been edited too often for a model.".into())
    } else if !has_room {
        Err("The thread is too long to leave requests for a model or for research.".into())
    } else {
        budget::lease(ctx, thread, payer, &profile.config).await
    };
    let lease = lease.unwrap_or_else(|why| {
        notes.push(format!("{why} The rules took over."));
        None
    });

    let model = lease.as_ref().map(|lease| &lease.model);
    let writes_comments = profile.config.mode != Mode::LabelsOnly;
    let (title, body, kind) = match orchestrator::how_to_find(case) {
        Some(field) => {
            (format!("How do I find the {}?", field.title()), String::new(), Kind::Question)
        }
        None => (case.thread.issue.title.clone(), case.search_text(), case.category.kind()),
    };
    let issue = &case.thread.issue;
    let version = case.values.get(&Field::Version).map(|entry| entry.value.clone());
    let research = (writes_comments && has_room && orchestrator::needs_research(case)).then(|| {
        let (number, author) = (thread.number, &issue.author);
        let (title, body, labels, version) = (&title, &body, &issue.labels, version.as_deref());
        let subject = ResearchedIssue { number, author, title, body, kind, labels, version };
        research::investigate(ctx, &thread.repo, profile, subject, false)
    });
    let results = agents::run(case, AgentOptions { model, writes_comments }, research).await;
    if let Some(lease) = lease {
        let tokens = results.runs.iter().map(|run| run.usage.tokens()).sum();
        notes.extend(lease.end(ctx, thread, tokens).await.err().map(|error| error.to_string()));
    }
    results
}
