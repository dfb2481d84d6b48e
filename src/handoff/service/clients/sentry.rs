//! Sentry, which groups events into issues and counts them.

use async_trait::async_trait;
use serde_json::Value;

use super::api::{ErrorLog, Service, ServiceApi};
use crate::error::{Result, optional};
use crate::handoff::error_clues::{ErrorClues, ErrorId};
use crate::handoff::error_history::ErrorStats;
use crate::ports::{Request, encode_component};
use crate::runtime::Ctx;

const API: ServiceApi = ServiceApi { name: "Sentry", key: "SENTRY_AUTH_TOKEN" };

pub struct Sentry;

#[async_trait(?Send)]
impl Service for Sentry {
    fn api(&self) -> &'static ServiceApi {
        &API
    }

    async fn probe(&self, ctx: &Ctx) -> Result<&'static str> {
        get(ctx, "issues/?limit=1").await?;
        Ok("The token can read the organization's issues.")
    }
}

#[async_trait(?Send)]
impl ErrorLog for Sentry {
    async fn look_up(&self, ctx: &Ctx, clues: &ErrorClues) -> Result<Option<ErrorStats>> {
        for id in &clues.ids {
            // An id may be of another organization, or no id of Sentry's at all.
            if let Some(stats) = optional(by_id(ctx, id).await)?.flatten() {
                return Ok(Some(stats));
            }
        }
        let Some(phrase) = &clues.phrase else { return Ok(None) };
        let query = encode_component(&format!("\"{phrase}\""));
        let found =
            get(ctx, &format!("issues/?query={query}&statsPeriod=90d&sort=freq&limit=1")).await?;
        match API.list_at(&found, "")?.first() {
            Some(issue) => stats(ctx, &API.text_at(issue, "/id")?, false).await.map(Some),
            None => Ok(None),
        }
    }
}

async fn by_id(ctx: &Ctx, id: &ErrorId) -> Result<Option<ErrorStats>> {
    let resolve = async |path: String| API.text_at(&get(ctx, &path).await?, "/groupId");
    let issue = match id {
        ErrorId::SentryIssue(id) => id.clone(),
        ErrorId::SentryShort(id) => resolve(format!("shortids/{id}/")).await?,
        ErrorId::Event(id) => resolve(format!("eventids/{id}/")).await?,
        ErrorId::Trace(_) => return Ok(None),
    };
    stats(ctx, &issue, true).await.map(Some)
}

async fn stats(ctx: &Ctx, id: &str, is_by_id: bool) -> Result<ErrorStats> {
    let issue = get(ctx, &format!("issues/{}/", encode_component(id))).await?;
    let text = |pointer| API.text_at(&issue, pointer).ok();
    Ok(ErrorStats {
        is_by_id,
        count: API.text_at(&issue, "/count")?.parse().map_err(|_| API.unreadable())?,
        days: None,
        first_seen: text("/firstSeen").and_then(|at| at.parse().ok()),
        first_release: text("/firstRelease/version"),
        last_release: text("/lastRelease/version"),
        url: text("/permalink"),
    })
}

async fn get(ctx: &Ctx, path: &str) -> Result<Value> {
    let base = ctx.settings.secure_url("SENTRY_URL")?;
    let organization = encode_component(&ctx.settings.secret("SENTRY_ORG")?);
    let request = Request::get(format!("{base}/api/0/organizations/{organization}/{path}"));
    let bearer = format!("Bearer {}", ctx.settings.secret(API.key)?);
    API.send(ctx, request.header("authorization", bearer)).await
}
