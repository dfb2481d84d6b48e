//! One conversation: its queue, its entry with what a maintainer can do, and its timeline.

use futures::future::{join, try_join3};
use maud::html;

use super::form::PageRequest;
use super::inbox::{card, outcome};
use super::layout::{HtmlPage, alert, empty, post_form, status_badges};
use super::paths::{self, CONVERSATIONS};
use super::reasons::{self, IssueLinks};
use super::scope::find_repo;
use super::{actions, comment, services, timeline};
use crate::dashboard::activity::ListConversations;
use crate::error::Result;
use crate::ids::ThreadRef;
use crate::inbox::service::ShowEntry;
use crate::runtime::events::ListTasks;
use crate::runtime::{Address, Ctx};
use crate::triage::service::runs;

pub async fn page(ctx: &Ctx, PageRequest { form, csrf, .. }: &PageRequest) -> Result<HtmlPage> {
    let repo = find_repo(ctx, &form.parse("repo")?).await?;
    let thread = ThreadRef { repo, number: form.parse("number")? };
    let (object, repository) = (Address::thread(&thread), Address::repository(&thread.repo));
    let query =
        ListConversations { number: Some(thread.number), limit: 1, ..ListConversations::default() };
    // The queue first: whatever it no longer holds is then in the records.
    let tasks = ctx.call(&object, &ListTasks).await?;
    let stored =
        try_join3(ctx.call(&repository, &query), runs(ctx, &thread), outcome::of(ctx, form));
    // Records can be read while GitHub is down.
    let (stored, entry) = join(stored, ctx.call(&object, &ShowEntry)).await;
    let (mut listed, runs, outcome) = stored?;
    let summary = listed.pop().map(|listed| listed.summary).unwrap_or_default();

    let fields = html! {
        (outcome)
        (actions::troubled_tasks(&tasks, &|button| button))
        @match &entry {
            Ok(entry) => (card::alone(ctx, &thread, entry)),
            Err(error) => {
                (alert(error))
                @if let Some(brief) = runs.iter().rev().find_map(|run| run.record.brief.as_ref()) { (comment::figure("The summary", brief)) }
            },
        }
    };
    let body = html! {
        p { (status_badges(&summary.statuses)) }
        div.entries { (post_form(&paths::conversation(&thread.repo.name, thread.number), csrf, fields)) }
        (services::error_logs(ctx, &thread).await)
        @if runs.is_empty() {
            (empty("There is no record of this issue. Its webhooks were ignored or never came, or its records have expired."))
        }
        (reasons::of_conversation(&runs, &IssueLinks::of(ctx, &thread.repo)))
        ol.timeline reversed {
            @for run in runs.iter().rev() { li id={ "run-" (run.id) } { (timeline::turn(&run.record)) } }
        }
    };
    let title = match entry {
        Ok(entry) => entry.title,
        Err(_) if summary.title.is_empty() => thread.to_string(),
        Err(_) => summary.title,
    };
    Ok(HtmlPage::new(title, CONVERSATIONS, body))
}
