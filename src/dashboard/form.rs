//! The fields of a query string or of a posted form.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::ids::{RepoName, ThreadRef};
use crate::ports::{Method, Request};
use crate::text::digest;
use crate::triage::local::OpenDraft;

/// The inbox has the most: a draft for each entry.
const MAX_FIELDS: usize = 50;

/// The hidden field in which a form proves that we rendered it.
pub const CSRF_FIELD: &str = "csrf";

/// What a page is asked with, once its caller is admitted.
#[derive(Serialize, Deserialize)]
pub struct PageRequest {
    pub form: FormFields,
    /// For the page's own forms.
    pub csrf: String,
    /// Its path and query. Each form is posted to the page that shows it.
    pub target: String,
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

    pub fn pairs(&self) -> impl Iterator<Item = &(String, String)> {
        self.0.iter()
    }

    /// The fields that [`draft_field`] has named.
    pub fn drafts(&self) -> impl Iterator<Item = PostedDraft<'_>> {
        self.0.iter().filter_map(|(name, text)| {
            let mut parts = name.strip_prefix("text ")?.split(' ');
            Some(PostedDraft {
                repo: parts.next()?.parse().ok()?,
                number: parts.next()?.parse().ok()?,
                reply: parts.next()?.parse().ok()?,
                is_edited: parts.next()? != fingerprint(text),
                text,
            })
        })
    }

    pub fn optional<T: FromStr>(&self, name: &str) -> Result<Option<T>> {
        if self.get(name).is_empty() { Ok(None) } else { self.parse(name).map(Some) }
    }

    pub fn parse<T: FromStr>(&self, name: &str) -> Result<T> {
        self.get(name)
            .parse()
            .map_err(|_| Error::Invalid(format!("The field `{name}` is missing or not valid.")))
    }
}

pub struct PostedDraft<'a> {
    pub repo: RepoName,
    pub number: u32,
    pub reply: u64,
    pub text: &'a str,
    pub is_edited: bool,
}

/// A browser restores fields by name. With its issue and its text in the name, no draft gets
/// another's words.
pub fn draft_field(ThreadRef { repo, number }: &ThreadRef, draft: &OpenDraft) -> String {
    format!("text {} {number} {} {}", repo.name, draft.reply, fingerprint(&draft.text))
}

fn fingerprint(text: &str) -> String {
    digest(text.replace("\r\n", "\n").trim(), 8)
}
