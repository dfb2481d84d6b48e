//! Reads a pull request from GitHub, with what we know of our own answers to it.

use std::collections::BTreeSet;

use futures::future::{try_join, try_join_all};

use crate::error::{Error, Result};
use crate::github::GitHub;
use crate::github::pulls::{PullData, within_reach};
use crate::ids::{Login, ThreadRef};
use crate::review::answers::Answers;
use crate::review::marker::is_marked;
use crate::review::{Finding, MarkedAnswer, Origin, ReviewSection, Reviewer, Us, fixes};
use crate::runtime::{Ctx, Object};
use crate::settings::Credentials;

/// Past these, a missing commit counts as dropped with its fix, and a file as there.
const MAX_COMPARED_COMMITS: usize = 30;
const MAX_SOUGHT_FILES: usize = 10;

/// Keeps the answers that wrote no comment. The feature that posts answers implements it.
pub trait AnswerLog: 'static {
    fn unposted(object: &Object, data: &PullData) -> Result<Vec<MarkedAnswer>>;
}

/// The object's pull request, and whose markers to trust in it.
pub async fn gather<L: AnswerLog>(object: &Object) -> Result<(PullData, Us)> {
    let (thread, github) = client(object)?;
    let (login, mut data) = try_join(object.ctx.bot_login(), github.pull_data(thread)).await?;
    let mut us = us(&object.ctx, Some(login));
    if is_personal(&object.ctx) {
        us.colleagues = colleagues(&data);
    }
    us.recorded = L::unposted(object, &data)?;
    follow_fixes(&github, thread, &mut data, &us).await?;
    Ok((data, us))
}

/// [`gather`], with the checks of the head commit.
pub async fn gather_with_checks<L: AnswerLog>(object: &Object) -> Result<(PullData, Us)> {
    let (mut data, us) = gather::<L>(object).await?;
    let (thread, github) = client(object)?;
    if let Some(pull) = &data.pull {
        data.checks = github.checks(&thread.repo, &pull.head.sha).await?;
    }
    Ok((data, us))
}

pub(super) fn us(ctx: &Ctx, login: Option<Login>) -> Us {
    Us::new(login.into_iter().chain(ctx.settings.legacy_logins()))
}

/// Whether we act with a person's token, as the `concierge` commands do.
pub fn is_personal(ctx: &Ctx) -> bool {
    matches!(ctx.settings.credentials(), Ok(Credentials::Token(_)))
}

/// The author, who may have answered from their own terminal, and an App that is no reviewer.
fn colleagues(data: &PullData) -> Vec<Login> {
    let replies = data.comments.iter().map(|it| (&it.user, &it.body));
    let written = replies.chain(data.issue_comments.iter().map(|it| (&it.user, &it.body)));
    let apps = written.filter(|(user, body)| {
        user.login.is_app() && Reviewer::of(user) == Reviewer::OtherBot && is_marked(body)
    });
    let logins: BTreeSet<_> = apps.map(|(user, _)| &user.login).chain(data.author()).collect();
    logins.into_iter().cloned().collect()
}

fn client(object: &Object) -> Result<(&ThreadRef, GitHub)> {
    let thread = object.address.as_thread()?;
    Ok((thread, object.ctx.relayed().github(&thread.repo)?))
}

/// Reads the commits, if a reply names one, and finds the fixes that a force-push has dropped.
async fn follow_fixes(
    github: &GitHub,
    thread: &ThreadRef,
    data: &mut PullData,
    us: &Us,
) -> Result<()> {
    let mut cited = Answers::gather(data, us).fix_commits();
    let mut replies = data.comments.iter().filter(|it| it.in_reply_to_id.is_some());
    let is_needed =
        !cited.is_empty() || replies.any(|it| fixes::hashes_in(&it.body).next().is_some());
    let Some(pull) = data.pull.as_ref().filter(|_| is_needed) else { return Ok(()) };
    data.commits = github.pull_commits(thread, pull).await?;
    let Some(commits) = &data.commits else { return Ok(()) };
    cited.retain(|commit| !fixes::is_among(commits, commit));
    if cited.is_empty() {
        return Ok(());
    }
    let now = github.pull_files(thread).await?.unwrap_or_default();
    for commit in cited.clone().iter().take(MAX_COMPARED_COMMITS) {
        let changed = github.commit_files(&thread.repo, commit).await?;
        if changed.is_some_and(|changed| fixes::has_survived(&changed, &now)) {
            cited.remove(commit);
        }
    }
    data.dropped_fixes = cited;
    Ok(())
}

/// GitHub marks a thread as outdated, and nothing else. This marks the other findings whose file is gone.
pub async fn mark_gone_files(
    object: &Object,
    data: &PullData,
    findings: &mut [Finding],
) -> Result<()> {
    let head = data.pull.as_ref().map_or("", |pull| &pull.head.sha);
    let may_be_gone = |it: &Finding| {
        it.origin != Origin::Thread
            && it.status.is_open()
            && !it.file.is_empty()
            && it.trace.commit != head
    };
    if !findings.iter().any(may_be_gone) {
        return Ok(());
    }
    let (thread, github) = client(object)?;
    let Some(files) = github.pull_files(thread).await? else { return Ok(()) };
    let (removed, kept): (Vec<_>, Vec<_>) = files.iter().partition(|it| it.status == "removed");
    let renamed =
        kept.iter().filter(|it| it.status == "renamed").flat_map(|it| it.previous_filename.clone());
    let mut gone: BTreeSet<String> =
        removed.iter().map(|it| it.filename.clone()).chain(renamed).collect();

    // A file that the pull request added and then deleted is on no list. Free text may name only
    // the end of a path, so not finding that one proves nothing.
    let has_whole_path =
        |it: &&Finding| it.section != ReviewSection::Listed && !it.is_whole_comment();
    let named =
        findings.iter().filter(|it| may_be_gone(it)).filter(has_whole_path).map(|it| &it.file);
    let unlisted: BTreeSet<_> = named
        .filter(|&file| !gone.contains(file) && kept.iter().all(|it| it.filename != *file))
        .collect();
    let lookups = unlisted.into_iter().take(MAX_SOUGHT_FILES).map(async |file| {
        let content = match github.file(&thread.repo.name, file, Some(head)).await {
            Err(Error::TooLarge(_)) => None,
            other => within_reach(other)?,
        };
        Result::Ok((content == Some(None)).then(|| file.clone()))
    });
    gone.extend(try_join_all(lookups).await?.into_iter().flatten());

    for finding in findings.iter_mut().filter(|it| may_be_gone(it) && gone.contains(&it.file)) {
        finding.outdated = true;
        finding.append("This file is gone from the head of the branch: it was deleted or renamed.");
    }
    Ok(())
}
