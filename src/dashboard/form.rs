//! The fields of a query string or of a posted form.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::ports::{Method, Request};

/// The backlog has the most: five boxes for each of 100 issues.
const MAX_FIELDS: usize = 600;

/// The hidden field in which a form proves that we rendered it.
pub const CSRF_FIELD: &str = "csrf";

/// What a page is asked with, once its caller is admitted.
#[derive(Serialize, Deserialize)]
pub struct PageRequest {
    pub form: FormFields,
    /// For the page's own forms.
    pub csrf: String,
}

#[derive(Default, Serialize, Deserialize)]
pub struct FormFields(Vec<(String, String)>);

impl FormFields {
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

    /// The values of the ticked boxes that have this name.
    pub fn all(&self, name: &str) -> impl Iterator<Item = &str> {
        self.0.iter().filter(move |(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    pub fn parse<T: FromStr>(&self, name: &str) -> Result<T> {
        self.get(name)
            .parse()
            .map_err(|_| Error::Invalid(format!("The field `{name}` is missing or not valid.")))
    }
}
