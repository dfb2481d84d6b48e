//! Jobs that have failed, and the buttons that retry them.

use maud::{Markup, html};

use super::form::FormFields;
use super::format::{counted, time};
use super::layout::{Tone, badge};
use super::paths::JOBS;
use super::scope::{Scope, find_repo};
use crate::error::Result;
use crate::ids::ThreadRef;
use crate::runtime::events::{RetryParked, RetryTask};
use crate::runtime::{Address, Ctx, TaskStatus, TaskSummary};

/// What a job does, by the start of its kind. The first that fits counts.
const JOB_NAMES: [(&str, &str); 14] = [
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
    ("", "Housekeeping"),
];

/// Retries all that is parked, or one job: a thread's, or without a number a repository's.
pub async fn on_job(ctx: &Ctx, form: &FormFields) -> Result<String> {
    if form.get("action") == "retry-all" {
        Scope::of(ctx, form).await?.ask(ctx, &RetryParked).await?;
        return Ok(format!("{JOBS}?queued=1"));
    }
    let repo = find_repo(ctx, &form.parse("repo")?).await?;
    let object = match form.get("number") {
        "" => Address::Repository(repo),
        _ => Address::Thread(ThreadRef { repo, number: form.parse("number")? }),
    };
    ctx.call(&object, &RetryTask(form.parse("task")?)).await?;
    Ok(format!("{JOBS}?queued=1"))
}

/// The tasks that have failed or are held up, each with its button. `form` wraps it.
pub fn troubled_tasks(tasks: &[TaskSummary], form: &dyn Fn(Markup) -> Markup) -> Markup {
    html! {
        @for task in tasks {
            @if let Some(cause) = &task.cause {
                @let is_parked = task.status == TaskStatus::Parked;
                div.notice.task.bad[is_parked] {
                    div {
                        p {
                            @if is_parked { (badge(Tone::Bad, "parked")) } @else { (badge(Tone::Busy, "waiting")) }
                            @let name = JOB_NAMES.iter().find(|(kind, _)| task.kind.starts_with(kind));
                            " " strong title=(task.kind) { (name.map_or("", |(_, name)| name)) } ": " (cause)
                        }
                        p.facts {
                            span { "received " (time(task.received_at)) }
                            span { (counted(task.failures.into(), "failure")) }
                            @if let Some(due_at) = task.due_at { span { "next try " (time(due_at)) } }
                        }
                    }
                    @if is_parked || task.failures > 0 {
                        (form(html! { button name="task" value=(task.id) { "Retry" } }))
                    }
                }
            }
        }
    }
}
