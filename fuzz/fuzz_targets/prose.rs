//! Any text, as a mail, a model's words or a message for a chat, is read without a panic, and
//! brings no script into HTML.

#![no_main]

use concierge::handoff::error_clues::ErrorClues;
use concierge::handoff::markup;
use concierge::handoff::rich_text::RichText;
use concierge::text::mail::{quote_echoes, without_mail_tail};
use concierge::triage::agents::guard::Guard;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (first, rest) = text.split_once('\n').unwrap_or(("", text));
    assert!(text.contains(without_mail_tail(text)));
    quote_echoes(rest, &[first]);
    let guard = Guard::new([rest], true);
    let _ = (guard.question(first), guard.summary(first, false));
    ErrorClues::read(text);

    let message = RichText::from_markdown(text).within(400, markup::plain);
    markup::markdown(&message, "\n");
    assert!(!markup::html(&message, true).contains("<script"));
});
