//! The jobs in an issue's object that decide which outboxes get work.

use serde::{Deserialize, Serialize};

use super::clients::{has_targets, targets};
use super::deliver::Deliver;
use super::ledger::ReadDelivered;
use super::outbox::{rules_for, sending_config};
use super::weekly;
use crate::error::{Result, optional};
use crate::github::issues::Reaction;
use crate::github::webhook::Event;
use crate::handoff::notice::TriageResult;
use crate::ids::{CommentId, Login};
use crate::inbox::service::InboxNote;
use crate::repository::config::{Mode, Occasion, PATH};
use crate::runtime::post_once::{Destination, Post, post_once};
use crate::runtime::{Address, Disposition, Job, Listener, Order, Step, Task};
use crate::settings::Settings;
use crate::text::commands::{Command, commands};
use crate::triage::service::{RecordsChanged, records};

#[derive(Serialize, Deserialize)]
pub struct RouteIssue;

impl Listener for RouteIssue {
    type Outcome = RecordsChanged;

    fn on_outcome(_: &RecordsChanged, settings: &Settings) -> Option<Self> {
        has_targets(settings).then_some(Self)
    }
}

pub fn on_label(event: &Event) -> Disposition {
    if event.action == "labeled" { order(event, &RouteIssue) } else { Disposition::Pass }
}

impl Job for RouteIssue {
    const KIND: &str = "handoff.route";
    const IS_LIGHT: bool = true;

    async fn run(self, task: &Task) -> Result<Step> {
        let (ctx, thread) = (task.ctx(), task.object.address.as_thread()?);
        let records = records(&task.object)?;
        let Some(result) = TriageResult::of(&records) else { return Ok(Step::Done) };
        let config = sending_config(ctx, &thread.repo).await?;
        let Some(config) = config.filter(|it| !it.notify.is_empty()) else { return Ok(Step::Done) };

        let repository = Address::repository(&thread.repo);
        let is_in_inbox = InboxNote::of(&task.object, &records)?.rank.is_some();
        let mut delivered = ctx.call(&repository, &ReadDelivered(thread.number)).await?;
        for to in targets(&ctx.settings) {
            let rules = rules_for(Some(&config), to);
            let delivered = delivered.remove(&to).unwrap_or_default();
            if !rules.is_empty() && delivered.is_due(to, &result.wanted(&rules, None)) {
                let deliver = Deliver { to, thread: thread.clone(), is_requested: false };
                ctx.submit(deliver.order()).await?;
            }
            if is_in_inbox && rules.iter().any(|rule| rule.is_for(Occasion::Digest)) {
                ctx.submit(weekly::order(to, &thread.repo, ctx.now())).await?;
            }
        }
        Ok(Step::Done)
    }
}

/// `/bot ticket`.
#[derive(Serialize, Deserialize)]
pub struct RequestTicket {
    by: Login,
    comment: CommentId,
}

/// An edit counts only if it added the command.
pub fn on_comment(event: &Event) -> Disposition {
    let has_command = |body: &str| commands(body).contains(&Command::Ticket);
    let is_new = match event.action.as_str() {
        "created" => true,
        "edited" => event.changes.body.as_ref().is_some_and(|old| !has_command(&old.from)),
        _ => false,
    };
    match &event.comment {
        Some(comment) if is_new && has_command(&comment.body) => {
            order(event, &RequestTicket { by: event.sender.login.clone(), comment: comment.id })
        }
        _ => Disposition::Pass,
    }
}

impl Job for RequestTicket {
    const KIND: &str = "handoff.request_ticket";

    async fn run(self, task: &Task) -> Result<Step> {
        let (ctx, thread) = (task.ctx(), task.object.address.as_thread()?);
        let Some(config) = sending_config(ctx, &thread.repo).await? else { return Ok(Step::Done) };
        let github = ctx.github(&thread.repo)?;
        if !github.is_maintainer(&thread.repo, &self.by).await? {
            return Ok(Step::Done);
        }
        let mut trackers = targets(&ctx.settings);
        trackers.retain(|to| to.is_tracker() && config.notify.iter().any(|rule| rule.to == *to));
        for &to in &trackers {
            let deliver = Deliver { to, thread: thread.clone(), is_requested: true };
            ctx.submit(deliver.order()).await?;
        }
        if !trackers.is_empty() {
            optional(github.react(&thread.repo, self.comment, Reaction::ThumbsUp).await)?;
        } else if config.mode == Mode::Comment {
            let tag = format!("<!-- concierge:no-tracker v1 {} -->", self.comment);
            let body = format!(
                "I made no ticket, because no tracker is set up here. It takes an entry under \
                 `notify` in `{PATH}`, and the tracker's key among the Worker's secrets.\n\n{tag}"
            );
            post_once(
                task,
                &github,
                Post { to: Destination::Conversation, body: &body, tag: &tag },
            )
            .await?;
        }
        Ok(Step::Done)
    }
}

/// Queues `job` if the event is a person's doing on an issue.
fn order(event: &Event, job: &impl Job) -> Disposition {
    let is_on_issue = event.issue.as_ref().is_some_and(|issue| !issue.is_pull_request());
    match event.thread() {
        Some(thread) if is_on_issue && !event.sender.is_bot() => {
            Disposition::Work(vec![Order::new(Address::Thread(thread), job)])
        }
        _ => Disposition::Pass,
    }
}
