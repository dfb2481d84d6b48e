//! The operator's dashboard: pages rendered here, with no script and nothing from elsewhere.
//!
//! The front Worker checks who is asking; a throwaway object gathers and renders the page.

pub mod activity;
mod charts;
mod comment;
mod conversation;
mod conversations;
mod entry;
mod form;
mod format;
mod held_up;
mod inbox;
mod insights;
mod job;
mod jobs;
mod layout;
mod outcome;
mod overview;
mod paths;
mod press;
mod preview;
mod reasons;
mod scope;
mod serve;
mod session;
mod sign_in;
mod signed_out;
mod timeline;

use self::paths::{ANY_OTHER, HOME, SIGN_IN, SIGN_OUT, STYLE};
use crate::ports::Response;
use crate::runtime::{Access, CallKind, Feature, Handler, Route};

const PAGE: Handler = Handler::Front(|ctx, it| Box::pin(serve::serve(ctx, it.request)));

/// The routes are open to the router, because `session` admits a cookie as well as the token.
pub const FEATURE: Feature = Feature {
    routes: &[
        get(SIGN_IN, Handler::Front(|_, _| Box::pin(async { Ok(sign_in::sign_in_page()) }))),
        post(SIGN_IN, Handler::Front(|ctx, it| Box::pin(sign_in::sign_in(ctx, it.request)))),
        post(SIGN_OUT, Handler::Front(|ctx, it| Box::pin(sign_in::sign_out(ctx, it.request)))),
        get(STYLE, Handler::Front(|_, _| Box::pin(async { Ok(style()) }))),
        get(HOME, PAGE),
        post(HOME, PAGE),
        get(ANY_OTHER, PAGE),
        post(ANY_OTHER, PAGE),
    ],
    calls: &[
        CallKind::of::<form::PageRequest>(),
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
    let css = concat!(include_str!("parts.css"), include_str!("pages.css"));
    Response::new(200, "text/css; charset=utf-8", css).header("cache-control", "max-age=300")
}
