//! A compatible server's address and key.

use serde_json::Value;
use url::{Position, Url};

use crate::ports::{Method, Request};

const ROUTES: [&str; 4] = ["/chat/completions", "/responses", "/messages", "/embeddings"];

pub struct Server {
    /// What comes before a route.
    base: String,
    /// Empty, or with its `?`.
    query: String,
    key: Option<String>,
    pub is_azure: bool,
}

impl Server {
    /// Takes a bare host, a base, or the whole address of a route as a provider's portal shows it.
    pub fn new(address: &Url, key: Option<String>) -> Self {
        let (origin, query) = (&address[..Position::BeforePath], address.query().unwrap_or(""));
        let path = address.path().trim_end_matches('/');
        let path = ROUTES.iter().find_map(|route| path.strip_suffix(route)).unwrap_or(path);
        let host = address.host_str().unwrap_or_default();
        let is_deployment = path.contains("/openai/deployments/");
        let is_azure =
            is_deployment || host.ends_with(".azure.com") || query.contains("api-version=");
        // Azure's `v1` routes refuse the dated version that the portal shows.
        let azure_root = (["/openai/v1", "/openai"].iter().find_map(|it| path.strip_suffix(it)))
            .or(path.is_empty().then_some(path));
        let (path, query) = match azure_root {
            Some(root) if is_azure => (format!("{root}/openai/v1"), ""),
            _ if is_deployment && query.is_empty() => (path.into(), "api-version=2024-10-21"),
            _ if path.is_empty() => (usual_path(host).into(), query),
            _ => (path.into(), query),
        };
        let query = if query.is_empty() { String::new() } else { format!("?{query}") };
        Self { base: format!("{origin}{path}"), query, key, is_azure }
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

fn usual_path(host: &str) -> &'static str {
    match host {
        "openrouter.ai" => "/api/v1",
        "generativelanguage.googleapis.com" => "/v1beta/openai",
        _ => "/v1",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_base_in_whatever_was_pasted() {
        let (azure, gemini) =
            ("https://r.openai.azure.com", "https://generativelanguage.googleapis.com");
        for (origin, pasted, expected) in [
            ("http://localhost:8080", "/v1/", "/v1/x"),
            ("http://localhost:11434", "", "/v1/x"),
            ("https://api.anthropic.com", "/v1/messages", "/v1/x"),
            ("https://openrouter.ai", "", "/api/v1/x"),
            (gemini, "", "/v1beta/openai/x"),
            (gemini, "/v1beta/openai/chat/completions", "/v1beta/openai/x"),
            (azure, "/", "/openai/v1/x"),
            (azure, "/openai/responses?api-version=2025-04-01-preview", "/openai/v1/x"),
            (azure, "/openai/v1/responses?api-version=preview", "/openai/v1/x"),
            (azure, "/openai/deployments/d", "/openai/deployments/d/x?api-version=2024-10-21"),
            (
                azure,
                "/openai/deployments/d/chat/completions?api-version=9",
                "/openai/deployments/d/x?api-version=9",
            ),
        ] {
            let address = format!("{origin}{pasted}").parse().unwrap();
            let request = Server::new(&address, None).post("x", &Value::Null);
            assert_eq!(request.url, format!("{origin}{expected}"));
        }
    }
}
