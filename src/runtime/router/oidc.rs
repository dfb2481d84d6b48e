//! Verifies the OIDC token of a GitHub Actions run.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::error::{Error, Result};
use crate::ids::RepoId;
use crate::ports::Request;
use crate::runtime::Ctx;
use crate::settings::Settings;
use crate::text::read_json;
use crate::time::{MINUTE, SECOND, Timestamp};

#[derive(Deserialize)]
struct Header {
    alg: String,
    kid: String,
}

#[derive(Deserialize)]
struct Claims {
    iss: String,
    /// One name or a list.
    aud: Value,
    exp: i64,
    #[serde(default)]
    nbf: i64,
    repository_id: RepoId,
}

#[derive(Deserialize)]
struct KeySet {
    keys: Vec<Value>,
}

pub fn looks_like_jwt(token: &str) -> bool {
    token.starts_with("eyJ") && token.matches('.').count() == 2
}

/// The repository whose workflow was given `token`. The audience is the Worker's own origin, so a
/// token made for another service or another Concierge does not work here.
pub async fn verify(ctx: &Ctx, token: &str, origin: &str) -> Result<RepoId> {
    let malformed = || rejected("is not one of GitHub Actions");
    let (signed, signature) = token.rsplit_once('.').ok_or_else(malformed)?;
    let (header, claims) = signed.split_once('.').ok_or_else(malformed)?;
    let (header, claims): (Header, Claims) =
        part(header).zip(part(claims)).ok_or_else(malformed)?;
    let signature = URL_SAFE_NO_PAD.decode(signature).map_err(|_| malformed())?;

    let issuer = issuer(&ctx.settings)?;
    let audience = ctx.settings.get("OIDC_AUDIENCE").unwrap_or_else(|| origin.to_owned());
    check(&claims, &issuer, &audience, ctx.now())?;
    let keys = key_set(ctx, &issuer).await?.keys;
    match keys.iter().find(|key| header.alg == "RS256" && key["kid"] == header.kid) {
        Some(key) if ctx.crypto.verify_rs256(key, signed.as_bytes(), &signature).await? => {
            Ok(claims.repository_id)
        }
        _ => Err(rejected("is not signed by GitHub Actions")),
    }
}

fn check(claims: &Claims, issuer: &str, audience: &str, now: Timestamp) -> Result<()> {
    let audiences = claims.aud.as_array().map_or(std::slice::from_ref(&claims.aud), Vec::as_slice);
    let is_ours = |name: &str| {
        name.trim_end_matches('/').eq_ignore_ascii_case(audience.trim_end_matches('/'))
    };
    if claims.iss != issuer {
        Err(rejected(&format!("was not issued by {issuer}")))
    } else if !audiences.iter().filter_map(Value::as_str).any(is_ours) {
        Err(rejected(&format!("must have the audience {audience}")))
    } else if Timestamp::from_seconds(claims.exp) <= now
        || now + MINUTE < Timestamp::from_seconds(claims.nbf)
    {
        Err(rejected("has expired or is not valid yet"))
    } else {
        Ok(())
    }
}

fn issuer(settings: &Settings) -> Result<String> {
    let origin = settings.github_web_url()?;
    let default = match origin.strip_prefix("https://") {
        Some("github.com") => "https://token.actions.githubusercontent.com".to_owned(),
        Some(site) if site.ends_with(".ghe.com") => format!("https://token.actions.{site}"),
        _ => format!("{origin}/_services/token"),
    };
    settings.url_or("OIDC_ISSUER", &default)
}

async fn key_set(ctx: &Ctx, issuer: &str) -> Result<KeySet> {
    let response =
        ctx.http.send(Request::get(format!("{issuer}/.well-known/jwks")), 10 * SECOND).await?;
    read_json(&response.body).map_err(|_| {
        Error::Unavailable(format!("{issuer} answered {} in place of its keys.", response.status))
    })
}

fn part<T: DeserializeOwned>(encoded: &str) -> Option<T> {
    read_json(&URL_SAFE_NO_PAD.decode(encoded).ok()?).ok()
}

fn rejected(why: &str) -> Error {
    Error::Unauthorized(format!("The OIDC token {why}."))
}
