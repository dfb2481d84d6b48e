//! A compatible server's address and key.

use serde_json::Value;

use crate::ports::{Method, Request, origin_of};

const ROUTES: [&str; 4] = ["/chat/completions", "/responses", "/messages", "/embeddings"];

pub struct Server {
    /// What comes before a route.
    base: String,
    /// Empty, or with its `?`.
    query: String,
    key: Option<String>,
    is_azure: bool,
}

impl Server {
    /// Takes a bare host, a base, or the whole address of a route as a provider's portal shows it.
    pub fn new(address: &str, key: Option<String>) -> Self {
        let (address, query) = address.split_once('?').unwrap_or((address, ""));
        let address = address.trim_end_matches('/');
        let base = ROUTES.iter().find_map(|route| address.strip_suffix(route)).unwrap_or(address);
        let origin = origin_of(base);
        let is_deployment = base.contains("/openai/deployments/");
        let is_azure =
            is_deployment || origin.ends_with(".azure.com") || query.contains("api-version=");
        // Azure's `v1` routes refuse the dated version that the portal shows.
        let azure_root = (["/openai/v1", "/openai"].iter().find_map(|it| base.strip_suffix(it)))
            .or((base == origin).then_some(base));
        let (base, query) = match azure_root {
            Some(root) if is_azure => (format!("{root}/openai/v1"), ""),
            _ if is_deployment && query.is_empty() => (base.into(), "api-version=2024-10-21"),
            _ if base == origin => (format!("{origin}{}", usual_path(origin)), query),
            _ => (base.into(), query),
        };
        let query = if query.is_empty() { String::new() } else { format!("?{query}") };
        Self { base, query, key, is_azure }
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

fn usual_path(origin: &str) -> &'static str {
    match origin {
        "https://openrouter.ai" => "/api/v1",
        "https://generativelanguage.googleapis.com" => "/v1beta/openai",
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
            let request = Server::new(&format!("{origin}{pasted}"), None).post("x", &Value::Null);
            assert_eq!(request.url, format!("{origin}{expected}"));
        }
    }
}
