//! Signing in, and telling our own forms from another site's.
//!
//! A session is a cookie signed with the API token. Changing the token ends every session.

use std::time::Duration;

use hmac::{Hmac, KeyInit, Mac};
use maud::{Markup, html};
use sha2::Sha256;

use super::form::{CSRF_FIELD, FormFields};
use super::layout::{HtmlPage, hidden, redirect};
use super::paths::{HOME, SIGN_IN};
use super::signed_out::{IsSignedOut, SignOut};
use crate::error::{Error, Result};
use crate::ports::{Method, Request, Response};
use crate::runtime::router::is_same_secret;
use crate::runtime::{Address, Ctx};
use crate::time::Timestamp;

const COOKIE: &str = "concierge_session";
const LIFETIME: Duration = Duration::from_hours(12);

/// The cookie is `expiry.id.signature`.
struct Session {
    cookie: String,
    id: String,
    expires_at: Timestamp,
}

impl Session {
    fn open(ctx: &Ctx, api_token: &str) -> Result<Self> {
        let (expires_at, id) = (ctx.now() + LIFETIME, hex::encode(ctx.crypto.random()?));
        let claim = format!("{}.{id}", expires_at.seconds());
        let cookie = format!("{claim}.{}", sign(api_token, &format!("session {claim}"))?);
        Ok(Self { cookie, id, expires_at })
    }

    fn verify(cookie: &str, api_token: &str) -> Option<Self> {
        let (claim, signature) = cookie.rsplit_once('.')?;
        let (expiry, id) = claim.split_once('.')?;
        let expires_at = Timestamp::from_seconds(expiry.parse().ok()?);
        is_same_secret(signature, &sign(api_token, &format!("session {claim}")).ok()?)
            .then(|| Self { cookie: cookie.into(), id: id.into(), expires_at })
    }

    fn csrf(&self, api_token: &str) -> Result<String> {
        sign(api_token, &format!("form {}", self.cookie))
    }

    /// The request's, unless it has expired or was signed out.
    async fn of(ctx: &Ctx, request: &Request, api_token: &str) -> Result<Option<Self>> {
        let cookies = request.headers.get("cookie").unwrap_or_default().split(';');
        let live = cookies
            .filter_map(|cookie| cookie.trim().strip_prefix(COOKIE)?.strip_prefix('='))
            .filter_map(|cookie| Self::verify(cookie, api_token))
            .find(|session| ctx.now() < session.expires_at);
        let Some(session) = live else { return Ok(None) };
        let is_signed_out = ctx.call(&Address::Directory, &IsSignedOut(session.id.clone())).await?;
        Ok((!is_signed_out).then_some(session))
    }
}

/// Admits an operator, and gives what their forms must carry in [`CSRF_FIELD`].
pub async fn admit(ctx: &Ctx, request: &Request, form: &FormFields) -> Result<String> {
    let api_token = ctx.settings.api_token()?;
    let bearer =
        request.headers.get("authorization").and_then(|value| value.trim().split_once(' '));
    // A browser never sends this by itself, so it needs no more proof.
    if bearer.is_some_and(|(scheme, given)| {
        scheme.eq_ignore_ascii_case("bearer") && is_same_secret(given.trim(), &api_token)
    }) {
        return Ok(String::new());
    }
    let session = Session::of(ctx, request, &api_token).await?;
    let session = session.ok_or_else(|| Error::Unauthorized(String::new()))?;
    let csrf = session.csrf(&api_token)?;
    if request.method == Method::Post {
        check_origin(request)?;
        if !is_same_secret(form.get(CSRF_FIELD), &csrf) {
            return Err(Error::Forbidden("This form is out of date. Load its page again.".into()));
        }
    }
    Ok(csrf)
}

/// The page for a request that `admit` refused. After signing in, the visitor goes on to `next`.
/// It gives back the draft that they had edited in `form`.
pub fn refusal(error: &Error, next: &str, form: &FormFields) -> Response {
    let Error::Unauthorized(problem) = error else {
        return HtmlPage::error(error, form).respond(None);
    };
    let page = HtmlPage { status: 401, ..sign_in_form(problem, next, form) };
    page.respond(None).header("www-authenticate", "Bearer")
}

