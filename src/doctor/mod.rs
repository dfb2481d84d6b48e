//! `GET /doctor` tries each setting against the real service, and says how to mend what fails.

mod account;
mod grants;
mod repository;
mod settings;

use futures::future::join_all;
use futures::join;
use serde::Serialize;
use serde_json::json;

use crate::error::{Error, Result};
use crate::ids::RepoName;
use crate::ports::Response;
use crate::runtime::{Ctx, Feature, Handler, Incoming, Route};

pub const FEATURE: Feature = Feature {
    routes: &[Route::get(
        "/doctor",
        Handler::Scratch(|ctx, incoming| Box::pin(examine(ctx, incoming))),
    )],
    ..Feature::NONE
};

/// Each takes a few subrequests.
const MAX_REPOS: usize = 5;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Status {
    Ok,
    /// The bot works, with less than it could.
    Warning,
    Error,
}

#[derive(Debug, Serialize)]
struct Check {
    name: String,
    status: Status,
    detail: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    fix: Option<String>,
}

impl Check {
    fn ok(name: &str, detail: impl ToString) -> Self {
        Self { name: name.into(), status: Status::Ok, detail: detail.to_string(), fix: None }
    }

    fn warning(name: &str, detail: impl ToString, fix: impl ToString) -> Self {
        Self { status: Status::Warning, fix: Some(fix.to_string()), ..Self::ok(name, detail) }
    }

    fn error(name: &str, detail: impl ToString, fix: impl ToString) -> Self {
        Self { status: Status::Error, ..Self::warning(name, detail, fix) }
    }

    /// `fix` is for an error that does not itself point to a setting or to an outage.
    fn failed(name: &str, error: &Error, fix: &str) -> Self {
        let fix = match error {
            Error::Setting { name, .. } => {
                format!("Set it with `wrangler secret put {name}`, or in .dev.vars.")
            }
            _ if error.is_transient() => {
                "Try again later. If it lasts, check the service's address.".into()
            }
            _ => fix.into(),
        };
        Self::error(name, error, fix)
    }
}

async fn examine(ctx: Ctx, Incoming { request, .. }: Incoming) -> Result<Response> {
    let asked =
        request.query_pairs().filter(|(name, _)| name == "repo").map(|(_, repo)| repo.parse());
    let mut repos = asked.collect::<Result<Vec<RepoName>>>()?;
    if repos.len() > MAX_REPOS {
        return Err(Error::Invalid(format!("?repo= may be given {MAX_REPOS} times at most.")));
    }
    if repos.is_empty() {
        repos = repository::to_check(&ctx)
            .await
            .unwrap_or_default()
            .into_iter()
            .take(MAX_REPOS)
            .collect();
    }
    let (account, model, repos) = join!(
        account::checks(&ctx, request.origin()),
        settings::model(&ctx),
        join_all(repos.iter().map(|name| repository::checks(&ctx, name))),
    );
    let checks: Vec<Check> = [settings::plain(&ctx.settings), account, model]
        .into_iter()
        .chain(repos)
        .flatten()
        .collect();
    let ok = checks.iter().all(|check| check.status != Status::Error);
    Response::json(200, &json!({ "ok": ok, "checks": checks }))
}
