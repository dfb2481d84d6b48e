//! Finds a request's route, admits its caller, and runs it in the right place.

mod auth;
mod oidc;
mod problem;
mod route;

use std::mem::take;

use async_trait::async_trait;

pub use self::auth::{Access, Caller, is_same_secret};
pub use self::problem::{problem, with_status};
pub use self::route::{Handler, Incoming, Route};
use super::{Address, Ctx, Object};
use crate::error::{Error, Result};
use crate::ids::{RepoName, ThreadRef};
use crate::ports::{Body, Method, ObjectName, Request, Response};

/// Tells the object whom the front Worker admitted. Nothing else can reach an object.
const CALLER_HEADER: &str = "x-concierge-caller";

/// The request's route, or the answer that says why it has none.
pub(super) fn find(
    routes: impl Iterator<Item = &'static Route> + Clone,
    head: &Request,
) -> Result<&'static Route, Response> {
    let method = if head.method == Method::Head { Method::Get } else { head.method };
    let path = head.path();
    if let Some(route) = routes.clone().find(|it| it.method == method && it.matches(path)) {
        return Ok(route);
    }
    let methods: Vec<&str> =
        routes.filter(|route| route.matches(path)).map(|route| route.method.as_str()).collect();
    if methods.is_empty() {
        return Err(with_status(404, "No such route. The routes are listed in docs/openapi.yaml."));
    }
    let allowed = methods.join(", ");
    Err(with_status(405, &format!("This route takes {allowed}.")).header("allow", allowed))
}

/// The front Worker's half of a route.
pub(super) async fn serve(
    ctx: Ctx,
    route: &'static Route,
    head: Request,
    body: &mut dyn Body,
) -> Response {
    admit_and_run(&ctx, route, head, body).await.unwrap_or_else(|error| problem(&ctx, &error))
}

async fn admit_and_run(
    ctx: &Ctx,
    route: &'static Route,
    head: Request,
    body: &mut dyn Body,
) -> Result<Response> {
    let credential = auth::identify(ctx, route.access, &head).await?;
    let caller = credential.caller();
    let declared = head.headers.get("content-length").and_then(|length| length.parse::<u64>().ok());
    let limit = route.body_limit as u64;
    if let Some(length) = declared.filter(|&length| route.method != Method::Get && length > limit) {
        // A client that is cut off while it sends sees a broken pipe, and never the reason.
        if length <= 2 * limit {
            body.discard().await;
        }
        return Err(too_large(route));
    }
    let repo = async || {
        let param = |name| route.param::<String>(head.path(), name);
        let name: RepoName = format!("{}/{}", param("owner")?, param("repo")?).parse()?;
        auth::open_repo(ctx, route.access, &credential, &name).await
    };
    let address = match route.handler {
        Handler::Front(handle) | Handler::Divided(handle, _) => {
            return handle(ctx.clone(), read(route, head, body, caller).await?).await;
        }
        Handler::Scratch(_) => Address::Scratch,
        Handler::Repository(_) => Address::Repository(repo().await?),
        Handler::Thread(_) => {
            let number = route.param(head.path(), "number")?;
            Address::Thread(ThreadRef { repo: repo().await?, number })
        }
    };
    let (object, head) = admitted(ctx, &address, head, caller)?;
    body.forward(&object, head).await
}

/// Sends a request that the front Worker has admitted to the second handler of its route.
pub(super) async fn pass_on(ctx: &Ctx, to: &Address, incoming: Incoming) -> Result<Response> {
    let (object, request) = admitted(ctx, to, incoming.request, incoming.caller)?;
    ctx.objects.send(&object, request).await
}

fn admitted(
    ctx: &Ctx,
    to: &Address,
    head: Request,
    caller: Caller,
) -> Result<(ObjectName, Request)> {
    let caller = serde_json::to_string(&caller).map_err(Error::internal)?;
    to.envelope(&*ctx.crypto, head.header(CALLER_HEADER, caller))
}

/// The second half of a route that runs in an object.
pub(super) async fn serve_admitted(
    object: Object,
    route: &'static Route,
    head: Request,
    body: &mut dyn Body,
) -> Response {
    let ctx = object.ctx.clone();
    let caller = head.headers.get(CALLER_HEADER).and_then(|json| serde_json::from_str(json).ok());
    let outcome = async {
        let caller =
            caller.ok_or_else(|| Error::internal("A request to an object names no caller."))?;
        let incoming = read(route, head, body, caller).await?;
        match route.handler {
            Handler::Front(handle) | Handler::Scratch(handle) => handle(object.ctx, incoming).await,
            Handler::Divided(_, handle) | Handler::Repository(handle) | Handler::Thread(handle) => {
                handle(object, incoming).await
            }
        }
    };
    outcome.await.unwrap_or_else(|error| problem(&ctx, &error))
}

async fn read(
    route: &'static Route,
    head: Request,
    body: &mut dyn Body,
    caller: Caller,
) -> Result<Incoming> {
    let body = match route.method {
        Method::Get => Vec::new(),
        _ => body.read(route.body_limit).await?.ok_or_else(|| too_large(route))?,
    };
    Ok(Incoming { request: head.body(body), caller, route })
}

fn too_large(route: &Route) -> Error {
    let size = match route.body_limit {
        bytes if bytes >= 1 << 20 => format!("{} MB", bytes >> 20),
        bytes => format!("{bytes} bytes"),
    };
    Error::TooLarge(format!(
        "The body of {} {} may be {size} at most.",
        route.method, route.pattern
    ))
}

/// A [`Body`] that is already in memory.
pub struct Buffered {
    ctx: Ctx,
    bytes: Vec<u8>,
}

impl Buffered {
    pub fn new(ctx: &Ctx, bytes: Vec<u8>) -> Self {
        Self { ctx: ctx.clone(), bytes }
    }
}

#[async_trait(?Send)]
impl Body for Buffered {
    async fn read(&mut self, limit: usize) -> Result<Option<Vec<u8>>> {
        Ok(Some(take(&mut self.bytes)).filter(|bytes| bytes.len() <= limit))
    }

    async fn forward(&mut self, to: &ObjectName, head: Request) -> Result<Response> {
        self.ctx.objects.send(to, head.body(take(&mut self.bytes))).await
    }
}
