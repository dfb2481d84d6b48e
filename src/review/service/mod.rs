//! The review prompt: from GitHub, from saved JSON, and as a comment on the pull request.

mod comment;
mod gather;

use self::comment::PostPrompt;
use self::gather::us;
pub use self::gather::{AnswerLog, gather};
use crate::error::Result;
use crate::github::pulls::PullData;
use crate::ports::Response;
use crate::review::{MAX_SAVED_BYTES, PromptQuery, ReviewReport, Us, marker, read_saved};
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
    let query = PromptQuery::from_pairs(incoming.request.query_pairs())?;
    let (data, us) = gather::<L>(&object).await?;
    Ok(respond(&data, &us, &query))
}

async fn from_saved(ctx: Ctx, Incoming { request, .. }: Incoming) -> Result<Response> {
    let query = PromptQuery::from_pairs(request.query_pairs())?;
    let data = read_saved(&request.body)?;
    drop(request);
    // This route works without GitHub. With no login to trust, answered findings stay listed.
    let login = if marker::any_in(&data) { ctx.bot_login().await.ok() } else { None };
    Ok(respond(&data, &us(&ctx, login), &query))
}

fn respond(data: &PullData, us: &Us, query: &PromptQuery) -> Response {
    let report = ReviewReport::new(data, us, query);
    if query.json {
        Response::new(200, "application/json", report.json())
    } else {
        Response::new(200, "text/markdown; charset=utf-8", report.prompt())
    }
}
