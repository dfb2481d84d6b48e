//! A client for the `embeddings` route of OpenAI and of compatible servers, and for Workers AI.

use std::time::Duration;

use serde::Deserialize;
use serde_json::json;

use super::neurons::{CallPurpose, EMBEDDING_MODEL};
use super::server::Server;
use super::transport::{ModelPorts, ModelRequest, OPENAI, Transport};
use super::usage::Usage;
use super::wire::{self, ModelFailure};
use crate::error::Result;
use crate::settings::Settings;
use crate::text::read_json;

pub struct EmbeddingModel {
    name: String,
    transport: Transport,
    ports: ModelPorts,
}

#[derive(Deserialize)]
struct Reply<T> {
    data: Vec<T>,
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
        settings.get("EMBEDDINGS_MODEL").is_some() || settings.flag("WORKERS_AI") == Ok(true)
    }

    /// `None` without `EMBEDDINGS_MODEL` or `WORKERS_AI`.
    pub fn new(ports: ModelPorts) -> Result<Option<Self>> {
        let settings = &ports.settings;
        if !Self::is_configured(settings) {
            return Ok(None);
        }
        let name = settings.get("EMBEDDINGS_MODEL").unwrap_or_else(|| EMBEDDING_MODEL.into());
        let is_bound = name.starts_with("@cf/")
            && settings.flag("WORKERS_AI")?
            && settings.get("EMBEDDINGS_ENDPOINT").is_none();
        let transport =
            if is_bound { Transport::WorkersAi } else { Transport::Http(server(settings)?) };
        Ok(Some(Self { name, transport, ports }))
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
        let is_bound = matches!(self.transport, Transport::WorkersAi);
        let request = ModelRequest {
            purpose: CallPurpose::Embedding,
            model: &self.name,
            body: if is_bound { json!({ "text": texts }) } else { json!({ "input": texts }) },
            ceiling: Usage::at_most(texts.iter().map(|text| text.len()).sum(), 0, 0),
            timeout,
        };
        let response = self.ports.send(&self.transport, request).await?;
        if response.status == 401 {
            let message = "check EMBEDDINGS_API_KEY".into();
            return Err(ModelFailure::Rejected { status: 401, message });
        }
        if !response.is_success() {
            return Err(wire::read_failure(&response, &self.ports.settings));
        }
        let vectors = read_vectors(&response.body, is_bound).or(Err(ModelFailure::Malformed))?;
        // A server whose model cannot embed may answer with zeros, which match nothing.
        let is_blank = |vector: &Vec<f32>| vector.iter().all(|value| *value == 0.0);
        if vectors.len() != texts.len()
            || vectors.iter().any(Vec::is_empty)
            || vectors.iter().all(is_blank)
        {
            return Err(ModelFailure::Malformed);
        }
        Ok(vectors)
    }
}

fn read_vectors(body: &[u8], is_bound: bool) -> serde_json::Result<Vec<Vec<f32>>> {
    if is_bound {
        return read_json(body).map(|Reply { data }| data);
    }
    let Reply::<Item> { mut data } = read_json(body)?;
    data.sort_by_key(|item| item.index);
    Ok(data.into_iter().map(|item| item.embedding).collect())
}

/// The chat model's key goes to no other host than its own.
fn server(settings: &Settings) -> Result<Server> {
    let chat = settings.web_url("OPENAI_ENDPOINT", OPENAI)?;
    let address = settings.web_url("EMBEDDINGS_ENDPOINT", chat.as_str())?;
    let key = match settings.get("EMBEDDINGS_API_KEY") {
        None if address.origin() == chat.origin() => settings.get("OPENAI_API_KEY"),
        own => own,
    };
    Ok(Server::new(&address, key))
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
