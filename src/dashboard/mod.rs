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
mod inbox;
mod insights;
mod job;
mod jobs;
mod layout;
mod overview;
mod paths;
mod preview;
mod reasons;
mod scope;
mod serve;
mod services;
mod session;
mod sign_in;
mod signed_out;
mod timeline;

use self::paths::{
    ANY_OTHER, CONVERSATION, CONVERSATIONS, HOME, INSIGHTS, JOBS, OVERVIEW, PREVIEW, SIGN_IN,
    SIGN_OUT, STYLE,
};
use self::serve::{Render, Target, serve};
use crate::ports::Response;
use crate::runtime::{Access, CallKind, Feature, Handler, Route};

/// The routes are open to the router, because `session` admits a cookie as well as the token.
pub const FEATURE: Feature = Feature {
    routes: &[
        get(HOME, Handler::Front(|ctx, it| serve(ctx, it, Target::Inbox))),
        post(HOME, Handler::Front(|ctx, it| serve(ctx, it, Target::Press))),
        get(OVERVIEW, Handler::Front(|ctx, it| serve(ctx, it, Target::Overview))),
        get(CONVERSATIONS, Handler::Front(|ctx, it| serve(ctx, it, Target::ListConversations))),
        get(CONVERSATION, Handler::Front(|ctx, it| serve(ctx, it, Target::Conversation))),
        post(CONVERSATION, Handler::Front(|ctx, it| serve(ctx, it, Target::Press))),
        get(INSIGHTS, Handler::Front(|ctx, it| serve(ctx, it, Target::Insights))),
        get(JOBS, Handler::Front(|ctx, it| serve(ctx, it, Target::Jobs))),
        post(JOBS, Handler::Front(|ctx, it| serve(ctx, it, Target::RetryJob))),
        get(PREVIEW, Handler::Front(|ctx, it| serve(ctx, it, Target::PreviewForm))),
        post(PREVIEW, Handler::Front(|ctx, it| serve(ctx, it, Target::Preview))),
        get(SIGN_IN, Handler::Front(|_, _| Box::pin(async { Ok(sign_in::sign_in_page()) }))),
        post(SIGN_IN, Handler::Front(|ctx, it| Box::pin(sign_in::sign_in(ctx, it.request)))),
        post(SIGN_OUT, Handler::Front(|ctx, it| Box::pin(sign_in::sign_out(ctx, it.request)))),
        get(STYLE, Handler::Front(|_, _| Box::pin(async { Ok(style()) }))),
        get(ANY_OTHER, Handler::Front(|ctx, it| serve(ctx, it, Target::NotFound))),
    ],
    calls: &[
        CallKind::of::<Render>(),
        CallKind::of::<signed_out::SignOut>(),
        CallKind::of::<signed_out::IsSignedOut>(),
    ],
    ..Feature::NONE
};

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
        concat!(include_str!("parts.css"), include_str!("pages.css"), include_str!("insights.css")),
    )
    .header("cache-control", "max-age=300")
}
