//! The configured models, and the request that asks one of them.

use std::time::Duration;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};

use super::neurons::{CHAT_MODEL, CallPurpose};
use super::prompt::{Prompt, Role};
use super::schema::without_bounds;
use super::server::Server;
use super::transport::{ModelRequest, OPENAI, Transport};
use super::usage::{Usage, family};
use crate::error::Result;
use crate::settings::Settings;

const DEFAULT_MODEL: &str = "gpt-6-luna";
/// Reasoning counts against the cap, and can use it up before the answer starts. A name does not
/// say whether a model reasons, so all get it.
const REASONING_ALLOWANCE: u32 = 4_000;
/// The families that take `reasoning_effort`, and think at length without it.
const REASONERS: [&str; 3] = ["gpt-6", "gpt-oss", "gemini-"];
/// The families that charge a quarter more to cache a prompt. Issues seldom come within the half
/// hour that it lasts, so we ask for no caching.
const CHARGE_FOR_CACHING: [&str; 2] = ["gpt-5.6", "gpt-6"];
/// Parts of the names of models that take images. `OPENAI_IMAGES` says it of any other.
const TAKE_IMAGES: [&str; 8] =
    ["gpt-4o", "gpt-4.1", "gpt-5", "gpt-6", "gemini-", "claude-", "gemma-4", "gemma4"];
const SCHEMA_HEADING: &str = "Answer with one JSON object and nothing else. Its JSON Schema:";

pub struct Endpoint {
    pub transport: Transport,
    agent_model: String,
    critic_model: Option<String>,
    /// What `OPENAI_IMAGES` says, if it is set.
    takes_images: Option<bool>,
    timeout: Duration,
}

impl Endpoint {
    pub fn from_settings(settings: &Settings) -> Result<Option<Self>> {
        let key = settings.get("OPENAI_API_KEY");
        let (transport, model) = if key.is_some() || settings.get("OPENAI_ENDPOINT").is_some() {
            let address = settings.web_url("OPENAI_ENDPOINT", OPENAI)?;
            (Transport::Http(Server::new(&address, key)), DEFAULT_MODEL)
        } else if settings.flag("WORKERS_AI")? {
            (Transport::WorkersAi, CHAT_MODEL)
        } else {
            return Ok(None);
        };
        Ok(Some(Self {
            transport,
            agent_model: settings.get("OPENAI_MODEL").unwrap_or_else(|| model.into()),
            critic_model: settings.get("OPENAI_CRITIQUE_MODEL"),
            takes_images: settings.optional_flag("OPENAI_IMAGES")?,
            timeout: settings.millis("OPENAI_TIMEOUT_MS")?,
        }))
    }

    pub fn model(&self, role: Role) -> &str {
        match (role, &self.critic_model) {
            (Role::Critic, Some(critic)) => critic,
            _ => &self.agent_model,
        }
    }

    pub fn takes_images(&self, role: Role) -> bool {
        let is_known = TAKE_IMAGES.iter().any(|name| self.model(role).contains(name));
        self.takes_images.unwrap_or(is_known)
    }

    pub fn request(&self, prompt: Prompt<'_>, schema: &Value) -> ModelRequest<'_> {
        let model = self.model(prompt.role);
        // Other servers ignore `response_format`, or enforce it without showing it to the model.
        let instructions = if is_openais(family(model)) {
            prompt.instructions.to_owned()
        } else {
            format!("{}\n\n{SCHEMA_HEADING}\n{schema}", prompt.instructions.trim_end())
        };
        let enforced =
            if model.contains("claude") { without_bounds(schema) } else { schema.clone() };
        let mut body = json!({
            "messages": [
                { "role": "system", "content": instructions },
                { "role": "user", "content": user_content(prompt) },
            ],
            "response_format": {
                "type": "json_schema",
                "json_schema": { "name": prompt.name, "strict": true, "schema": enforced },
            },
        });
        let cap = prompt.max_output_tokens + REASONING_ALLOWANCE;
        self.add_options(&mut body, model, cap);
        ModelRequest {
            purpose: if prompt.role == Role::Critic {
                CallPurpose::Critic
            } else {
                CallPurpose::Agent
            },
            ceiling: Usage::at_most(
                instructions.len() + prompt.input.len(),
                prompt.images.len(),
                cap,
            ),
            timeout: self.timeout,
            model,
            body,
        }
    }

    /// Those that only some servers and models take.
    fn add_options(&self, body: &mut Value, model: &str, cap: u32) {
        let is_among = |families: &[&str]| families.iter().any(|it| family(model).starts_with(it));
        let (is_openai, is_azure) = match &self.transport {
            Transport::Http(server) => (server.is_openai(), server.is_azure),
            Transport::WorkersAi => (false, false),
        };
        // OpenAI's models refuse the old name of the cap, and Ollama knows no other.
        let is_direct = is_openai || is_openais(model);
        body[if is_direct { "max_completion_tokens" } else { "max_tokens" }] = cap.into();
        if is_among(&REASONERS) {
            body["reasoning_effort"] = "low".into();
        }
        if is_among(&CHARGE_FOR_CACHING) && !is_azure {
            body["prompt_cache_options"] = json!({ "mode": "explicit" });
        }
        if model == CHAT_MODEL {
            body["chat_template_kwargs"] = json!({ "enable_thinking": false });
        }
    }
}

/// Not every server takes a list of parts, so text alone stays a string.
fn user_content(prompt: Prompt<'_>) -> Value {
    if prompt.images.is_empty() {
        return prompt.input.into();
    }
    let images = prompt.images.iter().map(|image| {
        let url =
            format!("data:{};base64,{}", image.media_type, BASE64_STANDARD.encode(&image.bytes));
        json!({ "type": "image_url", "image_url": { "url": url } })
    });
    [json!({ "type": "text", "text": prompt.input })].into_iter().chain(images).collect()
}

/// Whether OpenAI itself serves the model. Anyone may serve `gpt-oss`.
fn is_openais(model: &str) -> bool {
    model.starts_with("gpt-") && !model.starts_with("gpt-oss")
}
