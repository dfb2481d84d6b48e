//! The buttons. Each queues work in the object that owns it, and gives the page to go on to.

use std::time::Duration;

use maud::{Markup, html};

use super::form::FormFields;
use super::format::{counted, time};
use super::layout::{Tone, badge, hidden};
use super::paths::{self, JOBS};
use super::scope::Scope;
use crate::error::{Error, Result};
use crate::ids::ThreadRef;
use crate::runtime::events::{RetryParked, RetryTask};
use crate::runtime::{Address, Ctx};
use crate::runtime::{TaskStatus, TaskSummary};
use crate::time::Timestamp;
use crate::triage::event::MaintainerCommand;
use crate::triage::service::{discard_draft, give_command, post_draft};

/// Covers the pacing of writes.
const WORTH_A_WAIT: Duration = Duration::from_secs(10);

pub async fn on_conversation(ctx: &Ctx, form: &FormFields) -> Result<String> {
    let (repo, _) = ctx.find_repo(&form.parse("repo")?).await?;
    let thread = ThreadRef { repo, number: form.parse("number")? };
    match form.get("action") {
        "finalize" => give_command(ctx, &thread, MaintainerCommand::Finalize).await?,
        "loop-again" => give_command(ctx, &thread, MaintainerCommand::LoopAgain).await?,
        "post" => post_draft(ctx, &thread, form.parse("reply")?, form.get("text")).await?,
        "discard" => discard_draft(ctx, &thread, form.parse("reply")?).await?,
        "retry" => ctx.call(&Address::thread(&thread), &RetryTask(form.parse("task")?)).await?,
        _ => {
            return Err(Error::Invalid(
                "The action is one of: finalize, loop-again, post, discard, retry.".into(),
            ));
        }
    }
    Ok(format!("{}?queued=1", paths::conversation(&thread.repo.name, thread.number)))
}

/// Retries all that is parked, or one job: a thread's, or without a number a repository's.
pub async fn on_job(ctx: &Ctx, form: &FormFields) -> Result<String> {
    if form.get("action") == "retry-all" {
        Scope::of(ctx, form).await?.ask(ctx, &RetryParked).await?;
        return Ok(format!("{JOBS}?queued=1"));
    }
    let (repo, _) = ctx.find_repo(&form.parse("repo")?).await?;
    let object = match form.get("number") {
        "" => Address::Repository(repo),
        _ => Address::Thread(ThreadRef { repo, number: form.parse("number")? }),
    };
    ctx.call(&object, &RetryTask(form.parse("task")?)).await?;
    Ok(format!("{JOBS}?queued=1"))
}

/// Whether a button has led to this page.
pub fn follows_action(form: &FormFields) -> bool {
    !form.get("queued").is_empty()
}

/// Whether a task is on its first try or about to begin it, so that its outcome is worth a wait.
pub fn is_under_way(task: &TaskSummary, now: Timestamp) -> bool {
    task.failures == 0 && task.due_at.is_some_and(|due_at| due_at <= now + WORTH_A_WAIT)
}

/// The tasks that have failed or are held up, with a button for the parked ones. `form` wraps it.
pub fn troubled_tasks(tasks: &[TaskSummary], form: &dyn Fn(Markup) -> Markup) -> Markup {
    html! {
        @for task in tasks {
            @if let Some(cause) = &task.cause {
                @let is_parked = task.status == TaskStatus::Parked;
                div.notice.task.bad[is_parked] {
                    div {
                        p {
                            @if is_parked { (badge(Tone::Bad, "parked")) } @else { (badge(Tone::Busy, "waiting")) }
                            " " code { (task.kind) } " " (cause)
                        }
                        p.facts {
                            span { "received " (time(task.received_at)) }
                            span { (counted(task.failures.into(), "failure")) }
                            @if let Some(due_at) = task.due_at { span { "next try " (time(due_at)) } }
                        }
                    }
                    @if is_parked {
                        (form(html! { (hidden("task", &task.id)) button name="action" value="retry" { "Retry" } }))
                    }
                }
            }
        }
    }
}
