//! Makes an issue's ticket exactly once, and keeps it up to date.
//!
//! The attempt is stored before the request. After an unclear one we look for the ticket, wait,
//! look again, and only then ask again.

use std::time::Duration;

use sha2::{Digest, Sha256};

use super::clients::Tracker;
use crate::error::{Error, Result, optional};
use crate::handoff::delivered::{TicketAttempt, TicketState, uuid};
use crate::handoff::notice::TicketContent;
use crate::ids::ThreadRef;
use crate::runtime::Ctx;
use crate::time::Timestamp;

/// Covers a request that is still under way, and the delay of Jira's search index.
const SETTLE: Duration = Duration::from_secs(100);

/// The attempt that made an issue's first ticket, if there was one. Its UUID follows from the
/// issue, so the ticket is found again even after our storage is lost.
pub fn first_attempt(
    ctx: &Ctx,
    tracker: &dyn Tracker,
    thread: &ThreadRef,
    opened_at: Timestamp,
) -> TicketAttempt {
    let project = ctx.settings.get(tracker.project_setting()).unwrap_or_default();
    let hash = Sha256::digest(format!("{project} {} {}", thread.repo.id, thread.number));
    let uuid = uuid(std::array::from_fn(|index| hash[index]));
    TicketAttempt { uuid, first_at: opened_at, last_at: opened_at }
}

pub struct Ticket<'a> {
    pub tracker: &'a dyn Tracker,
    pub content: &'a TicketContent,
    pub first: TicketAttempt,
    /// A ticket that was deleted comes back only on request.
    pub is_requested: bool,
}

impl Ticket<'_> {
    pub async fn put(
        &self,
        ctx: &Ctx,
        state: Option<TicketState>,
        save: impl AsyncFn(Option<TicketState>) -> Result<()>,
    ) -> Result<()> {
        let Self { tracker, content, .. } = self;
        let made = async |id| {
            save(Some(TicketState::Made { id, fingerprint: content.fingerprint.clone() })).await
        };
        let existing = self.existing(ctx, state.as_ref()).await?;
        if let Some(id) = &existing {
            let is_deleted = optional(tracker.update(ctx, id, content).await)?.is_none();
            if !(is_deleted && self.is_requested) {
                return made(id.clone()).await;
            }
        }

        let now = ctx.now();
        let (uuid, first_at) = match &state {
            // The deleted ticket may keep its id.
            _ if existing.is_some() => (uuid(ctx.crypto.random()?), now),
            Some(TicketState::Attempted(earlier)) => (earlier.uuid.clone(), earlier.first_at),
            _ => (self.first.uuid.clone(), now),
        };
        let attempt = TicketAttempt { uuid, first_at, last_at: now };
        save(Some(TicketState::Attempted(attempt.clone()))).await?;
        match tracker.create(ctx, &attempt, content).await {
            Ok(id) => made(id).await,
            Err(unclear @ (Error::Unavailable(_) | Error::Internal(_))) => Err(unclear),
            Err(refusal) => save(state).await.and(Err(refusal)),
        }
    }

    /// The ticket's id, or `None` once it is safe to ask for one.
    async fn existing(&self, ctx: &Ctx, state: Option<&TicketState>) -> Result<Option<String>> {
        let attempt = match state {
            Some(TicketState::Made { id, .. }) => return Ok(Some(id.clone())),
            Some(TicketState::Attempted(attempt)) => attempt,
            None => {
                return match self.tracker.find(ctx, &self.first, self.content).await {
                    // An old issue in a busy project of Asana's.
                    Err(Error::TooLarge(_)) => Ok(None),
                    found => found,
                };
            }
        };
        let (looked_at, until) = (ctx.now(), attempt.last_at + SETTLE);
        let found = self.tracker.find(ctx, attempt, self.content).await?;
        if found.is_none() && looked_at < until {
            let name = self.tracker.api().name;
            let reason = format!("{name} may have made a ticket without saying so");
            return Err(Error::Wait { until, reason });
        }
        Ok(found)
    }
}
