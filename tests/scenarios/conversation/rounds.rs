//! Who is heard, what they are asked, and how their rounds are counted.

use std::collections::BTreeSet;

use concierge::triage::stage::Stage;

use super::*;

#[test]
fn two_lines_become_a_brief() {
    let talk = Talk::open(THIN);
    let asked = talk.reply();
    assert_eq!(talk.labels(), ["needs-info"]);
    let brief = talk.ask("reporter", ANSWERS);
    insta::assert_snapshot!(format!("{asked}\n\n-----\n\n{brief}"));
    assert!(talk.conversation("reporter").is_finalized() && talk.labels().is_empty());
}

#[test]
fn the_count_runs_from_one_to_three_and_no_question_comes_twice() {
    let talk = Talk::open(THIN);
    let mut asked = BTreeSet::new();
    for (round, evasion) in (1..=3).zip(EVASIONS) {
        let reply = talk.reply();
        has(&reply, &[&format!("Loop {round} of 3")]);
        assert_eq!(talk.conversation("reporter").loop_count, round);
        assert!((1..=3).contains(&questions(&reply).len()));
        assert!(questions(&reply).into_iter().all(|one| asked.insert(one.to_owned())), "{reply}");
        talk.say("reporter", evasion);
    }
    has(talk.reply(), &["escalating", "Export crashes", "**Still missing:** error message"]);
    assert!(talk.conversation("reporter").is_exhausted());
    talk.is_ignored("reporter", EVASIONS[3]);
}

#[test]
fn the_answer_to_round_three_can_still_give_a_brief() {
    let talk = Talk::open(THIN);
    talk.reply();
    talk.ask("reporter", EVASIONS[0]);
    has(talk.ask("reporter", EVASIONS[1]), &["Loop 3 of 3"]);
    has(talk.ask("reporter", COMPLETE.1), &["### Brief", "rows is undefined"]);
}

#[test]
fn a_second_participant_has_rounds_of_their_own_and_is_addressed_by_name() {
    let talk = Talk::open(THIN);
    talk.reply();
    has(talk.ask("reporter", EVASIONS[0]), &["@reporter", "Loop 2 of 3"]);
    let joined = talk.ask("second", "/diagnose");
    has(&joined, &["@second", "Loop 1 of 3"]);
    lacks(&joined, &["@reporter"]);
    has(talk.ask("reporter", EVASIONS[1]), &["@reporter", "Loop 3 of 3"]);
    has(talk.ask("second", EVASIONS[2]), &["@second", "Loop 2 of 3"]);
}

#[test]
fn a_stranger_gets_silence_and_the_record_says_why() {
    let talk = Talk::open(THIN);
    talk.reply();
    let before = talk.comments()[0].body.clone();
    for comment in ["Same here, sadly.", "/stop"] {
        talk.is_ignored("stranger", comment);
        has(&talk.last_run()["reason"], &["not the author"]);
    }
    assert_eq!(talk.comments()[0].body, before);
}

#[test]
fn what_someone_wrote_before_joining_is_not_asked_again() {
    let talk = Talk::open(THIN);
    talk.reply();
    talk.is_ignored("second", "Same here.\n\nVersion: 2.4.0\nOS: Windows 11");
    lacks(talk.ask("second", "/diagnose"), &["Which version", "operating system"]);
}

#[test]
fn bots_pull_requests_and_closed_or_locked_issues_are_ignored() {
    let talk = Talk::open(THIN);
    talk.reply();
    talk.is_ignored("helper[bot]", "/diagnose");
    talk.set_closed(true);
    talk.is_ignored("reporter", ANSWERS);
    has(&talk.last_run()["reason"], &["closed"]);

    let world = World::new();
    let by_bot = world.github().open_issue("helper[bot]", THIN.0, THIN.1);
    let locked = world.github().open_issue("reporter", THIN.0, THIN.1);
    world.github().issue(locked).locked = true;
    let pull = Talk::unannounced(World::new(), THIN);
    pull.world.github().issue(pull.number).is_pull_request = true;
    pull.is_ignored("reporter", "/diagnose");
    world.settle();
    assert!([by_bot, locked].iter().all(|&number| world.github().bot_comments(number).is_empty()));
}

