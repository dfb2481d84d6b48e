//! A webhook delivery: its signature, its two encodings, and the fields that we use.

use std::borrow::Cow;
use std::fmt;

use serde::Deserialize;
use serde::de::{Deserializer, SeqAccess, Visitor};

use super::issues::{Comment, Issue, Label, Repository, User, or_default};
use crate::error::{Error, Result};
use crate::ids::{InstallationId, Repo, ThreadRef};
use crate::text::{decode, mend_surrogates, parse_json};

/// The HMAC of the raw body that `X-Hub-Signature-256` claims.
pub fn claimed_mac(header: &str) -> Option<[u8; 32]> {
    hex::FromHex::from_hex(header.trim().strip_prefix("sha256=")?).ok()
}

/// The payload of any event that we take. Which parts are there depends on `name`.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Event {
    /// `X-GitHub-Event`.
    #[serde(skip)]
    pub name: String,
    /// `X-GitHub-Delivery`, which a redelivery keeps.
    #[serde(skip)]
    pub delivery: String,
    pub action: String,
    pub repository: Option<Repository>,
    pub installation: Option<Installation>,
    #[serde(deserialize_with = "or_default")]
    pub sender: User,
    pub issue: Option<Issue>,
    pub pull_request: Option<Issue>,
    pub comment: Option<Comment>,
    pub review: Option<Comment>,
    pub label: Option<Label>,
    #[serde(deserialize_with = "or_default")]
    pub changes: Changes,
    /// Of a push.
    #[serde(rename = "ref")]
    pub git_ref: Option<String>,
    /// The commit that a push leaves its branch at.
    pub after: Option<String>,
    /// Of a push.
    pub commits: Vec<Commit>,
    /// Of `installation_repositories`.
    pub repositories_removed: Vec<Repository>,
}

#[derive(Debug, Deserialize)]
pub struct Installation {
    pub id: InstallationId,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Changes {
    pub title: Option<Change>,
    pub body: Option<Change>,
    /// Of a label.
    pub name: Option<Change>,
    /// On `opened`, where a transferred issue came from.
    pub old_issue: Option<Issue>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Change {
    #[serde(deserialize_with = "or_default")]
    pub from: String,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Commit {
    added: Paths,
    modified: Paths,
    removed: Paths,
}

impl Commit {
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        [&self.added, &self.modified, &self.removed].into_iter().flat_map(|it| it.0.lines())
    }
}

/// One to a line. A push can name millions, and a `String` for each would not fit in memory.
#[derive(Debug, Default)]
struct Paths(String);

impl<'de> Deserialize<'de> for Paths {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Self::default())
    }
}

impl<'de> Visitor<'de> for Paths {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of paths")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<Self, A::Error> {
        while let Some(path) = list.next_element::<String>()? {
            self.0.extend([&path, "\n"]);
        }
        Ok(self)
    }
}

impl Event {
    /// Takes JSON, or a form with JSON in `payload`. The body tells which: headers are unsigned.
    pub fn parse(name: &str, delivery: &str, body: &[u8]) -> Result<Self> {
        let text = decode(body)?;
        let json = if text.trim_start().starts_with('{') { text } else { form_payload(body)? };
        let payload = parse_json(&mend_surrogates(&json))?;
        Ok(Self { name: name.to_owned(), delivery: delivery.to_owned(), ..payload })
    }

    pub fn repo(&self) -> Option<Repo> {
        self.repository.as_ref().map(|repository| self.repo_of(repository))
    }

    pub fn repo_of(&self, repository: &Repository) -> Repo {
        Repo {
            id: repository.id,
            name: repository.full_name.clone(),
            private: repository.private,
            installation: self.installation.as_ref().map(|installation| installation.id),
        }
    }

    /// The issue or pull request that this is about.
    pub fn thread(&self) -> Option<ThreadRef> {
        let number = self.issue.as_ref().or(self.pull_request.as_ref())?.number;
        Some(ThreadRef { repo: self.repo()?, number })
    }
}

fn form_payload(body: &[u8]) -> Result<Cow<'_, str>> {
    let payload = form_urlencoded::parse(body).find(|(name, _)| name == "payload");
    payload.map(|(_, json)| json).ok_or_else(|| {
        Error::Invalid(
            "The body is neither a JSON object nor a form with a `payload` field.".into(),
        )
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_whole_sha256_signature_is_read() {
        let good = format!("sha256={}", "aB".repeat(32));
        assert_eq!(claimed_mac(&good), Some([0xAB; 32]));
        for bad in ["", "sha256=", &good[7..], &good[..69], &format!("{good}00")] {
            assert_eq!(claimed_mac(bad), None, "{bad}");
        }
    }

    #[test]
    fn both_encodings_give_the_same_event() {
        let json =
            r#"{"action":"opened","issue":{"number":1,"title":"a+b é","body":null,"user":null}}"#;
        let form =
            form_urlencoded::Serializer::new(String::new()).append_pair("payload", json).finish();
        for body in [json, &form] {
            let issue = Event::parse("issues", "1", body.as_bytes()).unwrap().issue.unwrap();
            assert_eq!(
                (&*issue.title, &*issue.body, issue.user.login.as_str()),
                ("a+b é", "", "ghost")
            );
        }
    }
}
