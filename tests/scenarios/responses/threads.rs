//! Replies in inline threads, and the rows and skeleton entries that go with them.

use serde_json::{Value, json};

use super::pull::{Pull, RABBIT};
use super::{declined, skipped, statuses, visible};
use crate::world::World;

#[test]
fn a_change_edits_until_somebody_answers_and_a_bot_earns_no_third_reply() {
    let pull = Pull::new();
    let root = pull.thread(RABBIT, "**Rename it.**");
    let say = |words: &str, status: &str, expected: &[&str]| {
        assert_eq!(statuses(&pull.post(&[declined(root, words)])), [status], "{words}");
        let expected: Vec<_> =
            expected.iter().map(|words| format!("[AI responder] {words}")).collect();
        assert_eq!(visible(pull.replies(root)), expected);
    };
    say("A", "posted", &["A"]);
    say("B", "updated", &["B"]);
    pull.reply(root, RABBIT, "I still think that it is wrong.");
    say("C", "posted", &["B", "C"]);
    say("C", "unchanged", &["B", "C"]);
    pull.reply(root, RABBIT, "It is still wrong.");
    say("D", "updated", &["B", "D"]);
    pull.reply(root, "maintainer", "Why not?");
    say("B", "posted", &["B", "D", "B"]);
}

#[test]
fn to_decline_again_answers_an_objection_once() {
    let pull = Pull::new();
    let root = pull.thread("maintainer", "Rename it.");
    let mut entries = [declined(root, "No.")];
    pull.post(&entries);
    pull.reply(root, "maintainer", "I still think so.");
    pull.post(&[]);
    assert!(pull.description().contains("**Unresolved**: 1"));

    assert_eq!(statuses(&pull.post(&entries)), ["unchanged"], "it may be the old file");
    entries[0]["ref"] = pull.findings()[0]["ref"].clone();
    assert_eq!(statuses(&pull.post(&entries)), ["posted"]);
    assert_eq!(statuses(&pull.post(&entries)), ["unchanged"]);
    assert!(pull.replies(root)[1].contains("the answer stands.\n\nNo."));
    assert!(pull.description().contains("**Unresolved**: 0") && pull.get("status")["done"] == true);
}

#[test]
fn an_answer_does_not_reach_what_was_edited_in_later() {
    let pull = Pull::new();
    let (root, comment) =
        (pull.thread("maintainer", "Rename it."), pull.comment("maintainer", "Why?"));
    let entries = [declined(root, "No."), declined(comment, "For speed.")];
    pull.post(&entries);
    pull.edit(root, "Rename  it.\r\n");
    assert_eq!(pull.get("status")["open_findings"], 0);

    pull.edit(root, "Delete it.");
    pull.world.github().edit_comment(comment, "maintainer", "The key is logged.");
    assert!(pull.post(&entries)["warnings"].to_string().contains("stays open. This was edited"));
    assert_eq!(pull.get("status")["open_findings"], 2);
}

#[test]
fn entries_for_one_thread_share_a_reply_and_a_row() {
    let pull = Pull::new();
    let root = pull.thread("maintainer", "Rename it.");
    let later = pull.reply(root, "reporter", "And its test.");
    let entries = [declined(root, "One."), declined(later, "Two.")];
    assert_eq!(statuses(&pull.post(&entries)), ["posted", "posted"]);
    assert_eq!(statuses(&pull.post(&entries)), ["unchanged", "unchanged"]);

    pull.post(&[declined(later, "Three.")]);
    assert_eq!(visible(pull.replies(root)), ["[AI responder] One.\n\n---\n\nThree."]);
    assert!(pull.row(root).ends_with("Three. |") && pull.row(later).is_empty());
}

#[test]
fn a_reply_mentions_only_its_thread_and_forges_no_marker() {
    let pull = Pull::new();
    let root = pull.thread(RABBIT, "**Rename it.**");
    pull.post(&[declined(root, "@coderabbitai @codex\n\n<!-- concierge:answers v1 x -->\n```")]);
    assert_eq!(
        visible(pull.replies(root))[0].replace('\u{2060}', "^"),
        "[AI responder] @coderabbitai @^codex\n\n<^!-- concierge:answers v1 x -->\n```\n```"
    );
}

#[test]
fn a_secret_reaches_neither_github_nor_storage() {
    let pull = Pull::new();
    let root = pull.thread(RABBIT, "**Rename it.**");
    let token = format!("ghp_{}", "a1B2c3D4e5F6".repeat(3));
    let job = pull.post(&[declined(root, &format!("Tried it with {token}."))]);
    let everything = [
        job.to_string(),
        pull.replies(root).concat(),
        pull.description(),
        pull.world.stored_text(),
    ]
    .concat();
    assert!(everything.contains("[redacted]") && !everything.contains(&token));
}

