//! Reads an issue from GitHub as it is now, and the few things about it that only we know.

use futures::future::{join_all, try_join};

use super::jobs::TakeTurns;
use super::memory::{Memory, TurnKind};
use super::{archive, runs, trust};
use crate::error::{Error, Result, optional};
use crate::github::{GitHub, issues};
use crate::ids::{CommentId, Login, Repo, ThreadRef};
use crate::repository::config::Config;
use crate::runtime::post_once::was_double;
use crate::runtime::{Object, Task};
use crate::triage::case::Lookups;
use crate::triage::event::Trigger;
use crate::triage::gate::Gate;
use crate::triage::local::LocalState;
use crate::triage::thread::{Identity, Thread, ThreadComment, ThreadIssue};

/// Per person and hour. Each such turn is a write to GitHub, even when it shows nothing.
const MAX_UNANSWERED_TURNS: usize = 20;
const MAX_GRANT_LOOKUPS: u32 = 12;
/// Left for the agents and the first writes.
pub const SUBREQUESTS_FOR_A_TURN: u32 = 28;

/// An issue and its comments, as GitHub gives them.
pub struct IssueOnGitHub {
    pub issue: issues::Issue,
    pub comments: Vec<issues::Comment>,
}

impl IssueOnGitHub {
    /// `Error::NotFound` if the issue was deleted or transferred. Unless it `has_comments` for
    /// certain, they are asked for only once it says that it has some.
    pub async fn read(github: &GitHub, at: &ThreadRef, has_comments: bool) -> Result<Self> {
        if has_comments {
            let (issue, comments) = try_join(github.issue(at), github.issue_comments(at)).await?;
            return Ok(Self { issue, comments });
        }
        Self::complete(github, at, github.issue(at).await?).await
    }

    pub async fn complete(github: &GitHub, at: &ThreadRef, issue: issues::Issue) -> Result<Self> {
        let comments =
            if issue.comments == Some(0) { Vec::new() } else { github.issue_comments(at).await? };
        Ok(Self { issue, comments })
    }
}

/// The thread that `read` shows, together with what we remember of it.
pub async fn thread(
    object: &Object,
    github: &GitHub,
    IssueOnGitHub { issue, mut comments }: IssueOnGitHub,
    (trigger, config): (&Trigger, &Config),
    is_drafting: bool,
) -> Result<Thread> {
    let (repo, bot) = (object.address.as_repo()?, object.ctx.bot_login().await?);
    if object.ctx.now().since(issue.created_at) >= runs::KEEP {
        archive::recall(object).await?;
    }
    if let Trigger::ReplyDeleted { comment, author } = trigger
        && *author == bot
        && !was_double(object, *comment)?
    {
        Memory::change(object, |memory| memory.note_deleted(*comment))?;
    }
    // GitHub's list can lack a comment that we just posted, and a deletion's webhook can be late.
    for (_, id) in Memory::read(object)?.posted {
        if comments.iter().all(|comment| comment.id != id) {
            match optional(comment(github, repo, id).await)? {
                Some(comment) => comments.push(comment),
                None => Memory::change(object, |memory| memory.note_deleted(id))?,
            }
        }
    }
    let memory = Memory::read(object)?;
    note_hidden(object, &memory, &comments).await?;
    let kept = memory.local(is_drafting).clone();
    let local = LocalState {
        posted: memory.posted.iter().copied().collect(),
        is_carried: kept.is_carried && memory.deleted.is_empty(),
        ..kept
    };
    let identity = Identity { bot, legacy: object.ctx.settings.legacy_logins() };
    let comments = comments.into_iter().map(|comment| ThreadComment {
        id: comment.id,
        is_by_bot: comment.user.is_bot() || config.is_bot(comment.user.login.as_str()),
        author: comment.user.login,
        body: comment.body,
        created_at: comment.created_at,
        ..ThreadComment::default()
    });
    let mut thread = Thread::new(convert(issue, repo), comments.collect(), &identity, &local);
    match trigger {
        Trigger::Edited => thread.reported_edits.push(None),
        Trigger::CommentChanged(id) => thread.reported_edits.push(Some(*id)),
        _ => {}
    }
    if let Some(state) = &mut thread.state {
        memory.unlabeled.iter().for_each(|label| state.labels.leave_to_people(label));
    }
    Ok(thread)
}

