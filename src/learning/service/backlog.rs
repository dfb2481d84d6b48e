//! The open issues, each with the labels that it seems to lack.

use serde::{Deserialize, Serialize};

use super::advisor::Advisor;
use super::fill::{self, IssueText};
use super::store::LearningStore;
use crate::error::Result;
use crate::github::issues::Issue;
use crate::ids::Repo;
use crate::learning::Suggestion;
use crate::repository::service::{self as profile, Profile};
use crate::repository::taxonomy::Severity;
use crate::runtime::{Address, Call, Ctx, Object};
use crate::text::redact::redact;

const MAX_ISSUES: usize = 100;
/// Pull requests and a filter thin GitHub's pages out, so one list may take several.
const MAX_PAGES: u32 = 5;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Backlog {
    /// Until learning is ready, no labels are suggested.
    pub ready: bool,
    /// The newest first.
    pub issues: Vec<BacklogIssue>,
    /// Where the older issues begin. There may be some after a list without any.
    pub next_page: Option<u32>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct BacklogIssue {
    pub number: u32,
    pub title: String,
    /// By the rules.
    pub severity: Severity,
    /// Without those that it has, and those that a person took off it.
    pub labels: Vec<Suggestion>,
}

/// Up to 100 open issues, from a `page` of GitHub's list on, counted from 1. With `least`, only
/// those that are at least so severe.
pub async fn backlog(
    ctx: &Ctx,
    repo: &Repo,
    page: u32,
    least: Option<Severity>,
) -> Result<Backlog> {
    ctx.call(&Address::repository(repo), &ListBacklog { page, least }).await
}

#[derive(Serialize, Deserialize)]
pub struct ListBacklog {
    page: u32,
    least: Option<Severity>,
}

impl Call for ListBacklog {
    const NAME: &str = "learning.backlog";
    type Reply = Backlog;

    async fn run(self, object: &Object) -> Result<Backlog> {
        let repo = object.address.as_repo()?;
        let (github, profile) = (object.ctx.github(repo)?, profile::load(&object.ctx, repo).await?);
        let ready = fill::start(object).await?;
        let mut backlog = Backlog { ready, issues: Vec::new(), next_page: None };
        for number in self.page..self.page.saturating_add(MAX_PAGES) {
            let path = format!("/repos/{}/issues?state=open&page={number}", repo.name);
            let page = github.page::<Vec<Issue>>(&path).await?;
            let issues = self.assess(object, &profile, &page.items)?;
            if backlog.issues.len() + issues.len() > MAX_ISSUES {
                break;
            }
            backlog.issues.extend(issues);
            backlog.next_page = page.next.map(|_| number + 1);
            if backlog.next_page.is_none() || backlog.issues.len() > MAX_ISSUES / 2 {
                break;
            }
        }
        Ok(backlog)
    }
}

impl ListBacklog {
    fn assess(
        &self,
        object: &Object,
        profile: &Profile,
        issues: &[Issue],
    ) -> Result<Vec<BacklogIssue>> {
        let (store, mut advisor) = (LearningStore::open(object)?, Advisor::load(object, profile)?);
        let mut assessed = Vec::new();
        for issue in issues.iter().filter(|issue| !issue.is_pull_request()) {
            let reading = advisor.read(issue.number, &IssueText::new(&issue.title, &issue.body));
            let severity = reading.by_rules.severity;
            if Some(severity) < self.least {
                continue;
            }
            let mut labels = advisor.labels(&reading)?;
            let known = store.example(issue.number)?.labels;
            labels.retain(|Suggestion { name, .. }| {
                known.get(name).is_none_or(|provenance| provenance.is_on())
                    && issue.labels.iter().all(|label| label.name != *name)
            });
            let title = redact(&issue.title).into_owned();
            assessed.push(BacklogIssue { number: issue.number, title, severity, labels });
        }
        Ok(assessed)
    }
}
