//! Typed calls from one object, or the front Worker, to another.

use std::future::Future;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::address::CALL_HEADER;
use super::{Address, Ctx, Object, Pending};
use crate::error::{Error, Result};
use crate::ports::{Body, Method, Request, Response};
use crate::text::read_json;

const MAX_BYTES: usize = 32 << 20;
/// The status of an answer whose body is a serialized [`Error`].
const FAILED: u16 = 500;

/// Runs in the receiving object, beside its alarm and its other calls: only the code between two
/// awaits is atomic.
pub trait Call: Serialize + DeserializeOwned + 'static {
    /// Unique among all features, such as `research.search`.
    const NAME: &'static str;
    type Reply: Serialize + DeserializeOwned;

    fn run(self, object: &Object) -> impl Future<Output = Result<Self::Reply>>;
}

/// A [`Call`] in a feature's list.
pub struct CallKind {
    pub name: &'static str,
    run: fn(Object, Vec<u8>) -> Pending<Vec<u8>>,
}

impl CallKind {
    pub const fn of<C: Call>() -> Self {
        Self { name: C::NAME, run: |object, json| Box::pin(run::<C>(object, json)) }
    }
}

async fn run<C: Call>(object: Object, json: Vec<u8>) -> Result<Vec<u8>> {
    let call: C = read_json(&json).map_err(Error::internal)?;
    serde_json::to_vec(&call.run(&object).await?).map_err(Error::internal)
}

impl Ctx {
    /// After `Error::Unavailable` the call may have run.
    pub async fn call<C: Call>(&self, to: &Address, call: &C) -> Result<C::Reply> {
        let json = serde_json::to_vec(call).map_err(Error::internal)?;
        read_json(&self.send_call(to, C::NAME, json).await?).map_err(Error::internal)
    }

    async fn send_call(&self, to: &Address, name: &str, json: Vec<u8>) -> Result<Vec<u8>> {
        let (to, request) =
            to.envelope(&*self.crypto, Request::new(Method::Post, "https://object/").body(json))?;
        let response = self.objects.send(&to, request.header(CALL_HEADER, name)).await?;
        if response.is_success() {
            return Ok(response.body);
        }
        Err(read_json(&response.body).unwrap_or_else(|_| {
            Error::Unavailable(format!("The call {name} failed in its object."))
        }))
    }
}

pub(super) async fn serve(
    object: Object,
    mut kinds: impl Iterator<Item = &'static CallKind>,
    name: &str,
    body: &mut dyn Body,
) -> Response {
    let outcome = async {
        let kind = kinds
            .find(|kind| kind.name == name)
            .ok_or_else(|| Error::Internal(format!("No feature lists the call {name}.")))?;
        let json = body.read(MAX_BYTES).await?;
        (kind.run)(
            object,
            json.ok_or_else(|| Error::TooLarge(format!("The call {name} is too large.")))?,
        )
        .await
    };
    match outcome.await {
        Ok(json) => Response::new(200, "application/json", json),
        Err(error) => Response::json(FAILED, &error).unwrap_or(Response::empty(FAILED)),
    }
}
