//! Back-off, parking, retrying, expiry and purging.

use concierge::ports::{Method, Response};
use concierge::runtime::Address;
use concierge::time::{DAY, HOUR, MINUTE, SECOND};
use serde_json::{Value, json};

use crate::world::{Fault, REPO, World, json_of};

fn open_issue(world: &World) -> u32 {
    world.github().open_issue("reporter", "The export crashes", "It crashes on zebra rows.")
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
fn a_day_of_failures_or_of_401s_is_outlasted() {
    for status in [503, 401] {
        for world in [World::new(), World::with_personal_token("maintainer")] {
            world.faults(move |_| Some(Fault::Answer(Response::empty(status))));
            let number = open_issue(&world);
            world.advance(DAY);
            world.faults(|_| None);
            world.advance(2 * HOUR);
            assert_eq!(world.github().bot_comments(number).len(), 1, "{status}");
        }
    }
}

#[test]
fn an_alarm_that_was_lost_to_a_spent_quota_is_set_again_by_the_cron_trigger() {
    for world in [World::new(), World::with_personal_token("maintainer")] {
        world.cron();
        fail_posts(&world, Response::empty(500));
        let number = open_issue(&world);
        world.advance(MINUTE);
        world.faults(|_| None);
        world.advance_without_quota(DAY);
        world.advance(HOUR);
        assert_eq!(world.github().bot_comments(number).len(), 0);
        world.cron();
        world.settle();
        assert_eq!(world.github().bot_comments(number).len(), 1);
    }
}

#[test]
fn the_doctor_names_a_spent_quota() {
    let world = World::new();
    world.cron();
    world.spend_quota();
    let answer = String::from_utf8(world.get("/doctor").body).unwrap();
    assert!(answer.contains("Exceeded the rows") && answer.contains("daily quota"), "{answer}");
}

#[test]
fn a_migration_that_fails_halfway_is_undone() {
    let world = World::new();
    let repository = Address::repository(&world.repo());
    world
        .sql(&repository, "CREATE TABLE schemas (name TEXT PRIMARY KEY, version INTEGER NOT NULL)");
    world.sql(
        &repository,
        "CREATE TRIGGER spent BEFORE INSERT ON schemas BEGIN SELECT raise(ABORT, 'spent'); END",
    );
    let number = open_issue(&world);
    world.advance(SECOND);
    assert!(
        world.sql(&repository, "SELECT 1 FROM sqlite_schema WHERE name GLOB 'profile*'").is_empty()
    );
    world.sql(&repository, "DROP TRIGGER spent");
    world.settle();
    assert_eq!(world.github().bot_comments(number).len(), 1);
}

#[test]
fn an_issue_pays_for_no_tables_of_bookkeeping() {
    let world = World::new();
    let thread = Address::Thread(world.thread(open_issue(&world)));
    world.settle();
    assert!(world.sql(&thread, "SELECT 1 FROM sqlite_schema WHERE name = 'relatives'").is_empty());
    assert!(world.sql(&thread, "SELECT 1 FROM schemas WHERE version = 1").is_empty());
    let members = || {
        world.sql(
            &Address::repository(&world.repo()),
            "SELECT 1 FROM relatives WHERE role = 'member'",
        )
    };
    assert_eq!(members().len(), 1);
    world.advance(400 * DAY);
    assert_eq!(members().len(), 0);
}

#[test]
fn a_repository_lists_what_is_parked_on_its_issues_and_retries_one_or_all() {
    let world = World::new();
    fail_posts(&world, Response::json(403, &json!({ "message": "No access" })).unwrap());
    let numbers = [(); 3].map(|()| open_issue(&world));
    world.settle();
    let listed = || {
        let mut answer = json_of(&world.get(&format!("/repos/{REPO}/events")).body);
        let events = answer["events"].as_array_mut().unwrap().drain(..);
        events.filter(|event| event["status"] == "parked").collect::<Vec<_>>()
    };
    let comments = || numbers.map(|number| world.github().bot_comments(number).len());
    let events = listed();
    assert_eq!(
        events.iter().map(|event| &event["number"]).collect::<Vec<_>>(),
        numbers.map(Value::from).each_ref()
    );

    world.faults(|_| None);
    let id = events[1]["id"].as_str().unwrap();
    assert_eq!(world.post(&format!("/repos/{REPO}/events/{id}/retry"), "").status, 202);
    world.settle();
    assert_eq!(comments(), [0, 1, 0]);
    let answer = world.post(&format!("/repos/{REPO}/events/retry"), "");
    assert_eq!(json_of(&answer.body), json!({ "retried": 2 }));
    world.settle();
    assert_eq!((comments(), listed().len()), ([1; 3], 0));
}

#[test]
fn an_uninstall_in_mid_turn_leaves_nothing_that_names_the_repository() {
    let world = World::new();
    world.fail_once(Method::Post, "/comments", Fault::Slow(9 * SECOND));
    open_issue(&world);
    world.advance(SECOND);
    world.github().announce("installation", "deleted", "maintainer", json!({}));
    world.settle();
    let stored = world.stored_text();
    assert_eq!(stored.lines().find(|line| line.contains(REPO)), None);
}

#[test]
fn an_event_that_keeps_failing_is_parked_with_its_cause_and_can_be_retried() {
    let world = World::new();
    fail_posts(&world, Response::empty(500));
    let number = open_issue(&world);
    world.advance(4 * DAY);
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
    assert_eq!(world.sql(&thread, "SELECT name FROM sqlite_schema"), Vec::<Vec<Value>>::new());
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

#[test]
fn a_thread_that_holds_nothing_keeps_no_tables() {
    let world = World::new();
    let number = open_issue(&world);
    let comment = world.github().comment(number, "bystander", "Me too.");
    drop(world.github().take_deliveries());
    let thread = Address::Thread(world.thread(number));
    let tables = || world.sql(&thread, "SELECT name FROM sqlite_schema").len();

    assert_eq!(world.get(&format!("/repos/{REPO}/issues/{number}/runs")).status, 200);
    assert_eq!(tables(), 0);

    world.github().delete_comment(comment, "bystander");
    world.settle();
    assert_ne!(tables(), 0);
    world.advance(32 * DAY);
    assert_eq!(tables(), 0);
}
