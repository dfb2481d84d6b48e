//! A client for the `embeddings` route of OpenAI and of compatible servers.

use std::rc::Rc;
use std::time::Duration;

use serde::Deserialize;
use serde_json::json;

use super::server::Server;
use super::wire::{self, ModelFailure};
use crate::error::Result;
use crate::ports::{Http, origin_of};
use crate::settings::Settings;
use crate::text::read_json;

pub struct EmbeddingModel {
    name: String,
    server: Server,
    http: Rc<dyn Http>,
}

#[derive(Deserialize)]
struct Reply {
    data: Vec<Item>,
}

#[derive(Deserialize)]
struct Item {
    /// Gemini leaves out an index of zero.
    #[serde(default)]
    index: usize,
    embedding: Vec<f32>,
}

impl EmbeddingModel {
    pub fn is_configured(settings: &Settings) -> bool {
        settings.get("EMBEDDINGS_MODEL").is_some()
    }

    /// `None` without `EMBEDDINGS_MODEL`.
    pub fn new(settings: &Settings, http: Rc<dyn Http>) -> Result<Option<Self>> {
        let Some(name) = settings.get("EMBEDDINGS_MODEL") else { return Ok(None) };
        Ok(Some(Self { name, server: server(settings)?, http }))
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// A vector for each of `texts`, in their order. No text may be empty.
    pub async fn embed(
        &self,
        texts: &[&str],
        timeout: Duration,
    ) -> Result<Vec<Vec<f32>>, ModelFailure> {
        let request =
            self.server.post("embeddings", &json!({ "model": self.name, "input": texts }));
        let response = self.http.send(request, timeout).await;
        let response = response.map_err(|error| ModelFailure::Unavailable(error.to_string()))?;
        if response.status == 401 {
            let message = "check EMBEDDINGS_API_KEY".into();
            return Err(ModelFailure::Rejected { status: 401, message });
        }
        if !response.is_success() {
            return Err(wire::read_failure(&response));
        }
        let Reply { mut data } = read_json(&response.body).or(Err(ModelFailure::Malformed))?;
        if data.len() != texts.len() || data.iter().any(|item| item.embedding.is_empty()) {
            return Err(ModelFailure::Malformed);
        }
        data.sort_by_key(|item| item.index);
        Ok(data.into_iter().map(|item| item.embedding).collect())
    }
}

/// The chat model's key goes to no other host than its own.
fn server(settings: &Settings) -> Result<Server> {
    let chat = settings.url("OPENAI_ENDPOINT", "https://api.openai.com/v1")?;
    let address = settings.url("EMBEDDINGS_ENDPOINT", &chat)?;
    let chat_key =
        settings.get("OPENAI_API_KEY").filter(|_| origin_of(&address) == origin_of(&chat));
    Ok(Server::new(&address, settings.get("EMBEDDINGS_API_KEY").or(chat_key)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(endpoint: &'static str, key: &'static str, url: &str, authorization: Option<&str>) {
        let settings = Settings::new(move |name| match name {
            "OPENAI_API_KEY" => Some("chat".into()),
            "EMBEDDINGS_ENDPOINT" => Some(endpoint.into()),
            "EMBEDDINGS_API_KEY" => Some(key.into()),
            _ => None,
        });
        let request = server(&settings).unwrap().post("embeddings", &json!({}));
        assert_eq!((&*request.url, request.headers.get("authorization")), (url, authorization));
    }

    #[test]
    fn the_chat_models_key_stays_with_its_host() {
        let (openai, local) =
            ("https://api.openai.com/v1/embeddings", "http://localhost:8081/v1/embeddings");
        check("", "", openai, Some("Bearer chat"));
        check("", "own", openai, Some("Bearer own"));
        check("http://localhost:8081", "", local, None);
        check("http://localhost:8081/v1/", "own", local, Some("Bearer own"));
    }
}
