//! What has happened on issues: their comments, how they were closed, and the pull requests that
//! refer to them. GraphQL gives this for many issues in one request.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Value, json};

use super::GitHub;
use super::issues::{Label, is_member, or_default};
use crate::error::{Error, Result};
use crate::ids::{CommentId, Login, RepoName};
use crate::time::Timestamp;

/// Of a long thread, the start and the end are read.
const TIMELINE: &str = "fragment Fields on Issue {
  number updatedAt closedAt stateReason author { __typename login }
  labels(first: 20) { nodes { name } }
  start: comments(first: 20) { totalCount nodes { ...Comment } }
  end: comments(last: 5) { nodes { ...Comment } }
  closings: timelineItems(last: 2, itemTypes: [CLOSED_EVENT, REOPENED_EVENT]) { nodes {
    __typename
    ... on ReopenedEvent { createdAt }
    ... on ClosedEvent { createdAt actor { __typename login } closer {
      ...Pull ... on Commit { oid repository { nameWithOwner } }
    } }
  } }
  references: timelineItems(last: 10, itemTypes: CROSS_REFERENCED_EVENT) { nodes {
    ... on CrossReferencedEvent { willCloseTarget source { ...Pull } }
  } }
}
fragment Comment on IssueComment {
  fullDatabaseId url body createdAt isMinimized authorAssociation author { __typename login }
}
fragment Pull on PullRequest {
  number closed mergedAt baseRefName mergeCommit { oid }
  repository { nameWithOwner defaultBranchRef { name } }
}";
/// An older Enterprise Server lacks this field, so it has a query of its own.
const ORIGINAL: &str =
    "fragment Fields on Issue { duplicateOf { number repository { nameWithOwner } } }";

/// One issue. Each list has its oldest entry first.
#[derive(Debug, Default)]
pub struct Timeline {
    pub author: Option<Login>,
    pub labels: Vec<String>,
    pub updated_at: Timestamp,
    /// Only what people wrote and nobody hid.
    pub comments: Vec<TimelineComment>,
    /// The ids on both sides of the comments that were not read.
    pub gap: Option<(CommentId, CommentId)>,
    /// The open and the merged pull requests of this repository that refer to the issue.
    pub pulls: Vec<ReferringPull>,
    /// `None` while the issue is open.
    pub closing: Option<IssueClosing>,
}

#[derive(Debug)]
pub struct TimelineComment {
    pub id: CommentId,
    pub url: String,
    pub body: String,
    pub author: Login,
    pub created_at: Timestamp,
    /// As GitHub gives it, this misses an organization's private members.
    pub is_by_maintainer: bool,
}

#[derive(Debug)]
pub struct ReferringPull {
    pub number: u32,
    pub is_merged: bool,
    pub will_close: bool,
    pub landing: Option<Landing>,
}

/// The commit with which a change reached the default branch. A stored format.
#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize, Deserialize)]
pub struct Landing {
    pub at: Timestamp,
    pub commit: String,
}

/// The last closing of an issue.
#[derive(Debug, Default)]
pub struct IssueClosing {
    pub at: Timestamp,
    pub by: Option<Login>,
    /// In lower case, as the REST API has it.
    pub reason: String,
    /// When an earlier closing was undone.
    pub reopened_at: Option<Timestamp>,
    /// The pull request whose merge closed the issue.
    pub pull: Option<u32>,
    /// Of that pull request, or of the commit that closed the issue.
    pub landing: Option<Landing>,
    /// The issue of this repository that was chosen in closing this one as a duplicate.
    pub original: Option<u32>,
}

impl GitHub {
    /// The timelines of those of `numbers` that are issues and still exist.
    pub async fn timelines(
        &self,
        repo: &RepoName,
        numbers: &[u32],
    ) -> Result<BTreeMap<u32, Timeline>> {
        let mut timelines = BTreeMap::new();
        for (number, node) in self.issue_nodes(repo, numbers, TIMELINE).await? {
            let unreadable = |_| Error::Unavailable("GitHub sent an unreadable timeline.".into());
            timelines.insert(number, IssueNode::deserialize(node).map_err(unreadable)?.read(repo));
        }
        let mut duplicates: BTreeMap<u32, &mut IssueClosing> = (timelines.iter_mut())
            .filter_map(|(number, timeline)| Some((*number, timeline.closing.as_mut()?)))
            .filter(|(_, closing)| closing.reason == "duplicate")
            .collect();
        let numbers: Vec<u32> = duplicates.keys().copied().collect();
        for (number, node) in self.issue_nodes(repo, &numbers, ORIGINAL).await.unwrap_or_default() {
            let original = SourceNode::deserialize(&node["duplicateOf"]).unwrap_or_default();
            if let Some(closing) = duplicates.get_mut(&number)
                && original.is_in(repo)
            {
                closing.original = original.number;
            }
        }
        Ok(timelines)
    }

