//! A plan that has waited is checked against the issue as it is now.

use concierge::ports::{Method, Response};
use concierge::time::{DAY, HOUR, SECOND};

use super::*;
use crate::world::Fault;

fn throttled() -> Fault {
    Fault::Answer(Response::new(429, "application/json", "{}").header("retry-after", "1800"))
}

#[test]
fn questions_that_waited_are_not_posted_on_an_issue_that_has_moved_on() {
    let changes: [fn(&Talk); 4] = [
        |talk| talk.world.github().change_issue(1, "reporter", "closed", |it| it.closed = true),
        |talk| _ = talk.write("reporter", "/stop"),
        |talk| _ = talk.write("maintainer", "I can reproduce this."),
        |talk| drop(talk.world.github().files.insert(CONFIG.into(), "mode: off".into())),
    ];
    for (index, change) in changes.into_iter().enumerate() {
        let talk = Talk::unsettled(World::new(), THIN);
        talk.world.fail_once(Method::Post, "/comments", throttled());
        talk.world.advance(SECOND);
        change(&talk);
        talk.world.advance(DAY);
        assert!(talk.comments().is_empty() && talk.labels().is_empty(), "{index}");
    }
}

#[test]
fn a_command_that_came_while_the_questions_waited_is_obeyed_first() {
    let commanded = |command| {
        let world = Talk::unannounced(world_with_labels(&["bug", "enhancement"]), COMPLETE).world;
        let talk = Talk::unsettled(world, THIN);
        talk.world.fail_once(Method::Post, "/comments", throttled());
        talk.world.advance(SECOND);
        talk.write("maintainer", command);
        talk.world.advance(DAY);
        talk
    };
    let talk = commanded("/bot kind feature");
    lacks(talk.replies(talk.unread()).concat(), &["Which version"]);
    assert_eq!(talk.labels()[0], "enhancement");
    let talk = commanded("/bot duplicate #1");
    assert!(talk.is_closed() && talk.labels().is_empty());
    lacks(talk.everything(), &["Loop 1 of 3"]);
}

#[test]
fn a_brief_that_waited_does_not_hold_an_answer_deleted_meanwhile() {
    let (outage, late) = (Fault::Answer(Response::empty(502)), Fault::LandLate(SECOND * 30));
    // A brief that was already on its way lands, and is then edited.
    for (fault, comments) in [(throttled(), 1), (outage, 1), (late, 2)] {
        let talk = Talk::open(THIN);
        talk.reply();
        talk.world.fail_once(Method::Post, "/comments", fault);
        let id = talk.write("reporter", &ANSWERS.replace("a project", "the Zanzibar project"));
        talk.world.advance(SECOND / 2);
        talk.world.github().delete_comment(id, "reporter");
        talk.world.advance(HOUR);
        lacks(talk.everything(), &["Zanzibar"]);
        talk.replies(comments - 1);
    }
}

#[test]
fn an_issue_closed_while_the_model_answers_gets_no_questions() {
    let talk = Talk::unsettled(script::world_with_model(|_| None), THIN);
    talk.world.faults(|request| request.url.starts_with(MODEL_URL).then_some(Fault::Slow(SECOND)));
    talk.world.advance(SECOND / 2);
    talk.world.github().issue(talk.number).closed = true;
    talk.world.settle();
    assert!(!talk.prompts().is_empty());
    assert!(talk.comments().is_empty() && talk.labels().is_empty());
}

#[test]
fn words_edited_out_of_a_closed_issue_leave_the_brief_and_stock_questions_stay_on_record() {
    let talk = Talk::open((THIN.0, "It crashes.\n\nOS: Zanzibar Linux 4"));
    talk.reply();
    has(talk.ask("reporter", ANSWERS), &["Zanzibar"]);
    talk.set_closed(true);
    talk.edit("It crashes.");
    lacks(talk.everything(), &["Zanzibar"]);
    has(&talk.runs()[0]["comment"], &["Loop 1 of 3"]);
}

#[test]
fn an_order_from_an_open_page_does_not_bring_back_a_deleted_issue() {
    use concierge::triage::{event::MaintainerCommand, service::give_command};
    let talk = Talk::asked_in(World::new(), THIN);
    let (world, thread) = (&talk.world, talk.world.thread(talk.number));
    world.github().change_issue(talk.number, "maintainer", "deleted", |it| it.deleted = true);
    world.settle();
    world.run(give_command(&world.ctx(), &thread, MaintainerCommand::Finalize)).unwrap();
    world.settle();
    assert!(talk.runs().is_empty());
}
