//! Back-off, parking, retrying, expiry and purging.

use concierge::ports::{Method, Response};
use concierge::runtime::Address;
use concierge::time::{DAY, HOUR, MINUTE};
use serde_json::{Value, json};

use crate::world::{Fault, REPO, World, json_of};

fn open_issue(world: &World) -> u32 {
    world.github().open_issue("reporter", "The export crashes", "It crashes on zebra-striped rows.")
}

fn parked(world: &World, number: u32) -> Vec<Value> {
    let listed = json_of(&world.get(&format!("/repos/{REPO}/issues/{number}/events")).body);
    listed["events"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|event| event["status"] == "parked")
        .cloned()
        .collect()
}

fn retry(world: &World, number: u32, event: &Value) -> u16 {
    let id = event["id"].as_str().unwrap();
    world.post(&format!("/repos/{REPO}/issues/{number}/events/{id}/retry"), "").status
}

fn fail_posts(world: &World, response: Response) {
    world.faults(move |request| {
        (request.method == Method::Post && request.url.ends_with("/comments"))
            .then(|| Fault::Answer(response.clone()))
    });
}

#[test]
fn an_outage_of_hours_is_outlasted() {
    let world = World::new();
    world.faults(|_| Some(Fault::Answer(Response::empty(503))));
    let number = open_issue(&world);
    world.advance(3 * HOUR);
    world.faults(|_| None);
    world.advance(2 * HOUR);
    assert_eq!(world.github().bot_comments(number).len(), 1);
}

#[test]
fn an_event_that_keeps_failing_is_parked_with_its_cause_and_can_be_retried() {
    let world = World::new();
    fail_posts(&world, Response::empty(500));
    let number = open_issue(&world);
    world.advance(6 * HOUR);
    let [event] = &parked(&world, number)[..] else { panic!("{:?}", parked(&world, number)) };
    assert!(event["cause"].as_str().unwrap().contains("GitHub answered 500 to POST"));

    world.faults(|_| None);
    assert_eq!(retry(&world, number, event), 202);
    world.settle();
    assert_eq!(world.github().bot_comments(number).len(), 1);
    assert_eq!(retry(&world, number, event), 404);
}

#[test]
fn a_parked_event_does_not_block_its_thread_and_its_retry_doubles_nothing() {
    let world = World::new();
    let number = open_issue(&world);
    world.settle();
    fail_posts(
        &world,
        Response::json(403, &json!({ "message": "Resource not accessible" })).unwrap(),
    );
    world.github().comment(number, "reporter", "It happens on Ubuntu 24.04.");
    world.settle();
    let event = parked(&world, number).pop().unwrap();

    world.faults(|_| None);
    world.github().comment(number, "reporter", "The version is 2.1.0.");
    world.settle();
    assert_eq!(world.github().bot_comments(number).len(), 2);
    assert_eq!(retry(&world, number, &event), 202);
    world.settle();
    assert_eq!(world.github().bot_comments(number).len(), 2);
}

#[test]
fn a_job_that_always_takes_the_runtime_down_is_parked() {
    let world = World::new();
    let number = open_issue(&world);
    world.crashes(|| true);
    world.advance(10 * MINUTE);
    world.crashes(|| false);
    let events = parked(&world, number);
    assert!(events[0]["cause"].as_str().unwrap().contains("a panic"));
    assert_eq!(retry(&world, number, &events[0]), 202);
    world.settle();
    assert_eq!(world.github().bot_comments(number).len(), 1);
}

#[test]
fn a_post_that_lands_after_its_repeat_is_deleted_and_the_conversation_goes_on() {
    for world in [World::new(), World::with_personal_token("maintainer")] {
        world.fail_once(Method::Post, "/comments", Fault::LandLate(MINUTE / 2));
        let number = open_issue(&world);
        world.advance(MINUTE * 2 / 3);
        assert_eq!(world.github().bot_comments(number).len(), 2);
        world.settle();
        assert_eq!(world.github().bot_comments(number).len(), 1);
        world.github().comment(number, "reporter", "It happens on Ubuntu 24.04.");
        world.settle();
        assert!(world.github().bot_comments(number)[1].body.contains("Loop 2 of 3"));
    }
}

#[test]
fn stored_events_expire() {
    let world = World::new();
    let thread = Address::Thread(world.thread(open_issue(&world)));
    world.settle();
    assert!(!world.sql(&thread, "SELECT id FROM tasks WHERE status = 'done'").is_empty());
    world.advance(400 * DAY);
    assert_eq!(world.sql(&thread, "SELECT kind FROM tasks"), Vec::<Vec<Value>>::new());
}

#[test]
fn nothing_of_an_issue_outlives_it_its_repository_or_the_installation() {
    type End = fn(&World, u32);
    let ends: [End; 3] = [
        |world, number| {
            world.github().change_issue(number, "maintainer", "deleted", |it| it.deleted = true)
        },
        |world, _| world.github().announce("repository", "deleted", "maintainer", json!({})),
        |world, _| world.github().announce("installation", "deleted", "maintainer", json!({})),
    ];
    for (case, end) in ends.into_iter().enumerate() {
        let world = World::new();
        let number = open_issue(&world);
        world.settle();
        let traces = || {
            let stored = world.stored_text();
            let lines = stored.lines().filter(|line| {
                ["zebra", "export crashes", "reporter"].iter().any(|it| line.contains(it))
            });
            lines.collect::<Vec<_>>().join("\n")
        };
        assert_ne!(traces(), "");
        end(&world, number);
        world.settle();
        assert_eq!(traces(), "", "case {case}");
    }
}
