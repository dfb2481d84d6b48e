//! JSON-RPC 2.0, as far as MCP uses it.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;

use crate::text::shorten;

/// Each call costs subrequests, and all of a batch share one invocation.
const MAX_BATCH: usize = 8;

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
}

impl Fault {
    fn new(code: i32, message: impl ToString) -> Self {
        Self { code, message: shorten(&message.to_string(), 300).into_owned() }
    }

    fn invalid_request(message: impl ToString) -> Self {
        Self::new(-32600, message)
    }

    pub fn unknown_method() -> Self {
        Self::new(-32601, "This server has initialize, ping, tools/list and tools/call.")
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
