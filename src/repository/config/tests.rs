use super::*;

const EXAMPLE: &str = include_str!("../../../docs/concierge.example.yml");

#[track_caller]
fn refused(yaml: &str, line: u64, cause: &str) {
    let error = parse(yaml).unwrap_err();
    assert_eq!(error.line, Some(line), "{error}");
    assert!(error.cause.contains(cause), "{error}");
}

#[test]
fn an_empty_file_gives_the_defaults() {
    for yaml in ["", "\n", "# nothing yet\n", "---\n", "{}", "labels:\nskip:\n  authors:\n"] {
        assert_eq!(parse(yaml), Ok(Config::default()), "{yaml:?}");
    }
}

#[test]
fn the_shipped_example_loads_and_survives_the_cache() {
    let config = parse(EXAMPLE).unwrap();
    assert_eq!(config.escalate_to, ["maintainer", "acme/triage"]);
    assert_eq!(config.limits, Limits { questions: Some(3), ..Limits::default() });
    assert_eq!(parse(&EXAMPLE.replace('\n', "\r\n")).as_ref(), Ok(&config));
    assert_eq!(serde_json::from_value::<Config>(serde_json::json!(config)).unwrap(), config);
}

#[test]
fn the_example_names_every_key() {
    let schema = json_schema();
    let objects = schema["$defs"].as_object().unwrap().values().chain([&schema]);
    let keys: Vec<_> =
        objects.filter_map(|it| it["properties"].as_object()).flat_map(|it| it.keys()).collect();
    assert!(keys.len() > 30);
    for key in keys {
        assert!(EXAMPLE.contains(&format!("{key}:")), "{key} is not in the example");
    }
}

#[test]
fn off_is_a_mode_and_not_a_boolean() {
    assert_eq!(parse("mode: off").unwrap().mode, Mode::Off);
    assert_eq!(parse("mode: labels-only").unwrap().mode, Mode::LabelsOnly);
}

#[test]
fn a_refusal_names_its_line_and_cause() {
    refused("limits:\n  daily_tokens: many", 2, "a whole number");
    refused("mode: comment\nlabel: {}\n", 2, "label");
    refused("\nmode: loud\n", 2, "loud");
    refused("mode: shadow\nmode: off\n", 2, "mode");
    refused("limits:\n  questions: 2\n  rounds: 9\n", 3, "9 is not between 1 and 3");
    refused("categories:\n  bugs: {}\n", 2, "bugs");
    refused("model: true\nescalate_to: [a, b, c, d]\n", 2, "3 names at most");
    refused("escalate_to: ['a b']\n", 1, "neither a login");
    refused("labels:\n  needs_info: ''\n", 2, "a label has between");
}

#[test]
fn size_depth_and_aliases_are_bounded() {
    let cause = |yaml: &str| from_yaml::<serde_json::Value>(yaml).unwrap_err().cause;
    assert!(cause(&"#".repeat(MAX_BYTES + 1)).contains("the limit is 65536"));
    assert!(cause(&format!("{}{}", "[".repeat(40), "]".repeat(40))).contains("levels deep"));
    let mut bomb = String::from("a0: &a0 [x, x, x, x, x, x, x, x]\n");
    for level in 1..10 {
        bomb +=
            &format!("a{level}: &a{level} [{}]\n", vec![format!("*a{}", level - 1); 8].join(", "));
    }
    assert!(cause(&bomb).contains("too large"), "{}", cause(&bomb));
}

#[test]
fn a_category_that_is_off_falls_to_a_more_general_one() {
    let config =
        parse("categories:\n  build_issue: {enabled: false}\n  feature_request: {enabled: false}")
            .unwrap();
    assert_eq!(config.enabled(Category::BuildIssue), Category::BugReport);
    assert_eq!(config.enabled(Category::FeatureRequest), Category::Question);
    assert_eq!(config.enabled(Category::RuntimeError), Category::RuntimeError);
}

#[test]
fn another_spelling_reads_as_meant() {
    for (written, meant) in [
        ("mode: Comment", "mode: comment"),
        ("Mode: Labels Only\nModel: 'No'", "mode: labels-only\nmodel: false"),
        ("MODE: OFF", "mode: off"),
        ("Mode: off\nlanguage: 'no'", "mode: off\nlanguage: 'no'"),
        (
            "limits: {questions: \"2\", Needs-Info-Days: ' 7'}",
            "limits: {questions: 2, needs_info_days: 7}",
        ),
        (
            "skip:\n  authors: name\nescalateTo: '@kim'",
            "skip: {authors: [name]}\nescalate_to: [kim]",
        ),
        ("Labels:\n  Severity:\n    Critical: P0", "labels: {severity: {critical: P0}}"),
        ("assignees:\n  'Area: GPU': kim", "assignees: {'Area: GPU': [kim]}"),
        ("notify:\n  To: slack\n  on: critical", "notify: [{to: slack, on: [critical]}]"),
        (
            "Categories: {Bug Report: {checklist: {Version: {need: Noted}}}}",
            "categories: {bug_report: {checklist: {version: {need: noted}}}}",
        ),
    ] {
        assert_eq!(parse(written), Ok(from_yaml(meant).unwrap()), "{written}");
    }
    refused("Mode: Shadow\n\n# why\nLimits:\n  Rounds: '9'\n", 5, "9 is not between 1 and 3");
}

#[test]
fn a_broken_file_still_switches_off_what_it_plainly_does() {
    let under = |broken| {
        let Config { mode, model, .. } = Config::default().restricted_by(broken);
        (mode, model)
    };
    assert_eq!(under("limts: {}\nMode: off # for now\r\n"), (Mode::Off, true));
    assert_eq!(under("model: no\nskip: [\n"), (Mode::Comment, false));
    assert_eq!(under("review:\n  mode: off\n# mode: off"), (Mode::Comment, true));
    assert_eq!(Config::shadow().restricted_by("mode: comment\nmodel: true"), Config::shadow());
}

#[test]
fn assignees_go_by_label_category_kind_or_severity() {
    let config =
        parse("assignees: {'area: gpu': [kim], critical: [al, kim], feature: [zoe]}").unwrap();
    let labels = ["Area/GPU".to_owned()];
    assert_eq!(
        config.assignees_for(&labels, Some(Category::BugReport), Some(Severity::Critical)),
        ["al", "kim"]
    );
    assert_eq!(config.assignees_for(&[], Some(Category::FeatureRequest), None), ["zoe"]);
    refused("assignees:\n  bug: [acme/core]", 1, "is a team");
}

#[test]
fn skipping_ignores_letter_case() {
    let skip = parse("skip: {authors: ['@Maintainer'], labels: [Épic]}").unwrap().skip;
    assert!(skip.author("maintainer") && skip.label("épic"));
    assert!(!skip.author("reporter") && !skip.label("bug"));
}
