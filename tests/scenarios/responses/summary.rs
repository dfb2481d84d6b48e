//! The summary comment, and answers that add up across posts.

use serde_json::{Value, json};

use super::pull::{Pull, RABBIT};
use super::{declined, section, statuses, visible};

fn nitpicks(count: usize) -> String {
    let titles: Vec<_> = (1..=count).map(|n| format!("Rename item {n}.")).collect();
    section("🧹 Nitpick comments", &titles)
}

/// Declines the first `count` findings that are still open.
fn answer(pull: &Pull, count: usize, words: &str) -> Value {
    let open = pull.skeleton().remove(0);
    let mut entry = declined(open["comment_id"].as_str().unwrap().parse().unwrap(), words);
    entry["issues"] = open["issues"].as_array().unwrap()[..count].into();
    for issue in entry["issues"].as_array_mut().unwrap() {
        (issue["response"], issue["reason"]) = (json!("NOT_DONE"), json!("The name is public"));
    }
    entry
}

#[test]
fn sixty_eight_comments_get_one_answer_that_is_edited_in_place() {
    let pull = Pull::new();
    let ids: Vec<_> =
        (0..68).map(|n| pull.comment("maintainer", &format!("What about case {n}?"))).collect();
    let mut entries: Vec<_> =
        ids.iter().map(|&id| declined(id, &format!("Case {id} is covered."))).collect();
    assert_eq!(pull.post(&entries)["counts"]["posted"], 68);

    entries[5] = declined(ids[5], "Case five is not.");
    let counts = &pull.post(&entries[4..6])["counts"];
    assert_eq!(
        (&counts["updated"], &counts["unchanged"], pull.writes()),
        (&json!(1), &json!(1), 4)
    );
    let [summary] = &pull.summary()[..] else { panic!("not one summary") };
    assert_eq!(
        (summary.matches("is covered").count(), summary.matches("[AI responder]").count()),
        (67, 1)
    );
}

#[test]
fn a_summary_splits_when_it_outgrows_a_comment_and_shrinks_again() {
    let pull = Pull::new();
    let ids: Vec<_> = (0..5).map(|_| pull.comment("maintainer", "Why?")).collect();
    let entries = |words: &str| ids.iter().map(|&id| declined(id, words)).collect::<Vec<_>>();
    let long = entries(&"語".repeat(30_000));
    assert_eq!(pull.post(&long)["status"], "done");
    assert_eq!((pull.summary().len(), pull.summary().concat().matches('語').count()), (3, 150_000));

    let writes = pull.writes();
    pull.post(&long);
    assert_eq!(pull.writes(), writes);
    pull.post(&entries("Short."));
    assert_eq!((pull.summary().len(), pull.skeleton()), (1, vec![]));
}

#[test]
fn answers_to_a_review_body_add_up() {
    let pull = Pull::new();
    let review = pull.review(RABBIT, &nitpicks(55));
    let first = answer(&pull, 5, "First five.");
    let job = pull.post(std::slice::from_ref(&first));
    assert!(job["warnings"][0]["message"].as_str().unwrap().starts_with("5 of 55 findings"));
    assert!(pull.row(review).contains("5 of 55"));

    let mut rest = answer(&pull, 50, "The rest.");
    for issue in rest["issues"].as_array_mut().unwrap() {
        issue["key"] = Value::Null;
    }
    assert_eq!(pull.post(&[rest])["warnings"], json!([]));
    assert!(
        pull.row(review)
            .ends_with("| The name is public. First five. The name is public. The rest. |")
    );
    assert!(visible(pull.summary())[0].ends_with("First five.\n\nThe rest."));
    assert_eq!((statuses(&pull.post(&[first])), pull.skeleton()), (vec!["unchanged"], vec![]));
}

#[test]
fn a_new_answer_to_a_finding_replaces_the_old() {
    let pull = Pull::new();
    let review = pull.review(RABBIT, &nitpicks(2));
    let both = answer(&pull, 2, "Neither.");
    let mut second = answer(&pull, 1, "One after all.");
    second["issues"][0]["response"] = "ALREADY_IMPLEMENTED".into();
    pull.post(std::slice::from_ref(&both));
    pull.post(&[second]);
    assert!(pull.row(review).contains("| 1 fixed, 1 ignored. "));

    pull.post(&[both]);
    assert!(
        visible(pull.summary())[0].ends_with("\n\nNeither.")
            && !pull.description().contains("after all")
    );
}

#[test]
fn a_mistyped_key_warns_and_the_file_and_line_still_count() {
    let pull = Pull::new();
    pull.review(RABBIT, &nitpicks(1));
    let mut entry = answer(&pull, 1, "No.");
    entry["issues"][0]["key"] = "f-typo".into();
    assert_eq!(pull.post(&[entry])["warnings"][0]["pointer"], "/responses/0/issues/0/key");
    assert_eq!(pull.skeleton(), [] as [Value; 0]);
}

#[test]
fn lost_storage_loses_no_answer_and_repeats_none() {
    let pull = Pull::new();
    let review = pull.review(RABBIT, &nitpicks(45));
    let body = answer(&pull, 45, "None of them.");
    let root = pull.thread(RABBIT, "**Rename it.**");
    let entries = [body, declined(root, "No.")];
    pull.post(&entries);
    let writes = pull.writes();

    pull.world.wipe();
    assert_eq!((statuses(&pull.post(&entries)), pull.writes()), (vec!["unchanged"; 2], writes));

    pull.world.wipe();
    pull.post(&[declined(pull.comment("maintainer", "Why?"), "For speed.")]);
    assert!(
        pull.row(review).starts_with("| ⏭️ Ignored") && pull.row(root).starts_with("| ⏭️ Ignored")
    );
    assert_eq!(pull.skeleton(), [] as [Value; 0]);
}

#[test]
fn the_answer_to_a_deleted_comment_goes_with_the_next_post() {
    let pull = Pull::new();
    let [gone, kept] = ["Why?", "How?"].map(|body| pull.comment("maintainer", body));
    pull.post(&[declined(gone, "Because."), declined(kept, "Like so.")]);
    pull.world.github().delete_comment(gone, "maintainer");
    pull.post(&[]);
    let everything =
        [pull.summary().concat(), pull.description(), pull.world.stored_text()].concat();
    assert!(everything.contains("Like so.") && !everything.contains("Because."));
}

#[test]
fn a_declined_nitpick_that_comes_again_adds_no_finding_and_no_row() {
    let pull = Pull::new();
    pull.review(RABBIT, &nitpicks(1));
    pull.post(&[answer(&pull, 1, "No.")]);
    let again = pull.review(RABBIT, &section("♻️ Duplicate comments", &["Rename item 1."]));
    pull.post(&[]);
    assert_eq!((pull.skeleton(), pull.row(again)), (vec![], String::new()));
}

#[test]
fn a_text_is_measured_in_characters() {
    let pull = Pull::new();
    let root = pull.thread(RABBIT, "**Rename it.**");
    let mut entry = declined(root, "No.");
    entry["reply_text"] = "🎉".repeat(59_000).into();
    pull.post(&[entry]);
    assert_eq!(pull.replies(root)[0].matches('🎉').count(), 59_000);
}
