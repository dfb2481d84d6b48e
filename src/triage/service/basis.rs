//! What a plan rests on, to tell whether the issue has changed while the plan waited.

use serde::{Deserialize, Serialize};

use super::gather::IssueOnGitHub;
use crate::github::issues::Issue;
use crate::text::digest;
use crate::triage::marker;
use crate::triage::plan::IssueWrite;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Basis {
    /// Of the issue's state and of every text that a turn reads.
    digest: String,
    labels: Vec<String>,
    /// Of what the issue shows without its comments.
    #[serde(default)]
    stamp: String,
}

impl Basis {
    pub fn of(IssueOnGitHub { issue, comments }: &IssueOnGitHub) -> Self {
        let read =
            comments.iter().filter(|it| !it.user.is_bot() || marker::find(&it.body).is_some());
        let texts = [&issue.title, &issue.body].into_iter().chain(read.map(|it| &it.body));
        let digests: String = texts.map(|text| digest(text, 16)).collect();
        Self {
            digest: digest(format!("{} {} {digests}", issue.state, issue.locked), 32),
            labels: issue.label_names(),
            stamp: stamp(issue),
        }
    }

    /// Whether GitHub has noted no change. It counts in seconds, so it can miss a comment's edit.
    pub fn seems_untouched(&self, issue: &Issue) -> bool {
        self.stamp == stamp(issue)
    }

    /// Whether the issue is `now` as it was, apart from labels that `writes` may have changed.
    pub fn holds(&self, now: &IssueOnGitHub, writes: &[IssueWrite]) -> bool {
        let now = Self::of(now);
        let is_planned = |label: &String| {
            writes.iter().any(|write| match write {
                IssueWrite::AddLabels(added) => {
                    added.iter().any(|it| it.eq_ignore_ascii_case(label))
                }
                IssueWrite::RemoveLabel(removed) => removed == label,
                _ => false,
            })
        };
        let is_kept = |label: &String| self.labels.contains(label) && now.labels.contains(label);
        self.digest == now.digest
            && self.labels.iter().chain(&now.labels).all(|it| is_kept(it) || is_planned(it))
    }
}

fn stamp(Issue { updated_at, comments, state, title, body, .. }: &Issue) -> String {
    digest(format!("{updated_at} {comments:?} {state} {title}\n{body}"), 32)
}
