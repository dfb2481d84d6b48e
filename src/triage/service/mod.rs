//! The triage conversation: which webhooks call for a turn on an issue, and what others can ask of
//! it. `crate::triage` makes the decisions.

mod agents;
mod apply;
mod budget;
mod drafts;
mod gather;
mod memory;
mod preview;
mod runs;
mod turn;

pub use self::drafts::post_draft;
pub use self::preview::{Triaged, preview_issue, triage_text};
pub use self::runs::{RecordsChanged, StoredRun, records, runs};
use self::turn::{CedeLabel, TakeTurns};
use crate::error::Result;
use crate::github::issues::Comment;
use crate::github::webhook::Event;
use crate::ids::ThreadRef;
use crate::runtime::{
    Address, CallKind, Ctx, Disposition, Feature, Handler, JobKind, Order, Route,
};
use crate::triage::cause::{MaintainerCommand, Trigger};
use crate::triage::marker;

pub const FEATURE: Feature = Feature {
    routes: &[
        Route::post("/triage", Handler::Scratch(|ctx, it| Box::pin(preview::serve(ctx, it)))),
        Route::post(
            "/triage/critique",
            Handler::Scratch(|ctx, it| Box::pin(preview::serve_critique(ctx, it))),
        ),
        Route::get(
            "/repos/{owner}/{repo}/issues/{number}/runs",
            Handler::Thread(|object, _| Box::pin(runs::serve(object))),
        ),
    ],
    calls: &[
        CallKind::of::<budget::ReserveTokens>(),
        CallKind::of::<budget::SettleTokens>(),
        CallKind::of::<drafts::QueueDraft>(),
        CallKind::of::<preview::PreviewIssue>(),
        CallKind::of::<runs::ListRuns>(),
    ],
    jobs: &[
        JobKind::of::<TakeTurns>(),
        JobKind::of::<CedeLabel>(),
        JobKind::of::<drafts::PostDraft>(),
        JobKind::of::<runs::Expire>(),
    ],
    events: &["issues", "issue_comment"],
    on_event,
    ..Feature::NONE
};

/// Queues `/bot finalize` or `/bot loop-again` on an operator's word.
pub async fn give_order(ctx: &Ctx, thread: &ThreadRef, order: MaintainerCommand) -> Result<()> {
    let trigger = Trigger::Dashboard { order, at: ctx.now() };
    ctx.submit(Order::new(Address::thread(thread), &TakeTurns { trigger })).await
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
            let job = CedeLabel { label: label.name.clone(), by: event.sender.login.clone() };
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
    Disposition::Work(vec![Order::new(to, &TakeTurns { trigger })])
}

fn is_marked(comment: &Comment) -> bool {
    marker::find(&comment.body).is_some()
}
