//! What a browser sends: the fields of a query string or of a form, and the pressed button.

use std::str::FromStr;

use maud::{Markup, Render, html};
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::ids::{RepoName, ThreadRef};
use crate::inbox::action::InboxAction;
use crate::ports::{Method, Request};
use crate::runtime::Address;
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
    pub is_post: bool,
}

impl PageRequest {
    /// The page, without the outcome of an earlier press.
    pub fn here(&self) -> &str {
        self.target.split("done=").next().unwrap_or_default().trim_end_matches(['?', '&'])
    }

    /// The page, with the outcome of this press.
    pub fn after(&self, done: &str) -> String {
        let joint = if self.here().contains('?') { '&' } else { '?' };
        format!("{}{joint}done={done}#outcome", self.here())
    }
}

/// A button's value. It says by itself what it is for, whatever fields a browser has restored.
#[derive(Serialize, Deserialize)]
pub enum Button {
    /// `position` is that of the entry on its page.
    Entry {
        issue: String,
        seen: String,
        action: InboxAction,
        position: usize,
    },
    /// A link that keeps what was typed.
    Go(String),
    Survey(RepoName),
    Retry(Address, Vec<String>),
    RetryParked(Vec<Address>),
}

impl Button {
    pub fn named(self, name: &str) -> Markup {
        html! { button name="do" value=(self) { (name) } }
    }
}

impl Render for Button {
    fn render_to(&self, html: &mut String) {
        serde_json::to_string(self).unwrap_or_default().render_to(html);
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct FormFields(Vec<(String, String)>);

impl FormFields {
    pub fn of(request: &Request) -> Self {
        let pairs = match request.method {
            Method::Post => form_urlencoded::parse(&request.body),
            _ => request.query_pairs(),
        };
        Self(pairs.into_owned().take(MAX_FIELDS).collect())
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
                issue: parts.next()?,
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
    pub issue: &'a str,
    pub reply: u64,
    pub text: &'a str,
    pub is_edited: bool,
}

/// A browser restores fields by name. With its issue and its text in the name, no draft gets
/// another's words.
pub fn draft_field(thread: &ThreadRef, draft: &OpenDraft) -> String {
    format!("text {thread} {} {}", draft.reply, fingerprint(&draft.text))
}

fn fingerprint(text: &str) -> String {
    digest(text.replace("\r\n", "\n").trim(), 8)
}
