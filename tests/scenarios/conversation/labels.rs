//! Labels: which ones, under which names, and for how long.

use concierge::time::DAY;

use super::*;

#[test]
fn the_repositorys_own_spelling_is_used() {
    let request =
        ("Feature request: PDF export", "Please add PDF export, so that I can mail reports.");
    let question = ("How do I export a project?", "I would like to know how to export a project.");
    for (existing, issue, expected) in [
        (&["needs info", "bug", "type: bug"][..], THIN, &["needs info", "type: bug"][..]),
        (
            &["status: needs more info", "regression", "C-bug"],
            THIN,
            &["C-bug", "status: needs more info"],
        ),
        (&["Type: Feature Request", "feature: search"], request, &["Type: Feature Request"]),
        (&["type:support"], question, &["type:support"]),
        (&["*question"], question, &["*question"]),
    ] {
        let talk = Talk::open_in(world_with_labels(existing), issue);
        talk.replies(usize::from(issue == THIN));
        assert_eq!(talk.labels(), expected);
    }
}

#[test]
fn an_issue_that_has_a_kind_gets_no_second_label_for_it() {
    let talk = Talk::unsettled(world_with_labels(&["bug", "type: bug"]), COMPLETE);
    talk.set_label("bug", true);
    assert_eq!(talk.labels(), ["bug"]);
}

#[test]
fn a_forms_answer_gives_its_label_and_that_its_assignee() {
    let world = world_with("assignees:\n  'area: gpu': kim\n  critical: al");
    world.github().labels.extend(["area: gpu".into(), "area: cpu".into()]);
    let talk = Talk::open_in(world, (COMPLETE.0, &format!("### Area\n\nGPU\n\n{}", COMPLETE.1)));
    assert_eq!(talk.labels(), ["area: gpu"]);
    talk.say("reporter", "Version: 2.4.2");
    assert_eq!(talk.sent("/assignees"), [serde_json::json!({ "assignees": ["kim"] })]);
}

#[test]
fn a_maintainers_needs_info_comes_off_when_the_author_answers_and_not_before() {
    for talk in [Talk::open(COMPLETE), Talk::unannounced(World::new(), COMPLETE)] {
        talk.write("reporter", "It started last week.");
        talk.write("maintainer", "Does it happen with TSV?");
        talk.set_label("needs-info", true);
        talk.is_ignored("stranger", "It happens with TSV for me.");
        talk.is_ignored("reporter", "Thanks, I'll check tomorrow!");
        assert_eq!(talk.labels(), ["needs-info"]);
        talk.is_ignored("reporter", "No, it only happens with CSV.");
        assert!(talk.labels().is_empty());

        talk.set_label("needs-info", true);
        talk.edit(&COMPLETE.1.replace("empty", "Empty"));
        assert_eq!(talk.labels(), ["needs-info"]);
        talk.edit(&format!("{}\n\nTSV is not affected.", COMPLETE.1));
        assert!(talk.labels().is_empty());

        talk.set_label("needs-info", true);
        talk.set_closed(true);
        assert!(talk.labels().is_empty());
    }
}

#[test]
fn after_its_records_expire_an_issue_keeps_nothing_and_we_still_know_our_label() {
    let talk = Talk::open_in(world_with_labels(&["bug", "enhancement"]), COMPLETE);
    talk.world.advance(DAY * 45);
    let object = concierge::runtime::Address::thread(&talk.world.thread(talk.number));
    assert!(talk.world.sql(&object, "SELECT name FROM sqlite_schema").is_empty());
    talk.set_label("enhancement", true);
    assert_eq!(talk.labels(), ["enhancement"]);
}
