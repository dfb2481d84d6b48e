//! What has happened on an issue: its comments, who closed it, and what refers to it.

use serde::Deserialize;
use serde_json::{Value, json};

use super::GitHub;
use super::issues::{Issue, User, or_default};
use crate::error::Result;
use crate::ids::{Login, ThreadRef};
use crate::time::Timestamp;

/// A longer timeline is read from its start.
const MAX_PAGES: usize = 3;

const DUPLICATE_OF: &str = "query($owner: String!, $name: String!, $number: Int!) {
  repository(owner: $owner, name: $name) {
    issue(number: $number) { duplicateOf { number repository { nameWithOwner } } }
  }
}";

/// Each list has its oldest entry first.
#[derive(Debug, Default)]
pub struct Timeline {
    pub comments: Vec<TimelineComment>,
    /// The issues and pull requests, of any repository, that refer to it.
    pub referring: Vec<Issue>,
    /// The last time.
    pub reopened_at: Option<Timestamp>,
    closed_by: Option<Login>,
}

#[derive(Debug)]
pub struct TimelineComment {
    pub user: User,
    pub body: String,
    pub html_url: String,
    pub created_at: Timestamp,
    is_by_member: bool,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct TimelineEntry {
    event: String,
    #[serde(deserialize_with = "or_default")]
    actor: User,
    #[serde(deserialize_with = "or_default")]
    body: String,
    html_url: String,
    created_at: Timestamp,
    author_association: String,
    source: Option<Source>,
}

#[derive(Deserialize)]
struct Source {
    issue: Option<Issue>,
}

impl Timeline {
    /// Whether a member wrote it, or whoever closed the issue: a private member shows as none.
    pub fn is_by_insider(&self, comment: &TimelineComment) -> bool {
        comment.is_by_member || self.closed_by.as_ref() == Some(&comment.user.login)
    }

    fn add(&mut self, entry: TimelineEntry) {
        let TimelineEntry { actor: user, body, html_url, created_at, .. } = entry;
        let is_by_member =
            ["OWNER", "MEMBER", "COLLABORATOR"].contains(&&*entry.author_association);
        match &*entry.event {
            "commented" => {
                self.comments.push(TimelineComment {
                    user,
                    body,
                    html_url,
                    created_at,
                    is_by_member,
                });
            }
            "closed" => self.closed_by = Some(user.login).filter(|it| *it != Login::ghost()),
            "reopened" => self.reopened_at = Some(created_at),
            "cross-referenced" => self.referring.extend(entry.source.and_then(|it| it.issue)),
            _ => {}
        }
    }
}

impl TimelineComment {
    /// A bot on a person's token shows as that person, and is known by its hidden marker.
    pub fn is_automatic(&self) -> bool {
        self.user.is_bot() || self.body.contains("<!--")
    }
}

impl GitHub {
    pub async fn timeline(&self, thread: &ThreadRef) -> Result<Timeline> {
        let mut timeline = Timeline::default();
        let mut path = format!("/repos/{}/issues/{}/timeline", thread.repo.name, thread.number);
        for _ in 0..MAX_PAGES {
            let page = self.page::<Vec<TimelineEntry>>(&path).await?;
            page.items.into_iter().for_each(|entry| timeline.add(entry));
            let Some(next) = page.next else { break };
            path = next;
        }
        Ok(timeline)
    }

    /// The issue of the same repository that was chosen in closing this one as a duplicate. The
    /// REST API does not name it.
    pub async fn duplicate_of(&self, thread: &ThreadRef) -> Result<Option<u32>> {
        let repo = &thread.repo.name;
        let variables =
            json!({ "owner": repo.owner(), "name": repo.name(), "number": thread.number });
        let data: Value = self.graphql(DUPLICATE_OF, variables).await?;
        let original = &data["repository"]["issue"]["duplicateOf"];
        let home = original["repository"]["nameWithOwner"].as_str().unwrap_or_default();
        let number = original["number"].as_u64().and_then(|number| number.try_into().ok());
        Ok(number.filter(|_| home.eq_ignore_ascii_case(&repo.to_string())))
    }
}
