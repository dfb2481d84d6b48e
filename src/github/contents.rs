//! A repository's files, as they are on its default branch.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::Deserialize;

use super::GitHub;
use crate::error::{Error, Result, optional};
use crate::ids::RepoName;
use crate::ports::{encode_component, encode_path};

/// The status of a question about the commits of a repository that has none.
const EMPTY_REPOSITORY: u16 = 409;

/// A file or a folder.
#[derive(Debug, Clone, Deserialize)]
pub struct Entry {
    pub path: String,
    /// Changes with the content.
    #[serde(default)]
    pub sha: String,
    #[serde(rename = "type", default)]
    kind: String,
}

impl Entry {
    pub fn is_file(&self) -> bool {
        matches!(&*self.kind, "file" | "blob")
    }
}

#[derive(Deserialize)]
struct Tree {
    tree: Vec<Entry>,
}

/// What the contents API says of a path.
#[derive(Deserialize)]
#[serde(untagged)]
enum Contents {
    Folder(Vec<Entry>),
    File { content: Option<String>, encoding: Option<String> },
}

impl GitHub {
    /// The file at `path`, in `commit` or else on the default branch. `None` if there is no such
    /// file; `Error::TooLarge` above 1 MB.
    pub async fn file(
        &self,
        repo: &RepoName,
        path: &str,
        commit: Option<&str>,
    ) -> Result<Option<Vec<u8>>> {
        match self.contents(repo, path, commit).await? {
            Some(Contents::File { encoding: Some(encoding), .. }) if encoding == "none" => {
                Err(Error::TooLarge(format!("{path} is larger than 1 MB.")))
            }
            Some(Contents::File { content: Some(mut content), .. }) => {
                content.retain(|character| !character.is_ascii_whitespace());
                let unreadable = |_| Error::Unavailable(format!("GitHub sent {path} garbled."));
                STANDARD.decode(content).map(Some).map_err(unreadable)
            }
            _ => Ok(None),
        }
    }

    /// What is directly in the folder at `path`; nothing if there is no such folder.
    pub async fn folder(&self, repo: &RepoName, path: &str) -> Result<Vec<Entry>> {
        match self.contents(repo, path, None).await? {
            Some(Contents::Folder(entries)) => Ok(entries),
            _ => Ok(Vec::new()),
        }
    }

    /// What is directly in a folder at the top of the repository, for a caller that must not take
    /// a 404 for proof of absence. Only a listing that lacks the folder proves that, so any other
    /// 404 is `Error::NotFound`.
    pub async fn top_folder(&self, repo: &RepoName, name: &str) -> Result<Vec<Entry>> {
        let path = format!("/repos/{repo}/contents/{}", encode_path(name));
        let contents = match self.look_for(&path).await? {
            Some(contents) => contents,
            None if self.top_entries(repo).await?.iter().any(|entry| entry.path == name) => {
                self.get(&path).await?
            }
            None => return Ok(Vec::new()),
        };
        Ok(if let Contents::Folder(entries) = contents { entries } else { Vec::new() })
    }

    /// The files and folders at the top of the default branch.
    pub async fn top_entries(&self, repo: &RepoName) -> Result<Vec<Entry>> {
        match self.get::<Tree>(&format!("/repos/{repo}/git/trees/HEAD")).await {
            Err(Error::Refused { status: EMPTY_REPOSITORY, .. }) => Ok(Vec::new()),
            tree => Ok(tree?.tree),
        }
    }

    /// The newest commit of the default branch; `None` in an empty repository.
    pub async fn head_commit(&self, repo: &RepoName) -> Result<Option<String>> {
        #[derive(Deserialize)]
        struct Commit {
            sha: String,
        }
        match self.get::<Vec<Commit>>(&format!("/repos/{repo}/commits?per_page=1")).await {
            Ok(commits) => Ok(commits.into_iter().next().map(|commit| commit.sha)),
            Err(Error::Refused { status: EMPTY_REPOSITORY, .. }) => Ok(None),
            Err(error) => Err(error),
        }
    }

    /// Every file of `commit`, up to GitHub's limit of 100,000 entries.
    pub async fn files(&self, repo: &RepoName, commit: &str) -> Result<Vec<Entry>> {
        let path = format!("/repos/{repo}/git/trees/{}?recursive=1", encode_component(commit));
        Ok(self.get::<Tree>(&path).await?.tree.into_iter().filter(Entry::is_file).collect())
    }

    async fn contents(
        &self,
        repo: &RepoName,
        path: &str,
        commit: Option<&str>,
    ) -> Result<Option<Contents>> {
        let at =
            commit.map(|commit| format!("?ref={}", encode_component(commit))).unwrap_or_default();
        optional(self.get(&format!("/repos/{repo}/contents/{}{at}", encode_path(path))).await)
    }
}
