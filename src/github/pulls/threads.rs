//! What only GraphQL knows about review threads.

use std::collections::BTreeSet;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::error::{Error, Result};
use crate::github::GitHub;
use crate::github::issues::User;
use crate::ids::{CommentId, Login, ThreadRef};

const THREADS: &str = "query($owner: String!, $name: String!, $number: Int!, $after: String) {
  repository(owner: $owner, name: $name) { pullRequest(number: $number) {
    reviewThreads(first: 100, after: $after) {
      pageInfo { hasNextPage endCursor }
      nodes { id isResolved isOutdated resolvedBy { login } comments(first: 100) {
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

const MINIMIZED: &str = "query($owner: String!, $name: String!, $number: Int!) {
  repository(owner: $owner, name: $name) { pullRequest(number: $number) {
    reviews(last: 100) { nodes { fullDatabaseId isMinimized } }
    reviewThreads(last: 100) { nodes { comments(first: 1) { nodes { fullDatabaseId isMinimized } } } }
  } }
}";

/// For both levels of threads together.
const MAX_PAGES: usize = 40;

/// A node of `reviewThreads`.
#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ThreadState {
    /// The GraphQL node id.
    #[serde(default)]
    pub id: String,
    pub is_resolved: bool,
    #[serde(default)]
    pub is_outdated: bool,
    resolved_by: Option<User>,
    comments: Connection<Option<CommentNode>>,
}

impl ThreadState {
    /// From saved JSON, in which a thread's state goes by its first comment.
    pub fn of(
        root: CommentId,
        is_resolved: bool,
        is_outdated: bool,
        resolved_by: Option<User>,
    ) -> Self {
        let nodes = vec![Some(CommentNode { full_database_id: Some(root) })];
        let comments = Connection { page_info: PageInfo::default(), nodes };
        Self { id: String::new(), is_resolved, is_outdated, resolved_by, comments }
    }

    pub fn resolver(&self) -> Option<&Login> {
        self.resolved_by.as_ref().map(|user| &user.login)
    }

    pub fn comment_ids(&self) -> impl Iterator<Item = CommentId> {
        self.comments.nodes.iter().flatten().filter_map(|it| it.full_database_id)
    }
}

impl GitHub {
    /// Of the last hundred reviews and threads. Older servers cannot say, and then none is hidden.
    pub(super) async fn minimized(&self, thread: &ThreadRef) -> BTreeSet<CommentId> {
        let (owner, name) = (thread.repo.name.owner(), thread.repo.name.name());
        let variables = json!({ "owner": owner, "name": name, "number": thread.number });
        let data: Value = self.graphql(MINIMIZED, variables).await.unwrap_or_default();
        let nodes = |list| {
            data["repository"]["pullRequest"][list]["nodes"].as_array().into_iter().flatten()
        };
        let roots = nodes("reviewThreads").map(|it| &it["comments"]["nodes"][0]);
        let hidden = nodes("reviews").chain(roots).filter(|it| it["isMinimized"] == true);
        hidden.filter_map(|it| it["fullDatabaseId"].as_str()?.parse().ok()).collect()
    }

    pub(super) async fn thread_states(&self, thread: &ThreadRef) -> Result<Vec<ThreadState>> {
        let mut pages_left = MAX_PAGES;
        let mut next_page = async |document, variables, pointer| {
            let too_many = || format!("{thread} has over {MAX_PAGES} pages of review threads.");
            pages_left = pages_left.checked_sub(1).ok_or_else(|| Error::TooLarge(too_many()))?;
            let mut data: Value = self.graphql(document, variables).await?;
            Ok(data.pointer_mut(pointer).map(Value::take).unwrap_or_default())
        };
        let (owner, name) = (thread.repo.name.owner(), thread.repo.name.name());
        let mut threads =
            Connection::<ThreadState> { page_info: PageInfo::default(), nodes: Vec::new() };
        loop {
            let after = &threads.page_info.end_cursor;
            let variables =
                json!({ "owner": owner, "name": name, "number": thread.number, "after": after });
            let pointer = "/repository/pullRequest/reviewThreads";
            threads.add(next_page(THREADS, variables, pointer).await?)?;
            if !threads.page_info.has_next_page {
                break;
            }
        }
        for ThreadState { id, comments, .. } in &mut threads.nodes {
            while comments.page_info.has_next_page {
                let variables = json!({ "id": id, "after": comments.page_info.end_cursor });
                comments.add(next_page(MORE_COMMENTS, variables, "/node/comments").await?)?;
            }
        }
        Ok(threads.nodes)
    }
}

#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
struct CommentNode {
    full_database_id: Option<CommentId>,
}

/// The nodes read so far, and whether there are more.
#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Connection<T> {
    #[serde(default)]
    page_info: PageInfo,
    nodes: Vec<T>,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct PageInfo {
    has_next_page: bool,
    end_cursor: Option<String>,
}

impl<T: for<'de> Deserialize<'de>> Connection<T> {
    fn add(&mut self, page: Value) -> Result<()> {
        let unreadable = |cause| Error::Unavailable(format!("GitHub's review threads {cause}."));
        let page = Self::deserialize(page).map_err(|_| unreadable("are unreadable"))?;
        if page.page_info.has_next_page && page.page_info.end_cursor.is_none() {
            return Err(unreadable("have a next page, but no cursor"));
        }
        self.nodes.extend(page.nodes);
        self.page_info = page.page_info;
        Ok(())
    }
}
