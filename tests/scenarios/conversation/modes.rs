//! The modes, skips, dry runs, previews, and a broken configuration.

use concierge::ports::Method;
use concierge::triage::service::{post_draft, preview_issue};

use super::*;

fn writes(talk: &Talk) -> usize {
    let sent = talk.world.exchanges().into_iter().map(|exchange| exchange.request);
    sent.filter(|it| it.method != Method::Get && it.url.contains("/issues")).count()
}

#[test]
fn shadow_and_dry_run_write_nothing_and_record_what_they_would_say() {
    let dry = World::new();
    dry.set("DRY_RUN", "true");
    for world in [dry, world_with("mode: shadow")] {
        let talk = Talk::open_in(world, THIN);
        has(&talk.last_run()["comment"], &["Loop 1 of 3"]);
        talk.say("reporter", EVASIONS[0]);
        has(&talk.last_run()["comment"], &["Loop 2 of 3"]);
        assert_eq!((writes(&talk), &talk.last_run()["comment_id"]), (0, &Value::Null));
    }
}

#[test]
fn labels_only_labels_and_says_nothing() {
    let world = world_with("mode: labels-only");
    world.github().labels.insert("bug".into());
    let talk = Talk::open_in(world, THIN);
    assert_eq!(talk.labels(), ["bug", "needs-info"]);
    talk.edit(COMPLETE.1);
    assert_eq!(talk.labels(), ["bug"]);
    talk.assert_silent();
}

#[test]
fn off_and_skips_are_silent_with_their_reason() {
    for (yaml, reason) in [
        ("mode: off", "is off"),
        ("skip:\n  authors: [Reporter]", "skips this author"),
        ("skip:\n  maintainers: true", "skips maintainers"),
        ("skip:\n  labels: [Internal]", "skips a label"),
    ] {
        let talk = Talk::unsettled(world_with(yaml), THIN);
        talk.world.github().writers.insert("reporter".into());
        talk.world.github().issue(talk.number).labels.insert("internal".into());
        talk.world.settle();
        has(&talk.last_run()["reason"], &[reason]);
        assert_eq!(writes(&talk), 0);
    }
}

#[test]
fn a_broken_configuration_means_shadow_and_the_record_names_its_line() {
    let talk = Talk::configured("mode: comment\nlimts: {}", THIN);
    assert_eq!((writes(&talk), &talk.last_run()["mode"]), (0, &"shadow".into()));
    has(&talk.last_run()["notes"], &["line 2", "limts"]);
}

#[test]
fn a_repository_can_keep_its_text_from_the_model() {
    let world = world_with("model: false");
    script::install(&world, |_| None);
    let talk = Talk::open_in(world, THIN);
    has(talk.reply(), &["Loop 1 of 3"]);
    assert!(talk.prompts().is_empty());
    has(&talk.last_run()["notes"], &["from any model"]);
}

#[test]
fn an_edited_draft_is_posted_once_with_its_marker() {
    let talk = Talk::configured("mode: shadow", THIN);
    let (world, reply) = (&talk.world, talk.last_run()["reply"].as_u64().unwrap());
    let post = || {
        world.run(post_draft(&world.ctx(), &world.thread(talk.number), reply, "Which version?\r\n"))
    };
    post().and_then(|()| post().or(Ok(()))).unwrap();
    world.settle();
    assert_eq!(talk.reply(), "Which version?");
    assert_eq!(talk.conversation("reporter").loop_count, 1);
    assert_eq!(talk.runs()[0]["comment_id"], talk.comments()[0].id.to_string());
    has(post().unwrap_err(), &["posted already"]);
}

#[test]
fn an_existing_issue_can_be_previewed_with_the_repositorys_configuration() {
    let talk = Talk::unannounced(world_with("mode: off\nlimits:\n  questions: 1"), THIN);
    let world = &talk.world;
    let preview = world.run(preview_issue(&world.ctx(), &world.thread(talk.number))).unwrap();
    assert_eq!(questions(&preview.comment).len(), 1);
    assert!(writes(&talk) == 0 && talk.runs().is_empty());
}