/// Hiding has no webhook, so we learn of it only here. A comment that has served its purpose is
/// hidden as resolved or outdated, which is no complaint.
async fn note_hidden(object: &Object, memory: &Memory, comments: &[issues::Comment]) -> Result<()> {
    let is_complaint =
        |it: &issues::Minimized| !["resolved", "outdated"].contains(&&*it.reason.to_lowercase());
    let hidden = comments
        .iter()
        .filter(|it| it.minimized.as_ref().is_some_and(is_complaint))
        .map(|it| it.id);
    let is_news = |id: &CommentId| {
        memory.posted.iter().any(|(_, ours)| ours == id) && !memory.hidden.contains(id)
    };
    let hidden: Vec<_> = hidden.filter(is_news).collect();
    if hidden.is_empty() {
        return Ok(());
    }
    trust::note_taken_back(object, hidden.clone()).await?;
    Memory::change(object, |memory| memory.hidden.extend(hidden))
}

async fn comment(github: &GitHub, repo: &Repo, id: CommentId) -> Result<issues::Comment> {
    github.get(&format!("/repos/{}/issues/comments/{id}", repo.name)).await
}

pub fn convert(issue: issues::Issue, repo: &Repo) -> ThreadIssue {
    ThreadIssue {
        number: issue.number,
        is_by_bot: issue.user.is_bot(),
        is_by_member: issue.is_by_member(),
        is_pull_request: issue.is_pull_request(),
        is_closed: issue.is_closed(),
        is_locked: issue.locked,
        is_private: repo.private,
        has_assignee: !issue.assignees.is_empty(),
        author: issue.user.login,
        title: issue.title,
        body: issue.body,
        labels: issue.labels.into_iter().map(|label| label.name).collect(),
        issue_type: issue.issue_type.map(|issue_type| issue_type.name),
        url: issue.html_url,
        ..ThreadIssue::default()
    }
}

/// `job` is given for its first turn only.
pub async fn lookups(
    Task { object, received_at, .. }: &Task,
    github: &GitHub,
    gate: &Gate<'_>,
    config: &Config,
    job: Option<&TakeTurns>,
) -> Result<Lookups> {
    let maintainers = maintainers(object, github, gate, job.is_some()).await?;
    let (memory, now) = (Memory::read(object)?, object.ctx.now());
    let answers = usize::from(config.limits.comments_per_user_per_hour);
    let mut limited = memory.over_limit(TurnKind::Passed, MAX_UNANSWERED_TURNS, now);
    limited.extend(memory.over_limit(TurnKind::Answered, answers, now));
    let rereading = memory.over_limit(TurnKind::Reread, MAX_UNANSWERED_TURNS, now);
    Ok(Lookups {
        now,
        is_first_turn: job.is_some(),
        maintainers,
        triggered_at: *received_at,
        authors_move: job.and_then(|job| gate.awaited(job.labels_then.as_ref()?)),
        limited,
        rereading_resumes: rereading.into_values().max(),
        deleted: memory.deleted,
    })
}

async fn maintainers(
    object: &Object,
    github: &GitHub,
    gate: &Gate<'_>,
    is_first_turn: bool,
) -> Result<Vec<Login>> {
    let (memory, now, repo) = (Memory::read(object)?, object.ctx.now(), object.address.as_repo()?);
    let (mut maintainers, mut unknown) = (Vec::new(), Vec::new());
    // A role may have been given or taken a moment ago, so the newest commenter is checked afresh.
    let newest = if is_first_turn { gate.commenter() } else { None };
    for who in gate.people_to_check() {
        match memory.grant(&who, now) {
            _ if newest == Some(&who) => unknown.push(who),
            Some(true) => maintainers.push(who),
            Some(false) => {}
            None => unknown.push(who),
        }
    }
    let spare = object.ctx.subrequests_left().saturating_sub(SUBREQUESTS_FOR_A_TURN);
    unknown.truncate(spare.clamp(1, MAX_GRANT_LOOKUPS) as usize);
    let grants = join_all(unknown.iter().map(|who| is_maintainer(github, repo, who))).await;
    let grants: Vec<_> =
        unknown.into_iter().zip(grants.into_iter().collect::<Result<Vec<_>>>()?).collect();
    maintainers.extend(grants.iter().filter(|(_, is_one)| *is_one).map(|(who, _)| who.clone()));
    Memory::change(object, |memory| {
        grants.into_iter().for_each(|(who, is_one)| memory.note_grant(who, is_one, now));
    })?;
    Ok(maintainers)
}

/// A token may be barred from asking. Then nobody counts as a maintainer.
pub async fn is_maintainer(github: &GitHub, repo: &Repo, who: &Login) -> Result<bool> {
    match github.is_maintainer(repo, who).await {
        Err(Error::Refused { .. }) => Ok(false),
        grant => grant,
    }
}
