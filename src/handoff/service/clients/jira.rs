//! Jira Cloud. A ticket carries a label of its own, by which a search finds it again.

use async_trait::async_trait;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};

use super::api::{Service, ServiceApi, Tracker};
use crate::error::Result;
use crate::handoff::delivered::TicketAttempt;
use crate::handoff::notice::TicketContent;
use crate::handoff::rich_text::{RichBlock, RichSpan, RichText};
use crate::ports::{Method, Request, Response, encode_component};
use crate::runtime::Ctx;
use crate::text::digest;

const API: ServiceApi = ServiceApi { name: "Jira", key: "JIRA_API_TOKEN" };
const PROJECT: &str = "JIRA_PROJECT";
/// Jira counts the JSON of a description.
const MAX_CHARS: usize = 32_000;

pub struct Jira;

#[async_trait(?Send)]
impl Service for Jira {
    fn api(&self) -> &'static ServiceApi {
        &API
    }

    async fn probe(&self, ctx: &Ctx) -> Result<&'static str> {
        let path = format!("project/{}", encode_component(&project(ctx)?));
        send(ctx, request(ctx, Method::Get, &path)?).await?;
        Ok("The token can see the project.")
    }
}

#[async_trait(?Send)]
impl Tracker for Jira {
    fn project_setting(&self) -> &'static str {
        PROJECT
    }

    async fn create(
        &self,
        ctx: &Ctx,
        attempt: &TicketAttempt,
        content: &TicketContent,
    ) -> Result<String> {
        let kind = ctx.settings.value("JIRA_ISSUE_TYPE")?;
        let mut body = fields(content);
        body["fields"]["project"] = json!({ "key": project(ctx)? });
        body["fields"]["issuetype"] = json!({ "name": kind });
        body["fields"]["labels"] = json!([label(attempt)]);
        let answer = send(ctx, request(ctx, Method::Post, "issue")?.json(&body)?).await?;
        API.text_at(&answer, "/id")
    }

    async fn find(
        &self,
        ctx: &Ctx,
        attempt: &TicketAttempt,
        _: &TicketContent,
    ) -> Result<Option<String>> {
        let search = json!({ "jql": format!("labels = \"{}\"", label(attempt)), "maxResults": 1 });
        let answer = send(ctx, request(ctx, Method::Post, "search/jql")?.json(&search)?).await?;
        API.list_at(&answer, "/issues")?.first().map(|issue| API.text_at(issue, "/id")).transpose()
    }

    async fn update(&self, ctx: &Ctx, id: &str, content: &TicketContent) -> Result<()> {
        let request = request(ctx, Method::Put, &format!("issue/{}", encode_component(id)))?;
        send(ctx, request.json(&fields(content))?).await.map(drop)
    }
}

/// Jira serves a request with a bad token as a stranger's, with 404 or an empty list, and says so
/// only in a header.
async fn send(ctx: &Ctx, request: Request) -> Result<Value> {
    let mut response = API.exchange(ctx, &request).await?;
    let reason = response.headers.get("x-seraph-loginreason").unwrap_or_default();
    if reason.contains("AUTHENTICATED_FAILED") || reason.contains("AUTHENTICATION_DENIED") {
        response = Response::new(401, "text/plain", "it is wrong, or has expired.");
    }
    API.read(ctx, &request, &response)
}

fn project(ctx: &Ctx) -> Result<String> {
    Ok(ctx.settings.secret(PROJECT)?.to_uppercase())
}

fn label(attempt: &TicketAttempt) -> String {
    format!("concierge-{}", digest(&attempt.uuid, 12))
}

fn request(ctx: &Ctx, method: Method, path: &str) -> Result<Request> {
    let url = format!("{}/rest/api/3/{path}", ctx.settings.secure_url("JIRA_URL")?);
    let login = format!("{}:{}", ctx.settings.secret("JIRA_EMAIL")?, ctx.settings.secret(API.key)?);
    let basic = format!("Basic {}", BASE64_STANDARD.encode(login));
    Ok(Request::new(method, url)
        .header("authorization", basic)
        .header("accept", "application/json"))
}

fn fields(content: &TicketContent) -> Value {
    let body = content.body.within(MAX_CHARS, |text| document(text).to_string());
    json!({ "fields": { "summary": content.title, "description": document(&body) } })
}

/// In the Atlassian Document Format.
fn document(text: &RichText) -> Value {
    let blocks = text.0.iter().map(|block| match block {
        RichBlock::Line(line) => paragraph(line),
        RichBlock::Quote(lines) => node("blockquote", lines.iter().map(|line| paragraph(line))),
        RichBlock::Code(code) => node("codeBlock", [json!({ "type": "text", "text": code })]),
        RichBlock::List(lines) => {
            node("bulletList", lines.iter().map(|line| node("listItem", [paragraph(line)])))
        }
    });
    json!({ "type": "doc", "version": 1, "content": Vec::from_iter(blocks) })
}

fn paragraph(line: &[RichSpan]) -> Value {
    let text = |span: &RichSpan| {
        let marks = match span {
            RichSpan::Text(_) => json!([]),
            RichSpan::Bold(_) => json!([{ "type": "strong" }]),
            RichSpan::Code(_) => json!([{ "type": "code" }]),
            RichSpan::Link(url) => json!([{ "type": "link", "attrs": { "href": url } }]),
        };
        json!({ "type": "text", "text": span.text(), "marks": marks })
    };
    node("paragraph", line.iter().map(text))
}

fn node(kind: &str, content: impl IntoIterator<Item = Value>) -> Value {
    json!({ "type": kind, "content": Vec::from_iter(content) })
}
