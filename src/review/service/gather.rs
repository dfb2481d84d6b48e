//! Reads a pull request from GitHub, with what we know of our own answers to it.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use futures::future::{try_join, try_join_all};

use crate::error::{Error, Result};
use crate::github::GitHub;
use crate::github::pulls::{ChangedFile, Pull, PullData, within_reach};
use crate::ids::{Login, ThreadRef};
use crate::review::answers::Answers;
use crate::review::fixes::AtHead;
use crate::review::marker::is_marked;
use crate::review::{Finding, MarkedAnswer, Origin, ReviewSection, Reviewer, Us, fixes};
use crate::runtime::{Ctx, Object};
use crate::settings::Credentials;

/// Past these, a missing commit counts as dropped with its fix, and a file as there.
const MAX_COMPARED_COMMITS: usize = 30;
const MAX_COMPARED_FILES: usize = 30;
const MAX_SOUGHT_FILES: usize = 10;

/// Keeps the answers that wrote no comment. The feature that posts answers implements it.
pub trait AnswerLog: 'static {
    fn unposted(object: &Object, data: &PullData) -> Result<Vec<MarkedAnswer>>;
}

/// The object's pull request, and whose markers to trust in it.
pub async fn gather<L: AnswerLog>(object: &Object) -> Result<(PullData, Us)> {
    let (thread, github) = client(object)?;
    gather_on::<L>(object, github.pull(thread).await?).await
}

pub(super) async fn gather_on<L: AnswerLog>(object: &Object, pull: Pull) -> Result<(PullData, Us)> {
    let (thread, github) = client(object)?;
    let (login, mut data) =
        try_join(object.ctx.bot_login(), github.pull_data(thread, pull)).await?;
    let mut us = us(&object.ctx, Some(login));
    if is_personal(&object.ctx) {
        us.colleagues = colleagues(&data);
    }
    data.read_at = Some(object.ctx.now());
    us.recorded = L::unposted(object, &data)?;
    follow_fixes(&github, thread, &mut data, &mut us).await?;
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

pub(super) fn client(object: &Object) -> Result<(&ThreadRef, GitHub)> {
    let thread = object.address.as_thread()?;
    Ok((thread, object.ctx.relayed().github(&thread.repo)?))
}

/// Reads the commits if an answer names one, and what has become of each fix.
async fn follow_fixes(
    github: &GitHub,
    thread: &ThreadRef,
    data: &mut PullData,
    us: &mut Us,
) -> Result<()> {
    let mut cited: Vec<_> = Answers::gather(data, us).fix_commits().into_iter().collect();
    if cited.is_empty() {
        return Ok(());
    }
    let Some(pull) = &data.pull else { return Ok(()) };
    let (commits, now) =
        try_join(github.pull_commits(thread, pull), github.pull_files(thread)).await?;
    // GitHub's list lags for a moment after a push. The files do not.
    let place = |commit: &str| commits.as_ref().map_or(Some(0), |all| fixes::position(all, commit));
    // Those that a force-push has replaced come first, and then the newest.
    cited.sort_by_key(|commit| place(commit).map(Reverse));
    let compared =
        cited.iter().take(MAX_COMPARED_COMMITS).map(|it| github.commit_details(&thread.repo, it));
    let details = try_join_all(compared).await?;

    let is_unchanged = |file: &ChangedFile| {
        !file.sha.is_empty()
            && now.iter().flatten().any(|it| it.filename == file.filename && it.sha == file.sha)
    };
    let changed = details
        .iter()
        .flat_map(|it| &it.files)
        .filter(|it| !it.patch.is_empty() && !is_unchanged(it));
    let names: BTreeSet<_> = changed.map(|it| &it.filename).collect();
    let reads =
        names.into_iter().take(MAX_COMPARED_FILES).map(async |name| {
            let file = file_at(github, thread, name, &pull.head.sha).await?;
            Result::Ok(file.map(|bytes| {
                (name, String::from_utf8_lossy(&bytes.unwrap_or_default()).into_owned())
            }))
        });
    let texts: BTreeMap<_, _> = try_join_all(reads).await?.into_iter().flatten().collect();
    for (index, commit) in cited.iter().enumerate() {
        let files = details.get(index).map_or(&[][..], |it| &it.files);
        us.fixes.add(commit, place(commit).is_some(), files, |file| {
            match texts.get(&file.filename) {
                _ if is_unchanged(file) => AtHead::Unchanged,
                Some(text) => AtHead::Text(text),
                None => AtHead::Unknown,
            }
        });
    }
    data.commits = commits;
    Ok(())
}

/// `None` if the file cannot be read, and `Some(None)` if it is not there.
async fn file_at(
    github: &GitHub,
    thread: &ThreadRef,
    path: &str,
    commit: &str,
) -> Result<Option<Option<Vec<u8>>>> {
    match github.file(&thread.repo.name, path, Some(commit)).await {
        Err(Error::TooLarge(_)) => Ok(None),
        other => within_reach(other),
    }
}

/// GitHub marks a thread as outdated, and nothing else. This marks the other findings whose file is gone.
pub async fn mark_gone_files(
    object: &Object,
    data: &PullData,
    findings: &mut [Finding],
) -> Result<()> {
    let head = data.head();
    let may_be_gone = |it: &Finding| {
        it.origin != Origin::Thread
            && it.section != ReviewSection::Check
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
        let content = file_at(&github, thread, file, head).await?;
        Result::Ok((content == Some(None)).then(|| file.clone()))
    });
    gone.extend(try_join_all(lookups).await?.into_iter().flatten());

    for finding in findings.iter_mut().filter(|it| may_be_gone(it) && gone.contains(&it.file)) {
        finding.outdated = true;
        finding.append("This file is gone from the head of the branch: it was deleted or renamed.");
    }
    Ok(())
}
