//! `fetch`, and our HTTP messages to and from JavaScript's.
//!
//! Each string that crosses is costly, so a message's headers cross as one.

use std::pin::pin;
use std::rc::Rc;
use std::time::Duration;

use async_trait::async_trait;
use futures::future::{Either, select};
use js_sys::{Array, JSON, Promise, Uint8Array};
use serde::Serialize;
use wasm_bindgen::prelude::*;
use worker::wasm_bindgen_futures::JsFuture;
use worker::{Delay, web_sys};

use super::platform::{Platform, describe, internal};
use crate::error::{Error, Result};
use crate::ports::{Body, Headers, Http, Method, ObjectName, Request, Response};

/// Above the largest answer that we ask for, and well within an isolate's 128 MB.
const MAX_RESPONSE_BYTES: usize = 32 << 20;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = fetch)]
    fn global_fetch(request: &web_sys::Request) -> Promise;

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
impl Http for Platform {
    async fn send(&self, request: Request, timeout: Duration) -> Result<Response> {
        let start = |signal: &_| {
            Ok(global_fetch(&request_to_js(&request, &bytes(&request.body), Some(signal))?))
        };
        exchange(&request.origin(), timeout, start).await
    }
}

/// The whole response of what `start` sends to `peer`, within `timeout`. `AbortSignal.timeout`
/// cannot be cancelled, and would keep an object billed until it fires.
pub(super) async fn exchange(
    peer: &str,
    timeout: Duration,
    start: impl FnOnce(&web_sys::AbortSignal) -> Result<Promise>,
) -> Result<Response> {
    let abort = AbortOnDrop(web_sys::AbortController::new().map_err(internal)?);
    let sent = start(&abort.0.signal())?;
    let silent = |cause: String| Error::Unavailable(format!("No answer from {peer}: {cause}"));
    let answer = async {
        let response: web_sys::Response = JsFuture::from(sent).await?.unchecked_into();
        let body = read_stream(response.body(), MAX_RESPONSE_BYTES).await?;
        Ok::<_, JsValue>(body.map(|body| from_js(&response, body)))
    };
    match select(pin!(answer), pin!(Delay::from(timeout))).await {
        Either::Left((Ok(Some(response)), _)) => Ok(response),
        Either::Left((Ok(None), _)) => {
            Err(Error::TooLarge(format!("The answer from {peer} is over 32 MB.")))
        }
        Either::Left((Err(thrown), _)) => Err(silent(describe(&thrown))),
        Either::Right(_) => Err(silent(format!("timed out after {} ms", timeout.as_millis()))),
    }
}

/// Ends a request that nobody waits for any more.
struct AbortOnDrop(web_sys::AbortController);

impl Drop for AbortOnDrop {
    fn drop(&mut self) {
        self.0.abort();
    }
}

/// The head of an incoming request, and its unread body.
pub(super) fn open(platform: &Rc<Platform>, request: web_sys::Request) -> (Request, IncomingBody) {
    let head = Request::new(Method::parse(&request.method()), request.url());
    let head = Request { headers: headers_from_js(&request.headers()), ..head };
    (head, IncomingBody { platform: platform.clone(), request })
}

pub(super) struct IncomingBody {
    platform: Rc<Platform>,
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
                let body = read_whole(self.request.array_buffer()?).await?;
                return Ok(Some(body).filter(|body| body.len() <= limit));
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
        self.platform.send_to_object(to, &head, &self.request.body().into()).await
    }
}

pub(super) fn bytes(body: &[u8]) -> JsValue {
    if body.is_empty() { JsValue::NULL } else { Uint8Array::from(body).into() }
}

/// What the constructors of both `Request` and `Response` take.
#[derive(Default, Serialize)]
struct Init<'a> {
    headers: Vec<(&'a str, &'a str)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    status: Option<u16>,
    #[serde(skip_serializing_if = "Option::is_none")]
    method: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    redirect: Option<&'a str>,
}

impl<'a> Init<'a> {
    fn new(headers: &'a Headers) -> Self {
        // The runtime works these out from the body that it is given.
        let is_ours = |name: &str| !matches!(name, "content-length" | "transfer-encoding");
        Self {
            headers: headers.iter().filter(|(name, _)| is_ours(name)).collect(),
            ..Self::default()
        }
    }

    fn to_js<T: JsCast>(&self) -> Result<T, JsValue> {
        let json = serde_json::to_string(self).map_err(|error| error.to_string())?;
        JSON::parse(&json).map(JsCast::unchecked_into)
    }
}

pub(super) fn request_to_js(
    head: &Request,
    body: &JsValue,
    signal: Option<&web_sys::AbortSignal>,
) -> Result<web_sys::Request> {
    let init = Init {
        method: Some(head.method.as_str()),
        // Following would hand our credentials to whichever host is named.
        redirect: Some("manual"),
        ..Init::new(&head.headers)
    };
    let init: web_sys::RequestInit = init.to_js().map_err(internal)?;
    init.set_body(body);
    init.set_signal(signal);
    // The exception may quote a header's value.
    web_sys::Request::new_with_str_and_init(&head.url, &init).map_err(|_| {
        Error::Internal(format!("A request to {} has a bad address or header.", head.origin()))
    })
}

/// An answer of one of our own objects, which needs no bound.
pub(super) async fn receive(sent: Promise) -> Result<Response, JsValue> {
    let response: web_sys::Response = JsFuture::from(sent).await?.unchecked_into();
    Ok(from_js(&response, read_whole(response.array_buffer()?).await?))
}

fn from_js(response: &web_sys::Response, body: Vec<u8>) -> Response {
    Response { status: response.status(), headers: headers_from_js(&response.headers()), body }
}

pub(super) fn to_js(response: &Response) -> Result<web_sys::Response, JsValue> {
    let init = Init { status: Some(response.status), ..Init::new(&response.headers) }.to_js()?;
    let body = bytes(&response.body);
    let body = (!response.body.is_empty()).then(|| body.unchecked_ref());
    web_sys::Response::new_with_opt_buffer_source_and_init(body, &init)
}

async fn read_whole(buffer: Promise) -> Result<Vec<u8>, JsValue> {
    Ok(Uint8Array::new(&JsFuture::from(buffer).await?).to_vec())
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
    // Neither a name nor a value can hold a line break.
    let lines = String::from(Array::from(headers).flat(1).join("\n"));
    let mut lines = lines.split('\n').map(str::to_owned);
    std::iter::from_fn(|| lines.next().zip(lines.next())).collect()
}
