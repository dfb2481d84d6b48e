//! Makes an issue's ticket exactly once, and keeps it up to date.
//!
//! The attempt is stored before the request. After an unclear one we look for the ticket, wait,
//! look again, and only then ask again.

use std::time::Duration;

use super::clients::Tracker;
use crate::error::{Error, Result, optional};
use crate::handoff::delivered::{TicketAttempt, TicketState, uuid};
use crate::handoff::notice::TicketContent;
use crate::runtime::Ctx;

/// Covers a request that is still under way, and the delay of Jira's search index.
const SETTLE: Duration = Duration::from_secs(100);

/// A ticket that was deleted comes back only if `is_requested`.
pub async fn put(
    ctx: &Ctx,
    tracker: &dyn Tracker,
    state: Option<TicketState>,
    content: &TicketContent,
    is_requested: bool,
    save: impl AsyncFn(Option<TicketState>) -> Result<()>,
) -> Result<()> {
    let made = async |id| {
        save(Some(TicketState::Made { id, fingerprint: content.fingerprint.clone() })).await
    };
    let existing = match &state {
        None => None,
        Some(TicketState::Made { id, .. }) => Some(id.clone()),
        Some(TicketState::Attempted(attempt)) => landed(ctx, tracker, attempt, content).await?,
    };
    if let Some(id) = existing {
        let is_deleted = optional(tracker.update(ctx, &id, content).await)?.is_none();
        if !(is_deleted && is_requested) {
            return made(id).await;
        }
    }

    let now = ctx.now();
    let attempt = match &state {
        Some(TicketState::Attempted(earlier)) => TicketAttempt { last_at: now, ..earlier.clone() },
        _ => TicketAttempt { uuid: uuid(ctx.crypto.random()?), first_at: now, last_at: now },
    };
    save(Some(TicketState::Attempted(attempt.clone()))).await?;
    match tracker.create(ctx, &attempt, content).await {
        Ok(id) => made(id).await,
        Err(unclear @ (Error::Unavailable(_) | Error::Internal(_))) => Err(unclear),
        Err(refusal) => save(state).await.and(Err(refusal)),
    }
}

/// `None` once it is safe to ask again.
async fn landed(
    ctx: &Ctx,
    tracker: &dyn Tracker,
    attempt: &TicketAttempt,
    content: &TicketContent,
) -> Result<Option<String>> {
    let (looked_at, until) = (ctx.now(), attempt.last_at + SETTLE);
    let found = tracker.find(ctx, attempt, content).await?;
    if found.is_none() && looked_at < until {
        let reason = format!("{} may have made a ticket without saying so", tracker.api().name);
        return Err(Error::Wait { until, reason });
    }
    Ok(found)
}
