//! A pull request with reviews and threads, laid over the in-memory GitHub.

use std::cell::{RefCell, RefMut};
use std::collections::BTreeMap;
use std::rc::Rc;

use concierge::ports::Method::{Delete, Get, Patch, Post};
use concierge::ports::{Request, Response};
use concierge::text::BODY_LIMIT;
use concierge::time::Timestamp;
use serde_json::{Value, json};

use super::branch::{Branch, FILE};
use crate::world::github::{API, user};
use crate::world::{REPO, World, json_of};

pub const RABBIT: &str = "coderabbitai[bot]";
const PATH: &str = "/repos/acme/widgets/pulls/1";
const PAGE: usize = 100;

pub struct Pull {
    pub world: World,
    pub state: Rc<RefCell<State>>,
}

#[derive(Default)]
pub struct State {
    pub description: String,
    pub closed: bool,
    /// By its first comment, who resolved a thread.
    resolved: BTreeMap<u64, String>,
    pub is_merge_unknown: bool,
    pub branch: Branch,
    reactions: Vec<Value>,
    /// Of the last thing that somebody else did.
    now: Timestamp,
    reviews: Vec<Value>,
    comments: Vec<Value>,
    bot: String,
    last_id: u64,
}

impl Pull {
    pub fn new() -> Self {
        Self::open(World::new())
    }

    pub fn open(world: World) -> Self {
        let number = world.github().open_issue("contributor", "Add a cache", "");
        world.github().issue(number).is_pull_request = true;
        world.github().take_deliveries();
        let bot = world.github().bot.clone();
        let state =
            State { description: "Why.".into(), bot, last_id: 1_000_000, ..State::default() };
        let state = Rc::new(RefCell::new(state));
        let served = state.clone();
        world.serve(move |request| served.borrow_mut().answer(request));
        Self { world, state }
    }

    fn change(&self) -> RefMut<'_, State> {
        let mut state = self.state.borrow_mut();
        state.now = self.world.now().whole_seconds();
        state
    }

    pub fn head(&self) -> String {
        self.change().branch.head().sha.clone()
    }

    /// Pushes a new text for these lines, and gives the commit.
    pub fn commit(&self, changes: &[(usize, String)]) -> String {
        self.change().branch.commit(self.world.now(), changes)
    }

    /// On the head. One of that name that is running becomes this one.
    pub fn check(&self, name: &str, conclusion: Option<&str>) {
        let now = self.world.now().whole_seconds();
        let mut state = self.change();
        let checks = &mut state.branch.head().checks;
        let running = checks.pop_if(|it| it["name"] == name && it["conclusion"].is_null());
        let started_at = running.map_or(json!(now), |it| it["started_at"].clone());
        checks.push(json!({ "id": checks.len(), "name": name, "conclusion": conclusion, "started_at": started_at }));
    }

    pub fn react(&self, author: &str, content: &str) {
        let (id, at) = (self.state.borrow().last_id, self.world.now().whole_seconds());
        self.change()
            .reactions
            .push(json!({ "id": id, "user": user(author), "content": content, "created_at": at }));
    }

    pub fn findings(&self) -> Vec<Value> {
        self.get("prompt?format=json")["findings"].as_array().unwrap().clone()
    }

    pub fn thread(&self, author: &str, body: &str) -> u64 {
        self.change().add_comment(author, body, None)["id"].as_u64().unwrap()
    }

    pub fn reply(&self, root: u64, author: &str, body: &str) -> u64 {
        self.change().add_comment(author, body, Some(root))["id"].as_u64().unwrap()
    }

    /// Of an inline comment.
    pub fn edit(&self, id: u64, body: &str) {
        self.state.borrow_mut().comments.iter_mut().find(|it| it["id"] == id).unwrap()["body"] =
            body.into();
    }

    /// Of an inline comment.
    pub fn delete(&self, id: u64) {
        self.change().comments.retain(|it| it["id"] != id);
    }

    pub fn resolve(&self, root: u64, resolver: &str) {
        self.change().resolved.insert(root, resolver.into());
    }

    pub fn review(&self, author: &str, body: &str) -> u64 {
        self.change().add_review(author, body)
    }

    pub fn comment(&self, author: &str, body: &str) -> u64 {
        self.world.github().comment(1, author, body)
    }

    /// The bot's replies in a thread.
    pub fn replies(&self, root: u64) -> Vec<String> {
        let state = self.state.borrow();
        let ours = state
            .comments
            .iter()
            .filter(|it| it["in_reply_to_id"] == root && it["user"]["login"] == state.bot);
        ours.map(|it| it["body"].as_str().unwrap().to_owned()).collect()
    }

    pub fn summary(&self) -> Vec<String> {
        self.world.github().bot_comments(1).into_iter().map(|it| it.body).collect()
    }

    pub fn description(&self) -> String {
        self.state.borrow().description.clone()
    }

    pub fn row(&self, id: u64) -> String {
        let description = self.description();
        description
            .lines()
            .find(|line| line.contains(&format!("[#{id}]")))
            .unwrap_or_default()
            .to_owned()
    }

    pub fn writes(&self) -> usize {
        let exchanges = self.world.exchanges();
        exchanges
            .iter()
            .filter(|it| it.request.method != Get && it.request.path().starts_with("/repos/"))
            .count()
    }

    /// The answer of one of the pull request's routes.
    pub fn get(&self, route: &str) -> Value {
        json_of(&self.world.get(&format!("{PATH}/{route}")).body)
    }

    pub fn skeleton(&self) -> Vec<Value> {
        self.get("responses")["responses"].as_array().unwrap().clone()
    }

    /// Posts a file, and gives the address of its job.
    pub fn send(&self, entries: &[Value]) -> String {
        let file = json!({ "response_protocol": "ACTION_ACCOUNTABILITY", "responses": entries });
        let response = self.world.post(&format!("{PATH}/responses"), file.to_string());
        let location = response.headers.get("location");
        location.unwrap_or_else(|| panic!("{}", String::from_utf8_lossy(&response.body))).to_owned()
    }

    pub fn job(&self, location: &str) -> Value {
        json_of(&self.world.get(location).body)
    }

    /// Posts a file, and gives its outcome.
    pub fn post(&self, entries: &[Value]) -> Value {
        let location = self.send(entries);
        self.world.settle_within(2 * concierge::time::HOUR);
        self.job(&location)
    }
}

