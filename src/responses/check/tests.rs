use serde_json::{Value, json};

use super::*;

const FILE: &str = include_str!("../../../tests/fixtures/responses/every-kind.json");

fn checked(bytes: impl AsRef<[u8]>) -> Checked {
    check(bytes.as_ref(), TargetPull::new(["acme/widgets".parse().unwrap()], 7)).unwrap()
}

fn refusal(bytes: impl AsRef<[u8]>) -> (u16, String) {
    let error = check(bytes.as_ref(), TargetPull::default()).unwrap_err();
    (error.status(), error.to_string())
}

/// The fixture with one value replaced; null removes it.
fn with(pointer: &str, value: Value) -> Checked {
    let mut file: Value = serde_json::from_str(FILE).unwrap();
    let (parent, key) = pointer.rsplit_once('/').unwrap();
    file.pointer_mut(parent).unwrap()[key] = value;
    checked(file.to_string())
}

#[track_caller]
fn assert_only(problems: &[crate::responses::report::Problem], pointer: &str, words: &str) {
    let [problem] = problems else { panic!("{pointer}: {problems:#?}") };
    assert!(
        problem.pointer.starts_with(pointer) && problem.message.contains(words),
        "{pointer}: {problem:?}"
    );
}

#[test]
fn the_prompts_own_example_has_no_problems() {
    let task = include_str!("../../../prompts/review/task.md");
    let example = task.split("```").find_map(|block| block.strip_prefix("json")).unwrap();
    assert_eq!(checked(example).report, Problems::default());
}

#[test]
fn each_error_is_reported_at_its_field() {
    for (pointer, value, words) in [
        ("/response_protocol", json!("V2"), "another protocol"),
        ("/responses", json!(null), "A responses.json is"),
        ("/responses", json!({}), "not an array"),
        ("/responses/0/comment_id", json!(null), "points at \"2001\""),
        ("/responses/1/comment_id", json!("2001"), "/responses/0 already answers"),
        ("/responses/1/comment_id", json!("r12"), "not a comment's id"),
        ("/responses/1/comment_id", json!(3.001e9), "not a comment's id"),
        ("/responses/0/category", json!("URGENT"), "Use CRITICAL"),
        ("/responses/0/response", json!("DONE"), "Use FIXED"),
        ("/responses/0/commit", json!(" "), "FIXED needs it"),
        ("/responses/0/verification", json!(true), "must be a string"),
        ("/responses/0/commit", json!("c0ffe"), "6 to 40"),
        ("/responses/0/commit", json!("HEAD~12"), "6 to 40"),
        ("/responses/0/files_modified", json!(["/src/a.rs"]), "is absolute"),
        ("/responses/0/tests_added", json!(["a/../../b"]), "`..`"),
        ("/responses/0/reply_text", json!("x".repeat(60_001)), "holds 60000"),
        ("/responses/2/reply_text", json!("Nice idea, will consider."), "promises work"),
        ("/responses/1/issues/0/bead_id", json!(null), "DEFERRED needs it"),
        ("/responses/1/issues/0/bead_id", json!("N/A"), "not a bead"),
        ("/responses/1/issues/1/reason", json!("Renaming in a follow-up"), "promises work"),
        ("/responses/1/issues/1/number", json!(1), "also number 1"),
        ("/responses/1/issues/1/file", json!("C:\\a.rs"), "is absolute"),
        ("/responses/1/analysis/total_issues", json!(1), "Set it to 2"),
        (
            "/responses/0/html_url",
            json!("https://github.com/acme/widgets/pull/70#discussion_r2001"),
            "another pull",
        ),
        ("/responses/0/html_url", json!("https://github.com/acme/other/pull/7"), "another pull"),
        ("/pr", json!(8), "another pull"),
        (
            "/pr",
            json!({"number": 7, "url": "https://github.com/acme/widgets/pull/8"}),
            "another pull",
        ),
    ] {
        let Checked { entries, report, .. } = with(pointer, value);
        assert_only(&report.errors, pointer, words);
        assert_eq!(entries, []);
    }
}

