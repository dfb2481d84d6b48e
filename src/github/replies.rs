//! The writes that answer a review and are safe to repeat. New comments go through `post_once`.

use serde::de::IgnoredAny;
use serde_json::json;

use super::GitHub;
use super::issues::Comment;
use crate::error::{Error, Result};
use crate::ids::{CommentId, Repo, ThreadRef};
use crate::ports::{Method, Request};

const RESOLVE: &str =
    "mutation($id: ID!) { resolveReviewThread(input: {threadId: $id}) { thread { id } } }";

impl GitHub {
    pub async fn edit_reply(&self, repo: &Repo, id: CommentId, body: &str) -> Result<Comment> {
        let path = format!("/repos/{}/pulls/comments/{id}", repo.name);
        self.write(Method::Patch, &path, &json!({ "body": body })).await
    }

    pub async fn delete_summary(&self, repo: &Repo, id: CommentId) -> Result<()> {
        self.delete(&format!("/repos/{}/issues/comments/{id}", repo.name)).await
    }

    pub async fn resolve_thread(&self, thread_id: &str) -> Result<()> {
        self.graphql::<IgnoredAny>(RESOLVE, json!({ "id": thread_id })).await.map(drop)
    }

    /// Asks a person, or Copilot, for a review. GitHub takes a second request as it does the first.
    pub async fn request_review(&self, thread: &ThreadRef, login: &str) -> Result<()> {
        let path =
            format!("/repos/{}/pulls/{}/requested_reviewers", thread.repo.name, thread.number);
        let body = json!({ "reviewers": [login] });
        self.write::<IgnoredAny>(Method::Post, &path, &body).await.map(drop)
    }

    /// Not paced: GitHub has no compare-and-swap, so the caller waits its turn first, then reads
    /// the description, then writes at once.
    pub async fn set_description(&self, thread: &ThreadRef, body: &str) -> Result<()> {
        let path = format!("/repos/{}/pulls/{}", thread.repo.name, thread.number);
        self.send(Request::new(Method::Patch, path).json(&json!({ "body": body }))?).await.map(drop)
    }
}

/// Whether a reply was refused because our account has a review that it has not submitted.
pub fn is_pending_review(error: &Error) -> bool {
    matches!(error, Error::Refused { status: 422, message, .. } if message.contains("pending review"))
}
