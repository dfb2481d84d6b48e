//! SearchIssues, and the route that shows its ranking.

use async_trait::async_trait;
use futures::future::try_join_all;
use serde_json::json;

use crate::error::{Error, Result};
use crate::ids::{Repo, ThreadRef};
use crate::ports::Response;
use crate::repository::service as profile;
use crate::research::ResearchFinding;
use crate::research::clues::Clues;
use crate::research::service::issue_index::{IndexedIssue, IssueIndex};
use crate::research::service::issue_sync;
use crate::research::service::tool::Tool;
use crate::research::similar::{Document, Match, worth_mentioning};
use crate::runtime::{Incoming, Object};
use crate::settings::Settings;
use crate::text::query::SearchQuery;
use crate::text::redact::redact;

pub struct SearchIssues;

#[async_trait(?Send)]
impl Tool for SearchIssues {
    fn name(&self) -> &'static str {
        "SearchIssues"
    }

    fn purpose(&self) -> &'static str {
        "older issues of this repository."
    }

    fn is_allowed(&self, clues: &Clues, _: &Repo, _: &Settings) -> bool {
        clues.config.similar_issues
    }

    fn query(&self, clues: &Clues) -> Option<SearchQuery> {
        Some(SearchQuery::new(&clues.title))
    }

    fn is_required(&self, _: &Clues) -> bool {
        true
    }

    async fn search(
        &self,
        object: &Object,
        clues: &Clues,
        query: &SearchQuery,
    ) -> Result<Vec<ResearchFinding>> {
        let (ranking, _) = rank(object, clues.number, &clues.document, query).await?;
        // The index may be behind, so GitHub is asked whether each exists and is closed.
        let mentions = worth_mentioning(&clues.document, &ranking);
        let issues =
            try_join_all(mentions.iter().map(|older| issue_sync::reread(object, older.number)))
                .await?;
        let findings = issues.into_iter().flatten().map(|issue| ResearchFinding::Issue {
            number: issue.number,
            title: redact(&issue.title).into_owned(),
            closed: issue.is_closed(),
            url: issue.html_url,
        });
        Ok(findings.collect())
    }
}

/// The closest older issues, and whether the index is ready. Until it is, the results of
/// GitHub's search go into it, to be ranked like any other issue.
async fn rank(
    object: &Object,
    number: u32,
    issue: &Document,
    query: &SearchQuery,
) -> Result<(Vec<Match>, bool)> {
    let ready = issue_sync::start(object).await?;
    if !ready && !query.is_empty() {
        let repo = object.address.as_repo()?;
        match object.ctx.github(repo)?.search_issues(&repo.name, query).await {
            Ok(found) => issue_sync::put(object, &found).await?,
            Err(error) => object
                .ctx
                .log("search_failed", json!({ "repo": repo.name, "cause": error.to_string() })),
        }
    }
    Ok((IssueIndex::open(object)?.closest(number, issue)?, ready))
}

/// `GET .../issues/{number}/similar`.
pub async fn serve(object: Object, incoming: Incoming) -> Result<Response> {
    let thread =
        ThreadRef { repo: object.address.as_repo()?.clone(), number: incoming.param("number")? };
    let issue = object.ctx.github(&thread.repo)?.issue(&thread).await?;
    if issue.is_pull_request() {
        return Err(Error::Invalid(format!("{thread} is a pull request. Name an issue.")));
    }
    let IndexedIssue { number, title, document, .. } =
        IndexedIssue::of(&issue, &profile::templates(&object).await?);
    let (candidates, ready) = rank(&object, number, &document, &SearchQuery::new(&title)).await?;
    let strong: Vec<u32> =
        worth_mentioning(&document, &candidates).iter().map(|older| older.number).collect();
    Response::json(200, &json!({ "indexing": !ready, "candidates": candidates, "strong": strong }))
}
