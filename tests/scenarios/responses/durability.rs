//! A job among faults, rivals and time.

use concierge::ports::{Method, Request, Response};
use concierge::responses::service::{JobStatus, ListJobs};
use concierge::runtime::Address;
use concierge::time::{DAY, HOUR, SECOND};
use futures::future::join;
use serde_json::{Value, json};

use super::pull::{Pull, RABBIT};
use super::{declined, skipped, statuses, visible};
use crate::world::{API_TOKEN, Fault, json_of, webhook};

fn threads(pull: &Pull, count: usize) -> (Vec<u64>, Vec<Value>) {
    let roots: Vec<_> =
        (0..count).map(|n| pull.thread(RABBIT, &format!("**Rename {n}.**"))).collect();
    let entries = roots.iter().map(|&root| declined(root, "No.")).collect();
    (roots, entries)
}

fn is_reply(request: &Request) -> bool {
    request.method == Method::Post && request.path().ends_with("/pulls/1/comments")
}

#[test]
fn through_faults_and_crashes_two_racing_posts_write_each_answer_once() {
    for seed in 0..40 {
        let pull = Pull::new();
        let (roots, mut entries) = threads(&pull, 8);
        entries.push(declined(pull.comment("maintainer", "Why?"), "For speed."));
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut crash_rng = rng.fork();
        pull.world.faults(move |request| {
            let is_admission = ["/installation", "/widgets", "/access_tokens"]
                .iter()
                .any(|end| request.path().ends_with(end));
            match rng.u8(..40) {
                _ if is_admission => None,
                0 => Some(Fault::Hang),
                1 => Some(Fault::LandThenFail),
                2 if request.method == Method::Post => {
                    Some(Fault::LandLate(SECOND * rng.u32(1..30)))
                }
                3 => Some(Fault::Answer(Response::empty(429).header("retry-after", "30"))),
                4 => Some(Fault::Answer(Response::empty(503))),
                _ => None,
            }
        });
        let jobs = [pull.send(&entries), pull.send(&entries)];
        pull.world.crashes(move || crash_rng.u8(..50) == 0);
        pull.world.settle_within(2 * HOUR);

        let replies: Vec<_> = roots.iter().map(|&root| pull.replies(root).len()).collect();
        assert_eq!(replies, [1; 8], "seed {seed}");
        assert_eq!(pull.summary().len(), 1, "seed {seed}");
        assert_eq!(pull.description().matches("**Coverage**: 9/9").count(), 1, "seed {seed}");
        assert_eq!(
            jobs.map(|job| pull.job(&job)["counts"]["posted"].clone()),
            [9, 0],
            "seed {seed}"
        );
    }
}

#[test]
fn one_failure_stops_nothing_else_and_does_not_pass_for_success() {
    for status in [422, 500] {
        let pull = Pull::new();
        let (roots, entries) = threads(&pull, 3);
        let cursed = format!("\"in_reply_to\":{}", roots[1]);
        pull.world.faults(move |request| {
            String::from_utf8_lossy(&request.body)
                .contains(&cursed)
                .then(|| Fault::Answer(Response::empty(status)))
        });
        let job = pull.post(&entries);
        assert_eq!(
            (&job["status"], statuses(&job)),
            (&json!("failed"), vec!["posted", "failed", "posted"])
        );
        assert_eq!(job["errors"][0]["pointer"], "/responses/1");
        assert!(pull.row(roots[1]).starts_with("| ❓ Unresolved"));

        pull.world.faults(|_| None);
        assert_eq!(statuses(&pull.post(&entries)), ["unchanged", "posted", "unchanged"]);
    }
}

#[test]
fn an_outage_is_waited_out_and_fails_no_entry() {
    let pull = Pull::new();
    let (_, entries) = threads(&pull, 3);
    let mut is_down = false;
    pull.world.faults(move |request| {
        is_down |= is_reply(request);
        is_down.then(|| Fault::Answer(Response::empty(503)))
    });
    let job = pull.send(&entries);
    pull.world.advance(HOUR);
    pull.world.faults(|_| None);
    pull.world.settle_within(2 * HOUR);
    assert_eq!(statuses(&pull.job(&job)), ["posted"; 3]);
}

