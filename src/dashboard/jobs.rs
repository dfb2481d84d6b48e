//! All that is parked or held up, and the response jobs of the latest pull requests.

use std::cmp::Reverse;

use futures::future::{try_join, try_join_all, try_join3};
use maud::{Markup, html};

use super::activity::ListPulls;
use super::form::PageRequest;
use super::layout::{HtmlPage, empty, link_to_github, page_form, section};
use super::paths::JOBS;
use super::scope::{Scope, find_issue};
use super::{held_up, job, outcome};
use crate::error::Result;
use crate::ids::ThreadRef;
use crate::responses::service::ListJobs;
use crate::runtime::{Address, Ctx};

const MAX_PULLS: usize = 20;
const JOBS_PER_PULL: usize = 5;
/// A pull request's own page has them all.
const LINES_PER_JOB: usize = 50;

pub async fn page(ctx: &Ctx, request: &PageRequest) -> Result<HtmlPage> {
    if let Some(pull) = request.form.optional::<String>("pull")? {
        let jobs = of_pull(ctx, &find_issue(ctx, &pull).await?, usize::MAX).await?;
        return Ok(HtmlPage::new("Jobs", JOBS, page_form(request, jobs)));
    }
    let scope = Scope::of(ctx, &request.form).await?;
    let newest = ListPulls { limit: MAX_PULLS };
    let (listed, held_up, outcome) =
        try_join3(scope.ask(ctx, &newest), held_up::all(ctx, &scope), outcome::of(ctx, request))
            .await?;
    let pulls = listed.into_iter().flat_map(|(repo, numbers)| {
        numbers.into_iter().map(|(number, at)| (at, ThreadRef { repo: repo.clone(), number }))
    });
    let mut pulls: Vec<_> = pulls.collect();
    pulls.sort_by_key(|(at, _)| Reverse(*at));
    let sections = pulls.iter().take(MAX_PULLS).map(|(_, pull)| of_pull(ctx, pull, LINES_PER_JOB));
    let sections = try_join_all(sections).await?;

    let fields = html! {
        (outcome)
        @if !held_up.is_empty() {
            (section("Held up", html! { @for job in &held_up { (job.row(ctx)) } (held_up::retry_all(&held_up)) }))
        }
        @if sections.is_empty() { (empty("No responses have been posted lately.")) }
        @for section in sections { (section) }
    };
    let body = html! {
        p.muted { "What is held up, and what became of each responses.json on the last " (MAX_PULLS) " pull requests." }
        (scope.filter(html! {}))
        (page_form(request, fields))
    };
    Ok(HtmlPage::new("Jobs", JOBS, body))
}

async fn of_pull(ctx: &Ctx, pull: &ThreadRef, lines: usize) -> Result<Markup> {
    let (object, newest) = (Address::thread(pull), ListJobs { limit: JOBS_PER_PULL });
    let (jobs, held_up) =
        try_join(ctx.call(&object, &newest), held_up::of_thread(ctx, pull)).await?;
    let body = html! {
        @for job in held_up.iter().filter(|job| !job.is_parked()) { (job.row(ctx)) }
        @if jobs.is_empty() { p.muted { "Its jobs have expired." } }
        ul.items { @for report in &jobs { (job::render(pull, report, lines)) } }
    };
    Ok(section(link_to_github(ctx, pull, "pull"), body))
}
