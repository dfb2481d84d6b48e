//! The triage conversation: which webhooks call for a turn on an issue, and what others can ask of
//! it. `crate::triage` makes the decisions.

mod agent_runs;
mod agents;
mod apply;
mod archive;
mod basis;
mod budget;
mod closing;
mod drafts;
mod gather;
mod in_flight;
mod jobs;
mod memory;
mod preview;
mod quotes;
mod read;
mod runs;
mod timer;
mod trial;
mod trust;
mod turn;
mod unlabeled;

use std::time::Duration;

pub use self::archive::is_confidential;
pub use self::drafts::{current_draft, dismiss, note_press, post_draft, reword_draft};
pub use self::gather::is_maintainer;
use self::jobs::{Expire, TakeTurns};
pub use self::preview::{Triaged, preview_issue, triage_report, triage_text};
pub use self::runs::{EXPIRY_DELAY, RecordsChanged, StoredRun, last_run_id, records, runs};
pub use self::trial::try_model;
pub use self::trust::receptions;
use self::unlabeled::NoteUnlabeled;
use crate::error::Result;
use crate::github::issues::{Comment, Issue};
use crate::github::webhook::{Change, Event};
use crate::ids::ThreadRef;
use crate::runtime::{
    Address, CallKind, Ctx, Disposition, Feature, Handler, JobKind, ListenerKind, Order, Route,
};
use crate::triage::event::{MaintainerCommand, Trigger};
use crate::triage::marker;

/// A form's labels and type are announced this soon after its issue, whose first turn sees them.
const WITH_OPENING: Duration = Duration::from_secs(2);
/// A smaller edit mends a slip, and answers nothing.
const MIN_ADDED_BYTES: usize = 12;

pub const FEATURE: Feature = Feature {
    routes: &[
        Route::post("/triage", Handler::Scratch(|ctx, it| Box::pin(preview::serve(ctx, it))))
            .body_limit(preview::MAX_REQUEST_BYTES),
        Route::post(
            "/triage/critique",
            Handler::Scratch(|ctx, it| Box::pin(trial::serve_critique(ctx, it))),
        ),
        Route::get(
            "/repos/{owner}/{repo}/issues/{number}/runs",
            Handler::Thread(|object, _| Box::pin(runs::serve(object))),
        ),
    ],
    calls: &[
        CallKind::of::<archive::Archive>(),
        CallKind::of::<budget::ReserveTokens>(),
        CallKind::of::<budget::SettleTokens>(),
        CallKind::of::<drafts::RewordDraft>(),
        CallKind::of::<preview::PreviewIssue>(),
        CallKind::of::<runs::ListRuns>(),
        CallKind::of::<trust::NoteReception>(),
    ],
    jobs: &[
        JobKind::of::<TakeTurns>(),
        JobKind::of::<NoteUnlabeled>(),
        JobKind::of::<drafts::PostDraft>(),
        JobKind::of::<Expire>(),
        JobKind::of::<quotes::WithdrawQuote>(),
    ],
    listeners: &[ListenerKind::of::<quotes::WithdrawQuote>()],
    events: &["issues", "issue_comment"],
    on_event,
    on_purge: Some(|object| Box::pin(archive::forget(object))),
    ..Feature::NONE
};

/// Queues a command on an operator's word.
pub async fn give_command(ctx: &Ctx, thread: &ThreadRef, command: MaintainerCommand) -> Result<()> {
    let trigger = Trigger::Dashboard { command, at: ctx.now() };
    ctx.submit(Order::new(Address::thread(thread), &TakeTurns::from(trigger))).await
}

fn on_event(event: &Event) -> Disposition {
    let (Some(thread), Some(issue)) = (event.thread(), &event.issue) else {
        return Disposition::Pass;
    };
    if issue.is_pull_request() {
        return Disposition::Pass;
    }
    if issue.user.is_bot() && !marker::is_filed(&issue.body) {
        return Disposition::Ignore("A bot opened the issue.");
    }
    let to = Address::Thread(thread);
    let changes = &event.changes;
    let trigger = match (&event.comment, event.action.as_str()) {
        (None, "opened") if changes.old_issue.is_some() => {
            return Disposition::Ignore("The issue was transferred here, and is not new.");
        }
        (None, "opened") => Trigger::Opened,
        (None, "closed") => Trigger::Closed,
        (None, "labeled" | "typed")
            if !event.sender.is_bot() && !is_part_of_opening(event, issue) =>
        {
            let label = event.label.as_ref().map(|label| &label.name);
            let name = label.or(issue.issue_type.as_ref().map(|issue_type| &issue_type.name));
            let Some(name) = name else { return Disposition::Pass };
            Trigger::Labeled(name.clone())
        }
        (None, "reopened") => Trigger::Reopened,
        (None, "edited")
            if changes.title.is_none()
                && changes.body.as_ref().is_some_and(|old| old.from == issue.body) =>
        {
            return Disposition::Ignore("The edit changes nothing.");
        }
        (None, "edited") => Trigger::Edited,
        (None, "unlabeled") if !event.sender.is_bot() => {
            let Some(label) = &event.label else { return Disposition::Pass };
            let job = NoteUnlabeled { label: label.name.clone(), by: event.sender.login.clone() };
            return Disposition::Work(vec![Order::new(to, &job)]);
        }
        (Some(comment), "deleted") if is_marked(comment) => {
            Trigger::ReplyDeleted { comment: comment.id, author: comment.user.login.clone() }
        }
        (Some(comment), _) if comment.user.is_bot() => {
            return Disposition::Ignore("A bot wrote the comment.");
        }
        (Some(comment), "created") => Trigger::Commented(comment.id),
        (Some(comment), "edited" | "deleted") => Trigger::CommentChanged(comment.id),
        _ => return Disposition::Pass,
    };
    let labels_then = may_answer(event, issue).then(|| issue.label_names());
    Disposition::Work(vec![Order::new(to, &TakeTurns { trigger, labels_then })])
}

/// Whether the author has written something new.
fn may_answer(event: &Event, issue: &Issue) -> bool {
    let has_added = |old: &Change| issue.body.len() >= old.from.len() + MIN_ADDED_BYTES;
    event.sender.login == issue.user.login
        && match event.comment {
            Some(_) => event.action == "created",
            None => event.changes.body.as_ref().is_some_and(has_added),
        }
}

fn is_part_of_opening(event: &Event, issue: &Issue) -> bool {
    event.sender.login == issue.user.login
        && issue.updated_at.since(issue.created_at) <= WITH_OPENING
}

fn is_marked(comment: &Comment) -> bool {
    marker::find(&comment.body).is_some()
}
