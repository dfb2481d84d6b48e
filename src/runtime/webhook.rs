//! The routes that need no token: `POST /webhook` bounds, verifies, sorts and stores a delivery.

use futures::future::try_join_all;
use serde_json::json;

use super::queue::Enqueue;
use super::{
    Access, Address, Ctx, Disposition, Feature, Handler, Incoming, Object, Order, Route, router,
};
use crate::error::{Error, Result};
use crate::github::webhook::{Event, claimed_mac};
use crate::ports::{Request, Response};
use crate::text::{digest, prefix};

pub const FEATURE: Feature = Feature {
    routes: &[
        Route::post(
            "/webhook",
            Handler::Divided(
                |ctx, it| Box::pin(receive(ctx, it)),
                |object, it| Box::pin(take_over(object, it)),
            ),
        )
        .access(Access::Open)
        // GitHub sends nothing larger.
        .body_limit(25 << 20),
        Route::get("/health", Handler::Front(|_, _| Box::pin(async { health() })))
            .access(Access::Open),
    ],
    ..Feature::NONE
};

/// The front Worker has 10 ms of CPU on the Free plan, so it does not even parse a longer payload.
/// Most are 10 to 30 kB.
const MAX_BYTES_AT_THE_DOOR: usize = 48 << 10;
/// Reading Markdown takes a new isolate about half a millisecond for each kB.
const MAX_COMMENT_BYTES_AT_THE_DOOR: usize = 2 << 10;
/// Only a push is longer, and an isolate has no room for a second copy of the longest.
const MAX_BYTES_KEPT: usize = 2 << 20;

fn health() -> Result<Response> {
    Response::json(200, &json!({ "status": "ok", "version": env!("CARGO_PKG_VERSION") }))
}

async fn receive(ctx: Ctx, incoming: Incoming) -> Result<Response> {
    let request = &incoming.request;
    verify(&ctx, request).await?;
    let name = event_name(request)?;
    if name == "ping" {
        return ignored("A ping needs no work: the webhook is set up.");
    }
    if !ctx.events().contains(&name) {
        return ignored("Concierge does not use this event.");
    }
    if request.body.len() > MAX_BYTES_AT_THE_DOOR {
        return pass_on(&ctx, &Address::Scratch, incoming).await;
    }
    let event = parse(request)?;
    match event.thread() {
        Some(thread) if has_text_to_read(&event) && is_allowed(&ctx, &event) => {
            pass_on(&ctx, &Address::Thread(thread), incoming).await
        }
        _ => take(&ctx, None, &event).await,
    }
}

/// A new issue is redacted before it is stored, and a comment is searched for commands.
fn has_text_to_read(event: &Event) -> bool {
    let Some(comment) = event.comment.as_ref().or(event.review.as_ref()) else {
        return event.name == "issues" && event.action == "opened";
    };
    let earlier = event.changes.body.as_ref().map_or(0, |old| old.from.len());
    comment.body.len() + earlier > MAX_COMMENT_BYTES_AT_THE_DOOR
}

/// In an object, which has the CPU time that the front Worker lacks.
async fn take_over(object: Object, incoming: Incoming) -> Result<Response> {
    take(&object.ctx, Some(&object), &parse(&incoming.request)?).await
}

async fn verify(ctx: &Ctx, request: &Request) -> Result<()> {
    let secret = ctx.settings.webhook_secret()?;
    if let Some(mac) = header(request, "x-hub-signature-256").and_then(claimed_mac)
        && ctx.crypto.verify_hmac(&secret, &request.body, &mac).await?
    {
        return Ok(());
    }
    Err(Error::Unauthorized(
        "X-Hub-Signature-256 is missing or wrong. The webhook's secret must equal GITHUB_WEBHOOK_SECRET.".into(),
    ))
}

fn header<'a>(request: &'a Request, name: &str) -> Option<&'a str> {
    request.headers.get(name).map(str::trim).filter(|value| !value.is_empty())
}

fn event_name(request: &Request) -> Result<&str> {
    header(request, "x-github-event")
        .ok_or_else(|| Error::Invalid("X-GitHub-Event is missing.".into()))
}

fn parse(request: &Request) -> Result<Event> {
    let delivery = header(request, "x-github-delivery")
        .map_or_else(|| digest(&request.body, 32), |id| prefix(id, 100).into());
    Event::parse(event_name(request)?, &delivery, &request.body)
}

fn is_allowed(ctx: &Ctx, event: &Event) -> bool {
    event.repository.as_ref().is_none_or(|repository| ctx.settings.allows(&repository.full_name))
}

/// Sorts an event and stores its jobs. `here` is the object in which this runs.
async fn take(ctx: &Ctx, here: Option<&Object>, event: &Event) -> Result<Response> {
    if !is_allowed(ctx, event) {
        return ignored("The repository is not in ALLOWED_REPOS.");
    }
    match sort(ctx.registry.on_event(event, &ctx.settings), &event.delivery) {
        Ok(batches) => {
            try_join_all(batches.into_iter().map(|orders| store(ctx, here, orders))).await?;
            Response::json(202, &json!({ "status": "accepted", "delivery": event.delivery }))
        }
        Err(reason) => ignored(reason),
    }
}

/// The orders for each object, or why there are none.
fn sort(dispositions: Vec<Disposition>, delivery: &str) -> Result<Vec<Vec<Order>>, &'static str> {
    let mut batches: Vec<Vec<Order>> = Vec::new();
    let mut reason = None;
    for disposition in dispositions {
        let orders = match disposition {
            Disposition::Work(orders) => orders,
            Disposition::Ignore(why) => {
                reason.get_or_insert(why);
                continue;
            }
            Disposition::Pass => continue,
        };
        for order in orders {
            let order = if order.key.is_some() { order } else { order.once(delivery) };
            match batches.iter_mut().find(|batch| batch.iter().any(|other| other.to == order.to)) {
                Some(batch) => batch.push(order),
                None => batches.push(vec![order]),
            }
        }
    }
    if batches.is_empty() {
        Err(reason.unwrap_or("Concierge does not use this action."))
    } else {
        Ok(batches)
    }
}

/// GitHub will not send an event again, and the keys make a second try safe.
async fn store(ctx: &Ctx, here: Option<&Object>, orders: Vec<Order>) -> Result<()> {
    let Some(to) = orders.first().map(|order| order.to.clone()) else { return Ok(()) };
    if let Some(object) = here.filter(|object| object.address == to) {
        return object.enqueue_all(&orders).await.map(drop);
    }
    let enqueue = Enqueue(orders);
    if ctx.call(&to, &enqueue).await.is_err() {
        ctx.call(&to, &enqueue).await?;
    }
    Ok(())
}

/// With a second try, as in [`store`].
async fn pass_on(ctx: &Ctx, to: &Address, incoming: Incoming) -> Result<Response> {
    let copy = (incoming.request.body.len() <= MAX_BYTES_KEPT).then(|| incoming.clone());
    match (router::pass_on(ctx, to, incoming).await, copy) {
        (Ok(response), _) if response.status < 500 => Ok(response),
        (_, Some(copy)) => router::pass_on(ctx, to, copy).await,
        (failed, None) => failed,
    }
}

fn ignored(reason: &str) -> Result<Response> {
    Response::json(200, &json!({ "status": "ignored", "reason": reason }))
}
