//! A pull request with all its reviews, comments and thread states.

use futures::try_join;
use serde::Deserialize;
use serde_json::json;

use super::GitHub;
use crate::error::{Error, Result};
use crate::ids::{CommentId, ThreadRef};
use crate::review::{Pull, PullData, ThreadState};

const THREADS: &str = "query($owner: String!, $name: String!, $number: Int!, $after: String) {
  repository(owner: $owner, name: $name) { pullRequest(number: $number) {
    reviewThreads(first: 100, after: $after) {
      pageInfo { hasNextPage endCursor }
      nodes { id isResolved isOutdated comments(first: 100) {
        pageInfo { hasNextPage endCursor } nodes { fullDatabaseId }
      } }
    }
  } }
}";

const MORE_COMMENTS: &str = "query($id: ID!, $after: String) {
  node(id: $id) { ... on PullRequestReviewThread { comments(first: 100, after: $after) {
    pageInfo { hasNextPage endCursor } nodes { fullDatabaseId }
  } } }
}";

/// For both levels of threads together.
const MAX_PAGES: usize = 40;

impl GitHub {
    pub async fn pull(&self, thread: &ThreadRef) -> Result<Pull> {
        self.get(&format!("/repos/{}/pulls/{}", thread.repo.name, thread.number)).await
    }

    /// Everything, or an error: a page that is missing would hide findings.
    pub async fn pull_data(&self, thread: &ThreadRef) -> Result<PullData> {
        let ThreadRef { repo, number } = thread;
        let [reviews, comments, issue_comments] =
            [("pulls", "reviews"), ("pulls", "comments"), ("issues", "comments")]
                .map(|(kind, list)| format!("/repos/{}/{kind}/{number}/{list}", repo.name));
        // First by itself, so that a wrong number costs one request and gives one clear error.
        let pull = self.pull(thread).await.map_err(|error| match error {
            Error::NotFound(_) => Error::NotFound(format!("{thread} is not a pull request.")),
            error => error,
        })?;
        let (reviews, comments, issue_comments, threads) = try_join!(
            self.list(&reviews),
            self.list(&comments),
            self.list(&issue_comments),
            self.thread_states(thread),
        )?;
        let pull = Some(pull);
        Ok(PullData { pull, reviews, comments, issue_comments, threads, ..PullData::default() })
    }

    async fn thread_states(&self, thread: &ThreadRef) -> Result<Vec<ThreadState>> {
        let (owner, name) = (thread.repo.name.owner(), thread.repo.name.name());
        let mut pages_left = MAX_PAGES;
        let mut spend_page = || {
            let too_many = || format!("{thread} has over {MAX_PAGES} pages of review threads.");
            pages_left = pages_left.checked_sub(1).ok_or_else(|| Error::TooLarge(too_many()))?;
            Ok(())
        };
        let mut states = Vec::new();
        let mut after: Option<String> = None;
        loop {
            spend_page()?;
            let variables =
                json!({ "owner": owner, "name": name, "number": thread.number, "after": after });
            let page: ThreadsPage = self.graphql(THREADS, variables).await?;
            let threads = page.repository.pull_request.review_threads;
            for ThreadNode { id, is_resolved, is_outdated, mut comments } in threads.nodes {
                let mut comment_ids = Vec::new();
                loop {
                    comment_ids.extend(comments.nodes.iter().filter_map(|it| it.full_database_id));
                    let Some(after) = comments.page_info.next()? else { break };
                    spend_page()?;
                    let variables = json!({ "id": id, "after": after });
                    let page: CommentsPage = self.graphql(MORE_COMMENTS, variables).await?;
                    comments = page.node.comments;
                }
                states.push(ThreadState { id, is_resolved, is_outdated, comment_ids });
            }
            after = threads.page_info.next()?;
            if after.is_none() {
                return Ok(states);
            }
        }
    }
}

#[derive(Deserialize)]
struct ThreadsPage {
    repository: RepositoryNode,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct RepositoryNode {
    pull_request: PullNode,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct PullNode {
    review_threads: Connection<ThreadNode>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ThreadNode {
    id: String,
    is_resolved: bool,
    is_outdated: bool,
    comments: Connection<CommentNode>,
}

#[derive(Deserialize)]
struct CommentsPage {
    node: ThreadComments,
}

#[derive(Deserialize)]
struct ThreadComments {
    comments: Connection<CommentNode>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct CommentNode {
    full_database_id: Option<CommentId>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Connection<T> {
    page_info: PageInfo,
    nodes: Vec<T>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct PageInfo {
    has_next_page: bool,
    end_cursor: Option<String>,
}

impl PageInfo {
    fn next(self) -> Result<Option<String>> {
        match self.end_cursor {
            None if self.has_next_page => {
                Err(Error::Unavailable("GitHub has more review threads, but no cursor.".into()))
            }
            cursor => Ok(cursor.filter(|_| self.has_next_page)),
        }
    }
}
