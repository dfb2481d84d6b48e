//! What a release stored opens in this one, and its unfinished work goes on: nothing is lost,
//! doubled or taken for edited.

mod fixture;
mod story;

use std::collections::{BTreeMap, BTreeSet};

use concierge::time::{DAY, HOUR};
use concierge::triage::marker;
use serde_json::Value;

use self::story::*;
use crate::responses::pull::Pull;
use crate::world::{REPO, World, json_of};

/// Each has the fixtures `rules`, `model` and `shadow`.
const RELEASES: [&str; 2] = ["release-0.1.0", "release-0.2.0"];

/// These fixtures of every release.
fn fixtures(names: &[&str]) -> Vec<String> {
    RELEASES
        .iter()
        .flat_map(|release| names.iter().map(move |it| format!("{release}/{it}")))
        .collect()
}

const JOB_KINDS: [&str; 19] = [
    "activity.expire",
    "learning.forget_issue",
    "learning.relabelled",
    "post_once.sweep",
    "profile.expire",
    "prompt.post",
    "purge",
    "recovery.scan",
    "research.fill_docs",
    "research.fill_issues",
    "research.issue_changed",
    "research.issue_gone",
    "responses.expire",
    "responses.post",
    "triage.cede_label",
    "triage.expire",
    "triage.look",
    "triage.post_draft",
    "wake.heartbeat",
];

/// The fixture's world, an hour after the upgrade.
fn upgraded(name: &str) -> Pull {
    let pull = fixture::load(name);
    pull.world.advance(HOUR);
    pull
}

fn get(world: &World, path: &str) -> Value {
    json_of(&world.get(&format!("/repos/{REPO}/{path}")).body)
}

fn runs(world: &World, number: u32) -> Vec<Value> {
    get(world, &format!("issues/{number}/runs"))["runs"].as_array().unwrap().clone()
}

/// What people see of each comment of ours.
fn texts(world: &World, number: u32) -> Vec<String> {
    let comments = world.github().bot_comments(number);
    comments.iter().map(|comment| marker::find(&comment.body).unwrap().text.to_owned()).collect()
}

fn retry_parked(world: &World, number: u32) {
    let events = get(world, &format!("issues/{number}/events"))["events"].take();
    let event = events.as_array().unwrap().iter().find(|it| it["status"] == "parked").unwrap();
    let id = event["id"].as_str().unwrap();
    world.post(&format!("/repos/{REPO}/issues/{number}/events/{id}/retry"), "");
    world.advance(HOUR);
}

/// By then every stored timer has run.
#[track_caller]
fn assert_no_job_fails_in_40_days(world: &World) {
    world.advance(40 * DAY);
    assert_eq!(world.logs().take().iter().find(|line| line["event"] == "job_failed"), None);
}

/// Each table's name and definition.
fn tables(storage: &str) -> BTreeMap<&str, &str> {
    let statements = storage.split("\nCREATE ").skip(1).filter_map(|rest| rest.split(';').next());
    let named = statements.filter_map(|sql| Some((sql.split_once("TABLE ")?.1, sql)));
    named.map(|(rest, sql)| (rest.split([' ', '(']).next().unwrap(), sql)).collect()
}

#[test]
fn the_fixtures_hold_a_row_of_every_table_and_a_queued_job_of_every_kind() {
    let names = fixtures(&["rules", "model", "shadow"]);
    // Too few issues are in those to learn a label from.
    let learned = fixture::storage("learning-v1");
    let storage = names.iter().map(|name| fixture::storage(name)).collect::<String>() + &learned;
    for (table, _) in tables(&storage).iter().filter(|(_, sql)| !sql.starts_with("VIRTUAL")) {
        assert!(storage.contains(&format!(" INTO {table} VALUES")), "{table}");
    }
    let tasks = storage.lines().filter(|line| line.starts_with("REPLACE INTO tasks "));
    let queued = tasks.filter(|line| !line.contains("'done'"));
    let kinds: BTreeSet<_> = queued.filter_map(|line| line.split('\'').nth(1)).collect();
    assert_eq!(kinds, JOB_KINDS.into());
}

