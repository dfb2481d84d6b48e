//! Secrets that their surroundings give away: `password=…`, `Bearer …`, `user:pass@host`.

use super::scan::{MASK, Spans, around, is_word_byte, runs};

/// A name that ends so holds a password, which can look like anything.
const PASSWORD_NAMES: &[&str] = &["password", "passwd", "passphrase", "pwd", "passwort", "secret"];
/// A name that ends so holds a machine's credential. Parsers have tokens too, so its value has
/// to look the part.
const TOKEN_NAMES: &[&str] = &[
    "token",
    "apikey",
    "accesskey",
    "secretkey",
    "privatekey",
    "accountkey",
    "licensekey",
    "subscriptionkey",
    "encryptionkey",
    "signingkey",
    "masterkey",
    "secretkeybase",
    "credential",
    "credentials",
    "authorization",
    "auth",
    "cookie",
    "sessionid",
    "signature",
];
/// Values that say something about the secret, or name its type.
const NO_SECRETS: &[&str] = &[
    "true",
    "false",
    "null",
    "none",
    "nil",
    "undefined",
    "string",
    "str",
    "required",
    "optional",
    "empty",
    "yes",
    "no",
    "not",
    "the",
    "invalid",
    "incorrect",
    "missing",
    "wrong",
    "bearer",
    "basic",
];
const MIN_TOKEN_LEN: usize = 8;

#[derive(Clone, Copy, PartialEq)]
enum Secret {
    Password,
    Token,
}

/// How a value is tied to its name.
#[derive(Clone, Copy, PartialEq)]
enum Tie {
    /// `name=value`, `name: value`
    Assigned,
    /// `--name value`, `Bearer value`, `the name is value`
    Spoken,
}

pub fn named_secrets(text: &str, spans: &mut Spans) {
    let mut done = 0;
    for (start, name) in runs(text, is_word_byte) {
        let (before, after) = around(text, start..start + name.len());
        let Some(secret) = secret_named(before, name).filter(|_| start >= done) else { continue };
        let Some((tie, rest)) = tie(name, after) else { continue };
        if is_code(crate::text::prefix(rest, 64)) {
            continue;
        }
        let (offset, value, is_quoted) = value_at(rest);
        let start = text.len() - rest.len() + offset;
        if is_secret(secret, tie, value, is_quoted) {
            done = start + value.len();
            spans.push(start..done);
        }
    }
}

fn secret_named(before: &str, name: &str) -> Option<Secret> {
    let qualifiers = ["API ", "api ", "Api ", "access ", "secret ", "license ", "licence "];
    if name.eq_ignore_ascii_case("key") && qualifiers.iter().any(|word| before.ends_with(word)) {
        return Some(Secret::Token);
    }
    if name.len() < 3 {
        return None;
    }
    let letters: String =
        name.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase()).collect();
    let has_suffix = |suffixes: &[&str]| suffixes.iter().any(|suffix| letters.ends_with(suffix));
    if has_suffix(PASSWORD_NAMES) || name.ends_with("_PASS") || name.ends_with("_pass") {
        Some(Secret::Password)
    } else if has_suffix(TOKEN_NAMES) || name.ends_with("_KEY") || is_scheme(name) || name == "sig"
    {
        Some(Secret::Token)
    } else {
        None
    }
}

fn is_scheme(name: &str) -> bool {
    ["bearer", "basic", "token"].iter().any(|scheme| name.eq_ignore_ascii_case(scheme))
}

/// What follows the sign or the word that ties a value to `name`.
fn tie<'a>(name: &str, after: &'a str) -> Option<(Tie, &'a str)> {
    let rest =
        after.trim_start_matches(['"', '\'', '\\', '*', '`', ']']).trim_start_matches([' ', '\t']);
    if rest.starts_with("::") || rest.starts_with("==") {
        return None;
    }
    let assigned = ["=>", ":=", "=", ":", "："].iter().find_map(|sign| rest.strip_prefix(sign));
    let element = after.strip_prefix('>');
    if let Some(value) = assigned.or(element) {
        return Some((
            Tie::Assigned,
            value.strip_prefix("**").unwrap_or(value).trim_start_matches([' ', '\t']),
        ));
    }
    let said = ["is: ", "is ", "was "].iter().find_map(|verb| rest.strip_prefix(verb));
    let follows =
        (name.starts_with("--") || is_scheme(name) || name.eq_ignore_ascii_case("password"))
            && after.starts_with(' ');
    said.or(follows.then_some(rest)).map(|value| (Tie::Spoken, value))
}

