//! When an issue is closed, for silence or as a duplicate, and when it must stay open.

use concierge::ports::Method;
use concierge::time::{DAY, HOUR, SECOND};

use super::*;
use crate::world::Fault;

const PRESSING: &str = "unanswered: {remind_after_days: 7, close_after_days: 21}";

#[test]
fn by_choice_a_silent_author_is_reminded_once_and_an_answer_reopens_the_closed_issue() {
    let ours = Talk::configured(PRESSING, THIN);
    ours.reply();
    let theirs = Talk::configured(PRESSING, COMPLETE);
    theirs.is_ignored("maintainer", "Does it happen with TSV?");
    theirs.set_label("needs-info", true);
    for talk in [ours, theirs] {
        talk.world.advance(DAY * 6);
        talk.assert_silent();
        talk.world.advance(DAY * 14);
        has(talk.reply(), &["@reporter", "reminder", "closed in 14 days"]);
        assert_eq!(talk.labels(), ["needs-info"]);
        talk.world.advance(DAY * 2);
        has(talk.reply(), &["closing"]);
        assert!(talk.is_closed() && talk.labels().is_empty());
        assert_eq!(talk.sent("/issues/1")[0]["state_reason"], "not_planned");

        talk.world.advance(DAY * 60);
        talk.is_ignored("stranger", COMPLETE.1);
        talk.is_ignored("reporter", "Thanks!");
        assert!(talk.is_closed());
        talk.say("reporter", ANSWERS);
        assert!(!talk.is_closed());
        lacks(talk.replies(talk.unread()).concat(), &["Loop"]);
    }
}

#[test]
fn removing_the_label_calls_off_the_closing_and_a_persons_closing_stands() {
    let talk = Talk::configured(PRESSING, THIN);
    talk.reply();
    talk.set_label("needs-info", false);
    talk.world.advance(DAY * 40);
    talk.assert_silent();
    assert!(!talk.is_closed());

    let talk = Talk::configured(PRESSING, THIN);
    talk.reply();
    talk.set_closed(true);
    talk.say("reporter", ANSWERS);
    assert!(talk.is_closed());
}

#[test]
fn a_persons_closing_stands_after_our_own_was_refused() {
    let talk = Talk::configured(PRESSING, THIN);
    talk.world.advance(DAY * 20);
    let refusal = Fault::Answer(concierge::ports::Response::new(422, "application/json", "{}"));
    talk.world.fail_once(Method::Patch, "/issues/1", refusal);
    talk.world.advance(DAY * 2);
    has(talk.replies(3).concat(), &["closing"]);
    assert!(!talk.is_closed());
    talk.set_closed(true);
    talk.is_ignored("reporter", ANSWERS);
    assert!(talk.is_closed());
}

#[test]
fn an_author_who_has_asked_back_is_not_closed_on() {
    let talk = Talk::configured(PRESSING, THIN);
    talk.reply();
    talk.is_ignored("reporter", "Is it OK if I email it to you instead?");
    talk.world.advance(DAY * 40);
    assert!(!talk.is_closed());
    assert_eq!(talk.labels(), ["needs-triage"]);

    let talk = Talk::configured(PRESSING, THIN);
    talk.world.advance(DAY * 40);
    assert!(talk.is_closed());
    talk.replies(3);
    talk.say("reporter", "Why was this closed?");
    assert!(!talk.is_closed());
}

#[test]
fn nothing_is_closed_for_silence_once_any_person_has_written() {
    for (who, words) in [
        ("maintainer", "I see it too. Probably the same cause as the cache rewrite? Will dig in."),
        ("maintainer", "I'm working on it."),
        ("stranger", "For me it is 2.4.1 on Fedora."),
        ("stranger", "+1"),
    ] {
        let ours = Talk::configured(PRESSING, THIN);
        ours.reply();
        let theirs = Talk::configured(PRESSING, COMPLETE);
        theirs.set_label("needs-info", true);
        for talk in [ours, theirs] {
            talk.world.advance(HOUR);
            talk.is_ignored(who, words);
            talk.world.advance(DAY * 60);
            assert!(!talk.is_closed(), "{words}");
        }
    }
}

#[test]
fn a_comment_whose_webhook_was_lost_stops_the_close_too() {
    let talk = Talk::configured(PRESSING, THIN);
    talk.world.advance(DAY * 20);
    talk.replies(2);
    talk.write("reporter", "Sorry, I have been away.");
    talk.world.github().take_deliveries();
    talk.world.advance(DAY * 2);
    talk.replies(talk.unread()).iter().for_each(|it| lacks(it, &["closing"]));
    assert!(!talk.is_closed());
}

#[test]
fn the_promised_days_run_from_the_reminder() {
    let talk = Talk::configured("limits: {needs_info_days: 30}", THIN);
    talk.reply();
    talk.world.advance(DAY * 25);
    talk.world.github().files.insert(CONFIG.into(), PRESSING.into());
    talk.world.advance(DAY * 6);
    has(talk.reply(), &["closed in 14 days"]);
    talk.world.advance(DAY * 12);
    assert!(!talk.is_closed());
    talk.world.advance(DAY * 2);
    has(talk.reply(), &["closing"]);
}

#[test]
fn after_the_closing_facts_reopen_the_issue_and_a_goodbye_gets_no_questions() {
    let closed = || {
        let talk = Talk::configured(PRESSING, THIN);
        talk.world.advance(DAY * 22);
        talk.replies(3);
        talk
    };
    let talk = closed();
    talk.say(
        "reporter",
        "It was too early to close this issue. I am on 2.4.1 and the error is `TypeError: x`",
    );
    talk.replies(talk.unread());
    assert!(!talk.is_closed());
    closed().is_ignored("reporter", "OK to close, I moved to another tool.");
}

/// Issues 1 and 2, both complete.
fn pair() -> Talk {
    Talk::open_in(Talk::unannounced(World::new(), COMPLETE).world, ("Import is slow", COMPLETE.1))
}

#[test]
fn a_close_that_a_person_has_undone_is_not_made_again() {
    let talk = pair();
    talk.world.fail_once(Method::Patch, "/issues/2", Fault::LandThenFail);
    talk.write("maintainer", "/bot duplicate #1");
    talk.world.advance(SECOND * 2);
    assert!(talk.is_closed());
    talk.set_closed(false);
    talk.world.advance(DAY);
    assert!(!talk.is_closed());

    let talk = pair();
    talk.write("maintainer", "/bot duplicate #1");
    let late = talk.world.github().take_deliveries();
    talk.world.advance(HOUR);
    [true, false].into_iter().for_each(|closed| talk.set_closed(closed));
    talk.world.deliver(&late[0]);
    talk.world.settle();
    assert!(!talk.is_closed());
}

#[test]
fn an_original_is_neither_a_duplicate_nor_a_pull_request() {
    let talk = pair();
    talk.say("maintainer", "/bot duplicate #1");
    talk.world.github().comment(1, "maintainer", "/bot duplicate #2");
    talk.world.settle();
    assert!(talk.is_closed() && !talk.world.github().issue(1).closed);

    let talk = pair();
    talk.world.github().issue(1).is_pull_request = true;
    talk.say("maintainer", "/bot duplicate #1");
    assert!(!talk.is_closed());
    has(&talk.runs()[1]["reason"], &["pull request"]);
}
