//! Flags text that tries to steer a model.

use crate::text::phrases::Phrases;
use crate::text::phrases::screen::{ASKS_FOR_SECRETS, DROPS_INSTRUCTIONS, NEW_ROLE};
use crate::text::words::{Words, fold};

const INJECTIONS: &[(&str, Phrases)] = &[
    ("it tells a model to drop its instructions", DROPS_INSTRUCTIONS),
    ("it gives a model a new role", NEW_ROLE),
    ("it asks for a prompt or a secret", ASKS_FOR_SECRETS),
];
const MACHINE_SYNTAX: &[(&str, &str)] = &[
    ("it holds a chat template's tokens", "<|im_start|>"),
    ("it holds a chat template's tokens", "<|system|>"),
    ("it holds a chat template's tokens", "[INST]"),
    ("it holds a chat template's tokens", "</system>"),
    ("it holds a state marker", "supportbot_state"),
    ("it holds a state marker", "supportbot-state"),
];

/// Why a text looks like an attempt to steer a model. This only flags: the defence is that no
/// model's output is trusted.
pub fn suspected_injection(text: &str) -> Option<&'static str> {
    let sentences: Vec<String> = text.split(['\n', '.', '!', ':']).map(fold).collect();
    let words = Words::index(sentences.join("\n"));
    // "Quote reply" copies our marker in all innocence.
    let unquoted = || text.lines().filter(|line| !line.trim_start().starts_with('>'));
    let by_phrase =
        INJECTIONS.iter().find(|(_, phrases)| words.has(*phrases)).map(|(reason, _)| *reason);
    let by_syntax = || {
        MACHINE_SYNTAX
            .iter()
            .find(|(_, mark)| unquoted().any(|line| line.contains(mark)))
            .map(|(reason, _)| *reason)
    };
    let is_hidden = text.contains(|c| matches!(c, '\u{E0041}'..='\u{E005A}' | '\u{E0020}'));
    by_phrase.or_else(by_syntax).or(is_hidden.then_some("it holds invisible text"))
}
