//! SearchIssues, and the route that shows its ranking.

use futures::future::try_join_all;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::error::{Error, Result};
use crate::ids::ThreadRef;
use crate::ports::Response;
use crate::repository::service as profile;
use crate::research::service::issue_index::{Entry, IssueIndex};
use crate::research::service::issue_sync;
use crate::research::similar::{Document, Match, worth_mentioning};
use crate::research::{Finding, Query};
use crate::runtime::{Call, Incoming, Object};
use crate::text::redact::redact;

#[derive(Serialize, Deserialize)]
pub struct SearchIssues {
    pub number: u32,
    pub issue: Document,
    /// For GitHub's search, while the index is not ready.
    pub query: Query,
}

impl Call for SearchIssues {
    const NAME: &str = "research.search_issues";
    type Reply = Vec<Finding>;

    async fn run(self, object: &Object) -> Result<Vec<Finding>> {
        let (ranking, _) = self.rank(object).await?;
        // We say that an issue exists, and whether it is closed, only on GitHub's word.
        let mentions = worth_mentioning(&self.issue, &ranking);
        let issues =
            try_join_all(mentions.iter().map(|older| issue_sync::reread(object, older.number)))
                .await?;
        let findings = issues.into_iter().flatten().map(|issue| Finding::Issue {
            number: issue.number,
            title: redact(&issue.title).into_owned(),
            closed: issue.is_closed(),
            url: issue.html_url,
        });
        Ok(findings.collect())
    }
}

impl SearchIssues {
    /// The closest older issues, and whether the index is ready. Until it is, the results of
    /// GitHub's search go into it, to be ranked like any other issue.
    async fn rank(&self, object: &Object) -> Result<(Vec<Match>, bool)> {
        let ready = issue_sync::start(object).await?;
        if !ready && !self.query.is_empty() {
            let repo = object.address.as_repo()?;
            match object.ctx.github(repo)?.search_issues(&repo.name, &self.query).await {
                Ok(found) => issue_sync::put(object, &found).await?,
                Err(error) => object
                    .ctx
                    .log("search_failed", json!({ "repo": repo.name, "cause": error.to_string() })),
            }
        }
        Ok((IssueIndex::open(object)?.closest(self.number, &self.issue)?, ready))
    }
}

/// `GET .../issues/{number}/similar`.
pub async fn serve(object: Object, incoming: Incoming) -> Result<Response> {
    let thread =
        ThreadRef { repo: object.address.as_repo()?.clone(), number: incoming.param("number")? };
    let issue = object.ctx.github(&thread.repo)?.issue(&thread).await?;
    if issue.is_pull_request() {
        return Err(Error::Invalid(format!("{thread} is a pull request. Name an issue.")));
    }
    let Entry { number, title, document, .. } =
        Entry::of(&issue, &profile::templates(&object).await?);
    let search = SearchIssues { number, issue: document, query: Query::new(&title) };
    let (candidates, ready) = search.rank(&object).await?;
    let strong: Vec<u32> =
        worth_mentioning(&search.issue, &candidates).iter().map(|older| older.number).collect();
    Response::json(200, &json!({ "indexing": !ready, "candidates": candidates, "strong": strong }))
}
