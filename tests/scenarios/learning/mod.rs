//! Scenarios: learning from a repository's history, and from what its maintainers do next.

mod backlog;
mod changes;
mod habits;
mod history;
mod labels;
mod stored;

use serde_json::Value;

use self::history::seed;
use crate::world::{REPO, World, json_of};

const MAINTAINER: &str = "maintainer";

fn report(world: &World) -> Value {
    json_of(&world.get(&format!("/repos/{REPO}/learning")).body)
}

/// Starts the fill, waits for it, and gives the report.
fn learn(world: &World) -> Value {
    report(world);
    world.settle();
    let report = report(world);
    assert_eq!(report["ready"], true, "{report}");
    report
}

/// One label's entry in the report.
fn entry(report: &Value, label: &str) -> Value {
    let labels = report["labels"].as_array().unwrap();
    labels.iter().find(|entry| entry["name"] == label).cloned().unwrap_or_default()
}

fn suggestions(world: &World, number: u32) -> Value {
    json_of(&world.get(&format!("/repos/{REPO}/issues/{number}/suggestions")).body)
}

/// The names of the labels that are suggested for a new issue with this title.
fn suggested(world: &World, title: &str) -> Vec<String> {
    let answer = suggestions(world, seed(world, title, "", &[]));
    let labels = answer["labels"].as_array().unwrap();
    labels.iter().map(|label| label["name"].as_str().unwrap().to_owned()).collect()
}

fn configure(world: &World, yaml: &str) {
    world.github().files.insert(".github/concierge.yml".into(), yaml.into());
}
