//! Which labels and kinds are suggested, and which are not.

use concierge::learning::service::advise;
use concierge::repository::service::load;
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
        ("labels: { categories: false }", &[]),
    ] {
        configure(&world, yaml);
        assert_eq!(suggested(&world, SYNC), expected, "{yaml}");
    }
}

#[test]
fn a_label_that_is_often_wrong_needs_a_lower_wanted_precision() {
    let world = world_with_history();
    // The same report is about the licence two times in three, and otherwise about the website.
    let title = "The footer names a wrong copyright year";
    for label in ["licence", "licence", "website"].repeat(12) {
        seed(&world, title, "", &[label]);
    }
    learn(&world);
    assert!(suggested(&world, title).is_empty());
    configure(&world, "learning: { precision: 0.5 }");
    assert_eq!(suggested(&world, title), ["licence"]);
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
fn a_model_may_choose_among_the_allowed_subjects_in_use_the_likeliest_first() {
    let world = world_with_history();
    for (number, label) in [(1, "retired"), (2, "retired"), (119, "once")] {
        world.github().set_label(number, "maintainer", label, true);
    }
    learn(&world);
    configure(&world, "learning: { deny: [printing] }");
    let profile = world.run(load(&world.ctx(), &world.repo())).unwrap();
    let advice = world.run(advise(&world.ctx(), &world.thread(999), SYNC, "", &profile)).unwrap();
    assert_eq!(advice.candidates, ["sync", "audio"]);
}

#[test]
fn a_label_that_is_mostly_right_but_misses_the_wanted_precision_is_offered_as_unproven() {
    let (world, title) = (world_with_history(), "The footer names a wrong copyright year");
    let mut labels = ["licence", "licence", "licence", "website"].repeat(15);
    fastrand::Rng::with_seed(1).shuffle(&mut labels);
    for label in labels {
        seed(&world, title, "", &[label]);
    }
    configure(&world, "learning: { precision: 0.99 }");
    learn(&world);
    let answer = suggestions(&world, seed(&world, title, "", &[]));
    assert_eq!(json!([answer["labels"], answer["unproven"][0]["name"]]), json!([[], "licence"]));
}

#[test]
fn labels_hold_where_most_issues_were_closed_without_any() {
    let world = World::new();
    seed_history(&world, 420);
    for number in (1..=420).filter(|number| number % 4 != 0) {
        let mut github = world.github();
        let issue = github.issue(number);
        (issue.labels, issue.closed) = (Default::default(), true);
    }
    learn(&world);
    assert_eq!(suggested(&world, AUDIO), ["audio"]);
}

#[test]
fn a_label_is_not_proven_by_ignoring_the_issues_that_no_label_fits() {
    let world = world_with_history();
    // Every other subject is always labelled, so these five in six were not merely overlooked.
    let title = "The cable to the dock is loose";
    let mut labels = [&["cables"][..], &[], &[], &[], &[], &[]].repeat(20);
    fastrand::Rng::with_seed(1).shuffle(&mut labels);
    for labels in labels {
        let number = seed(&world, title, "", labels);
        world.github().issue(number).closed = true;
    }
    learn(&world);
    assert!(suggested(&world, title).is_empty());
}