#[test]
fn an_issue_from_before_the_bot_is_left_alone_until_someone_asks() {
    let talk = Talk::unannounced(World::new(), THIN);
    talk.is_ignored("reporter", EVASIONS[0]);
    talk.edit("The app crashes when I export a big project.");
    talk.assert_silent();
    has(talk.ask("reporter", "/diagnose"), &["Loop 1 of 3"]);
}

#[test]
fn documentation_issues_and_requests_get_no_debugging_questions() {
    for (issue, wanted) in [
        (("The docs are confusing", "The documentation needs work."), "Which page or file"),
        (("Feature request: dark mode", "Please add this."), "What problem would this solve"),
    ] {
        let talk = Talk::open(issue);
        for reply in [talk.reply(), talk.ask("second", "/diagnose")] {
            has(&reply, &[wanted]);
            lacks(&reply, &["error", "version", "reproduce", "operating system"]);
        }
    }
}

#[test]
fn the_authors_correction_of_the_category_changes_the_questions() {
    let talk = Talk::open(THIN);
    talk.reply();
    let reply = talk.ask("reporter", "This is more of a documentation issue than a crash.");
    assert_eq!(talk.last_run()["category"], "documentation_issue");
    lacks(reply, &["error", "version", "reproduce"]);
}

#[test]
fn an_answer_counts_though_it_comes_rounds_later() {
    let talk = Talk::open(THIN);
    talk.reply();
    has(talk.ask("reporter", "2.4.1"), &["Loop 2 of 3", "error message and steps to reproduce"]);
    let brief =
        talk.ask("reporter", "No error anywhere. I just press the toolbar's export button.");
    has(brief, &["### Brief", "**Error:** No error anywhere.", "toolbar's export button"]);
}

#[test]
fn someone_who_asks_for_a_person_is_asked_nothing_more() {
    let talk = Talk::open(THIN);
    talk.reply();
    let reply = talk.ask("reporter", "Can I talk to a real person, please?");
    has(&reply, &["escalating"]);
    assert!(questions(&reply).is_empty() && talk.labels() == ["needs-triage"], "{reply}");
}

#[test]
fn not_knowing_is_an_answer() {
    let talk = Talk::open(THIN);
    talk.reply();
    let reply =
        talk.ask("reporter", "1. I don't know\n2. Open a project and press Export\n3. 2.4.1");
    assert!(questions(&reply).is_empty(), "{reply}");
    has(reply, &["### Brief", "**Still unknown:** error message"]);
}

#[test]
fn comments_written_before_our_reply_belong_to_its_round() {
    let talk = Talk::unsettled(World::new(), THIN);
    // The comment lands after we have read the issue, and before our reply does.
    talk.world.fail_once(concierge::ports::Method::Post, "/comments", faults::slow_refusal());
    talk.world.advance(concierge::time::SECOND / 10);
    talk.say("reporter", "Forgot to say, version: 2.4.1");
    let reply = talk.reply();
    has(&reply, &["Loop 1 of 3"]);
    lacks(&reply, &["Which version"]);
    assert_eq!(talk.conversation("reporter").loop_count, 1);
}

#[test]
fn comments_in_quick_succession_are_read_together() {
    let talk = Talk::open(THIN);
    talk.reply();
    talk.write("reporter", "Version: 2.4.1");
    has(talk.ask("reporter", "OS: Ubuntu 24.04"), &["Loop 2 of 3"]);
}

