//! Any text is redacted without a panic, and one that holds a credential is changed.

#![no_main]

use concierge::text::redact::{MASK, holds_credential, redact};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let clean = redact(text);
    assert!(clean == text || clean.contains(MASK));
    assert!(!holds_credential(text) || clean != text);
});
