//! A client for OpenAI, compatible servers and Workers AI, whose every answer has a strict schema.
//! It speaks Chat Completions, which all of them have.

mod embeddings;
mod endpoint;
mod neurons;
mod prompt;
mod schema;
mod server;
mod transport;
mod usage;
mod wire;

use std::cell::{Cell, RefCell};
use std::time::Duration;

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::Value;

pub use self::embeddings::EmbeddingModel;
use self::endpoint::Endpoint;
pub use self::neurons::{Allowance, Charge, NeuronsSpent};
pub use self::prompt::{Image, Prompt, Role};
pub use self::schema::strict_schema;
pub use self::transport::ModelPorts;
pub use self::usage::Usage;
pub use self::wire::ModelFailure;
use crate::error::Result;
use crate::ports::Response;

/// Rather than wait longer than this to ask again, the rules answer.
const MAX_RETRY_WAIT: Duration = Duration::from_secs(5);

/// Made for one turn: once the server proves unreachable, its later calls fail at once.
pub struct Model {
    endpoint: Endpoint,
    ports: ModelPorts,
    outage: RefCell<Option<ModelFailure>>,
    has_refused_images: Cell<bool>,
}

/// A failed call has a cost too, so the usage is outside the result.
pub struct Completion<T> {
    pub result: Result<T, ModelFailure>,
    pub model: String,
    pub usage: Usage,
    pub elapsed: Duration,
}

impl<T> Completion<T> {
    pub fn and_then<U>(self, next: impl FnOnce(T) -> Result<U, ModelFailure>) -> Completion<U> {
        let Self { result, model, usage, elapsed } = self;
        Completion { result: result.and_then(next), model, usage, elapsed }
    }
}

impl Model {
    /// `None` without a key, an endpoint or `WORKERS_AI`.
    pub fn new(ports: ModelPorts) -> Result<Option<Self>> {
        let endpoint = Endpoint::from_settings(&ports.settings)?;
        let (outage, has_refused_images) = Default::default();
        Ok(endpoint.map(|endpoint| Self { endpoint, ports, outage, has_refused_images }))
    }

    /// It turns false once the server has refused a prompt with images. So after a call it says
    /// whether the model saw them.
    pub fn takes_images(&self, role: Role) -> bool {
        self.endpoint.takes_images(role) && !self.has_refused_images.get()
    }

    /// Asks for a `T`. Doc comments on its fields reach the model as their descriptions.
    pub async fn ask<T: JsonSchema + DeserializeOwned>(&self, prompt: Prompt<'_>) -> Completion<T> {
        self.ask_for(prompt, strict_schema::<T>()).await
    }

    /// [`Self::ask`], where the schema depends on the input.
    pub async fn ask_for<T: DeserializeOwned>(
        &self,
        prompt: Prompt<'_>,
        schema: Value,
    ) -> Completion<T> {
        let started = self.ports.clock.now();
        let model = self.endpoint.model(prompt.role).to_owned();
        let (result, usage) = match self.exchange(prompt, &schema).await {
            Ok(response) => {
                let (result, usage) = wire::read_completion(&response.body);
                let sent = prompt.instructions.len() + prompt.input.len();
                (result, usage.or_estimate(sent, response.body.len()))
            }
            Err(failure) => (Err(failure), Usage::default()),
        };
        if let Err(failure @ (ModelFailure::Unavailable(_) | ModelFailure::Billing(_))) = &result {
            self.outage.replace(Some(failure.clone()));
        }
        let result =
            result.and_then(|json| serde_json::from_value(json).or(Err(ModelFailure::Malformed)));
        Completion { result, model, usage, elapsed: self.ports.clock.now().since(started) }
    }

    async fn exchange(&self, prompt: Prompt<'_>, schema: &Value) -> Result<Response, ModelFailure> {
        if let Some(failure) = self.outage.borrow().clone() {
            return Err(failure);
        }
        let mut has_waited = false;
        loop {
            let images = if self.takes_images(prompt.role) { prompt.images } else { &[] };
            let request = self.endpoint.request(Prompt { images, ..prompt }, schema);
            let response = self.ports.send(&self.endpoint.transport, request).await?;
            if !wire::is_failure(&response) {
                return Ok(response);
            }
            if !images.is_empty() && wire::may_refuse_images(&response) {
                self.has_refused_images.set(true);
                continue;
            }
            let failure = wire::read_failure(&response, &self.ports.settings);
            match wire::retry_wait(&response, &failure) {
                Some(wait) if wait <= MAX_RETRY_WAIT && !has_waited => {
                    self.ports.clock.sleep(wait).await;
                    has_waited = true;
                }
                _ => return Err(failure),
            }
        }
    }
}
