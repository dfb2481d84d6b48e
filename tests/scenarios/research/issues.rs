use concierge::ports::Response;
use concierge::repository::config::PATH;
use concierge::repository::taxonomy::Kind;
use concierge::research::ResearchFinding;
use concierge::runtime::Address;
use concierge::time::DAY;
use serde_json::{Value, json};

use super::{asked, labels, research, seed, write};
use crate::world::{REPO, World, json_of};

const OLD: (&str, &str) =
    ("CSV export drops the last row", "Exporting a table to CSV loses its last row.");
const NEW: (&str, &str) =
    ("Last row missing from CSV export", "The exported CSV lacks the last row.");

fn similar(world: &World, number: u32) -> Value {
    json_of(&world.get(&format!("/repos/{REPO}/issues/{number}/similar")).body)
}

fn candidates(world: &World, number: u32) -> Vec<u64> {
    let answer = similar(world, number);
    answer["candidates"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it["number"].as_u64().unwrap())
        .collect()
}

fn indexed(world: &World) -> Value {
    let sql = "SELECT count(*), min(rowid), max(rowid) FROM issue_index";
    world.sql(&Address::Repository(world.repo()), sql).concat().into()
}

/// Issue 1 is `OLD`, 2 is unrelated and 3 is `NEW`. Triage is off, and the index ready.
fn indexed_world() -> World {
    let world = World::new();
    write(&world, PATH, "mode: \"off\"\n");
    seed(&world, OLD.0, OLD.1);
    seed(&world, "Dark theme", "White hurts at night.");
    seed(&world, NEW.0, NEW.1);
    assert_eq!(similar(&world, 3)["indexing"], true);
    world.settle();
    world
}

#[test]
fn the_first_call_starts_the_index_and_only_older_issues_are_offered() {
    let world = indexed_world();
    let answer = similar(&world, 3);
    assert_eq!((&answer["indexing"], &answer["strong"]), (&json!(false), &json!([1])));
    assert_eq!(answer["candidates"][0]["title"], OLD.0);
    assert_eq!(candidates(&world, 1), [0; 0]);
    assert_eq!(asked(&world, "/search/").len(), 1, "a ready index needs no search");
}

#[test]
fn until_it_is_ready_github_is_searched_inside_the_repository() {
    let world = World::new();
    seed(&world, OLD.0, OLD.1);
    seed(&world, OLD.0, OLD.1);
    world.serve(|request| {
        let hit = |number, repo| json!({ "number": number, "title": OLD.0, "body": OLD.1, "repository_url": format!("/repos/{repo}") });
        let items = json!({ "items": [hit(1, REPO), hit(2, "other/widgets")] });
        request.url.contains("/search/issues").then(|| Response::json(200, &items).unwrap())
    });
    world.set("INDEX_ENTRIES_PER_DAY", "0");
    let found = research(&world, Kind::Bug, &format!("{} org:x", NEW.0), NEW.1);
    assert_eq!(labels(&found), [format!("#1 {}", OLD.0)]);
    assert_eq!(
        asked(&world, "/search/").concat().matches("%3A").count(),
        2,
        "only our own two qualifiers"
    );
}

#[test]
fn webhooks_keep_it_current() {
    let world = indexed_world();
    world.github().edit_issue(2, "The CSV export is white.");
    let opened = world.github().open_issue("reporter", OLD.0, "Again.");
    world.settle();
    assert_eq!(candidates(&world, opened), [1, 3, 2]);
    assert_eq!(indexed(&world), json!([4, 1, 4]));

    world.github().change_issue(1, "maintainer", "deleted", |issue| issue.deleted = true);
    world.github().change_issue(2, "maintainer", "transferred", |issue| issue.deleted = true);
    world.settle();
    assert_eq!(candidates(&world, opened), [3]);
}

#[test]
fn what_webhooks_missed_is_caught_up_and_never_cited_wrongly() {
    let world = indexed_world();
    world.github().issue(1).deleted = true;
    world.github().issue(3).closed = true;
    let found = research(&world, Kind::Bug, OLD.0, OLD.1).findings;
    assert!(
        matches!(found[..], [ResearchFinding::Issue { number: 3, closed: true, .. }]),
        "{found:?}"
    );

    seed(&world, "Unannounced", "");
    world.advance(DAY);
    similar(&world, 3);
    world.settle();
    assert_eq!(indexed(&world), json!([3, 2, 4]));
}

#[test]
fn secrets_and_pull_requests_stay_out() {
    let world = World::new();
    let secret = format!("ghp_{}", "a1b2".repeat(9));
    seed(&world, &format!("Login fails with {secret}"), &format!("I sent {secret}"));
    seed(&world, "Mend login", "");
    world.github().issue(2).is_pull_request = true;
    similar(&world, 1);
    world.settle();
    assert_eq!(indexed(&world), json!([1, 1, 1]));
    assert!(!world.stored_text().contains("a1b2a1b2"));
    assert_eq!(similar(&world, 2)["status"], 400);
}

#[test]
fn the_fill_takes_the_newest_five_thousand_within_the_daily_allowance() {
    let world = World::new();
    world.set("INDEX_ENTRIES_PER_DAY", "3000");
    write(&world, PATH, "mode: \"off\"\n");
    for number in 1..=5_150 {
        seed(&world, &format!("Fault {number}"), "");
    }
    similar(&world, 1);
    world.settle();
    assert_eq!(
        (indexed(&world), &similar(&world, 1)["indexing"]),
        (json!([3_000, 2_151, 5_150]), &json!(true))
    );

    world.advance(DAY);
    world.github().open_issue("reporter", "One more", "");
    world.settle();
    assert_eq!(
        (indexed(&world), &similar(&world, 1)["indexing"]),
        (json!([5_000, 152, 5_151]), &json!(false))
    );
}
