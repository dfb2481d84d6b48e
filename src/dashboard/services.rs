//! Chats, trackers and error logs: the deliveries that are held up, and an issue's error history.

use futures::future::try_join_all;
use maud::{Markup, html};

use super::actions::troubled_tasks;
use super::form::FormFields;
use super::layout::{alert, hidden, post_form};
use super::paths::JOBS;
use crate::error::{Error, Result};
use crate::handoff::service::clients::{service_of, targets};
use crate::handoff::service::error_history;
use crate::handoff::service::outbox::outbox;
use crate::ids::ThreadRef;
use crate::runtime::events::{ListTasks, RetryParked, RetryTask};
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

/// The services that have failed at a delivery, each with those deliveries.
async fn failing(ctx: &Ctx) -> Result<Vec<(String, Vec<TaskSummary>)>> {
    let queues = outboxes(&ctx.settings).into_iter().map(async |(name, outbox)| {
        let mut tasks = ctx.call(&outbox, &ListTasks).await?;
        tasks.retain(|task| task.cause.is_some());
        Ok::<_, Error>((name, tasks))
    });
    Ok(try_join_all(queues).await?.into_iter().filter(|(_, tasks)| !tasks.is_empty()).collect())
}

/// For the overview.
pub async fn notices(ctx: &Ctx) -> Result<Markup> {
    let failing = failing(ctx).await?;
    Ok(html! {
        @if !failing.is_empty() {
            div.notices { @for (name, _) in failing { a.notice.bad href=(JOBS) { "Deliveries to " (name) " are held up" } } }
        }
    })
}

/// For the page of jobs.
pub async fn held_up(ctx: &Ctx, csrf: &str) -> Result<Markup> {
    let failing = failing(ctx).await?;
    Ok(html! {
        @for (name, tasks) in &failing {
            @let form = |fields| post_form(JOBS, csrf, html! { (hidden("service", name)) (fields) });
            @let parked = tasks.iter().filter(|task| task.status == TaskStatus::Parked).count();
            section.card {
                h2 { "Deliveries to " (name) }
                (troubled_tasks(&tasks[tasks.len().saturating_sub(MAX_SHOWN)..], &form))
                @if parked > 1 { (form(html! { button { "Retry all " (parked) " that are parked" } })) }
            }
        }
    })
}

/// Retries one of a service's parked deliveries, or without a task all of them.
pub async fn retry(ctx: &Ctx, form: &FormFields) -> Result<String> {
    let found = outboxes(&ctx.settings).into_iter().find(|(name, _)| name == form.get("service"));
    let (_, outbox) = found.ok_or_else(|| Error::NotFound("That service is not set up.".into()))?;
    match form.get("task") {
        "" => ctx.call(&outbox, &RetryParked).await.map(drop)?,
        _ => ctx.call(&outbox, &RetryTask(form.parse("task")?)).await?,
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
