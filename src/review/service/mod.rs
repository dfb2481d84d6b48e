//! The review's status, and its prompt: from GitHub, from saved JSON, and as a comment.

mod comment;
mod gather;
mod options;
mod readiness;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use futures::future::try_join;
use serde_json::Value;

use self::comment::PostPrompt;
pub use self::gather::{AnswerLog, gather, is_personal};
use self::gather::{mark_gone_files, us};
pub use self::options::configured_reviewers;
use self::readiness::{explain_failures, gather_all};
use crate::error::Result;
use crate::ports::Response;
use crate::review::{
    MAX_SAVED_BYTES, PromptQuery, ReviewReport, ReviewStatus, findings, marker, read_saved,
};
use crate::runtime::{Access, Caller, Ctx, Feature, Handler, Incoming, JobKind, Object, Route};

pub const fn feature<L: AnswerLog>() -> Feature {
    Feature {
        routes: const {
            &[
                Route::get(
                    "/repos/{owner}/{repo}/pulls/{number}/prompt",
                    Handler::Thread(|object, incoming| {
                        Box::pin(from_github::<L>(object, incoming))
                    }),
                )
                .access(Access::Reader),
                Route::get(
                    "/repos/{owner}/{repo}/pulls/{number}/status",
                    Handler::Thread(|object, incoming| Box::pin(status::<L>(object, incoming))),
                )
                .access(Access::Reader),
                Route::post(
                    "/prompt",
                    Handler::Scratch(|ctx, incoming| Box::pin(from_saved(ctx, incoming))),
                )
                .body_limit(MAX_SAVED_BYTES),
            ]
        },
        jobs: const { &[JobKind::of::<PostPrompt<L>>()] },
        events: &[
            "issue_comment",
            "pull_request",
            "pull_request_review",
            "pull_request_review_comment",
        ],
        on_event: comment::on_event::<L>,
        ..Feature::NONE
    }
}

async fn from_github<L: AnswerLog>(object: Object, incoming: Incoming) -> Result<Response> {
    let mut query = PromptQuery::from_pairs(incoming.request.query_pairs())?;
    let asker = asking_run(&incoming, &query);
    let ((mut data, us), problem) = try_join(
        gather_all::<L>(&object, asker.as_deref()),
        configured_reviewers(&object, &mut query),
    )
    .await?;
    query.check_logins(&data)?;
    explain_failures(&object, &mut data).await?;
    let mut report = ReviewReport::new(&data, &us, &query);
    report.remarks.extend(problem);
    mark_gone_files(&object, &data, &mut report.listed).await?;
    Ok(respond(&report, &query))
}

async fn status<L: AnswerLog>(object: Object, incoming: Incoming) -> Result<Response> {
    let asker =
        asking_run(&incoming, &PromptQuery::only("run_id", incoming.request.query_pairs())?);
    let (data, us) = gather_all::<L>(&object, asker.as_deref()).await?;
    Response::json(200, &ReviewStatus::of(&data, &findings(&data, &us)))
}

/// The workflow run that is asking: from `run_id`, or from its OIDC token, which the router has verified.
fn asking_run(incoming: &Incoming, query: &PromptQuery) -> Option<String> {
    if query.run_id.is_some() || incoming.caller != Caller::Workflow {
        return query.run_id.clone();
    }
    let claims = incoming.request.headers.get("authorization")?.split('.').nth(1)?;
    let claims: Value = serde_json::from_slice(&URL_SAFE_NO_PAD.decode(claims).ok()?).ok()?;
    claims["run_id"].as_str().map(str::to_owned)
}

async fn from_saved(ctx: Ctx, Incoming { request, .. }: Incoming) -> Result<Response> {
    let query = PromptQuery::from_pairs(request.query_pairs())?;
    let data = read_saved(&request.body)?;
    drop(request);
    query.check_logins(&data)?;
    // This route works without GitHub. With no login to trust, answered findings stay listed.
    let login = if marker::any_in(&data) { ctx.bot_login().await.ok() } else { None };
    let report = ReviewReport::new(&data, &us(&ctx, login), &query);
    drop(data);
    Ok(respond(&report, &query))
}

fn respond(report: &ReviewReport, query: &PromptQuery) -> Response {
    if query.json {
        Response::new(200, "application/json", report.json())
    } else {
        Response::new(200, "text/markdown; charset=utf-8", report.prompt())
    }
}
