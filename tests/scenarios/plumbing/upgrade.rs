//! What a release stored opens in this one, and its unfinished work goes on.

use std::collections::BTreeSet;

use concierge::ports::{Method, Response};
use concierge::runtime::recovery::on_schedule;
use concierge::time::{DAY, HOUR, SECOND};
use serde_json::Value;

use crate::responses::pull::{Pull, RABBIT};
use crate::responses::{declined, skipped};
use crate::world::{Fault, REPO, World, json_of};

/// The storage that [`Past::play`] left in each release that changed a table, oldest first.
const RELEASES: &[&str] = &[include_str!("../../fixtures/storage-v1.sql")];

struct Past {
    pull: Pull,
    /// A review thread whose reply is posted, and one whose reply an outage holds up.
    threads: [u64; 2],
    skipped_review: u64,
    /// An issue whose answer is stored and not yet read.
    answered: u32,
    parked: u32,
}

impl Past {
    /// The same story in every release: it gives GitHub's side of each fixture.
    fn play() -> Self {
        let pull = Pull::new();
        let world = &pull.world;
        world.set("GITHUB_WRITE_INTERVAL_MS", "1000");
        world.github().files.insert("README.md".into(), "# Widgets\n\nIt exports rows.".into());
        world.serve(|request| {
            (request.path() == "/app/hook/deliveries")
                .then(|| Response::json(200, &[0; 0]).unwrap())
        });
        world.run(on_schedule(&world.ctx())).unwrap();

        let threads = ["Rename it.", "Inline it."].map(|finding| pull.thread(RABBIT, finding));
        let skipped_review = pull.review("colleague", "Looks fine to me.");
        pull.post(&[declined(threads[0], "It stays."), skipped(skipped_review)]);

        pull.comment("maintainer", "/bot prompt");
        world.model(|_, _| Value::Null);
        world.github().open_issue("newcomer", "How do I export rows?", "How can I do that?");
        let answered =
            world.github().open_issue("reporter", "Export crashes", "It crashes when I export.");
        world.settle();
        world.fail_once(Method::Post, "/comments", Fault::Answer(Response::empty(422)));
        let parked = world.github().open_issue("visitor", "Export crashes too", "It just crashes.");
        world.settle();

        world.faults(|request| {
            (request.method == Method::Post && request.path().ends_with("/comments"))
                .then(|| Fault::Answer(Response::empty(503)))
        });
        pull.send(&[declined(threads[1], "It is used twice.")]);
        world.advance(SECOND);
        world.github().comment(answered, "reporter", "Version: 2.4.1");
        let deliveries = world.github().take_deliveries();
        deliveries.iter().for_each(|delivery| assert!(world.deliver(delivery).is_success()));
        world.faults(|_| None);
        Self { pull, threads, skipped_review, answered, parked }
    }
}

fn get(world: &World, path: &str) -> Value {
    json_of(&world.get(&format!("/repos/{REPO}/{path}")).body)
}

#[test]
fn each_release_opens_and_its_work_goes_on() {
    for release in RELEASES {
        let Past { pull, threads, skipped_review, answered, parked } = Past::play();
        let world = &pull.world;
        world.restore(release);
        world.logs().take();
        assert_eq!(get(world, &format!("issues/{answered}/runs"))["runs"][0]["outcome"], "asked");
        assert_eq!(
            get(world, &format!("issues/{parked}/similar"))["candidates"][0]["number"],
            answered
        );

        let events = get(world, &format!("issues/{parked}/events"))["events"].take();
        let event = events.as_array().unwrap().iter().find(|it| it["status"] == "parked").unwrap();
        let id = event["id"].as_str().unwrap();
        world.post(&format!("/repos/{REPO}/issues/{parked}/events/{id}/retry"), "");
        world.advance(HOUR);
        let comments = [answered, parked].map(|number| world.github().bot_comments(number).len());
        assert_eq!(comments, [2, 1]);
        assert_eq!(threads.map(|root| pull.replies(root).len()), [1, 1]);
        // Only the records know of a skipped entry.
        assert!(pull.row(skipped_review).contains("Ignored"), "{}", pull.description());

        for (page, words) in [("conversations", "Export crashes too"), ("jobs", "acme/widgets#1")] {
            let html = world.get(&format!("/dashboard/{page}")).body;
            assert!(String::from_utf8_lossy(&html).contains(words), "{page}");
        }
        // By then every stored timer has run.
        world.advance(40 * DAY);
        let logs = world.logs().take();
        assert_eq!(logs.iter().find(|line| line["event"] == "job_failed"), None);
    }
}

#[test]
fn the_newest_fixture_has_the_tables_of_today() {
    let tables = |stored: &str| -> BTreeSet<String> {
        let statements = stored.split("\nCREATE ").skip(1);
        statements.map(|rest| rest.split(';').next().unwrap().to_owned()).collect()
    };
    assert_eq!(
        tables(&Past::play().pull.world.stored_text()),
        tables(RELEASES.last().unwrap()),
        "Never change a released migration. After adding one, run \
         `cargo test record_the_next_fixture -- --ignored`, and add its file to RELEASES."
    );
}

#[test]
#[ignore = "it writes a file"]
fn record_the_next_fixture() {
    let version = RELEASES.len() + 1;
    let path = format!("{}/tests/fixtures/storage-v{version}.sql", env!("CARGO_MANIFEST_DIR"));
    std::fs::write(path, Past::play().pull.world.stored_text()).unwrap();
}
