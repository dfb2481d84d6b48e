//! The job in a chat's outbox that sends one repository's digest.

use serde::{Deserialize, Serialize};

use super::clients::{ServiceClient, client};
use super::outbox::{
    LANE, is_read_by_users, outbox, pause, paused_until, rules_for, send_sparingly, sending_config,
};
use crate::error::Result;
use crate::handoff::digest;
use crate::ids::Repo;
use crate::inbox::service::{InboxQuery, list};
use crate::repository::config::{NotifyTarget, Occasion};
use crate::runtime::{Job, Order, Step, Task};
use crate::time::{MINUTE, Timestamp};

/// Each costs two requests to GitHub.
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

        let query = InboxQuery { from: None, limit: MAX_CHECKED, has_write_access: true };
        let inbox = list(ctx, std::slice::from_ref(&repo), query).await?;
        if inbox.repos.iter().any(|it| it.is_gathering) {
            return Ok(Step::Defer(ctx.now() + MINUTE));
        }
        let entries = inbox.entries.into_iter().map(|listed| listed.entry);
        let mut waiting = entries.collect::<Result<Vec<_>>>()?;
        let shows_security = takes_security && !is_read_by_users(ctx, chat).await?;
        waiting.retain(|entry| {
            if entry.is_confidential {
                shows_security
            } else {
                rules.iter().any(|rule| rule.admits(&entry.labels))
            }
        });

        let is_partial = inbox.next.is_some();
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
