//! The two ways to a model: HTTP to a compatible server, and the binding to Workers AI.

use std::rc::Rc;
use std::time::Duration;

use serde_json::Value;

use super::neurons::{Allowance, CallPurpose, Charge, neurons};
use super::server::Server;
use super::usage::Usage;
use super::wire::{self, ModelFailure};
use crate::error::Error;
use crate::ports::{Ai, Clock, Http, Response};
use crate::settings::Settings;

pub const OPENAI: &str = "https://api.openai.com/v1";

pub enum Transport {
    Http(Server),
    WorkersAi,
}

/// What a client needs of its surroundings.
pub struct ModelPorts {
    pub settings: Rc<Settings>,
    pub clock: Rc<dyn Clock>,
    pub http: Rc<dyn Http>,
    pub ai: Rc<dyn Ai>,
    pub allowance: Rc<dyn Allowance>,
}

pub struct ModelRequest<'a> {
    pub purpose: CallPurpose,
    pub model: &'a str,
    /// Without the model's name.
    pub body: Value,
    /// The most that it can use.
    pub ceiling: Usage,
    pub timeout: Duration,
}

impl ModelPorts {
    pub(super) async fn send(
        &self,
        transport: &Transport,
        mut request: ModelRequest<'_>,
    ) -> Result<Response, ModelFailure> {
        let Transport::Http(server) = transport else { return self.run(request).await };
        let route = if request.purpose == CallPurpose::Embedding {
            "embeddings"
        } else {
            "chat/completions"
        };
        request.body["model"] = request.model.into();
        self.http
            .send(server.post(route, &request.body), request.timeout)
            .await
            .map_err(unavailable)
    }

    /// The ceiling is charged first, so that calls made at one time cannot overrun the allowance
    /// together. It stays charged if no answer comes, since the model may have run.
    async fn run(&self, request: ModelRequest<'_>) -> Result<Response, ModelFailure> {
        let ModelRequest { purpose, model, body, ceiling, timeout } = request;
        let (day, reserved) = (self.clock.now().day(), neurons(model, ceiling));
        let charge = Charge { day, purpose, neurons: reserved };
        if !self.allowance.reserve(charge).await.map_err(unavailable)? {
            let spent = "WORKERS_AI_NEURONS_PER_DAY is spent until midnight UTC";
            return Err(ModelFailure::Billing(spent.into()));
        }
        let answer = self.ai.run(model, &body, timeout).await;
        let used = match &answer {
            Ok(response) if wire::is_failure(response) => Some(0.0),
            Ok(response) => wire::counted_usage(&response.body).map(|usage| neurons(model, usage)),
            Err(Error::Setting { .. }) => Some(0.0),
            Err(_) => None,
        };
        if let Some(used) = used {
            self.allowance.correct(Charge { neurons: used - reserved, ..charge }).await;
        }
        answer.map_err(unavailable)
    }
}

fn unavailable(error: Error) -> ModelFailure {
    ModelFailure::Unavailable(error.to_string().trim_end_matches('.').into())
}
