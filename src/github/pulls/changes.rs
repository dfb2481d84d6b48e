//! The commits of a pull request, and the files that it or one commit changes.

use serde::Deserialize;

use super::reach::within_reach;
use super::shapes::Pull;
use crate::error::Result;
use crate::github::GitHub;
use crate::github::claims::{commits_path, files_path};
use crate::github::issues::or_default;
use crate::ids::{Repo, ThreadRef};
use crate::ports::encode_component;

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

#[derive(Deserialize)]
struct CommitFiles {
    #[serde(default)]
    files: Vec<ChangedFile>,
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

    /// `None` if GitHub does not list them all on one page, or has no such commit.
    pub async fn commit_files(
        &self,
        repo: &Repo,
        commit: &str,
    ) -> Result<Option<Vec<ChangedFile>>> {
        let path = format!("/repos/{}/commits/{}", repo.name, encode_component(commit));
        let page = within_reach(self.page::<CommitFiles>(&path).await)?;
        let files = page.filter(|page| page.next.is_none()).map(|page| page.items.files);
        Ok(files.filter(|files| !files.is_empty()))
    }
}
