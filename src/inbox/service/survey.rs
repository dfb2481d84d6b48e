//! Looks through a repository's open issues, a page a step, and enters those that need something.

use serde::{Deserialize, Serialize};

use super::index;
use crate::error::Result;
use crate::github::issues::Issue;
use crate::ids::Repo;
use crate::inbox::need::{InboxNeed, IssueNeeds, MAY_BE_VULNERABILITY, critical_because};
use crate::learning::service::lacking_labels;
use crate::repository::service::{self as profile, Profile};
use crate::repository::taxonomy::Severity;
use crate::research::service::{BacklogLead, backlog_leads};
use crate::rules::{self, Classification};
use crate::runtime::{Address, Ctx, Job, Order, Step, Task};
use crate::time::{HOUR, MINUTE};
use crate::triage::intake;

/// As many as research indexes.
const MAX_ISSUES: usize = 5_000;

pub async fn survey(ctx: &Ctx, repo: &Repo) -> Result<()> {
    ctx.submit(Order::new(Address::repository(repo), &Survey).replacing("")).await
}

/// Announced in the repository's object after each page.
pub struct Surveyed;

/// Its progress is the next page's address, and how many issues it has read.
#[derive(Serialize, Deserialize)]
pub struct Survey;

impl Job for Survey {
    const KIND: &str = "inbox.survey";

    async fn run(self, task: &Task) -> Result<Step> {
        let (object, ctx, repo) = (&task.object, task.ctx(), task.object.address.as_repo()?);
        let first = || (format!("/repos/{}/issues?state=open", repo.name), 0);
        let (address, read): (String, usize) = task.progress()?.unwrap_or_else(first);
        let profile = profile::load(ctx, repo).await?;
        let page = ctx.github(repo)?.page::<Vec<Issue>>(&address).await?;
        let mut issues = page.items;
        issues.retain(|issue| !issue.is_pull_request());

        let labels = lacking_labels(object, &profile, &issues).await?;
        let leads = backlog_leads(object, &issues).await?;
        // The repository's past may still be being read. If that has stalled, the rules go on alone.
        if (labels.is_none() || leads.is_none()) && ctx.now().since(task.received_at) < HOUR {
            return Ok(Step::Resume(ctx.now() + MINUTE));
        }
        let (mut labels, mut leads) = (labels.unwrap_or_default(), leads.unwrap_or_default());
        for issue in &issues {
            let mut needs =
                needs_of(issue, &profile, leads.remove(&issue.number).unwrap_or_default());
            needs.surveyed_at = ctx.now();
            if let Some(labels) = labels.remove(&issue.number) {
                needs.labels = labels;
                needs.add(InboxNeed::Labels, issue.created_at, "Issues like it have these labels.");
            }
            index::change(object, issue.number, |candidate| {
                candidate.rank = candidate.rank.into_iter().chain(needs.rank()).min();
                candidate.surveyed =
                    if needs.causes.is_empty() { IssueNeeds::default() } else { needs };
            })?;
        }
        object.announce(&Surveyed).await?;

        let read = read + issues.len();
        if let Some(next) = page.next
            && read < MAX_ISSUES
        {
            return task.save(&(next, read)).map(|()| Step::Continue);
        }
        index::change_state(object, |state| state.survey = Some((ctx.now(), read))).await?;
        Ok(Step::Done)
    }
}

fn needs_of(issue: &Issue, profile: &Profile, lead: BacklogLead) -> IssueNeeds {
    let (mut needs, since) = (IssueNeeds::default(), issue.created_at);
    let body = intake::of_issue(&issue.body);
    let reading = rules::skim_issue(&issue.title, body, &profile.templates);
    let Classification { category, harm, .. } = reading.classification;
    let (severity, grounds) = rules::severity(category, harm);
    // Maintainers know of what they have reported themselves.
    let is_news = !issue.is_by_member();
    if is_news && reading.is_vulnerability {
        needs.add(InboxNeed::Security, since, MAY_BE_VULNERABILITY);
    } else if is_news && severity == Severity::Critical {
        needs.add(InboxNeed::Critical, since, critical_because(grounds));
    }
    if let Some((original, likeness)) = lead.original {
        let percent = (100.0 * likeness).round();
        needs.add(
            InboxNeed::Duplicate,
            since,
            format!("Its words are {percent}% like #{original}'s."),
        );
        needs.duplicate_of = Some(original);
    }
    if let Some(pull) = lead.fixed_by {
        let fixed = lead.fixed_twin.map_or_else(|| "it".into(), |it| format!("the similar #{it}"));
        needs.add(
            InboxNeed::Fixed,
            since,
            format!("Pull request #{pull} was merged to fix {fixed}."),
        );
        (needs.fixed_by, needs.cited) = (Some(pull), Vec::from_iter(lead.fixed_twin));
    }
    needs
}