    async fn issue_nodes(
        &self,
        repo: &RepoName,
        numbers: &[u32],
        fragment: &str,
    ) -> Result<BTreeMap<u32, Value>> {
        if numbers.is_empty() {
            return Ok(BTreeMap::new());
        }
        let issue = |number| format!("i{number}: issue(number: {number}) {{ ...Fields }}\n");
        let issues: String = numbers.iter().map(issue).collect();
        let query = format!(
            "query Timelines($owner: String!, $name: String!) {{
              repository(owner: $owner, name: $name) {{ {issues} }}
            }} {fragment}"
        );
        let variables = json!({ "owner": repo.owner(), "name": repo.name() });
        let mut data: Value = self.graphql_with_gaps(&query, variables).await?;
        let Some(nodes) = data["repository"].as_object_mut() else {
            return Err(Error::Unavailable(format!("GitHub's GraphQL does not show {repo}.")));
        };
        let node = |number: &u32| Some((*number, nodes.remove(&format!("i{number}"))?));
        Ok(numbers.iter().filter_map(node).filter(|(_, node)| !node.is_null()).collect())
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct IssueNode {
    updated_at: Timestamp,
    closed_at: Option<Timestamp>,
    state_reason: Option<String>,
    author: Option<ActorNode>,
    labels: Option<Nodes<Label>>,
    start: Nodes<CommentNode>,
    end: Nodes<CommentNode>,
    closings: Nodes<EventNode>,
    references: Nodes<EventNode>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Nodes<T> {
    #[serde(default)]
    total_count: usize,
    /// A node that the token may not see is null.
    nodes: Vec<Option<T>>,
}

#[derive(Deserialize)]
struct ActorNode {
    #[serde(rename = "__typename")]
    kind: String,
    login: Login,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct CommentNode {
    full_database_id: CommentId,
    url: String,
    body: String,
    created_at: Timestamp,
    is_minimized: bool,
    author_association: String,
    author: Option<ActorNode>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct EventNode {
    #[serde(rename = "__typename")]
    kind: String,
    created_at: Timestamp,
    actor: Option<ActorNode>,
    #[serde(alias = "closer", deserialize_with = "or_default")]
    source: SourceNode,
    will_close_target: bool,
}

/// A pull request, a commit or an issue.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct SourceNode {
    number: Option<u32>,
    oid: Option<String>,
    closed: bool,
    merged_at: Option<Timestamp>,
    base_ref_name: Value,
    merge_commit: Value,
    repository: Value,
}

impl IssueNode {
    fn read(self, repo: &RepoName) -> Timeline {
        let total = self.start.total_count;
        let start: Vec<CommentNode> = self.start.nodes.into_iter().flatten().collect();
        let last_of_start = start.last().map(|comment| comment.full_database_id);
        let end = self.end.nodes.into_iter().flatten();
        let end: Vec<_> = end.filter(|it| Some(it.full_database_id) > last_of_start).collect();
        let mut gap = None;
        if total > start.len() + end.len() {
            gap = last_of_start.zip(end.first().map(|comment| comment.full_database_id));
        }

        let mut closing = IssueClosing::default();
        for event in self.closings.nodes.into_iter().flatten() {
            if event.kind == "ReopenedEvent" {
                closing.reopened_at = Some(event.created_at);
                continue;
            }
            closing.by = event.actor.map(|actor| actor.login);
            if event.source.is_in(repo) {
                let pushed = |commit| Landing { at: event.created_at, commit };
                closing.pull = event.source.number;
                closing.landing = event.source.landing().or(event.source.oid.map(pushed));
            }
        }
        closing.reason = self.state_reason.unwrap_or_default().to_lowercase();
        let labels = self.labels.into_iter().flat_map(|labels| labels.nodes).flatten();
        let references = self.references.nodes.into_iter().flatten();
        Timeline {
            author: self.author.map(|author| author.login),
            labels: labels.map(|label| label.name).collect(),
            updated_at: self.updated_at,
            comments: start.into_iter().chain(end).filter_map(CommentNode::read).collect(),
            gap,
            pulls: references.filter_map(|event| event.referring_pull(repo)).collect(),
            closing: self.closed_at.map(|at| IssueClosing { at, ..closing }),
        }
    }
}

impl CommentNode {
    fn read(self) -> Option<TimelineComment> {
        let author = self.author?;
        // A bot on a person's token shows as that person, and is known by its hidden marker.
        if self.is_minimized || author.kind == "Bot" || self.body.contains("<!--") {
            return None;
        }
        Some(TimelineComment {
            id: self.full_database_id,
            url: self.url,
            body: self.body,
            author: author.login,
            created_at: self.created_at,
            is_by_maintainer: is_member(&self.author_association),
        })
    }
}

impl EventNode {
    fn referring_pull(self, repo: &RepoName) -> Option<ReferringPull> {
        let is_merged = self.source.merged_at.is_some();
        // A reference from another repository may be from a private one.
        if !self.source.is_in(repo) || self.source.closed && !is_merged {
            return None;
        }
        let (will_close, landing) = (self.will_close_target, self.source.landing());
        Some(ReferringPull { number: self.source.number?, is_merged, will_close, landing })
    }
}

impl SourceNode {
    fn is_in(&self, repo: &RepoName) -> bool {
        let name = self.repository["nameWithOwner"].as_str();
        name.is_some_and(|name| name.eq_ignore_ascii_case(&repo.to_string()))
    }

    fn landing(&self) -> Option<Landing> {
        if self.base_ref_name != self.repository["defaultBranchRef"]["name"] {
            return None;
        }
        Some(Landing { at: self.merged_at?, commit: self.merge_commit["oid"].as_str()?.into() })
    }
}
