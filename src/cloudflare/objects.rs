//! The Durable Object classes. They differ in name alone: the app decides what each holds.

use std::rc::Rc;

use async_trait::async_trait;
use js_sys::{JSON, Promise, Reflect};
use serde_json::json;
use wasm_bindgen::prelude::*;
use worker::{DurableObject, Env, State, durable_object, web_sys};

use super::http;
use super::platform::{Platform, describe, internal};
use super::store::SqliteStore;
use crate::APP;
use crate::error::{Error, Result};
use crate::ports::{ObjectClass, ObjectName, Objects, Request, Response};
use crate::runtime::Storage;

macro_rules! classes {
    ($($class:ident),+) => {$(
        #[durable_object(alarm)]
        pub struct $class {
            instance: Instance,
        }

        impl DurableObject for $class {
            fn new(state: State, env: Env) -> Self {
                Self { instance: Instance::new(&state, env) }
            }

            async fn fetch(&self, request: worker::Request) -> worker::Result<worker::Response> {
                self.instance.fetch(request).await
            }

            async fn alarm(&self) -> worker::Result<worker::Response> {
                self.instance.alarm().await
            }
        }
    )+};
}

classes!(Thread, Repository, Account, Directory, Scratch);

struct Instance {
    platform: Rc<Platform>,
    storage: Rc<Storage>,
}

impl Instance {
    fn new(state: &State, env: Env) -> Self {
        let storage = Storage::new(Rc::new(SqliteStore::new(state.storage())));
        Self { platform: Platform::new(env), storage }
    }

    async fn fetch(&self, request: worker::Request) -> worker::Result<worker::Response> {
        let (head, mut body) = http::open(&self.platform, Clone::clone(request.inner()));
        let response =
            APP.on_object_request(self.platform.ctx(), self.storage.clone(), head, &mut body).await;
        let builder = worker::Response::builder()
            .with_status(response.status)
            .with_headers(response.headers.iter().collect());
        Ok(if response.body.is_empty() { builder.empty() } else { builder.fixed(response.body) })
    }

    async fn alarm(&self) -> worker::Result<worker::Response> {
        APP.on_alarm(self.platform.ctx(), self.storage.clone())
            .await
            .map_err(|error| error.to_string())?;
        worker::Response::empty()
    }
}

#[wasm_bindgen]
extern "C" {
    type Namespace;
    #[wasm_bindgen(method, catch, js_name = getByName)]
    fn get_by_name(this: &Namespace, name: &str, options: &JsValue) -> Result<Stub, JsValue>;

    type Stub;
    #[wasm_bindgen(method, catch)]
    fn fetch(this: &Stub, request: &web_sys::Request) -> Result<Promise, JsValue>;
}

#[async_trait(?Send)]
impl Objects for Platform {
    async fn send(&self, to: &ObjectName, mut request: Request) -> Result<Response> {
        // The object may share our memory, so a long body is freed before it arrives there.
        let body = http::bytes(&std::mem::take(&mut request.body));
        self.send_to_object(to, &request, &body).await
    }
}

impl Platform {
    /// A wrong setting gives no hint, and shows in the doctor: it must not close every route.
    fn placement(&self) -> Result<JsValue> {
        let Ok(Some(location)) = self.settings.object_location() else {
            return Ok(JsValue::UNDEFINED);
        };
        JSON::parse(&json!({ "locationHint": location }).to_string()).map_err(internal)
    }

    pub(super) async fn send_to_object(
        &self,
        to: &ObjectName,
        head: &Request,
        body: &JsValue,
    ) -> Result<Response> {
        let binding = match to.class {
            ObjectClass::Thread => "THREAD",
            ObjectClass::Repository => "REPOSITORY",
            ObjectClass::Account => "ACCOUNT",
            ObjectClass::Directory => "DIRECTORY",
            ObjectClass::Scratch => "SCRATCH",
        };
        let namespace: Namespace =
            Reflect::get(&self.env, &binding.into()).map_err(internal)?.unchecked_into();
        let stub = namespace.get_by_name(&to.name, &self.placement()?).map_err(|thrown| {
            Error::setting(
                binding,
                format!("is not bound as wrangler.toml binds it: {}", describe(&thrown)),
            )
        })?;
        let sent = stub.fetch(&http::request_to_js(head, body, None)?).map_err(internal)?;
        http::receive(sent).await.map_err(|thrown| {
            Error::Unavailable(format!("No answer from a Durable Object: {}", describe(&thrown)))
        })
    }
}
