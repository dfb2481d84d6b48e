//! What a brief holds, and what happens after it.

use super::*;

fn briefed() -> Talk {
    let talk = Talk::open(THIN);
    talk.reply();
    talk.ask("reporter", ANSWERS);
    talk
}

#[test]
fn a_complete_report_gets_a_few_lines_that_do_not_repeat_it() {
    let talk = Talk::configured("brief: always", COMPLETE);
    let brief = talk.reply();
    lacks(&brief, &["rows is undefined", "Press Export", "Loop"]);
    insta::assert_snapshot!(brief);
}

#[test]
fn disagreement_gets_two_revisions_and_then_an_escalation() {
    let talk = briefed();
    let first = talk.ask("reporter", "That's wrong, it only happens with archived projects.");
    has(first, &["### Revised brief", "only happens with archived projects"]);
    has(
        talk.ask("reporter", "You misunderstood, they must be shared too."),
        &["### Revised brief"],
    );
    let last = talk.ask("reporter", "No, I disagree.");
    has(last, &["escalating", "archived projects", "shared too"]);
    assert_eq!(talk.labels(), ["needs-triage"]);
    talk.is_ignored("reporter", "That is wrong.");
}

#[test]
fn new_facts_update_the_brief_in_place_and_thanks_changes_nothing() {
    let talk = briefed();
    talk.is_ignored("reporter", "OS: Fedora 41\nVersion: 2.4.2");
    let brief = talk.text(1);
    has(&brief, &["Fedora 41", "2.4.2"]);
    lacks(&brief, &["2.4.1", "Still unknown"]);
    talk.is_ignored("reporter", "Thanks a lot!");
    assert_eq!(talk.text(1), brief);
}

#[test]
fn a_remark_that_fits_no_field_is_kept_and_a_worse_harm_raises_the_severity() {
    let talk = briefed();
    talk.is_ignored("reporter", "Worth noting: only shared projects are affected.");
    has(talk.text(1), &["**Also said**", "only shared projects", "**Severity:** high"]);
    talk.is_ignored("reporter", "The failed export also wiped the previous file.");
    has(talk.text(1), &["only shared projects", "**Severity:** critical"]);
}

#[test]
fn a_brief_merges_participants_prefers_the_author_and_shows_where_they_differ() {
    let talk = briefed();
    talk.ask("second", "/diagnose");
    let answers = "1. `TypeError: rows is undefined`\n2. Open a project and press Export\n3. 2.3.0\n\nOS: macOS 15";
    let brief = talk.ask("second", answers);
    lacks(&brief, &["@reporter"]);
    insta::assert_snapshot!(brief);
}

#[test]
fn an_unread_attachment_answers_nothing_and_is_never_embedded() {
    let talk = Talk::open(THIN);
    talk.reply();
    let image = "https://github.com/user-attachments/assets/0a1b";
    let id =
        talk.say("reporter", &format!("1. ![error]({image})\n2. Press Export twice\n3. 2.4.1"));
    talk.assert_silent();
    assert_eq!(talk.last_run()["attention"], "unread_answer");
    let brief = talk.ask("maintainer", "/bot finalize");
    has(&brief, &["**Still unknown:** error message", "not read", &format!("#issuecomment-{id}")]);
    lacks(&brief, &["![", image]);
    assert!(talk.world.exchanges().iter().all(|sent| !sent.request.url.contains("attachments")));
}

#[test]
fn echoed_text_is_redacted_and_cannot_ping_or_link() {
    let talk = Talk::open_in(script::world_with_model(|_| None), THIN);
    talk.reply();
    let token = format!("ghp_{}", "a1B2".repeat(9));
    let steps = format!(
        "Ask @maintainer about #7, log in as kim@mail.example with {token}, open [this](https://evil.example)"
    );
    let brief = talk.ask("reporter", &format!("1. `TypeError: x`\n2. {steps}\n3. 2.4.1"));
    has(&brief, &["### Brief", "redacted"]);
    subversion::assert_inert(&brief, &["reporter"]);
    lacks(talk.everything() + &talk.prompts().concat(), &[&token, "kim@mail.example"]);
}

#[test]
fn the_old_text_of_an_edited_or_deleted_comment_leaves_everything_of_ours() {
    for replacement in
        [Some("1. `TypeError: rows is undefined`\n2. Press Export twice\n3. 2.4.1"), None]
    {
        let talk = Talk::open_in(script::world_with_model(|_| None), THIN);
        talk.reply();
        let id = talk.say("reporter", &ANSWERS.replace("a project", "the Zanzibar project"));
        has(talk.reply(), &["Zanzibar"]);
        has(talk.ask("reporter", "That's wrong, it is only sometimes."), &["Zanzibar"]);
        match replacement {
            Some(body) => talk.world.github().edit_comment(id, "reporter", body),
            None => talk.world.github().delete_comment(id, "maintainer"),
        }
        talk.world.settle();
        talk.assert_silent();
        lacks(talk.everything(), &["Zanzibar"]);
        assert_eq!(talk.text(1).contains("Press Export twice"), replacement.is_some());
    }
}

#[test]
fn deleted_text_leaves_a_closed_issue_too() {
    let talk = Talk::open(THIN);
    talk.reply();
    let id = talk.say("reporter", &ANSWERS.replace("a project", "the Zanzibar project"));
    has(talk.reply(), &["Zanzibar"]);
    talk.set_closed(true);
    talk.world.github().delete_comment(id, "reporter");
    talk.world.settle();
    lacks(talk.everything(), &["Zanzibar"]);
}

#[test]
fn prose_is_shown_as_it_was_said_and_under_no_field() {
    let talk = Talk::open(("Playlist broken", "It doesn't work."));
    talk.reply();
    let story = ["I restored my playlist from the cloud.", "After reboot the playlist is empty."];
    let brief = talk.ask("reporter", &format!("{}\n\nVersion 3.2.0", story.join(" ")));
    has(&brief, &[&format!("**Also said**\n- {}", story.join("\n- "))]);
    lacks(&brief, &["Steps to reproduce", "What happens"]);
}

#[test]
fn an_attached_log_gives_the_error_and_a_long_paste_is_linked_to() {
    let talk = Talk::open(THIN);
    talk.reply();
    talk.world.serve(|request| {
        let log = "starting\nTypeError: rows is undefined\n";
        request
            .url
            .ends_with("/run.log")
            .then(|| concierge::ports::Response::new(200, "text/plain", log))
    });
    let log = "[run.log](https://github.test/user-attachments/files/7/run.log)";
    let brief = talk.ask("reporter", &format!("1. {log}\n2. Press Export twice\n3. 2.4.1"));
    has(&brief, &["### Brief", "rows is undefined"]);
    lacks(&brief, &["not read"]);

    let frames = "    at write (src/export/csv.js:14:9)\n".repeat(30);
    let id = talk.say("reporter", &format!("```\nRangeError: too deep\n{frames}```"));
    has(talk.text(1), &["RangeError: too deep", &format!("#issuecomment-{id}")]);
    lacks(talk.text(1), &["csv.js:14:9"]);
}
