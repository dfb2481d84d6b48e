use super::*;
use crate::repository::taxonomy::Field::*;

/// Each case is a body and the value that it gives the field; an empty value stands for none.
#[track_caller]
fn check(field: Field, cases: &[(&str, &str)]) {
    for (body, value) in cases {
        let facts = read("Bug", body).facts;
        let found = facts.get(field).filter(|it| it.standing == Standing::Given);
        assert_eq!(found.map_or("", |it| &it.value), *value, "{body}");
    }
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
            ("It worked in 1.2.0, and fails in 1.3.0", "1.3.0"),
            ("- Library (widget 2.9.1):", "2.9.1"),
            ("round(2.5) in Visual Studio 17.4", ""),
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
            ("OS: Haiku", "Haiku"),
            ("Mac OS X 10.14", "Mac OS X 10.14"),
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
            ("```\n  File \"a.py\", line 1\nKeyError: 'id'\n```", "KeyError: 'id'"),
            ("Error: disk is full", "Error: disk is full"),
            ("It says \"workspace is locked\" and quits.", "workspace is locked"),
            ("I get this error:\n\nworkspace is locked", "workspace is locked"),
            ("### Error message\n\nworkspace is locked", "workspace is locked"),
            ("There is no error message.", "There is no error message."),
            ("```\nerror: no crate `tokio`\n```", "error: no crate `tokio`"),
            ("I press save. It prints `TypeError: x is null` and quits.", "TypeError: x is null"),
            ("I press save. TypeError: x is null", "TypeError: x is null"),
            ("I get an error.", ""),
        ],
    );
}

#[test]
fn steps_are_a_list_or_a_sample_and_never_prose() {
    check(
        StepsToReproduce,
        &[
            ("1. Open a file\n2. Press save", "1. Open a file\n2. Press save"),
            ("Steps to reproduce: press save twice", "press save twice"),
            ("```js\nwidget.save(null)\n```", "widget.save(null)"),
            ("It dies when I drag a folder onto the sidebar.", ""),
            ("```\nTypeError: x is undefined\n```", ""),
            ("**To Reproduce**\n1. Go to '...'\n2. Click on '....'\n3. See error", ""),
        ],
    );
}

#[test]
fn of_a_long_text_the_start_and_the_end_are_read() {
    let log = |name: &str| format!("{name} is still waiting\n").repeat(2000);
    let (a, b, c) = (log("a"), log("b"), log("c"));
    let body =
        format!("It hangs on Fedora.\n```\n{a}Error: unread\n{b}```\n{c}\n### Version\n2.4.1");
    let reading = read("Bug", &body);
    assert_eq!(reading.facts.get(Version).unwrap().value, "2.4.1");
    assert!(reading.own_text.contains("Fedora") && !reading.own_text.contains("unread"));
    assert!(reading.own_text.len() <= MAX_READ_BYTES + 100);
}
