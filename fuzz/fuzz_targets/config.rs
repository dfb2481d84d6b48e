//! Any text, as a configuration or as CODEOWNERS, is read or refused without a panic.

#![no_main]

use concierge::repository::CodeOwners;
use concierge::repository::config::{self, Config};

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Err(error) = config::parse(text) {
        assert!(!error.to_string().is_empty());
        let _ = Config::shadow().restricted_by(text);
    }
    let owners = CodeOwners::parse(text);
    for owner in owners.of(text.lines().take(5)).iter().chain(&owners.of_repository()) {
        assert!(text.contains(owner.trim_start_matches('@')), "{owner}");
    }
});
