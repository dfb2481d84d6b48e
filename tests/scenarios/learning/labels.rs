//! Which labels and kinds are suggested, and which are not.

use concierge::learning::service::backlog;
use concierge::repository::taxonomy::Severity;
use serde_json::json;

use super::history::{AUDIO, SYNC, seed, seed_history, world_with_history};
use super::{configure, entry, learn, suggested, suggestions};
use crate::world::World;

#[test]
fn a_proven_label_is_suggested_with_older_issues_as_its_reasons() {
    let world = world_with_history();
    let audio = entry(&learn(&world), "audio");
    assert_eq!((&audio["examples"], &audio["applied"]), (&json!(40), &json!(true)));
    assert!(audio["precision"].as_f64() > Some(0.9) && audio["coverage"].as_f64() > Some(0.9));

    assert_eq!(suggested(&world, AUDIO), ["audio"]);
    assert!(suggested(&world, "The licence names a wrong year").is_empty());
    let because = suggestions(&world, 31)["labels"][0]["because"].take();
    let because: Vec<u32> = serde_json::from_value(because).unwrap();
    assert!(!because.is_empty() && because.iter().all(|it| *it < 31 && it % 3 == 1), "{because:?}");
}

#[test]
fn a_small_repository_gets_no_labels_and_the_rules_kind() {
    let world = World::new();
    seed_history(&world, 30);
    let report = learn(&world);
    assert_eq!(entry(&report, "audio")["applied"], false);
    let answer = suggestions(&world, seed(&world, "Wishlist speaker volume fails", "", &[]));
    assert_eq!((&answer["kind"], &answer["labels"]), (&json!("bug"), &json!([])));
}

#[test]
fn a_label_that_the_text_does_not_predict_is_not_applied() {
    let world = world_with_history();
    let mut random = fastrand::Rng::with_seed(2);
    for number in (1..=120).filter(|_| random.u8(..3) == 0) {
        world.github().set_label(number, "maintainer", "blue team", true);
    }
    world.github().take_deliveries();
    assert_eq!(entry(&learn(&world), "blue team")["applied"], false);
}

#[test]
fn the_configuration_allows_denies_and_turns_labels_off() {
    let world = world_with_history();
    assert_eq!(entry(&learn(&world), "priority: high")["role"], "process");
    for (yaml, expected) in [
        ("", &["sync"][..]),
        ("learning: { allow: ['Priority*'], deny: [sync] }", &["priority: high"]),
        ("learning: { precision: 0.999 }", &[]),
        ("labels: { categories: false }", &[]),
    ] {
        configure(&world, yaml);
        assert_eq!(suggested(&world, SYNC), expected, "{yaml}");
    }
}

#[test]
fn the_maintainers_kind_beats_the_rules_except_where_they_have_no_name_for_it() {
    let world = world_with_history();
    assert_eq!(learn(&world)["kind"]["used"], true);
    let wish = suggestions(&world, seed(&world, "Wishlist paper tray fails", "", &[]));
    assert_eq!((&wish["kind"], &wish["kind_label"]), (&json!("feature"), &json!("type: feature")));
    let question = suggestions(&world, seed(&world, "How do I choose the paper tray?", "", &[]));
    assert_eq!(question["kind"], "question");
}

#[test]
fn the_backlog_suggests_only_what_an_issue_lacks() {
    let world = world_with_history();
    learn(&world);
    let bare = seed(&world, AUDIO, "", &[]);
    let page = world.run(backlog(&world.ctx(), &world.repo(), 1, None)).unwrap();
    let lacking = page.issues.iter().filter(|issue| !issue.labels.is_empty());
    assert_eq!(lacking.map(|issue| issue.number).collect::<Vec<_>>(), [bare]);
    assert!(page.next_page == Some(2) && page.issues.len() == 100);

    let worst = world.run(backlog(&world.ctx(), &world.repo(), 1, Some(Severity::Critical)));
    assert!(worst.is_ok_and(|page| page.issues.is_empty() && page.next_page.is_none()));
}
