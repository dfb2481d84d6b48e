//! One conversation: its queue, its entry with what a maintainer can do, and its timeline.

use futures::future::{join3, try_join};
use maud::html;

use super::activity::IssueSummary;
use super::form::PageRequest;
use super::layout::{HtmlPage, alert, empty, page_form, section, status_badges};
use super::paths::CONVERSATIONS;
use super::reasons::{IssueLinks, suggested_labels};
use super::scope::find_issue;
use super::{comment, entry, held_up, outcome, timeline};
use crate::error::Result;
use crate::handoff::service::error_history;
use crate::inbox::service::ShowEntry;
use crate::runtime::{Address, Ctx};
use crate::triage::service::runs;

pub async fn page(ctx: &Ctx, request: &PageRequest, issue: &str) -> Result<HtmlPage> {
    let thread = find_issue(ctx, issue).await?;
    // The queue first: whatever it no longer holds is then in the records.
    let held_up = held_up::of_thread(ctx, &thread).await?;
    let stored = try_join(runs(ctx, &thread), outcome::of(ctx, request));
    // Records can be read while GitHub is down.
    let object = Address::thread(&thread);
    let (stored, entry, errors) =
        join3(stored, ctx.call(&object, &ShowEntry), error_history(ctx, &thread)).await;
    let (runs, outcome) = stored?;
    let runs: Vec<_> = runs.into_iter().map(|run| run.record).collect();

    let fields = html! {
        (outcome)
        @for job in &held_up { (job.row(ctx)) }
        @match &entry {
            Ok(entry) => (entry::card(ctx, &thread, entry, None)),
            Err(error) => {
                (alert(error))
                @if let Some(brief) = runs.iter().rev().find_map(|run| run.brief.as_ref()) { (comment::summary(brief, true)) }
            },
        }
    };
    let body = html! {
        @if !runs.is_empty() { p { (status_badges(&IssueSummary::of("", &runs, &[]).statuses)) } }
        (page_form(request, fields))
        @match errors {
            Ok(history) => @if !history.is_empty() { (section("Error logs", history)) },
            Err(error) => (section("Error logs", alert(&error))),
        }
        @if runs.is_empty() {
            (empty("There is no record of this issue. Its webhooks were ignored or never came, or its records have expired."))
        }
        @if let Some(labels) = runs.iter().map(|run| &run.suggestions).rfind(|it| !it.is_empty()) {
            (section("Learned labels", suggested_labels(labels, &IssueLinks::of(ctx, &thread.repo))))
        }
        @for run in runs.iter().rev() { (timeline::turn(run)) }
    };
    Ok(HtmlPage::new(entry.map_or_else(|_| thread.to_string(), |it| it.title), CONVERSATIONS, body))
}
