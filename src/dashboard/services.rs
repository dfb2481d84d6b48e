//! Chats, trackers and error logs: the deliveries that are held up, and an issue's error history.

use futures::future::try_join_all;
use maud::{Markup, html};

use super::actions::troubled_tasks;
use super::form::FormFields;
use super::layout::{alert, hidden, link_to_github, post_form};
use super::paths::JOBS;
use crate::error::{Error, Result, optional};
use crate::handoff::service::clients::{service_of, targets};
use crate::handoff::service::outbox::outbox;
use crate::handoff::service::{ListFailed, error_history};
use crate::ids::ThreadRef;
use crate::runtime::events::{RetryParked, RetryTask};
use crate::runtime::{Address, Ctx, TaskStatus, TaskSummary};
use crate::settings::Settings;
use crate::support::service as support;

/// A service that is down fails every delivery in the same way.
const MAX_SHOWN: usize = 5;

/// Each service that has a queue, by its name.
fn outboxes(settings: &Settings) -> Vec<(String, Address)> {
    let notified =
        targets(settings).into_iter().map(|to| (service_of(to).api().name.into(), outbox(to)));
    let platforms = support::platforms(settings).into_iter();
    notified.chain(platforms.map(|it| (format!("{it} support"), support::outbox(it)))).collect()
}

/// A failed job, and the issue that it tells of.
type Delivery = (TaskSummary, Option<ThreadRef>);

/// The services that have failed at a delivery, each with those deliveries. The jobs for one issue
/// make one message, so they are one delivery, with all their ids.
async fn failing(ctx: &Ctx) -> Result<Vec<(String, Vec<Delivery>)>> {
    let queues = outboxes(&ctx.settings).into_iter().map(async |(name, outbox)| {
        let mut deliveries: Vec<Delivery> = Vec::new();
        for (task, issue) in ctx.call(&outbox, &ListFailed).await? {
            match deliveries.iter_mut().find(|(_, other)| issue.is_some() && *other == issue) {
                Some((first, _)) => first.id = format!("{} {}", first.id, task.id),
                None => deliveries.push((task, issue)),
            }
        }
        Ok::<_, Error>((name, deliveries))
    });
    Ok(try_join_all(queues).await?.into_iter().filter(|(_, all)| !all.is_empty()).collect())
}

/// For the inbox.
pub async fn notices(ctx: &Ctx) -> Result<Markup> {
    let failing = failing(ctx).await?;
    Ok(
        html! { @for (name, _) in failing { a.notice.bad href=(JOBS) { "Deliveries to " (name) " are held up" } } },
    )
}

/// For the page of jobs.
pub async fn held_up(ctx: &Ctx, csrf: &str) -> Result<Markup> {
    let failing = failing(ctx).await?;
    Ok(html! {
        @for (name, tasks) in &failing {
            @let form = |fields| post_form(JOBS, csrf, html! { (hidden("service", name)) (fields) });
            @let parked = tasks.iter().filter(|(task, _)| task.status == TaskStatus::Parked).count();
            section.card {
                h2 { "Deliveries to " (name) }
                @for (task, issue) in &tasks[tasks.len().saturating_sub(MAX_SHOWN)..] {
                    @if let Some(issue) = issue { h3 { (link_to_github(ctx, issue, "issues")) } }
                    (troubled_tasks(std::slice::from_ref(task), &form))
                }
                @if parked > 1 { (form(html! { button { "Retry all " (parked) " that are parked" } })) }
            }
        }
    })
}

/// Retries one of a service's parked deliveries, or without a task all of them.
pub async fn retry(ctx: &Ctx, form: &FormFields) -> Result<String> {
    let found = outboxes(&ctx.settings).into_iter().find(|(name, _)| name == form.get("service"));
    let (_, outbox) = found.ok_or_else(|| Error::NotFound("That service is not set up.".into()))?;
    if form.get("task").is_empty() {
        ctx.call(&outbox, &RetryParked).await?;
    }
    for id in form.get("task").split(' ').flat_map(str::parse) {
        // A job that is gone has been delivered meanwhile.
        optional(ctx.call(&outbox, &RetryTask(id)).await)?;
    }
    Ok(format!("{JOBS}?queued=1"))
}

/// For a conversation's page. It never fails, so that records can be read while GitHub is down.
pub async fn error_logs(ctx: &Ctx, thread: &ThreadRef) -> Markup {
    let content = match error_history(ctx, thread).await {
        Ok(history) if history.is_empty() => return html! {},
        Ok(history) => html! { (history) },
        Err(error) => alert(&error),
    };
    html! { section.card { h2 { "Error logs" } (content) } }
}
