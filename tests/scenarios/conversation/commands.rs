//! `/stop`, `/diagnose` and the maintainers' `/bot` commands.

use concierge::triage::event::MaintainerCommand;
use concierge::triage::service::give_command;

use super::*;

#[test]
fn stop_is_acknowledged_once_and_diagnose_resumes_with_the_count_kept() {
    let talk = Talk::open(THIN);
    talk.reply();
    has(talk.ask("reporter", "/stop"), &["@reporter", "won't ask"]);
    assert!(talk.conversation("reporter").is_finalized() && talk.labels().is_empty());
    talk.is_ignored("reporter", "/stop please");
    talk.is_ignored("reporter", EVASIONS[0]);
    talk.edit("The app crashes whenever I export.");
    talk.set_closed(true);
    talk.set_closed(false);
    talk.assert_silent();
    has(talk.ask("reporter", "/diagnose"), &["Loop 2 of 3"]);
}

#[test]
fn resuming_with_nothing_left_to_ask_points_at_the_open_questions() {
    let talk = Talk::configured("limits:\n  rounds: 1", THIN);
    talk.reply();
    talk.ask("reporter", "/stop");
    has(talk.ask("reporter", "/diagnose"), &["still stand", "Loop 1 of 1"]);
    has(talk.ask("reporter", ANSWERS), &["### Brief", "2.4.1"]);
}

#[test]
fn one_participants_stop_is_not_anothers() {
    let talk = Talk::open(THIN);
    talk.reply();
    talk.ask("second", "/diagnose");
    has(talk.ask("second", "/diagnose /stop"), &["@second", "won't ask"]);
    has(talk.ask("reporter", ANSWERS), &["### Brief"]);
}

#[test]
fn commands_count_only_in_the_prose_of_a_new_comment() {
    let talk = Talk::open((THIN.0, "The app crashes when I export.\n\n/stop"));
    let ours = talk.reply();
    has(&ours, &["/stop", "/diagnose"]);
    let quoted: String =
        talk.comments()[0].body.lines().map(|line| format!("> {line}\n")).collect();
    talk.is_ignored("stranger", &format!("{quoted}\nInteresting."));
    talk.is_ignored("stranger", "Try `/diagnose` maybe");
    has(talk.ask("reporter", &format!("{quoted}\n{}", EVASIONS[0])), &["Loop 2 of 3"]);
    has(talk.ask("reporter", "/stoop"), &["won't ask"]);
}

#[test]
fn a_stop_that_beats_our_first_reply_prevents_it() {
    let talk = Talk::unsettled(World::new(), THIN);
    let opened = talk.world.github().take_deliveries();
    talk.is_ignored("reporter", "/stop");
    talk.world.wipe();
    talk.world.deliver(&opened[0]);
    talk.world.settle();
    talk.assert_silent();
}

#[test]
fn only_a_maintainer_finalizes() {
    let talk = Talk::open(THIN);
    talk.reply();
    talk.ask("second", "/diagnose");
    talk.is_ignored("stranger", "/bot finalize");
    has(&talk.last_run()["reason"], &["write access"]);
    has(talk.ask("maintainer", "/bot finalize"), &["### Brief", "Still unknown"]);
    assert!(talk.state().user_conversations.values().all(|one| one.is_finalized()));
    assert!(talk.labels().is_empty());
    talk.is_ignored("maintainer", "/bot finalize");
    talk.is_ignored("second", ANSWERS);
}

#[test]
fn loop_again_gives_exactly_one_more_round() {
    let talk = Talk::open(THIN);
    talk.exhaust();
    talk.is_ignored("reporter", "/bot loop-again");
    has(talk.ask("maintainer", "/bot loop-again"), &["@reporter", "Loop 4 of 4"]);
    has(talk.ask("reporter", EVASIONS[3]), &["escalating"]);
}

