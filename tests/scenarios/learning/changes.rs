//! Learning goes on from what maintainers do, and never from what we or other bots do.

use concierge::learning::service::{insights, note_ours};
use concierge::ports::Response;
use concierge::time::DAY;
use serde_json::json;

use super::history::{AUDIO, seed, seed_history, world_with_history};
use super::{MAINTAINER, entry, learn, report, suggested, suggestions};
use crate::world::{REPO, World};

/// As triage does it.
fn apply_our_label(world: &World, number: u32, label: &str) {
    let (ctx, thread, labels) = (world.ctx(), world.thread(number), [label.to_owned()]);
    world.run(note_ours(&ctx, &thread, &labels, None)).unwrap();
    world.run(ctx.github(&thread.repo).unwrap().add_labels(&thread, &labels)).unwrap();
    world.settle();
}

fn set_label(world: &World, number: u32, sender: &str, label: &str, is_on: bool) {
    world.github().set_label(number, sender, label, is_on);
    world.settle();
}

fn audio_examples(world: &World) -> u64 {
    entry(&learn(world), "audio")["examples"].as_u64().unwrap()
}

#[test]
fn only_a_maintainers_label_becomes_an_example() {
    for world in [World::new(), World::with_personal_token(MAINTAINER)] {
        seed_history(&world, 90);
        learn(&world);
        let [ours, bots, theirs] = [(); 3].map(|()| seed(&world, AUDIO, "", &[]));
        apply_our_label(&world, ours, "audio");
        set_label(&world, bots, "labeller[bot]", "audio", true);
        assert_eq!(audio_examples(&world), 30);
        set_label(&world, theirs, MAINTAINER, "audio", true);
        assert_eq!(audio_examples(&world), 31);

        // A later list shows all three labels, and not who set them.
        world.advance(DAY);
        world.get("/repos/acme/widgets/issues/1/similar");
        world.settle_within(DAY * 8);
        assert_eq!(audio_examples(&world), 31);
    }
}

#[test]
fn taking_our_label_off_teaches_and_shows_in_the_insights() {
    let world = world_with_history();
    learn(&world);
    let title = "Muted speaker volume";
    assert_eq!(suggested(&world, title), ["audio"]);
    apply_our_label(&world, seed(&world, AUDIO, "", &[]), "audio");
    for _ in 0..2 {
        let number = seed(&world, title, "", &[]);
        apply_our_label(&world, number, "audio");
        set_label(&world, number, MAINTAINER, "audio", false);
    }
    assert!(suggested(&world, title).is_empty());
    assert_eq!(suggested(&world, "Microphone and headphones"), ["audio"]);

    let insights = json!(world.run(insights(&world.ctx(), &world.repo())).unwrap());
    assert_eq!(insights["kept"], json!([{ "name": "audio", "applied": 3, "kept": 1 }]));
    assert_eq!(insights["most_reported"][0], json!({ "name": "audio", "recent": 41, "before": 0 }));
}

#[test]
fn a_repository_that_grows_gets_labels_without_another_fill() {
    let world = World::new();
    seed_history(&world, 78);
    learn(&world);
    assert!(suggested(&world, AUDIO).is_empty());
    for _ in 0..2 {
        set_label(&world, seed(&world, AUDIO, "", &[]), MAINTAINER, "audio", true);
    }
    assert_eq!(suggested(&world, AUDIO), ["audio"]);
}

#[test]
fn a_label_whose_webhook_was_lost_is_learned_by_the_next_pass_without_a_training() {
    let world = world_with_history();
    learn(&world);
    seed(&world, AUDIO, "", &["audio"]);
    world.post(&format!("/repos/{REPO}/refresh"), "");
    world.settle();
    let report = learn(&world);
    assert_eq!(json!([report["issues"], entry(&report, "audio")["examples"]]), json!([120, 41]));
}

#[test]
fn a_renamed_label_keeps_what_was_learned() {
    let world = world_with_history();
    learn(&world);
    world.github().labels.remove("audio");
    world.github().labels.insert("sound".into());
    let payload =
        json!({ "label": { "name": "sound" }, "changes": { "name": { "from": "audio" } } });
    world.github().announce("label", "edited", MAINTAINER, payload);
    world.settle();
    assert_eq!(suggested(&world, AUDIO), ["sound"]);
}

#[test]
fn a_deleted_issue_is_no_reason_any_more() {
    let world = world_with_history();
    learn(&world);
    let number = seed(&world, AUDIO, "", &[]);
    let best = || suggestions(&world, number)["labels"][0]["because"][0].as_u64().unwrap() as u32;
    let deleted = best();
    world.github().change_issue(deleted, MAINTAINER, "deleted", |issue| issue.deleted = true);
    world.settle();
    assert_ne!(best(), deleted);
}

#[test]
fn our_own_label_costs_no_reading_of_the_issue() {
    let world = World::new();
    let number = seed(&world, AUDIO, "", &[]);
    learn(&world);
    let before = world.exchanges().len();
    apply_our_label(&world, number, "audio");
    assert_eq!(world.exchanges().len(), before + 1);
}

#[test]
fn a_fill_that_was_refused_is_ordered_again_the_next_day() {
    let world = World::new();
    seed_history(&world, 3);
    let mut refusal = Response::json(422, &json!({ "message": "No" })).ok();
    world.serve(move |request| refusal.take_if(|_| request.path().ends_with("/issues")));
    report(&world);
    world.settle();
    assert_eq!(report(&world)["ready"], false);
    world.advance(DAY);
    assert_eq!(learn(&world)["issues"], 3);
}
