//! Any text, as an issue, a page of documentation or a comment, is indexed and learned from without
//! a panic.

#![no_main]

use concierge::learning::boilerplate::TemplateLines;
use concierge::learning::features::Features;
use concierge::learning::requests::fields_asked_for;
use concierge::learning::roles::meanings;
use concierge::repository::config::Config;
use concierge::repository::taxonomy::Kind;
use concierge::repository::templates::Templates;
use concierge::research::clues::{Clues, ResearchedIssue};
use concierge::research::{docs, references};
use concierge::time::Timestamp;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (title, body) = text.split_once('\n').unwrap_or(("", text));
    let repo = "acme/widgets".parse().unwrap();
    let (author, kind) = (&"ada".into(), Kind::Bug);
    let issue =
        ResearchedIssue { number: 1, author, title, body, kind, labels: &[], version: None };
    let now = Timestamp::default();
    Clues::read(issue, &repo, &Templates::default(), &Config::default(), now).error_message();
    docs::sections(text);
    references::closed_issues(text, &repo);
    if let Some(number) = references::named_original(text, &repo) {
        assert!(text.contains(&number.to_string()));
    }
    Features::of(title, body, &TemplateLines::default());
    fields_asked_for(text);
    meanings(text.lines());
});
