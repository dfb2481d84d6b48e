//! The review's status, and its prompt: from GitHub, from saved JSON, and as a comment.

mod comment;
mod gather;
mod options;

use futures::future::try_join;

use self::comment::PostPrompt;
pub use self::gather::{AnswerLog, gather, is_personal};
use self::gather::{gather_with_checks, mark_gone_files, us};
pub use self::options::configured_reviewers;
use crate::error::Result;
use crate::ports::Response;
use crate::review::{
    MAX_SAVED_BYTES, PromptQuery, ReviewReport, ReviewStatus, findings, marker, read_saved,
};
use crate::runtime::{Access, Ctx, Feature, Handler, Incoming, JobKind, Object, Route};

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
                    Handler::Thread(|object, _| Box::pin(status::<L>(object))),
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
    let reviewers = configured_reviewers(&object, &query.reviewers);
    let ((data, us), (reviewers, problem)) =
        try_join(gather_with_checks::<L>(&object), reviewers).await?;
    query.reviewers = reviewers;
    let mut report = ReviewReport::new(&data, &us, &query);
    report.remarks.extend(problem);
    mark_gone_files(&object, &data, &mut report.listed).await?;
    Ok(respond(&report, &query))
}

async fn status<L: AnswerLog>(object: Object) -> Result<Response> {
    let (data, us) = gather_with_checks::<L>(&object).await?;
    Response::json(200, &ReviewStatus::of(&data, &findings(&data, &us)))
}

async fn from_saved(ctx: Ctx, Incoming { request, .. }: Incoming) -> Result<Response> {
    let query = PromptQuery::from_pairs(request.query_pairs())?;
    let data = read_saved(&request.body)?;
    drop(request);
    // This route works without GitHub. With no login to trust, answered findings stay listed.
    let login = if marker::any_in(&data) { ctx.bot_login().await.ok() } else { None };
    Ok(respond(&ReviewReport::new(&data, &us(&ctx, login), &query), &query))
}

fn respond(report: &ReviewReport<'_>, query: &PromptQuery) -> Response {
    if query.json {
        Response::new(200, "application/json", report.json())
    } else {
        Response::new(200, "text/markdown; charset=utf-8", report.prompt())
    }
}
