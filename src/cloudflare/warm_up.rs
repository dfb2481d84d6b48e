//! Runs a few webhooks through the front Worker as the isolate starts.
//!
//! V8 compiles a wasm function when it is first called. Start-up has a second for that, and a
//! request on the Free plan has 10 ms in all.

use std::rc::Rc;

use async_trait::async_trait;
use hmac::{Hmac, KeyInit, Mac};
use js_sys::JSON;
use serde_json::json;
use sha2::Sha256;
use wasm_bindgen::{JsCast, JsValue};

use super::http;
use super::platform::{Platform, internal};
use crate::APP;
use crate::error::{Error, Result};
use crate::ports::{Method, ObjectName, Objects, Request, Response};
use crate::runtime::Ports;
use crate::runtime::router::Buffered;

const SECRET: &str = "a sample";
const SAMPLES: [(&str, &str); 4] = [
    ("issues", "opened"),
    ("issues", "labeled"),
    ("issue_comment", "created"),
    ("pull_request_review", "submitted"),
];

/// It has no binding and no setting of the operator's, so it can reach nothing.
pub(super) async fn run() -> Result<()> {
    let env = JSON::parse(&json!({ "GITHUB_WEBHOOK_SECRET": SECRET }).to_string());
    let platform = Platform::new(env.map_err(internal)?.unchecked_into());
    for (name, action) in SAMPLES {
        let sample = sample(name, action)?;
        let ctx =
            APP.ctx(Ports { objects: Rc::new(Nowhere(platform.clone())), ..platform.ports() });
        let (head, _) = http::open(&platform, http::request_to_js(&sample, &JsValue::NULL, None)?);
        let response =
            APP.on_request(ctx.clone(), head, &mut Buffered::new(&ctx, sample.body)).await;
        http::to_js(&response).map_err(internal)?;
    }
    Ok(())
}

fn sample(name: &str, action: &str) -> Result<Request> {
    let (user, time) = (json!({ "login": "a", "id": 1, "type": "User" }), "2026-01-01T00:00:00Z");
    let text = "It **fails** with `é`:\n\n```\nError\n```\n\n> Why?\n\n- [See](https://a.test)\n\n/bot help";
    let item = json!({
        "id": 1, "number": 1, "title": "a", "body": text, "user": user, "state": "open", "draft": false,
        "labels": [{ "name": "bug" }], "assignees": [user], "created_at": time, "closed_at": null,
    });
    let mut payload = json!({
        "action": action, "label": { "name": "bug" }, "installation": { "id": 1 },
        "repository": { "id": 1, "full_name": "a/b", "private": false },
        "sender": { "login": "b", "type": "User" },
    });
    let parts: &[_] = match name {
        "issues" => &["issue"],
        "issue_comment" => &["issue", "comment"],
        _ => &["pull_request", "review"],
    };
    parts.iter().for_each(|part| payload[part] = item.clone());
    let request = Request::new(Method::Post, "https://a.test/webhook").json(&payload)?;
    let mac = Hmac::<Sha256>::new_from_slice(SECRET.as_bytes()).map_err(Error::internal)?;
    let mac = hex::encode(mac.chain_update(&request.body).finalize().into_bytes());
    Ok((request.header("x-github-event", name).header("x-github-delivery", "1"))
        .header("x-hub-signature-256", format!("sha256={mac}")))
}

/// Goes as far towards an object as it can without a binding, and reports success.
struct Nowhere(Rc<Platform>);

#[async_trait(?Send)]
impl Objects for Nowhere {
    async fn send(&self, to: &ObjectName, request: Request) -> Result<Response> {
        let _unbound = self.0.send(to, request).await;
        Response::json(200, &[1])
    }
}
