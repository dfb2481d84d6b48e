//! Response jobs with their progress and outcomes, and repositories' own work when it is held up.

use std::cmp::Reverse;

use futures::future::{try_join, try_join_all};
use maud::{Markup, html};

use super::actions::{self, troubled_tasks};
use super::form::PageRequest;
use super::format::{count, counted, sentence, time, words};
use super::layout::{HtmlPage, Tone, badge, empty, hidden, link_to_github, post_form};
use super::paths::JOBS;
use super::scope::Scope;
use crate::dashboard::activity::ListPulls;
use crate::error::Result;
use crate::ids::{Repo, ThreadRef};
use crate::responses::service::{JobOutcome, JobReport, JobStatus, ListJobs};
use crate::runtime::TaskSummary;
use crate::runtime::events::ListTasks;
use crate::runtime::{Address, Ctx};

const MAX_PULLS: usize = 20;
const JOBS_PER_PULL: usize = 5;
const MAX_PROBLEMS_SHOWN: usize = 50;

pub async fn page(ctx: &Ctx, request: &PageRequest) -> Result<HtmlPage> {
    let scope = Scope::of(ctx, &request.form).await?;
    let (listed, queues) =
        try_join(scope.ask(ctx, &ListPulls { limit: MAX_PULLS }), scope.ask(ctx, &ListTasks))
            .await?;
    let pulls = listed.into_iter().flat_map(|(repo, numbers)| {
        numbers.into_iter().map(|(number, at)| (at, ThreadRef { repo: repo.clone(), number }))
    });
    let mut pulls: Vec<_> = pulls.collect();
    pulls.sort_by_key(|(at, _)| Reverse(*at));
    let sections = pulls.iter().take(MAX_PULLS).map(|(_, pull)| section(ctx, pull, &request.csrf));
    let sections = try_join_all(sections).await?;

    let body = html! {
        p.muted { "What became of each responses.json, on the last " (MAX_PULLS) " pull requests." }
        (scope.filter(html! {}))
        @if actions::follows_action(&request.form) {
            p.notice.good role="status" { "That is queued. " a href=(JOBS) { "Reload" } " to see what came of it." }
        }
        @for (repo, tasks) in queues.iter().filter(|(_, tasks)| tasks.iter().any(|task| task.cause.is_some())) {
            section.card { h2 { "Background work in " (repo.name) } (retries(tasks, repo, "", &request.csrf)) }
        }
        @if sections.is_empty() { (empty("No responses have been posted lately.")) }
        @for section in sections { (section) }
    };
    Ok(HtmlPage::new("Response jobs", JOBS, body))
}

async fn section(ctx: &Ctx, pull: &ThreadRef, csrf: &str) -> Result<Markup> {
    let object = Address::thread(pull);
    let (jobs, tasks) = try_join(
        ctx.call(&object, &ListJobs { limit: JOBS_PER_PULL }),
        ctx.call(&object, &ListTasks),
    )
    .await?;
    Ok(html! {
        section.card {
            h2 { (link_to_github(ctx, pull, "pull")) }
            (retries(&tasks, &pull.repo, &pull.number.to_string(), csrf))
            @if jobs.is_empty() { p.muted { "Its jobs have expired." } }
            ul.items.jobs { @for report in &jobs { (job(report)) } }
        }
    })
}

fn retries(tasks: &[TaskSummary], repo: &Repo, number: &str, csrf: &str) -> Markup {
    troubled_tasks(tasks, &|fields| {
        post_form(
            JOBS,
            csrf,
            html! { (hidden("repo", &repo.name.to_string())) (hidden("number", number)) (fields) },
        )
    })
}

fn job(JobReport { state, outcome }: &JobReport) -> Markup {
    let tone = match state.status {
        JobStatus::Queued | JobStatus::Running => Tone::Busy,
        JobStatus::Done => Tone::Good,
        JobStatus::Rejected | JobStatus::Failed => Tone::Bad,
    };
    let (done, total, counts) = (state.progress.done, state.progress.total, outcome.counts);
    let counts = [
        (counts.posted, "posted"),
        (counts.updated, "updated"),
        (counts.unchanged, "unchanged"),
        (counts.failed, "failed"),
    ];
    html! {
        li {
            p.facts {
                (badge(tone, &words(&state.status).to_lowercase()))
                @if state.options.dry_run { (badge(Tone::Plain, "dry run")) }
                (time(state.created_at))
                code { (state.id) }
            }
            p.facts {
                @if total > 0 {
                    progress value=(done) max=(total) aria-label="Writes" {}
                    span { (done) " of " (counted(total as u64, "write")) }
                }
                @for (entries, what) in counts { @if entries > 0 { span { (count(entries as u64)) " " (what) } } }
            }
            @if let Some(waiting) = &state.waiting { p.notice { "Waiting: " (waiting.reason) } }
            @if let Some(failure) = &state.failure { p.notice.bad { (failure.cause) } }
            (problems(outcome))
        }
    }
}

fn problems(outcome: &JobOutcome) -> Markup {
    let mut problems: Vec<(Tone, String, &str)> = Vec::new();
    for entry in &outcome.entries {
        problems.extend(
            entry
                .cause
                .as_deref()
                .map(|cause| (Tone::Bad, format!("comment {}", entry.comment_id), cause)),
        );
    }
    let table = outcome.table.as_ref().and_then(|table| table.cause.as_deref());
    problems.extend(table.map(|cause| (Tone::Bad, "tracking table".into(), cause)));
    for (tone, kind, found) in [
        (Tone::Bad, "error", &outcome.report.errors),
        (Tone::Warn, "warning", &outcome.report.warnings),
    ] {
        problems.extend(
            found
                .iter()
                .map(|problem| (tone, format!("{kind} {}", problem.pointer), &*problem.message)),
        );
    }
    let warnings = outcome.report.warnings.len();
    let errors = problems.len() - warnings;
    html! {
        @if !problems.is_empty() {
            details {
                summary { (counted(errors as u64, "error")) ", " (counted(warnings as u64, "warning")) }
                @for (tone, place, cause) in problems.iter().take(MAX_PROBLEMS_SHOWN) { p { (badge(*tone, place)) " " (sentence(cause)) } }
                @if problems.len() > MAX_PROBLEMS_SHOWN { p.muted { "The job's own route lists the rest." } }
            }
        }
    }
}
