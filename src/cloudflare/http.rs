//! `fetch`, and our HTTP messages to and from JavaScript's.

use std::rc::Rc;
use std::time::Duration;

use async_trait::async_trait;
use js_sys::{Array, Object, Promise, Reflect, Uint8Array};
use wasm_bindgen::prelude::*;
use worker::wasm_bindgen_futures::JsFuture;
use worker::web_sys;

use super::{Runtime, describe, internal};
use crate::error::{Error, Result};
use crate::ports::{Body, Headers, Http, Method, ObjectName, Request, Response};

/// Above the largest answer that we ask for, and well within an isolate's 128 MB.
const MAX_RESPONSE_BYTES: usize = 32 << 20;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = fetch)]
    fn global_fetch(request: &web_sys::Request) -> Promise;

    #[wasm_bindgen(js_namespace = AbortSignal, js_name = timeout)]
    fn abort_after(milliseconds: f64) -> JsValue;

    type Stream;
    #[wasm_bindgen(method, catch, js_name = getReader)]
    fn reader(this: &Stream) -> Result<Reader, JsValue>;

    type Reader;
    #[wasm_bindgen(method)]
    fn read(this: &Reader) -> Promise;
    #[wasm_bindgen(method)]
    fn cancel(this: &Reader) -> Promise;

    type Chunk;
    #[wasm_bindgen(method, getter)]
    fn value(this: &Chunk) -> Option<Uint8Array>;
}

#[async_trait(?Send)]
impl Http for Runtime {
    async fn send(&self, request: Request, timeout: Duration) -> Result<Response> {
        let signal = abort_after(timeout.as_secs_f64() * 1000.0);
        let sent = global_fetch(&request_to_js(&request, bytes(&request.body), signal)?);
        receive(sent, request.origin()).await
    }
}

/// The head of an incoming request, and its unread body.
pub(super) fn open(runtime: &Rc<Runtime>, request: web_sys::Request) -> (Request, IncomingBody) {
    let head = Request::new(Method::parse(&request.method()), request.url());
    let head = Request { headers: headers_from_js(&request.headers()), ..head };
    (head, IncomingBody { runtime: runtime.clone(), request })
}

pub(super) struct IncomingBody {
    runtime: Rc<Runtime>,
    request: web_sys::Request,
}

#[async_trait(?Send)]
impl Body for IncomingBody {
    async fn read(&mut self, limit: usize) -> Result<Option<Vec<u8>>> {
        let declared = self.request.headers().get("content-length").ok().flatten();
        let read = async {
            // The runtime holds a body to its declared length, so that one can be taken in one piece.
            if declared
                .and_then(|length| length.parse::<usize>().ok())
                .is_some_and(|length| length <= limit)
            {
                let buffer = JsFuture::from(self.request.array_buffer()?).await?;
                return Ok(
                    Some(Uint8Array::new(&buffer).to_vec()).filter(|body| body.len() <= limit)
                );
            }
            read_stream(self.request.body(), limit).await
        };
        read.await.map_err(|thrown| {
            Error::Invalid(format!("The body could not be read: {}", describe(&thrown)))
        })
    }

    async fn discard(&mut self) {
        let Some(Ok(reader)) = self.request.body().map(|it| it.unchecked_into::<Stream>().reader())
        else {
            return;
        };
        while let Ok(chunk) = JsFuture::from(reader.read()).await
            && chunk.unchecked_into::<Chunk>().value().is_some()
        {}
    }

    /// Streams it on, so that a large body costs the front Worker no CPU.
    async fn forward(&mut self, to: &ObjectName, head: Request) -> Result<Response> {
        self.runtime.send_to_object(to, &head, self.request.body().into()).await
    }
}

pub(super) fn bytes(body: &[u8]) -> JsValue {
    if body.is_empty() { JsValue::NULL } else { Uint8Array::from(body).into() }
}

pub(super) fn request_to_js(
    head: &Request,
    body: JsValue,
    signal: JsValue,
) -> Result<web_sys::Request> {
    let init = object([
        ("method", head.method.as_str().into()),
        ("headers", headers_to_js(&head.headers)),
        ("body", body),
        // Following would hand our credentials to whichever host is named.
        ("redirect", "manual".into()),
        ("signal", signal),
    ]);
    // The exception may quote a header's value.
    web_sys::Request::new_with_str_and_init(&head.url, &init.map_err(internal)?.unchecked_into())
        .map_err(|_| {
            Error::Internal(format!("A request to {} has a bad address or header.", head.origin()))
        })
}

pub(super) async fn receive(sent: Promise, peer: &str) -> Result<Response> {
    let silent =
        |thrown| Error::Unavailable(format!("No answer from {peer}: {}", describe(&thrown)));
    let response: web_sys::Response = JsFuture::from(sent).await.map_err(silent)?.unchecked_into();
    let body = read_stream(response.body(), MAX_RESPONSE_BYTES).await.map_err(silent)?;
    let body =
        body.ok_or_else(|| Error::TooLarge(format!("The answer from {peer} is over 32 MB.")))?;
    Ok(Response { status: response.status(), headers: headers_from_js(&response.headers()), body })
}

pub(super) fn to_js(response: Response) -> Result<web_sys::Response, JsValue> {
    let init = object([
        ("status", response.status.into()),
        ("headers", headers_to_js(&response.headers)),
    ])?;
    let body = bytes(&response.body);
    let body = Some(body.unchecked_ref()).filter(|_| !response.body.is_empty());
    web_sys::Response::new_with_opt_buffer_source_and_init(body, init.unchecked_ref())
}

async fn read_stream(
    stream: Option<web_sys::ReadableStream>,
    limit: usize,
) -> Result<Option<Vec<u8>>, JsValue> {
    let mut body = Vec::new();
    let Some(stream) = stream else { return Ok(Some(body)) };
    let reader = stream.unchecked_into::<Stream>().reader()?;
    while let Some(chunk) = JsFuture::from(reader.read()).await?.unchecked_into::<Chunk>().value() {
        let (start, length) = (body.len(), chunk.length() as usize);
        if length > limit - start {
            JsFuture::from(reader.cancel()).await?;
            return Ok(None);
        }
        body.resize(start + length, 0);
        chunk.copy_to(&mut body[start..]);
    }
    Ok(Some(body))
}

fn headers_from_js(headers: &web_sys::Headers) -> Headers {
    let pair = |entry: JsValue| {
        let entry: Array = entry.unchecked_into();
        entry.get(0).as_string().zip(entry.get(1).as_string())
    };
    Array::from(headers).iter().filter_map(pair).collect()
}

fn headers_to_js(headers: &Headers) -> JsValue {
    // The runtime works these out from the body that it is given.
    let ours =
        headers.iter().filter(|(name, _)| !matches!(*name, "content-length" | "transfer-encoding"));
    ours.map(|(name, value)| Array::of2(&name.into(), &value.into())).collect::<Array>().into()
}

fn object<const N: usize>(fields: [(&str, JsValue); N]) -> Result<Object, JsValue> {
    let object = Object::new();
    for (name, value) in fields {
        Reflect::set(&object, &name.into(), &value)?;
    }
    Ok(object)
}
