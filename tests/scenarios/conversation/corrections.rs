//! Nothing that we infer is final.

use concierge::triage::stage::Stage;

use super::*;

const SEVERITIES: &str = "labels:\n  severity: {high: P1, low: P3}";

#[test]
fn a_maintainer_corrects_the_kind_in_words_by_label_or_by_command() {
    let corrections: [fn(&Talk); 3] = [
        |talk| talk.is_ignored("maintainer", "That's wrong, this is a feature request."),
        |talk| talk.set_label("enhancement", true),
        |talk| talk.is_ignored("triager", "/bot kind feature"),
    ];
    for correct in corrections {
        let talk = Talk::open_in(world_with_labels(&["bug", "enhancement"]), COMPLETE);
        correct(&talk);
        assert_eq!(talk.labels(), ["enhancement"]);
        talk.is_ignored("reporter", "This is a bug, not a feature request.");
        talk.edit(&COMPLETE.1.replace("2.4.1", "2.4.2"));
        assert_eq!(talk.last_run()["category"], "feature_request");
        assert_eq!(talk.labels(), ["enhancement"]);
    }
    let talk = Talk::open_in(world_with_labels(&["bug", "enhancement"]), COMPLETE);
    talk.is_ignored("stranger", "That's wrong, this is a feature request.\n\n/bot kind feature");
    assert_eq!(talk.labels(), ["bug"]);
}

#[test]
fn a_label_that_changes_the_kind_changes_the_open_questions() {
    let talk = Talk::open(THIN);
    has(talk.reply(), &["Which version"]);
    talk.set_label("documentation", true);
    talk.assert_silent();
    lacks(talk.text(0), &["Which version"]);
}

#[test]
fn only_a_maintainers_command_changes_the_severity() {
    let talk = Talk::configured(SEVERITIES, THIN);
    talk.reply();
    talk.ask("reporter", ANSWERS);
    talk.is_ignored("reporter", "The severity should be critical!");
    has(talk.text(1), &["**Severity:** high", "should be critical"]);
    talk.is_ignored("maintainer", "This is not critical but we should fix it.");
    assert_eq!(talk.labels(), ["P1"]);
    talk.is_ignored("maintainer", "/bot severity low");
    has(talk.text(1), &["**Severity:** low (a maintainer says so)"]);
    assert_eq!(talk.labels(), ["P3"]);
}

#[test]
fn an_author_who_has_read_the_older_issue_withdraws_the_match() {
    let talk = Talk::open_in(research::world_with_older_issue(), COMPLETE);
    has(talk.reply(), &["#1 "]);
    talk.is_ignored("reporter", "I read #1 before filing. That one has another cause.");
    lacks(talk.text(0), &["#1"]);
}

#[test]
fn a_comment_that_gives_facts_never_ends_a_conversation_and_a_protest_gets_no_questions() {
    let talk = Talk::open(THIN);
    talk.reply();
    talk.say(
        "reporter",
        "Before you close this issue, I am on 2.4.1 and the error is `TypeError: x`",
    );
    talk.replies(talk.unread());
    assert_ne!(talk.conversation("reporter").stage(), Stage::Solved);
    has(&talk.last_run()["brief"], &["2.4.1", "TypeError"]);

    for protest in [
        "Please stop, I don't want automated answers.",
        "@concierge stop",
        "I'd rather not fill in forms for a robot.",
        "Enough with the interrogation.",
    ] {
        let talk = Talk::open(THIN);
        talk.reply();
        talk.say("reporter", protest);
        lacks(talk.replies(talk.unread()).concat(), &["Loop 2"]);
    }
}

#[test]
fn new_details_reopen_solved() {
    let talk = Talk::open(THIN);
    talk.reply();
    talk.is_ignored("reporter", "Never mind, solved.");
    talk.is_ignored("reporter", "Thanks again!");
    assert_eq!(talk.conversation("reporter").stage(), Stage::Solved);
    has(talk.ask("reporter", &format!("It is back.\n\n{}", COMPLETE.1)), &["### Brief"]);
}

#[test]
fn a_vulnerability_notice_is_lifted_by_a_denial_an_edit_a_command_or_reopening() {
    let lifts: [fn(&Talk); 6] = [
        |talk| _ = talk.say("reporter", "This is not a security issue."),
        |talk| _ = talk.say("maintainer", "This is not a vulnerability."),
        |talk| _ = talk.say("reporter", "/diagnose"),
        |talk| _ = talk.say("maintainer", "/bot loop-again"),
        |talk| [true, false].into_iter().for_each(|closed| talk.set_closed(closed)),
        |talk| {
            talk.world.github().issue(talk.number).title = THIN.0.into();
            talk.edit(THIN.1);
        },
    ];
    for (index, lift) in lifts.into_iter().enumerate() {
        let talk = Talk::open(VULNERABILITY);
        has(talk.reply(), &["privately"]);
        lift(&talk);
        talk.say("reporter", "Version: 2.4.1");
        assert_eq!(talk.last_run()["is_security"], false, "{index}");
        talk.replies(talk.unread());
        assert!(talk.comments().iter().all(|it| !it.body.contains("privately")), "{index}");
    }
}

#[test]
fn neither_a_stranger_nor_the_removal_of_the_details_lifts_the_notice() {
    let talk = Talk::open(VULNERABILITY);
    talk.reply();
    talk.is_ignored("stranger", "/diagnose This is not a security issue.");
    talk.world.github().issue(talk.number).title = "Login".into();
    talk.edit("I have reported it privately.");
    talk.assert_silent();
    has(talk.text(0), &["privately"]);
    assert_eq!(talk.last_run()["is_security"], true);
}

#[test]
fn a_likely_duplicate_is_worth_a_comment_and_the_reporter_can_dispute_it() {
    let talk = Talk::open_in(research::world_with_older_issue(), COMPLETE);
    has(talk.reply(), &["reported before", "#1 "]);
    assert_eq!(talk.last_run()["duplicates"], serde_json::json!([1]));
    talk.is_ignored("reporter", "No, that's a different problem.");
    lacks(talk.text(0), &["#1"]);
    let run = talk.last_run();
    assert_eq!(
        (run["duplicates"].to_string(), run["disputed"].to_string()),
        ("[]".into(), "[1]".into())
    );
    lacks(talk.ask("maintainer", "/bot finalize"), &["#1"]);
}
