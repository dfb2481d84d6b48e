//! Signing in, and telling our own forms from another site's.
//!
//! A session is a cookie signed with the API token. Nothing is stored, and changing the token
//! ends every session.

use std::time::Duration;

use hmac::{Hmac, KeyInit, Mac};
use maud::html;
use sha2::Sha256;

use super::form::{CSRF_FIELD, FormFields};
use super::layout::{HtmlPage, redirect};
use super::paths::{HOME, SIGN_IN};
use crate::error::{Error, Result};
use crate::ports::{Method, Request, Response};
use crate::runtime::Ctx;
use crate::runtime::router::is_same_secret;
use crate::time::Timestamp;

const COOKIE: &str = "concierge_session";
const LIFETIME: Duration = Duration::from_hours(12);

/// Admits an operator, and gives what their forms must carry in [`CSRF_FIELD`].
pub fn admit(ctx: &Ctx, request: &Request, form: &FormFields) -> Result<String> {
    let api_token = ctx.settings.api_token()?;
    let bearer =
        request.headers.get("authorization").and_then(|value| value.trim().split_once(' '));
    // A browser never sends this by itself, so it needs no more proof.
    if bearer.is_some_and(|(scheme, given)| {
        scheme.eq_ignore_ascii_case("bearer") && is_same_secret(given.trim(), &api_token)
    }) {
        return Ok(String::new());
    }
    let cookies = request.headers.get("cookie").unwrap_or_default().split(';');
    let mut sessions =
        cookies.filter_map(|cookie| cookie.trim().strip_prefix(COOKIE)?.strip_prefix('='));
    let session = sessions.find(|session| is_live(session, &api_token, ctx.now()));
    let session = session.ok_or_else(|| Error::Unauthorized(String::new()))?;
    let csrf = sign(&api_token, &format!("form {session}"))?;
    if request.method == Method::Post {
        check_origin(request)?;
        if !is_same_secret(form.get(CSRF_FIELD), &csrf) {
            return Err(Error::Forbidden("This form is out of date. Load its page again.".into()));
        }
    }
    Ok(csrf)
}

/// The page for a request that `admit` refused. After signing in, the visitor goes on to `next`.
pub fn refusal(error: &Error, next: &str) -> Response {
    let Error::Unauthorized(problem) = error else { return HtmlPage::error(error).respond(None) };
    let body = html! {
        form.card method="post" action=(SIGN_IN) {
            @if !problem.is_empty() { p.notice.bad role="alert" { (problem) } }
            input type="hidden" name="next" value=(next);
            label { "API token" input type="password" name="token" autocomplete="current-password" required autofocus; }
            p.muted { "The value of the Worker's " code { "API_TOKEN" } " secret." }
            button.primary { "Sign in" }
        }
    };
    HtmlPage { status: 401, ..HtmlPage::new("Sign in", "", body) }
        .respond(None)
        .header("www-authenticate", "Bearer")
}

pub fn sign_in(ctx: &Ctx, request: &Request) -> Response {
    let form = FormFields::of(request);
    let next = Some(form.get("next")).filter(|next| is_our_page(next)).unwrap_or(HOME);
    match open(ctx, request, form.get("token")) {
        Ok(session) => redirect(next).header("set-cookie", cookie(request, &session, LIFETIME)),
        Err(error) => refusal(&error, next),
    }
}

pub fn sign_out(ctx: &Ctx, request: &Request) -> Response {
    match admit(ctx, request, &FormFields::of(request)) {
        Ok(_) => redirect(HOME).header("set-cookie", cookie(request, "", Duration::ZERO)),
        Err(error) => refusal(&error, HOME),
    }
}

/// A new session: `expiry.nonce.signature`.
fn open(ctx: &Ctx, request: &Request, given: &str) -> Result<String> {
    check_origin(request)?;
    let api_token = ctx.settings.api_token()?;
    if !is_same_secret(given, &api_token) {
        return Err(Error::Unauthorized("That is not the API token.".into()));
    }
    let claim =
        format!("{}.{}", (ctx.now() + LIFETIME).seconds(), hex::encode(ctx.crypto.random()?));
    Ok(format!("{claim}.{}", sign(&api_token, &format!("session {claim}"))?))
}

fn is_live(session: &str, api_token: &str, now: Timestamp) -> bool {
    let Some((claim, signature)) = session.rsplit_once('.') else { return false };
    let expiry = claim.split('.').next().and_then(|seconds| seconds.parse::<i64>().ok());
    expiry.is_some_and(|expiry| now.seconds() < expiry)
        && sign(api_token, &format!("session {claim}"))
            .is_ok_and(|ours| is_same_secret(signature, &ours))
}

fn sign(api_token: &str, message: &str) -> Result<String> {
    let mac = Hmac::<Sha256>::new_from_slice(api_token.as_bytes()).map_err(Error::internal)?;
    Ok(hex::encode(mac.chain_update(message).finalize().into_bytes()))
}

/// `SameSite` alone would trust every other Worker under the same `workers.dev` name.
fn check_origin(request: &Request) -> Result<()> {
    let is_ours = match request.headers.get("sec-fetch-site") {
        Some(site) => site == "same-origin",
        None => request
            .headers
            .get("origin")
            .is_none_or(|origin| origin.eq_ignore_ascii_case(request.origin())),
    };
    is_ours
        .then_some(())
        .ok_or_else(|| Error::Forbidden("This form was sent from another site.".into()))
}

fn is_our_page(path: &str) -> bool {
    path.starts_with(HOME)
        && !path.contains("..")
        && path.bytes().all(|byte| byte.is_ascii_graphic() && byte != b'\\')
}

fn cookie(request: &Request, session: &str, lifetime: Duration) -> String {
    let secure = if request.url.starts_with("https:") { "; Secure" } else { "" };
    format!(
        "{COOKIE}={session}; Path={HOME}; Max-Age={}; HttpOnly; SameSite=Strict{secure}",
        lifetime.as_secs()
    )
}
