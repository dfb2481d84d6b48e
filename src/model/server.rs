//! A compatible server's address and key.

use serde_json::Value;

use crate::ports::{Method, Request, origin_of};

pub struct Server {
    /// What comes before a route.
    base: String,
    /// Empty, or with its `?`.
    query: String,
    key: Option<String>,
    is_azure: bool,
}

impl Server {
    /// Takes a bare host, a base, or the whole address as Azure's portal shows it.
    pub fn new(address: &str, key: Option<String>) -> Self {
        let (address, query) = address.split_once('?').unwrap_or((address, ""));
        let is_deployment = address.contains("/openai/deployments/");
        let is_azure = is_deployment || origin_of(address).ends_with(".azure.com");
        let address = address.trim_end_matches('/').trim_end_matches("/chat/completions");
        let version = match (address == origin_of(address), is_azure) {
            (true, true) => "/openai/v1",
            (true, false) => "/v1",
            (false, _) => "",
        };
        let query = match query {
            "" if is_deployment => "?api-version=2024-10-21".into(),
            "" => String::new(),
            query => format!("?{query}"),
        };
        Self { base: format!("{address}{version}"), query, key, is_azure }
    }

    /// Whether it is OpenAI's own or Azure's.
    pub fn is_openai(&self) -> bool {
        self.is_azure || self.base.starts_with("https://api.openai.com/")
    }

    /// `route` is `chat/completions` or `embeddings`.
    pub fn post(&self, route: &str, body: &Value) -> Request {
        let request = Request::new(Method::Post, format!("{}/{route}{}", self.base, self.query))
            .header("content-type", "application/json")
            .body(body.to_string());
        match &self.key {
            Some(key) if self.is_azure => request.header("api-key", key),
            Some(key) => request.header("authorization", format!("Bearer {key}")),
            None => request,
        }
    }
}
