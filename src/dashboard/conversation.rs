//! One conversation: its queue, its drafts, what an operator can do, and its timeline.

use futures::future::try_join3;
use maud::html;

use super::form::PageRequest;
use super::layout::{HtmlPage, empty, link_to_github, post_form, status_badges};
use super::paths::{self, CONVERSATIONS};
use super::reasons::{self, IssueLinks};
use super::scope::Scope;
use super::{actions, drafts, services, timeline};
use crate::dashboard::activity::{ListConversations, ListedIssue};
use crate::error::Result;
use crate::ids::ThreadRef;
use crate::runtime::events::ListTasks;
use crate::runtime::{Address, Ctx};
use crate::triage::service::{open_drafts, runs};

pub async fn page(ctx: &Ctx, request: &PageRequest) -> Result<HtmlPage> {
    let PageRequest { form, csrf } = request;
    // The directory first, so that records can be read while GitHub is down.
    let listed = Scope::of(ctx, form).await?.repos().next().cloned();
    let repo = match listed {
        Some(repo) => repo,
        None => ctx.find_repo(&form.parse("repo")?).await?.0,
    };
    let thread = ThreadRef { repo, number: form.parse("number")? };
    let query =
        ListConversations { number: Some(thread.number), limit: 1, ..ListConversations::default() };
    // The queue first: whatever it no longer holds is then in the records.
    let tasks = ctx.call(&Address::thread(&thread), &ListTasks).await?;
    let repository = Address::repository(&thread.repo);
    let (listed, runs, open) =
        try_join3(ctx.call(&repository, &query), runs(ctx, &thread), open_drafts(ctx, &thread))
            .await?;
    let summary =
        listed.into_iter().next().map(|ListedIssue { summary, .. }| summary).unwrap_or_default();
    let here = paths::conversation(&thread.repo.name, thread.number);
    let is_busy = actions::follows_action(form)
        && tasks.iter().any(|task| actions::is_under_way(task, ctx.now()));

    let body = html! {
        p.facts {
            (link_to_github(ctx, &thread, "issues"))
            span { (status_badges(&summary.statuses)) }
        }
        @if is_busy {
            p.notice.busy role="status" { "Working on it. This page reloads until it is done." }
        }
        (actions::troubled_tasks(&tasks, &|fields| post_form(&here, csrf, fields)))
        @if !is_busy { (services::error_logs(ctx, &thread).await) }
        // A reload would throw away what is typed meanwhile.
        @if !is_busy { (drafts::forms(&open, &|fields| post_form(&here, csrf, fields))) }
        @if runs.is_empty() {
            (empty("There is no record of this issue. Its webhooks were ignored or never came, or its records have expired."))
        } @else {
            div.actions {
                (post_form(&here, csrf, html! {
                    button name="action" value="finalize" title="Hand over what is known now" { "Finalize" }
                    button name="action" value="loop-again" title="Allow one more round of questions" { "Loop again" }
                }))
            }
            (reasons::of_conversation(&runs, &IssueLinks::of(ctx, &thread.repo)))
            ol.timeline reversed {
                @for run in runs.iter().rev() { li id={ "run-" (run.id) } { (timeline::turn(&run.record)) } }
            }
        }
    };
    let title =
        if summary.title.is_empty() { format!("Issue {}", thread.number) } else { summary.title };
    Ok(HtmlPage { reloads: is_busy, ..HtmlPage::new(title, CONVERSATIONS, body) })
}
