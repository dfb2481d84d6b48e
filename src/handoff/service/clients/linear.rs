//! Linear, which lets us choose a ticket's id.

use async_trait::async_trait;
use serde_json::{Value, json};

use super::api::{Service, ServiceApi, Tracker};
use crate::error::{Error, Result};
use crate::handoff::delivered::TicketAttempt;
use crate::handoff::markup::markdown;
use crate::handoff::notice::TicketContent;
use crate::ports::{Method, Request, Response};
use crate::runtime::Ctx;
use crate::text::read_json;

const API: ServiceApi = ServiceApi { name: "Linear", key: "LINEAR_API_KEY" };
const TEAM: &str = "LINEAR_TEAM_ID";

const READ_TEAM: &str = "query($id: String!) { team(id: $id) { id } }";
const CREATE: &str =
    "mutation($input: IssueCreateInput!) { issueCreate(input: $input) { issue { id } } }";
const FIND: &str = "query($id: ID!) { issues(filter: { id: { eq: $id } }, includeArchived: true) { nodes { id } } }";
const UPDATE: &str = "mutation($id: String!, $input: IssueUpdateInput!) {
    issueUpdate(id: $id, input: $input) { issue { id } }
}";

pub struct Linear;

#[async_trait(?Send)]
impl Service for Linear {
    fn api(&self) -> &'static ServiceApi {
        &API
    }

    async fn probe(&self, ctx: &Ctx) -> Result<&'static str> {
        graphql(ctx, READ_TEAM, json!({ "id": ctx.settings.secret(TEAM)? })).await?;
        Ok("The key can see the team.")
    }
}

#[async_trait(?Send)]
impl Tracker for Linear {
    fn project_setting(&self) -> &'static str {
        TEAM
    }

    async fn create(
        &self,
        ctx: &Ctx,
        attempt: &TicketAttempt,
        content: &TicketContent,
    ) -> Result<String> {
        let mut input = fields(content);
        input["id"] = json!(attempt.uuid);
        input["teamId"] = json!(ctx.settings.secret(TEAM)?);
        let answer = graphql(ctx, CREATE, json!({ "input": input })).await?;
        API.text_at(&answer, "/data/issueCreate/issue/id")
    }

    async fn find(
        &self,
        ctx: &Ctx,
        attempt: &TicketAttempt,
        _: &TicketContent,
    ) -> Result<Option<String>> {
        Ok(exists(ctx, &attempt.uuid).await?.then(|| attempt.uuid.clone()))
    }

    async fn update(&self, ctx: &Ctx, id: &str, content: &TicketContent) -> Result<()> {
        match graphql(ctx, UPDATE, json!({ "id": id, "input": fields(content) })).await {
            // Linear gives a missing ticket the same code as any other bad input.
            Err(Error::Refused { .. }) if !exists(ctx, id).await? => {
                Err(Error::NotFound("The ticket in Linear was deleted.".into()))
            }
            answer => API.text_at(&answer?, "/data/issueUpdate/issue/id").map(drop),
        }
    }
}

fn fields(content: &TicketContent) -> Value {
    json!({ "title": content.title, "description": markdown(&content.body, "\n\n") })
}

async fn exists(ctx: &Ctx, id: &str) -> Result<bool> {
    let answer = graphql(ctx, FIND, json!({ "id": id })).await?;
    Ok(!API.list_at(&answer, "/data/issues/nodes")?.is_empty())
}

/// Linear names the kind of a failure in the body, under status 200 or 400.
async fn graphql(ctx: &Ctx, query: &str, variables: Value) -> Result<Value> {
    let url = ctx.settings.secure_url("LINEAR_API_URL")?;
    let request = Request::new(Method::Post, url)
        .header("authorization", ctx.settings.secret(API.key)?)
        .json(&json!({ "query": query, "variables": variables }))?;
    let response = API.exchange(ctx, &request).await?;
    let answer: Value = read_json(&response.body).unwrap_or_default();
    let error = &answer["errors"][0];
    let status = match error["extensions"]["code"].as_str() {
        Some("RATELIMITED") => 429,
        Some("AUTHENTICATION_ERROR" | "FORBIDDEN") => 401,
        Some("INTERNAL_ERROR" | "INTERNAL_SERVER_ERROR") => 500,
        _ if !response.is_success() => response.status,
        _ if error.is_null() => return Ok(answer),
        _ => 400,
    };
    API.read(ctx, &request, &Response { status, ..response })
}
