//! Repeated and late events, unclear writes, and issues that go away.

use concierge::ports::{Method, Response};
use concierge::time::{DAY, SECOND};

use super::*;
use crate::world::Fault;

/// GitHub does nothing, and asks us to come back in a second.
pub fn slow_refusal() -> Fault {
    Fault::Answer(Response::new(429, "application/json", "{}").header("retry-after", "1"))
}

#[test]
fn repeated_and_reordered_events_get_one_answer_even_after_a_wipe() {
    let talk = Talk::unsettled(World::new(), THIN);
    talk.write("reporter", "Version: 2.4.1");
    let deliveries = talk.world.github().take_deliveries();
    for _ in 0..2 {
        for delivery in deliveries.iter().rev() {
            talk.world.deliver(delivery);
            talk.world.settle();
        }
        talk.world.wipe();
    }
    lacks(talk.reply(), &["Which version"]);
    assert_eq!(talk.conversation("reporter").loop_count, 1);
}

#[test]
fn a_lost_webhook_is_made_up_for_by_the_next() {
    let talk = Talk::open(THIN);
    talk.reply();
    talk.write("reporter", ANSWERS);
    talk.world.github().take_deliveries();
    talk.say("second", "/diagnose");
    talk.replies(2);
    has(talk.text(1), &["@reporter", "### Brief"]);
    has(talk.text(2), &["@second", "Loop 1 of 3"]);
}

#[test]
fn a_write_that_lands_but_reports_failure_is_not_repeated_or_rethought() {
    for fault in [Fault::LandThenFail, Fault::LandLate(SECOND * 30), Fault::Hang] {
        let world = script::world_with_model(|_| None);
        world.fail_once(Method::Post, "/comments", fault);
        let talk = Talk::open_in(world, THIN);
        has(talk.reply(), &["Loop 1 of 3"]);
        assert_eq!(
            talk.prompts().len(),
            Talk::asked_in(script::world_with_model(|_| None), THIN).prompts().len()
        );
        has(talk.ask("reporter", ANSWERS), &["### Brief"]);
    }
}

#[test]
fn a_crash_at_any_await_leaves_one_answer_and_one_record() {
    for fatal in 1.. {
        let world = World::new();
        let awaits = std::rc::Rc::new(Cell::new(0));
        let counter = awaits.clone();
        world.crashes(move || counter.replace(counter.get() + 1) + 1 == fatal);
        let talk = Talk::open_in(world, THIN);
        has(talk.reply(), &["Loop 1 of 3"]);
        has(talk.ask("reporter", ANSWERS), &["### Brief"]);
        let outcomes: Vec<_> = talk.runs().iter().map(|run| run["outcome"].clone()).collect();
        assert_eq!(outcomes, ["asked", "briefed"], "crash at await {fatal}");
        assert!(talk.labels().is_empty(), "crash at await {fatal}");
        if awaits.get() < fatal {
            break;
        }
    }
}

#[test]
fn an_issue_that_goes_away_under_a_plan_ends_cleanly() {
    let changes: [fn(&mut crate::world::GitHub); 3] = [
        |github| github.issue(1).deleted = true,
        |github| github.issue(1).locked = true,
        |github| github.archived = true,
    ];
    for change in changes {
        let talk = Talk::unsettled(World::new(), THIN);
        talk.world.fail_once(Method::Post, "/comments", slow_refusal());
        talk.world.advance(SECOND / 10);
        change(&mut talk.world.github());
        talk.world.advance(DAY);
        talk.assert_silent();
        assert!(talk.labels().is_empty());
        lacks(format!("{:?}", talk.world.logs()), &["job_failed"]);
    }
}

#[test]
fn a_missing_permission_parks_the_event_and_the_record_says_so() {
    let world = World::new();
    let refusal =
        Response::new(403, "application/json", r#"{"message":"Resource not accessible"}"#);
    world.fail_once(Method::Post, "/comments", Fault::Answer(refusal));
    let talk = Talk::open_in(world, THIN);
    has(&talk.last_run()["reason"], &["parked", "Resource not accessible"]);
    let events = format!("/repos/{REPO}/issues/1/events");
    let listed = json_of(&talk.world.get(&events).body);
    let parked =
        listed["events"].as_array().unwrap().iter().find(|it| it["status"] == "parked").unwrap();
    talk.world.post(&format!("{events}/{}/retry", parked["id"].as_str().unwrap()), "");
    talk.world.settle();
    has(talk.reply(), &["Loop 1 of 3"]);
}

#[test]
fn deleting_our_comment_stops_us_until_a_maintainer_asks_us_back() {
    for is_announced in [true, false] {
        let talk = Talk::open(THIN);
        talk.reply();
        talk.ask("reporter", EVASIONS[0]);
        let newest = talk.comments()[1].id;
        talk.world.github().delete_comment(newest, "maintainer");
        talk.read.count.set(1);
        if !is_announced {
            talk.world.github().take_deliveries();
        }
        talk.is_ignored("reporter", EVASIONS[1]);
        talk.world.wipe();
        talk.is_ignored("second", "/diagnose");
        has(&talk.last_run()["reason"], &["deleted"]);
        talk.say("maintainer", "/bot loop-again");
        talk.replies(2);
    }
}

#[test]
fn deleting_our_only_comment_stops_us_too() {
    let talk = Talk::open(THIN);
    let only = talk.comments()[0].id;
    talk.world.github().delete_comment(only, "maintainer");
    talk.is_ignored("reporter", "/diagnose");
    talk.set_closed(true);
    talk.set_closed(false);
    talk.assert_silent();
    assert!(talk.labels().is_empty());
}
