//! GraphQL, whose failures arrive as HTTP 200.

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::{GitHub, failure, parse};
use crate::error::{Error, Result};
use crate::ports::{Method, Request};

#[derive(Deserialize)]
struct Envelope {
    data: Option<Box<RawValue>>,
    #[serde(default)]
    errors: Vec<Problem>,
}

#[derive(Deserialize)]
struct Problem {
    #[serde(rename = "type")]
    kind: Option<String>,
    message: String,
}

impl GitHub {
    /// The `data` of a query or mutation. Partial data beside errors is an error. Mutations are
    /// paced.
    pub async fn graphql<T: DeserializeOwned>(
        &self,
        document: &str,
        variables: Value,
    ) -> Result<T> {
        self.graphql_data(document, variables, &[]).await
    }

    /// `graphql`, where a node that is gone or out of the token's reach is null and no error.
    pub(super) async fn graphql_with_gaps<T: DeserializeOwned>(
        &self,
        document: &str,
        variables: Value,
    ) -> Result<T> {
        self.graphql_data(document, variables, &["NOT_FOUND", "FORBIDDEN"]).await
    }

    async fn graphql_data<T: DeserializeOwned>(
        &self,
        document: &str,
        variables: Value,
        harmless: &[&str],
    ) -> Result<T> {
        if document.trim_start().starts_with("mutation") {
            self.pace().await?;
        }
        // Enterprise Server has /api/v3 and /api/graphql.
        let url = format!("{}/graphql", self.base.strip_suffix("/v3").unwrap_or(&self.base));
        let body = json!({ "query": document, "variables": variables });
        let response = self.send(Request::new(Method::Post, url).json(&body)?).await?;
        let envelope: Envelope = parse(&response)?;
        let is_harmful = |it: &Problem| !harmless.contains(&it.kind.as_deref().unwrap_or_default());
        let Some(Problem { kind, message }) = envelope.errors.into_iter().find(is_harmful) else {
            let no_data = || Error::Unavailable("GitHub's GraphQL gave no data.".into());
            return serde_json::from_str(envelope.data.ok_or_else(no_data)?.get()).map_err(
                |error| {
                    Error::Unavailable(format!("GitHub's GraphQL answer is unreadable: {error}"))
                },
            );
        };
        Err(match kind.as_deref() {
            Some("RATE_LIMITED" | "RATE_LIMIT") => {
                failure::rate_limited(&response.headers, self.clock.now())
            }
            Some("NOT_FOUND") => Error::NotFound(format!("GitHub: {message}")),
            Some("FORBIDDEN" | "INSUFFICIENT_SCOPES" | "UNPROCESSABLE") => {
                Error::Refused { service: "GitHub".into(), status: 403, message }
            }
            _ => Error::Unavailable(format!("GitHub's GraphQL failed: {message}")),
        })
    }
}
