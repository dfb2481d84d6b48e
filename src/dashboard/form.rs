//! The fields of a query string or of a posted form.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::ports::{Method, Request};

/// Our forms have a handful.
const MAX_FIELDS: usize = 20;

#[derive(Default, Serialize, Deserialize)]
pub struct Form(Vec<(String, String)>);

impl Form {
    pub fn of(request: &Request) -> Self {
        let pairs = match request.method {
            Method::Post => form_urlencoded::parse(&request.body),
            _ => request.query_pairs(),
        };
        Self(
            pairs
                .take(MAX_FIELDS)
                .map(|(name, value)| (name.into_owned(), value.into_owned()))
                .collect(),
        )
    }

    /// Takes the place of a field of the same name.
    pub fn set(&mut self, name: &str, value: String) {
        self.0.insert(0, (name.to_owned(), value));
    }

    /// Trimmed, and empty if the field is absent.
    pub fn get(&self, name: &str) -> &str {
        self.0.iter().find(|(key, _)| key == name).map_or("", |(_, value)| value.trim())
    }

    pub fn parse<T: FromStr>(&self, name: &str) -> Result<T> {
        self.get(name)
            .parse()
            .map_err(|_| Error::Invalid(format!("The field `{name}` is missing or not valid.")))
    }
}
