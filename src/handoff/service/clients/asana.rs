//! Asana. Its search is for paid plans, so a task is found again among the project's recent ones,
//! by the link in its first line.

use std::time::Duration;

use async_trait::async_trait;
use serde_json::{Value, json};

use super::api::{Service, ServiceApi, Tracker};
use crate::error::{Error, Result};
use crate::handoff::delivered::TicketAttempt;
use crate::handoff::markup::{html, plain};
use crate::handoff::notice::TicketContent;
use crate::ports::{Method, Request, encode_component};
use crate::runtime::Ctx;

const API: ServiceApi = ServiceApi { name: "Asana", key: "ASANA_TOKEN" };
const PROJECT: &str = "ASANA_PROJECT_ID";
const CLOCK_SLACK: Duration = Duration::from_mins(10);
/// Of 100 tasks each.
const MAX_PAGES: usize = 30;

pub struct Asana;

#[async_trait(?Send)]
impl Service for Asana {
    fn api(&self) -> &'static ServiceApi {
        &API
    }

    async fn probe(&self, ctx: &Ctx) -> Result<&'static str> {
        let path = format!("projects/{}", encode_component(&ctx.settings.secret(PROJECT)?));
        API.send(ctx, request(ctx, Method::Get, &path)?).await?;
        Ok("The token can see the project.")
    }
}

#[async_trait(?Send)]
impl Tracker for Asana {
    fn project_setting(&self) -> &'static str {
        PROJECT
    }

    async fn create(
        &self,
        ctx: &Ctx,
        _: &TicketAttempt,
        content: &TicketContent,
    ) -> Result<String> {
        let mut body = fields(content);
        body["data"]["projects"] = json!([ctx.settings.secret(PROJECT)?]);
        let answer = API.send(ctx, request(ctx, Method::Post, "tasks")?.json(&body)?).await?;
        API.text_at(&answer, "/data/gid")
    }

    async fn find(
        &self,
        ctx: &Ctx,
        attempt: &TicketAttempt,
        content: &TicketContent,
    ) -> Result<Option<String>> {
        let notes = plain(&content.body);
        let is_ours = |task: &&Value| {
            task["notes"].as_str().is_some_and(|it| it.lines().next() == notes.lines().next())
        };
        let first_page = format!(
            "tasks?project={}&modified_since={}&opt_fields=notes&limit=100",
            encode_component(&ctx.settings.secret(PROJECT)?),
            (attempt.first_at - CLOCK_SLACK).whole_seconds(),
        );
        let mut path = first_page.clone();
        for _ in 0..MAX_PAGES {
            let page = API.send(ctx, request(ctx, Method::Get, &path)?).await?;
            if let Some(task) = API.list_at(&page, "/data")?.iter().find(is_ours) {
                return API.text_at(task, "/gid").map(Some);
            }
            let Some(offset) = page["next_page"]["offset"].as_str() else { return Ok(None) };
            path = format!("{first_page}&offset={}", encode_component(offset));
        }
        Err(Error::TooLarge("Too many tasks in Asana have changed to find ours among them.".into()))
    }

    async fn update(&self, ctx: &Ctx, id: &str, content: &TicketContent) -> Result<()> {
        let request = request(ctx, Method::Put, &format!("tasks/{}", encode_component(id)))?;
        API.send(ctx, request.json(&fields(content))?).await.map(drop)
    }
}

fn request(ctx: &Ctx, method: Method, path: &str) -> Result<Request> {
    let base = ctx.settings.secure_url("ASANA_API_URL")?;
    let bearer = format!("Bearer {}", ctx.settings.secret(API.key)?);
    Ok(Request::new(method, format!("{base}/{path}")).header("authorization", bearer))
}

fn fields(content: &TicketContent) -> Value {
    let notes = format!("<body>{}</body>", html(&content.body, true));
    json!({ "data": { "name": content.title, "html_notes": notes } })
}
