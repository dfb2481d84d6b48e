//! What maintainers and their agents ask of the index, outside a turn.

use futures::future::try_join;
use serde::{Deserialize, Serialize};

use super::issue_index::IssueIndex;
use super::precedents;
use super::tool::{Leads, Tool};
use super::tools::{RunTool, code::SearchCode, issues::SearchIssues};
use crate::error::Result;
use crate::ids::Repo;
use crate::repository::service::Profile;
use crate::research::clues::Clues;
use crate::research::repeated::{RepeatedAnswer, repeated_answers};
use crate::research::{Precedent, ResearchFinding, ResearchedIssue};
use crate::runtime::{Address, Call, Ctx, Object};

/// The nearest older issues, and the places in the code that the issue points to.
pub async fn locate(
    ctx: &Ctx,
    repo: &Repo,
    Profile { templates, config, .. }: &Profile,
    issue: ResearchedIssue<'_>,
) -> Result<(Vec<Precedent>, Vec<ResearchFinding>)> {
    let clues = Clues::read(issue, &repo.name, templates, config, ctx.now());
    let clues = Clues { is_for_model: true, ..clues };
    let run = async |tool: &dyn Tool| {
        let Some(query) = tool.query(&clues, repo, &ctx.settings) else {
            return Ok(Leads::default());
        };
        let call = RunTool { tool: tool.name().into(), clues: clues.clone(), query };
        ctx.call(&Address::repository(repo), &call).await
    };
    let (issues, code) = try_join(run(&SearchIssues), run(&SearchCode)).await?;
    Ok((issues.precedents, code.findings))
}

/// Those of these issues that are indexed and not confidential.
#[derive(Serialize, Deserialize)]
pub struct ReadPrecedents(pub Vec<u32>);

impl Call for ReadPrecedents {
    const NAME: &str = "research.precedents";
    type Reply = Vec<Precedent>;

    async fn run(self, object: &Object) -> Result<Vec<Precedent>> {
        precedents::load(object, None, &self.0)
    }
}

#[derive(Serialize, Deserialize)]
pub struct ReadRepeatedAnswers;

impl Call for ReadRepeatedAnswers {
    const NAME: &str = "research.repeated_answers";
    type Reply = Vec<RepeatedAnswer>;

    async fn run(self, object: &Object) -> Result<Vec<RepeatedAnswer>> {
        let index = IssueIndex::open(object)?;
        let mut answers = repeated_answers(index.threads.all()?);
        for answer in &mut answers {
            let newest = index.get_many(&answer.issues[..1])?.pop_first();
            answer.title = newest.map(|(_, issue)| issue.title).unwrap_or_default();
        }
        Ok(answers)
    }
}
