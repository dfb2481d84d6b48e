//! The GitHub client: tokens, paging, redirects and pacing.

use concierge::error::Error;
use concierge::ports::{Method, Response};
use concierge::time::{HOUR, MINUTE, SECOND};
use serde_json::json;

use crate::world::{Fault, REPO, World};

fn quiet_issue(world: &World) -> u32 {
    let number = world.github().open_issue("reporter", "A title", "");
    world.github().take_deliveries();
    number
}

fn count(world: &World, part: &str) -> usize {
    world.exchanges().iter().filter(|exchange| exchange.request.url.contains(part)).count()
}

#[test]
fn one_token_serves_every_invocation_until_github_refuses_it() {
    let world = World::new();
    let thread = world.thread(quiet_issue(&world));
    let read = || world.run(world.ctx().github(&thread.repo).unwrap().issue(&thread)).unwrap();
    read();
    read();
    assert_eq!(count(&world, "/access_tokens"), 1);
    world.github().token_generation += 1;
    assert_eq!(read().title, "A title");
    assert_eq!(count(&world, "/access_tokens"), 2);
}

#[test]
fn a_list_is_whole_or_an_error() {
    let world = World::new();
    let thread = world.thread(quiet_issue(&world));
    for _ in 0..250 {
        world.github().comment(thread.number, "reporter", "More.");
    }
    let list = || world.run(world.ctx().github(&thread.repo).unwrap().issue_comments(&thread));
    assert_eq!(list().unwrap().len(), 250);
    world.faults(|request| request.query("page").map(|_| Fault::Hang));
    assert!(matches!(list(), Err(Error::Unavailable(_))));
}

#[test]
fn a_page_that_times_out_is_asked_for_smaller_and_nothing_is_skipped() {
    let world = World::new();
    let thread = world.thread(quiet_issue(&world));
    let posted: Vec<_> = (0..250).map(|n| n.to_string()).collect();
    for text in &posted {
        world.github().comment(thread.number, "reporter", text);
    }
    world.faults(|request| {
        let is_too_heavy = request.query("page").is_some() && request.query("per_page")? != "25";
        is_too_heavy.then(|| Fault::Answer(Response::empty(502)))
    });
    let listed = world.run(world.ctx().github(&thread.repo).unwrap().issue_comments(&thread));
    assert_eq!(listed.unwrap().into_iter().map(|it| it.body).collect::<Vec<_>>(), posted);
}

#[test]
fn a_rename_is_followed_and_a_transfer_or_another_host_is_not() {
    let world = World::new();
    let thread = world.thread(quiet_issue(&world));
    let api = crate::world::github::API;
    world.serve(move |request| {
        let repository = |id: u64| json!({ "id": id, "full_name": REPO });
        let issue = |home: &str| json!({ "number": 1, "repository_url": format!("{api}/{home}") });
        let body = match request.path() {
            "/renamed/1" => issue("renamed"),
            "/renamed" => repository(crate::world::github::REPO_ID),
            "/elsewhere/1" => issue("elsewhere"),
            "/elsewhere" => repository(1),
            _ => return None,
        };
        Response::json(200, &body).ok()
    });
    let redirected_to = |location: &str| {
        world.fail_once(
            Method::Get,
            "/issues/1",
            Fault::Answer(Response::empty(301).header("location", location)),
        );
        world.run(world.ctx().github(&thread.repo).unwrap().issue(&thread))
    };
    assert!(redirected_to(&format!("{api}/renamed/1")).is_ok());
    assert!(matches!(redirected_to(&format!("{api}/elsewhere/1")), Err(Error::NotFound(_))));
    assert!(matches!(redirected_to("https://other.test/1"), Err(Error::Setting { .. })));
    assert_eq!(count(&world, "other.test"), 0);
}

#[test]
fn bulk_work_keeps_githubs_limits_and_leaves_room_for_conversations() {
    let world = World::new();
    world.set("GITHUB_WRITE_INTERVAL_MS", "100");
    let (repo, start) = (world.repo(), world.now());
    let bulk = world.ctx().github_bulk(&repo).unwrap();
    let mut writes = Vec::new();
    loop {
        match world.run(bulk.pace()) {
            Ok(()) => writes.push(world.now()),
            Err(Error::Wait { until, .. }) if until >= start + HOUR => break,
            Err(Error::Wait { until, .. }) => world.advance(until.since(world.now())),
            Err(error) => panic!("{error}"),
        }
    }
    assert_eq!(writes.len(), 400);
    assert!(writes.windows(2).all(|pair| pair[1].since(pair[0]) >= SECOND / 10));
    assert!(writes.windows(61).all(|run| run[60].since(run[0]) >= MINUTE));

    let asked_at = world.now();
    world.run(world.ctx().github(&repo).unwrap().pace()).unwrap();
    assert!(world.now().since(asked_at) <= SECOND);
}

#[test]
fn when_one_writer_is_throttled_all_wait() {
    let world = World::new();
    world.set("GITHUB_WRITE_INTERVAL_MS", "1000");
    let repo = world.repo();
    world.fail_once(
        Method::Delete,
        "/x",
        Fault::Answer(Response::empty(429).header("retry-after", "90")),
    );
    assert!(world.run(world.ctx().github(&repo).unwrap().delete("/x")).is_err());
    let Err(Error::Wait { until, .. }) = world.run(world.ctx().github(&repo).unwrap().pace())
    else {
        panic!()
    };
    assert_eq!(until.since(world.now()), 90 * SECOND);
}

#[test]
fn a_limit_that_names_no_wait_gets_pauses_that_double_and_holds_other_readers() {
    let world = World::new();
    let throttled = Response::json(403, &json!({ "message": "secondary rate limit" })).unwrap();
    world.faults(move |it| it.url.ends_with("/issues/1").then(|| Fault::Answer(throttled.clone())));
    world.github().open_issue("reporter", "It crashes", "");
    world.advance(SECOND);
    world.github().open_issue("visitor", "It hangs", "");
    world.advance(MINUTE / 2);
    assert_eq!(count(&world, "/issues/2"), 0);
    world.advance(10 * MINUTE);
    let tries = world.exchanges().into_iter().filter(|it| it.request.url.ends_with("/issues/1"));
    let times: Vec<_> = tries.map(|it| it.at).collect();
    let pauses: Vec<_> = times.windows(2).map(|pair| pair[1].since(pair[0])).collect();
    assert_eq!(pauses, [MINUTE, 2 * MINUTE, 4 * MINUTE]);
}

#[test]
fn a_burst_costs_in_proportion_to_its_size() {
    let burst = |size: usize| {
        let world = World::new();
        world.set("GITHUB_WRITE_INTERVAL_MS", "1000");
        world.faults(|_| Some(Fault::Slow(SECOND / 10)));
        let open =
            |n| world.github().open_issue(&format!("reporter-{n}"), "It crashes", "It crashes.");
        let numbers: Vec<u32> = (0..size).map(open).collect();
        world.settle_within(HOUR);
        assert!(numbers.iter().all(|&number| world.github().bot_comments(number).len() == 1));
        assert_eq!(count(&world, "/access_tokens"), 1);
        assert!(count(&world, "/trees/HEAD") < 5, "{}", count(&world, "/trees/HEAD"));
        world.object_requests()
    };
    let (few, many) = (burst(15), burst(75));
    assert!(many <= 6 * few, "{few} and {many} requests to objects");
}
