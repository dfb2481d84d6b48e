//! An issue's labels. Both writes can be repeated safely.

use serde::de::IgnoredAny;
use serde_json::json;

use super::GitHub;
use crate::error::Result;
use crate::ids::ThreadRef;
use crate::ports::{Method, encode_component};

impl GitHub {
    /// Keeps the labels that are there. GitHub creates one that the repository lacks.
    pub async fn add_labels(&self, thread: &ThreadRef, labels: &[String]) -> Result<()> {
        if labels.is_empty() {
            return Ok(());
        }
        let body = json!({ "labels": labels });
        self.write::<IgnoredAny>(Method::Post, &labels_path(thread), &body).await.map(drop)
    }

    pub async fn remove_label(&self, thread: &ThreadRef, label: &str) -> Result<()> {
        self.delete(&format!("{}/{}", labels_path(thread), encode_component(label))).await
    }
}

fn labels_path(thread: &ThreadRef) -> String {
    format!("/repos/{}/issues/{}/labels", thread.repo.name, thread.number)
}
