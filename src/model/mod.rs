//! A client for OpenAI, Azure OpenAI and compatible servers, whose every answer has a strict
//! schema. It speaks Chat Completions, which all of them have.

mod endpoint;
mod schema;
mod usage;
mod wire;

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::Value;

use self::endpoint::Endpoint;
pub use self::schema::strict_schema;
pub use self::usage::Usage;
use crate::error::Result;
use crate::ports::{Clock, Http, Response};
use crate::settings::Settings;
use crate::time::SECOND;

/// Rather than wait longer than this to ask again, the rules answer.
const MAX_RETRY_WAIT: Duration = Duration::from_secs(5);

/// Made for one turn: once the server proves unreachable, its later calls fail at once.
pub struct Model {
    endpoint: Endpoint,
    http: Rc<dyn Http>,
    clock: Rc<dyn Clock>,
    outage: RefCell<Option<Failure>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// `OPENAI_MODEL`.
    Agent,
    /// `OPENAI_CRITIQUE_MODEL`, if set.
    Critic,
}

#[derive(Debug, Clone, Copy)]
pub struct Prompt<'a> {
    /// Names the schema: letters, digits and `_`.
    pub name: &'a str,
    pub role: Role,
    /// Static text. It goes first, so that it is cached.
    pub instructions: &'a str,
    pub input: &'a str,
    /// For the answer itself; a model that reasons gets more on top.
    pub max_output_tokens: u32,
}

/// A failed call has a cost too, so the usage is outside the result.
pub struct Answer<T> {
    pub result: Result<T, Failure>,
    pub model: String,
    pub usage: Usage,
    pub elapsed: Duration,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Failure {
    #[error("the model is unavailable: {0}")]
    Unavailable(String),
    #[error("the model's account is out of credit or over its limit ({0})")]
    Billing(String),
    #[error("the model's server rejected the request with {status}: {message}")]
    Rejected { status: u16, message: String },
    #[error("the model refused to answer")]
    Refused,
    #[error("the model's answer was cut off")]
    CutOff,
    #[error("the model's answer does not fit the schema")]
    Malformed,
}

impl Model {
    /// `None` with neither a key nor an endpoint.
    pub fn new(
        settings: &Settings,
        http: Rc<dyn Http>,
        clock: Rc<dyn Clock>,
    ) -> Result<Option<Self>> {
        let endpoint = Endpoint::from_settings(settings)?;
        Ok(endpoint.map(|endpoint| Self { endpoint, http, clock, outage: RefCell::default() }))
    }

    /// Asks for a `T`. Doc comments on its fields reach the model as their descriptions.
    pub async fn ask<T: JsonSchema + DeserializeOwned>(&self, prompt: Prompt<'_>) -> Answer<T> {
        let Answer { result, model, usage, elapsed } =
            self.complete(prompt, strict_schema::<T>()).await;
        let result =
            result.and_then(|json| serde_json::from_str(&json).map_err(|_| Failure::Malformed));
        Answer { result, model, usage, elapsed }
    }

    async fn complete(&self, prompt: Prompt<'_>, schema: Value) -> Answer<String> {
        let started = self.clock.now();
        let model = self.endpoint.model(prompt.role).to_owned();
        let (result, usage) = match self.exchange(prompt, schema).await {
            Ok(response) => wire::read_completion(&response.body),
            Err(failure) => (Err(failure), Usage::default()),
        };
        if let Err(failure @ (Failure::Unavailable(_) | Failure::Billing(_))) = &result {
            self.outage.replace(Some(failure.clone()));
        }
        Answer { result, model, usage, elapsed: self.clock.now().since(started) }
    }

    async fn exchange(&self, prompt: Prompt<'_>, schema: Value) -> Result<Response, Failure> {
        if let Some(failure) = self.outage.borrow().clone() {
            return Err(failure);
        }
        let request = self.endpoint.request(prompt, schema);
        let send = async || {
            let sent = self.http.send(request.clone(), self.endpoint.timeout).await;
            sent.map_err(|error| Failure::Unavailable(error.to_string()))
        };
        let mut response = send().await?;
        if let Some(wait) =
            wire::retry_wait(&response, SECOND / 2).filter(|wait| *wait <= MAX_RETRY_WAIT)
        {
            self.clock.sleep(wait).await;
            response = send().await?;
        }
        if response.is_success() { Ok(response) } else { Err(wire::read_failure(&response)) }
    }
}
