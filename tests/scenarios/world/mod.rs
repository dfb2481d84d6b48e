//! The app's surroundings in memory, and the verbs that tests use on them.

pub mod github;
mod inbox;
mod runtime;
mod sqlite;

use std::cell::{RefCell, RefMut};
use std::future::Future;
use std::rc::Rc;
use std::time::Duration;

use concierge::ids::{Repo, RepoId, ThreadRef};
use concierge::ports::{Method, Request, Response};
use concierge::runtime::{Address, Ctx};
use concierge::time::{MINUTE, Timestamp};
use hmac::{Hmac, KeyInit, Mac};
use serde_json::{Value, json};

pub use self::github::{BOT, Delivery, GitHub, REPO};
use self::runtime::Runtime;
pub use self::runtime::{Exchange, Fault};

pub const API_TOKEN: &str = "api-token";
pub const MODEL_URL: &str = "https://model.test/v1";
pub const WORKERS_AI_URL: &str = "https://workers-ai.test";
const WEBHOOK_SECRET: &str = "webhook-secret";

#[derive(Clone)]
pub struct World {
    runtime: Rc<Runtime>,
}

impl Default for World {
    fn default() -> Self {
        Self::new()
    }
}

impl World {
    /// An App with pacing off and no model, installed on [`REPO`].
    pub fn new() -> Self {
        let world = Self { runtime: Runtime::new() };
        world.set("API_TOKEN", API_TOKEN);
        world.set("GITHUB_WEBHOOK_SECRET", WEBHOOK_SECRET);
        world.set("GITHUB_API_URL", github::API);
        world.set("GITHUB_APP_ID", "1");
        world.set(
            "GITHUB_APP_PRIVATE_KEY",
            "-----BEGIN PRIVATE KEY-----AAAA-----END PRIVATE KEY-----",
        );
        world.set("GITHUB_WRITE_INTERVAL_MS", "0");
        world
    }

    /// The bot acts as the person `login`.
    pub fn with_personal_token(login: &str) -> Self {
        let world = Self::new();
        world.set("GITHUB_APP_ID", "");
        world.set("GITHUB_APP_PRIVATE_KEY", "");
        world.set("GITHUB_TOKEN", github::PERSONAL_TOKEN);
        world.github().bot = login.to_owned();
        world
    }

    /// An empty value unsets it.
    pub fn set(&self, name: &str, value: &str) {
        self.runtime.settings.borrow_mut().insert(name.to_owned(), value.to_owned());
    }

