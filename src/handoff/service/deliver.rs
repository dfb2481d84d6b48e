//! The job in an outbox that brings its service up to date with one issue. Running it again sends
//! nothing new.

use serde::{Deserialize, Serialize};

use super::clients::{ServiceClient, client, service_of};
use super::error_logs::error_history;
use super::ledger::{ReadDelivered, WriteDelivered};
use super::outbox::{
    LANE, is_read_by_users, outbox, pause, paused_until, rules_for, send_sparingly, sending_config,
};
use super::tickets::{self, Ticket};
use crate::error::{Result, optional};
use crate::handoff::delivered::Delivered;
use crate::handoff::error_history::ErrorHistory;
use crate::handoff::notice::TriageResult;
use crate::ids::ThreadRef;
use crate::repository::config::{NotifyTarget, Occasion};
use crate::research::marks_vulnerability;
use crate::runtime::{Address, Call, Ctx, Job, Object, Order, Step, Task, TaskSummary};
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
        if self.send(task).await? {
            pause(&task.object, service_of(self.to).pause())?;
        }
        Ok(Step::Done)
    }
}

/// An outbox's jobs that have failed, each with the issue that it tells of.
#[derive(Serialize, Deserialize)]
pub struct ListFailed;

impl Call for ListFailed {
    const NAME: &str = "handoff.list_failed";
    type Reply = Vec<(TaskSummary, Option<ThreadRef>)>;

    async fn run(self, object: &Object) -> Result<Self::Reply> {
        let failed = object.tasks()?.into_iter().filter(|task| task.cause.is_some());
        failed
            .map(|task| Ok((task.clone(), object.job::<Deliver>(&task)?.map(|it| it.thread))))
            .collect()
    }
}

impl Deliver {
    pub fn order(&self) -> Order {
        Order::new(outbox(self.to), self).in_lane_of(self.thread.repo.id)
    }

    /// Whether anything was sent.
    async fn send(&self, task: &Task) -> Result<bool> {
        let (Self { to, thread, is_requested }, ctx) = (self, task.ctx());
        let mut records: Vec<_> =
            runs(ctx, thread).await?.into_iter().map(|run| run.record).collect();
        // They go when the issue, its repository or the App does.
        if records.is_empty() && !is_requested {
            return Ok(false);
        }
        let rules = rules_for(sending_config(ctx, &thread.repo).await?.as_ref(), *to);
        if rules.is_empty() {
            return Ok(false);
        }
        let issue = optional(ctx.github(&thread.repo)?.issue(thread).await)?;
        let Some(issue) = issue else { return Ok(false) };
        // A maintainer may ask for the ticket of an issue that triage never read, or has forgotten.
        if *is_requested && TriageResult::of(&records).is_none() {
            records = vec![preview_issue(ctx, thread).await?.run];
        }
        let Some(mut result) = TriageResult::of(&records) else { return Ok(false) };
        // Triage may not have heard of the label yet, or may have forgotten the issue.
        if issue.labels.iter().any(|label| marks_vulnerability(&label.name)) {
            result.occasions = [Occasion::Security].into();
        }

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
                let mut history = self.history(ctx, &result).await?;
                let is_private = result.is_security() || !history.is_empty();
                if is_private && is_read_by_users(ctx, chat).await? {
                    if result.is_security() {
                        return Ok(false);
                    }
                    history = ErrorHistory::default();
                }
                let message = result.message(&thread.repo.name, &issue, occasion, &history);
                send_sparingly(task, chat, chat.post(ctx, &message)).await?;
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
                let first = tickets::first_attempt(ctx, tracker, thread, issue.created_at);
                let ticket =
                    Ticket { tracker, content: &content, first, is_requested: *is_requested };
                ticket.put(ctx, delivered.ticket, save).await.map(|()| true)
            }
            ServiceClient::Tracker(_) => Ok(false),
        }
    }

    async fn history(&self, ctx: &Ctx, result: &TriageResult<'_>) -> Result<ErrorHistory> {
        if result.is_security() {
            return Ok(ErrorHistory::default());
        }
        error_history(ctx, &self.thread).await
    }
}
