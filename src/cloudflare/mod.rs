//! The entry points, and the ports on Cloudflare's runtime. Nothing is decided here.

mod crypto;
mod http;
mod objects;
mod store;

use std::rc::Rc;
use std::time::Duration;

use async_trait::async_trait;
use js_sys::{JSON, Reflect};
use serde_json::{Value, json};
use wasm_bindgen::{JsCast, JsValue};
use worker::{Context, Delay, Env, ScheduleContext, ScheduledEvent, event, web_sys};

use crate::APP;
use crate::error::Error;
use crate::ports::{Clock, Log};
use crate::runtime::{Ctx, Ports, recovery};
use crate::settings::Settings;
use crate::time::Timestamp;

#[event(fetch)]
async fn fetch(
    request: web_sys::Request,
    env: Env,
    _: Context,
) -> worker::Result<web_sys::Response> {
    let runtime = Rc::new(Runtime { env });
    let (head, mut body) = http::open(&runtime, request);
    Ok(http::to_js(&APP.on_request(runtime.ctx(), head, &mut body).await)?)
}

#[event(scheduled)]
async fn scheduled(_: ScheduledEvent, env: Env, _: ScheduleContext) {
    let ctx = Rc::new(Runtime { env }).ctx();
    if let Err(error) = recovery::on_schedule(&ctx).await {
        ctx.log("schedule_failed", json!({ "cause": error.to_string() }));
    }
}

/// Implements every port but the store.
struct Runtime {
    env: Env,
}

impl Runtime {
    /// For one invocation.
    fn ctx(self: &Rc<Self>) -> Ctx {
        let runtime = self.clone();
        APP.ctx(Ports {
            settings: Rc::new(Settings::new(move |name| runtime.setting(name))),
            http: self.clone(),
            clock: self.clone(),
            crypto: self.clone(),
            objects: self.clone(),
            log: self.clone(),
        })
    }

    /// A variable in wrangler.toml may also be a number, a boolean or a list.
    fn setting(&self, name: &str) -> Option<String> {
        let value = Reflect::get(&self.env, &name.into())
            .ok()
            .filter(|value| !value.is_null_or_undefined())?;
        match value.dyn_ref::<js_sys::Array>() {
            Some(list) => Some(list.join(",").into()),
            None => value.as_string().or_else(|| JSON::stringify(&value).ok()?.as_string()),
        }
    }
}

#[async_trait(?Send)]
impl Clock for Runtime {
    fn now(&self) -> Timestamp {
        Timestamp::from_millis(js_sys::Date::now() as i64)
    }

    async fn sleep(&self, duration: Duration) {
        Delay::from(duration).await;
    }
}

impl Log for Runtime {
    fn write(&self, line: &Value) {
        worker::console_log!("{line}");
    }
}

/// The message of a JavaScript exception.
fn describe(thrown: &JsValue) -> String {
    let message = thrown.dyn_ref::<js_sys::Error>().map(|error| error.message().into());
    message.or_else(|| thrown.as_string()).unwrap_or_else(|| "an unknown error".into())
}

fn internal(thrown: JsValue) -> Error {
    Error::Internal(describe(&thrown))
}