#[test]
fn queued_jobs_and_plans_in_flight_end_with_one_comment_each() {
    for name in &fixtures(&["rules", "model"]) {
        let world = &fixture::load(name).world;
        let numbers = [ANSWERED, DOUBLED, LANDED, UNSENT, PARKED];
        let counts = || numbers.map(|number| texts(world, number).len());
        assert_eq!(counts(), [1, 2, 1, 0, 0], "{name}");
        let landed = texts(world, LANDED);
        retry_parked(world, PARKED);
        assert_eq!(counts(), [2, 1, 1, 1, 1], "{name}");

        assert_eq!(texts(world, LANDED), landed);
        for number in [LANDED, UNSENT] {
            let id = world.github().bot_comments(number)[0].id.to_string();
            assert_eq!(runs(world, number)[0]["comment_id"], id, "{name}");
        }
        assert!(world.github().issue(UNSENT).labels.contains("needs-info"));
        assert!(!world.github().issue(ANSWERED).labels.contains("bug"), "it stays off");
        assert!(!world.stored_text().contains("Zooming crashes"), "the deleted issue is gone");
        assert_no_job_fails_in_40_days(world);
    }
}

#[test]
fn a_responses_job_in_mid_write_answers_each_thread_once() {
    for name in &fixtures(&["rules"]) {
        let pull = fixture::load(name);
        let replies = || THREADS.map(|root| pull.replies(root).len());
        assert_eq!(replies(), [1, 1, 1, 0]);
        pull.world.advance(HOUR);
        assert_eq!(replies(), [1, 1, 1, 1]);
        assert!(THREADS.iter().all(|root| !pull.row(*root).contains("Unresolved")));
        // Only the records know of a skipped entry.
        assert!(pull.row(SKIPPED_REVIEW).contains("Ignored"), "{}", pull.description());
        assert_eq!(pull.summary().len(), 1, "the prompt's comment is edited, not posted again");
    }
}

#[test]
fn text_that_nobody_changed_is_not_taken_for_edited() {
    for name in &fixtures(&["rules", "model"]) {
        let world = &fixture::load(name).world;
        let before = [ASKING, BRIEFED].map(|it| (it, texts(world, it), runs(world, it)));
        for (number, said, recorded) in before {
            let body = world.github().issue(number).body.clone();
            world.github().edit_issue(number, &body);
            say(world, number, "bystander", "Thanks!");
            assert_eq!(texts(world, number), said, "{name} {number}");
            for (now, then) in runs(world, number).iter().zip(&recorded) {
                assert!(
                    then["comment"].is_string() && now["comment"] == then["comment"],
                    "{now:#}"
                );
            }
            let comments = world.github().bot_comments(number);
            let mut states = comments.iter().map(|it| marker::find(&it.body).unwrap().state());
            assert!(states.all(|state| state.unwrap().edits == 0), "{name} {number}");
        }
    }
}

#[test]
fn text_that_was_changed_is_still_noticed() {
    for name in &fixtures(&["model"]) {
        let world = &upgraded(name).world;
        world.github().edit_issue(ASKING, "The app crashes.");
        say(world, ASKING, "maintainer", "/bot finalize");
        assert!(runs(world, ASKING)[0]["comment"].is_null());
        assert!(!texts(world, ASKING).concat().contains(VERSION));
    }
}

#[test]
fn a_models_quotes_still_point_at_their_words_with_or_without_the_storage() {
    for name in &fixtures(&["model"]) {
        for is_wiped in [false, true] {
            let world = &upgraded(name).world;
            if is_wiped {
                world.wipe();
            }
            let before = texts(world, ASKING).len();
            say(
                world,
                ASKING,
                "reporter",
                "It says `TypeError: rows is undefined`, on Ubuntu 24.04.",
            );
            let [brief] = &texts(world, ASKING)[before..] else { panic!("expected one comment") };
            assert!([VERSION, STEPS, "TypeError"].iter().all(|it| brief.contains(it)), "{brief}");
        }
    }
}

