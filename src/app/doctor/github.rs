//! Checks the bot's standing with GitHub: credentials, permissions, events, webhook, config files.

use std::collections::BTreeMap;

use futures::join;
use serde::Deserialize;

use super::Check;
use crate::app::Ctx;
use crate::config;
use crate::error::{Error, Result, optional};
use crate::github::issues::{Repository, User};
use crate::github::{GitHub, parse};
use crate::ids::{InstallationId, Login, Repo, RepoName};
use crate::ports::Request;
use crate::settings::Credentials;
use crate::text::decode;

const PERMISSIONS: [(&str, &str); 3] =
    [("issues", "write"), ("pull_requests", "write"), ("contents", "read")];
const NEEDED_EVENTS: [&str; 2] = ["issues", "issue_comment"];
/// Without these, the prompt is not posted after a review, and clean-up and refreshing come late.
const USEFUL_EVENTS: [&str; 4] = ["pull_request", "pull_request_review", "push", "repository"];

/// What an App asks for, or what an installation has granted.
#[derive(Deserialize)]
struct Grants {
    permissions: BTreeMap<String, String>,
    events: Vec<String>,
}

#[derive(Deserialize)]
struct App {
    slug: String,
    #[serde(flatten)]
    grants: Grants,
}

#[derive(Deserialize)]
struct Installation {
    id: InstallationId,
}

pub async fn account(ctx: &Ctx, origin: &str) -> Vec<Check> {
    let examined = async {
        let github = ctx.github_root().await?;
        match ctx.settings.credentials()? {
            Credentials::App { .. } => app(ctx, &github, origin).await,
            Credentials::Token(_) => token(ctx, &github).await,
        }
    };
    let fix = "Check GITHUB_API_URL and the bot's credentials.";
    examined.await.unwrap_or_else(|error| vec![Check::failed("credentials", &error, fix)])
}

async fn app(ctx: &Ctx, github: &GitHub, origin: &str) -> Result<Vec<Check>> {
    let App { slug, grants } = github.get("/app").await?;
    let mut checks = vec![identity(ctx, &Login::new(format!("{slug}[bot]")))];
    checks.extend(granted(&grants, "", "in the App's settings, under Permissions & events"));
    let (installations, webhook, deliveries) = join!(
        github.get::<Vec<Installation>>("/app/installations"),
        webhook(github, origin),
        deliveries(github)
    );
    let installed = installations.map(|list| match list.len() {
        0 => Check::error(
            "installations",
            "The App is installed nowhere.",
            "Install it from its page on GitHub.",
        ),
        _ => Check::ok("installations", "The App is installed."),
    });
    for (name, check) in
        [("installations", installed), ("webhook", webhook), ("deliveries", deliveries)]
    {
        checks.push(check.unwrap_or_else(|error| {
            Check::failed(name, &error, "Turn the App's webhook on in its settings.")
        }));
    }
    Ok(checks)
}

async fn token(ctx: &Ctx, github: &GitHub) -> Result<Vec<Check>> {
    let response = github.send(Request::get("/user")).await?;
    let mut checks = vec![identity(ctx, &parse::<User>(&response)?.login)];
    // Only a classic token lists its scopes.
    if let Some(scopes) = response.headers.get("x-oauth-scopes")
        && !scopes.split(',').any(|scope| matches!(scope.trim(), "repo" | "public_repo"))
    {
        checks.push(Check::error(
            "permissions",
            "The token cannot write.",
            "Give it the `repo` or `public_repo` scope.",
        ));
    }
    if ctx.settings.get("ALLOWED_REPOS").is_none() {
        let detail = "The API token reaches every repository that GITHUB_TOKEN does.";
        checks.push(Check::warning("allowed_repos", detail, "List yours in ALLOWED_REPOS."));
    }
    Ok(checks)
}

fn identity(ctx: &Ctx, login: &Login) -> Check {
    match ctx.settings.bot_login().filter(|set| set != login) {
        None => Check::ok("credentials", format!("GitHub knows the bot as {login}.")),
        Some(set) => Check::error(
            "credentials",
            format!(
                "The bot is {login}, but SUPPORTBOT_USERNAME says {set}, so it cannot find its own comments."
            ),
            "Unset SUPPORTBOT_USERNAME. An earlier bot's login goes in SUPPORTBOT_LEGACY_USERNAMES.",
        ),
    }
}

fn granted(grants: &Grants, suffix: &str, place: &str) -> [Check; 2] {
    let lacks = |(name, level): &&(&str, &str)| {
        grants.permissions.get(*name).is_none_or(|has| *level == "write" && has == "read")
    };
    let lacking: Vec<String> =
        PERMISSIONS.iter().filter(lacks).map(|(name, level)| format!("{name}: {level}")).collect();
    let name = format!("permissions{suffix}");
    let permissions = match lacking.join(", ").as_str() {
        "" if grants.permissions.get("contents").is_some_and(|level| level == "write") => {
            Check::ok(&name, "All are granted.")
        }
        "" => Check::ok(
            &name,
            "All are granted, but for contents: write, which only ?resolve=true needs.",
        ),
        lacking => {
            Check::error(&name, format!("Missing: {lacking}."), format!("Grant them {place}."))
        }
    };
    [permissions, subscribed(&grants.events, &format!("events{suffix}"), place)]
}

