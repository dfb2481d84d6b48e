//! The job in an outbox that brings its service up to date with one issue. Running it again sends
//! nothing new.

use serde::{Deserialize, Serialize};

use super::clients::{ServiceClient, client};
use super::error_logs::error_history;
use super::ledger::{ReadDelivered, WriteDelivered};
use super::outbox::{LANE, current, pause, paused_until, rules_for, sending_config};
use super::tickets;
use crate::error::{Result, optional};
use crate::handoff::delivered::Delivered;
use crate::handoff::error_history::ErrorHistory;
use crate::handoff::notice::TriageResult;
use crate::handoff::support_chats::ChatMap;
use crate::ids::ThreadRef;
use crate::repository::config::NotifyTarget;
use crate::runtime::{Address, Ctx, Job, Step, Task};
use crate::triage::record::RunRecord;
use crate::triage::service::{preview_issue, runs};

#[derive(Serialize, Deserialize)]
pub struct Deliver {
    pub to: NotifyTarget,
    pub thread: ThreadRef,
    /// By `/bot ticket`, which no rule's `on` or `labels` holds back.
    pub is_requested: bool,
}

impl Job for Deliver {
    const KIND: &str = "handoff.deliver";
    const LANE: &str = LANE;

    async fn run(self, task: &Task) -> Result<Step> {
        if let Some(until) = paused_until(&task.object)? {
            return Ok(Step::Resume(until));
        }
        if self.send(task.ctx()).await? {
            pause(&task.object, client(self.to).pause())?;
        }
        Ok(Step::Done)
    }
}

impl Deliver {
    /// Whether anything was sent.
    async fn send(&self, ctx: &Ctx) -> Result<bool> {
        let Self { to, thread, is_requested } = self;
        let rules = rules_for(sending_config(ctx, &thread.repo).await?.as_ref(), *to);
        if rules.is_empty() {
            return Ok(false);
        }
        let issue = optional(ctx.github(&thread.repo)?.issue(thread).await)?;
        let Some(issue) = issue.map(current) else { return Ok(false) };
        let records = self.records(ctx).await?;
        let Some(result) = TriageResult::of(&records) else { return Ok(false) };

        let repository = Address::repository(&thread.repo);
        let mut all = ctx.call(&repository, &ReadDelivered(thread.number)).await?;
        let delivered = all.remove(to).unwrap_or_default();
        let save = async |delivered: Delivered| {
            let write = WriteDelivered { number: thread.number, target: *to, delivered };
            ctx.call(&repository, &write).await
        };
        let wanted = result.wanted(&rules, Some(&issue));
        match client(*to) {
            ServiceClient::Chat(chat) => {
                let Some(occasion) = delivered.news(&wanted) else { return Ok(false) };
                let message = result.message(
                    &thread.repo.name,
                    &issue,
                    occasion,
                    &self.history(ctx, &result).await?,
                );
                // No chat can say whether it has a message, so one whose answer is lost goes again.
                chat.post(ctx, &message).await?;
                let occasions = &delivered.occasions | &wanted;
                save(Delivered { occasions, ..delivered }).await.map(|()| true)
            }
            ServiceClient::Tracker(tracker) if *is_requested || delivered.is_due(*to, &wanted) => {
                let content = result.ticket(thread, &issue);
                if !is_requested && delivered.has(&content.fingerprint) {
                    return Ok(false);
                }
                let content = content.with(&self.history(ctx, &result).await?);
                let save = async |ticket| save(Delivered { ticket, ..Delivered::default() }).await;
                tickets::put(ctx, tracker, delivered.ticket, &content, *is_requested, save)
                    .await
                    .map(|()| true)
            }
            ServiceClient::Tracker(_) => Ok(false),
        }
    }

    /// Empty for a security report, and for a chat that users read.
    async fn history(&self, ctx: &Ctx, result: &TriageResult<'_>) -> Result<ErrorHistory> {
        if result.is_security() {
            return Ok(ErrorHistory::default());
        }
        let history = error_history(ctx, &self.thread).await?;
        let is_withheld = match (client(self.to), ChatMap::of(&ctx.settings)) {
            (ServiceClient::Tracker(_), _) => false,
            (_, Err(_)) => true,
            (_, Ok(map)) if history.is_empty() || map.0.is_empty() => false,
            (ServiceClient::Chat(chat), Ok(map)) => chat.is_for_support(ctx, &map).await?,
        };
        Ok(if is_withheld { ErrorHistory::default() } else { history })
    }

    /// A maintainer may ask for the ticket of an issue that triage never read, or has forgotten.
    async fn records(&self, ctx: &Ctx) -> Result<Vec<RunRecord>> {
        let stored = runs(ctx, &self.thread).await?;
        let records: Vec<_> = stored.into_iter().map(|run| run.record).collect();
        if self.is_requested && TriageResult::of(&records).is_none() {
            return Ok(vec![preview_issue(ctx, &self.thread).await?.run]);
        }
        Ok(records)
    }
}
