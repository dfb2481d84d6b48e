//! The binding to Workers AI. The `worker` crate's own has no time-out, and hides the status.

use std::time::Duration;

use async_trait::async_trait;
use js_sys::{JSON, Object, Promise, Reflect};
use serde_json::Value;
use wasm_bindgen::prelude::*;

use super::http::exchange;
use super::platform::{Platform, internal};
use crate::error::{Error, Result};
use crate::ports::{Ai, Response};

#[wasm_bindgen]
extern "C" {
    type Binding;
    #[wasm_bindgen(method, catch)]
    fn run(
        this: &Binding,
        model: &str,
        input: &JsValue,
        options: &Object,
    ) -> Result<Promise, JsValue>;
}

#[async_trait(?Send)]
impl Ai for Platform {
    async fn run(&self, model: &str, input: &Value, timeout: Duration) -> Result<Response> {
        let binding = Reflect::get(&self.env, &"AI".into()).map_err(internal)?;
        if !binding.is_object() {
            let problem =
                "is on, but the Worker lacks the binding AI, which the `deploy` command adds.";
            return Err(Error::setting("WORKERS_AI", problem));
        }
        let start = |signal: &JsValue| {
            let options = Object::new();
            Reflect::set(&options, &"signal".into(), signal)?;
            Reflect::set(&options, &"returnRawResponse".into(), &JsValue::TRUE)?;
            binding.unchecked_ref::<Binding>().run(
                model,
                &JSON::parse(&input.to_string())?,
                &options,
            )
        };
        exchange("Workers AI", timeout, |signal| start(signal).map_err(internal)).await
    }
}
