//! On a person's own token and with no storage, as the `concierge` commands run.

use concierge::ports::{Method, Response};
use serde_json::json;

use super::pull::{Pull, RABBIT};
use super::{declined, skipped, statuses, visible};
use crate::world::{Fault, World};

fn pull() -> Pull {
    Pull::open(World::with_personal_token("contributor"))
}

#[test]
fn a_later_run_keeps_every_word_of_the_earlier_ones() {
    let pull = pull();
    let [first, second, third] =
        ["Why?", "How?", "When?"].map(|body| pull.comment("maintainer", body));
    let long = format!("Ask @someone.\n\n```\ncode\n```\n\n{}End.", "Many words. ".repeat(60));
    let mut entry = declined(first, &long);
    entry["tracking_reason"] = format!("{}. It is long.", "Word ".repeat(70)).into();
    pull.post(&[entry, declined(second, "Like so.")]);
    let (summary, row) = (visible(pull.summary()).remove(0), pull.row(first));

    pull.world.wipe();
    pull.post(&[declined(third, "Today.")]);
    assert!(visible(pull.summary())[0].starts_with(&summary), "{:?}", pull.summary());
    assert_eq!(pull.row(first), row);
}

#[test]
fn a_skipped_finding_stays_answered() {
    let pull = pull();
    let root = pull.thread(RABBIT, "**Rename it.**");
    pull.post(&[skipped(root)]);
    pull.world.wipe();
    assert_eq!(pull.get("status")["done"], true);

    let writes = pull.writes();
    assert_eq!(
        (statuses(&pull.post(&[skipped(root)])), pull.writes()),
        (vec!["unchanged"], writes)
    );
}

#[test]
fn a_run_after_a_killed_one_posts_the_rest() {
    let pull = pull();
    let roots = ["A", "B", "C"].map(|title| pull.thread(RABBIT, title));
    let entries = roots.map(|root| declined(root, "No."));
    let mut replies = 0;
    pull.world.faults(move |request| {
        replies +=
            usize::from(request.method == Method::Post && request.path().ends_with("/comments"));
        match replies {
            0 | 1 => None,
            2 if request.method == Method::Post => Some(Fault::LandThenFail),
            _ => Some(Fault::Answer(Response::empty(503))),
        }
    });
    pull.send(&entries);
    pull.world.wipe();
    pull.world.faults(|_| None);
    assert_eq!(statuses(&pull.post(&entries)), ["unchanged", "unchanged", "posted"]);
    assert_eq!(roots.map(|root| pull.replies(root).len()), [1; 3]);
}

#[test]
fn a_token_that_may_not_edit_the_description_still_replies_and_says_so() {
    let pull = Pull::open(World::with_personal_token("reporter"));
    let root = pull.thread(RABBIT, "**Rename it.**");
    pull.world.faults(|request| {
        (request.method == Method::Patch).then(|| Fault::Answer(Response::empty(403)))
    });
    let job = pull.post(&[declined(root, "No.")]);
    assert_eq!((&job["status"], &job["table"]["status"]), (&json!("done"), &json!("skipped")));
    assert!(job["warnings"][0]["message"].as_str().unwrap().contains("may not edit"));
    assert_eq!(pull.get("status")["done"], true);
}

#[test]
fn the_authors_answers_count_for_a_maintainer_and_a_strangers_do_not() {
    for (writer, is_done) in [("contributor", true), ("reporter", false)] {
        let theirs = pull();
        theirs.post(&[declined(theirs.thread(RABBIT, "**Rename it.**"), "No.")]);
        let ours = Pull::open(World::with_personal_token("maintainer"));
        let root = ours.thread(RABBIT, "**Rename it.**");
        ours.reply(root, writer, &theirs.replies(root)[0]);
        assert_eq!(ours.get("status")["done"], is_done, "{writer}");
    }
}
