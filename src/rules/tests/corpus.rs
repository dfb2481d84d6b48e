//! Holds the rules to the replies and reports in `tests/fixtures/reading`.
//!
//! A group gives texts and what each must be read as. An expected value is the exact one, `-` for
//! none, `*` for any, `~part` for one that holds the part, `a|b` for either, or `!` before one of
//! these for its opposite.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::*;
use crate::repository::config;
use crate::text::commands;
use crate::text::mail::quote_echoes;

/// The comment that the replies answer.
const OURS: &str = "@reporter Thanks for the report. A few details would help the maintainers:

1. Is there an error message or a log? If so, please paste it as text.
2. How can we reproduce it? A few steps or a small example is enough.
3. Which version of this project are you using?

<sub>Loop 1 of 3 · Reply here or edit the issue; \"I don't know\" is a fine answer. `/stop` ends my \
questions, and others can join with `/diagnose`.</sub>";

type Reading = BTreeMap<String, String>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Group {
    expect: Reading,
    /// Of a report, the first line is its title.
    texts: Vec<String>,
    /// The open questions, if they are not those of [`OURS`].
    asked: Option<Vec<Field>>,
    /// Files in `tests/fixtures/reading/templates`.
    templates: Vec<String>,
    config: String,
    labels: Vec<String>,
    issue_type: Option<String>,
}

#[test]
fn replies_are_read_as_a_maintainer_would() {
    check("replies.yml", describe_reply);
    check("mail.yml", describe_reply);
}

#[test]
fn reports_are_read_as_a_maintainer_would() {
    check("reports.yml", describe_report);
}

#[test]
fn forms_and_the_config_say_what_is_asked() {
    check("forms.yml", describe_report);
}

fn fixture(name: &str) -> String {
    let path = format!("{}/tests/fixtures/reading/{name}", env!("CARGO_MANIFEST_DIR"));
    std::fs::read_to_string(path).unwrap()
}

fn check(file: &str, describe: fn(&Group, &str) -> Reading) {
    let groups: Vec<Group> = serde_saphyr::from_str(&fixture(file)).unwrap();
    let mut misread = Vec::new();
    for (group, text) in groups.iter().flat_map(|it| it.texts.iter().map(move |text| (it, text))) {
        let reading = describe(group, text);
        for (key, expected) in &group.expect {
            let found = reading.get(key).map(String::as_str);
            assert!(found.is_some() || Field::parse(key).is_some(), "no reading has {key}");
            if !matches(expected, found.unwrap_or("-")) {
                misread.push(format!("{text:?}: {key} is {found:?}, not {expected}"));
            }
        }
    }
    assert!(misread.is_empty(), "\n{}", misread.join("\n"));
}

fn matches(expected: &str, found: &str) -> bool {
    match expected.split_at_checked(1) {
        Some(("!", opposite)) => !matches(opposite, found),
        _ if expected.contains('|') => expected.split('|').any(|it| matches(it, found)),
        Some(("~", part)) => found.contains(part),
        Some(("*", "")) => found != "-",
        _ => found == expected,
    }
}

fn describe_reply(group: &Group, text: &str) -> Reading {
    let asked = [Field::ErrorMessage, Field::StepsToReproduce, Field::Version];
    let asked = group.asked.as_deref().unwrap_or(&asked);
    let context = Context { bot: "helper[bot]".into(), ..Context::after(asked) };
    let text = quote_echoes(text, &[OURS]);
    let it = read_comment(&text, &context);
    described(
        &it.facts,
        [
            ("intent", format!("{:?}", it.intent)),
            ("text", list([it.own_text])),
            ("remarks", list(it.remarks)),
            ("commands", list(commands::commands(&text).iter().map(|it| format!("{it:?}")))),
            ("asks_how", list(it.asks_how)),
            ("kind", list(it.kind)),
            ("vulnerability", yes(it.is_vulnerability)),
            ("same_problem", list(it.is_same_problem)),
            ("denies_vulnerability", yes(it.denies_vulnerability)),
        ],
    )
}

fn describe_report(group: &Group, text: &str) -> Reading {
    let (title, body) = text.split_once('\n').unwrap_or((text, ""));
    let config = config::parse(&group.config).unwrap();
    let files: Vec<_> =
        group.templates.iter().map(|name| (name, fixture(&format!("templates/{name}")))).collect();
    let templates =
        Templates::parse(files.iter().map(|(name, text)| (name.as_str(), text.as_str())))
            .with_fields(&config);
    let declared = Declared { labels: &group.labels, issue_type: group.issue_type.as_deref() };
    let it = read_declared_issue(title, body, declared, &templates);
    let Classification { category, evidence, severity, .. } = it.classification;
    let (checklist, known) = (it.checklist(category, &config, &templates), it.facts.known());
    let asks = checklist.worth_asking(&known, &[], 5);
    let labels = ["area: gpu", "area/audio", "network", "priority: high"].map(String::from);
    described(
        &it.facts,
        [
            ("nature", format!("{:?}", it.nature)),
            ("kind", category.kind().to_string()),
            ("category", category.to_string()),
            ("evidence", format!("{evidence:?}")),
            ("severity", severity.to_string()),
            ("vulnerability", yes(it.is_vulnerability)),
            ("remarks", list(it.remarks())),
            ("text", list([&it.own_text])),
            ("asks", list(&asks)),
            ("questions", list(asks.iter().map(|it| checklist.question(*it)))),
            ("hints", list(asks.iter().filter_map(|it| checklist.hint(*it)))),
            ("attachments", list(it.attachments.iter().map(|it| format!("{:?}", it.kind)))),
            ("form_labels", list(it.form_labels(&labels))),
        ],
    )
}

fn described<const N: usize>(facts: &Facts, rest: [(&str, String); N]) -> Reading {
    let value = |fact: &Fact| match fact.standing {
        Standing::Given => fact.value.clone(),
        other => format!("({other:?})"),
    };
    let fields = facts.iter().map(|(field, fact)| (field.to_string(), value(fact)));
    let names = ("facts".to_owned(), list(facts.iter().map(|(field, _)| field)));
    fields.chain([names]).chain(rest.map(|(key, value)| (key.to_owned(), value))).collect()
}

fn list(items: impl IntoIterator<Item: ToString>) -> String {
    let items: Vec<_> = items.into_iter().map(|it| it.to_string()).collect();
    if items.concat().is_empty() { "-".into() } else { items.join(", ") }
}

fn yes(holds: bool) -> String {
    list(holds.then_some("yes"))
}