/// The value at the start of `rest`: its offset, itself, and whether it was in quotes.
fn value_at(rest: &str) -> (usize, &str, bool) {
    /// Bounds the work on a value that turns out to be no secret.
    const MAX_VALUE_CHARS: usize = 4096;
    let within = rest.char_indices().take(MAX_VALUE_CHARS);
    for quote in ["\\\"", "\"", "'", "`"] {
        if let Some(inner) = rest.strip_prefix(quote) {
            let mut closers = inner.char_indices().take(MAX_VALUE_CHARS);
            let end = closers.find(|(at, c)| {
                *c == '\n' || inner.get(*at..).is_some_and(|it| it.starts_with(quote))
            });
            let value = inner.get(..end.map_or(inner.len(), |(at, _)| at)).unwrap_or_default();
            return (quote.len(), value.trim_end(), true);
        }
    }
    let ends = |c: char| c.is_whitespace() || "\"'`,;<".contains(c);
    let end = within.take_while(|(_, c)| !ends(*c)).last().map_or(0, |(at, c)| at + c.len_utf8());
    let value = rest.get(..end).unwrap_or_default();
    // In a query string the next parameter ends the value; in a password `&` is just a letter.
    let value =
        value.split_once('&').filter(|(_, next)| next.contains('=')).map_or(value, |(it, _)| it);
    (0, value.trim_end_matches(['.', '}']), false)
}

fn is_secret(secret: Secret, tie: Tie, value: &str, is_quoted: bool) -> bool {
    if is_placeholder(value) {
        return false;
    }
    let has = |test: fn(&u8) -> bool| value.as_bytes().iter().any(test);
    let has_digit = has(u8::is_ascii_digit);
    match (secret, tie) {
        (Secret::Password, Tie::Assigned) => true,
        (Secret::Password, Tie::Spoken) => is_quoted || (has_digit && value.len() >= 6),
        (Secret::Token, _) => {
            let is_long = value.len() >= 2 * MIN_TOKEN_LEN;
            let is_encoded = value.ends_with('=') || (is_long && tie == Tie::Assigned);
            let is_one_word = !value.contains(' ') && !value.contains("://");
            value.len() >= MIN_TOKEN_LEN
                && is_one_word
                && has(u8::is_ascii_alphabetic)
                && (has_digit || is_encoded)
        }
    }
}

fn is_placeholder(value: &str) -> bool {
    value.starts_with(MASK)
        || ["${", "$(", "{{", "<", "%("].iter().any(|opening| value.starts_with(opening))
        || value
            .strip_prefix('$')
            .is_some_and(|name| name.bytes().all(|b| b.is_ascii_uppercase() || b == b'_'))
        || value.chars().all(|c| matches!(c, '*' | 'x' | 'X' | '.' | '…' | '{' | '[' | '|' | '-'))
        || NO_SECRETS.iter().any(|word| value.eq_ignore_ascii_case(word))
}

/// An expression that fetches the secret, or a path to it.
fn is_code(value: &str) -> bool {
    let is_call = value.split_once(['(', '[']).is_some_and(|(callee, _)| {
        !callee.is_empty() && callee.bytes().all(|b| b.is_ascii_alphabetic() || b"._:".contains(&b))
    });
    let starts = [
        "process.env",
        "os.environ",
        "self.",
        "this.",
        "config.",
        "secrets.",
        "~/",
        "./",
        "/home/",
        "/Users/",
        "/proc/",
        "/tmp/",
        "/usr/",
        "/var/",
        "/run/",
    ];
    is_call || starts.iter().any(|start| value.starts_with(start))
}

/// The password in `scheme://user:password@host`.
pub fn url_passwords(text: &str, spans: &mut Spans) {
    for (at, separator) in text.match_indices("://") {
        let start = at + separator.len();
        let (_, rest) = around(text, at..start);
        let authority = rest
            .split(|c: char| c.is_whitespace() || "/\"'`<>".contains(c))
            .next()
            .unwrap_or_default();
        let credentials = authority.rsplit_once('@').and_then(|(it, _)| it.split_once(':'));
        if let Some((user, password)) =
            credentials.filter(|(_, password)| !is_placeholder(password))
        {
            let start = start + user.len() + 1;
            spans.push(start..start + password.len());
        }
    }
}
