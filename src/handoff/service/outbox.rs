//! What the jobs of a service's object share: its address, its pace, and the repository's rules.

use std::time::Duration;

use crate::error::{Result, optional};
use crate::github::issues::Issue;
use crate::handoff::notice::CurrentIssue;
use crate::ids::Repo;
use crate::repository::config::{Config, Mode, NotifyRule, NotifyTarget};
use crate::repository::service as profile;
use crate::runtime::{Address, Ctx, Object, Schema};
use crate::time::Timestamp;

/// An outbox sends one thing at a time, in order.
pub const LANE: &str = "handoff.outbox";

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

pub fn current(issue: Issue) -> CurrentIssue {
    CurrentIssue {
        is_closed: issue.is_closed(),
        title: issue.title,
        url: issue.html_url,
        labels: issue.labels.into_iter().map(|label| label.name).collect(),
    }
}
