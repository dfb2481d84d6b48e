//! Reads `.github/concierge.yml`, falls back on the last good one, and tells whoever breaks it.

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::tables::SCHEMA;
use crate::error::{Error, Result, optional};
use crate::github::GitHub;
use crate::github::contents::Entry;
use crate::github::issues::Comment;
use crate::github::webhook::{Commit, Event};
use crate::ids::{Login, RepoName};
use crate::ports::{Method, encode_component};
use crate::repository::config;
use crate::repository::config::{Config, PATH};
use crate::runtime::{Address, Job, Object, Order, Step, Task};
use crate::text::{decode, inert};

const FOLDER: &str = ".github";
const REPORT_MARKER: &str = "<!-- concierge:config v1 -->";

/// Whether `name`, in any folder, is the config file's as people and their editors save it.
pub fn is_config_name(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let name = name.trim_start_matches('.').trim_end_matches(".txt");
    matches!(name, "concierge.yml" | "concierge.yaml")
}

fn is_config_path(path: &str) -> bool {
    path.split_once('/').is_some_and(|(folder, name)| folder == FOLDER && is_config_name(name))
}

/// A repository's config file. It can silence the bot, so no 404 is taken for its absence: that is
/// `Error::NotFound`.
pub struct ConfigFile(Entry);

impl ConfigFile {
    /// The one that counts comes first.
    pub async fn all(github: &GitHub, repo: &RepoName) -> Result<Vec<Self>> {
        let mut entries = github.top_folder(repo, FOLDER).await?;
        entries.retain(|entry| is_config_path(&entry.path));
        entries.sort_by_key(|entry| entry.path != PATH);
        Ok(entries.into_iter().map(Self).collect())
    }

    pub async fn find(github: &GitHub, repo: &RepoName) -> Result<Option<Self>> {
        Ok(Self::all(github, repo).await?.into_iter().next())
    }

    pub fn path(&self) -> &str {
        &self.0.path
    }

    pub async fn text(&self, github: &GitHub, repo: &RepoName) -> Result<String> {
        let missing =
            || Error::NotFound(format!("GitHub lists {}, and does not give it.", self.path()));
        let bytes = github.file(repo, self.path(), None).await?.ok_or_else(missing)?;
        Ok(decode(&bytes)?.into_owned())
    }
}

/// The last text that was a good configuration. No file counts as an empty one, without a hash.
#[derive(PartialEq, Deserialize)]
struct LastGood {
    text: String,
    sha: Option<String>,
}

/// The config to use, and what is wrong with the file if it is not the file's.
pub(super) async fn current(object: &Object) -> Result<(Config, Option<String>)> {
    match (find(object).await, last_good(object)?) {
        (Ok(file), _) => choose(object, file).await,
        (Err(error), Some(kept)) if error.is_transient() => {
            Ok(fall_back(Some(kept), PATH, "", &error))
        }
        (Err(error @ (Error::Refused { .. } | Error::ReadOnly(_))), kept) => {
            Ok(fall_back(kept, PATH, "", &error))
        }
        (Err(error), _) => Err(error.doubted()),
    }
}

async fn find(object: &Object) -> Result<Option<ConfigFile>> {
    let repo = object.address.as_repo()?;
    ConfigFile::find(&object.ctx.github(repo)?, &repo.name).await
}

/// Fails while a file that has changed cannot be fetched: the change may be there to silence us.
async fn choose(object: &Object, file: Option<ConfigFile>) -> Result<(Config, Option<String>)> {
    let (repo, kept) = (object.address.as_repo()?, last_good(object)?);
    let sha = file.as_ref().map(|file| file.0.sha.clone());
    let read = match (&file, &kept) {
        (None, _) => Ok(String::new()),
        (Some(_), Some(kept)) if kept.sha == sha => Ok(kept.text.clone()),
        (Some(file), _) => {
            file.text(&object.ctx.github(repo)?, &repo.name).await.map_err(Error::doubted)
        }
    };
    match read.clone().and_then(|text| Ok((parse(&text)?, LastGood { text, sha }))) {
        Ok((config, good)) => {
            if kept.as_ref() != Some(&good) {
                let sql = "REPLACE INTO profile_config VALUES (1, ?, ?)";
                object.db(&SCHEMA)?.execute(sql, &[&good.text, &good.sha])?;
            }
            Ok((config, None))
        }
        Err(error) if error.is_transient() => Err(error),
        Err(error) => {
            let path = file.as_ref().map_or(PATH, ConfigFile::path);
            Ok(fall_back(kept, path, &read.unwrap_or_default(), &error))
        }
    }
}

fn last_good(object: &Object) -> Result<Option<LastGood>> {
    object.db(&SCHEMA)?.row("SELECT last_good, sha FROM profile_config", &[])
}

fn fall_back(
    kept: Option<LastGood>,
    path: &str,
    broken: &str,
    cause: &Error,
) -> (Config, Option<String>) {
    // Having had no file is not a last good one: the broken file may be there to silence us.
    let kept = kept.filter(|kept| !kept.text.is_empty() || cause.is_transient());
    let (config, fallback) = match kept.and_then(|kept| parse(&kept.text).ok()) {
        Some(config) => (config, "The last good configuration is used."),
        None => (Config::shadow(), "With no earlier good one, the bot stays in shadow mode."),
    };
    let restricted = config.clone().restricted_by(broken);
    let kept_too = if restricted == config { "" } else { " What this file switches off is off." };
    let cause = cause.to_string();
    (restricted, Some(format!("{path}: {}. {fallback}{kept_too}", cause.trim_end_matches('.'))))
}

fn parse(text: &str) -> Result<Config> {
    config::parse(text).map_err(|error| Error::Invalid(error.to_string()))
}

/// The check of a push that changes the file on the default branch.
pub(super) fn on_push(event: &Event) -> Option<Order> {
    let branch = event.git_ref.as_deref()?.strip_prefix("refs/heads/")?;
    let mut paths = event.commits.iter().flat_map(Commit::paths);
    if branch != event.repository.as_ref()?.default_branch || !paths.any(is_config_path) {
        return None;
    }
    let job = CheckConfig { commit: event.after.clone()?, pusher: event.sender.login.clone() };
    Some(Order::new(Address::Repository(event.repo()?), &job))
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
        let (_, problem) = choose(object, find(object).await.map_err(Error::doubted)?).await?;
        let Some(problem) = problem else { return Ok(Step::Done) };
        if object.ctx.settings.dry_run() {
            return Ok(Step::Done);
        }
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
