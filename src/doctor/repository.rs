//! Checks a repository: that the bot can reach it and hears of it, and its config file.

use serde::Deserialize;

use super::Check;
use super::account::HookConfig;
use super::grants::{Grants, granted, subscribed, wanted_events};
use super::handoff::unset_service;
use crate::error::{Error, Result, optional};
use crate::github::GitHub;
use crate::github::issues::Repository;
use crate::github::webhook::Installation;
use crate::ids::{Repo, RepoName};
use crate::ports::Request;
use crate::repository::config;
use crate::runtime::Ctx;
use crate::settings::Credentials;
use crate::text::decode;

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
            checks.extend(granted(
                ctx,
                &grants,
                &format!(" {name}"),
                "in the App's settings, then accept that in the installation's",
            ));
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
    let request = Request::get(format!("/repos/{repo}/contents/{}", config::PATH));
    let Some(file) =
        optional(github.send(request.header("accept", "application/vnd.github.raw+json")).await)?
    else {
        return Ok(Check::ok(&name, format!("It has no {}, so the defaults hold.", config::PATH)));
    };
    let parsed = decode(&file.body).map_err(|error| error.to_string());
    Ok(match parsed.and_then(|yaml| config::parse(&yaml).map_err(|error| error.to_string())) {
        Ok(config) => unset_service(&name, &config, &ctx.settings)
            .unwrap_or_else(|| Check::ok(&name, format!("{} is valid.", config::PATH))),
        Err(cause) => Check::error(
            &name,
            cause,
            format!("Mend {}. Until then the last good one holds, or shadow mode.", config::PATH),
        ),
    })
}
