//! Opens a confirmed report's issue exactly once, though GitHub has no idempotent write.
//!
//! The attempt is stored before the request. After an unclear one we look for the issue, wait,
//! look again, and only then ask again.

use std::time::Duration;

use serde_json::json;

use super::clients::ChatEvent;
use super::person::{DraftSlot, ISSUES};
use crate::error::{Error, Result};
use crate::github::issues::Issue;
use crate::github::{GitHub, parse};
use crate::ids::Repo;
use crate::ports::{Method, Request};
use crate::runtime::{Ctx, Task};
use crate::support::draft::{Filing, ReportDraft};
use crate::support::reply::{self, SupportReply};
use crate::time::Timestamp;

/// GitHub ends a request after ten seconds, and its lists can lag a little.
const SETTLE: Duration = Duration::from_secs(30);
const CLOCK_SLACK: Duration = Duration::from_mins(10);

pub async fn file(
    task: &Task,
    event: &ChatEvent,
    repo: &Repo,
    slot: &DraftSlot,
    draft: ReportDraft,
) -> Result<SupportReply> {
    let (ctx, github) = (task.ctx(), task.ctx().github(repo)?);
    let save = |filing| slot.save(&ReportDraft { filing, ..draft.clone() });
    let filed =
        |url: String| save(Filing::Filed { url: url.clone() }).map(|()| SupportReply::filed(&url));
    let first_at = match draft.filing {
        Filing::Filed { ref url } => return Ok(SupportReply::filed(url)),
        Filing::Open if !ISSUES.take(&task.object, &draft.key)? => {
            return Ok(SupportReply::saying(reply::TOO_MANY_ISSUES));
        }
        Filing::Open => ctx.now(),
        Filing::Attempted { first_at, last_at } => {
            let (looked_at, until) = (ctx.now(), last_at + SETTLE);
            match find(ctx, &github, repo, &draft.marker(), first_at).await? {
                Some(issue) => return filed(issue.html_url),
                None if looked_at < until => {
                    return Err(Error::Wait {
                        until,
                        reason: "An issue of ours may still land".into(),
                    });
                }
                None => first_at,
            }
        }
    };

    github.pace().await?;
    let body = draft.issue_body(&event.place.platform.to_string(), &event.name);
    let request = Request::new(Method::Post, format!("/repos/{}/issues", repo.name))
        .json(&json!({ "title": draft.title(), "body": body }))?;
    save(Filing::Attempted { first_at, last_at: ctx.now() })?;
    match github.send(request).await.and_then(|response| parse::<Issue>(&response)) {
        Ok(issue) => filed(issue.html_url),
        Err(unclear @ (Error::Unavailable(_) | Error::Internal(_))) => Err(unclear),
        Err(refusal) => slot.save(&draft).and(Err(refusal)),
    }
}

async fn find(
    ctx: &Ctx,
    github: &GitHub,
    repo: &Repo,
    marker: &str,
    since: Timestamp,
) -> Result<Option<Issue>> {
    let (bot, since) = (ctx.bot_login().await?, (since - CLOCK_SLACK).whole_seconds());
    let issues: Vec<Issue> =
        github.list(&format!("/repos/{}/issues?state=all&since={since}", repo.name)).await?;
    Ok(issues.into_iter().find(|issue| issue.user.login == bot && issue.body.contains(marker)))
}