    /// What people do there is announced by webhooks at the next `settle`.
    pub fn github(&self) -> RefMut<'_, GitHub> {
        let mut github = self.runtime.github.borrow_mut();
        github.now = self.now();
        github
    }

    /// Answers outgoing requests before GitHub does; the newest handler is asked first.
    pub fn serve(&self, handler: impl FnMut(&Request) -> Option<Response> + 'static) {
        self.runtime.handlers.borrow_mut().push(Box::new(handler));
    }

    /// What GitHub answers the bot, without a fault or a trace. `path` may have a query.
    pub fn ask_github(&self, method: Method, path: &str, body: &Value) -> Response {
        let request = Request::new(method, format!("{}{path}", github::API))
            .header("authorization", format!("Bearer {}", github::PERSONAL_TOKEN));
        self.runtime.carry_out(&request.body(body.to_string()))
    }

    /// Turns on a model that answers `script(schema name, request body)`.
    pub fn model(&self, mut script: impl FnMut(&str, &Value) -> Value + 'static) {
        self.set("OPENAI_ENDPOINT", MODEL_URL);
        self.serve(move |request| {
            let body: Value = request.url.starts_with(MODEL_URL).then(|| json_of(&request.body))?;
            let content = script(body["response_format"]["json_schema"]["name"].as_str()?, &body).to_string();
            let usage = json!({ "prompt_tokens": request.body.len() / 4, "completion_tokens": content.len() / 4 });
            let choice = json!({ "message": { "content": content }, "finish_reason": "stop" });
            Response::json(200, &json!({ "choices": [choice], "usage": usage })).ok()
        });
    }

    /// Decides the fate of every outgoing request from now on.
    pub fn faults(&self, decide: impl FnMut(&Request) -> Option<Fault> + 'static) {
        *self.runtime.faults.borrow_mut() = Box::new(decide);
    }

    /// Gives `fault` to the next request with this method whose address contains `part`.
    pub fn fail_once(&self, method: Method, part: &str, fault: Fault) {
        let (part, mut fault) = (part.to_owned(), Some(fault));
        self.faults(move |request| {
            fault.take_if(|_| request.method == method && request.url.contains(&part))
        });
    }

    /// At each await of a running job, `decide` may kill the runtime, which then starts again.
    pub fn crashes(&self, decide: impl FnMut() -> bool + 'static) {
        *self.runtime.crashes.borrow_mut() = Box::new(decide);
    }

    /// Delivers webhooks and runs alarms until nothing is due within two minutes.
    pub fn settle(&self) {
        self.settle_within(2 * MINUTE);
    }

    /// `settle`, for work that may pause as long as `patience` at a time.
    pub fn settle_within(&self, patience: Duration) {
        while self.deliver_pending() || self.runtime.step(self.now() + patience) {}
    }

    /// Lets time pass, with all that falls due in it.
    pub fn advance(&self, duration: Duration) {
        let end = self.now() + duration;
        while self.deliver_pending() || self.runtime.step(end) {}
        self.runtime.jump_to(end);
    }

    /// `advance`, for a test that delivers the webhooks itself.
    pub fn advance_without_webhooks(&self, duration: Duration) {
        let end = self.now() + duration;
        while self.runtime.step(end) {}
        self.runtime.jump_to(end);
    }

    fn deliver_pending(&self) -> bool {
        let deliveries = self.github().take_deliveries();
        for delivery in &deliveries {
            let response = self.deliver(delivery);
            assert!(response.is_success(), "{}", String::from_utf8_lossy(&response.body));
        }
        !deliveries.is_empty()
    }

    /// Sends one signed webhook. The work waits for `settle`.
    pub fn deliver(&self, delivery: &Delivery) -> Response {
        self.send(webhook(delivery))
    }

    /// With the API token.
    pub fn get(&self, path: &str) -> Response {
        self.send(authorized(Method::Get, path))
    }

    /// With the API token.
    pub fn post(&self, path: &str, body: impl Into<Vec<u8>>) -> Response {
        self.send(authorized(Method::Post, path).body(body))
    }

    pub fn send(&self, request: Request) -> Response {
        self.run(self.ctx().dispatch(request))
    }

    /// Runs `work` to its end. While it sleeps, time passes and alarms run.
    pub fn run<T>(&self, work: impl Future<Output = T>) -> T {
        self.runtime.run(work)
    }

    /// A new invocation's context, for `world.run(ctx.call(..))`.
    pub fn ctx(&self) -> Ctx {
        self.runtime.ctx()
    }

    pub fn now(&self) -> Timestamp {
        self.runtime.now.get()
    }

    pub fn repo(&self) -> Repo {
        let installation = self.github().installation();
        Repo {
            id: RepoId(github::REPO_ID),
            name: REPO.parse().unwrap(),
            private: self.github().private,
            installation,
        }
    }

    pub fn thread(&self, number: u32) -> ThreadRef {
        ThreadRef { repo: self.repo(), number }
    }

    /// Every outgoing request so far.
    pub fn exchanges(&self) -> Vec<Exchange> {
        self.runtime.exchanges.borrow().clone()
    }

    pub fn logs(&self) -> &RefCell<Vec<Value>> {
        &self.runtime.logs
    }

    /// How many requests objects have been sent so far.
    pub fn object_requests(&self) -> usize {
        self.runtime.object_requests.get()
    }

    /// From now on, no object that exists can be written to.
    pub fn spend_quota(&self) {
        self.runtime.spend_quota(true);
    }

    /// Lets time pass with the Free plan's quota spent. Alarms that fall due in it are lost.
    pub fn advance_without_quota(&self, duration: Duration) {
        self.runtime.spend_quota(true);
        self.advance_without_webhooks(duration);
        self.runtime.spend_quota(false);
    }

    /// Fires the cron trigger.
    pub fn cron(&self) {
        self.run(concierge::APP.on_schedule(&self.ctx())).unwrap();
    }

    /// Loses every object's storage.
    pub fn wipe(&self) {
        self.runtime.wipe();
    }

    /// Runs a statement in an object's database.
    pub fn sql(&self, object: &Address, sql: &str) -> Vec<Vec<Value>> {
        self.runtime.sql(&object.name(), sql)
    }

    /// Every table and row of every object, as SQL.
    pub fn stored_text(&self) -> String {
        self.runtime.stored_text()
    }

    /// Replaces all storage with what `stored_text` once gave.
    pub fn restore(&self, stored_text: &str) {
        self.runtime.restore(stored_text);
    }
}

/// A delivery as the signed request that GitHub makes of it.
pub fn webhook(delivery: &Delivery) -> Request {
    let body = delivery.payload.to_string();
    let mac = hex::encode(hmac(WEBHOOK_SECRET, body.as_bytes()));
    Request::new(Method::Post, "https://worker.test/webhook")
        .header("x-github-event", &delivery.event)
        .header("x-github-delivery", &delivery.id)
        .header("x-hub-signature-256", format!("sha256={mac}"))
        .body(body)
}

fn hmac(secret: &str, message: &[u8]) -> Vec<u8> {
    let mac = Hmac::<sha2::Sha256>::new_from_slice(secret.as_bytes()).unwrap();
    mac.chain_update(message).finalize().into_bytes().to_vec()
}

fn authorized(method: Method, path: &str) -> Request {
    Request::new(method, format!("https://worker.test{path}"))
        .header("authorization", format!("Bearer {API_TOKEN}"))
}

/// A value of `schema` with `text` in every string, yes to every check and empty lists.
pub fn blank(schema: &Value, text: &str) -> Value {
    if let Some(choices) = schema["enum"].as_array() {
        return choices[0].clone();
    }
    match schema["type"].as_str() {
        Some("object") => {
            let properties = schema["properties"].as_object().unwrap();
            properties.iter().map(|(name, inner)| (name.clone(), blank(inner, text))).collect()
        }
        Some("array") => json!([]),
        Some("boolean") => json!(true),
        Some("integer" | "number") => json!(0),
        _ => text.into(),
    }
}

pub fn json_of(body: &[u8]) -> Value {
    serde_json::from_slice(body)
        .unwrap_or_else(|_| panic!("not JSON: {}", String::from_utf8_lossy(body)))
}
