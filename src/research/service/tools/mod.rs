//! The registry of tools. A tool returns only what is strong enough to show.

pub mod code;
pub mod docs;
pub mod issues;
pub mod web;

use std::time::Duration;

use super::Subject;
use super::issue_index::document;
use crate::error::{Error, Result};
use crate::ids::Repo;
use crate::repository::service::Profile;
use crate::research::paths::Location;
use crate::research::plan::Step;
use crate::research::{Finding, Tool, ToolTrace};
use crate::runtime::{Address, Ctx};
use crate::search::Engine;

const TIMEOUT: Duration = Duration::from_secs(8);

/// The tools, set up for one issue.
pub struct Toolbox<'a> {
    pub ctx: &'a Ctx,
    pub repo: &'a Repo,
    pub profile: &'a Profile,
    pub subject: Subject<'a>,
    /// The places that the issue's stack traces name.
    pub frames: Vec<Location>,
}

impl Toolbox<'_> {
    /// The tools that the settings and the repository's config allow.
    pub fn available(&self) -> Vec<Tool> {
        let config = &self.profile.config.research;
        let has_engine = !Engine::configured(&self.ctx.settings).is_empty();
        let tools = [
            (Tool::SearchIssues, config.similar_issues),
            (Tool::SearchDocumentation, !config.docs.is_empty()),
            (Tool::SearchCode, config.code),
            (Tool::SearchWeb, has_engine && (!self.repo.private || config.web_for_private)),
        ];
        tools.into_iter().filter_map(|(tool, allowed)| allowed.then_some(tool)).collect()
    }

    /// A tool that fails or runs out of time has no findings, and its trace says why.
    pub async fn run(&self, step: &Step) -> (Vec<Finding>, ToolTrace) {
        let started = self.ctx.now();
        let late =
            || Err(Error::Unavailable(format!("No answer in {} seconds.", TIMEOUT.as_secs())));
        let outcome = self.ctx.within(TIMEOUT, self.call(step)).await.unwrap_or_else(late);
        let error = outcome.as_ref().err().map(Error::to_string);
        let findings = outcome.unwrap_or_default();
        let trace = ToolTrace {
            tool: step.tool,
            query: step.query.text(),
            millis: super::agent::millis(self.ctx.now().since(started)),
            found: findings.iter().map(Finding::label).collect(),
            error,
        };
        (findings, trace)
    }

    async fn call(&self, step: &Step) -> Result<Vec<Finding>> {
        let Self { ctx, profile, subject, .. } = self;
        let to = Address::repository(self.repo);
        let query = step.query.clone();
        let roots = profile.config.research.docs.clone();
        match step.tool {
            Tool::SearchIssues => {
                let issue = document(subject.title, subject.body, &profile.templates);
                ctx.call(&to, &issues::SearchIssues { number: subject.number, issue, query }).await
            }
            Tool::SearchDocumentation => {
                ctx.call(&to, &docs::SearchDocumentation { query, roots }).await
            }
            Tool::SearchCode => {
                ctx.call(&to, &code::SearchCode { frames: self.frames.clone(), query, roots }).await
            }
            Tool::SearchWeb => ctx.call(&to, &web::SearchWeb { query }).await,
        }
    }
}
