//! Reads an issue from GitHub as it is now, and the few things about it that only we know.

use futures::future::{join_all, try_join3};

use super::memory::{Memory, TurnKind};
use crate::error::{Error, Result, optional};
use crate::github::{GitHub, issues};
use crate::ids::{CommentId, Login, Repo};
use crate::repository::config::Config;
use crate::runtime::Object;
use crate::runtime::post_once::was_double;
use crate::triage::cause::{Circumstances, Trigger};
use crate::triage::gate::Gate;
use crate::triage::thread::{Identity, Thread, ThreadComment, ThreadIssue};

/// Per person and hour. Each such turn is a write to GitHub, even when it shows nothing.
const MAX_UNANSWERED_TURNS: usize = 20;
const MAX_GRANT_LOOKUPS: u32 = 12;
/// Left for the agents and the first writes.
pub const SUBREQUESTS_FOR_A_TURN: u32 = 28;

/// `Error::NotFound` if the issue was deleted or transferred.
pub async fn thread(
    object: &Object,
    github: &GitHub,
    trigger: &Trigger,
    is_drafting: bool,
) -> Result<Thread> {
    let at = object.address.as_thread()?;
    let (issue, mut comments, bot) =
        try_join3(github.issue(at), github.issue_comments(at), object.ctx.bot_login()).await?;
    let memory = Memory::of(object)?;
    if let Trigger::ReplyDeleted { comment, author } = trigger
        && *author == bot
        && !was_double(object, *comment)?
    {
        memory.note_deleted(*comment)?;
    }
    let mut local = memory.local(is_drafting)?;
    // GitHub's list can lack a comment that we just posted, and a deletion's webhook can be late.
    for &id in local.posted.values() {
        if comments.iter().all(|comment| comment.id != id) {
            match optional(comment(github, &at.repo, id).await)? {
                Some(comment) => comments.push(comment),
                None => memory.note_deleted(id)?,
            }
        }
    }
    local.is_carried &= memory.deleted()?.is_empty();
    let identity = Identity { bot, legacy: object.ctx.settings.legacy_logins() };
    let comments = comments.into_iter().map(|comment| ThreadComment {
        id: comment.id,
        is_by_bot: comment.user.is_bot(),
        author: comment.user.login,
        body: comment.body,
        ..ThreadComment::default()
    });
    let mut thread = Thread::new(convert(issue, &at.repo), comments.collect(), &identity, &local);
    match trigger {
        Trigger::Edited => thread.reported_edits.push(None),
        Trigger::CommentChanged(id) => thread.reported_edits.push(Some(*id)),
        _ => {}
    }
    if let Some(state) = &mut thread.state {
        memory.ceded()?.iter().for_each(|label| state.labels.cede(label));
    }
    Ok(thread)
}

async fn comment(github: &GitHub, repo: &Repo, id: CommentId) -> Result<issues::Comment> {
    github.get(&format!("/repos/{}/issues/comments/{id}", repo.name)).await
}

pub fn convert(issue: issues::Issue, repo: &Repo) -> ThreadIssue {
    ThreadIssue {
        is_by_bot: issue.user.is_bot(),
        is_by_member: issue.is_by_member(),
        is_pull_request: issue.is_pull_request(),
        is_closed: issue.is_closed(),
        is_locked: issue.locked,
        is_private: repo.private,
        author: issue.user.login,
        title: issue.title,
        body: issue.body,
        labels: issue.labels.into_iter().map(|label| label.name).collect(),
        url: issue.html_url,
        ..ThreadIssue::default()
    }
}

pub async fn circumstances(
    object: &Object,
    github: &GitHub,
    gate: &Gate<'_>,
    config: &Config,
) -> Result<Circumstances> {
    let (memory, now) = (Memory::of(object)?, object.ctx.now());
    let answers = usize::from(config.limits.comments_per_user_per_hour);
    let mut limited = memory.over_limit(TurnKind::Passed, MAX_UNANSWERED_TURNS, now)?;
    limited.extend(memory.over_limit(TurnKind::Answered, answers, now)?);
    let rereading = memory.over_limit(TurnKind::Reread, MAX_UNANSWERED_TURNS, now)?;
    Ok(Circumstances {
        now,
        maintainers: maintainers(object, github, gate).await?,
        limited,
        rereading_resumes: rereading.into_values().max(),
        deleted: memory.deleted()?,
    })
}

async fn maintainers(object: &Object, github: &GitHub, gate: &Gate<'_>) -> Result<Vec<Login>> {
    let (memory, now, repo) = (Memory::of(object)?, object.ctx.now(), object.address.as_repo()?);
    let (mut maintainers, mut unknown) = (Vec::new(), Vec::new());
    for who in gate.people_to_check() {
        // Access may have been given or taken a moment ago, so the newest commenter is checked afresh.
        match memory.grant(&who, now)?.filter(|_| gate.commenter() != Some(&who)) {
            Some(true) => maintainers.push(who),
            Some(false) => {}
            None => unknown.push(who),
        }
    }
    let spare = object.ctx.subrequests_left().saturating_sub(SUBREQUESTS_FOR_A_TURN);
    unknown.truncate(spare.clamp(1, MAX_GRANT_LOOKUPS) as usize);
    let grants = join_all(unknown.iter().map(|who| github.has_write_access(repo, who))).await;
    for (who, grant) in unknown.into_iter().zip(grants) {
        let can_write = match grant {
            // A token may be barred from asking. Then nobody counts as a maintainer.
            Err(Error::Refused { .. }) => false,
            grant => grant?,
        };
        memory.note_grant(&who, can_write, now)?;
        maintainers.extend(can_write.then_some(who));
    }
    Ok(maintainers)
}
