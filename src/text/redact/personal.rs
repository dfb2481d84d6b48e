//! Personal data: e-mail addresses, card numbers and social security numbers.

use std::collections::BTreeSet;
use std::ops::Range;

use super::scan::{Secret, around};

/// `icon@2x.png` and `worker@main.service` are shaped like addresses.
const FILE_ENDINGS: &[&str] = &[
    "png", "jpg", "jpeg", "gif", "svg", "webp", "js", "mjs", "ts", "css", "json", "yml", "yaml",
    "tgz", "patch", "service",
];

pub fn find(text: &str, found: &mut Vec<Secret>) {
    let secret_ends = found.iter().map(|secret| secret.span.end).collect();
    let spans = addresses(text, &secret_ends).into_iter().chain(numbers(text));
    found.extend(spans.map(|span| Secret { span, is_credential: false }));
}

fn addresses(text: &str, secret_ends: &BTreeSet<usize>) -> Vec<Range<usize>> {
    let is_local = |c: char| (c.is_alphanumeric() && c < '\u{2e80}') || "._%+-".contains(c);
    let is_domain = |c: char| c.is_ascii_alphanumeric() || ".-".contains(c);
    let mut spans = Vec::new();
    for (at, _) in text.match_indices('@') {
        let (before, after) = around(text, at..at + 1);
        let lead = before.trim_end_matches(is_local);
        let local =
            before.get(lead.len()..).unwrap_or_default().trim_start_matches(['.', '_', '-']);
        let domain =
            after.split(|c| !is_domain(c)).next().unwrap_or_default().trim_end_matches(['.', '-']);
        // `git@host:path` and `https://user:password@host` name a server.
        let is_server = local == "git" || lead.ends_with("//") || secret_ends.contains(&at);
        if !local.is_empty() && !is_server && is_mail_domain(domain) {
            spans.push(at - local.len()..at + 1 + domain.len());
        }
    }
    spans
}

fn is_mail_domain(domain: &str) -> bool {
    domain.rsplit_once('.').is_some_and(|(name, ending)| {
        let is_version = name.trim_start_matches('v').starts_with(|c: char| c.is_ascii_digit())
            && name.contains('.');
        let is_ending = ending.len() >= 2 && ending.bytes().all(|b| b.is_ascii_alphabetic());
        !name.is_empty() && !is_version && is_ending && !FILE_ENDINGS.contains(&ending)
    })
}

fn numbers(text: &str) -> Vec<Range<usize>> {
    /// A card number is written in five groups at most.
    const MAX_GROUPS: usize = 5;
    let (groups, mut spans) = (digit_groups(text), Vec::new());
    for (first, group) in groups.iter().enumerate() {
        for last in groups.iter().skip(first).take(MAX_GROUPS) {
            let span = group.start..last.end;
            let Some(number) = text.get(span.clone()).filter(|it| it.len() <= 23) else { break };
            if (is_social_security(number) || is_card(number)) && stands_alone(text, span.clone()) {
                spans.push(span);
            }
        }
    }
    spans
}

fn digit_groups(text: &str) -> Vec<Range<usize>> {
    let mut groups: Vec<Range<usize>> = Vec::new();
    for (at, _) in text.bytes().enumerate().filter(|(_, byte)| byte.is_ascii_digit()) {
        match groups.last_mut() {
            Some(group) if group.end == at => group.end += 1,
            _ => groups.push(at..at + 1),
        }
    }
    groups
}

/// Not a piece of a hash, a decimal, a path or a longer id.
fn stands_alone(text: &str, span: Range<usize>) -> bool {
    let (before, after) = around(text, span);
    let joins = |c: char| c.is_ascii_alphanumeric() || "-_/".contains(c);
    let is_decimal =
        after.strip_prefix('.').is_some_and(|it| it.starts_with(|c: char| c.is_ascii_digit()));
    !before.ends_with(joins) && !before.ends_with('.') && !after.starts_with(joins) && !is_decimal
}

fn is_social_security(number: &str) -> bool {
    let shape = number.bytes().map(|b| if b.is_ascii_digit() { b'0' } else { b });
    shape.eq(*b"000-00-0000") && !number.starts_with("000")
}

fn is_card(number: &str) -> bool {
    if number.len() < 14 || !number.bytes().all(|b| b.is_ascii_digit() || b" -".contains(&b)) {
        return false;
    }
    let digits: Vec<u32> = number.chars().filter_map(|c| c.to_digit(10)).collect();
    let is_issued = matches!(
        (digits.as_slice(), digits.len()),
        ([4, ..] | [5, 1..=5, ..] | [2, 2..=7, ..] | [3, 5, ..] | [6, 0 | 2 | 4 | 5, ..], 16)
            | ([3, 4 | 7, ..], 15)
            | ([3, 0 | 6 | 8, ..], 14)
    );
    let luhn = digits.iter().rev().enumerate().map(|(place, digit)| match place % 2 {
        0 => *digit,
        _ => digit * 2 / 10 + digit * 2 % 10,
    });
    is_issued
        && number.split([' ', '-']).all(|group| group.len() >= 4)
        && luhn.sum::<u32>() % 10 == 0
}