#[test]
fn an_edit_updates_our_comment_in_place_and_costs_no_round() {
    let talk = Talk::open(THIN);
    has(talk.reply(), &["Which version"]);
    talk.edit("The app crashes when I export.\n\nVersion: 2.4.1");
    has(talk.text(0), &["Loop 1 of 3"]);
    lacks(talk.text(0), &["Which version"]);

    let before = talk.comments()[0].body.clone();
    talk.edit("The app crashes when I export.\r\n\r\nVersion: 2.4.1 ");
    assert_eq!(talk.comments()[0].body, before);

    talk.edit(COMPLETE.1);
    has(talk.text(0), &["**Brief:**"]);
    talk.assert_silent();
    assert!(talk.labels().is_empty());
}

#[test]
fn thanks_costs_no_round_and_solved_ends_it() {
    let talk = Talk::open(THIN);
    talk.reply();
    talk.is_ignored("reporter", "Thanks, I'll check tomorrow!");
    assert_eq!(talk.conversation("reporter").loop_count, 1);
    talk.is_ignored("reporter", "Never mind, solved.");
    assert_eq!(talk.conversation("reporter").stage(), Stage::Solved);
    assert!(talk.labels().is_empty());
}

#[test]
fn a_vulnerability_gets_one_pointer_and_leaves_no_details() {
    let issue = VULNERABILITY;
    let talk = Talk::open_in(script::world_with_model(|_| None), issue);
    let reply = talk.reply();
    has(&reply, &["privately", "/security/policy"]);
    assert!(questions(&reply).is_empty());
    talk.is_ignored("reporter", "Version: 2.4.1");
    talk.is_ignored("second", "/diagnose");
    assert!(talk.prompts().is_empty() && talk.labels().is_empty());
    lacks(format!("{:?} {:?}", talk.comments(), talk.runs()), &["zanzibar", "injection in"]);
    assert!(talk.world.exchanges().iter().all(|sent| !sent.request.url.contains("/search/")));

    let private = World::new();
    private.github().private = true;
    let talk = Talk::open_in(private, issue);
    lacks(talk.replies(talk.unread()).concat(), &["privately"]);
    assert_eq!(talk.last_run()["is_security"], true);
}

#[test]
fn line_endings_and_terminal_colours_change_nothing() {
    let world = World::new();
    let fields = |body: &str| {
        let issue = serde_json::json!({ "title": COMPLETE.0, "body": body });
        json_of(&world.post("/triage", issue.to_string()).body)["fields"].clone()
    };
    let expected = fields(COMPLETE.1);
    has(&expected, &["TypeError: rows is undefined", "Press Export", "2.4.1"]);
    for (plain, varied) in
        [("\n", "\r\n"), ("\n", "\r"), ("TypeError", "\u{1b}[1;31mTypeError\u{1b}[0m")]
    {
        assert_eq!(fields(&COMPLETE.1.replace(plain, varied)), expected, "{varied:?}");
    }
}

#[test]
fn post_triage_needs_no_github() {
    let world = World::new();
    let body =
        serde_json::json!({ "title": THIN.0, "body": "It crashes on export.\nVersion: 2.4.1" });
    let answer = json_of(&world.post("/triage", body.to_string()).body);
    assert_eq!((&answer["kind"], &answer["actionable"]), (&"bug".into(), &false.into()));
    assert_eq!(answer["fields"]["version"], "2.4.1");
    assert_eq!(answer["missing"][0], "error_message");
    assert_eq!(
        answer["questions"],
        serde_json::json!(questions(answer["comment"].as_str().unwrap()))
    );
    assert!(world.exchanges().is_empty());

    let emoji = format!(r#"{{"title":"x","body":"{}"}}"#, r"\ud83d\ude00".repeat(262_144));
    assert_eq!(world.post("/triage", emoji).status, 200);
    for (bad, status, cause) in [
        (r#"{"body":"x"}"#.to_owned(), 400, "title"),
        (r#"{"title":" ","body":null}"#.to_owned(), 400, "empty"),
        (format!(r#"{{"title":"x","body":"{}"}}"#, "x".repeat(300_000)), 413, "`body`"),
    ] {
        let response = world.post("/triage", bad);
        assert_eq!(response.status, status);
        has(json_of(&response.body), &[cause]);
    }
}
