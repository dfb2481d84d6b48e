//! One conversation: its queue, its drafts, what an operator can do, and its timeline.

use futures::future::try_join3;
use maud::{Markup, html};

use super::layout::{Page, empty, hidden, post_form, status_badges};
use super::scope::Scope;
use super::visit::Visit;
use super::{CONVERSATIONS, actions, timeline};
use crate::app::activity::{Conversations, Listed, is_draft};
use crate::app::events::ListTasks;
use crate::app::triage::{StoredRun, runs};
use crate::app::{Address, Ctx};
use crate::error::Result;
use crate::ids::{RepoName, ThreadRef};

pub fn path(repo: &RepoName, number: u32) -> String {
    format!("{CONVERSATIONS}/{repo}/{number}")
}

pub async fn page(ctx: &Ctx, visit: &Visit) -> Result<Page> {
    let Visit { form, csrf, .. } = visit;
    // The directory first, so that records can be read while GitHub is down.
    let listed = Scope::of(ctx, form).await?.repos().next().cloned();
    let repo = match listed {
        Some(repo) => repo,
        None => ctx.find_repo(&form.parse("repo")?).await?.0,
    };
    let thread = ThreadRef { repo, number: form.parse("number")? };
    let query = Conversations { number: Some(thread.number), limit: 1, ..Conversations::default() };
    let (listed, runs, tasks) = try_join3(
        ctx.call(&Address::repository(&thread.repo), &query),
        runs(ctx, &thread),
        ctx.call(&Address::thread(&thread), &ListTasks),
    )
    .await?;
    let summary =
        listed.into_iter().next().map(|Listed { summary, .. }| summary).unwrap_or_default();
    let here = path(&thread.repo.name, thread.number);

    let body = html! {
        p.facts { span { (thread) } span { (status_badges(&summary.statuses)) } }
        (actions::queued_notice(form, &here))
        (actions::troubled_tasks(&tasks, &|fields| post_form(&here, csrf, fields)))
        @for (reply, text) in drafts(&runs) { section.card.draft { (post_form(&here, csrf, draft(reply, text))) } }
        @if runs.is_empty() {
            (empty("There is no record of this issue. Its webhooks were ignored or never came, or its records have expired."))
        } @else {
            div.actions {
                (post_form(&here, csrf, html! {
                    button name="action" value="finalize" { "Finalize" }
                    button name="action" value="loop-again" { "Loop again" }
                }))
                span.muted { "Hand over what is known now, or allow one more round of questions." }
            }
            ol.timeline { @for run in &runs { li id={ "run-" (run.id) } { (timeline::turn(&run.record)) } } }
        }
    };
    let title =
        if summary.title.is_empty() { format!("Issue {}", thread.number) } else { summary.title };
    Ok(Page::new(title, CONVERSATIONS, body))
}

/// The latest text of each reply that was never posted.
fn drafts(runs: &[StoredRun]) -> Vec<(u64, &str)> {
    let mut drafts: Vec<(u64, &str)> = Vec::new();
    for record in runs.iter().map(|run| &run.record).filter(|record| is_draft(record)) {
        drafts.retain(|(reply, _)| Some(*reply) != record.reply);
        drafts.extend(record.reply.zip(record.comment.as_deref()));
    }
    drafts
}

fn draft(reply: u64, text: &str) -> Markup {
    html! {
        (hidden("reply", &reply.to_string()))
        label { "What the bot would have said" textarea name="text" rows="10" required { (text) } }
        button.primary name="action" value="post" { "Post to the issue" }
    }
}
