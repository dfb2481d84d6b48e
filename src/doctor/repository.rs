//! Checks a repository: that the bot can reach it and hears of it, and its config file.

use futures::future::try_join;
use serde::Deserialize;

use super::Check;
use super::account::HookConfig;
use super::grants::{Grants, granted, hidden_members, subscribed, wanted_events};
use super::handoff::unset_service;
use crate::error::{Error, Result};
use crate::github::GitHub;
use crate::github::issues::Repository;
use crate::github::webhook::Installation;
use crate::ids::{Repo, RepoName};
use crate::repository::config::{self, PATH};
use crate::repository::service::{ConfigFile, is_config_name};
use crate::runtime::Ctx;
use crate::settings::Credentials;

/// The repositories to check when none is asked for.
pub async fn to_check(ctx: &Ctx) -> Result<Vec<RepoName>> {
    #[derive(Deserialize)]
    struct Installed {
        repositories: Vec<Repository>,
    }
    let listed: Vec<RepoName> =
        ctx.settings.list("ALLOWED_REPOS").iter().filter_map(|entry| entry.parse().ok()).collect();
    if !listed.is_empty() || matches!(ctx.settings.credentials()?, Credentials::Token(_)) {
        return Ok(listed);
    }
    let installations: Vec<Installation> =
        ctx.github_root().await?.get("/app/installations").await?;
    let Some(first) = installations.first() else { return Ok(Vec::new()) };
    let installed: Installed =
        ctx.github_installation(first.id)?.get("/installation/repositories").await?;
    Ok(installed
        .repositories
        .into_iter()
        .map(|it| it.full_name)
        .filter(|name| ctx.settings.allows(name))
        .collect())
}

pub async fn checks(ctx: &Ctx, name: &RepoName) -> Vec<Check> {
    let check = format!("repository {name}");
    let examined = async {
        let (repo, seen) = ctx.find_repo(name).await?;
        let github = ctx.github(&repo)?;
        let mut checks = vec![config_file(ctx, &github, name).await?];
        if seen.archived {
            checks.push(Check::warning(
                &check,
                "It is archived, so the bot writes nothing there.",
                "Unarchive it.",
            ));
        }
        if repo.installation.is_some() {
            let grants: Grants =
                ctx.github_root().await?.get(&format!("/repos/{name}/installation")).await?;
            let place = "in the App's settings, then accept that in the installation's";
            checks.extend(granted(ctx, &grants, &format!(" {name}"), place));
            checks.extend(hidden_members(&grants, &format!("members {name}"), place));
        } else {
            if !seen.permissions.push {
                checks.push(Check::warning(
                    &check,
                    "The bot cannot label or edit descriptions there.",
                    "Give its account write access.",
                ));
            }
            checks.push(repository_hook(ctx, &github, &repo).await?);
        }
        Ok(checks)
    };
    let fix = "Install the App there or give the token access, and check ALLOWED_REPOS.";
    examined.await.unwrap_or_else(|error| vec![Check::failed(&check, &error, fix)])
}

async fn repository_hook(ctx: &Ctx, github: &GitHub, repo: &Repo) -> Result<Check> {
    #[derive(Deserialize)]
    struct Hook {
        active: bool,
        events: Vec<String>,
        config: HookConfig,
    }
    let (name, place) =
        (format!("events {}", repo.name), "in the repository's settings, under Webhooks");
    let hooks: Vec<Hook> = match github.get(&format!("/repos/{}/hooks", repo.name)).await {
        Err(Error::NotFound(_) | Error::Refused { .. }) => {
            let fix = format!("Check {place} that they include {}.", wanted_events(ctx).join(", "));
            return Ok(Check::warning(
                &name,
                "Only an admin's token can read a webhook's events.",
                fix,
            ));
        }
        hooks => hooks?,
    };
    let is_ours = |hook: &&Hook| {
        hook.active && hook.config.url.as_ref().is_some_and(|url| url.ends_with("/webhook"))
    };
    Ok(match hooks.iter().find(is_ours) {
        Some(hook) => subscribed(ctx, &hook.events, &name, place),
        None => Check::warning(
            &name,
            "It has no active webhook for us.",
            format!("Unless its organization has one, add one {place}."),
        ),
    })
}

async fn config_file(ctx: &Ctx, github: &GitHub, repo: &RepoName) -> Result<Check> {
    let name = format!("config {repo}");
    let (files, top) = try_join(ConfigFile::all(github, repo), github.top_entries(repo)).await?;
    let at_top = top.iter().map(|entry| entry.path.as_str()).filter(|path| is_config_name(path));
    if let Some(unread) = files.iter().skip(1).map(ConfigFile::path).chain(at_top).next() {
        let fix = format!("Keep one file, as {PATH}.");
        return Ok(Check::error(&name, format!("{unread} is not read."), fix));
    }
    let Some(file) = files.first() else {
        return Ok(Check::ok(&name, format!("It has no {PATH}, so the defaults hold.")));
    };
    let parsed = match file.text(github, repo).await {
        Ok(yaml) => config::parse(&yaml).map_err(|error| error.to_string()),
        Err(error @ (Error::Invalid(_) | Error::TooLarge(_))) => Err(error.to_string()),
        Err(error) => return Err(error),
    };
    let path = file.path();
    Ok(match parsed {
        Ok(config) => unset_service(&name, &config, &ctx.settings)
            .unwrap_or_else(|| Check::ok(&name, format!("{path} is valid."))),
        Err(cause) => {
            let fix = format!("Mend {path}. Until then the last good one holds, or shadow mode.");
            Check::error(&name, cause, fix)
        }
    })
}
