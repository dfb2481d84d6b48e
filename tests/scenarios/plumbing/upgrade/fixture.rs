//! A world at one moment, as two files: the objects' storage as SQL, and GitHub's side as JSON.

use std::fs;

use concierge::ports::{Method, Response};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::responses::pull::Pull;
use crate::world::{GitHub, REPO, World, json_of};

#[derive(Serialize, Deserialize)]
struct GitHubSide {
    repository: Value,
    /// Of the pull request, which is issue 1.
    description: String,
    /// Its reviews and review comments, oldest first.
    written: Vec<Written>,
}

#[derive(Serialize, Deserialize)]
struct Written {
    id: u64,
    author: String,
    body: String,
    is_review: bool,
    in_reply_to: Option<u64>,
}

pub fn path(file: &str) -> String {
    format!("{}/tests/fixtures/{file}", env!("CARGO_MANIFEST_DIR"))
}

pub fn storage(name: &str) -> String {
    fs::read_to_string(path(&format!("{name}.sql"))).unwrap()
}

/// The world of that fixture, with no model, before any job has run.
pub fn load(name: &str) -> Pull {
    let side = fs::read_to_string(path(&format!("{name}.json"))).unwrap();
    let GitHubSide { repository, description, written } = serde_json::from_str(&side).unwrap();
    let github: GitHub = serde_json::from_value(repository).unwrap();
    let pull = Pull::new();
    pull.world.advance(github.now.since(pull.world.now()));
    *pull.world.github() = github;
    pull.state.borrow_mut().description = description;
    for Written { id, author, body, is_review, in_reply_to } in written {
        let given = match in_reply_to {
            Some(root) => pull.reply(root, &author, &body),
            None if is_review => pull.review(&author, &body),
            None => pull.thread(&author, &body),
        };
        assert_eq!(given, id, "the stored jobs know it by this id");
    }
    serve_deliveries(&pull.world, Value::Array(Vec::new()));
    pull.world.restore(&storage(name));
    pull
}

pub fn save(name: &str, pull: &Pull) {
    let list = |what: &'static str| {
        let path = format!("/repos/{REPO}/pulls/1/{what}");
        let items = json_of(&pull.world.ask_github(Method::Get, &path, &Value::Null).body);
        items.as_array().unwrap().clone().into_iter().map(move |it| Written {
            id: it["id"].as_u64().unwrap(),
            author: it["user"]["login"].as_str().unwrap().into(),
            body: it["body"].as_str().unwrap().into(),
            is_review: what == "reviews",
            in_reply_to: it["in_reply_to_id"].as_u64(),
        })
    };
    // A reply brings its own empty review.
    let mut written: Vec<_> =
        list("reviews").filter(|it| !it.body.is_empty()).chain(list("comments")).collect();
    written.sort_by_key(|it| it.id);
    let repository = serde_json::to_value(&*pull.world.github()).unwrap();
    let side = GitHubSide { repository, description: pull.description(), written };
    let json = serde_json::to_string_pretty(&side).unwrap() + "\n";
    fs::write(path(&format!("{name}.json")), json).unwrap();
    fs::write(path(&format!("{name}.sql")), pull.world.stored_text()).unwrap();
}

pub fn serve_deliveries(world: &World, deliveries: Value) {
    world.serve(move |request| match request.path().strip_prefix("/app/hook/deliveries")? {
        "" => Response::json(200, &deliveries).ok(),
        _ => Some(Response::empty(202)),
    });
}
