//! The cron trigger that asks for failed deliveries again.

use std::cell::RefCell;
use std::rc::Rc;

use concierge::ports::{Method, Response};
use concierge::time::MINUTE;
use serde_json::{Value, json};

use crate::world::github::API;
use crate::world::{Fault, World};

/// Serves a log of `(guid, status, is a redelivery)`, newest first, and notes what is asked for again.
fn serve_log(world: &World, log: Vec<(String, u16, bool)>) -> Rc<RefCell<Vec<String>>> {
    const FIRST_ID: u64 = (1 << 60) + 1;
    let (asked, now) = (Rc::<RefCell<Vec<String>>>::default(), world.now());
    let noted = asked.clone();
    world.serve(move |request| {
        let rest = request.path().strip_prefix("/app/hook/deliveries")?;
        if let Some(id) = rest.strip_suffix("/attempts") {
            noted.borrow_mut().push(log[(id[1..].parse::<u64>().unwrap() - FIRST_ID) as usize].0.clone());
            return Some(Response::empty(202));
        }
        let start: usize = request.query("cursor").map_or(0, |cursor| cursor.parse().unwrap());
        let page = (FIRST_ID..).zip(&log).skip(start).take(100).map(|(id, (guid, status, again))| {
            json!({ "id": id, "guid": guid, "status_code": status, "redelivery": again, "delivered_at": now })
        });
        let response = Response::json(200, &page.collect::<Value>()).ok()?;
        let next = format!("<{API}/app/hook/deliveries?per_page=100&cursor={}>; rel=\"next\"", start + 100);
        Some(if start + 100 < log.len() { response.header("link", next) } else { response })
    });
    asked
}

fn cron(world: &World) {
    world.cron();
    world.advance(5 * MINUTE);
}

#[test]
fn each_failure_is_asked_for_once_and_nothing_else_is() {
    let world = World::new();
    let log = [
        ("mended", 202, true),
        ("refused", 500, false),
        ("fine", 202, false),
        ("timed out", 0, false),
        ("mended", 500, false),
    ];
    let asked =
        serve_log(&world, log.map(|(guid, status, again)| (guid.to_owned(), status, again)).into());
    cron(&world);
    cron(&world);
    assert_eq!(*asked.borrow(), ["refused", "timed out"]);
}

#[test]
fn a_redelivery_that_fails_too_is_asked_for_again_after_a_pause() {
    let world = World::new();
    let asked = serve_log(&world, vec![("refused".into(), 500, false)]);
    cron(&world);
    assert_eq!(*asked.borrow(), ["refused"]);
    let asked = serve_log(&world, vec![("refused".into(), 500, true)]);
    cron(&world);
    assert!(asked.borrow().is_empty());
    world.advance(10 * MINUTE);
    cron(&world);
    assert_eq!(*asked.borrow(), ["refused"]);
}

#[test]
fn a_payload_that_we_refuse_is_not_asked_for_without_end() {
    let world = World::new();
    let asked = (0..6).map(|round| {
        let asked = serve_log(&world, vec![("unfit".into(), 400, round > 0)]);
        world.advance(60 * MINUTE);
        cron(&world);
        asked.take().len()
    });
    assert_eq!(asked.collect::<Vec<_>>(), [1, 1, 0, 0, 0, 0]);
}

#[test]
fn a_long_outage_is_worked_off_over_many_invocations() {
    let world = World::new();
    let asked = serve_log(&world, (0..250).map(|n| (n.to_string(), 503, false)).collect());
    world.fail_once(Method::Post, "/attempts", Fault::Hang);
    cron(&world);
    assert_eq!(*asked.borrow(), (0..250).map(|n| n.to_string()).collect::<Vec<_>>());
}

#[test]
fn a_personal_token_has_no_deliveries_to_list() {
    let world = World::with_personal_token("maintainer");
    cron(&world);
    assert!(world.exchanges().is_empty());
}
