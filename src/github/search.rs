//! Looks through one repository's issues and code. Only a `SearchQuery` can be searched for, and a
//! result from another repository is dropped all the same.

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::issues::{Issue, Repository};
use super::{GitHub, Page};
use crate::error::Result;
use crate::ids::{Repo, RepoName};
use crate::ports::encode_component;
use crate::text::query::SearchQuery;
use crate::time::Timestamp;

/// GitHub allows five operators in a query.
const MAX_ALTERNATIVES: usize = 6;

#[derive(Deserialize)]
struct Results<T> {
    items: Vec<T>,
}

impl GitHub {
    /// Issues that hold any of the query's main words, best first.
    pub async fn search_issues(&self, repo: &RepoName, query: &SearchQuery) -> Result<Vec<Issue>> {
        let words = query.longest(MAX_ALTERNATIVES).join(" OR ");
        // Without brackets, which need the advanced search, the qualifiers hold for one word only.
        let query = format!("repo:{repo} is:issue ( {words} )");
        let mut issues: Vec<Issue> =
            self.search("issues?advanced_search=true&", &query, 30).await?;
        let home = format!("/repos/{repo}").to_lowercase();
        issues.retain(|issue| {
            !issue.is_pull_request() && issue.repository_url.to_lowercase().ends_with(&home)
        });
        Ok(issues)
    }

    /// The paths of at most `most` files that hold all of the query's words, best first.
    pub async fn search_code(
        &self,
        repo: &Repo,
        query: &SearchQuery,
        most: usize,
    ) -> Result<Vec<String>> {
        #[derive(Deserialize)]
        struct Hit {
            path: String,
            repository: Repository,
        }
        let hits: Vec<Hit> =
            self.search("code?", &format!("{} repo:{}", query.text(), repo.name), most).await?;
        Ok(hits
            .into_iter()
            .filter(|hit| hit.repository.id == repo.id)
            .map(|hit| hit.path)
            .take(most)
            .collect())
    }

    /// A page of issues and pull requests, the newest first; with `changed_since`, only of those
    /// changed since then. `next` is the last page's, and GitHub's only way to go deep.
    pub async fn issue_page(
        &self,
        repo: &RepoName,
        changed_since: Option<Timestamp>,
        next: Option<&str>,
    ) -> Result<Page<Vec<Issue>>> {
        let since = changed_since.map(|since| format!("&since={}", since.whole_seconds()));
        let since = since.unwrap_or_default();
        let first = format!("/repos/{repo}/issues?state=all&sort=created&direction=desc{since}");
        self.page(next.unwrap_or(&first)).await
    }

    /// `route` ends where the query's parameter begins.
    async fn search<T: DeserializeOwned>(
        &self,
        route: &str,
        query: &str,
        most: usize,
    ) -> Result<Vec<T>> {
        let path = format!("/search/{route}q={}&per_page={most}", encode_component(query));
        Ok(self.get::<Results<T>>(&path).await?.items)
    }
}
