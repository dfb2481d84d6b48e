//! Reads what decides, beside the findings, whether a pull request is ready: its checks, the bots'
//! reactions, the time of its last push, and whether it can be merged.

use std::collections::BTreeSet;

use futures::try_join;

use super::gather::{AnswerLog, client, gather_on};
use crate::error::Result;
use crate::github::GitHub;
use crate::github::pulls::{CommitDetails, Pull, PullData};
use crate::ids::Repo;
use crate::review::activity::TIME_TO_START;
use crate::review::{Us, failures};
use crate::runtime::Object;
use crate::time::{SECOND, Timestamp};

const MAX_EXPLAINED_CHECKS: usize = 10;
/// A log can be megabytes, and a matrix mostly fails in one way.
const MAX_LOGS: usize = 3;
/// GitHub works out a conflict only when it is asked, and takes a few seconds.
const MERGE_PAUSES: [u32; 3] = [1, 2, 2];

/// The conversation, and the rest. What is still running in the workflow run `asker` is left out.
pub async fn gather_all<L: AnswerLog>(
    object: &Object,
    asker: Option<&str>,
) -> Result<(PullData, Us)> {
    let (thread, github) = client(object)?;
    let mut pull = github.pull(thread).await?;
    for seconds in MERGE_PAUSES {
        if pull.mergeable.is_none() && pull.state == "open" {
            object.ctx.clock.sleep(seconds * SECOND).await;
            pull = github.pull(thread).await?;
        }
    }
    // These come before the comments. A bot that finishes in between is then seen at work, or with
    // its review, and never with neither.
    let (checks, reactions, head) = try_join!(
        github.checks(&thread.repo, &pull.head.sha),
        github.reactions(thread),
        github.commit_details(&thread.repo, &pull.head.sha),
    )?;
    let (mut data, us) = gather_on::<L>(object, pull).await?;
    (data.checks, data.reactions) = (checks, reactions);
    data.pushed_at = data.pull.as_ref().and_then(|pull| time_of_push(pull, &data, &head));
    if data.was_pushed_within(TIME_TO_START) {
        data.checks.awaited = awaited_checks(&github, &thread.repo, &data, &head).await?;
    }
    if asker.is_some()
        && let Some(pull) = &mut data.pull
    {
        data.checks.known.retain(|it| !(it.is_running() && it.workflow_run() == asker));
        pull.mergeable_state = pull.mergeable_state.replace("unstable", "");
    }
    Ok((data, us))
}

/// GitHub does not say when a commit was pushed. It was after the commit was made, and before its
/// first check, the pull request's last change and the repository's last push.
fn time_of_push(pull: &Pull, data: &PullData, head: &CommitDetails) -> Option<Timestamp> {
    let starts = data.checks.known.iter().map(|it| &it.started_at);
    let times = starts.chain([&pull.updated_at]).filter_map(|time| time.parse().ok());
    let latest = times.chain(pull.head.repo.as_ref().and_then(|repo| repo.pushed_at)).min();
    // The commit's date comes from its author's clock.
    latest.max(head.committed_at().filter(|at| Some(*at) <= data.read_at))
}

/// The checks of the commit before, or of the last reviewed one, that the head does not have yet.
/// Those of the base count only while the head has none, since a base also deploys.
async fn awaited_checks(
    github: &GitHub,
    repo: &Repo,
    data: &PullData,
    head: &CommitDetails,
) -> Result<Vec<String>> {
    let base = data.pull.as_ref().map_or("", |pull| &pull.base.sha);
    let reviewed = data.reviews.iter().map(|it| &*it.commit_id).rfind(|it| *it != data.head());
    let mut earlier: Vec<_> =
        head.parents.first().map(|it| &*it.sha).into_iter().chain(reviewed).collect();
    earlier.retain(|commit| !["", base].contains(commit));
    earlier.dedup();
    earlier.extend((data.checks.known.is_empty() && !base.is_empty()).then_some(base));
    for commit in earlier {
        let mut names: BTreeSet<_> =
            github.checks(repo, commit).await?.known.into_iter().map(|it| it.name).collect();
        if !names.is_empty() {
            names.retain(|name| data.checks.known.iter().all(|it| it.name != *name));
            return Ok(names.into_iter().collect());
        }
    }
    Ok(Vec::new())
}

/// Adds their annotations and logs to the checks that failed.
pub async fn explain_failures(object: &Object, data: &mut PullData) -> Result<()> {
    let (thread, github) = client(object)?;
    let mut logs = 0;
    for check in
        data.checks.known.iter_mut().filter(|it| it.has_failed()).take(MAX_EXPLAINED_CHECKS)
    {
        check.annotations = github.annotations(&thread.repo, check).await?;
        if logs < MAX_LOGS
            && let Some(log) = github.job_log(&thread.repo, check).await
        {
            logs += 1;
            check.log = Some(match log {
                Ok(log) => failures::excerpt(&String::from_utf8_lossy(&log)),
                Err(_) => "The log could not be read. That takes read access to Actions.".into(),
            });
        }
    }
    Ok(())
}
