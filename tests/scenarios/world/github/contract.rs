//! Plays the contract that `tests/github-contract.test.ts` plays against the stand-in.

use concierge::ports::Method::{Delete, Get, Patch, Post};
use concierge::time::SECOND;
use serde_json::{Value, json};

use super::{API, REPO};
use crate::world::World;

const CONTRACT: &str = include_str!("../../../fixtures/github-contract.json");

#[test]
fn the_in_memory_github_keeps_the_contract() {
    let contract: Value = serde_json::from_str(CONTRACT).unwrap();
    for (name, steps) in contract["cases"].as_object().unwrap() {
        let world = World::new();
        *world.github() = serde_json::from_value(contract["repository"].clone()).unwrap();
        let mut play = Play { world, kept: json!({}) };
        for step in steps.as_array().unwrap() {
            match step["request"].as_str() {
                Some(request) => play.request(name, request, step),
                None => play.act(step),
            }
        }
    }
}

struct Play {
    world: World,
    /// What a request names in braces: the last `comment`, the `next` page, and the `time`.
    kept: Value,
}

impl Play {
    fn act(&mut self, step: &Value) {
        let text = |name: &str| step[name].as_str().unwrap_or_default();
        let (number, by) = (step["issue"].as_u64().unwrap_or(1) as u32, text("by"));
        if text("do") == "wait" {
            self.world.advance_without_webhooks(60 * SECOND);
            self.kept["time"] = json!(self.world.now().whole_seconds());
            return;
        }
        let mut github = self.world.github();
        match text("do") {
            "open" => drop(github.open_issue(by, text("title"), text("body"))),
            "comment" => {
                for _ in 0..step["times"].as_u64().unwrap_or(1) {
                    self.kept["comment"] =
                        github.comment(number, by, text("body")).to_string().into();
                }
            }
            "close" => github.change_issue(number, by, "closed", |it| it.closed = true),
            "lock" => github.change_issue(number, by, "locked", |it| it.locked = true),
            "delete" => github.change_issue(number, by, "deleted", |it| it.deleted = true),
            "archive" => github.archived = true,
            other => panic!("nobody can {other}"),
        }
        github.take_deliveries();
    }

    fn request(&mut self, case: &str, request: &str, step: &Value) {
        let (method, path) = request.split_once(' ').unwrap();
        let methods = [("GET", Get), ("POST", Post), ("PATCH", Patch), ("DELETE", Delete)];
        let (_, method) = methods.into_iter().find(|(name, _)| *name == method).unwrap();
        let path =
            self.kept.as_object().unwrap().iter().fold(path.to_owned(), |path, (name, it)| {
                path.replace(&format!("{{{name}}}"), it.as_str().unwrap())
            });
        let mut sent = step["send"].clone();
        if let Some(times) = step["times"].as_u64() {
            sent["body"] = sent["body"].as_str().unwrap().repeat(times as usize).into();
        }
        let repository = format!("/repos/{REPO}");
        let response = self.world.ask_github(method, &format!("{repository}{path}"), &sent);

        let body: Value = serde_json::from_slice(&response.body).unwrap_or_default();
        let next = response.headers.get("link").and_then(|link| link.split(['<', '>']).nth(1));
        let answer = json!({
            "status": response.status, "length": body.as_array().map(Vec::len),
            "has_next": next.is_some(), "body": body,
        });
        assert_eq!(named_parts(&answer, &step["expect"]), step["expect"], "{case}: {request}");
        let next = next.unwrap_or_default().replace(&format!("{API}{repository}"), "");
        self.kept["next"] = next.into();
    }
}

/// `actual`, without the fields that `expected` does not name.
fn named_parts(actual: &Value, expected: &Value) -> Value {
    match (actual, expected) {
        (Value::Object(_), Value::Object(fields)) => {
            fields.iter().map(|(name, it)| (name.clone(), named_parts(&actual[name], it))).collect()
        }
        (Value::Array(items), _) => {
            items.iter().enumerate().map(|(index, it)| named_parts(it, &expected[index])).collect()
        }
        _ => actual.clone(),
    }
}
