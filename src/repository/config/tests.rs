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
    for yaml in
        ["", "\n", "# nothing yet\n", "---\n", "\u{feff}", "{}", "labels:\nskip:\n  authors:\n"]
    {
        assert_eq!(parse(yaml), Ok(Config::default()), "{yaml:?}");
    }
}

#[test]
fn the_shipped_example_loads_and_survives_the_cache() {
    let config = parse(EXAMPLE).unwrap();
    assert_eq!(config.escalate_to, ["maintainer", "acme/triage"]);
    assert_eq!(config.limits, Limits::default());
    assert_eq!(parse(&format!("\u{feff}{}", EXAMPLE.replace('\n', "\r\n"))).as_ref(), Ok(&config));
    assert_eq!(serde_json::from_value::<Config>(serde_json::json!(config)).unwrap(), config);
}

#[test]
fn the_example_and_the_manual_name_every_key() {
    let manual = include_str!("../../../docs/configuration.md");
    let schema = json_schema();
    let objects = schema["$defs"].as_object().unwrap().values().chain([&schema]);
    let keys: Vec<_> =
        objects.filter_map(|it| it["properties"].as_object()).flat_map(|it| it.keys()).collect();
    assert!(keys.len() > 30);
    for key in keys {
        assert!(EXAMPLE.contains(&format!("{key}:")), "{key} is not in the example");
        assert!(
            manual.contains(&format!("{key}`")) || manual.contains(&format!("`{key}.")),
            "{key} is not in the manual"
        );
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
fn a_configured_label_replaces_the_usual_names() {
    let config = parse("categories: {bug_report: {label: Fehler}}").unwrap();
    assert_eq!(config.label_candidates(Category::BugReport), ["Fehler"]);
    assert_eq!(
        config.label_candidates(Category::ConfigurationError),
        ["configuration", "config", "Fehler"]
    );
    assert!(
        parse("labels: {categories: false}")
            .unwrap()
            .label_candidates(Category::Question)
            .is_empty()
    );
}

#[test]
fn skipping_ignores_letter_case() {
    let skip = parse("skip: {authors: ['@Maintainer'], labels: [Épic]}").unwrap().skip;
    assert!(skip.author("maintainer") && skip.label("épic"));
    assert!(!skip.author("reporter") && !skip.label("bug"));
}
