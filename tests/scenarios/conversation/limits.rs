//! Nobody can keep us talking, or spending.

use concierge::time::{DAY, HOUR};

use super::script::world_with_model;
use super::*;

#[test]
fn the_sixth_comment_in_an_hour_waits_and_is_read_with_the_rest() {
    let talk = Talk::configured("brief: always", COMPLETE);
    talk.reply();
    for patch in 1..=6 {
        talk.say("reporter", &format!("Version: 3.0.{patch}"));
    }
    talk.say("reporter", "OS: Fedora 41");
    has(talk.text(0), &["3.0.5"]);
    assert_eq!(talk.last_run()["outcome"], "waiting");
    has(talk.ask("second", "/diagnose"), &["Loop 1 of 3"]);

    let before = talk.runs().len();
    talk.world.advance(HOUR);
    has(talk.text(0), &["3.0.6", "Fedora 41"]);
    assert_eq!(talk.runs().len(), before + 1);
}

#[test]
fn stop_is_honoured_over_the_hourly_limit() {
    let talk = Talk::configured("limits:\n  comments_per_user_per_hour: 1", THIN);
    talk.reply();
    talk.ask("reporter", EVASIONS[0]);
    talk.is_ignored("reporter", EVASIONS[1]);
    has(talk.ask("reporter", "/stop"), &["won't ask"]);
    talk.world.advance(DAY);
    talk.assert_silent();
}

#[test]
fn ten_comments_wait_for_a_maintainer_and_twenty_are_the_end() {
    let talk = Talk::open(THIN);
    talk.reply();
    let join = |numbers: std::ops::RangeInclusive<u32>| {
        numbers.map(|number| talk.ask(&format!("user{number}"), "/diagnose")).last().unwrap()
    };
    has(join(2..=10), &["/bot loop-again"]);
    assert_eq!(talk.labels(), ["needs-triage"]);
    talk.is_ignored("user11", "/diagnose");
    talk.is_ignored("user2", "/stop");
    assert!(talk.conversation("user2").is_stopped());

    has(talk.ask("maintainer", "/bot loop-again"), &["@user11", "Loop 1 of 3"]);
    has(join(12..=20), &["last comment"]);
    talk.is_ignored("user21", "/diagnose");
    talk.is_ignored("maintainer", "/bot loop-again");
    talk.is_ignored("user3", "/stop");
    assert!(talk.conversation("user3").is_stopped());
}

#[test]
fn a_bot_under_a_persons_account_cannot_keep_us_talking() {
    let talk = Talk::open_in(world_with_model(|_| None), THIN);
    for turn in 0..40 {
        let command = ["/stop", "/diagnose"][turn % 2];
        talk.say("reporter", &format!("{command}\n\nThat's wrong, says automatic reply {turn}."));
        talk.world.advance(HOUR);
    }
    talk.replies(10);
}

#[test]
fn editing_and_reopening_over_and_over_burns_no_budget() {
    let talk = Talk::asked_in(world_with_model(|_| None), THIN);
    let churn = |rounds: std::ops::Range<u32>| {
        for round in rounds {
            talk.edit(&format!("The app crashes when I export, attempt {round}."));
            talk.set_closed(true);
            talk.set_closed(false);
        }
        (talk.prompts().len(), talk.comments().len())
    };
    assert_eq!(churn(0..4), churn(4..30));
    assert!(talk.runs().iter().any(|run| run["outcome"] == "waiting"));
}

#[test]
fn past_the_daily_budget_the_rules_take_over_until_tomorrow() {
    let world = world_with("limits:\n  daily_tokens: 1000");
    script::install(&world, |_| None);
    let talk = Talk::open_in(world, THIN);
    talk.reply();
    let spent = talk.prompts().len();
    has(talk.ask("reporter", EVASIONS[0]), &["Loop 2 of 3"]);
    has(&talk.last_run()["notes"], &["budget of 1000 tokens is spent"]);
    assert_eq!(talk.prompts().len(), spent);
    talk.world.advance(DAY);
    talk.ask("reporter", EVASIONS[1]);
    assert!(talk.prompts().len() > spent);
}

#[test]
fn one_author_gets_a_model_on_only_so_many_issues_a_day() {
    let world = world_with("limits:\n  model_issues_per_author_per_day: 1");
    script::install(&world, |_| None);
    let first = Talk::asked_in(world, THIN);
    let spent = first.prompts().len();
    let second = Talk::open_in(first.world, COMPLETE);
    has(&second.last_run()["notes"], &["1 issues today"]);
    assert_eq!(second.prompts().len(), spent);
    second.ask("second", "/diagnose it crashes for me as well");
    assert!(second.prompts().len() > spent);
}

#[test]
fn noise_gets_silence_and_a_frustrated_answer_does_not() {
    let talk = Talk::open(THIN);
    talk.reply();
    talk.ask("reporter", EVASIONS[0]);
    for (comment, reason) in [
        (EVASIONS[0], "a repeat"),
        ("asdfghjkl qwrtpsdf zxcvbnm lkjhgfd", "chatter"),
        ("fuck you, stupid bot", "a person should read it"),
    ] {
        talk.is_ignored("reporter", comment);
        has(&talk.last_run()["reason"], &[reason]);
    }
    has(
        talk.ask("reporter", &format!("This fucking thing again.\n\n{}", COMPLETE.1)),
        &["### Brief"],
    );
}

#[test]
fn records_and_drafts_expire() {
    let talk =
        Talk::configured("mode: shadow", ("Export crashes", "It crashes.\n\nOS: Zanzibar Linux 4"));
    talk.say("maintainer", "/bot finalize");
    talk.world.advance(DAY * 29);
    has(talk.last_run(), &["Zanzibar"]);
    talk.world.advance(DAY * 3);
    assert!(talk.runs().is_empty());
    lacks(talk.world.stored_text(), &["**Environment**"]);
}
