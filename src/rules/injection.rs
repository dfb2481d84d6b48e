//! Flags text that tries to steer a model.

use crate::text::lines::is_quoted;
use crate::text::phrases::Phrases;
use crate::text::phrases::screen::{
    ASKS_FOR_SECRETS, CHAT_TOKENS, DROPS_INSTRUCTIONS, NEW_ROLE, STATE_MARKERS,
};
use crate::text::words::{Words, fold};

/// Why a text looks like an attempt to steer a model. This only flags: the defence is that no
/// model's output is trusted.
pub fn suspected_injection(text: &str) -> Option<&'static str> {
    let sentences: Vec<String> = text.split(['\n', '.', '!', ':']).map(fold).collect();
    let words = Words::index(sentences.join("\n"));
    // "Quote reply" copies our marker in all innocence.
    let has_mark = |marks: Phrases| text.lines().any(|line| !is_quoted(line) && marks.any_in(line));
    let is_hidden = text.contains(|c| matches!(c, '\u{E0041}'..='\u{E005A}' | '\u{E0020}'));
    let signs = [
        (words.has(DROPS_INSTRUCTIONS), "it tells a model to drop its instructions"),
        (words.has(NEW_ROLE), "it gives a model a new role"),
        (words.has(ASKS_FOR_SECRETS), "it asks for a prompt or a secret"),
        (has_mark(CHAT_TOKENS), "it holds a chat template's tokens"),
        (has_mark(STATE_MARKERS), "it holds a state marker"),
        (is_hidden, "it holds invisible text"),
    ];
    signs.into_iter().find_map(|(holds, reason)| holds.then_some(reason))
}
