//! Mentions, labels, and making way for a maintainer.

use concierge::time::DAY;

use super::*;

#[test]
fn an_escalation_mentions_the_configured_people_once_and_adds_the_label() {
    let talk = Talk::configured("escalate_to: [maintainer, acme/support]", THIN);
    insta::assert_snapshot!(talk.exhaust());
    assert_eq!(talk.labels(), ["needs-triage"]);
    talk.ask("maintainer", "/bot loop-again");
    lacks(talk.ask("reporter", EVASIONS[3]), &["@maintainer"]);
}

#[test]
fn without_configured_people_it_mentions_three_code_owners_or_nobody() {
    let world = World::new();
    let owners = "* @everyone\n/src/export/ @one @two @acme/three @four";
    world.github().files.insert("CODEOWNERS".into(), owners.into());
    world.github().files.insert("src/export/csv.js".into(), "line\n".repeat(20));
    let trace =
        "```\nTypeError: rows is undefined\n    at write (/app/src/export/csv.js:14:9)\n```";
    let escalation = Talk::open_in(world, (THIN.0, trace)).exhaust();
    has(&escalation, &["@one @two @acme/three,", "src/export/csv.js#L14"]);
    lacks(&escalation, &["@four", "@everyone"]);

    assert_eq!(Talk::open(THIN).exhaust().matches('@').count(), 1);
}

#[test]
fn needs_info_becomes_needs_triage_after_fourteen_silent_days() {
    let talk = Talk::open(THIN);
    talk.reply();
    talk.world.advance(DAY * 10);
    talk.ask("reporter", EVASIONS[0]);
    talk.world.advance(DAY * 13);
    assert_eq!(talk.labels(), ["needs-info"]);
    talk.world.advance(DAY * 2);
    assert_eq!(talk.labels(), ["needs-triage"]);
    talk.assert_silent();
    has(talk.ask("reporter", COMPLETE.1), &["### Brief"]);
}

#[test]
fn the_category_label_is_one_that_the_repository_has() {
    let world = World::new();
    world.github().labels.extend(["Bug".into(), "documentation".into()]);
    let talk = Talk::asked_in(world, THIN);
    assert_eq!(talk.labels(), ["Bug", "needs-info"]);
    talk.ask("reporter", "This is more of a documentation issue than a crash.");
    assert!(
        talk.labels().contains(&"documentation".into()) && !talk.labels().contains(&"Bug".into())
    );
}

#[test]
fn a_label_that_a_person_removed_stays_off() {
    let world = World::new();
    world.github().labels.insert("bug".into());
    let talk = Talk::asked_in(world, THIN);
    talk.set_label("bug", false);
    talk.set_label("needs-info", false);
    for evasion in &EVASIONS[..2] {
        talk.world.wipe();
        talk.ask("reporter", evasion);
        assert!(talk.labels().is_empty());
    }
}

#[test]
fn needs_info_comes_off_with_the_answer_whoever_put_it_on() {
    let talk = Talk::asked_in(World::new(), THIN);
    talk.set_label("needs-info", false);
    talk.set_label("needs-info", true);
    talk.ask("reporter", EVASIONS[0]);
    assert_eq!(talk.labels(), ["needs-info"]);
    talk.ask("reporter", COMPLETE.1);
    assert!(talk.labels().is_empty());
}

#[test]
fn once_a_maintainer_joins_we_stop_asking_unless_told_otherwise() {
    let talk = Talk::open(THIN);
    talk.reply();
    talk.is_ignored("maintainer", "Does it happen with a new project?");
    talk.is_ignored("reporter", EVASIONS[0]);
    has(&talk.last_run()["reason"], &["maintainer has joined"]);
    assert!(talk.labels().is_empty());
    has(talk.ask("maintainer", "/bot loop-again"), &["Loop 2 of 3"]);
    has(talk.ask("reporter", EVASIONS[1]), &["Loop 3 of 3"]);

    let talk = Talk::configured("keep_asking_after_maintainer: true", THIN);
    talk.reply();
    talk.say("maintainer", "Does it happen with a new project?");
    has(talk.ask("reporter", EVASIONS[0]), &["Loop 2 of 3"]);
}
