//! GitHub gives 404 for what is there. Only a 410, a webhook or a lasting 404 shows that it is gone.

use std::collections::BTreeSet;

use concierge::ports::{Request, Response};
use concierge::time::{DAY, HOUR, MINUTE};

use crate::world::{Fault, REPO, World, json_of};

const CONFIG: &str = ".github/concierge.yml";

fn not_found() -> Option<Fault> {
    Some(Fault::Answer(Response::empty(404)))
}

fn open_issue(world: &World) -> u32 {
    world.github().open_issue("reporter", "The export crashes", "It crashes with an error.")
}

fn route(request: &Request) -> String {
    format!("{} {}", request.method, request.path())
}

/// What is left on a new issue when the first `times` requests to `failing` get 404, and every
/// route that was asked.
fn outcome(
    config: &str,
    failing: &str,
    times: usize,
) -> ((usize, BTreeSet<String>), BTreeSet<String>) {
    let world = World::new();
    world.github().files.insert(CONFIG.into(), config.into());
    let (failing, mut left) = (failing.to_owned(), 0..times);
    world.faults(move |request| {
        if route(request) == failing && left.next().is_some() { not_found() } else { None }
    });
    let number = open_issue(&world);
    world.advance(HOUR);
    let labels = world.github().issue(number).labels.clone();
    let routes = world.exchanges().iter().map(|it| route(&it.request)).collect();
    ((world.github().bot_comments(number).len(), labels), routes)
}

#[test]
fn a_few_404s_on_any_one_route_change_nothing() {
    for (config, comments) in [("mode: comment", 1), ("mode: shadow", 0)] {
        let (expected, routes) = outcome(config, "", 0);
        assert_eq!((expected.0, expected.1.is_empty()), (comments, comments == 0));
        for route in routes {
            for times in [1, 5] {
                assert_eq!(outcome(config, &route, times).0, expected, "{times} times {route}");
            }
        }
    }
}

#[test]
fn hours_of_404s_are_outlasted() {
    for world in [World::new(), World::with_personal_token("maintainer")] {
        world.faults(|_| not_found());
        let number = open_issue(&world);
        world.advance(6 * HOUR);
        world.faults(|_| None);
        world.advance(2 * HOUR);
        assert_eq!(world.github().bot_comments(number).len(), 1);
    }
}

#[test]
fn an_issue_that_stays_unreadable_is_parked_and_one_that_was_deleted_is_not() {
    let world = World::new();
    let (unreadable, deleted) = (open_issue(&world), open_issue(&world));
    world.github().issue(deleted).deleted = true;
    world.faults(|request| if request.url.ends_with("/issues/1") { not_found() } else { None });
    world.advance(4 * DAY);
    let events = json_of(&world.get(&format!("/repos/{REPO}/events")).body);
    let parked = events["events"].as_array().unwrap().iter().filter(|it| it["status"] == "parked");
    assert_eq!(parked.map(|it| it["number"].clone()).collect::<Vec<_>>(), [unreadable]);
}

#[test]
fn labels_that_are_always_refused_hold_a_conversation_up_for_a_minute() {
    let world = World::new();
    world.faults(|request| if request.url.ends_with("/1/labels") { not_found() } else { None });
    let number = open_issue(&world);
    world.advance(2 * MINUTE);
    let runs = json_of(&world.get(&format!("/repos/{REPO}/issues/{number}/runs")).body);
    assert!(runs["runs"][0]["notes"].to_string().contains("404"), "{runs}");
}

#[test]
fn a_new_file_that_cannot_be_fetched_yet_is_waited_for() {
    let world = World::new();
    open_issue(&world);
    world.settle();
    world.github().files.insert(CONFIG.into(), "mode: shadow".into());
    world.faults(|request| if request.url.ends_with(CONFIG) { not_found() } else { None });
    let number = open_issue(&world);
    world.advance(HOUR);
    world.faults(|_| None);
    world.advance(2 * HOUR);
    let runs = json_of(&world.get(&format!("/repos/{REPO}/issues/{number}/runs")).body);
    assert_eq!(runs["runs"][0]["mode"], "shadow");
}
