//! One repository on an in-memory GitHub: its state, and what people do to it.
//!
//! `tests/fixtures/github-contract.json` holds it and the stand-in to the same answers.

mod api;
mod contract;
mod files;
mod graphql;

use std::collections::{BTreeMap, BTreeSet};

use concierge::ids::InstallationId;
use concierge::time::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

pub const API: &str = "https://api.github.test";
pub const REPO: &str = "acme/widgets";
pub const REPO_ID: u64 = 4242;
pub const BOT: &str = "concierge[bot]";
pub const PERSONAL_TOKEN: &str = "ghp_personal";
const INSTALLATION: u64 = 7;

/// Fixtures hold it as JSON, so a field keeps its name and a new one needs a default.
#[derive(Serialize, Deserialize)]
#[serde(default)]
pub struct GitHub {
    pub now: Timestamp,
    pub bot: String,
    pub private: bool,
    pub archived: bool,
    /// Logins with write access.
    pub writers: BTreeSet<String>,
    /// Logins with the triage role, which cannot push.
    pub triagers: BTreeSet<String>,
    /// Logins whose association GitHub hides.
    pub private_members: BTreeSet<String>,
    /// The repository's labels.
    pub labels: BTreeSet<String>,
    /// The default branch, by path.
    pub files: BTreeMap<String, String>,
    pub issues: BTreeMap<u32, Issue>,
    /// Raise it to expire the installation's token.
    pub token_generation: u32,
    #[serde(skip)]
    outbox: Vec<Delivery>,
    last_id: u64,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Issue {
    pub title: String,
    pub body: String,
    pub author: String,
    pub closed: bool,
    /// Why it was last closed, if not as completed.
    #[serde(default)]
    pub state_reason: Option<String>,
    pub locked: bool,
    pub deleted: bool,
    pub is_pull_request: bool,
    pub labels: BTreeSet<String>,
    pub comments: Vec<Comment>,
    /// As `GET .../events` lists them.
    pub events: Vec<Value>,
    /// The pull requests that refer to it, and the one that closed it, as GraphQL gives them.
    pub references: Vec<Value>,
    pub closer: Value,
    pub created_at: Timestamp,
    pub updated_at: Timestamp,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Comment {
    pub id: u64,
    pub author: String,
    pub body: String,
    pub created_at: Timestamp,
    pub updated_at: Timestamp,
    /// Why someone has hidden it.
    #[serde(default)]
    pub hidden_as: Option<String>,
}

#[derive(Debug, Clone)]
pub struct Delivery {
    pub id: String,
    pub event: String,
    pub payload: Value,
}

impl Default for GitHub {
    fn default() -> Self {
        Self {
            now: Timestamp::default(),
            bot: BOT.into(),
            private: false,
            archived: false,
            writers: ["maintainer".to_owned()].into(),
            triagers: BTreeSet::new(),
            private_members: BTreeSet::new(),
            labels: BTreeSet::new(),
            files: BTreeMap::new(),
            issues: BTreeMap::new(),
            token_generation: 0,
            outbox: Vec::new(),
            last_id: 1000,
        }
    }
}

impl GitHub {
    pub fn open_issue(&mut self, author: &str, title: &str, body: &str) -> u32 {
        let number = self.issues.keys().last().map_or(1, |last| last + 1);
        let (author, title, body) = (author.to_owned(), title.to_owned(), body.to_owned());
        let issue =
            Issue { title, body, author: author.clone(), created_at: self.now, ..Issue::default() };
        self.issues.insert(number, issue);
        self.change_issue(number, &author, "opened", |_| ());
        number
    }

    /// Applies `change` and announces it as `action`: `closed`, `reopened`, `locked`, `deleted`.
    pub fn change_issue(
        &mut self,
        number: u32,
        sender: &str,
        action: &str,
        change: impl FnOnce(&mut Issue),
    ) {
        let now = self.now;
        let issue = self.issue(number);
        change(issue);
        let event = json!({ "id": issue.events.len(), "event": action, "actor": user(sender), "created_at": now.whole_seconds() });
        issue.events.extend(
            matches!(action, "closed" | "reopened" | "locked" | "assigned").then_some(event),
        );
        self.announce_on(number, "issues", action, sender, json!({}));
    }

    pub fn edit_issue(&mut self, number: u32, body: &str) {
        let issue = self.issue(number);
        let (author, from) =
            (issue.author.clone(), std::mem::replace(&mut issue.body, body.to_owned()));
        self.announce_on(
            number,
            "issues",
            "edited",
            &author,
            json!({ "changes": { "body": { "from": from } } }),
        );
    }

    pub fn set_label(&mut self, number: u32, sender: &str, label: &str, on: bool) {
        let (now, action) = (self.now.whole_seconds(), if on { "labeled" } else { "unlabeled" });
        let known = self.labels.iter().find(|name| name.eq_ignore_ascii_case(label));
        let label = &known.map_or(label, String::as_str).to_owned();
        self.labels.insert(label.to_owned());
        let issue = self.issue(number);
        if if on { issue.labels.insert(label.to_owned()) } else { issue.labels.remove(label) } {
            let label = json!({ "name": label });
            issue.events.push(json!({ "id": issue.events.len(), "event": action, "actor": user(sender), "label": label, "created_at": now }));
            self.announce_on(number, "issues", action, sender, json!({ "label": label }));
        }
    }

    pub fn comment(&mut self, number: u32, author: &str, body: &str) -> u64 {
        let (id, now) = (self.next_id(), self.now);
        let comment = Comment {
            hidden_as: None,
            id,
            author: author.into(),
            body: body.into(),
            created_at: now,
            updated_at: now,
        };
        let extra = json!({ "comment": self.comment_json(number, &comment) });
        self.issue(number).comments.push(comment);
        self.announce_on(number, "issue_comment", "created", author, extra);
        id
    }

    pub fn edit_comment(&mut self, id: u64, sender: &str, body: &str) {
        let (now, (number, index)) = (self.now, self.locate(id).unwrap());
        let comment = &mut self.issue(number).comments[index];
        let from = std::mem::replace(&mut comment.body, body.to_owned());
        comment.updated_at = now;
        let comment = self.comment_json(number, &self.issues[&number].comments[index]);
        let extra = json!({ "comment": comment, "changes": { "body": { "from": from } } });
        self.announce_on(number, "issue_comment", "edited", sender, extra);
    }

    pub fn delete_comment(&mut self, id: u64, sender: &str) {
        let (number, index) = self.locate(id).unwrap();
        let comment = self.issue(number).comments.remove(index);
        self.announce_on(
            number,
            "issue_comment",
            "deleted",
            sender,
            json!({ "comment": self.comment_json(number, &comment) }),
        );
    }

    pub fn issue(&mut self, number: u32) -> &mut Issue {
        self.issues.get_mut(&number).unwrap()
    }

    pub fn bot_comments(&self, number: u32) -> Vec<Comment> {
        self.issues[&number]
            .comments
            .iter()
            .filter(|comment| comment.author == self.bot)
            .cloned()
            .collect()
    }

    /// Queues any webhook; the repository, sender and installation are filled in.
    pub fn announce(&mut self, event: &str, action: &str, sender: &str, mut payload: Value) {
        payload["action"] = action.into();
        payload["sender"] = user(sender);
        payload["repository"] = self.repository_json();
        if self.installation().is_some() {
            payload["installation"] = json!({ "id": INSTALLATION });
        }
        let id = format!("delivery-{}", self.next_id());
        self.outbox.push(Delivery { id, event: event.into(), payload });
    }

    /// The webhooks not yet sent, for a test to drop, repeat or reorder.
    pub fn take_deliveries(&mut self) -> Vec<Delivery> {
        std::mem::take(&mut self.outbox)
    }

    pub fn installation(&self) -> Option<InstallationId> {
        (self.bot == BOT).then_some(InstallationId(INSTALLATION))
    }

    fn announce_on(
        &mut self,
        number: u32,
        event: &str,
        action: &str,
        sender: &str,
        mut payload: Value,
    ) {
        self.issue(number).updated_at = self.now;
        payload["issue"] = self.issue_json(number);
        self.announce(event, action, sender, payload);
    }

    fn next_id(&mut self) -> u64 {
        self.last_id += 1;
        self.last_id
    }

    /// The issue's number, and the comment's place in it.
    fn locate(&self, id: u64) -> Option<(u32, usize)> {
        let place = |issue: &Issue| issue.comments.iter().position(|comment| comment.id == id);
        let mut live = self.issues.iter().filter(|(_, issue)| !issue.deleted);
        live.find_map(|(number, issue)| Some((*number, place(issue)?)))
    }

    fn repository_json(&self) -> Value {
        json!({
            "id": REPO_ID, "full_name": REPO, "private": self.private, "archived": self.archived,
            "html_url": format!("https://github.test/{REPO}"), "default_branch": "main",
        })
    }

    fn issue_json(&self, number: u32) -> Value {
        let issue = &self.issues[&number];
        json!({
            "number": number, "title": issue.title, "body": issue.body, "user": user(&issue.author),
            "author_association": self.association(&issue.author),
            "state": issue.state(), "state_reason": issue.closed.then(|| issue.state_reason.as_deref().unwrap_or("completed")),
            "locked": issue.locked, "comments": issue.comments.len(),
            "labels": issue.labels.iter().map(|name| json!({ "name": name })).collect::<Value>(),
            "pull_request": issue.is_pull_request.then(|| json!({})),
            "html_url": format!("https://github.test/{REPO}/issues/{number}"),
            "created_at": issue.created_at.whole_seconds(), "updated_at": issue.updated_at.whole_seconds(),
        })
    }

    fn comment_json(&self, number: u32, comment: &Comment) -> Value {
        json!({
            "minimized": comment.hidden_as.as_ref().map(|reason| json!({ "reason": reason })),
            "id": comment.id, "body": comment.body, "user": user(&comment.author),
            "author_association": self.association(&comment.author),
            "issue_url": format!("{API}/repos/{REPO}/issues/{number}"),
            "html_url": format!("https://github.test/{REPO}/issues/{number}#issuecomment-{}", comment.id),
            "created_at": comment.created_at.whole_seconds(), "updated_at": comment.updated_at.whole_seconds(),
        })
    }

    fn association(&self, login: &str) -> &'static str {
        let has_role = self.writers.contains(login) || self.triagers.contains(login);
        if has_role && !self.private_members.contains(login) { "COLLABORATOR" } else { "NONE" }
    }
}

impl Issue {
    fn state(&self) -> &'static str {
        if self.closed { "closed" } else { "open" }
    }
}

pub fn user(login: &str) -> Value {
    json!({ "login": login, "type": if login.ends_with("[bot]") { "Bot" } else { "User" } })
}
