//! Any comment is read without a panic, and holds no command once it is quoted or fenced.

#![no_main]

use concierge::rules::{Context, read_comment, suspected_injection};
use concierge::text::commands::{Command, commands};
use concierge::text::inert;

libfuzzer_sys::fuzz_target!(|comment: &str| {
    let found = commands(comment);
    assert!(!(found.contains(&Command::Stop) && found.contains(&Command::Diagnose)));
    read_comment(comment, &Context::after(&[]));
    suspected_injection(comment);

    let quoted: String = comment.split(['\n', '\r']).map(|line| format!("> {line}\n")).collect();
    assert_eq!(commands(&quoted), []);
    assert_eq!(commands(&inert::fenced("", comment)), []);
});
