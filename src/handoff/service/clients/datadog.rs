//! Datadog's logs. They are not grouped, so an error is all the lines that share its message.

use async_trait::async_trait;
use futures::future::try_join;
use serde_json::{Value, json};

use super::api::{ErrorLog, Service, ServiceApi};
use crate::error::Result;
use crate::handoff::error_clues::{ErrorClues, ErrorId, fixed_phrase};
use crate::handoff::error_history::ErrorStats;
use crate::ports::{Method, Request};
use crate::runtime::Ctx;

const API: ServiceApi = ServiceApi { name: "Datadog", key: "DATADOG_API_KEY" };
/// The longest that Datadog's usual plans keep logs.
const DAYS: u32 = 30;

pub struct Datadog;

#[async_trait(?Send)]
impl Service for Datadog {
    fn api(&self) -> &'static ServiceApi {
        &API
    }

    async fn probe(&self, ctx: &Ctx) -> Result<&'static str> {
        post(ctx, "events/search", &json!({ "page": { "limit": 1 } })).await?;
        Ok("The keys can search logs.")
    }
}

#[async_trait(?Send)]
impl ErrorLog for Datadog {
    async fn look_up(&self, ctx: &Ctx, clues: &ErrorClues) -> Result<Option<ErrorStats>> {
        let traced = phrase_of_trace(ctx, clues).await?;
        let Some(phrase) = traced.as_ref().or(clues.phrase.as_ref()) else { return Ok(None) };
        let query = format!("\"{phrase}\"");
        let count = json!({ "filter": filter(&query), "compute": [{ "aggregation": "count" }] });
        let (first, count) =
            try_join(oldest(ctx, &query), post(ctx, "analytics/aggregate", &count)).await?;
        let Some(first) = first else { return Ok(None) };
        let count = count.pointer("/data/buckets/0/computes/c0").and_then(Value::as_f64);
        let mut tags = first["tags"].as_array().into_iter().flatten();
        Ok(Some(ErrorStats {
            is_by_id: traced.is_some(),
            count: count.ok_or_else(|| API.unreadable())? as u64,
            days: Some(DAYS),
            first_seen: first["timestamp"].as_str().and_then(|at| at.parse().ok()),
            first_release: tags
                .find_map(|tag| Some(tag.as_str()?.strip_prefix("version:")?.into())),
            last_release: None,
            url: None,
        }))
    }
}

/// From the first error that was logged in a trace that the report names.
async fn phrase_of_trace(ctx: &Ctx, clues: &ErrorClues) -> Result<Option<String>> {
    let Some(ErrorId::Trace(id)) = clues.ids.iter().find(|id| matches!(id, ErrorId::Trace(_)))
    else {
        return Ok(None);
    };
    let log = oldest(ctx, &format!("trace_id:{id} status:error")).await?.unwrap_or_default();
    Ok(log["message"].as_str().and_then(|message| fixed_phrase(message.lines().next()?)))
}

/// The attributes of the oldest line that matches.
async fn oldest(ctx: &Ctx, query: &str) -> Result<Option<Value>> {
    let search = json!({ "filter": filter(query), "sort": "timestamp", "page": { "limit": 1 } });
    let found = post(ctx, "events/search", &search).await?;
    Ok(API.list_at(&found, "/data")?.first().map(|log| log["attributes"].clone()))
}

fn filter(query: &str) -> Value {
    json!({ "query": query, "from": format!("now-{DAYS}d"), "to": "now" })
}

async fn post(ctx: &Ctx, path: &str, body: &Value) -> Result<Value> {
    let base = ctx.settings.secure_url("DATADOG_API_URL")?;
    let request = Request::new(Method::Post, format!("{base}/api/v2/logs/{path}"))
        .header("dd-api-key", ctx.settings.secret(API.key)?)
        .header("dd-application-key", ctx.settings.secret("DATADOG_APP_KEY")?);
    API.send(ctx, request.json(body)?).await
}
