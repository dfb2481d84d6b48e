//! The labels that the inbox suggests, and when it writes them.

use concierge::inbox::action::InboxAction;
use concierge::ports::{Method, Response};
use concierge::time::{HOUR, SECOND};

use super::history::{AUDIO, SYNC, seed, world_with_history};
use super::{MAINTAINER, configure, entry, learn};
use crate::world::{Fault, REPO, World};

fn audio() -> InboxAction {
    InboxAction::Label(vec!["audio".into()])
}

fn writes(world: &World) -> usize {
    let exchanges = world.exchanges();
    let requests = exchanges.iter().map(|exchange| &exchange.request);
    requests.filter(|it| it.method != Method::Get && it.url.contains("/issues/")).count()
}

/// A world whose inbox suggests `audio` for this issue.
fn surveyed() -> (World, u32) {
    let world = world_with_history();
    let bare = seed(&world, AUDIO, "", &[]);
    world.survey();
    (world, bare)
}

/// Of the newest issues, those with a suggestion.
fn with_labels(world: &World) -> Vec<u32> {
    let numbers = 1..=world.github().issues.len() as u32;
    numbers.skip(115).filter(|it| !world.entry(*it).likely_labels.is_empty()).collect()
}

#[test]
fn it_suggests_only_what_an_issue_lacks_and_nobody_took_off() {
    let world = world_with_history();
    learn(&world);
    let (bare, refused) = (seed(&world, AUDIO, "", &[]), seed(&world, SYNC, "", &["sync"]));
    world.github().set_label(refused, MAINTAINER, "sync", false);
    world.survey();
    assert_eq!(with_labels(&world), [bare]);
    assert!(world.page("").contains("it read 122 issues"));
    world.github().set_label(bare, MAINTAINER, "printing", true);
    assert!(with_labels(&world).is_empty());
}

#[test]
fn an_open_issue_that_was_bare_when_the_labels_were_learned_gets_its_label() {
    let world = world_with_history();
    let bare = [(); 25].map(|()| seed(&world, &format!("{AUDIO} in a call"), "", &[]));
    seed(&world, SYNC, "", &["sync"]);
    world.survey();
    assert_eq!(with_labels(&world), bare);
}

#[test]
fn a_critical_issue_on_the_last_page_of_the_backlog_comes_first() {
    let world = world_with_history();
    world.github().issue(3).body = "The update deleted all my data. This is data loss.".into();
    world.survey();
    assert!(world.inbox()[0].starts_with("3 critical"));
    world.github().comment(3, MAINTAINER, "/bot severity low");
    world.settle();
    assert!(!world.inbox().concat().contains("critical"));
}

#[test]
fn a_chosen_label_is_written_once_and_is_the_maintainers() {
    let (world, bare) = surveyed();
    world.fail_once(Method::Post, "/labels", Fault::LandThenFail);
    world.press(bare, audio());
    assert!(world.github().issue(bare).labels.contains("audio"));
    assert_eq!((writes(&world), &entry(&learn(&world), "audio")["examples"]), (1, &41.into()));
    assert!(world.entry(bare).likely_labels.is_empty());
}

#[test]
fn a_mode_that_writes_nothing_refuses_with_its_cause() {
    for (yaml, dry_run, cause) in [("mode: off", "", "`off`"), ("", "true", "DRY_RUN")] {
        let (world, bare) = surveyed();
        configure(&world, yaml);
        world.set("DRY_RUN", dry_run);
        assert!(world.press_on(&world.entry(bare), audio()).unwrap_err().contains(cause));
        assert_eq!(writes(&world), 0);
    }
}

#[test]
fn a_label_that_has_waited_is_skipped_with_its_reason_if_the_issue_has_moved_on() {
    type Change = fn(&World, u32);
    let changes: [(Change, &str); 3] = [
        (|world, _| configure(world, "mode: off"), "is off"),
        (
            |world, it| {
                world.github().change_issue(it, MAINTAINER, "closed", |it| it.closed = true)
            },
            "closed",
        ),
        (
            |world, it| {
                [true, false]
                    .into_iter()
                    .for_each(|on| world.github().set_label(it, MAINTAINER, "audio", on))
            },
            "taken it off",
        ),
    ];
    for (change, reason) in changes {
        let (world, bare) = surveyed();
        let until = world.now() + 30 * SECOND;
        let clock = world.ctx();
        world.faults(move |request| {
            let is_down = request.method == Method::Post
                && request.url.ends_with("/labels")
                && clock.now() < until;
            is_down.then(|| Fault::Answer(Response::empty(502)))
        });
        world.press_on(&world.entry(bare), audio()).unwrap();
        let outcome = || world.page(&format!("?done={REPO}/{bare}&after=0"));
        assert!(outcome().contains("nothing is written yet. It is queued. Held up"));
        change(&world, bare);
        world.advance(HOUR);
        let page = outcome();
        assert!(page.contains("nothing was written to GitHub") && page.contains(reason), "{page}");
        assert!(world.github().issue(bare).labels.is_empty());
    }
}

#[test]
fn the_insights_score_only_subjects_and_say_on_how_many_cases() {
    let world = world_with_history();
    let tested = entry(&learn(&world), "audio")["tested"].as_u64().unwrap();
    let page = world.page(&format!("/insights?repo={REPO}"));
    assert!(tested > 0 && page.contains(&format!("audio 40 100% of about {tested} ")), "{page}");
    assert!(page.contains("bug 60 – –"), "{page}");
}
