//! JSON-RPC 2.0, as far as MCP uses it.

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Value, json};

use crate::text::shorten;

/// Each call costs subrequests, and all of a batch share one invocation.
const MAX_BATCH: usize = 8;
const UNKNOWN_METHOD: i32 = -32601;

#[derive(Deserialize)]
pub struct RpcMessage<'a> {
    jsonrpc: String,
    /// Absent in a notification.
    pub id: Option<Id>,
    /// Absent in a response.
    pub method: Option<String>,
    /// Left unparsed, so that a responses.json reaches its route byte for byte.
    #[serde(borrow)]
    pub params: Option<&'a RawValue>,
}

/// Sent back as it came.
pub type Id = Box<RawValue>;

#[derive(Serialize)]
pub struct RpcReply {
    jsonrpc: &'static str,
    id: Option<Id>,
    #[serde(skip_serializing_if = "Option::is_none")]
    result: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<Fault>,
}

impl RpcReply {
    pub fn new(id: Option<Id>, outcome: Result<Value, Fault>) -> Self {
        let (result, error) = match outcome {
            Ok(result) => (Some(result), None),
            Err(fault) => (None, Some(fault)),
        };
        Self { jsonrpc: "2.0", id, result, error }
    }
}

#[derive(Serialize)]
pub struct Fault {
    code: i32,
    message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    data: Option<Value>,
}

impl Fault {
    fn new(code: i32, message: impl ToString) -> Self {
        Self { code, message: shorten(&message.to_string(), 300).into_owned(), data: None }
    }

    fn invalid_request(message: impl ToString) -> Self {
        Self::new(-32600, message)
    }

    pub fn unknown_method() -> Self {
        Self::new(
            UNKNOWN_METHOD,
            "This server has server/discover, initialize, ping, tools/list and tools/call.",
        )
    }

    pub fn is_unknown_method(&self) -> bool {
        self.code == UNKNOWN_METHOD
    }

    pub fn header_mismatch(header: &str) -> Self {
        Self::new(-32020, format!("The header {header} differs from the request's body."))
    }

    pub fn unsupported_version(requested: &str, supported: &[&str]) -> Self {
        let data = json!({ "supported": supported, "requested": shorten(requested, 40) });
        let message = format!("The protocol's version must be one of {}.", supported.join(", "));
        Self { data: Some(data), ..Self::new(-32022, message) }
    }

    pub fn invalid_params(message: impl ToString) -> Self {
        Self::new(-32602, message)
    }
}

/// The messages of a body, and whether they came as a batch.
pub fn read(body: &str) -> Result<(Vec<RpcMessage<'_>>, bool), Fault> {
    let whole: &RawValue = serde_json::from_str(body).map_err(|error| Fault::new(-32700, error))?;
    let is_batch = whole.get().starts_with('[');
    let messages: Vec<RpcMessage<'_>> = match is_batch {
        true => serde_json::from_str(whole.get()),
        false => serde_json::from_str(whole.get()).map(|message| vec![message]),
    }
    .map_err(Fault::invalid_request)?;
    if !(1..=MAX_BATCH).contains(&messages.len()) {
        return Err(Fault::invalid_request(format!("A batch has 1 to {MAX_BATCH} messages.")));
    }
    if messages.iter().any(|message| message.jsonrpc != "2.0") {
        return Err(Fault::invalid_request("`jsonrpc` must be \"2.0\"."));
    }
    Ok((messages, is_batch))
}

pub fn params<'a, T: Deserialize<'a>>(params: Option<&'a RawValue>) -> Result<T, Fault> {
    serde_json::from_str(params.map_or("{}", RawValue::get)).map_err(Fault::invalid_params)
}
