//! The check runs, commit statuses and workflow runs of a pull request's head.

use std::collections::HashMap;

use futures::try_join;
use serde::Deserialize;

use super::reach::within_reach;
use crate::error::Result;
use crate::github::GitHub;
use crate::github::issues::or_default;
use crate::ids::Repo;
use crate::ports::encode_component;

/// A check run, a commit status or a workflow run, from REST or from `gh`.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct CommitCheck {
    /// GraphQL's is a string, which is of no use here.
    id: serde_json::Value,
    #[serde(alias = "context", deserialize_with = "or_default")]
    pub name: String,
    /// Empty until a run has completed.
    #[serde(alias = "state", deserialize_with = "or_default")]
    pub conclusion: String,
    #[serde(alias = "startedAt", alias = "run_started_at", deserialize_with = "or_default")]
    pub started_at: String,
    #[serde(alias = "completedAt", deserialize_with = "or_default")]
    completed_at: String,
    html_url: Option<String>,
    #[serde(alias = "detailsUrl", alias = "target_url", alias = "targetUrl")]
    details_url: Option<String>,
    #[serde(deserialize_with = "or_default")]
    pub description: String,
    #[serde(deserialize_with = "or_default")]
    pub output: CheckOutput,
    #[serde(rename = "workflowName", deserialize_with = "or_default")]
    workflow: String,
    #[serde(skip)]
    pub annotations: Vec<Annotation>,
    #[serde(skip)]
    pub log: Option<String>,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct CheckOutput {
    #[serde(deserialize_with = "or_default")]
    pub title: String,
    #[serde(deserialize_with = "or_default")]
    pub summary: String,
    annotations_count: u32,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct Annotation {
    pub path: String,
    pub start_line: u32,
    #[serde(deserialize_with = "or_default")]
    pub annotation_level: String,
    #[serde(deserialize_with = "or_default")]
    pub title: String,
    #[serde(deserialize_with = "or_default")]
    pub message: String,
}

impl CommitCheck {
    pub fn is_running(&self) -> bool {
        self.is_any(&["", "pending", "expected"])
    }

    pub fn has_failed(&self) -> bool {
        !self.is_running() && !self.is_any(&["success", "neutral", "skipped"])
    }

    pub fn url(&self) -> &str {
        self.html_url.as_ref().or(self.details_url.as_ref()).map_or("", String::as_str)
    }

    /// The id of the workflow run that it is, or is a job of.
    pub fn workflow_run(&self) -> Option<&str> {
        let urls = self.html_url.iter().chain(&self.details_url);
        urls.filter_map(|url| url.split_once("/actions/runs/")?.1.split('/').next()).next()
    }

    fn is_any(&self, conclusions: &[&str]) -> bool {
        conclusions.iter().any(|it| it.eq_ignore_ascii_case(&self.conclusion))
    }

    /// Two checks of one name that ran side by side are two checks.
    fn replaces(&self, earlier: &Self) -> bool {
        let is_later = self.started_at.is_empty() || self.started_at >= earlier.completed_at;
        earlier.is_any(&["cancelled"])
            || is_later && !earlier.is_running() && !self.is_any(&["skipped"])
    }
}

/// The checks that we may read.
#[derive(Debug, Clone, Default)]
pub struct HeadChecks {
    pub known: Vec<CommitCheck>,
    /// Both check runs and statuses could be read. An App needs a permission for each.
    pub is_whole: bool,
    /// The names of those that ran on an earlier commit, and have yet to start on a fresh push.
    pub awaited: Vec<String>,
}

impl HeadChecks {
    /// Leaves out each run that a later one has replaced.
    pub fn new(mut all: Vec<CommitCheck>, is_whole: bool) -> Self {
        all.sort_by(|a, b| (a.id.as_u64(), &a.started_at).cmp(&(b.id.as_u64(), &b.started_at)));
        let (mut known, mut latest) = (Vec::<CommitCheck>::new(), HashMap::new());
        for check in all.into_iter().rev() {
            let at =
                *latest.entry((check.workflow.clone(), check.name.clone())).or_insert(known.len());
            if !known.get(at).is_some_and(|later| later.replaces(&check)) {
                known.push(check);
            }
        }
        known.sort_by(|a, b| a.name.cmp(&b.name));
        Self { known, is_whole, awaited: Vec::new() }
    }
}

#[derive(Deserialize)]
struct CheckPage {
    #[serde(default, alias = "statuses", alias = "workflow_runs")]
    check_runs: Vec<CommitCheck>,
}

impl GitHub {
    pub async fn checks(&self, repo: &Repo, commit: &str) -> Result<HeadChecks> {
        let list = async |path: String| {
            let pages =
                self.readable_pages::<CheckPage>(format!("/repos/{}/{path}", repo.name)).await?;
            Result::Ok(
                pages.map(|it| it.into_iter().flat_map(|page| page.check_runs).collect::<Vec<_>>()),
            )
        };
        let commit = encode_component(commit);
        let (runs, statuses, workflows) = try_join!(
            list(format!("commits/{commit}/check-runs")),
            list(format!("commits/{commit}/status")),
            list(format!("actions/runs?head_sha={commit}")),
        )?;
        let is_whole = runs.is_some() && statuses.is_some();
        let mut all: Vec<_> = [runs, statuses].into_iter().flatten().flatten().collect();
        // A job has no check run while it waits for another, and a broken workflow has no job.
        for workflow in workflows.unwrap_or_default() {
            let jobs = all.iter_mut().filter(|it| it.workflow_run() == workflow.workflow_run());
            let (mut has_job, mut has_running_job) = (false, false);
            for job in jobs {
                job.workflow.clone_from(&workflow.name);
                (has_job, has_running_job) = (true, has_running_job || job.is_running());
            }
            let is_hidden = if workflow.is_running() { !has_running_job } else { !has_job };
            if is_hidden && !workflow.is_any(&["cancelled"]) {
                all.push(workflow);
            }
        }
        Ok(HeadChecks::new(all, is_whole))
    }

    pub async fn annotations(&self, repo: &Repo, check: &CommitCheck) -> Result<Vec<Annotation>> {
        if check.output.annotations_count == 0 {
            return Ok(Vec::new());
        }
        let path = format!("/repos/{}/check-runs/{}/annotations", repo.name, check.id);
        Ok(within_reach(self.page(&path).await)?.map(|page| page.items).unwrap_or_default())
    }

    /// `None` unless the check is a job of Actions. A job has its check run's id.
    pub async fn job_log(&self, repo: &Repo, check: &CommitCheck) -> Option<Result<Vec<u8>>> {
        check.workflow_run()?;
        Some(self.download(&format!("/repos/{}/actions/jobs/{}/logs", repo.name, check.id)).await)
    }
}
