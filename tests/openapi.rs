//! Holds `docs/openapi.yaml` to the router: the same routes, tokens and limits. The workerd harness
//! holds every answer to its schemas.

#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

use std::collections::BTreeMap;

use concierge::APP;
use concierge::runtime::{Access, Route};
use serde_json::{Value, json};

fn description() -> Value {
    serde_saphyr::from_str(include_str!("../docs/openapi.yaml")).unwrap()
}

/// By names such as `GET /health`.
fn operations(description: &Value) -> BTreeMap<String, &Value> {
    let paths = description["paths"].as_object().unwrap();
    let members = paths.iter().flat_map(|(path, item)| {
        let methods = item.as_object().unwrap().iter().filter(|(key, _)| *key != "parameters");
        methods.map(move |(method, it)| (format!("{} {path}", method.to_uppercase()), it))
    });
    members.collect()
}

/// The pages below `/dashboard` are free to change.
fn routes() -> BTreeMap<String, &'static Route> {
    let public = APP.routes().filter(|route| !route.pattern.starts_with("/dashboard/"));
    public.map(|route| (format!("{} {}", route.method, route.pattern), route)).collect()
}

#[test]
fn it_lists_every_route_and_no_other() {
    let described: Vec<_> = operations(&description()).into_keys().collect();
    assert_eq!(described, routes().into_keys().collect::<Vec<_>>());
}

#[test]
fn it_names_the_tokens_that_open_each_route() {
    let description = description();
    let any_token =
        |right| json!([{ "apiToken": [] }, { "githubToken": right }, { "actionsToken": [] }]);
    for (name, operation) in operations(&description) {
        let expected = match routes()[&name].access {
            Access::Open => json!([]),
            Access::Operator => json!([{ "apiToken": [] }]),
            Access::Reader => any_token(json!(["read"])),
            Access::Pusher => any_token(json!(["push"])),
            Access::Anyone => any_token(json!([])),
        };
        let security = operation.get("security").unwrap_or(&description["security"]);
        assert_eq!(*security, expected, "{name}");
    }
}

#[test]
fn it_states_the_limit_of_each_body() {
    let description = description();
    for (name, operation) in operations(&description) {
        let Some(body) = operation.get("requestBody") else { continue };
        let shared = body["$ref"].as_str().and_then(|to| description.pointer(&to[1..]));
        assert_eq!(shared.unwrap_or(body)["x-max-bytes"], routes()[&name].body_limit, "{name}");
    }
}
