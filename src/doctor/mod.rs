//! `GET /doctor` tries each setting against the real service, and says how to mend what fails.

mod account;
mod check;
mod embeddings;
mod grants;
mod handoff;
mod model;
mod repository;
mod settings;

use futures::FutureExt;
use futures::future::join_all;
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
    // All checks together make more requests than one invocation may.
    let (ctx, origin) = (&ctx.relayed(), &request.origin());
    let general = [
        settings::storage(ctx).boxed_local(),
        account::checks(ctx, origin).boxed_local(),
        model::checks(ctx).boxed_local(),
        embeddings::checks(ctx).boxed_local(),
        settings::web_search(ctx).boxed_local(),
        handoff::checks(ctx).boxed_local(),
    ];
    let of_repos = repos.iter().map(|name| repository::checks(ctx, name).boxed_local());
    let mut checks = settings::plain(&ctx.settings);
    checks.extend(join_all(general.into_iter().chain(of_repos)).await.into_iter().flatten());
    let ok = !checks.iter().any(Check::is_error);
    Response::json(200, &json!({ "ok": ok, "checks": checks }))
}
