//! The modes, skips, dry runs, and a broken configuration.

use super::*;

#[test]
fn shadow_and_dry_run_write_nothing_and_record_what_they_would_say() {
    let dry = World::new();
    dry.set("DRY_RUN", "true");
    for world in [dry, world_with("mode: shadow")] {
        let talk = Talk::open_in(world, THIN);
        has(&talk.last_run()["comment"], &["Loop 1 of 3"]);
        talk.say("reporter", EVASIONS[0]);
        has(&talk.last_run()["comment"], &["Loop 2 of 3"]);
        assert_eq!((talk.writes(), &talk.last_run()["comment_id"]), (0, &Value::Null));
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
        assert_eq!(talk.writes(), 0);
    }
}

#[test]
fn a_broken_configuration_means_shadow_and_the_record_names_its_line() {
    let talk = Talk::configured("mode: comment\nlimts: {}", THIN);
    assert_eq!((talk.writes(), &talk.last_run()["mode"]), (0, &"shadow".into()));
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
fn whoever_pushes_a_broken_configuration_is_told_and_off_holds() {
    let talk = Talk::configured("mode: comment", THIN);
    let push = |yaml: &str, commit: &str| {
        let commits = serde_json::json!([{ "modified": [CONFIG] }]);
        let push =
            serde_json::json!({ "ref": "refs/heads/main", "after": commit, "commits": commits });
        talk.world.github().files.insert(CONFIG.into(), yaml.into());
        talk.world.github().announce("push", "", "maintainer", push);
        talk.world.settle();
        talk.sent(&format!("/commits/{commit}/comments"))
    };
    assert!(push("Mode: Comment", "a1").is_empty());
    let [report] = &push("mode: off\nlimts: {}", "b2")[..] else { panic!("expected one comment") };
    has(report, &["@maintainer", "line 2", "limts"]);
    talk.reply();
    talk.is_ignored("reporter", ANSWERS);
    has(&talk.last_run()["reason"], &["is off"]);
}
