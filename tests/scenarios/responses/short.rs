//! Entries that name a finding by its `ref`, and what an answer covers.

use serde_json::{Value, json};

use super::pull::{Pull, RABBIT};
use super::{declined, section, skipped, statuses, visible};
use crate::world::World;

fn answer(finding: &Value, response: &str) -> Value {
    json!({ "ref": finding["ref"], "response": response, "reason": "The name is public." })
}

#[test]
fn a_short_file_is_completed_from_the_pull_request_and_says_nothing_twice() {
    let pull = Pull::open(World::with_personal_token("contributor"));
    let root = pull.thread(RABBIT, "_🔴 Critical_\n\n**Bound it.**");
    let review = pull.review(RABBIT, &section("🧹 Nitpick comments", &["Rename ttl.", "Sort it."]));
    let (findings, commit) = (pull.findings(), pull.commit(&[(1, "bounded".into())]));
    let fixed = |it: &Value| json!({ "ref": it["ref"], "response": "FIXED", "reason": "Bounded the queue.", "commit": commit, "verification": "A test" });
    let entries = [fixed(&findings[0]), answer(&findings[1], "NOT_DONE"), fixed(&findings[2])];
    assert_eq!((&pull.post(&entries)["warnings"], pull.findings()), (&json!([]), vec![]));
    assert_eq!(
        visible(pull.replies(root))[0],
        format!(
            "[AI responder] ✅ **Fixed**: Bounded the queue.\n\n**Category**: CRITICAL\n\
             **Files Modified**: `src/a.rs`\n**Commit**: {commit}\n**Verification**: A test"
        )
    );
    assert_eq!(pull.summary()[0].matches("The name is public.").count(), 1);
    assert!(
        pull.row(review).starts_with("| ⏭️ Ignored")
            && pull.row(review).contains("1 fixed, 1 ignored")
    );

    let writes = pull.writes();
    pull.world.wipe();
    assert_eq!((statuses(&pull.post(&entries)), pull.writes()), (vec!["unchanged"; 3], writes));
    let unknown = pull.post(&[answer(&json!({ "ref": "0a1b2c3d" }), "NOT_DONE")]);
    assert_eq!(unknown["errors"][0]["pointer"], "/responses/0/ref");
}

#[test]
fn an_answer_covers_only_what_its_writer_was_shown() {
    let pull = Pull::new();
    let [by_ref, by_id, edited] =
        ["One?", "Two?", "Three?"].map(|body| pull.thread("maintainer", body));
    let shown = pull.findings();
    pull.reply(by_ref, "maintainer", "The other call too.");
    pull.reply(by_ref, "maintainer", "Thanks!");
    pull.reply(by_id, "maintainer", "The other call too.");
    pull.edit(edited, "Three? And four?");
    let job = pull.post(&[
        answer(&shown[0], "NOT_DONE"),
        declined(by_id, "No."),
        answer(&shown[2], "NOT_DONE"),
    ]);
    assert_eq!((job["warnings"].as_array().unwrap().len(), pull.findings().len()), (3, 3));
    assert!(pull.skeleton()[0]["text"].as_str().unwrap().contains("The other call too."));

    pull.post(&pull.findings().iter().map(|it| answer(it, "NOT_DONE")).collect::<Vec<_>>());
    assert_eq!(pull.get("status")["done"], true);
}

#[test]
fn a_second_answer_from_an_old_prompt_does_not_cover_an_edit() {
    let pull = Pull::new();
    let root = pull.thread("maintainer", "Bound the queue.");
    let shown = pull.findings();
    pull.post(&[answer(&shown[0], "NOT_DONE")]);
    pull.edit(root, "Drop the queue instead.");
    pull.post(&[answer(&shown[0], "ACKNOWLEDGED")]);
    assert_eq!(pull.findings()[0]["title"], "Drop the queue instead.");
}

#[test]
fn a_reply_is_accepted_without_a_word_and_our_answer_stands() {
    for world in [World::new(), World::with_personal_token("contributor")] {
        let pull = Pull::open(world);
        let root = pull.thread("maintainer", "Rename it.");
        assert_eq!(pull.post(&[answer(&pull.findings()[0], "ACCEPTED")])["status"], "rejected");
        pull.post(&[declined(root, "No.")]);
        pull.reply(root, "maintainer", "I had not thought of the callers.");
        pull.post(&[answer(&pull.findings()[0], "ACCEPTED")]);
        if pull.description().contains("concierge:answers") {
            pull.world.wipe();
        }
        assert_eq!((&pull.get("status")["done"], pull.replies(root).len()), (&json!(true), 1));
        assert!(pull.row(root).ends_with("No. |"), "{}", pull.row(root));
    }
}

#[test]
fn skipped_settles_neither_a_persons_request_nor_a_major_finding() {
    let pull = Pull::new();
    let ids = [
        pull.thread("maintainer", "This wipes the table."),
        pull.thread(RABBIT, "_🟠 Major_\n\n**It leaks.**"),
        pull.thread(RABBIT, "_🟡 Minor_\n\n**Rename it.**"),
        pull.comment("contributor", "I went with a map here."),
    ];
    let job = pull.post(&ids.map(skipped));
    assert_eq!(
        (job["warnings"].to_string().matches("Use NOT_DONE").count(), pull.findings().len()),
        (2, 2)
    );
}

#[test]
fn unsorted_text_blocks_nothing_and_is_shown_until_it_is_answered() {
    let pull = Pull::new();
    pull.comment("checker[bot]", "The lock may be held too long.");
    let unsorted = || pull.get("prompt?format=json")["unsorted"].clone();
    assert_eq!((&pull.get("status")["done"], pull.skeleton()), (&json!(true), vec![]));
    pull.post(&[json!({ "ref": unsorted()[0]["ref"], "response": "SKIPPED" })]);
    assert_eq!((unsorted(), pull.summary()), (json!([]), vec![]));
}
