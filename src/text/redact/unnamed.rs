//! Secrets that no name gives away, because no table of names will ever be whole: the password
//! after the user in a call, and a long random value that a setting or an option is given.

use std::ops::Range;

use memchr::memmem::find_iter;

use super::names::{is_about_other_things, is_variable};
use super::scan::{Secret, around, items};
use super::values::{is_code, is_mixed, is_placeholder, is_random};
use crate::text::prefix;
use crate::text::suffix;

/// Parts of the names of functions that sign in.
const SIGNING_IN: [&str; 9] =
    ["connect", "construct", "login", "auth", "credential", "pdo", "mysqli", "bind", "client"];
/// After one of these users, even a plain word is a password.
const ACCOUNTS: [&str; 4] = ["root", "admin", "sa", "postgres"];
const MAX_NAME_BYTES: usize = 60;
/// Shorter random strings are mostly ids.
const MIN_TOKEN_BYTES: usize = 24;
/// 128 bits in hexadecimal.
const MIN_ONE_CASE_BYTES: usize = 32;

pub fn find(text: &str, lower_case: &str, found: &mut Vec<Secret>) {
    let spans = passwords_in_calls(text, lower_case).into_iter().chain(assigned_tokens(text));
    found.extend(spans.map(|span| Secret { span, is_credential: false }));
}

fn passwords_in_calls(text: &str, lower_case: &str) -> Vec<Range<usize>> {
    let string = |item: &Range<usize>| {
        let inner = text[item.clone()].strip_prefix(['"', '\''])?.strip_suffix(['"', '\''])?;
        Some((inner, item.start + 1..item.end - 1))
    };
    let mut spans = Vec::new();
    for at in SIGNING_IN.iter().flat_map(|part| find_iter(lower_case.as_bytes(), part)) {
        let rest = prefix(around(text, at..at).1, MAX_NAME_BYTES);
        let after = rest.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
        if !after.starts_with('(') {
            continue;
        }
        for pair in items(text, at + rest.len() - after.len() + 1).windows(2) {
            if let (Some((user, _)), Some((value, span))) = (string(&pair[0]), string(&pair[1]))
                && is_user(user)
                && (ACCOUNTS.contains(&user) || is_mixed(value))
                && !(is_placeholder(value) || is_code(value))
            {
                spans.push(span);
                break;
            }
        }
    }
    spans
}

/// Not a host, which has dots or is this machine, and not a protocol.
fn is_user(word: &str) -> bool {
    let name = word.split('@').next().unwrap_or_default();
    let is_plain = name.chars().all(|c| c.is_alphanumeric() || "_-\\".contains(c));
    (is_plain || word.contains('@') || word.starts_with("cn="))
        && !matches!(word, "" | "localhost" | "db" | "tcp" | "udp")
}

fn assigned_tokens(text: &str) -> Vec<Range<usize>> {
    let (mut spans, mut start) = (Vec::new(), 0);
    for run in
        text.as_bytes().split(|byte| !(byte.is_ascii_alphanumeric() || b"+/_-.".contains(byte)))
    {
        let span = start..start + run.len();
        start = span.end + 1;
        if run.len() < MIN_TOKEN_BYTES {
            continue;
        }
        let value = text[span.clone()].trim_end_matches('.');
        let (before, after) = around(text, span.start..span.start + value.len());
        if is_token(value) && is_assigned(suffix(before, MAX_NAME_BYTES), value) {
            let padding = after.len() - after.trim_start_matches('=').len();
            spans.push(span.start..span.start + value.len() + padding);
        }
    }
    spans
}

/// Random, and neither a path nor names with dots between them, nor a mangled symbol.
fn is_token(value: &str) -> bool {
    let is_path = value.contains('/') && (value.contains('.') || !has_both_cases(value));
    let words = value.split(|c: char| !c.is_ascii_lowercase()).filter(|run| run.len() >= 5).count();
    let is_wordy = has_both_cases(value) && words > 1 + value.len() / 20;
    value.starts_with(|c: char| c.is_ascii_alphanumeric())
        && value.split('_').count() <= 2 + value.len() / 16
        && value.split('.').any(|part| part.len() >= MIN_TOKEN_BYTES)
        && is_random(value)
        && !(is_path || is_wordy)
}

fn has_both_cases(value: &str) -> bool {
    value.contains(|c: char| c.is_ascii_lowercase())
        && value.contains(|c: char| c.is_ascii_uppercase())
}

/// Whether `before` ends in a setting or an option that could take a secret. Hashes are written in
/// one case, so such a value counts only in a variable of the environment.
fn is_assigned(before: &str, value: &str) -> bool {
    let tied = before.trim_end_matches(['"', '\'']).trim_end_matches(' ');
    let (named, has_sign) = tied.strip_suffix(['=', ':']).map_or((tied, false), |it| (it, true));
    let named = named.trim_end_matches([' ', '"', '\'']);
    let lead = named.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || "_-.".contains(c));
    let name = &named[lead.len()..];
    // A link's parameters are what make it work, and a sentence may end in a colon.
    let is_in_link = lead.ends_with(['?', '&', '/', '#']);
    let is_in_prose =
        tied.ends_with(':') && lead.trim_end_matches(' ').ends_with(char::is_alphanumeric);
    let is_setting = if has_sign { !is_in_prose } else { name.starts_with('-') };
    is_setting
        && !is_in_link
        && name.contains(|c: char| c.is_ascii_alphabetic())
        && !is_about_other_things(name)
        && (has_both_cases(value) || is_variable(name) && value.len() >= MIN_ONE_CASE_BYTES)
}