#[test]
fn a_conversation_keeps_its_round_and_a_stop_holds() {
    for name in &fixtures(&["rules"]) {
        let world = &upgraded(name).world;
        say(world, ASKING, "reporter", "Version: 2.4.1");
        assert!(runs(world, ASKING).last().unwrap()["round"].as_u64() >= Some(2));
        let before = texts(world, STOPPED).len();
        say(world, STOPPED, "newcomer", "Version: 2.4.1");
        assert_eq!(texts(world, STOPPED).len(), before);
    }
}

#[test]
fn drafts_can_still_be_posted_and_state_without_a_comment_lasts() {
    for name in &fixtures(&["shadow"]) {
        let world = &upgraded(name).world;
        assert_eq!(texts(world, DRAFT_SENT), [EDITED_DRAFT]);

        world.inbox();
        world.settle();
        assert_eq!(world.inbox(), [format!("{DRAFTED} draft")]);

        let draft = runs(world, DRAFTED)[0].clone();
        say(world, DRAFTED, "bystander", "Thanks!");
        assert_eq!(runs(world, DRAFTED)[0]["comment"], draft["comment"]);
        let (reply, text) = (draft["reply"].as_u64().unwrap(), draft["comment"].as_str().unwrap());
        let (ctx, thread) = (world.ctx(), world.thread(DRAFTED));
        world.run(concierge::triage::service::post_draft(&ctx, &thread, reply, text)).unwrap();
        world.settle();
        assert_eq!(texts(world, DRAFTED), [text]);

        configure(world, "mode: labels-only");
        world.advance(HOUR);
        assert!(world.github().issue(LABELLED).labels.contains("needs-info"));
        say(world, LABELLED, "newcomer", ANSWERS);
        assert!(!world.github().issue(LABELLED).labels.contains("needs-info"));
        assert_no_job_fails_in_40_days(world);
    }
}

#[test]
fn the_first_fixture_opens_and_its_work_goes_on() {
    let (answered, parked, skipped_review) = (3, 4, 1_000_003);
    let pull = fixture::load("storage-v1");
    let world = &pull.world;
    assert_eq!(runs(world, answered)[0]["outcome"], "asked");
    let similar = get(world, &format!("issues/{parked}/similar"));
    assert_eq!(similar["candidates"][0]["number"], answered);

    retry_parked(world, parked);
    assert_eq!([answered, parked].map(|number| texts(world, number).len()), [2, 1]);
    assert_eq!([THREADS[0], THREADS[1]].map(|root| pull.replies(root).len()), [1, 1]);
    assert!(pull.row(skipped_review).contains("Ignored"), "{}", pull.description());
    for (page, words) in [("conversations", "Export crashes too"), ("jobs", "acme/widgets#1")] {
        let html = world.get(&format!("/dashboard/{page}")).body;
        assert!(String::from_utf8_lossy(&html).contains(words), "{page}");
    }
    assert_no_job_fails_in_40_days(world);
}

/// A released migration that was changed would run on new objects only.
#[test]
fn a_table_that_was_migrated_is_the_same_as_a_new_one() {
    for name in &fixtures(&["model"]) {
        let (new, old) =
            (conversations(true).world.stored_text(), upgraded(name).world.stored_text());
        let (new, released) = (tables(&new), fixture::storage(name));
        for (table, sql) in tables(&released).into_iter().filter(|(it, _)| new.contains_key(it)) {
            let is_current = sql == new[table] || old.contains(new[table]);
            assert!(is_current, "Never change a released migration; append one for {table}.");
        }
    }
}

/// Run it when a release is made, and add its folder to `RELEASES`.
#[test]
#[ignore = "it writes files"]
fn record_this_releases_fixtures() {
    let folder = format!("release-{}", env!("CARGO_PKG_VERSION"));
    std::fs::create_dir(fixture::path(&folder)).expect("a fixture is never recorded again");
    fixture::save(&format!("{folder}/rules"), &conversations(false));
    fixture::save(&format!("{folder}/model"), &conversations(true));
    fixture::save(&format!("{folder}/shadow"), &drafts());
}
