//! Repositories, issues and their comments, in the shapes that REST and webhooks share.

use serde::de::IgnoredAny;
use serde::{Deserialize, Deserializer};
use serde_json::json;

use super::{GitHub, parse};
use crate::error::{Error, Result, optional};
use crate::ids::{CommentId, Login, Repo, RepoId, RepoName, ThreadRef};
use crate::ports::{Method, Request, encode_component};
use crate::time::Timestamp;

#[derive(Debug, Clone, Deserialize)]
pub struct User {
    pub login: Login,
    #[serde(rename = "type", default, deserialize_with = "or_default")]
    pub kind: String,
}

impl User {
    pub fn is_bot(&self) -> bool {
        self.kind.eq_ignore_ascii_case("bot") || self.login.is_app()
    }
}

/// A deleted account.
impl Default for User {
    fn default() -> Self {
        Self { login: Login::ghost(), kind: "User".into() }
    }
}

#[derive(Debug, Clone, Deserialize)]
pub struct Repository {
    pub id: RepoId,
    pub full_name: RepoName,
    #[serde(default)]
    pub private: bool,
    #[serde(default)]
    pub archived: bool,
    #[serde(default)]
    pub html_url: String,
    #[serde(default)]
    pub default_branch: String,
    /// Those of the token's user; absent or all false for an installation.
    #[serde(default, deserialize_with = "or_default")]
    pub permissions: Permissions,
}

#[derive(Debug, Clone, Copy, Default, Deserialize)]
#[serde(default)]
pub struct Permissions {
    pub push: bool,
}

#[derive(Debug, Clone, Deserialize)]
pub struct Label {
    pub name: String,
}

#[derive(Debug, Clone, Deserialize)]
pub struct IssueType {
    pub name: String,
}

#[derive(Debug, Clone, Deserialize)]
pub struct Issue {
    pub number: u32,
    #[serde(default)]
    pub title: String,
    #[serde(default, deserialize_with = "or_default")]
    pub body: String,
    #[serde(default, deserialize_with = "or_default")]
    pub user: User,
    #[serde(default)]
    pub state: String,
    pub state_reason: Option<String>,
    #[serde(default)]
    pub locked: bool,
    #[serde(default, deserialize_with = "or_default")]
    pub labels: Vec<Label>,
    #[serde(rename = "type")]
    pub issue_type: Option<IssueType>,
    #[serde(default)]
    pub html_url: String,
    #[serde(default)]
    pub repository_url: String,
    #[serde(default)]
    pub created_at: Timestamp,
    #[serde(default)]
    pub updated_at: Timestamp,
    pull_request: Option<IgnoredAny>,
}

impl Issue {
    pub fn is_pull_request(&self) -> bool {
        self.pull_request.is_some()
    }

    pub fn is_closed(&self) -> bool {
        self.state == "closed"
    }
}

/// A comment on an issue or in a review thread.
#[derive(Debug, Clone, Deserialize)]
pub struct Comment {
    pub id: CommentId,
    #[serde(default, deserialize_with = "or_default")]
    pub body: String,
    #[serde(default, deserialize_with = "or_default")]
    pub user: User,
    #[serde(default)]
    pub html_url: String,
    #[serde(default)]
    pub created_at: Timestamp,
    #[serde(default)]
    pub updated_at: Timestamp,
}

/// For `deserialize_with`: reads `null` as the default.
pub fn or_default<'de, D, T>(deserializer: D) -> Result<T, D::Error>
where
    D: Deserializer<'de>,
    T: Deserialize<'de> + Default,
{
    Ok(Option::deserialize(deserializer)?.unwrap_or_default())
}

impl GitHub {
    pub async fn repository(&self, name: &RepoName) -> Result<Repository> {
        self.get(&format!("/repos/{name}")).await
    }

    /// `Error::NotFound` if it was deleted or transferred. A renamed repository is followed.
    pub async fn issue(&self, thread: &ThreadRef) -> Result<Issue> {
        let path = format!("/repos/{}/issues/{}", thread.repo.name, thread.number);
        let (response, redirected) = self.follow(Request::get(path)).await?;
        let issue: Issue = parse(&response)?;
        if redirected && self.get::<Repository>(&issue.repository_url).await?.id != thread.repo.id {
            return Err(Error::NotFound(format!("{thread} was transferred.")));
        }
        Ok(issue)
    }

    /// Oldest first. Pull requests have these too.
    pub async fn issue_comments(&self, thread: &ThreadRef) -> Result<Vec<Comment>> {
        self.list(&format!("/repos/{}/issues/{}/comments", thread.repo.name, thread.number)).await
    }

    pub async fn edit_comment(&self, repo: &Repo, id: CommentId, body: &str) -> Result<Comment> {
        let path = format!("/repos/{}/issues/comments/{id}", repo.name);
        self.write(Method::Patch, &path, &json!({ "body": body })).await
    }

    /// Asks GitHub, because `author_association` says nothing about rights.
    pub async fn has_write_access(&self, repo: &Repo, login: &Login) -> Result<bool> {
        #[derive(Deserialize)]
        struct Grant {
            permission: String,
        }
        let login = encode_component(login.as_str());
        let path = format!("/repos/{}/collaborators/{login}/permission", repo.name);
        let grant = optional(self.get::<Grant>(&path).await)?;
        Ok(grant.is_some_and(|grant| matches!(&*grant.permission, "admin" | "maintain" | "write")))
    }
}