#[test]
fn the_dashboard_gives_the_same_orders() {
    let talk = Talk::open(THIN);
    talk.reply();
    for (order, expected) in
        [(MaintainerCommand::Finalize, "### Brief"), (MaintainerCommand::LoopAgain, "Loop 2 of 3")]
    {
        let world = &talk.world;
        world.advance(concierge::time::SECOND);
        world.run(give_command(&world.ctx(), &world.thread(talk.number), order)).unwrap();
        world.settle();
        has(talk.reply(), &[expected]);
    }
}

#[test]
fn a_round_granted_while_the_last_is_open_is_asked() {
    let talk = Talk::open(THIN);
    talk.reply();
    talk.ask("reporter", EVASIONS[0]);
    has(talk.ask("reporter", EVASIONS[1]), &["Loop 3 of 3"]);
    talk.is_ignored("maintainer", "/bot loop-again");
    has(talk.ask("reporter", EVASIONS[2]), &["Loop 4 of 4"]);
}

#[test]
fn a_double_click_grants_one_round() {
    let talk = Talk::open(THIN);
    talk.exhaust();
    for _ in 0..2 {
        let (world, order) = (&talk.world, MaintainerCommand::LoopAgain);
        world.advance(concierge::time::SECOND);
        world.run(give_command(&world.ctx(), &world.thread(talk.number), order)).unwrap();
        world.settle();
    }
    has(talk.reply(), &["Loop 4 of 4"]);
    has(talk.ask("reporter", EVASIONS[3]), &["escalating"]);
}

#[test]
fn each_command_gets_a_reaction_that_says_whether_it_was_taken() {
    let talk = Talk::open(THIN);
    for (who, comment, expected) in [
        ("maintainer", "/bot finalze", Some("confused")),
        ("stranger", "/bot finalize", Some("confused")),
        ("stranger", "/stop", Some("confused")),
        ("stranger", "Is `/stop` a command?", None),
        ("maintainer", "/bot prompt", Some("confused")),
        ("maintainer", "/bot severity enormous", Some("confused")),
        ("maintainer", "/bot duplicate #99", Some("confused")),
        ("stranger", "/bot help", Some("+1")),
        ("second", "/diagnose", Some("+1")),
        ("second", "/stop", Some("+1")),
        ("triager", "/bot finalize", Some("+1")),
    ] {
        let sent = talk.sent(&format!("/comments/{}/reactions", talk.say(who, comment)));
        let reactions: Vec<_> = sent.iter().filter_map(|it| it["content"].as_str()).collect();
        assert_eq!(reactions, Vec::from_iter(expected), "{who}: {comment}");
    }
    assert!(!talk.is_closed());
    talk.replies(5);
}

#[test]
fn help_is_posted_once_and_leaves_our_questions_open() {
    let talk = Talk::open(THIN);
    talk.reply();
    has(talk.ask("reporter", "/bot help"), &["`/diagnose`", "`/bot duplicate #N`"]);
    talk.is_ignored("stranger", "/bot help");
    has(talk.ask("reporter", ANSWERS), &["### Brief", "2.4.1"]);
}

#[test]
fn only_a_maintainers_command_closes_a_duplicate() {
    let talk = Talk::asked_in(Talk::unannounced(World::new(), COMPLETE).world, THIN);
    talk.say("reporter", "/bot duplicate #1");
    assert!(!talk.is_closed());
    talk.say("maintainer", "/bot duplicate #1");
    assert!(talk.is_closed() && talk.labels().is_empty());
    assert_eq!(talk.sent("/issues/2")[0]["state_reason"], "duplicate");
    talk.set_closed(false);
    talk.say("stranger", "Is this still a problem?");
    assert!(!talk.is_closed());
}

#[test]
fn a_maintainers_diagnose_turns_to_the_author() {
    let talk = Talk::unannounced(World::new(), THIN);
    talk.is_ignored("maintainer", "Hm, strange.");
    has(talk.ask("maintainer", "/diagnose"), &["@reporter", "Loop 1 of 3"]);
    talk.is_ignored("maintainer", "/diagnose");
    has(talk.ask("reporter", ANSWERS), &["### Brief"]);
    talk.is_ignored("maintainer", "Version: 2.4.0 has it too.");
}