#[test]
fn each_warning_lets_the_file_through() {
    for (pointer, value, words) in [
        ("/response_protocol", json!(null), "ACTION_ACCOUNTABILITY"),
        ("/responses/1/comment_id", json!(3001), "as a string"),
        ("/responses/0/tracking_reason", json!("Fixed the issue. Done."), "generic"),
        ("/responses/0/commit", json!("c0ffee"), "7 or 8"),
        ("/responses/1/analysis/total_issues", json!(9), "stay unanswered"),
        ("/responses/1/category", json!("ROUTINE"), "highest of its issues, IMPORTANT"),
        ("/responses/1/response", json!("FIXED"), "2 of its 2 issues unfixed"),
        ("/responses/2/reply_text", json!("Maybe later."), "may read as a promise"),
        ("/responses/2/category", json!("style"), "read as ROUTINE"),
        (
            "/responses/0/html_url",
            json!("https://github.com/ACME/widgets/pull/7/files#r9"),
            "comment 9",
        ),
    ] {
        let Checked { entries, report, .. } = with(pointer, value);
        assert_eq!((entries.len(), report.errors), (4, vec![]), "{pointer}");
        assert_only(&report.warnings, pointer, words);
    }
}

#[test]
fn every_problem_comes_at_once() {
    let file = json!({"responses": [{"comment_id": "1", "response": "FIXED"}, 5]});
    let pointers: Vec<_> = checked(file.to_string())
        .report
        .errors
        .into_iter()
        .map(|problem| problem.pointer)
        .collect();
    let fields = ["0/commit", "0/verification", "0/reason", "1"];
    assert_eq!(pointers, fields.map(|field| format!("/responses/{field}")));
}

#[test]
fn a_bead_makes_a_promise_good() {
    assert_eq!(
        with("/responses/1/reply_text", json!("Will do, in a follow-up.")).report,
        Problems::default()
    );
}

#[test]
fn a_placeholder_is_no_bead_and_an_entrys_own_bead_is_kept_for_checking() {
    assert_eq!(with("/responses/0/bead_id", json!("N/A")).entries, checked(FILE).entries);
    let entries = with("/responses/1/bead_id", json!("#12")).entries;
    assert_eq!(entries[1].beads().map(|(issue, _)| issue).collect::<Vec<_>>(), [None, Some(0)]);
}

#[test]
fn spelling_and_encoding_do_not_change_an_entry() {
    let sloppy = (FILE.replace("\"NOT_DONE\"", "\" not done \""))
        .replace("\"CRITICAL\"", "\"Critical\u{a0}\"")
        .replace(
            "\"comment_id\": \"",
            "\"unknown\": [1], \"in_reply_to\": \"x\", \"CommentId\": \" ",
        )
        .replace("\"c0ffee12\"", "\"C0FFEE12\"")
        .replace("\"total_issues\": 2", "\"total_issues\": 2.0")
        .replace("Good catch", "Good\\u0000 catch")
        .replace("src/header.rs", r".\\src\\header.rs")
        .replace("\\n", "\\r\\n")
        .replace('\n', "\r\n");
    let marked = format!("\u{FEFF}{sloppy}");
    let utf16: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [sloppy.as_bytes(), marked.as_bytes(), &utf16] {
        let Checked { entries, report, .. } = checked(bytes);
        assert_eq!((entries, report), (checked(FILE).entries, Problems::default()));
    }
}

#[test]
fn an_integer_id_is_read_exactly() {
    let entries = checked(FILE.replace("\"4002\"", "9007199254740993")).entries;
    assert_eq!(entries[3].comment_id.0, 9_007_199_254_740_993);
}

#[test]
fn a_repeated_key_loses_nothing_silently() {
    let report =
        checked(FILE.replacen("\"commit\":", "\"commit\": \"abcdef1\", \"commit\":", 1)).report;
    assert_only(&report.errors, "/responses/0/commit", "appears twice");
}

#[test]
fn with_no_pull_request_given_the_links_must_agree() {
    let file = FILE.replacen('{', "{\"pr\": \"acme/widgets#8\",", 1);
    let report = check(file.as_bytes(), TargetPull::default()).unwrap().report;
    assert_only(&report.errors, "/responses/0/html_url", "than acme/widgets#8");
}

#[test]
fn another_kind_of_file_is_told_what_this_one_is() {
    for file in
        [json!([{"status": "FIXED"}]), json!({"responses": [{"status": "FIXED"}]}), json!({})]
    {
        assert!(checked(file.to_string()).report.errors[0].message.contains("A responses.json is"));
    }
}

#[test]
fn bad_json_is_placed_by_line_and_character() {
    for (file, words) in [
        ("{\n  \"語語\": [1,]}", "line 2, column 12"),
        ("```json\n{}", "Markdown fence"),
        ("{\"responses\": [", "cut off"),
        ("", "empty"),
        (&"[".repeat(100_000), "nested too deeply"),
    ] {
        let (status, message) = refusal(file);
        assert!(status == 400 && message.contains(words), "{message}");
    }
}

#[test]
fn too_many_values_are_refused() {
    let (status, message) = refusal(format!("[{}0]", "0,".repeat(700_000)));
    assert!(status == 413 && message.contains("JSON values"), "{message}");
}
