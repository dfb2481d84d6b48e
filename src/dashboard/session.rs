//! Sessions, and telling our own forms from another site's.
//!
//! A session is a cookie signed with the API token. Changing the token ends every session.

use std::time::Duration;

use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;

use super::form::{CSRF_FIELD, FormFields};
use super::paths::HOME;
use super::signed_out::{IsSignedOut, SignOut};
use crate::error::{Error, Result};
use crate::ports::{Method, Request};
use crate::runtime::router::is_same_secret;
use crate::runtime::{Address, Ctx};
use crate::time::Timestamp;

const COOKIE: &str = "concierge_session";
const LIFETIME: Duration = Duration::from_hours(12);

/// The cookie is `expiry.id.signature`.
pub struct Session {
    cookie: String,
    id: String,
    expires_at: Timestamp,
}

impl Session {
    pub fn open(ctx: &Ctx, api_token: &str) -> Result<Self> {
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

    /// What its forms must carry.
    pub fn csrf(&self, api_token: &str) -> Result<String> {
        sign(api_token, &format!("form {}", self.cookie))
    }

    /// Voids every copy of its cookie.
    pub async fn end(self, ctx: &Ctx) -> Result<()> {
        ctx.call(&Address::Directory, &SignOut { session_id: self.id, until: self.expires_at })
            .await
    }

    /// The request's, unless it has expired or was signed out.
    pub async fn of(ctx: &Ctx, request: &Request, api_token: &str) -> Result<Option<Self>> {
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
    let is_form = request.method == Method::Post;
    // Before the session, so that another site's text is never carried through a sign-in.
    if is_form {
        check_origin(request)?;
    }
    let session = Session::of(ctx, request, &api_token).await?;
    let session = session.ok_or_else(|| Error::Unauthorized(String::new()))?;
    let csrf = session.csrf(&api_token)?;
    if is_form && !is_same_secret(form.get(CSRF_FIELD), &csrf) {
        return Err(Error::Forbidden("This form is out of date. Load its page again.".into()));
    }
    Ok(csrf)
}

fn sign(api_token: &str, message: &str) -> Result<String> {
    let mac = Hmac::<Sha256>::new_from_slice(api_token.as_bytes()).map_err(Error::internal)?;
    Ok(hex::encode(mac.chain_update(message).finalize().into_bytes()))
}

/// `SameSite` alone would trust every other Worker under the same `workers.dev` name.
pub fn check_origin(request: &Request) -> Result<()> {
    let is_ours = match request.headers.get("sec-fetch-site") {
        Some(site) => site == "same-origin",
        None => request
            .headers
            .get("origin")
            .is_none_or(|origin| origin.eq_ignore_ascii_case(&request.origin())),
    };
    is_ours
        .then_some(())
        .ok_or_else(|| Error::Forbidden("This form was sent from another site.".into()))
}

/// The `Set-Cookie` for `session`, or one that clears it. `Lax`, so that a link from a chat or from
/// GitHub opens its page. No `GET` changes anything.
pub fn set_cookie(request: &Request, session: Option<&Session>) -> String {
    let (session, lifetime) = session.map_or(("", Duration::ZERO), |it| (&it.cookie, LIFETIME));
    let secure = if request.url.starts_with("https:") { "; Secure" } else { "" };
    format!(
        "{COOKIE}={session}; Path={HOME}; Max-Age={}; HttpOnly; SameSite=Lax{secure}",
        lifetime.as_secs()
    )
}
