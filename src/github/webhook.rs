//! A webhook delivery: its signature, its two encodings, and the fields that we use.

use std::borrow::Cow;
use std::fmt;

use serde::Deserialize;
use serde::de::{Deserializer, SeqAccess, Visitor};

use super::issues::{Comment, Issue, Label, Repository, User, or_default, without_nulls};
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
    #[serde(deserialize_with = "or_default")]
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
    #[serde(deserialize_with = "without_nulls")]
    pub commits: Vec<Commit>,
    /// Of `installation_repositories`.
    #[serde(deserialize_with = "without_nulls")]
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
    #[serde(deserialize_with = "or_default")]
    added: Paths,
    #[serde(deserialize_with = "or_default")]
    modified: Paths,
    #[serde(deserialize_with = "or_default")]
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
    use serde_json::json;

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
    fn null_is_taken_for_anything_but_an_id_or_a_name() {
        fn pointers(value: &serde_json::Value, at: &str) -> Vec<String> {
            let fields =
                value.as_object().into_iter().flatten().map(|(name, it)| (name.clone(), it));
            let items = value.as_array().into_iter().flatten().map(|item| ("0".into(), item));
            let below =
                |(name, it)| [vec![format!("{at}/{name}")], pointers(it, &format!("{at}/{name}"))];
            fields.chain(items).flat_map(below).flatten().collect()
        }
        let (time, user) = ("2026-01-01T00:00:00Z", json!({ "login": "ada", "type": "User" }));
        let comment = json!({
            "id": 1, "body": "", "user": user, "html_url": "", "created_at": time, "updated_at": time,
        });
        let issue = json!({
            "number": 1, "title": "", "body": "", "user": user, "state": "open", "locked": false,
            "labels": [{ "name": "bug" }], "assignees": [user], "html_url": "", "repository_url": "",
            "created_at": time, "updated_at": time, "comments": 0, "author_association": "NONE",
        });
        let repository = json!({
            "id": 1, "full_name": "a/b", "private": false, "archived": false, "html_url": "",
            "default_branch": "main", "permissions": { "push": false },
        });
        let payload = json!({
            "action": "edited", "repository": repository, "repositories_removed": [repository],
            "sender": user, "issue": issue, "pull_request": issue, "comment": comment, "review": comment,
            "changes": { "body": { "from": "" } }, "commits": [{ "added": [], "modified": [], "removed": [] }],
        });
        let required = ["/id", "/number", "/login", "/name", "/full_name"];
        for pointer in pointers(&payload, "") {
            let mut payload = payload.clone();
            payload.pointer_mut(&pointer).unwrap().take();
            let is_taken = Event::parse("issues", "1", payload.to_string().as_bytes()).is_ok();
            assert_eq!(is_taken, !required.iter().any(|end| pointer.ends_with(end)), "{pointer}");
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
