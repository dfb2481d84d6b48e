//! `POST /mcp`: the routes of a review and of the inbox as tools of the Model Context Protocol.
//!
//! The transport is Streamable HTTP with no session and no stream. A tool call becomes a request
//! to our own router with the caller's own token, so tools and routes cannot drift apart.

mod paging;
mod rpc;
mod tools;
mod version;

use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use self::rpc::{Fault, RpcMessage, RpcReply};
use self::tools::{Arguments, McpTool, TOOLS};
use self::version::{Era, VERSIONS};
use crate::error::{Error, Result};
use crate::ports::{Request, Response};
use crate::responses::check::MAX_FILE_BYTES;
use crate::runtime::{Access, Ctx, Feature, Handler, Incoming, Route};
use crate::settings::parse_flag;
use crate::text;
use crate::time::SECOND;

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

/// How long a client may keep the list of tools, which changes only with a deployment.
const LIST_TTL_MS: u32 = 3_600_000;

const INSTRUCTIONS: &str = "To answer a pull request's review: read get_review_prompt, make and push \
    the fixes, and answer with post_responses. Repeat until get_review_status says done.";

/// Clients give up on a call after a minute.
const LONGEST_WAIT_SECONDS: u32 = 45;

async fn serve(ctx: Ctx, Incoming { request, .. }: Incoming) -> Result<Response> {
    check_origin(&request)?;
    let body = text::decode(&request.body)?;
    let (messages, is_batch) = match rpc::read(&body) {
        Ok(read) => read,
        Err(fault) => return Response::json(400, &RpcReply::new(None, Err(fault))),
    };
    let (mut replies, mut status) = (Vec::new(), 200);
    for RpcMessage { id, method, params, .. } in messages {
        // Notifications and responses need nothing of a server that keeps no state.
        let (Some(id), Some(method)) = (id, method) else { continue };
        let outcome = match version::era(&request.headers, &method, params) {
            Ok(Era::Handshake) => answer(&ctx, &request, &method, params).await,
            Ok(Era::Stateless) => answer(&ctx, &request, &method, params)
                .await
                .map(|result| stateless(result, &method))
                .inspect_err(|fault| status = if fault.is_unknown_method() { 404 } else { 200 }),
            Err(fault) => {
                status = 400;
                Err(fault)
            }
        };
        replies.push(RpcReply::new(Some(id), outcome));
    }
    match replies.as_slice() {
        [] => Ok(Response::empty(202)),
        [reply] if !is_batch => Response::json(status, reply),
        all => Response::json(200, &all),
    }
}

fn check_origin(request: &Request) -> Result<()> {
    if request
        .headers
        .get("origin")
        .is_some_and(|origin| !origin.eq_ignore_ascii_case(&request.origin()))
    {
        return Err(Error::Forbidden("/mcp takes no requests from another site's pages.".into()));
    }
    Ok(())
}

/// A result with what revision 2026-07-28 adds to it.
fn stateless(mut result: Value, method: &str) -> Value {
    result["resultType"] = "complete".into();
    result["_meta"] = json!({ "io.modelcontextprotocol/serverInfo": server_info() });
    if matches!(method, "server/discover" | "tools/list") {
        (result["ttlMs"], result["cacheScope"]) = (LIST_TTL_MS.into(), "public".into());
    }
    result
}

fn server_info() -> Value {
    json!({ "name": "concierge", "version": env!("CARGO_PKG_VERSION") })
}

async fn answer(
    ctx: &Ctx,
    outer: &Request,
    method: &str,
    params: Option<&RawValue>,
) -> Result<Value, Fault> {
    match method {
        "initialize" => initialize(params),
        "server/discover" => Ok(json!({
            "supportedVersions": VERSIONS,
            "capabilities": { "tools": {} },
            "instructions": INSTRUCTIONS,
        })),
        "ping" => Ok(json!({})),
        "tools/list" => Ok(
            json!({ "tools": TOOLS.iter().map(|tool| tool.describe(outer)).collect::<Vec<_>>() }),
        ),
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
    Ok(json!({
        "protocolVersion": version::agree(&protocol_version),
        "capabilities": { "tools": {} },
        "serverInfo": server_info(),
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
    let (texts, is_error) = run(ctx, outer, tool, &arguments.unwrap_or_default())
        .await
        .unwrap_or_else(|error| (vec![error.to_string()], true));
    let content: Vec<_> =
        texts.into_iter().map(|text| json!({ "type": "text", "text": text })).collect();
    Ok(json!({ "content": content, "isError": is_error }))
}

/// A page of the route's answer and, if there is more, how to get that; and whether it is a failure.
async fn run(
    ctx: &Ctx,
    outer: &Request,
    tool: &McpTool,
    arguments: &Arguments<'_>,
) -> Result<(Vec<String>, bool)> {
    let mut values = tool.read(arguments, outer)?;
    let (cursor, waits) =
        (values.remove("cursor"), values.remove("wait").and_then(|it| parse_flag(&it)));
    let mut request = tool.request(values)?;
    request.url.insert_str(0, &outer.origin());
    let request =
        request.header("authorization", outer.headers.get("authorization").unwrap_or_default());
    let (deadline, mut pause) = (ctx.now() + LONGEST_WAIT_SECONDS * SECOND, 2 * SECOND);
    let mut response = ctx.dispatch(request.clone()).await;
    let is_pending = |it: &Response| {
        text::read_json::<Value>(&it.body).is_ok_and(|it| it["worth_waiting"] == true)
    };
    while waits == Some(true) && is_pending(&response) && ctx.now() + pause < deadline {
        ctx.clock.sleep(pause).await;
        (response, pause) = (ctx.dispatch(request.clone()).await, (2 * pause).min(12 * SECOND));
    }
    let (text, is_error) = tool.result(&response);
    let (page, next) = paging::page(&text, cursor.as_deref())?;
    let more = next.map(|next| {
        format!("There is more. Call {} and `cursor`: \"{next}\".", tool.continues_in(&response))
    });
    Ok(([page.to_owned()].into_iter().chain(more).collect(), is_error))
}
