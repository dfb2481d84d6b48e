//! Cloudflare's environment, with the simplest of the ports on it.

use std::rc::Rc;
use std::time::Duration;

use async_trait::async_trait;
use js_sys::{JSON, Reflect};
use serde_json::Value;
use wasm_bindgen::{JsCast, JsValue};
use worker::{Delay, Env};

use crate::error::Error;
use crate::ports::{Clock, Log};
use crate::settings::Settings;
use crate::time::Timestamp;

/// Implements every port but the store.
pub(super) struct Platform {
    pub env: Env,
    pub settings: Rc<Settings>,
}

impl Platform {
    pub fn new(env: Env) -> Rc<Self> {
        let source = env.clone();
        Rc::new(Self { env, settings: Rc::new(Settings::new(move |name| setting(&source, name))) })
    }
}

/// A variable in wrangler.toml may also be a number, a boolean or a list.
fn setting(env: &Env, name: &str) -> Option<String> {
    let value = Reflect::get(env, &name.into()).ok().filter(|it| !it.is_null_or_undefined())?;
    match value.dyn_ref::<js_sys::Array>() {
        Some(list) => Some(list.join(",").into()),
        None => value.as_string().or_else(|| JSON::stringify(&value).ok()?.as_string()),
    }
}

#[async_trait(?Send)]
impl Clock for Platform {
    fn now(&self) -> Timestamp {
        Timestamp::from_millis(js_sys::Date::now() as i64)
    }

    async fn sleep(&self, duration: Duration) {
        Delay::from(duration).await;
    }
}

impl Log for Platform {
    fn write(&self, line: &Value) {
        worker::console_log!("{line}");
    }
}

/// The message of a JavaScript exception.
pub(super) fn describe(thrown: &JsValue) -> String {
    let message = thrown.dyn_ref::<js_sys::Error>().map(|error| error.message().into());
    message.or_else(|| thrown.as_string()).unwrap_or_else(|| "an unknown error".into())
}

pub(super) fn internal(thrown: JsValue) -> Error {
    Error::Internal(describe(&thrown))
}
