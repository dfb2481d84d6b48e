//! Scenarios: a repository's profile, the Research agent and its tools.

mod agent;
mod attachments;
mod backlog;
mod embeddings;
mod files;
mod inheritance;
mod issues;
mod originals;
mod precedents;
mod profile;
mod quotes;
mod web;

use concierge::ids::Login;
use concierge::repository::service::{Profile, load};
use concierge::repository::taxonomy::Kind;
use concierge::research::service::{Investigation, investigate};
use concierge::research::{ResearchFinding, ResearchedIssue};

use serde_json::Value;

use crate::world::{REPO, World, json_of};

const OLD: (&str, &str) =
    ("CSV export drops the last row", "Exporting a table to CSV loses its last row.");
const NEW: (&str, &str) =
    ("Last row missing from CSV export", "The exported CSV lacks the last row.");

fn profile(world: &World) -> Profile {
    world.run(load(&world.ctx(), &world.repo())).unwrap()
}

/// Researches an issue that is newer than any other.
fn research(world: &World, kind: Kind, title: &str, body: &str) -> Investigation {
    research_issue(world, newest(&"newcomer".into(), kind, title, body), false)
}

fn for_model(world: &World, kind: Kind, title: &str, body: &str) -> Investigation {
    research_issue(world, newest(&"newcomer".into(), kind, title, body), true)
}

fn newest<'a>(author: &'a Login, kind: Kind, title: &'a str, body: &'a str) -> ResearchedIssue<'a> {
    ResearchedIssue { number: 9_999, author, title, body, kind, labels: &[], version: None }
}

fn research_issue(world: &World, issue: ResearchedIssue, is_for_model: bool) -> Investigation {
    world.run(investigate(&world.ctx(), &world.repo(), &profile(world), issue, is_for_model))
}

fn labels(research: &Investigation) -> Vec<String> {
    research.findings.iter().map(ResearchFinding::label).collect()
}

fn similar(world: &World, number: u32) -> Value {
    json_of(&world.get(&format!("/repos/{REPO}/issues/{number}/similar")).body)
}

fn candidates(world: &World, number: u32) -> Vec<u64> {
    let answer = similar(world, number);
    let candidates = answer["candidates"].as_array().unwrap().iter();
    candidates.map(|it| it["number"].as_u64().unwrap()).collect()
}

fn fill_index(world: &World) {
    similar(world, 1);
    world.settle();
}

/// Adds an issue without a webhook.
fn seed(world: &World, title: &str, body: &str) -> u32 {
    let number = world.github().open_issue("reporter", title, body);
    world.github().take_deliveries();
    number
}

fn write(world: &World, path: &str, text: &str) {
    world.github().files.insert(path.to_owned(), text.to_owned());
}

/// The addresses asked for so far that contain `part`.
fn asked(world: &World, part: &str) -> Vec<String> {
    let urls = world.exchanges().into_iter().map(|exchange| exchange.request.url);
    urls.filter(|url| url.contains(part)).collect()
}
