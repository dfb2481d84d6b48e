//! The review prompt: from GitHub, from saved JSON, and as a comment on the pull request.

mod comment;

use self::comment::PostPrompt;
use crate::error::Result;
use crate::ids::Login;
use crate::ports::Response;
use crate::review::{MAX_SAVED_BYTES, PullData, Query, Report, Us, read_saved};
use crate::runtime::{Access, Ctx, Feature, Handler, Incoming, JobKind, Object, Route};

pub const FEATURE: Feature = Feature {
    routes: &[
        Route::get(
            "/repos/{owner}/{repo}/pulls/{number}/prompt",
            Handler::Thread(|object, incoming| Box::pin(from_github(object, incoming))),
        )
        .access(Access::Reader),
        Route::post(
            "/prompt",
            Handler::Scratch(|ctx, incoming| Box::pin(from_saved(ctx, incoming))),
        )
        .body_limit(MAX_SAVED_BYTES),
    ],
    jobs: &[JobKind::of::<PostPrompt>()],
    events: &[
        "issue_comment",
        "pull_request",
        "pull_request_review",
        "pull_request_review_comment",
    ],
    on_event: comment::on_event,
    ..Feature::NONE
};

async fn from_github(object: Object, incoming: Incoming) -> Result<Response> {
    let query = Query::from_pairs(incoming.request.query_pairs())?;
    let (data, us) = gather(&object).await?;
    Ok(respond(&data, &us, &query))
}

async fn from_saved(ctx: Ctx, Incoming { request, .. }: Incoming) -> Result<Response> {
    let query = Query::from_pairs(request.query_pairs())?;
    let data = read_saved(&request.body)?;
    drop(request);
    // This route works without GitHub. With no login to trust, answered findings stay listed.
    let login = if data.has_markers() { ctx.bot_login().await.ok() } else { None };
    Ok(respond(&data, &us(&ctx, login), &query))
}

/// The object's pull request, and whose markers to trust in it.
pub async fn gather(object: &Object) -> Result<(PullData, Us)> {
    let thread = object.address.as_thread()?;
    let us = us(&object.ctx, Some(object.ctx.bot_login().await?));
    let mut data = object.ctx.relayed().github(&thread.repo)?.pull_data(thread).await?;
    data.recorded = crate::responses::service::skipped_answers(object)?;
    Ok((data, us))
}

fn us(ctx: &Ctx, login: Option<Login>) -> Us {
    Us::new(login.into_iter().chain(ctx.settings.legacy_logins()))
}

fn respond(data: &PullData, us: &Us, query: &Query) -> Response {
    let report = Report::new(data, us, query);
    if query.json {
        Response::new(200, "application/json", report.json())
    } else {
        Response::new(200, "text/markdown; charset=utf-8", report.prompt())
    }
}
