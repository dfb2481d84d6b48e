//! Secrets that their own shape gives away: private keys, vendors' tokens and webhook URLs.

use super::scan::{Spans, is_word_byte, runs};

/// Each prefix with the least length of what follows it.
const PREFIXES: &[(&str, usize)] = &[
    ("ghp_", 16),
    ("gho_", 16),
    ("ghu_", 16),
    ("ghs_", 16),
    ("ghr_", 16),
    ("github_pat_", 20),
    ("glpat-", 16),
    ("sk-", 20),
    ("sk_live_", 10),
    ("sk_test_", 10),
    ("rk_live_", 10),
    ("whsec_", 16),
    ("xoxb-", 10),
    ("xoxp-", 10),
    ("xoxa-", 10),
    ("xoxs-", 10),
    ("xapp-", 10),
    ("AKIA", 16),
    ("ASIA", 16),
    ("AIza", 30),
    ("GOCSPX-", 20),
    ("npm_", 30),
    ("pypi-", 40),
    ("hf_", 30),
    ("gsk_", 30),
    ("dop_v1_", 30),
    ("shpat_", 30),
    ("dckr_pat_", 20),
    ("xprv", 100),
];

/// Tokens that go on across dots: JSON Web Tokens, SendGrid keys and Google access tokens.
const DOTTED_PREFIXES: &[&str] = &["eyJ", "SG.", "ya29."];
const MIN_DOTTED_LEN: usize = 36;

/// The rest of such a URL is the credential.
const WEBHOOKS: &[&str] =
    &["hooks.slack.com/services/", "discord.com/api/webhooks/", "api.telegram.org/bot"];

pub fn known_formats(text: &str, spans: &mut Spans) {
    for (start, run) in runs(text, |byte| is_word_byte(byte) || byte == b'.') {
        let run = run.trim_end_matches('.');
        let is_dotted = run.len() >= MIN_DOTTED_LEN && run.contains('.');
        if is_dotted && DOTTED_PREFIXES.iter().any(|prefix| run.starts_with(prefix)) {
            spans.push(start..start + run.len());
        }
    }
    for (start, word) in runs(text, is_word_byte) {
        if let Some(offset) = token_start(word) {
            spans.push(start + offset..start + word.len());
        }
    }
    for webhook in WEBHOOKS {
        let mut end = 0;
        for (at, _) in text.match_indices(webhook) {
            let start = at + webhook.len();
            if start > end {
                let is_path = |byte: &u8| is_word_byte(*byte) || b"/:".contains(byte);
                end = start + text.bytes().skip(start).take_while(is_path).count();
                spans.extend((end > start).then_some(start..end));
            }
        }
    }
}

/// Where a token starts in a word. Emphasis and flags can put `_` or `-` before it.
fn token_start(word: &str) -> Option<usize> {
    let token = word.trim_start_matches(['_', '-']);
    let is_token = PREFIXES.iter().any(|(prefix, least)| {
        token.strip_prefix(prefix).is_some_and(|rest| rest.len() >= *least && !is_name(rest))
    });
    is_token.then_some(word.len() - token.len())
}

/// `npm_config_cache_directory_override` is words joined up, which no token is.
fn is_name(rest: &str) -> bool {
    let is_word = |part: &str| part.len() < 16 && part.bytes().all(|b| b.is_ascii_lowercase());
    rest.split(['_', '-']).all(is_word) && rest.contains(['_', '-'])
}

pub fn private_keys(text: &str, spans: &mut Spans) {
    const BEGIN: &str = "-----BEGIN ";
    let mut starts = text.match_indices(BEGIN).map(|(at, _)| at).peekable();
    while let Some(start) = starts.next() {
        let block =
            text.get(start..starts.peek().copied().unwrap_or(text.len())).unwrap_or_default();
        let Some((label, body)) = block.trim_start_matches(BEGIN).split_once("-----") else {
            continue;
        };
        if label.contains("PRIVATE KEY") {
            spans.push(start..start + block.len() - body.len() + key_len(body));
        }
    }
}

/// Up to the end of the footer or, if the paste was cut short, of the last line of key material.
fn key_len(body: &str) -> usize {
    let after_footer = body.split_once("-----END ").and_then(|(_, rest)| rest.split_once("-----"));
    if let Some((_, rest)) = after_footer {
        return body.len() - rest.len();
    }
    let is_material =
        |line: &&str| !line.trim().contains([' ', '`']) || line.contains(": ") || line.len() > 200;
    let len = body.split_inclusive('\n').take_while(is_material).map(str::len).sum();
    body.get(..len).unwrap_or_default().trim_end().len()
}
