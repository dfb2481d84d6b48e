use concierge::ports::Response;
use concierge::repository::config::PATH;
use concierge::repository::taxonomy::Kind;
use concierge::research::ResearchFinding;
use concierge::runtime::Address;
use concierge::time::DAY;
use serde_json::{Value, json};

use super::{NEW, OLD, asked, candidates, fill_index, labels, research, seed, similar, write};
use crate::world::{REPO, World};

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
    assert_eq!(labels(&found), ["#1"]);
    assert!(asked(&world, "/search/")[0].contains("is%3Aissue%20%28"), "the words are bracketed");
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
fn a_refresh_catches_up_at_once() {
    let world = indexed_world();
    seed(&world, "Unannounced", "");
    assert_eq!(world.post(&format!("/repos/{REPO}/refresh"), "").status, 202);
    world.settle();
    assert_eq!(indexed(&world), json!([4, 1, 4]));
}

#[test]
fn a_new_issue_with_no_twin_costs_research_no_call_to_github() {
    let world = indexed_world();
    research(&world, Kind::Bug, "Printing is blurry", "");
    let before = world.exchanges().len();
    research(&world, Kind::Bug, "Login is slow", "It takes a minute.");
    let number = world.github().open_issue("reporter", "Login is slow", "It takes a minute.");
    world.settle();
    let urls = world.exchanges().split_off(before).into_iter().map(|it| it.request.url);
    assert_eq!(urls.filter(|url| !url.ends_with("/contents/.github")).collect::<Vec<_>>(), [""; 0]);
    assert_eq!(indexed(&world), json!([4, 1, number]));
}

#[test]
fn a_late_webhook_does_not_bring_back_a_deleted_issue() {
    let world = indexed_world();
    let number = world.github().open_issue("reporter", "Private matter", "");
    let opened = world.github().take_deliveries();
    world.github().change_issue(number, "maintainer", "deleted", |issue| issue.deleted = true);
    world.settle();
    world.deliver(&opened[0]);
    world.settle();
    assert_eq!(indexed(&world), json!([3, 1, 3]));
}

#[test]
fn a_deleted_issues_title_stays_nowhere() {
    let world = World::new();
    seed(&world, OLD.0, OLD.1);
    fill_index(&world);
    let number = world.github().open_issue("newcomer", NEW.0, NEW.1);
    world.settle();
    assert!(world.github().bot_comments(number)[0].body.contains("- #1 is open."));
    world.github().change_issue(1, "maintainer", "deleted", |issue| issue.deleted = true);
    world.settle();
    assert!(!world.stored_text().contains("drops the last"));
}

#[test]
fn the_last_of_a_large_crowd_points_to_the_first() {
    let world = World::new();
    // The first is the longest, so BM25 puts it last.
    seed(&world, OLD.0, &format!("{} Sadly.", OLD.1));
    for _ in 0..80 {
        seed(&world, OLD.0, OLD.1);
    }
    fill_index(&world);
    for number in [8, 81] {
        assert_eq!(similar(&world, number)["strong"], json!([1]));
        assert!(candidates(&world, number).contains(&1));
    }
}

#[test]
fn a_repository_of_alike_issues_sets_itself_a_higher_bar() {
    let mentions = |is_alike: bool| {
        let world = World::new();
        seed(&world, "Printer jams on thick paper", "Cardboard jams the tray rollers.");
        let new = seed(&world, "Thick envelopes and printer", "It jams or tears them.");
        for n in 0..110 {
            let topic = if is_alike { n / 2 } else { n };
            seed(&world, &format!("a{topic} b{topic} c{topic}"), &format!("Seen by person{n}."));
        }
        fill_index(&world);
        similar(&world, new)["strong"].clone()
    };
    assert_eq!((mentions(false), mentions(true)), (json!([1]), json!([])));
}

#[test]
fn an_index_of_words_alone_is_used_at_once_and_completed_by_the_next_pass() {
    let world = indexed_world();
    let sql = |sql| world.sql(&Address::Repository(world.repo()), sql);
    let shelves = sql("SELECT * FROM research_shelves");
    sql("DELETE FROM research_shelves");
    sql(
        "UPDATE research_state SET state = json_remove(state, '$.version') WHERE name = 'issues.sync'",
    );
    world.advance(DAY);
    let answer = similar(&world, 3);
    assert_eq!((&answer["indexing"], &answer["strong"]), (&json!(false), &json!([1])));
    world.settle();
    assert_eq!(sql("SELECT * FROM research_shelves"), shelves);
}

#[test]
fn the_first_version_of_the_shelves_opens() {
    let world = indexed_world();
    // The first survey has every issue read again, which would replace the fixture's rows.
    world.survey();
    let repository = Address::Repository(world.repo());
    for statement in include_str!("../../fixtures/research/shelves-v1.sql").lines() {
        world.sql(&repository, statement);
    }
    world.survey();
    assert_eq!(world.entry(3).fixed_by, Some(8));
    assert_eq!(labels(&research(&world, Kind::Feature, "Print labels sharply", "")), ["#9"]);

    world.github().open_issue("reporter", "Gone before it was read", "");
    world.settle();
    assert_eq!(indexed(&world), json!([3, 1, 3]));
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
