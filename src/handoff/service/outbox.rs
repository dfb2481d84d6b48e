//! What the jobs of a service's object share: its address, its pace, and the repository's rules.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::clients::{Chat, Service};
use crate::error::{Error, Result, optional};
use crate::handoff::support_chats::ChatMap;
use crate::ids::Repo;
use crate::repository::config::{Config, Mode, NotifyRule, NotifyTarget};
use crate::repository::service as profile;
use crate::runtime::{Address, Ctx, Object, Schema, Task};
use crate::time::Timestamp;

/// An outbox sends one thing at a time, and a repository's in order.
pub const LANE: &str = "handoff.outbox";

/// Each try whose answer is lost may be a copy in the chat.
const MAX_UNCLEAR_TRIES: u32 = 3;
const BEFORE_LAST_TRY: Duration = Duration::from_mins(10);

const SCHEMA: Schema = Schema {
    name: "handoff.outbox",
    migrations: &["CREATE TABLE handoff_pace (id INTEGER PRIMARY KEY, next_at INTEGER NOT NULL)"],
};

/// The object that sends to `target`.
pub fn outbox(target: NotifyTarget) -> Address {
    Address::Service(target.to_string())
}

/// When the outbox may send again, if that is not yet.
pub fn paused_until(object: &Object) -> Result<Option<Timestamp>> {
    let sql = "SELECT next_at FROM handoff_pace WHERE next_at > ?";
    object.db(&SCHEMA)?.value(sql, &[&object.ctx.now()])
}

pub fn pause(object: &Object, duration: Duration) -> Result<()> {
    let until = object.ctx.now() + duration;
    object.db(&SCHEMA)?.execute("REPLACE INTO handoff_pace VALUES (1, ?)", &[&until])
}

/// The progress of a job that sends one message.
#[derive(Default, Serialize, Deserialize)]
struct UnclearTries {
    count: u32,
    last_at: Timestamp,
}

/// Sends a message to a chat, which cannot say whether it has it already. After a lost answer the
/// message goes again only once the service answers a probe, so an outage neither loses it nor
/// fills the chat with copies. If it is still unclear after a few tries, the job is parked.
pub async fn send_sparingly(
    task: &Task,
    service: &dyn Service,
    send: impl Future<Output = Result<()>>,
) -> Result<()> {
    let (tries, now): (UnclearTries, _) = (task.progress()?.unwrap_or_default(), task.ctx().now());
    let (name, until) = (service.api().name, tries.last_at + BEFORE_LAST_TRY);
    if tries.count >= MAX_UNCLEAR_TRIES {
        let message = format!("{} tries got no clear answer, and may have arrived.", tries.count);
        return Err(Error::Refused { service: name.into(), status: 502, message });
    }
    if tries.count + 1 == MAX_UNCLEAR_TRIES && now < until {
        return Err(Error::Wait { until, reason: format!("{name} gives no clear answer") });
    }
    if tries.count > 0
        && let Err(outage) = service.probe(task.ctx()).await
        && outage.is_transient()
    {
        return Err(outage);
    }
    task.save(&UnclearTries { count: tries.count + 1, last_at: now })?;
    match send.await {
        unclear @ (Ok(()) | Err(Error::Unavailable(_))) => unclear,
        Err(refusal) => task.save(&tries).and(Err(refusal)),
    }
}

/// Whether users read `chat`, because the operator has also named it for support. In doubt they do.
pub(super) async fn is_read_by_users(ctx: &Ctx, chat: &dyn Chat) -> Result<bool> {
    match ChatMap::of(&ctx.settings) {
        Ok(map) if map.0.is_empty() => Ok(false),
        Ok(map) => chat.is_for_support(ctx, &map).await,
        Err(_) => Ok(true),
    }
}

/// `None` if the repository is gone, or nothing may be sent for it.
pub async fn sending_config(ctx: &Ctx, repo: &Repo) -> Result<Option<Config>> {
    if ctx.settings.dry_run() || !ctx.settings.allows(&repo.name) {
        return Ok(None);
    }
    let config = optional(profile::load(ctx, repo).await)?.map(|profile| profile.config);
    Ok(config.filter(|config| matches!(config.mode, Mode::Comment | Mode::LabelsOnly)))
}

pub fn rules_for(config: Option<&Config>, target: NotifyTarget) -> Vec<NotifyRule> {
    let rules = config.into_iter().flat_map(|config| &config.notify);
    rules.filter(|rule| rule.to == target).cloned().collect()
}
