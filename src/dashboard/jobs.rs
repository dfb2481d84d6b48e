//! All that is parked or held up, and the response jobs of the latest pull requests.

use std::cmp::Reverse;

use futures::future::{try_join, try_join_all};
use maud::{Markup, html};

use super::actions::troubled_tasks;
use super::activity::ListPulls;
use super::form::PageRequest;
use super::job;
use super::layout::{HtmlPage, empty, hidden, link_to_github, post_form};
use super::paths::JOBS;
use super::scope::Scope;
use super::services;
use crate::error::{Error, Result};
use crate::ids::{Repo, ThreadRef};
use crate::responses::service::ListJobs;
use crate::runtime::events::{ListEvents, ListTasks, QueuedEvent};
use crate::runtime::{Address, Ctx, TaskStatus};

const MAX_PULLS: usize = 20;
const JOBS_PER_PULL: usize = 5;
/// A job's own page has them all.
const LINES_PER_JOB: usize = 50;

pub async fn page(ctx: &Ctx, request: &PageRequest) -> Result<HtmlPage> {
    let scope = Scope::of(ctx, &request.form).await?;
    if !request.form.get("job").is_empty() {
        return one_job(ctx, &scope, request).await;
    }
    let (listed, queues) =
        try_join(scope.ask(ctx, &ListPulls { limit: MAX_PULLS }), scope.ask(ctx, &ListEvents))
            .await?;
    let pulls = listed.into_iter().flat_map(|(repo, numbers)| {
        numbers.into_iter().map(|(number, at)| (at, ThreadRef { repo: repo.clone(), number }))
    });
    let mut pulls: Vec<_> = pulls.collect();
    pulls.sort_by_key(|(at, _)| Reverse(*at));
    let sections = pulls.iter().take(MAX_PULLS).map(|(_, pull)| section(ctx, pull, &request.csrf));
    let sections = try_join_all(sections).await?;

    let body = html! {
        p.muted { "What is held up, and what became of each responses.json on the last " (MAX_PULLS) " pull requests." }
        (scope.filter(html! {}))
        @if !request.form.get("queued").is_empty() {
            p.notice.good role="status" { "That is queued. " a href=(JOBS) { "Reload" } " to see what came of it." }
        }
        (held_up(ctx, &queues, request))
        (services::held_up(ctx, &request.csrf).await?)
        @if sections.is_empty() { (empty("No responses have been posted lately.")) }
        @for section in sections { (section) }
    };
    Ok(HtmlPage::new("Jobs", JOBS, body))
}

fn held_up(ctx: &Ctx, queues: &[(&Repo, Vec<QueuedEvent>)], request: &PageRequest) -> Markup {
    let events = queues.iter().flat_map(|(repo, events)| events.iter().map(move |it| (*repo, it)));
    let troubled: Vec<_> = events.filter(|(_, event)| event.task.cause.is_some()).collect();
    let form = |repo: &str, fields| {
        post_form(JOBS, &request.csrf, html! { (hidden("repo", repo)) (fields) })
    };
    html! {
        @if !troubled.is_empty() {
            section.card {
                h2 { "Held up" }
                @if troubled.iter().any(|(_, event)| event.task.status == TaskStatus::Parked) {
                    (form(request.form.get("repo"), html! { button name="action" value="retry-all" { "Retry all" } }))
                }
                @for (repo, QueuedEvent { number, task }) in troubled {
                    h3 {
                        @match *number {
                            Some(number) => (link_to_github(ctx, &ThreadRef { repo: repo.clone(), number }, "issues")),
                            None => { "Background work in " (repo.name) }
                        }
                    }
                    @let number = number.map(|it| it.to_string()).unwrap_or_default();
                    (troubled_tasks(std::slice::from_ref(task), &|fields| form(&repo.name.to_string(), html! { (hidden("number", &number)) (fields) })))
                }
            }
        }
    }
}

async fn section(ctx: &Ctx, pull: &ThreadRef, csrf: &str) -> Result<Markup> {
    let object = Address::thread(pull);
    let newest = ListJobs { limit: JOBS_PER_PULL };
    let (jobs, mut tasks) =
        try_join(ctx.call(&object, &newest), ctx.call(&object, &ListTasks)).await?;
    tasks.retain(|task| task.status != TaskStatus::Parked);
    Ok(html! {
        section.card {
            h2 { (link_to_github(ctx, pull, "pull")) }
            (troubled_tasks(&tasks, &|button| post_form(JOBS, csrf, html! {
                (hidden("repo", &pull.repo.name.to_string())) (hidden("number", &pull.number.to_string())) (button)
            })))
            @if jobs.is_empty() { p.muted { "Its jobs have expired." } }
            ul.items.jobs { @for report in &jobs { (job::render(pull, report, LINES_PER_JOB)) } }
        }
    })
}

async fn one_job(
    ctx: &Ctx,
    scope: &Scope,
    PageRequest { form, .. }: &PageRequest,
) -> Result<HtmlPage> {
    let gone = || Error::NotFound("That job is not among its pull request's newest.".into());
    let repo = scope.repos.first().ok_or_else(gone)?.clone();
    let pull = ThreadRef { repo, number: form.parse("number")? };
    let jobs = ctx.call(&Address::thread(&pull), &ListJobs { limit: JOBS_PER_PULL }).await?;
    let report = jobs.iter().find(|job| job.state.id == form.get("job")).ok_or_else(gone)?;
    let body = html! {
        section.card {
            h2 { (link_to_github(ctx, &pull, "pull")) }
            ul.items.jobs { (job::render(&pull, report, usize::MAX)) }
        }
    };
    Ok(HtmlPage::new("Job", JOBS, body))
}