fn subscribed(events: &[String], name: &str, place: &str) -> Check {
    let is_missing = |event: &&str| !events.iter().any(|it| it == event || it == "*");
    let missing: Vec<&str> =
        NEEDED_EVENTS.into_iter().chain(USEFUL_EVENTS).filter(is_missing).collect();
    let (detail, fix) =
        (format!("Missing: {}.", missing.join(", ")), format!("Subscribe to them {place}."));
    match missing.first() {
        None => Check::ok(name, "All are subscribed to."),
        Some(first) if NEEDED_EVENTS.contains(first) => Check::error(name, detail, fix),
        Some(_) => Check::warning(name, detail, fix),
    }
}

#[derive(Deserialize)]
struct HookConfig {
    url: Option<String>,
}

async fn webhook(github: &GitHub, origin: &str) -> Result<Check> {
    let (url, ours) =
        (github.get::<HookConfig>("/app/hook/config").await?.url, format!("{origin}/webhook"));
    Ok(match url.unwrap_or_default() {
        url if url == ours => Check::ok("webhook", format!("GitHub sends events to {url}.")),
        url => Check::warning(
            "webhook",
            format!("GitHub sends events to `{url}`."),
            format!("Unless that is a tunnel or another name for this Worker, set it to {ours}."),
        ),
    })
}

/// The secret cannot be read back, so the last delivery is the only proof that it matches.
async fn deliveries(github: &GitHub) -> Result<Check> {
    #[derive(Deserialize)]
    struct Delivery {
        status_code: u16,
    }
    let latest: Vec<Delivery> = github.get("/app/hook/deliveries?per_page=1").await?;
    let failed = |detail: String, fix| Check::error("deliveries", detail, fix);
    Ok(match latest.first().map(|delivery| delivery.status_code) {
        None => Check::ok("deliveries", "GitHub has sent nothing lately."),
        Some(200..=299) => Check::ok("deliveries", "The last one was accepted."),
        Some(401) => failed(
            "The last one had a wrong signature.".into(),
            "Make the App's webhook secret equal GITHUB_WEBHOOK_SECRET.",
        ),
        Some(0) => failed(
            "The last one got no answer.".into(),
            "Check the webhook's address in the App's settings.",
        ),
        Some(status) => failed(
            format!("The last one got {status}."),
            "Read our answer in the App's settings, under Advanced.",
        ),
    })
}

/// The repositories to check when none is asked for.
pub async fn some_repos(ctx: &Ctx) -> Result<Vec<RepoName>> {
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

pub async fn repository(ctx: &Ctx, name: &RepoName) -> Vec<Check> {
    let check = format!("repository {name}");
    let examined = async {
        let (repo, seen) = ctx.find_repo(name).await?;
        let github = ctx.github(&repo)?;
        let mut checks = vec![config_file(&github, name).await?];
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
            checks.push(repository_hook(&github, &repo).await?);
        }
        Ok(checks)
    };
    let fix = "Install the App there or give the token access, and check ALLOWED_REPOS.";
    examined.await.unwrap_or_else(|error| vec![Check::failed(&check, &error, fix)])
}

async fn repository_hook(github: &GitHub, repo: &Repo) -> Result<Check> {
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
            let fix = format!("Check {place} that they include {}.", NEEDED_EVENTS.join(" and "));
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
        Some(hook) => subscribed(&hook.events, &name, place),
        None => Check::warning(
            &name,
            "It has no active webhook for us.",
            format!("Unless its organization has one, add one {place}."),
        ),
    })
}

async fn config_file(github: &GitHub, repo: &RepoName) -> Result<Check> {
    let name = format!("config {repo}");
    let request = Request::get(format!("/repos/{repo}/contents/{}", config::PATH));
    let Some(file) =
        optional(github.send(request.header("accept", "application/vnd.github.raw+json")).await)?
    else {
        return Ok(Check::ok(&name, format!("It has no {}, so the defaults hold.", config::PATH)));
    };
    let parsed = decode(&file.body).map_err(|error| error.to_string());
    Ok(match parsed.and_then(|yaml| config::parse(&yaml).map_err(|error| error.to_string())) {
        Ok(_) => Check::ok(&name, format!("{} is valid.", config::PATH)),
        Err(cause) => Check::error(
            &name,
            cause,
            format!("Mend {}. Until then the last good one holds, or shadow mode.", config::PATH),
        ),
    })
}
