//! Checks the bot's standing with GitHub: its credentials, and an App's grants and webhook.

use futures::join;
use serde::Deserialize;

use super::Check;
use super::grants::{Grants, granted};
use crate::error::Result;
use crate::github::issues::User;
use crate::github::webhook::Installation;
use crate::github::{GitHub, parse};
use crate::ids::Login;
use crate::ports::Request;
use crate::runtime::Ctx;
use crate::settings::Credentials;

#[derive(Deserialize)]
struct App {
    slug: String,
    #[serde(flatten)]
    grants: Grants,
}

pub async fn checks(ctx: &Ctx, origin: &str) -> Vec<Check> {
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
    checks.extend(granted(ctx, &grants, "", "in the App's settings, under Permissions & events"));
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

#[derive(Deserialize)]
pub struct HookConfig {
    pub url: Option<String>,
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
