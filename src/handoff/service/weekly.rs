//! The job in a chat's outbox that sends one repository's digest.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::clients::{ServiceClient, client};
use super::ledger::{ListNeeds, NoteNeed};
use super::outbox::{
    LANE, current, is_read_by_users, outbox, pause, paused_until, rules_for, send_sparingly,
    sending_config,
};
use crate::error::{Result, optional};
use crate::github::GitHub;
use crate::handoff::digest;
use crate::handoff::notice::CurrentIssue;
use crate::ids::{Login, Repo, ThreadRef};
use crate::repository::config::{NotifyTarget, Occasion};
use crate::runtime::{Address, Job, Order, Step, Task};
use crate::time::Timestamp;

/// Each costs two requests to GitHub, and one for each new commenter.
const MAX_CHECKED: usize = 100;

#[derive(Serialize, Deserialize)]
pub struct SendDigest {
    to: NotifyTarget,
    repo: Repo,
}

/// The next digest. However often it is ordered, it is sent once.
pub fn order(to: NotifyTarget, repo: &Repo, now: Timestamp) -> Order {
    let (job, at) = (SendDigest { to, repo: repo.clone() }, digest::next_after(now));
    Order::new(outbox(to), &job)
        .in_lane_of(repo.id)
        .not_before(at)
        .once(&format!("{} {at}", repo.id))
}

impl Job for SendDigest {
    const KIND: &str = "handoff.digest";
    const LANE: &str = LANE;

    async fn run(self, task: &Task) -> Result<Step> {
        if let Some(until) = paused_until(&task.object)? {
            return Ok(Step::Resume(until));
        }
        let (Self { to, repo }, ctx) = (self, task.ctx());
        let ServiceClient::Chat(chat) = client(to) else { return Ok(Step::Done) };
        let mut rules = rules_for(sending_config(ctx, &repo).await?.as_ref(), to);
        let takes_security = rules.iter().any(|rule| rule.is_for(Occasion::Security));
        rules.retain(|rule| rule.is_for(Occasion::Digest));
        if rules.is_empty() {
            return Ok(Step::Done);
        }

        let repository = Address::repository(&repo);
        let needs = ctx.call(&repository, &ListNeeds).await?;
        let github = ctx.relayed().github(&repo)?;
        // With a personal token the bot has write access, and its comments are no answer.
        let mut maintainers = BTreeMap::from([(ctx.bot_login().await?, false)]);
        let mut waiting = Vec::new();
        for &(need, number) in needs.iter().take(MAX_CHECKED) {
            let thread = ThreadRef { repo: repo.clone(), number };
            match optional(unattended(&github, &thread, &mut maintainers).await)?.flatten() {
                Some(issue) if issue.has_security_label() => {
                    waiting.push((Occasion::Security, issue))
                }
                Some(issue) => waiting.push((need, issue)),
                None => ctx.call(&repository, &NoteNeed(number, None)).await?,
            }
        }
        let shows_security = takes_security && !is_read_by_users(ctx, chat).await?;
        waiting.retain(|(need, issue)| match need {
            Occasion::Security => shows_security,
            _ => rules.iter().any(|rule| rule.admits(&issue.labels)),
        });

        let is_partial = needs.len() > MAX_CHECKED;
        if !waiting.is_empty() || is_partial {
            task.object.enqueue(order(to, &repo, ctx.now())).await?;
        }
        if !waiting.is_empty() {
            let message = digest::message(&repo.name, &waiting, is_partial);
            send_sparingly(task, chat, chat.post(ctx, &message)).await?;
            pause(&task.object, chat.pause())?;
        }
        Ok(Step::Done)
    }
}

/// The issue, if it is open and no maintainer has opened it or commented on it.
async fn unattended(
    github: &GitHub,
    thread: &ThreadRef,
    maintainers: &mut BTreeMap<Login, bool>,
) -> Result<Option<CurrentIssue>> {
    let issue = github.issue(thread).await?;
    if issue.is_closed() {
        return Ok(None);
    }
    let comments = github.issue_comments(thread).await?;
    let users = [&issue.user].into_iter().chain(comments.iter().map(|comment| &comment.user));
    for login in users.filter(|user| !user.is_bot()).map(|user| &user.login) {
        if !maintainers.contains_key(login) {
            maintainers.insert(login.clone(), github.is_maintainer(&thread.repo, login).await?);
        }
        if maintainers.get(login) == Some(&true) {
            return Ok(None);
        }
    }
    Ok(Some(current(issue)))
}