#[test]
fn a_parked_job_reports_what_it_wrote_and_its_retry_overwrites_nothing_newer() {
    let pull = Pull::new();
    let (roots, entries) = threads(&pull, 4);
    let mut replies = 0;
    pull.world.faults(move |request| {
        replies += usize::from(is_reply(request));
        (replies > 2).then(|| Fault::Answer(Response::empty(503)))
    });
    let old = pull.send(&entries);
    let thread = Address::thread(&pull.world.thread(1));
    let state = || {
        pull.world
            .run(pull.world.ctx().call(&thread, &ListJobs { limit: 1 }))
            .unwrap()
            .remove(0)
            .state
    };
    while state().status != JobStatus::Failed {
        pull.world.advance(HOUR);
    }
    pull.world.faults(|_| None);
    let parked = pull.job(&old);
    assert_eq!(statuses(&parked), ["posted", "posted", "failed", "failed"]);
    assert_eq!(parked["errors"].as_array().unwrap().len(), 1);

    let newer = pull.send(&[declined(roots[1], "Newer."), declined(roots[2], "Newer.")]);
    assert_eq!(pull.job(&newer)["status"], "done");
    let events = json_of(&pull.world.get("/repos/acme/widgets/issues/1/events").body);
    let id = &events["events"]
        .as_array()
        .unwrap()
        .iter()
        .find(|it| it["status"] == "parked")
        .unwrap()["id"];
    pull.world
        .post(&format!("/repos/acme/widgets/issues/1/events/{}/retry", id.as_str().unwrap()), "");
    pull.world.settle();
    assert_eq!(statuses(&pull.job(&old)), ["posted", "superseded", "superseded", "posted"]);
    let said: Vec<_> = roots.iter().map(|&root| visible(pull.replies(root)).concat()).collect();
    assert_eq!(said, ["No.", "Newer.", "Newer.", "No."].map(|it| format!("[AI responder] {it}")));
    assert!(pull.row(roots[1]).contains("Newer.") && pull.row(roots[2]).contains("Newer."));
}

#[test]
fn one_refusal_is_one_error() {
    let pull = Pull::new();
    let entries = ["Why?", "How?"].map(|body| declined(pull.comment("maintainer", body), "No."));
    pull.world.github().issue(1).locked = true;
    let job = pull.post(&entries);
    assert_eq!((statuses(&job), job["errors"].as_array().unwrap().len()), (vec!["failed"; 2], 1));
    assert_eq!(job["errors"][0]["comment_id"], entries[0]["comment_id"]);
}

#[test]
fn an_uninstall_in_mid_job_tells_the_caller_and_leaves_nothing() {
    let pull = Pull::new();
    pull.world.set("GITHUB_WRITE_INTERVAL_MS", "1000");
    let (_, entries) = threads(&pull, 100);
    pull.world.fail_once(Method::Post, "/pulls/1/comments", Fault::Answer(Response::empty(503)));
    let file = json!({ "responses": entries }).to_string();
    let request =
        Request::new(Method::Post, "https://worker.test/repos/acme/widgets/pulls/1/responses")
            .header("authorization", format!("Bearer {API_TOKEN}"));
    pull.world.github().announce("installation", "deleted", "maintainer", json!({}));
    let uninstall = webhook(&pull.world.github().take_deliveries()[0]);
    let (waiting, other) = (pull.world.ctx(), pull.world.ctx());
    let (answer, _) = pull.world.run(join(waiting.dispatch(request.body(file)), async {
        other.clock.sleep(3 * SECOND).await;
        other.dispatch(uninstall).await
    }));
    assert_eq!(answer.status, 404, "{}", String::from_utf8_lossy(&answer.body));
    pull.world.settle();
    assert!(!pull.world.stored_text().contains("The name is public"));
}