impl State {
    fn add_review(&mut self, author: &str, body: &str) -> u64 {
        self.last_id += 1;
        let (id, url) = (self.last_id, link("pullrequestreview-", self.last_id));
        let commit = self.branch.head().sha.clone();
        self.reviews.push(json!({
            "id": id, "user": user(author), "body": body, "html_url": url, "state": "COMMENTED",
            "commit_id": commit, "submitted_at": self.now,
        }));
        id
    }

    /// As on GitHub, a reply comes with an empty review.
    fn add_comment(&mut self, author: &str, body: &str, root: Option<u64>) -> Value {
        root.map(|_| self.add_review(author, ""));
        self.last_id += 1;
        let comment = json!({
            "id": self.last_id, "user": user(author), "body": body, "in_reply_to_id": root,
            "created_at": self.now, "original_commit_id": self.branch.head().sha,
            "path": FILE, "line": self.comments.len() + 1, "html_url": link("discussion_r", self.last_id),
        });
        self.comments.push(comment.clone());
        comment
    }

    fn answer(&mut self, request: &Request) -> Option<Response> {
        let sent: Value = serde_json::from_slice(&request.body).unwrap_or_default();
        let text = sent["body"].as_str().unwrap_or_default();
        assert!(text.chars().count() <= BODY_LIMIT);
        if request.path() == "/graphql" {
            return Response::json(200, &self.threads(&sent["variables"]["after"])).ok();
        }
        let path = request.path().strip_prefix(&format!("/repos/{REPO}/"))?;
        if path == "issues/1/reactions" {
            return page(request, &self.reactions);
        }
        if let Some(body) = self.branch.answer(request, path) {
            return Response::json(200, &body).ok();
        }
        let body = match (request.method, path.strip_prefix("pulls/")?) {
            (Get, "1/reviews") => return page(request, &self.reviews),
            (Get, "1/comments") => return page(request, &self.comments),
            (Post, "1/comments") => {
                self.add_comment(&self.bot.clone(), text, sent["in_reply_to"].as_u64())
            }
            (Get, "1") => json!({
                "body": self.description, "state": if self.closed { "closed" } else { "open" },
                "html_url": format!("https://github.test/{REPO}/pull/1"), "commits": 1, "head": { "sha": self.branch.head().sha },
                "user": user("contributor"), "mergeable": (!self.is_merge_unknown).then_some(!self.branch.has_conflict),
            }),
            (Patch, "1") => {
                self.description = text.into();
                json!({})
            }
            (method, path) => {
                let id: u64 = path.strip_prefix("comments/")?.parse().ok()?;
                let index = self.comments.iter().position(|it| it["id"] == id)?;
                if method == Patch {
                    self.comments[index]["body"] = text.into();
                }
                if method == Delete {
                    self.comments.remove(index)
                } else {
                    self.comments[index].clone()
                }
            }
        };
        Response::json(200, &body).ok()
    }

    fn threads(&self, after: &Value) -> Value {
        let start = after.as_str().map_or(0, |cursor| cursor.parse().unwrap());
        let mut roots =
            self.comments.iter().filter(|it| it["in_reply_to_id"].is_null()).skip(start);
        let nodes: Vec<_> = (roots.by_ref().take(PAGE))
            .map(|root| {
                let id = root["id"].as_u64().unwrap();
                let comments = json!({ "pageInfo": { "hasNextPage": false }, "nodes": [{ "fullDatabaseId": id.to_string() }] });
                let resolver = self.resolved.get(&id).map(|login| json!({ "login": login }));
                json!({ "id": format!("T{id}"), "isResolved": resolver.is_some(), "resolvedBy": resolver, "isOutdated": false, "comments": comments })
            })
            .collect();
        let info = json!({ "hasNextPage": roots.next().is_some(), "endCursor": (start + PAGE).to_string() });
        json!({ "data": { "repository": { "pullRequest": { "reviewThreads": { "pageInfo": info, "nodes": nodes } } } } })
    }
}

fn link(anchor: &str, id: u64) -> String {
    format!("https://github.test/{REPO}/pull/1#{anchor}{id}")
}

fn page(request: &Request, items: &[Value]) -> Option<Response> {
    let page: usize = request.query("page").map_or(1, |page| page.parse().unwrap());
    let response =
        Response::json(200, &items.chunks(PAGE).nth(page - 1).unwrap_or_default()).ok()?;
    let next = format!("<{API}{}?per_page={PAGE}&page={}>; rel=\"next\"", request.path(), page + 1);
    Some(if page * PAGE < items.len() { response.header("link", next) } else { response })
}
