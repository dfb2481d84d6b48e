//! The configured models, and the request that asks one of them.

use std::time::Duration;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};

use super::prompt::{Prompt, Role};
use super::server::Server;
use super::usage::family;
use crate::error::{Error, Result};
use crate::ports::Request;
use crate::settings::Settings;

const DEFAULT_MODEL: &str = "gpt-6-luna";
const DEFAULT_TIMEOUT_MS: u64 = 30_000;
/// Reasoning counts against the cap, and can use it up before the answer starts. A name does not
/// say whether a model reasons, so all get it.
const REASONING_ALLOWANCE: u32 = 4_000;
/// The families that take `reasoning_effort`, and think at length without it.
const REASONERS: [&str; 2] = ["gpt-6", "gemini-"];
/// Parts of the names of models that take images. `OPENAI_IMAGES` says it of any other.
const TAKE_IMAGES: [&str; 8] =
    ["gpt-4o", "gpt-4.1", "gpt-5", "gpt-6", "gemini-", "claude-", "gemma-4", "gemma4"];
const SCHEMA_HEADING: &str = "Answer with one JSON object and nothing else. Its JSON Schema:";

pub struct Endpoint {
    server: Server,
    agent_model: String,
    critic_model: Option<String>,
    /// What `OPENAI_IMAGES` says, if it is set.
    takes_images: Option<bool>,
    pub timeout: Duration,
}

impl Endpoint {
    pub fn from_settings(settings: &Settings) -> Result<Option<Self>> {
        let key = settings.get("OPENAI_API_KEY");
        if key.is_none() && settings.get("OPENAI_ENDPOINT").is_none() {
            return Ok(None);
        }
        let base = settings.url("OPENAI_ENDPOINT", "https://api.openai.com/v1")?;
        let timeout =
            settings.get("OPENAI_TIMEOUT_MS").map_or(Ok(DEFAULT_TIMEOUT_MS), |ms| ms.parse());
        let timeout = timeout.map_err(|_| {
            Error::setting("OPENAI_TIMEOUT_MS", "must be a whole number of milliseconds.")
        })?;
        Ok(Some(Self {
            server: Server::new(&base, key),
            agent_model: settings.get("OPENAI_MODEL").unwrap_or_else(|| DEFAULT_MODEL.into()),
            critic_model: settings.get("OPENAI_CRITIQUE_MODEL"),
            takes_images: settings.optional_flag("OPENAI_IMAGES")?,
            timeout: Duration::from_millis(timeout),
        }))
    }

    pub fn model(&self, role: Role) -> &str {
        self.critic_model.as_ref().filter(|_| role == Role::Critic).unwrap_or(&self.agent_model)
    }

    pub fn takes_images(&self, role: Role) -> bool {
        let is_known = TAKE_IMAGES.iter().any(|name| self.model(role).contains(name));
        self.takes_images.unwrap_or(is_known)
    }

    pub fn request(&self, prompt: Prompt<'_>, schema: &Value) -> Request {
        let model = self.model(prompt.role);
        // Other servers ignore `response_format`, or enforce it without showing it to the model.
        let instructions = if is_openais(family(model)) {
            prompt.instructions.to_owned()
        } else {
            format!("{}\n\n{SCHEMA_HEADING}\n{schema}", prompt.instructions.trim_end())
        };
        let mut body = json!({
            "model": model,
            "messages": [
                { "role": "system", "content": instructions },
                { "role": "user", "content": user_content(prompt) },
            ],
            "response_format": {
                "type": "json_schema",
                "json_schema": { "name": prompt.name, "strict": true, "schema": schema },
            },
        });
        // OpenAI's models refuse the old name of the cap, and Ollama knows no other.
        let is_direct = self.server.is_openai() || is_openais(model);
        let cap = if is_direct { "max_completion_tokens" } else { "max_tokens" };
        body[cap] = (prompt.max_output_tokens + REASONING_ALLOWANCE).into();
        if REASONERS.iter().any(|name| family(model).starts_with(name)) {
            body["reasoning_effort"] = "low".into();
        }
        self.server.post("chat/completions", &body)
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

#[cfg(test)]
mod tests {
    use super::*;

    fn request(endpoint: &'static str, model: &'static str) -> Request {
        let settings = Settings::new(move |name| match name {
            "OPENAI_API_KEY" => Some("key".into()),
            "OPENAI_ENDPOINT" => Some(endpoint.into()),
            "OPENAI_MODEL" => Some(model.into()),
            _ => None,
        });
        let prompt = Prompt {
            name: "n",
            role: Role::Critic,
            instructions: "",
            input: "",
            images: &[],
            max_output_tokens: 9,
        };
        Endpoint::from_settings(&settings).unwrap().unwrap().request(prompt, &json!({}))
    }

    #[test]
    fn each_server_gets_its_own_key_header_and_cap() {
        let body = |request: &Request| serde_json::from_slice::<Value>(&request.body).unwrap();
        let (openai, azure) = (request("", ""), request("https://r.openai.azure.com", "mine"));
        assert_eq!(openai.headers.get("authorization"), Some("Bearer key"));
        assert_eq!(azure.headers.get("api-key"), Some("key"));
        assert_eq!(body(&openai)["model"], DEFAULT_MODEL);
        assert_eq!(body(&azure)["max_completion_tokens"], 4009);
        assert_eq!(body(&request("http://localhost:11434", "gpt-oss:20b"))["max_tokens"], 4009);
    }
}
