//! One response job: its progress, the result of each entry, and its problems.

use std::collections::BTreeMap;

use maud::{Markup, html};

use super::format::{count, counted, sentence, time, words};
use super::layout::{Tone, badge};
use super::paths::JOBS;
use crate::ids::ThreadRef;
use crate::responses::outcome::EntryOutcome;
use crate::responses::plan::{DeliveryStatus, ReplyPlace};
use crate::responses::report::Problem;
use crate::responses::service::{JobOutcome, JobReport, JobStatus};

/// Shows `limit` entries and as many problems, and links to the rest.
pub fn render(pull: &ThreadRef, JobReport { state, outcome }: &JobReport, limit: usize) -> Markup {
    let tone = match state.status {
        JobStatus::Queued | JobStatus::Running => Tone::Busy,
        JobStatus::Done => Tone::Good,
        JobStatus::Rejected | JobStatus::Failed => Tone::Bad,
    };
    let (done, total, is_dry_run) =
        (state.progress.done, state.progress.total, state.options.dry_run);
    let mut counts = BTreeMap::<&str, u64>::new();
    for entry in &outcome.entries {
        *counts.entry(result(entry, is_dry_run).1).or_default() += 1;
    }
    let mut entries: Vec<_> = outcome.entries.iter().collect();
    entries.sort_by_key(|entry| entry.status != DeliveryStatus::Failed);
    let problems = problems(outcome);
    let warnings = outcome.report.warnings.len();
    html! {
        li {
            p.facts {
                (badge(tone, &words(&state.status).to_lowercase()))
                @if is_dry_run { (badge(Tone::Plain, "dry run")) }
                (time(state.created_at))
                code { (state.id) }
            }
            p.facts {
                // A write that has failed counts as done, so the figure is not shown as a result.
                @if total > 0 && !state.status.is_over() {
                    progress value=(done) max=(total) aria-label="Writes" {}
                    span { (done) " of " (counted(total as u64, "write")) " tried" }
                }
                @for (what, entries) in counts { span { (count(entries)) " " (what) } }
            }
            @if let Some(waiting) = &state.waiting { p.notice { "Waiting: " (waiting.reason) } }
            @if let Some(failure) = &state.failure { p.notice.bad { (failure.cause) } }
            @for entry in entries.iter().take(limit) { (entry_line(entry, is_dry_run)) }
            @if !problems.is_empty() {
                details {
                    summary { (counted(outcome.report.errors.len() as u64, "error")) ", " (counted(warnings as u64, "warning")) }
                    @for (tone, place, cause) in problems.iter().take(limit) { p { (badge(*tone, place)) " " (sentence(cause)) } }
                }
            }
            @if outcome.entries.len().max(problems.len()) > limit {
                p { a href={ (JOBS) "?pull=" (pull.repo.name) "/" (pull.number) } { "Show the whole job" } }
            }
        }
    }
}

fn result(entry: &EntryOutcome, is_dry_run: bool) -> (Tone, &'static str) {
    match entry.status {
        DeliveryStatus::Failed => (Tone::Bad, "failed"),
        DeliveryStatus::Unchanged => (Tone::Plain, "unchanged"),
        DeliveryStatus::Skipped => (Tone::Plain, "skipped"),
        DeliveryStatus::Superseded => (Tone::Plain, "superseded by a newer post"),
        DeliveryStatus::WouldPost => (Tone::Plain, "would be posted"),
        DeliveryStatus::WouldUpdate => (Tone::Plain, "would be updated"),
        // The jobs that an earlier release stored have none of those four.
        _ if entry.place == ReplyPlace::Table => (Tone::Plain, "skipped"),
        DeliveryStatus::Posted if is_dry_run => (Tone::Plain, "would be posted"),
        DeliveryStatus::Updated if is_dry_run => (Tone::Plain, "would be updated"),
        DeliveryStatus::Posted => (Tone::Good, "posted"),
        DeliveryStatus::Updated => (Tone::Good, "updated"),
    }
}

fn entry_line(entry: &EntryOutcome, is_dry_run: bool) -> Markup {
    let (tone, result) = result(entry, is_dry_run);
    html! {
        p {
            (badge(tone, result)) " "
            @match entry.url.as_ref().filter(|url| url.starts_with("http")) {
                Some(url) => a href=(url) { "Comment " (entry.comment_id) },
                None => { "Comment " (entry.comment_id) }
            }
            " " bdi.muted { (entry.about) }
            @if let Some(cause) = &entry.cause { " " (sentence(cause)) }
        }
    }
}

fn problems(outcome: &JobOutcome) -> Vec<(Tone, String, &str)> {
    let found = [(Tone::Bad, &outcome.report.errors), (Tone::Warn, &outcome.report.warnings)];
    let found = found.into_iter().flat_map(|(tone, problems)| {
        problems.iter().map(move |it| (tone, place(it), &*it.message))
    });
    found.collect()
}

/// The reader does not have the file, so an entry is named by its comment where we know that.
fn place(Problem { pointer, comment_id, .. }: &Problem) -> String {
    match (comment_id, pointer.splitn(4, '/').nth(3)) {
        (Some(id), Some(field)) => format!("comment {id} /{field}"),
        (Some(id), None) => format!("comment {id}"),
        (None, _) if pointer.is_empty() => "the post".into(),
        (None, _) => format!("file {pointer}"),
    }
}
