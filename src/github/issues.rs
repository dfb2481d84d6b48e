//! Repositories, issues and their comments, in the shapes that REST and webhooks share.

use serde::de::IgnoredAny;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Value, json};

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
    #[serde(default, deserialize_with = "or_default")]
    pub private: bool,
    #[serde(default, deserialize_with = "or_default")]
    pub archived: bool,
    #[serde(default, deserialize_with = "or_default")]
    pub html_url: String,
    #[serde(default, deserialize_with = "or_default")]
    pub default_branch: String,
    pub has_issues: Option<bool>,
    /// Those of the token's user; absent or all false for an installation.
    #[serde(default, deserialize_with = "or_default")]
    pub permissions: Permissions,
}

#[derive(Debug, Clone, Copy, Default, Deserialize)]
#[serde(default)]
pub struct Permissions {
    #[serde(deserialize_with = "or_default")]
    pub push: bool,
}

#[derive(Debug, Clone, Deserialize)]
pub struct Label {
    pub name: String,
}

#[derive(Debug, Clone, Deserialize)]
pub struct Issue {
    pub number: u32,
    #[serde(default, deserialize_with = "or_default")]
    pub title: String,
    #[serde(default, deserialize_with = "or_default")]
    pub body: String,
    #[serde(default, deserialize_with = "or_default")]
    pub user: User,
    #[serde(default, deserialize_with = "or_default")]
    pub state: String,
    pub state_reason: Option<String>,
    pub closed_at: Option<Timestamp>,
    #[serde(default, deserialize_with = "or_default")]
    pub locked: bool,
    #[serde(default, deserialize_with = "without_nulls")]
    pub labels: Vec<Label>,
    #[serde(default, deserialize_with = "or_default")]
    pub html_url: String,
    #[serde(default, deserialize_with = "or_default")]
    pub repository_url: String,
    #[serde(default, deserialize_with = "or_default")]
    pub created_at: Timestamp,
    #[serde(default, deserialize_with = "or_default")]
    pub updated_at: Timestamp,
    #[serde(rename = "type")]
    pub issue_type: Option<IssueType>,
    #[serde(default, deserialize_with = "without_nulls")]
    pub assignees: Vec<User>,
    /// How many it has, where GitHub says.
    pub comments: Option<u32>,
    #[serde(default, deserialize_with = "or_default")]
    author_association: String,
    pull_request: Option<PullRequestPart>,
}

/// What a pull request has more of, where it stands for an issue.
#[derive(Debug, Clone, Deserialize)]
struct PullRequestPart {
    merged_at: Option<Timestamp>,
}

#[derive(Debug, Clone, Deserialize)]
pub struct IssueType {
    pub name: String,
}

/// Why an issue is closed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum CloseReason {
    Completed,
    NotPlanned,
    /// Of the issue with this number.
    Duplicate(u32),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reaction {
    #[serde(rename = "+1")]
    ThumbsUp,
    #[serde(rename = "confused")]
    Confused,
}

impl Issue {
    pub fn is_pull_request(&self) -> bool {
        self.pull_request.is_some()
    }

    pub fn merged_at(&self) -> Option<Timestamp> {
        self.pull_request.as_ref()?.merged_at
    }

    /// `None` while it is open.
    pub fn closed_since(&self) -> Option<Timestamp> {
        self.is_closed().then(|| self.closed_at.unwrap_or(self.updated_at))
    }

    pub fn is_closed(&self) -> bool {
        self.state == "closed"
    }

    pub fn label_names(&self) -> Vec<String> {
        self.labels.iter().map(|label| label.name.clone()).collect()
    }

    /// A hint, and no permission: a private member can show as an outsider.
    pub fn is_by_member(&self) -> bool {
        is_member(&self.author_association)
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
    #[serde(default, deserialize_with = "or_default")]
    pub html_url: String,
    #[serde(default, deserialize_with = "or_default")]
    pub created_at: Timestamp,
    #[serde(default, deserialize_with = "or_default")]
    pub updated_at: Timestamp,
    #[serde(default, deserialize_with = "or_default")]
    author_association: String,
    /// Present if someone has hidden the comment.
    pub minimized: Option<Minimized>,
}

#[derive(Debug, Clone, Deserialize)]
pub struct Minimized {
    #[serde(default, deserialize_with = "or_default")]
    pub reason: String,
}

/// An entry of an issue's timeline.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct IssueEvent {
    #[serde(deserialize_with = "or_default")]
    pub event: String,
    #[serde(deserialize_with = "or_default")]
    pub actor: User,
    #[serde(deserialize_with = "or_default")]
    pub created_at: Timestamp,
    /// Of a comment.
    #[serde(deserialize_with = "or_default")]
    pub body: String,
    #[serde(deserialize_with = "or_default")]
    author_association: String,
    /// The one that was put on or taken off.
    pub label: Option<Label>,
}

impl IssueEvent {
    /// A hint, as [`Issue::is_by_member`] is.
    pub fn is_by_member(&self) -> bool {
        is_member(&self.author_association)
    }
}

