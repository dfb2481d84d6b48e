//! Reads `.github/concierge.yml`, falls back on the last good one, and tells whoever breaks it.

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::tables::SCHEMA;
use crate::error::{Error, Result, optional};
use crate::github::issues::Comment;
use crate::github::webhook::{Commit, Event};
use crate::ids::Login;
use crate::ports::{Method, encode_component};
use crate::repository::config;
use crate::repository::config::{Config, PATH};
use crate::runtime::{Address, Job, Object, Order, Step, Task};
use crate::text::{decode, inert};

const REPORT_MARKER: &str = "<!-- concierge:config v1 -->";

/// The config to use, and what is wrong with the file if it is not the file's.
pub(super) async fn current(object: &Object) -> Result<(Config, Option<String>)> {
    choose(object, read(object).await)
}

fn choose(object: &Object, read: Result<String>) -> Result<(Config, Option<String>)> {
    let db = object.db(&SCHEMA)?;
    let kept: Option<String> = db.value("SELECT last_good FROM profile_config", &[])?;
    let cause = match read.clone().and_then(|text| Ok((parse(&text)?, text))) {
        Ok((config, text)) => {
            if kept.as_ref() != Some(&text) {
                db.execute("REPLACE INTO profile_config VALUES (1, ?)", &[&text])?;
            }
            return Ok((config, None));
        }
        Err(error) if error.is_transient() && kept.is_none() => return Err(error),
        Err(error @ Error::Setting { .. }) => return Err(error),
        Err(error) => error,
    };
    // Having had no file is not a last good one: the broken file may be there to silence us.
    let last_good = kept.filter(|text| !text.is_empty() || cause.is_transient());
    let (config, fallback) = match last_good.and_then(|text| parse(&text).ok()) {
        Some(config) => (config, "The last good configuration is used."),
        None => (Config::shadow(), "With no earlier good one, the bot stays in shadow mode."),
    };
    let restricted = config.clone().restricted_by(&read.unwrap_or_default());
    let kept_too = if restricted == config { "" } else { " What this file switches off is off." };
    let cause = cause.to_string();
    Ok((restricted, Some(format!("{PATH}: {}. {fallback}{kept_too}", cause.trim_end_matches('.')))))
}

/// A missing file reads as an empty one.
async fn read(object: &Object) -> Result<String> {
    let repo = object.address.as_repo()?;
    let bytes = object.ctx.github(repo)?.file(&repo.name, PATH, None).await?.unwrap_or_default();
    Ok(decode(&bytes)?.into_owned())
}

fn parse(text: &str) -> Result<Config> {
    config::parse(text).map_err(|error| Error::Invalid(error.to_string()))
}

/// The check of a push that changes the file on the default branch.
pub(super) fn on_push(event: &Event) -> Option<Order> {
    let branch = event.git_ref.as_deref()?.strip_prefix("refs/heads/")?;
    let is_changed = branch == event.repository.as_ref()?.default_branch
        && event.commits.iter().flat_map(Commit::paths).any(|path| path == PATH);
    let job = CheckConfig { commit: event.after.clone()?, pusher: event.sender.login.clone() };
    Some(Order::new(Address::Repository(event.repo()?), &job)).filter(|_| is_changed)
}

/// Comments on `commit` if the file is broken. A good one is kept as the last good one.
#[derive(Serialize, Deserialize)]
pub(super) struct CheckConfig {
    commit: String,
    pusher: Login,
}

impl Job for CheckConfig {
    const KIND: &str = "profile.check_config";

    async fn run(self, Task { object, .. }: &Task) -> Result<Step> {
        let (_, problem) = match read(object).await {
            Err(error) if error.is_transient() => return Err(error),
            read => choose(object, read)?,
        };
        let Some(problem) = problem.filter(|_| !object.ctx.settings.dry_run()) else {
            return Ok(Step::Done);
        };
        let repo = object.address.as_repo()?;
        let github = object.ctx.github(repo)?;
        let path =
            format!("/repos/{}/commits/{}/comments", repo.name, encode_component(&self.commit));
        let earlier: Vec<Comment> = optional(github.list(&path).await)?.unwrap_or_default();
        if earlier.iter().all(|comment| !comment.body.contains(REPORT_MARKER)) {
            let body = format!(
                "@{} I can't use the configuration that this push leaves.\n\n> {}\n\n{REPORT_MARKER}",
                self.pusher,
                inert::inline(&problem)
            );
            optional(
                github.write::<IgnoredAny>(Method::Post, &path, &json!({ "body": body })).await,
            )?;
        }
        Ok(Step::Done)
    }
}
