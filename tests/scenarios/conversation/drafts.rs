//! Drafts of `shadow` mode, and previews.

use concierge::inbox::action::InboxAction;
use concierge::ports::{Method, Response};
use concierge::time::{HOUR, SECOND};
use concierge::triage::local::OpenDraft;
use concierge::triage::service::{post_draft, preview_issue};

use super::*;
use crate::world::Fault;

fn drafts(talk: &Talk) -> Vec<OpenDraft> {
    Vec::from_iter(talk.world.entry(talk.number).draft)
}

fn post(talk: &Talk, reply: u64, text: &str) -> concierge::error::Result<()> {
    talk.world.run(post_draft(&talk.world.ctx(), &talk.world.thread(talk.number), reply, text))
}

fn drafted() -> (Talk, u64) {
    let talk = Talk::configured("mode: shadow", THIN);
    let reply = drafts(&talk)[0].reply;
    (talk, reply)
}

#[test]
fn an_edited_draft_is_posted_once_with_its_marker() {
    let (talk, reply) = drafted();
    let post = || post(&talk, reply, "Which version?\r\n");
    post().and_then(|()| post().or(Ok(()))).unwrap();
    talk.world.settle();
    assert_eq!(talk.reply(), "Which version?");
    assert_eq!(talk.conversation("reporter").loop_count, 1);
    assert_eq!(talk.runs()[0]["comment_id"], talk.comments()[0].id.to_string());
    has(post().unwrap_err(), &["posted already"]);
}

#[test]
fn nothing_of_ours_writes_over_a_maintainers_wording() {
    let (talk, reply) = drafted();
    post(&talk, reply, "Which version, please?").unwrap();
    talk.world.settle();
    talk.edit("The app crashes when I export.\n\nOS: Fedora 41");
    talk.say("reporter", ANSWERS);
    for draft in drafts(&talk) {
        post(&talk, draft.reply, &draft.text).unwrap();
    }
    talk.world.settle();
    talk.world.github().files.remove(CONFIG);
    talk.edit("The app crashes.");
    talk.replies(2);
    assert_eq!(talk.text(0), "Which version, please?");
    has(talk.text(1), &["### Brief"]);
}

#[test]
fn of_two_wordings_posted_during_an_outage_the_second_stands() {
    for fault in [Fault::Answer(Response::empty(502)), Fault::LandThenFail] {
        let (talk, reply) = drafted();
        talk.world.fail_once(Method::Post, "/comments", fault);
        post(&talk, reply, "First wording").unwrap();
        talk.world.advance(SECOND / 2);
        post(&talk, reply, "Second wording").unwrap();
        talk.world.advance(HOUR);
        assert_eq!(talk.reply(), "Second wording");
        assert!(drafts(&talk).is_empty());
    }
}

#[test]
fn a_wording_that_github_refuses_is_kept() {
    let (talk, reply) = drafted();
    let refusal =
        Response::new(403, "application/json", r#"{"message":"Resource not accessible"}"#);
    talk.world.fail_once(Method::Post, "/comments", Fault::Answer(refusal));
    post(&talk, reply, "My wording").unwrap();
    talk.world.settle();
    has(&talk.last_run()["reason"], &["could not be posted"]);
    talk.edit("The app crashes when I export.\n\nOS: Fedora 41");
    assert_eq!(drafts(&talk)[0].text, "My wording");
}

#[test]
fn a_draft_that_the_conversation_has_passed_gives_way_and_the_next_can_be_dismissed() {
    let (talk, first) = drafted();
    talk.say("reporter", ANSWERS);
    let next = drafts(&talk)[0].reply;
    assert_ne!(next, first);
    talk.world.press(talk.number, InboxAction::Dismiss);
    assert!(drafts(&talk).is_empty() && post(&talk, next, "Too late").is_err());
}

#[test]
fn a_preview_follows_the_configuration_and_writes_nothing() {
    for (yaml, count) in [
        ("mode: off\nlimits:\n  questions: 1", 1),
        ("mode: labels-only", 0),
        ("skip: {authors: [reporter]}", 0),
    ] {
        let talk = Talk::unannounced(world_with(yaml), THIN);
        let world = &talk.world;
        let preview = world.run(preview_issue(&world.ctx(), &world.thread(talk.number))).unwrap();
        assert_eq!(
            (questions(&preview.comment).len(), preview.comment.is_empty()),
            (count, count == 0)
        );
        assert!(talk.writes() == 0 && talk.runs().is_empty());
    }
}

#[test]
fn a_preview_spends_none_of_the_authors_allowance() {
    let world = world_with("limits:\n  model_issues_per_author_per_day: 1");
    script::install(&world, |_| None);
    let old = Talk::unannounced(world, THIN);
    old.world.run(preview_issue(&old.world.ctx(), &old.world.thread(old.number))).unwrap();
    lacks(&Talk::asked_in(old.world, THIN).last_run()["notes"], &["The rules took over"]);
}

#[test]
fn a_draft_that_waited_is_not_posted_on_an_issue_that_has_moved_on() {
    let changes: [fn(&Talk); 2] = [
        |talk| talk.world.github().change_issue(1, "reporter", "closed", |it| it.closed = true),
        |talk| _ = talk.write("reporter", "/stop"),
    ];
    for change in changes {
        let (talk, reply) = drafted();
        talk.world.fail_once(Method::Post, "/comments", Fault::Answer(Response::empty(502)));
        post(&talk, reply, "My wording").unwrap();
        talk.world.advance(SECOND);
        change(&talk);
        talk.world.advance(HOUR);
        assert!(talk.comments().is_empty());
        if !talk.is_closed() {
            talk.world.press(1, InboxAction::Dismiss);
        }
        assert!(drafts(&talk).iter().any(|it| it.text == "My wording" && it.is_outdated));
    }
}

#[test]
fn a_refused_draft_is_parked_no_longer_once_it_is_posted_or_discarded() {
    for is_posted in [true, false] {
        let (talk, reply) = drafted();
        let refusal =
            Response::new(403, "application/json", r#"{"message":"Resource not accessible"}"#);
        talk.world.fail_once(Method::Post, "/comments", Fault::Answer(refusal));
        post(&talk, reply, "First wording").unwrap();
        talk.world.advance(SECOND * 30);
        let thread = talk.world.thread(talk.number);
        let object = concierge::runtime::Address::thread(&thread);
        let parked = || talk.world.sql(&object, "SELECT id FROM tasks WHERE status = 'parked'");
        assert_eq!(parked().len(), 1);
        if is_posted {
            post(&talk, reply, "Second wording").unwrap();
        } else {
            talk.world.press(talk.number, InboxAction::Dismiss);
        }
        talk.world.advance(SECOND * 30);
        assert!(parked().is_empty());
        talk.replies(usize::from(is_posted));
    }
}
