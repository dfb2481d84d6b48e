//! The entry points, and the ports on Cloudflare's runtime. Nothing is decided here.

mod ai;
mod crypto;
mod http;
mod objects;
mod platform;
mod store;
mod warm_up;

use std::rc::Rc;

use serde_json::json;
use worker::{Context, Env, ScheduleContext, ScheduledEvent, event, web_sys};

use self::platform::Platform;
use crate::APP;
use crate::runtime::{Ctx, Ports};

#[event(start)]
fn start() {
    // Without it the first request is only slower, so a failure is nobody's concern.
    worker::wasm_bindgen_futures::spawn_local(async { drop(warm_up::run().await) });
}

#[event(fetch)]
async fn fetch(
    request: web_sys::Request,
    env: Env,
    _: Context,
) -> worker::Result<web_sys::Response> {
    let platform = Platform::new(env);
    let (head, mut body) = http::open(&platform, request);
    Ok(http::to_js(&APP.on_request(platform.ctx(), head, &mut body).await)?)
}

#[event(scheduled)]
async fn scheduled(_: ScheduledEvent, env: Env, _: ScheduleContext) {
    let ctx = Platform::new(env).ctx();
    if let Err(error) = APP.on_schedule(&ctx).await {
        ctx.log("schedule_failed", json!({ "cause": error.to_string() }));
    }
}

impl Platform {
    /// For one invocation.
    fn ctx(self: &Rc<Self>) -> Ctx {
        APP.ctx(self.ports())
    }

    fn ports(self: &Rc<Self>) -> Ports {
        Ports {
            settings: self.settings.clone(),
            http: self.clone(),
            clock: self.clone(),
            crypto: self.clone(),
            objects: self.clone(),
            ai: self.clone(),
            log: self.clone(),
        }
    }
}
