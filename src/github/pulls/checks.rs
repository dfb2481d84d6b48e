//! The check runs and commit statuses of a pull request's head.

use futures::try_join;
use serde::Deserialize;

use crate::error::Result;
use crate::github::GitHub;
use crate::github::issues::or_default;
use crate::ids::Repo;
use crate::ports::encode_component;

/// A check run or a commit status, from REST or from `gh`.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct CommitCheck {
    #[serde(alias = "context", deserialize_with = "or_default")]
    pub name: String,
    /// Empty until a check run has completed.
    #[serde(alias = "state", deserialize_with = "or_default")]
    conclusion: String,
}

impl CommitCheck {
    pub fn is_running(&self) -> bool {
        self.is_any(&["", "pending", "expected"])
    }

    pub fn has_failed(&self) -> bool {
        self.is_any(&[
            "failure",
            "error",
            "timed_out",
            "cancelled",
            "action_required",
            "startup_failure",
        ])
    }

    fn is_any(&self, conclusions: &[&str]) -> bool {
        conclusions.iter().any(|it| it.eq_ignore_ascii_case(&self.conclusion))
    }
}

/// The checks that we may read.
#[derive(Debug, Clone, Default)]
pub struct HeadChecks {
    pub known: Vec<CommitCheck>,
    /// Both kinds could be read. An App needs a permission for each.
    pub is_whole: bool,
}

#[derive(Deserialize)]
struct CheckPage {
    #[serde(default, alias = "statuses")]
    check_runs: Vec<CommitCheck>,
}

impl GitHub {
    pub async fn checks(&self, repo: &Repo, commit: &str) -> Result<HeadChecks> {
        let path =
            |list| format!("/repos/{}/commits/{}/{list}", repo.name, encode_component(commit));
        let (runs, statuses) = try_join!(
            self.readable_pages::<CheckPage>(path("check-runs")),
            self.readable_pages::<CheckPage>(path("status")),
        )?;
        let is_whole = runs.is_some() && statuses.is_some();
        let pages = [runs, statuses].into_iter().flatten().flatten();
        Ok(HeadChecks { known: pages.flat_map(|page| page.check_runs).collect(), is_whole })
    }
}