#[test]
fn an_edit_made_while_we_wait_our_turn_is_kept() {
    let pull = Pull::new();
    pull.world.set("GITHUB_WRITE_INTERVAL_MS", "1000");
    let (_, entries) = threads(&pull, 1);
    let (state, mut reads) = (pull.state.clone(), 0);
    pull.world.faults(move |request| {
        if request.method == Method::Get && request.path().ends_with("/pulls/1") {
            reads += 1;
            state.borrow_mut().description = format!("Edit {reads}.");
        }
        None
    });
    pull.post(&entries);
    let mut exchanges = pull.world.exchanges();
    exchanges.retain(|it| it.request.path().ends_with("/pulls/1"));
    let [.., read, write] = &exchanges[..] else { panic!("too few requests") };
    assert_eq!(
        (read.request.method, write.request.method, read.at),
        (Method::Get, Method::Patch, write.at)
    );
    assert!(pull.description().starts_with("Edit 3.\n\n<!--"));
}

#[test]
fn a_large_job_is_paced_below_the_hourly_limit() {
    let pull = Pull::new();
    pull.world.set("GITHUB_WRITE_INTERVAL_MS", "1000");
    let (_, entries) = threads(&pull, 410);
    let job = pull.send(&entries);
    pull.world.advance(HOUR / 2);
    assert_eq!(pull.job(&job)["progress"], json!({ "done": 400, "total": 410 }));
    pull.world.advance(HOUR);
    assert_eq!(pull.job(&job)["counts"]["posted"], 410);
}

/// The world fails any invocation that reaches 50 subrequests.
#[test]
fn the_largest_file_is_posted_and_then_found_unchanged() {
    let pull = Pull::new();
    let (_, mut entries) = threads(&pull, 2_000);
    for (number, entry) in (1..=120).zip(&mut entries) {
        (entry["response"], entry["bead_id"]) = (json!("DEFERRED"), json!(format!("#{number}")));
    }
    assert_eq!(pull.post(&entries)["counts"]["posted"], 2_000);
    assert_eq!(pull.post(&entries)["counts"]["unchanged"], 2_000);
    assert_eq!(pull.writes(), 2_001);
}

#[test]
fn jobs_expire_and_records_last_while_the_pull_request_is_open() {
    let pull = Pull::new();
    let root = pull.thread(RABBIT, "**Rename it.**");
    let job = pull.send(&[skipped(root)]);
    let thread = Address::thread(&pull.world.thread(1));
    let listed = || pull.world.run(pull.world.ctx().call(&thread, &ListJobs { limit: 9 })).unwrap();
    pull.world.advance(29 * DAY);
    assert_eq!(
        (listed()[0].state.status, listed()[0].outcome.counts.skipped),
        (JobStatus::Done, 1)
    );

    pull.world.advance(100 * DAY);
    assert_eq!((pull.world.get(&job).status, listed().len()), (404, 0));
    assert!(pull.world.stored_text().contains("Nothing to do."));

    pull.state.borrow_mut().closed = true;
    pull.world.advance(31 * DAY);
    assert!(!pull.world.stored_text().contains("Nothing to do."));
}

#[test]
fn a_post_waits_while_the_list_of_commits_lags_behind_a_push() {
    let pull = Pull::new();
    let root = pull.thread("maintainer", "Bound it.");
    let commit = pull.commit(&[(1, "bounded".into())]);
    pull.state.borrow_mut().branch.is_lagging = true;
    let job = pull.send(&[json!({ "comment_id": root.to_string(), "response": "FIXED", "reason": "Bounded the queue", "commit": commit, "verification": "A test" })]);
    pull.world.advance(concierge::time::SECOND);
    assert!(pull.job(&job)["waiting"]["reason"].as_str().unwrap().contains("newest commit"));

    pull.state.borrow_mut().branch.is_lagging = false;
    pull.world.settle_within(concierge::time::HOUR);
    assert_eq!(statuses(&pull.job(&job)), ["posted"]);
}
