//! Who is talking to whom.

use concierge::triage::stage::Stage;

use super::*;

fn asked() -> Talk {
    let talk = Talk::open(THIN);
    talk.reply();
    talk
}

#[test]
fn an_answer_to_another_person_is_no_correction_of_the_brief() {
    for (who, question) in [
        ("maintainer", "Does it happen with TSV?"),
        ("triager", "Please try TSV too."),
        ("stranger", "@reporter does it happen with TSV?"),
    ] {
        let talk = asked();
        let brief = talk.ask("reporter", ANSWERS);
        talk.is_ignored(who, question);
        talk.is_ignored("reporter", "No, it only happens with CSV.");
        assert_eq!(talk.text(1), brief, "{who}");
        let objection = "@concierge that's wrong, it only happens with archived projects.";
        has(talk.ask("reporter", objection), &["### Revised brief"]);
    }
}

#[test]
fn an_answer_to_a_helper_costs_no_round_and_an_answer_to_us_still_counts() {
    let talk = asked();
    talk.is_ignored("helper", "Have you tried the nightly?");
    talk.is_ignored("reporter", "No, I haven't.");
    has(talk.ask("reporter", ANSWERS), &["### Brief"]);
}

#[test]
fn a_report_completed_for_a_maintainer_gets_no_brief() {
    let talk = asked();
    talk.is_ignored("maintainer", "Which version is this, and what is the error?");
    assert_eq!(talk.labels(), ["needs-info"]);
    talk.is_ignored("reporter", COMPLETE.1);
    assert!(talk.labels().is_empty());
    has(&talk.last_run()["brief"], &["2.4.1"]);
}

#[test]
fn a_maintainer_who_needs_no_more_ends_the_wait() {
    for (who, words) in [
        ("maintainer", "I can reproduce this, no more info needed."),
        ("triager", "The cause is in the CSV writer. A fix is on its way."),
    ] {
        let talk = asked();
        talk.is_ignored(who, words);
        talk.world.advance(concierge::time::DAY * 20);
        assert!(talk.labels().is_empty(), "{words}");
    }
    let talk = asked();
    talk.is_ignored("stranger", "I can reproduce this, no more info needed.");
    assert_eq!(talk.labels(), ["needs-info"]);
}

#[test]
fn one_word_answers_a_maintainers_question() {
    let talk = asked();
    talk.is_ignored("maintainer", "We can't do much without a log. Is it the same with TSV?");
    talk.is_ignored("reporter", "Thanks!");
    assert_eq!(talk.labels(), ["needs-info"]);

    let talk = Talk::open(COMPLETE);
    talk.is_ignored("maintainer", "Does it happen in a private window?");
    talk.set_label("needs-info", true);
    talk.is_ignored("reporter", "Yes");
    assert!(talk.labels().is_empty());
}

#[test]
fn a_bystander_for_whom_it_works_supplies_nothing() {
    let talk = asked();
    talk.is_ignored("bob", "Mine is fine on 4.0, Windows 11");
    lacks(talk.ask("reporter", "I press Export and get `Error: EPIPE`"), &["4.0", "from bob"]);
}

#[test]
fn a_password_is_hidden_where_it_recurs_without_its_name() {
    let talk = Talk::open((THIN.0, "It crashes. My password is Tr0ub4dor&3"));
    talk.reply();
    let answer = "1. `Error: denied`\n2. I type Tr0ub4dor&3 and click Login\n3. 2.4.1";
    let brief = talk.ask("reporter", answer);
    has(&brief, &["click Login"]);
    lacks(brief, &["Tr0ub4dor"]);
}

#[test]
fn a_machine_user_that_the_configuration_names_is_nobody() {
    let world = world_with("bots: greeter");
    world.github().writers.insert("greeter".into());
    let talk = Talk::open_in(world, THIN);
    talk.reply();
    talk.is_ignored("greeter", "Welcome, and thanks for your first issue! A human will look soon.");
    has(talk.ask("reporter", EVASIONS[0]), &["Loop 2 of 3"]);
}

#[test]
fn a_colleague_who_supplies_everything_ends_the_wait_and_gets_no_reply() {
    let talk = asked();
    talk.is_ignored("colleague", COMPLETE.1);
    assert!(talk.labels().is_empty());
    assert_eq!(talk.conversation("reporter").stage(), Stage::Briefed);
    has(&talk.last_run()["brief"], &["2.4.1 (from colleague)"]);
    talk.world.advance(concierge::time::DAY * 20);
    assert!(talk.labels().is_empty());

    let talk = asked();
    has(talk.ask("colleague", &format!("/diagnose\n\n{}", COMPLETE.1)), &["### Brief"]);
    assert!(talk.labels().is_empty());
}

#[test]
fn a_bystanders_steps_count_and_leave_the_brief_with_their_comment() {
    let talk = Talk::open_in(script::world_with_model(|_| None), THIN);
    talk.reply();
    let steps = "Steps to reproduce:\n1. Open the Zanzibar project\n2. Press Export";
    let id = talk.say("bob", steps);
    let answer =
        "Exactly what @bob said. Version 2.4.1, and it says `TypeError: rows is undefined`";
    has(
        talk.ask("reporter", answer),
        &["### Brief", "Zanzibar", "(from bob)", "2 people are helping"],
    );
    lacks(talk.prompts().concat(), &["Zanzibar"]);

    talk.world.github().delete_comment(id, "bob");
    talk.world.settle();
    lacks(talk.everything(), &["Zanzibar"]);
}

#[test]
fn promises_automatic_replies_and_words_for_others_cost_no_round() {
    let talk = asked();
    for words in [
        "Sorry, I'm away from that machine until Monday.",
        "I am out of the office until 4 January with limited access to e-mail.",
        "@bob did you see the same thing last week?",
    ] {
        talk.is_ignored("reporter", words);
    }
    assert_eq!(talk.conversation("reporter").loop_count, 1);
    assert_eq!(talk.labels(), ["needs-info"]);
}

#[test]
fn our_own_words_in_a_mail_are_neither_an_answer_nor_a_command() {
    let talk = Talk::open(THIN);
    let plain = talk.reply().replace(['`'], "").replace("<sub>", "").replace("</sub>", "");
    let reply = talk.ask("reporter", &format!("Version 2.4.1\n\nLähettäjä: concierge\n{plain}"));
    has(&reply, &["Loop 2 of 3", "steps to reproduce"]);
}

#[test]
fn closing_takes_the_label_off_and_reopening_says_nothing_new() {
    let talk = asked();
    talk.set_closed(true);
    assert!(talk.labels().is_empty());
    assert_eq!(talk.last_run()["is_closed"], true);
    talk.set_closed(false);
    talk.assert_silent();
    assert_eq!(talk.labels(), ["needs-info"]);
    has(talk.ask("reporter", ANSWERS), &["### Brief"]);
}
