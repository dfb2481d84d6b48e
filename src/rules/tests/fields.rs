use super::*;
use crate::repository::taxonomy::Field::*;
use crate::repository::taxonomy::Standing;

/// Each case is a body and the value that it gives the field; an empty value stands for none.
#[track_caller]
fn check(field: Field, cases: &[(&str, &str)]) {
    let found = |body| {
        read("Bug", body).facts_as(Category::RuntimeError).get(field).map(|it| it.value.clone())
    };
    let wrong: Vec<_> = cases
        .iter()
        .map(|(body, value)| (body, value, found(body).unwrap_or_default()))
        .filter(|it| *it.1 != it.2)
        .collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_label_is_read_in_every_markup() {
    let bodies = [
        "### Version\n\n2.4.1",
        "Version\n---\n2.4.1",
        "**Version**\n2.4.1",
        "**Version:** 2.4.1",
        "- **Version**: 2.4.1",
        "version: 2.4.1",
        "Version:\n2.4.1",
        " - Version => 2.4.1",
        "| Version | 2.4.1 |",
        "## Version: 2.4.1",
        "版本：2.4.1",
        "Version (e.g. 1.0): 2.4.1",
        "Version: <!-- run it with -V --> 2.4.1",
        "```\nversion: 2.4.1\n```",
        "### Version\n\n```shell\n2.4.1\n```",
        "### Logs\n```\nunclosed\n\n### Version\n\n2.4.1",
    ];
    check(Version, &bodies.map(|body| (body, "2.4.1")));
}

#[test]
fn versions_are_found_in_prose_and_amounts_are_not() {
    check(
        Version,
        &[
            ("I'm on v2.4.", "v2.4"),
            ("Using Widget 2.4.1 with Node 20.1.0", "Widget 2.4.1"),
            ("Python 3.12.1, widget==0.9.2", "widget==0.9.2"),
            ("This is version 7 on Ubuntu 24.04", "7"),
            ("After going from 1.2.0 to 1.3.0", "1.3.0"),
            ("It worked in 1.2.0, and fails in 1.3.0", "1.3.0"),
            ("- Library (widget 2.9.1):", "2.9.1"),
            ("All browsers, all systems, Widget: 1.7.0", "Widget: 1.7.0"),
            ("Built from commit 3f2a9bc", "3f2a9bc"),
            ("It happens on the latest release", ""),
            ("v0.19.0.1", "v0.19.0.1"),
            ("- [x] I use the latest version", ""),
            ("**Which versions, and which browser?**\nWidget 1.2.0 in Firefox", "Widget 1.2.0"),
            ("It takes 2.5 seconds and 1.2 GB on 127.0.0.1", ""),
            ("Ubuntu 22.04, Python version 3.11", ""),
            ("### Python version\n3.11\n### Version\n_No response_", ""),
            ("<!-- Version: 1.0.0 -->", ""),
        ],
    );
}

#[test]
fn systems_and_runtimes_are_found() {
    check(
        OperatingSystem,
        &[
            ("It fails on Windows 11.", "Windows 11"),
            ("ubuntu22.04 here", "ubuntu22.04"),
            ("It works fine on Linux but fails on Windows", "Windows"),
            ("ubuntu/chrome", "ubuntu/chrome"),
            ("OS: Haiku", "Haiku"),
            ("Cannot open C:\\data\\a.txt", "Windows (inferred)"),
            ("Two windows open at once", ""),
            ("- OS: [e.g. iOS]\n- Browser [e.g. chrome, safari]", ""),
        ],
    );
    check(
        RuntimeVersion,
        &[
            ("Node 20 and npm 10.2", "Node 20, npm 10.2"),
            ("Python version: 3.12", "Python 3.12"),
            ("Only in Firefox", "Firefox"),
            ("I go to the settings", ""),
            ("- Browser [e.g. chrome, safari]", ""),
        ],
    );
}

#[test]
fn errors_are_found_however_they_are_pasted() {
    check(
        ErrorMessage,
        &[
            (
                "```\nTraceback (most recent call last):\n  File \"a.py\", line 1\nKeyError: 'id'\n```",
                "KeyError: 'id'",
            ),
            ("Error: disk is full", "Error: disk is full"),
            ("It says \"workspace is locked\" and quits.", "workspace is locked"),
            ("I get this error:\n\nworkspace is locked", "workspace is locked"),
            ("### Error message\n\nworkspace is locked", "workspace is locked"),
            ("There is no error message.", "There is no error message."),
            ("```\nerror: no crate `tokio`\n```", "error: no crate `tokio`"),
            ("The error is widget.dll not found", "The error is widget.dll not found"),
            ("I press save. It prints `TypeError: x is null` and quits.", "TypeError: x is null"),
            ("I press save. TypeError: x is null", "TypeError: x is null"),
            ("Getting a 500.", "Getting a 500."),
            ("I get an error.", ""),
        ],
    );
}

#[test]
fn a_command_is_found_in_a_sentence() {
    check(
        BuildCommand,
        &[
            ("npm install fails with `gyp ERR! build error` on my laptop", "npm install"),
            ("It stops when I do yarn run bundle, every time.", "yarn run bundle"),
            ("With `-DSHARED=OFF` it no longer links", "-DSHARED=OFF"),
            ("The python build is slow, so go run it yourself.", ""),
            ("I use npm. install is slow for me here", ""),
        ],
    );
}

#[test]
fn an_error_in_a_code_span_needs_no_introduction() {
    let told = "It also prints `codec 7 is not supported` at the end.";
    check(ErrorMessage, &[(told, "codec 7 is not supported"), ("I call `onError` there.", "")]);
}

#[test]
fn a_labelled_answer_ends_where_other_fields_begin() {
    let steps = "Steps to reproduce:\n1. Add a row\n2. Export\n\n";
    let trace = "```\nTypeError: x is null\n    at toCsv (src/export.js:1:52)\n```";
    check(
        StepsToReproduce,
        &[
            (
                &format!("{steps}I am on version 2.4.1 with Ubuntu 24.04."),
                "1. Add a row\n2. Export",
            ),
            (
                &format!("{steps}Only rows without a name trigger it on Ubuntu."),
                "1. Add a row\n2. Export\nOnly rows without a name trigger it on Ubuntu.",
            ),
        ],
    );
    check(ActualBehavior, &[(&format!("Actual: the export dies\n{trace}"), "the export dies")]);
}

#[test]
fn steps_are_a_list_a_sample_a_command_or_a_told_trigger() {
    check(
        StepsToReproduce,
        &[
            ("1. Open a file\n2. Press save", "1. Open a file\n2. Press save"),
            ("Steps to reproduce: press save twice", "press save twice"),
            ("```js\nwidget.save(null)\n```", "widget.save(null)"),
            ("I ran `npm start`.", "npm start"),
            (
                "It dies when I drag a folder onto the sidebar.",
                "It dies when I drag a folder onto the sidebar.",
            ),
            ("It fails when I create a new wallet.", "It fails when I create a new wallet."),
            ("It crashes when I use it.", ""),
            ("```\nTypeError: x is undefined\n```", ""),
            (
                "**To Reproduce**\nSteps to reproduce the behavior:\n1. Go to '...'\n2. Click on '....'\n3. See error",
                "",
            ),
        ],
    );
}

#[test]
fn what_we_cannot_open_is_supplied_but_unread() {
    let reading = read(
        "Crash",
        "![image](https://example.com/a.png)\nRepro: https://stackblitz.com/edit/abc",
    );
    let known = reading.facts.known();
    assert_eq!(
        (known[&ErrorMessage], known[&StepsToReproduce]),
        (Standing::Unread, Standing::Unread)
    );
    let kinds: Vec<_> = reading.attachments.iter().map(|it| it.kind).collect();
    assert_eq!(kinds, [AttachmentKind::Screenshot, AttachmentKind::Reproduction]);
}

#[test]
fn only_what_is_missing_is_asked() {
    let asks = |title, body| questions(title, body, &Templates::default());
    assert_eq!(
        asks("It doesn't work", "Please fix"),
        [ActualBehavior, StepsToReproduce, Version, OperatingSystem]
    );
    assert_eq!(
        asks("Crash on save", "Widget 2.1 on Fedora crashes when I save an empty drawing."),
        [ErrorMessage]
    );
    assert_eq!(
        asks("Wrong total", "In v2.1, when I remove the last item the total stays at 5."),
        []
    );
    assert_eq!(
        asks("Images", "Images in my posts don't load."),
        [StepsToReproduce, Version, OperatingSystem]
    );
    assert_eq!(asks("Wrong result", "round(2.5) gives 2.0, and I expected 3.0."), []);
    assert_eq!(asks("Add dark mode", ""), [UseCase]);
    assert_eq!(
        asks("Add dark mode", "I work at night and the white background hurts my eyes."),
        []
    );
    assert_eq!(asks("Docs are wrong", ""), [DocLocation, DocProblem, SuggestedChange]);
    assert_eq!(asks("Typo in README", "It says \"recieve\" in the second paragraph."), []);
    assert_eq!(asks("How do I set a proxy?", ""), []);
    assert_eq!(asks("How do I retry failed jobs after an error?", ""), []);
    assert_eq!(
        asks("How do I set a proxy?", "It doesn't work for me."),
        [ErrorMessage, Version, StepsToReproduce]
    );
    assert_eq!(asks("Crash on startup", "2.1 on Linux, with no error message."), []);
    assert_eq!(asks("Totals flicker", "2.1 on Linux. I can't reproduce it at will."), []);
}

#[test]
fn only_an_image_is_taken_for_one() {
    let told = "It dies when I put `#![cfg(test)]` above [the module](https://example.com/m).";
    check(StepsToReproduce, &[(told, told)]);
}

#[test]
fn of_a_long_text_the_start_and_the_end_are_read() {
    let log = |name: &str| format!("{name} is still waiting\n").repeat(2000);
    let body = format!(
        "It hangs on Fedora.\n```\n{}Error: unread\n{}```\n{}\n### Version\n2.4.1",
        log("a"),
        log("b"),
        log("c")
    );
    let reading = read("Bug", &body);
    let value = |field| reading.facts.get(field).map(|it| it.value.as_str());
    assert_eq!(
        [OperatingSystem, Version, ErrorMessage].map(value),
        [Some("Fedora"), Some("2.4.1"), None]
    );
    assert!(reading.own_text.len() <= MAX_READ_BYTES + 100);
}

#[test]
fn own_text_keeps_the_answers_and_drops_the_rest() {
    let body = "<!-- hint -->\n### Logs\n\n```\nboom\n```\n\n### Version\n\n_No response_\n\n- [x] I agree\n\nOS: Linux";
    assert_eq!(read("", body).own_text, "### Logs\n```\nboom\n```\n\nOS: Linux");
}