impl Comment {
    /// A hint, as [`Issue::is_by_member`] is.
    pub fn is_by_member(&self) -> bool {
        is_member(&self.author_association)
    }
}

pub(super) fn is_member(association: &str) -> bool {
    matches!(association, "OWNER" | "MEMBER" | "COLLABORATOR")
}

/// For `deserialize_with`: reads `null` as the default.
pub fn or_default<'de, D, T>(deserializer: D) -> Result<T, D::Error>
where
    D: Deserializer<'de>,
    T: Deserialize<'de> + Default,
{
    Ok(Option::deserialize(deserializer)?.unwrap_or_default())
}

/// For `deserialize_with`: GitHub's schemas allow `null` for a list, and among its items.
pub fn without_nulls<'de, D, T>(deserializer: D) -> Result<Vec<T>, D::Error>
where
    D: Deserializer<'de>,
    T: Deserialize<'de>,
{
    Ok(or_default::<_, Vec<Option<T>>>(deserializer)?.into_iter().flatten().collect())
}

impl GitHub {
    pub async fn repository(&self, name: &RepoName) -> Result<Repository> {
        self.get(&format!("/repos/{name}")).await
    }

    /// `Error::NotFound` if it was deleted or transferred. A renamed repository is followed.
    pub async fn issue(&self, thread: &ThreadRef) -> Result<Issue> {
        let path = issue_path(&thread.repo, thread.number);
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

    /// Safe to repeat: GitHub keeps one reaction of a kind for each person.
    pub async fn react(&self, repo: &Repo, id: CommentId, reaction: Reaction) -> Result<()> {
        let path = format!("/repos/{}/issues/comments/{id}/reactions", repo.name);
        let body = json!({ "content": reaction });
        self.write::<IgnoredAny>(Method::Post, &path, &body).await.map(drop)
    }

    /// `Error::NotFound` if either issue is not there.
    pub async fn close_issue(&self, thread: &ThreadRef, reason: CloseReason) -> Result<()> {
        #[derive(Deserialize)]
        struct Original {
            id: Option<u64>,
        }
        let change = match reason {
            CloseReason::Completed => json!({ "state": "closed", "state_reason": "completed" }),
            CloseReason::NotPlanned => json!({ "state": "closed", "state_reason": "not_planned" }),
            CloseReason::Duplicate(number) => {
                let Original { id } = self.get(&issue_path(&thread.repo, number)).await?;
                json!({ "state": "closed", "state_reason": "duplicate", "duplicate_issue_id": id })
            }
        };
        self.change_issue(thread, change).await
    }

    pub async fn issue_events(&self, thread: &ThreadRef) -> Result<Vec<IssueEvent>> {
        self.list(&format!("{}/timeline", issue_path(&thread.repo, thread.number))).await
    }

    pub async fn reopen_issue(&self, thread: &ThreadRef) -> Result<()> {
        self.change_issue(thread, json!({ "state": "open" })).await
    }

    pub async fn set_issue_type(&self, thread: &ThreadRef, name: &str) -> Result<()> {
        self.change_issue(thread, json!({ "type": name })).await
    }

    /// Keeps the assignees that are there. GitHub passes over those who cannot be assigned.
    pub async fn assign(&self, thread: &ThreadRef, logins: &[String]) -> Result<()> {
        let path = format!("{}/assignees", issue_path(&thread.repo, thread.number));
        let body = json!({ "assignees": logins });
        self.write::<IgnoredAny>(Method::Post, &path, &body).await.map(drop)
    }

    async fn change_issue(&self, thread: &ThreadRef, change: Value) -> Result<()> {
        let path = issue_path(&thread.repo, thread.number);
        self.write::<IgnoredAny>(Method::Patch, &path, &change).await.map(drop)
    }

    /// Asks GitHub, because `author_association` says nothing about rights.
    pub async fn has_write_access(&self, repo: &Repo, login: &Login) -> Result<bool> {
        Ok(self.grant(repo, login).await?.can_write())
    }

    /// Whether they have write access or the triage role.
    pub async fn is_maintainer(&self, repo: &Repo, login: &Login) -> Result<bool> {
        let grant = self.grant(repo, login).await?;
        Ok(grant.can_write() || grant.role_name == "triage")
    }

    async fn grant(&self, repo: &Repo, login: &Login) -> Result<Grant> {
        let login = encode_component(login.as_str());
        let path = format!("/repos/{}/collaborators/{login}/permission", repo.name);
        Ok(optional(self.get(&path).await)?.unwrap_or_default())
    }
}

#[derive(Default, Deserialize)]
struct Grant {
    permission: String,
    #[serde(default, deserialize_with = "or_default")]
    role_name: String,
}

impl Grant {
    fn can_write(&self) -> bool {
        matches!(&*self.permission, "admin" | "maintain" | "write")
    }
}

fn issue_path(repo: &Repo, number: u32) -> String {
    format!("/repos/{}/issues/{number}", repo.name)
}
