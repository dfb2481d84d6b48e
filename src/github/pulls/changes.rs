//! The commits of a pull request, and the files that it or one commit changes.

use serde::Deserialize;
use serde_json::Value;

use super::reach::within_reach;
use super::shapes::{Branch, Pull};
use crate::error::Result;
use crate::github::GitHub;
use crate::github::claims::{commits_path, files_path};
use crate::github::issues::or_default;
use crate::ids::{Repo, ThreadRef};
use crate::ports::encode_component;
use crate::time::Timestamp;

/// 4,000 commits.
const MAX_COMMIT_PAGES: usize = 40;

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct ChangedFile {
    pub filename: String,
    pub previous_filename: Option<String>,
    pub status: String,
    /// Of its content after the change.
    #[serde(deserialize_with = "or_default")]
    pub sha: String,
    /// Empty for a binary or a very large change.
    #[serde(deserialize_with = "or_default")]
    pub patch: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct CommitDetails {
    /// Empty if GitHub does not list them all on one page.
    pub files: Vec<ChangedFile>,
    pub parents: Vec<Branch>,
    commit: Value,
}

impl CommitDetails {
    pub fn committed_at(&self) -> Option<Timestamp> {
        self.commit["committer"]["date"].as_str()?.parse().ok()
    }
}

impl GitHub {
    /// Hashes, oldest first. `None` unless the list is whole and ends at the head: GitHub's lags
    /// for a moment after a push.
    pub async fn pull_commits(
        &self,
        thread: &ThreadRef,
        pull: &Pull,
    ) -> Result<Option<Vec<String>>> {
        let (mut commits, mut next) = (Vec::new(), Some(commits_path(thread, pull)));
        for _ in 0..MAX_COMMIT_PAGES {
            let Some(path) = next else { break };
            let Some(page) = within_reach(self.commits_page(&path).await)? else { break };
            commits.extend(page.items);
            next = page.next;
        }
        Ok(commits.contains(&pull.head.sha).then_some(commits))
    }

    /// `None` for over 1,000 files.
    pub async fn pull_files(&self, thread: &ThreadRef) -> Result<Option<Vec<ChangedFile>>> {
        let pages = self.readable_pages::<Vec<ChangedFile>>(files_path(thread)).await?;
        Ok(pages.map(|pages| pages.concat()))
    }

    /// Empty if there is no such commit.
    pub async fn commit_details(&self, repo: &Repo, commit: &str) -> Result<CommitDetails> {
        let path = format!("/repos/{}/commits/{}", repo.name, encode_component(commit));
        Ok(match within_reach(self.page::<CommitDetails>(&path).await)? {
            Some(page) if page.next.is_some() => CommitDetails { files: Vec::new(), ..page.items },
            page => page.map(|page| page.items).unwrap_or_default(),
        })
    }
}