pub fn sign_in_page() -> Response {
    sign_in_form("", HOME, &FormFields::default()).respond(None)
}

fn sign_in_form(problem: &str, next: &str, form: &FormFields) -> HtmlPage {
    let body = html! {
        form.card method="post" action=(SIGN_IN) {
            @if !problem.is_empty() { p.notice.bad role="alert" { (problem) } }
            input type="hidden" name="next" value=(next);
            label { "API token" input type="password" name="token" autocomplete="current-password" required autofocus; }
            p.muted { "The value of the Worker's " code { "API_TOKEN" } " secret." }
            button.primary { "Sign in" }
            (unsent_draft(form))
        }
    };
    HtmlPage::new("Sign in", "", body)
}

/// The draft that was posted without a session, as fields of the next form.
fn unsent_draft(form: &FormFields) -> Markup {
    html! {
        @if !form.get("text").is_empty() {
            (hidden("reply", form.get("reply")))
            label { "Your text" textarea name="text" rows="10" { (form.get("text")) } }
        }
    }
}

/// Offers the draft that has come through the sign-in, for the page `next` to post.
fn resumed_draft(form: &FormFields, next: &str, csrf: &str) -> Response {
    let body = html! {
        form.card method="post" action=(next) {
            p { "You are signed in. Your text has not been posted yet." }
            (hidden(CSRF_FIELD, csrf))
            (unsent_draft(form))
            p { button.primary name="action" value="post" { "Post to the issue" } " " a href=(next) { "Cancel" } }
        }
    };
    HtmlPage::new("Your draft", "", body).respond(Some(csrf))
}

pub async fn sign_in(ctx: Ctx, request: Request) -> Result<Response> {
    let form = FormFields::of(&request);
    let next = Some(form.get("next")).filter(|next| is_our_page(next)).unwrap_or(HOME);
    let signed_in = async {
        check_origin(&request)?;
        let api_token = ctx.settings.api_token()?;
        if !is_same_secret(form.get("token"), &api_token) {
            return Err(Error::Unauthorized("That is not the API token.".into()));
        }
        // A new session would spoil the forms that are open in other tabs.
        let current = Session::of(&ctx, &request, &api_token).await?;
        let session = current.map_or_else(|| Session::open(&ctx, &api_token), Ok)?;
        let response = match form.get("text") {
            "" => redirect(next),
            _ => resumed_draft(&form, next, &session.csrf(&api_token)?),
        };
        Ok(response.header("set-cookie", cookie(&request, &session.cookie, LIFETIME)))
    };
    Ok(signed_in.await.unwrap_or_else(|error| refusal(&error, next, &form)))
}

pub async fn sign_out(ctx: Ctx, request: Request) -> Result<Response> {
    let form = FormFields::of(&request);
    if let Err(error) = admit(&ctx, &request, &form).await {
        return Ok(refusal(&error, HOME, &form));
    }
    let mut response = redirect(HOME);
    if let Some(session) = Session::of(&ctx, &request, &ctx.settings.api_token()?).await? {
        let sign_out = SignOut { session_id: session.id, until: session.expires_at };
        // This browser forgets its cookie even if we cannot note that copies are void.
        if let Err(error) = ctx.call(&Address::Directory, &sign_out).await {
            response = refusal(&error, HOME, &form);
        }
    }
    Ok(response.header("set-cookie", cookie(&request, "", Duration::ZERO)))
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

/// `Lax`, so that a link from a chat or from GitHub opens its page. No `GET` changes anything.
fn cookie(request: &Request, session: &str, lifetime: Duration) -> String {
    let secure = if request.url.starts_with("https:") { "; Secure" } else { "" };
    format!(
        "{COOKIE}={session}; Path={HOME}; Max-Age={}; HttpOnly; SameSite=Lax{secure}",
        lifetime.as_secs()
    )
}
