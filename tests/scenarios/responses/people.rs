//! What a person asks for stays open until it is answered, whatever happens to its thread.

use serde_json::{Value, json};

use super::declined;
use super::pull::{Pull, RABBIT};

const REQUEST: &str = "Close the socket too.";
const ADDRESSED: &str = "<!-- <review_comment_addressed> -->";

/// The request blocks and is in the prompt, and an answer to it is enough.
#[track_caller]
fn assert_needs_an_answer(pull: &Pull) {
    assert_eq!(pull.get("status")["done"], false);
    let is_it = |it: &Value| it["instructions"].as_str().unwrap().contains(REQUEST);
    let finding = pull.findings().into_iter().find(is_it).unwrap();
    pull.post(&[
        json!({ "ref": finding["ref"], "response": "NOT_DONE", "reason": "The pool owns it." }),
    ]);
    assert_eq!(pull.get("status")["done"], true);
}

#[test]
fn only_a_reviewer_resolves_a_thread_over_a_persons_last_word() {
    for resolver in [RABBIT, "contributor", "maintainer", "reporter"] {
        for is_answered in [false, true] {
            let pull = Pull::new();
            let root = pull.thread(RABBIT, "**It leaks.**");
            if is_answered {
                pull.post(&[declined(root, "No.")]);
            }
            pull.resolve(root, resolver);
            assert_eq!(pull.get("status")["done"], true);
            pull.reply(root, "maintainer", REQUEST);
            if [RABBIT, "contributor"].contains(&resolver) {
                assert_needs_an_answer(&pull);
            }
            assert_eq!(pull.get("status")["done"], true, "{resolver}");
        }
    }
}

#[test]
fn a_bots_verdict_does_not_cover_what_a_person_added() {
    let verdicts: [fn(&Pull, u64); 3] = [
        |pull, root| _ = pull.reply(root, RABBIT, ADDRESSED),
        |pull, root| _ = pull.reply(root, RABBIT, &ADDRESSED.replace("addressed", "withdrawn")),
        |pull, root| pull.edit(root, "**It leaks.**\n\n✅ Addressed in commit abc1234"),
    ];
    for verdict in verdicts {
        let pull = Pull::new();
        let root = pull.thread(RABBIT, "**It leaks.**");
        pull.reply(root, "maintainer", REQUEST);
        verdict(&pull, root);
        assert_needs_an_answer(&pull);
    }
}

#[test]
fn a_reply_outlasts_the_deletion_of_its_threads_first_comment() {
    let pull = Pull::new();
    let root = pull.thread(RABBIT, "**It leaks.**");
    pull.post(&[declined(root, "No.")]);
    pull.reply(root, "maintainer", REQUEST);
    pull.delete(root);
    assert_needs_an_answer(&pull);
}

#[test]
fn a_reply_keeps_a_minor_finding_blocking_after_the_last_round() {
    let pull = Pull::new();
    for round in 1..=3 {
        pull.post(&[declined(pull.thread("Copilot", &format!("Rename item {round}.")), "No.")]);
    }
    let root = pull.thread("Copilot", "Rename it back.");
    assert_eq!(pull.get("status")["done"], true);
    pull.reply(root, "maintainer", REQUEST);
    assert_needs_an_answer(&pull);
}

#[test]
fn an_answer_to_a_bot_does_not_reach_a_persons_finding_of_the_same_fault() {
    let pull = Pull::new();
    let root = pull.thread(RABBIT, "**The header buffer leaks on a timeout.**");
    pull.thread("maintainer", &format!("The header buffer leaks on a timeout. {REQUEST}"));
    assert_eq!(pull.findings()[0]["same_fault"].as_array().unwrap().len(), 1);
    pull.post(&[declined(root, "No.")]);
    assert_needs_an_answer(&pull);
}
