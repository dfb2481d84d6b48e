//! A repository's releases, and whether one of them holds a commit.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::GitHub;
use crate::error::Result;
use crate::ids::RepoName;
use crate::ports::encode_component;
use crate::time::Timestamp;

/// The REST API would send each release's notes and assets as well.
const RELEASES: &str = "query Releases($owner: String!, $name: String!) {
  repository(owner: $owner, name: $name) {
    releases(first: 50, orderBy: { field: CREATED_AT, direction: DESC }) {
      pageInfo { hasNextPage }
      nodes { tagName publishedAt isDraft isPrerelease tagCommit { oid } }
    }
  }
}";

/// A stored format.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Release {
    pub tag: String,
    pub commit: String,
    pub published_at: Timestamp,
}

pub struct NewestReleases {
    /// Without drafts and pre-releases.
    pub releases: Vec<Release>,
    pub has_older: bool,
}

impl GitHub {
    pub async fn releases(&self, repo: &RepoName) -> Result<NewestReleases> {
        let variables = json!({ "owner": repo.owner(), "name": repo.name() });
        let data: Value = self.graphql(RELEASES, variables).await?;
        let list = &data["repository"]["releases"];
        let nodes = list["nodes"].as_array().into_iter().flatten();
        let releases = nodes.filter(|it| it["isDraft"] == false && it["isPrerelease"] == false);
        let release = |node: &Value| {
            Some(Release {
                tag: node["tagName"].as_str()?.into(),
                commit: node["tagCommit"]["oid"].as_str()?.into(),
                published_at: Timestamp::deserialize(&node["publishedAt"]).ok()?,
            })
        };
        let has_older = list["pageInfo"]["hasNextPage"] == true;
        Ok(NewestReleases { releases: releases.filter_map(release).collect(), has_older })
    }

    pub async fn is_released_in(
        &self,
        repo: &RepoName,
        commit: &str,
        release: &Release,
    ) -> Result<bool> {
        #[derive(Deserialize)]
        struct Distance {
            ahead_by: u32,
        }
        let (base, head) = (encode_component(&release.commit), encode_component(commit));
        // Only the first page lists the changed files.
        let path = format!("/repos/{repo}/compare/{base}...{head}?per_page=1&page=2");
        Ok(self.get::<Distance>(&path).await?.ahead_by == 0)
    }
}
