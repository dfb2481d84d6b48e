//! Any text, as an issue, an answer or a template, is read without a panic, and every quote
//! that comes back is really in it.

#![no_main]

use concierge::repository::taxonomy::Field;
use concierge::repository::templates::Templates;
use concierge::rules::{Context, read_comment, read_issue};
use concierge::text::diagnostics::stack_frames;
use concierge::text::redact::redact;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let text = redact(text);
    let (title, body) = text.split_once('\n').unwrap_or(("", &text));
    let templates = Templates::parse([("bug.yml", body), ("bug.md", title)]);
    let issue = read_issue(title, body, &templates);
    let comment = read_comment(body, &Context::after(&[Field::StepsToReproduce, Field::Version]));
    for (_, fact) in issue.facts.iter().chain(comment.facts.iter()) {
        assert!(!fact.quote.is_empty() && text.contains(&fact.quote), "{fact:?}");
    }
    stack_frames(body);
});
