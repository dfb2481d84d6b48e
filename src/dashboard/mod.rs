//! The operator's dashboard: pages rendered here, with no script and nothing from elsewhere.
//!
//! The front Worker checks who is asking; a throwaway object gathers and renders the page.

mod actions;
pub mod activity;
mod charts;
mod comment;
mod conversation;
mod conversations;
mod form;
mod format;
mod jobs;
mod layout;
mod overview;
mod preview;
mod ranking;
mod scope;
mod session;
mod timeline;
mod visit;

use self::visit::{Target, Visit, visit};
use crate::ports::Response;
use crate::runtime::{Access, CallKind, Feature, Handler, Route};

/// The routes are open to the router, because `session` admits a cookie as well as the token.
pub const FEATURE: Feature = Feature {
    routes: &[
        get(HOME, Handler::Front(|ctx, it| visit(ctx, it, Target::Overview))),
        get(CONVERSATIONS, Handler::Front(|ctx, it| visit(ctx, it, Target::Conversations))),
        get(CONVERSATION, Handler::Front(|ctx, it| visit(ctx, it, Target::Conversation))),
        post(CONVERSATION, Handler::Front(|ctx, it| visit(ctx, it, Target::Act))),
        get(JOBS, Handler::Front(|ctx, it| visit(ctx, it, Target::Jobs))),
        post(JOBS, Handler::Front(|ctx, it| visit(ctx, it, Target::RetryJob))),
        get(PREVIEW, Handler::Front(|ctx, it| visit(ctx, it, Target::PreviewForm))),
        post(PREVIEW, Handler::Front(|ctx, it| visit(ctx, it, Target::Preview))),
        post(
            SIGN_IN,
            Handler::Front(|ctx, it| {
                Box::pin(async move { Ok(session::sign_in(&ctx, &it.request)) })
            }),
        ),
        post(
            SIGN_OUT,
            Handler::Front(|ctx, it| {
                Box::pin(async move { Ok(session::sign_out(&ctx, &it.request)) })
            }),
        ),
        get(STYLE, Handler::Front(|_, _| Box::pin(async { Ok(style()) }))),
    ],
    calls: &[CallKind::of::<Visit>()],
    ..Feature::NONE
};

const HOME: &str = "/dashboard";
const CONVERSATIONS: &str = "/dashboard/conversations";
const CONVERSATION: &str = "/dashboard/conversations/{owner}/{repo}/{number}";
const JOBS: &str = "/dashboard/jobs";
const PREVIEW: &str = "/dashboard/preview";
const SIGN_IN: &str = "/dashboard/sign-in";
const SIGN_OUT: &str = "/dashboard/sign-out";
const STYLE: &str = "/dashboard/style.css";

const fn get(pattern: &'static str, handler: Handler) -> Route {
    Route::get(pattern, handler).access(Access::Open)
}

const fn post(pattern: &'static str, handler: Handler) -> Route {
    Route::post(pattern, handler).access(Access::Open)
}

fn style() -> Response {
    Response::new(
        200,
        "text/css; charset=utf-8",
        concat!(include_str!("parts.css"), include_str!("pages.css")),
    )
    .header("cache-control", "max-age=300")
}
