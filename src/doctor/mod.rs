//! `GET /doctor` tries each setting against the real service, and says how to mend what fails.

mod account;
mod check;
mod embeddings;
mod grants;
mod handoff;
mod repository;
mod settings;

use futures::future::join_all;
use futures::join;
use serde_json::json;

use self::check::Check;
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
    let (account, model, embeddings, services, repos) = join!(
        account::checks(&ctx, request.origin()),
        settings::model(&ctx),
        embeddings::checks(&ctx),
        handoff::checks(&ctx),
        join_all(repos.iter().map(|name| repository::checks(&ctx, name))),
    );
    let checks: Vec<Check> = [settings::plain(&ctx.settings), account, model, embeddings, services]
        .into_iter()
        .chain(repos)
        .flatten()
        .collect();
    let ok = !checks.iter().any(Check::is_error);
    Response::json(200, &json!({ "ok": ok, "checks": checks }))
}
