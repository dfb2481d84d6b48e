//! `POST /mcp`: the review routes as tools of the Model Context Protocol.
//!
//! The transport is Streamable HTTP with no session and no stream. A tool call becomes a request
//! to our own router with the caller's own token, so tools and routes cannot drift apart.

mod rpc;
mod tools;

use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use self::rpc::{Fault, RpcMessage, RpcReply};
use self::tools::{Arguments, TOOLS};
use crate::error::{Error, Result};
use crate::ports::{Request, Response};
use crate::responses::check::MAX_FILE_BYTES;
use crate::runtime::{Access, Ctx, Feature, Handler, Incoming, Route};
use crate::text;

pub const FEATURE: Feature = Feature {
    routes: &[Route::post(
        "/mcp",
        Handler::Scratch(|ctx, incoming| Box::pin(serve(ctx, incoming))),
    )
    .access(Access::Anyone)
    // A file sent as a string grows by its escapes.
    .body_limit(2 * MAX_FILE_BYTES)],
    ..Feature::NONE
};

/// Newest first.
const VERSIONS: [&str; 3] = ["2025-11-25", "2025-06-18", "2025-03-26"];

const INSTRUCTIONS: &str = "To answer a pull request's review: read get_review_prompt, make and push \
    the fixes, fill in get_responses_skeleton, and send it with post_responses.";

async fn serve(ctx: Ctx, Incoming { request, .. }: Incoming) -> Result<Response> {
    check_headers(&request)?;
    let body = text::decode(&request.body)?;
    let (messages, is_batch) = match rpc::read(&body) {
        Ok(read) => read,
        Err(fault) => return Response::json(400, &RpcReply::new(None, Err(fault))),
    };
    let mut replies = Vec::new();
    for RpcMessage { id, method, params, .. } in messages {
        // Notifications and responses need nothing of a server that keeps no state.
        if let (Some(id), Some(method)) = (id, method) {
            replies.push(RpcReply::new(Some(id), answer(&ctx, &request, &method, params).await));
        }
    }
    match replies.as_slice() {
        [] => Ok(Response::empty(202)),
        [reply] if !is_batch => Response::json(200, reply),
        all => Response::json(200, &all),
    }
}

fn check_headers(request: &Request) -> Result<()> {
    if request
        .headers
        .get("origin")
        .is_some_and(|origin| !origin.eq_ignore_ascii_case(request.origin()))
    {
        return Err(Error::Forbidden("/mcp takes no requests from another site's pages.".into()));
    }
    if request
        .headers
        .get("mcp-protocol-version")
        .is_some_and(|version| !VERSIONS.contains(&version))
    {
        return Err(Error::Invalid(format!(
            "MCP-Protocol-Version must be one of {}.",
            VERSIONS.join(", ")
        )));
    }
    Ok(())
}

async fn answer(
    ctx: &Ctx,
    outer: &Request,
    method: &str,
    params: Option<&RawValue>,
) -> Result<Value, Fault> {
    match method {
        "initialize" => initialize(params),
        "ping" => Ok(json!({})),
        "tools/list" => {
            Ok(json!({ "tools": TOOLS.iter().map(tools::McpTool::describe).collect::<Vec<_>>() }))
        }
        "tools/call" => call(ctx, outer, params).await,
        _ => Err(Fault::unknown_method()),
    }
}

fn initialize(params: Option<&RawValue>) -> Result<Value, Fault> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Hello {
        protocol_version: String,
    }
    let Hello { protocol_version } = rpc::params(params)?;
    let agreed = VERSIONS.into_iter().find(|&known| known == protocol_version);
    Ok(json!({
        "protocolVersion": agreed.unwrap_or(VERSIONS[0]),
        "capabilities": { "tools": {} },
        "serverInfo": { "name": "concierge", "version": env!("CARGO_PKG_VERSION") },
        "instructions": INSTRUCTIONS,
    }))
}

async fn call(ctx: &Ctx, outer: &Request, params: Option<&RawValue>) -> Result<Value, Fault> {
    #[derive(Deserialize)]
    struct Call<'a> {
        name: String,
        #[serde(borrow)]
        arguments: Option<Arguments<'a>>,
    }
    let Call { name, arguments } = rpc::params(params)?;
    let tool = TOOLS.iter().find(|tool| tool.name == name);
    let tool =
        tool.ok_or_else(|| Fault::invalid_params("No tool has that name. tools/list names them."))?;
    // A wrong argument is the tool's error and not the protocol's, so that the model gets to read it.
    let (text, is_error) = match tool.request(&arguments.unwrap_or_default()) {
        Ok(mut request) => {
            request.url.insert_str(0, outer.origin());
            let token = outer.headers.get("authorization").unwrap_or_default();
            tool.result(&ctx.dispatch(request.header("authorization", token)).await)
        }
        Err(error) => (error.to_string(), true),
    };
    Ok(json!({ "content": [{ "type": "text", "text": text }], "isError": is_error }))
}