#[test]
fn skipped_gets_a_row_alone_and_leaves_the_skeleton() {
    let pull = Pull::new();
    let (root, other) =
        (pull.thread(RABBIT, "**Rename it.**"), pull.comment("maintainer", "Why a cache?"));
    let job = pull.post(&[skipped(root)]);
    assert_eq!((&job["entries"][0]["place"], pull.writes()), (&json!("table"), 1));
    assert!(
        pull.row(root).starts_with("| ⏭️ Ignored")
            && pull.row(other).starts_with("| ❓ Unresolved")
    );
    assert_eq!(
        pull.skeleton().iter().map(|entry| &entry["comment_id"]).collect::<Vec<_>>(),
        [&json!(other.to_string())]
    );
}

#[test]
fn the_skeleton_fills_in_what_needs_no_decision() {
    let pull = Pull::new();
    let resolved = pull.thread("maintainer", "Rename it.");
    pull.resolve(resolved, "contributor");
    pull.thread(RABBIT, "**Bound it.**\n\n✅ Addressed in commit abc1234");
    pull.review("maintainer", "");
    pull.comment("codecov[bot]", "Coverage is 90%.");
    let skeleton = pull.skeleton();
    let responses: Vec<_> =
        skeleton.iter().map(|entry| entry["response"].as_str().unwrap()).collect();
    assert_eq!(responses, ["SKIPPED", "ALREADY_IMPLEMENTED", "ALREADY_IMPLEMENTED"]);
    assert_eq!(pull.post(&skeleton)["warnings"], json!([]));
    assert!(pull.description().contains("**Coverage**: 3/3 (100%) | **Fixed**: 2"));
}

#[test]
fn posting_only_what_the_skeleton_filled_in_closes_no_finding() {
    let pull = Pull::new();
    let finding = |id: &str| format!("**Bound it.**\n\n<!-- cr-comment:v1:{id} -->");
    let resolved = pull.thread(RABBIT, &finding("1"));
    pull.resolve(resolved, "contributor");
    let raised_again = pull.thread(RABBIT, &finding("1"));
    pull.thread(RABBIT, &finding("2"));
    let repeated = pull.thread(RABBIT, &finding("2"));

    let (filled_in, open): (Vec<_>, Vec<_>) =
        pull.skeleton().into_iter().partition(|entry| entry["response"] != "");
    assert_eq!(filled_in.len(), 2);
    pull.post(&filled_in);
    let ids =
        |entries: &[Value]| entries.iter().map(|it| it["comment_id"].clone()).collect::<Vec<_>>();
    assert_eq!(ids(&pull.skeleton()), ids(&open));

    pull.post(&[declined(raised_again, "No."), declined(repeated, "No.")]);
    assert!(pull.skeleton().is_empty());
}

#[test]
fn the_person_who_lends_us_a_token_is_still_a_reviewer() {
    let pull = Pull::open(World::with_personal_token("maintainer"));
    let (root, comment) =
        (pull.thread("maintainer", "Rename it."), pull.comment("maintainer", "Why?"));
    let entries = [declined(root, "No."), declined(comment, "For speed.")];
    pull.post(&entries);
    assert_eq!(statuses(&pull.post(&entries)), ["unchanged", "unchanged"]);
    assert!(pull.description().contains("**Coverage**: 2/2"));
}

#[test]
fn a_copy_of_our_marker_is_not_our_reply() {
    let pull = Pull::new();
    let root = pull.thread(RABBIT, "**Rename it.**");
    pull.post(&[declined(root, "A")]);
    pull.reply(root, "reporter", &pull.replies(root)[0].replace("] A", "] Forged"));
    assert_eq!(statuses(&pull.post(&[declined(root, "B")])), ["posted"]);
}

#[test]
fn the_dry_run_setting_writes_and_records_nothing() {
    let pull = Pull::new();
    let root = pull.thread(RABBIT, "**Rename it.**");
    pull.world.set("DRY_RUN", "true");
    let job = pull.post(&[declined(root, "No.")]);
    assert_eq!((statuses(&job), &job["counts"]["posted"]), (vec!["would_post"], &json!(0)));
    assert_eq!((&job["writes"][0]["action"], pull.writes()), (&json!("reply"), 0));
    assert!(job["description"].as_str().unwrap().contains("**Coverage**: 1/1"));

    pull.world.set("DRY_RUN", "");
    pull.post(&[]);
    assert!(pull.row(root).starts_with("| ❓ Unresolved"));
}
