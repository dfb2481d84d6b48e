//! The jobs that have failed or wait, wherever their queue is, and the buttons that retry them.

use futures::future::try_join_all;
use maud::{Markup, html};

use super::form::Button;
use super::format::{counted, time};
use super::layout::{Tone, badge, link_to_github};
use super::scope::Scope;
use crate::error::{Error, Result};
use crate::handoff::service::ListFailed;
use crate::handoff::service::clients::{service_of, targets};
use crate::handoff::service::outbox::outbox;
use crate::ids::ThreadRef;
use crate::runtime::events::{ListEvents, ListTasks};
use crate::runtime::{Address, Ctx, TaskStatus, TaskSummary};
use crate::support::service as support;

/// A service that is down fails every delivery in the same way.
const MAX_OF_A_SERVICE: usize = 5;

/// What a job does, by the start of its kind. The first that fits counts.
const JOB_NAMES: [(&str, &str); 13] = [
    ("triage.post_draft", "Posting a draft"),
    ("triage.", "Triage"),
    ("dashboard.", "Adding labels"),
    ("inbox.", "Looking through older issues"),
    ("activity.", "Updating the dashboard"),
    ("research.", "Reading the repository's issues and files"),
    ("learning.", "Learning the labels"),
    ("profile.", "Reading the configuration"),
    ("prompt.", "Posting the review prompt"),
    ("responses.", "Posting responses"),
    ("handoff.digest", "The weekly digest"),
    ("handoff.", "A notification or a ticket"),
    ("support.", "A talk in a support chat"),
];

pub struct HeldUp {
    /// The chat or the tracker that it is for.
    pub service: Option<String>,
    issue: Option<ThreadRef>,
    queue: Address,
    task: TaskSummary,
    /// A service's jobs for one issue make one message, so they are retried together.
    ids: Vec<String>,
}

/// Of the repositories and their threads, and then of each service.
pub async fn all(ctx: &Ctx, scope: &Scope) -> Result<Vec<HeldUp>> {
    let mut all = Vec::new();
    for (repo, events) in scope.ask(ctx, &ListEvents).await? {
        for event in events {
            let issue = event.number.map(|number| ThreadRef { repo: repo.clone(), number });
            let queue = issue.as_ref().map_or_else(|| Address::repository(repo), Address::thread);
            all.extend(HeldUp::new(event.task, queue, issue));
        }
    }
    let notified = targets(&ctx.settings).into_iter();
    let notified = notified.map(|to| (service_of(to).api().name.to_owned(), outbox(to)));
    let platforms = support::platforms(&ctx.settings).into_iter();
    let services =
        notified.chain(platforms.map(|it| (format!("{it} support"), support::outbox(it))));
    let deliveries = services.map(async |(name, queue)| {
        let mut rows: Vec<HeldUp> = Vec::new();
        for (task, issue) in ctx.call(&queue, &ListFailed).await? {
            match rows.iter_mut().find(|row| issue.is_some() && row.issue == issue) {
                Some(row) => row.ids.push(task.id),
                None => rows.extend(HeldUp::new(task, queue.clone(), issue)),
            }
        }
        rows.iter_mut().for_each(|row| row.service = Some(name.clone()));
        Ok::<_, Error>(rows.split_off(rows.len().saturating_sub(MAX_OF_A_SERVICE)))
    });
    all.extend(try_join_all(deliveries).await?.into_iter().flatten());
    Ok(all)
}

/// For a place that names the issue or the pull request already.
pub async fn of_thread(ctx: &Ctx, thread: &ThreadRef) -> Result<Vec<HeldUp>> {
    let tasks = ctx.call(&Address::thread(thread), &ListTasks).await?.into_iter();
    Ok(tasks.filter_map(|task| HeldUp::new(task, Address::thread(thread), None)).collect())
}

pub fn retry_all(all: &[HeldUp]) -> Markup {
    // A repository's object retries its threads' jobs too.
    let queue =
        |it: &HeldUp| it.queue.as_repo().map_or_else(|_| it.queue.clone(), Address::repository);
    let mut queues: Vec<_> = all.iter().filter(|it| it.is_parked()).map(queue).collect();
    queues.dedup();
    html! { @if !queues.is_empty() { (Button::RetryParked(queues).named("Retry all")) } }
}

impl HeldUp {
    fn new(task: TaskSummary, queue: Address, issue: Option<ThreadRef>) -> Option<Self> {
        let ids = vec![task.id.clone()];
        task.cause.is_some().then_some(Self { service: None, issue, queue, task, ids })
    }

    pub fn is_parked(&self) -> bool {
        self.task.status == TaskStatus::Parked
    }

    pub fn row(&self, ctx: &Ctx) -> Markup {
        let Self { service, issue, queue, task, ids } = self;
        let name = JOB_NAMES.iter().find(|(kind, _)| task.kind.starts_with(kind));
        html! {
            div.notice.row.bad[self.is_parked()] {
                div {
                    p {
                        @if self.is_parked() { (badge(Tone::Bad, "parked")) } @else { (badge(Tone::Busy, "waiting")) }
                        @if let Some(service) = service { " Deliveries to " (service) "." }
                        " " strong title=(task.kind) { (name.map_or("Housekeeping", |(_, name)| name)) } ": " (task.cause.as_deref().unwrap_or_default())
                    }
                    p.facts {
                        @if let Some(issue) = issue { (link_to_github(ctx, issue, "issues")) }
                        @if let Address::Repository(repo) = queue { span { (repo.name) } }
                        span { "received " (time(task.received_at)) }
                        span { (counted(task.failures.into(), "failure")) }
                        @if let Some(due_at) = task.due_at { span { "next try " (time(due_at)) } }
                    }
                }
                @if self.is_parked() || task.failures > 0 { (Button::Retry(queue.clone(), ids.clone()).named("Retry")) }
            }
        }
    }
}
