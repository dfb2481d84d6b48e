//! What a pull request really holds, to check an agent's claims against: commits, files, beads.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::Deserialize;

use super::issues::Issue;
use super::pulls::Pull;
use super::{GitHub, Page};
use crate::error::Result;
use crate::ids::{Repo, ThreadRef};
use crate::ports::{Request, encode_component, encode_path};
use crate::text;

/// Where GitHub's list of a pull request's commits stops.
const MAX_LISTED_COMMITS: u64 = 250;

/// A larger file would crowd a Worker's memory.
const MAX_FILE_BYTES: u64 = 16 << 20;

#[derive(Deserialize)]
struct Commit {
    sha: String,
}

/// The first page of a pull request's commits. Past 250, only a comparison lists them all.
pub fn commits_path(thread: &ThreadRef, pull: &Pull) -> String {
    let repo = &thread.repo.name;
    if pull.commits.is_some_and(|count| count < MAX_LISTED_COMMITS) {
        return format!("/repos/{repo}/pulls/{}/commits", thread.number);
    }
    format!(
        "/repos/{repo}/compare/{}...{}",
        encode_component(&pull.base.sha),
        encode_component(&pull.head.sha)
    )
}

pub fn files_path(thread: &ThreadRef) -> String {
    format!("/repos/{}/pulls/{}/files", thread.repo.name, thread.number)
}

impl GitHub {
    /// Hashes, oldest first. `path` is [`commits_path`] or a page's `next`.
    pub async fn commits_page(&self, path: &str) -> Result<Page<Vec<String>>> {
        #[derive(Deserialize)]
        struct Comparison {
            commits: Vec<Commit>,
        }
        let (commits, next) = if path.contains("/compare/") && path.contains("...") {
            let page = self.page::<Comparison>(path).await?;
            (page.items.commits, page.next)
        } else {
            let page = self.page::<Vec<Commit>>(path).await?;
            (page.items, page.next)
        };
        Ok(Page { items: commits.into_iter().map(|commit| commit.sha).collect(), next })
    }

    /// `None` if the file is too large or is not text.
    pub async fn text_at(&self, repo: &Repo, path: &str, commit: &str) -> Result<Option<String>> {
        #[derive(Deserialize)]
        struct File {
            size: u64,
            /// Empty above 1 MB.
            #[serde(default)]
            content: String,
        }
        let url = format!(
            "/repos/{}/contents/{}?ref={}",
            repo.name,
            encode_path(path),
            encode_component(commit)
        );
        // A folder of that name comes as an array.
        let Ok(file) = File::deserialize(self.get::<serde_json::Value>(&url).await?) else {
            return Ok(None);
        };
        let bytes = match file.size {
            size if size > MAX_FILE_BYTES => None,
            1.. if file.content.is_empty() => {
                let raw = Request::get(url).header("accept", "application/vnd.github.raw+json");
                Some(self.send(raw).await?.body)
            }
            _ => STANDARD.decode(file.content.replace(['\n', '\r'], "")).ok(),
        };
        Ok(bytes.and_then(|bytes| Some(text::decode(&bytes).ok()?.into_owned())))
    }

    /// Whether the repository has an issue, and not a pull request, of this number.
    pub async fn has_issue(&self, repo: &Repo, number: u32) -> Result<bool> {
        let issue =
            self.look_for::<Issue>(&format!("/repos/{}/issues/{number}", repo.name)).await?;
        Ok(issue.is_some_and(|issue| !issue.is_pull_request()))
    }
}
