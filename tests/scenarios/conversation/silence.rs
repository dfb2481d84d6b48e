//! A new issue gets a comment only if the comment holds something that the issue does not.

use super::*;

const CRITICAL: (&str, &str) = (
    "Saving destroys my file",
    "### Steps to reproduce\n\n1. Open a sheet\n2. Press Save\n\n### What happens\n\n\
     The file is truncated to 0 bytes, and all my data is lost.\n\n### Version\n\n2.4.1",
);

fn token() -> String {
    format!("ghp_{}", "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8")
}

#[test]
fn a_complete_report_gets_its_label_and_its_brief_stays_in_the_record() {
    let talk = Talk::open_in(world_with_labels(&["bug"]), COMPLETE);
    talk.assert_silent();
    assert_eq!(talk.labels(), ["bug"]);
    let run = talk.last_run();
    assert_eq!((&run["comment"], &run["stage"]), (&Value::Null, &"Briefed".into()));
    has(&run["brief"], &["Press Export", "2.4.1"]);

    talk.is_ignored("reporter", "Version: 2.4.2");
    talk.is_ignored("reporter", "That's wrong, it only happens with archived projects.");
    has(&talk.last_run()["brief"], &["2.4.2"]);
    has(talk.ask("maintainer", "/bot finalize"), &["### Brief", "2.4.2"]);
}

#[test]
fn a_silent_issue_is_read_again_when_it_is_edited() {
    let talk = Talk::open_in(world_with_labels(&["bug", "enhancement"]), COMPLETE);
    let retitle = |issue: &mut Issue| issue.title = "Feature request: export to PDF".into();
    talk.world.github().change_issue(talk.number, "reporter", "edited", retitle);
    talk.edit("It would be nice to export a project as PDF, so that I can send it to clients.");
    talk.assert_silent();
    assert_eq!(talk.labels(), ["enhancement"]);
}

#[test]
fn maintainers_chores_and_spam_get_no_questions() {
    for who in ["maintainer", "triager"] {
        let talk = Talk::opened_by(world_with_labels(&["bug"]), who, THIN);
        talk.is_ignored(who, EVASIONS[0]);
        assert_eq!(talk.labels(), ["bug"]);
        assert_eq!(talk.last_run()["is_by_maintainer"], true);
        has(talk.ask(who, "/diagnose"), &["Loop 1 of 3"]);
    }
    for issue in [
        ("Release 2.5 checklist", "- [ ] Bump the version\n- [ ] Write the notes\n- [ ] Tag"),
        (
            "Best online casino bonus",
            "Play slots and win big at https://casino.example today! Free spins, jackpot.",
        ),
    ] {
        let talk = Talk::open_in(world_with_labels(&["bug", "enhancement"]), issue);
        talk.assert_silent();
        assert!(talk.labels().is_empty(), "{issue:?}");
    }
}

#[test]
fn a_critical_report_calls_someone_once_and_a_vague_one_never() {
    let talk = Talk::configured("escalate_to: [acme/core]", CRITICAL);
    assert_eq!(talk.reply(), "@acme/core, could you take a look? It reports critical harm.");
    talk.is_ignored("reporter", "It also wiped a second file, and that data is lost too.");

    let talk = Talk::configured("escalate_to: [acme/core]", ("Broken", "It doesn't work."));
    lacks(talk.exhaust() + &talk.text(0), &["@acme/core"]);
    assert_eq!(talk.labels(), ["needs-triage"]);

    Talk::open(CRITICAL).assert_silent();
}

#[test]
fn a_security_report_calls_the_owners_of_the_repository_in_its_notice() {
    let world = World::new();
    world.github().files.insert("CODEOWNERS".into(), "* @acme/core\n/docs/ @writer".into());
    let notice = Talk::open_in(world, VULNERABILITY).reply();
    has(&notice, &["privately", "@acme/core"]);
    lacks(&notice, &["@writer"]);
}

#[test]
fn a_pasted_credential_gets_one_notice_whoever_pastes_it() {
    let talk = Talk::open((COMPLETE.0, &format!("{}\n\nMy token is {}", COMPLETE.1, token())));
    has(talk.reply(), &["@reporter", "revoke"]);
    talk.is_ignored("reporter", &format!("Also with GITHUB_TOKEN={}", token()));
    has(talk.ask("stranger", &format!("Same with {}", token())), &["@stranger", "revoke"]);
    lacks(talk.everything(), &[&token()]);

    let talk = Talk::open((THIN.0, &format!("{} My token is {}", THIN.1, token())));
    has(talk.reply(), &["Loop 1 of 3", "revoke"]);
}

#[test]
fn an_issue_that_we_filed_from_a_chat_is_labelled_and_not_questioned() {
    let body = format!("{}\n\n{}abc -->", THIN.1, marker::FILED);
    let talk = Talk::opened_by(world_with_labels(&["bug"]), crate::world::BOT, (THIN.0, &body));
    talk.assert_silent();
    assert_eq!((talk.labels(), &talk.last_run()["stage"]), (vec!["bug".into()], &"Filed".into()));

    has(Talk::open((THIN.0, &body)).reply(), &["Loop 1 of 3"]);
}

#[test]
fn the_first_questions_open_with_the_repositorys_greeting_and_carry_its_hints() {
    let yaml =
        "greeting: Welcome to **Widgets**!\nfields:\n  version:\n    hint: Run `widgets -V`.";
    let talk = Talk::configured(yaml, THIN);
    has(talk.reply(), &["@reporter Welcome to **Widgets**!", "Run `widgets -V`."]);
    let how = "I don't know, I'm not a developer. How do I find the version?";
    has(talk.ask("reporter", how), &["Run `widgets -V`."]);
    assert_eq!(talk.conversation("reporter").loop_count, 1);
    has(talk.ask("reporter", ANSWERS), &["### Brief", "2.4.1"]);
}
