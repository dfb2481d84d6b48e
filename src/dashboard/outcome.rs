//! Says what came of the last press, from the records that it has left.

use maud::{Markup, html};

use super::form::PageRequest;
use super::format::sentence;
use super::paths;
use super::scope::find_issue;
use crate::error::Result;
use crate::runtime::events::ListTasks;
use crate::runtime::{Address, Ctx};
use crate::triage::record::{Outcome, RunRecord};
use crate::triage::service::runs;

/// Empty unless a press has led to the page.
pub async fn of(ctx: &Ctx, request: &PageRequest) -> Result<Markup> {
    let (thread, after): (_, u64) = match request.form.get("done") {
        "" => return Ok(html! {}),
        "queued" => {
            return Ok(html! {
                p #outcome.notice.good role="status" { "That is queued. " a href=(request.here()) { "Reload" } " to see what came of it." }
            });
        }
        issue => (find_issue(ctx, issue).await?, request.form.parse("after")?),
    };
    // The queue first: whatever it no longer holds is then in the records.
    let tasks = ctx.call(&Address::thread(&thread), &ListTasks).await?;
    let mut runs = runs(ctx, &thread).await?;
    runs.retain(|run| run.id.parse().is_ok_and(|id: u64| id > after) && run.record.is_press());
    let writes: Vec<_> = runs.iter().flat_map(|run| writes(&run.record)).collect();
    let held_up = tasks.iter().find_map(|task| task.cause.as_ref());
    let notes: Vec<_> = runs.iter().flat_map(|run| &run.record.notes).collect();
    Ok(html! {
        div #outcome.notice.good[!writes.is_empty()].warn[held_up.is_some()] role="status" tabindex="-1" autofocus {
            a href=(paths::conversation(&thread)) { (thread) } ": "
            @match runs.last() {
                _ if !writes.is_empty() => (sentence(&format!("{}.", writes.join("; ")))),
                Some(run) => { "nothing was written to GitHub. " (sentence(&run.record.reason)) },
                None => "nothing is written yet. It is queued.",
            }
            @for note in notes { " " (sentence(note)) }
            @if let Some(cause) = held_up && !runs.iter().any(|run| run.record.reason.contains(cause)) { " Held up: " (cause) }
        }
    })
}

fn writes(run: &RunRecord) -> Vec<String> {
    let mut writes = Vec::new();
    match run.outcome {
        Outcome::Sent => writes.push("posted the reply".into()),
        Outcome::Updated if run.comment_id.is_some() => writes.push("edited a comment".into()),
        _ if run.comment_id.is_some() => writes.push("posted a comment".into()),
        _ => {}
    }
    if run.has_marked() {
        writes.extend((run.outcome == Outcome::Closed).then(|| "closed the issue".into()));
        writes.extend(run.labels_added.iter().map(|label| format!("added `{label}`")));
        writes.extend(run.labels_removed.iter().map(|label| format!("removed `{label}`")));
    }
    writes
}
