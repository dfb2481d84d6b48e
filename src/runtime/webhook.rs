//! The routes that need no token: `POST /webhook` bounds, verifies, sorts and stores a delivery.

use futures::future::try_join_all;
use serde_json::json;

use super::queue::Enqueue;
use super::{Access, Ctx, Disposition, Feature, Handler, Incoming, Order, Route};
use crate::error::{Error, Result};
use crate::github::webhook::{Event, claimed_mac};
use crate::ports::Response;
use crate::text::{digest, prefix};

pub const FEATURE: Feature = Feature {
    routes: &[
        Route::post("/webhook", Handler::Front(|ctx, incoming| Box::pin(receive(ctx, incoming))))
            .access(Access::Open)
            // GitHub sends nothing larger.
            .body_limit(25 << 20),
        Route::get("/health", Handler::Front(|_, _| Box::pin(async { health() })))
            .access(Access::Open),
    ],
    ..Feature::NONE
};

fn health() -> Result<Response> {
    Response::json(200, &json!({ "status": "ok", "version": env!("CARGO_PKG_VERSION") }))
}

async fn receive(ctx: Ctx, Incoming { request, .. }: Incoming) -> Result<Response> {
    let secret = ctx.settings.webhook_secret()?;
    let header =
        |name: &str| request.headers.get(name).map(str::trim).filter(|value| !value.is_empty());
    let is_signed = match header("x-hub-signature-256").and_then(claimed_mac) {
        Some(mac) => ctx.crypto.verify_hmac(&secret, &request.body, &mac).await?,
        None => false,
    };
    if !is_signed {
        return Err(Error::Unauthorized(
            "X-Hub-Signature-256 is missing or wrong. The webhook's secret must equal GITHUB_WEBHOOK_SECRET.".into(),
        ));
    }
    let name = header("x-github-event")
        .ok_or_else(|| Error::Invalid("X-GitHub-Event is missing.".into()))?;
    if name == "ping" {
        return ignored("A ping needs no work: the webhook is set up.");
    }
    if !ctx.events().contains(&name) {
        return ignored("Concierge does not use this event.");
    }
    let delivery = header("x-github-delivery")
        .map_or_else(|| digest(&request.body, 32), |id| prefix(id, 100).into());
    let event = Event::parse(name, &delivery, &request.body)?;
    if event
        .repository
        .as_ref()
        .is_some_and(|repository| !ctx.settings.allows(&repository.full_name))
    {
        return ignored("The repository is not in ALLOWED_REPOS.");
    }
    match sort(ctx.registry.on_event(&event, &ctx.settings), &delivery) {
        Ok(batches) => {
            try_join_all(batches.into_iter().map(|orders| store(&ctx, orders))).await?;
            Response::json(202, &json!({ "status": "accepted", "delivery": delivery }))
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

async fn store(ctx: &Ctx, orders: Vec<Order>) -> Result<()> {
    let Some(to) = orders.first().map(|order| order.to.clone()) else { return Ok(()) };
    let enqueue = Enqueue(orders);
    // GitHub will not send it again, and the keys make a second try safe.
    if ctx.call(&to, &enqueue).await.is_err() {
        ctx.call(&to, &enqueue).await?;
    }
    Ok(())
}

fn ignored(reason: &str) -> Result<Response> {
    Response::json(200, &json!({ "status": "ignored", "reason": reason }))
}
