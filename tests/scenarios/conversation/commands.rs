//! `/stop`, `/diagnose` and the maintainers' `/bot` commands.

use concierge::triage::cause::MaintainerCommand;
use concierge::triage::service::give_order;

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
fn only_write_access_finalizes() {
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
        world.run(give_order(&world.ctx(), &world.thread(talk.number), order)).unwrap();
        world.settle();
        has(talk.reply(), &[expected]);
    }
}
