//! What the backlog page lists, and when it writes what is ticked.

use concierge::learning::service::backlog;
use concierge::ports::Method;
use concierge::repository::taxonomy::Severity;

use super::history::{AUDIO, SYNC, seed, world_with_history};
use super::{MAINTAINER, configure, entry, learn};
use crate::world::{REPO, World};

fn tick(world: &World, boxes: &str) -> (u16, String) {
    let answer = world.post("/dashboard/backlog", format!("repo={REPO}&{boxes}"));
    (answer.status, String::from_utf8(answer.body).unwrap())
}

fn writes(world: &World) -> usize {
    let exchanges = world.exchanges();
    let requests = exchanges.iter().map(|exchange| &exchange.request);
    requests.filter(|it| it.method != Method::Get && it.url.contains("/issues/")).count()
}

fn world_with_two_issues() -> World {
    let world = World::new();
    seed(&world, AUDIO, "", &["audio"]);
    seed(&world, AUDIO, "", &[]);
    world
}

#[test]
fn it_suggests_only_what_an_issue_lacks_and_nobody_took_off() {
    let world = world_with_history();
    learn(&world);
    let (bare, refused) = (seed(&world, AUDIO, "", &[]), seed(&world, SYNC, "", &["sync"]));
    world.github().set_label(refused, MAINTAINER, "sync", false);
    world.settle();
    let page = world.run(backlog(&world.ctx(), &world.repo(), 1, None)).unwrap();
    let lacking = page.issues.iter().filter(|issue| !issue.labels.is_empty());
    assert_eq!(lacking.map(|issue| issue.number).collect::<Vec<_>>(), [bare]);
    assert_eq!((page.issues.len(), page.next_page), (100, Some(2)));
}

#[test]
fn an_open_issue_that_was_bare_when_the_labels_were_learned_gets_its_label() {
    let world = world_with_history();
    let bare = [(); 25].map(|()| seed(&world, &format!("{AUDIO} in a call"), "", &[]));
    seed(&world, SYNC, "", &["sync"]);
    learn(&world);
    let page = world.run(backlog(&world.ctx(), &world.repo(), 1, None)).unwrap();
    let lacking = page.issues.iter().filter(|it| it.labels.iter().any(|it| it.name == "audio"));
    assert_eq!(lacking.rev().map(|issue| issue.number).collect::<Vec<_>>(), bare);
}

#[test]
fn a_filter_by_severity_looks_past_the_first_page() {
    let world = world_with_history();
    world.github().issue(3).body = "The update deleted all my data. This is data loss.".into();
    let worst = world.run(backlog(&world.ctx(), &world.repo(), 1, Some(Severity::High))).unwrap();
    assert_eq!(worst.issues.iter().map(|issue| issue.number).collect::<Vec<_>>(), [3]);
    assert_eq!(worst.next_page, None);
}

#[test]
fn a_ticked_label_is_written_once_and_is_the_maintainers() {
    let world = world_with_history();
    world.set("GITHUB_WRITE_INTERVAL_MS", "1000");
    learn(&world);
    let [first, second] = [(); 2].map(|()| seed(&world, AUDIO, "", &[]));
    let boxes = format!("label={first}+audio&label={second}+audio&label={second}+type:+feature");
    for _ in 0..2 {
        assert_eq!(tick(&world, &boxes).0, 303);
        world.settle();
    }
    assert_eq!((world.github().issue(second).labels.len(), writes(&world)), (2, 2));
    assert_eq!(entry(&learn(&world), "audio")["examples"], 42);
}

#[test]
fn a_form_is_refused_whole_with_its_cause() {
    for (yaml, dry_run, boxes, status, cause) in [
        ("mode: shadow", "", "label=2+audio", 403, "shadow"),
        ("mode: off", "", "label=2+audio", 403, "off"),
        ("", "true", "label=2+audio", 403, "DRY_RUN"),
        ("mode: labels-only", "", "label=2+audio&duplicate=2+1", 403, "labels-only"),
        ("", "", "label=1+audio&label=2+video", 400, "no label <code>video"),
        ("", "", "label=2+audio&duplicate=2+2", 400, "<code>duplicate</code> is not valid"),
        ("", "", "fixed=two+1", 400, "<code>fixed</code> is not valid"),
        ("", "", "", 400, "Nothing is ticked"),
    ] {
        let world = world_with_two_issues();
        configure(&world, yaml);
        world.set("DRY_RUN", dry_run);
        let (answered, page) = tick(&world, boxes);
        world.settle();
        assert_eq!((answered, page.contains(cause), writes(&world)), (status, true, 0), "{cause}");
    }
}

#[test]
fn shadow_mode_also_stops_what_is_already_queued() {
    let world = world_with_two_issues();
    assert_eq!(tick(&world, "label=2+audio").0, 303);
    configure(&world, "mode: shadow");
    world.settle();
    let page = world.get(&format!("/dashboard/backlog?repo={REPO}&queued=2")).body;
    assert!(String::from_utf8(page).unwrap().contains("1 issue are held up"));
    assert_eq!(writes(&world), 0);
}
