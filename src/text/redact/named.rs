//! Secrets that a name gives away, in each of the ways that text ties a value to a name.

use std::ops::Range;

use memchr::memmem::find_iter;

use super::lists;
use super::names::{self, Needs};
use super::scan::{Secret, around, capture, first_line, shifted};
use super::values::{is_code, is_message, is_mixed, is_placeholder, is_random};
use crate::text::pattern::Pattern;
use crate::text::prefix;
use crate::text::suffix;

const MAX_NAME_BYTES: usize = 80;
const MAX_VALUE_BYTES: usize = 16_384;
/// Bounds the work on a value that turns out to be no secret.
const MAX_BARE_VALUE_BYTES: usize = 256;

/// Where a value ends.
#[derive(Clone, Copy, PartialEq)]
enum Extent {
    /// With the pattern's first group.
    Group,
    /// It follows the match, to its closing quote or else to the next space.
    Word,
    /// The same, but a value that has its line to itself runs to the end of it.
    Line,
}

/// How a value is tied to a name.
struct Tie {
    /// Matches the end of the line before the name.
    before: Option<Pattern>,
    /// Matches from the end of the name.
    after: Pattern,
    extent: Extent,
    strength: Strength,
}

#[derive(Clone, Copy)]
enum Strength {
    Firm,
    /// Prose and tables hold other things in that place, so not even a password is just anything.
    Loose,
    /// The next word, whatever it is.
    Faint,
}

const fn tie(after: &'static str, extent: Extent, strength: Strength) -> Tie {
    Tie { before: None, after: Pattern::new(after), extent, strength }
}

const fn tie_after(before: &'static str, after: &'static str, extent: Extent) -> Tie {
    Tie {
        before: Some(Pattern::new(before)),
        after: Pattern::new(after),
        extent,
        strength: Strength::Firm,
    }
}

/// The first that matches counts.
#[rustfmt::skip]
static TIES: [Tie; 21] = [
    // `name: DB_PASSWORD` and then `value: X`, in YAML, JSON or XML.
    tie(r#"^["']?,?\s+["']?[Vv]alue["']? ?[:=] *|^","[Vv]alue":"#, Extent::Word, Strength::Firm),
    // A block of YAML.
    tie(r"^: *[|>][+-]?\r?\n +(\S+(?: \S+)*(?:\r?\n +[^\s:]+(?m:\r?$))*)", Extent::Group, Strength::Firm),
    // A property list, and an element of XML.
    tie(r"^</key>\s*<string>([^<\n]+)<", Extent::Group, Strength::Firm),
    tie_after(r#"(?:<|<[\w:]+ (?:name|key)=")$"#, r#"^"?>(?:<!\[CDATA\[)?([^<\n]{1,500}?)(?:\]\]>)?</"#, Extent::Group),
    // `define('DB_PASSWORD', 'X')`.
    tie_after(r#"\( *["']$"#, r#"^["'], *(?:"([^"\n]+)"|'([^'\n]+)')"#, Extent::Group),
    // `setPassword("X")`.
    tie_after(r"\.$", r#"^\((?:"([^"\n]+)"|'([^'\n]+)')\)"#, Extent::Group),
    // `auth=("user", "X")`.
    tie(r#"^=?\(["'][^"'\n]{1,100}["'], *(?:"([^"\n]+)"|'([^'\n]+)')\)"#, Extent::Group, Strength::Firm),
    // The row of a table. Its heading is followed by dashes.
    tie(r"^[*`]* *\| *`?([^\s|`]+)`? *\|", Extent::Group, Strength::Loose),
    // The answer under a form's heading.
    tie_after(r"^(?:#+ |\*\*)(?:\w+ ){0,3}$", r"^[:*]*\r?\n\s*(?:```\w*\s+)?`?([^\s`#][^\s`]*)`?(?m: *\r?$)", Extent::Group),
    // The default for a variable, in a shell, in JavaScript and in Terraform.
    tie(r#"^(?::-([^\s}$]+)\}|\]? *(?:\|\||\?\?) *(?:"([^"\n]+)"|'([^'\n]+)'))"#, Extent::Group, Strength::Firm),
    tie(r#"^" \{[^{}]{0,200}?\bdefault *= *"([^"\n]+)""#, Extent::Group, Strength::Firm),
    // On the line below its name.
    tie(r"^:[ \t]*\r?\n\s*([^\s:`-][^\s:]*)(?m: *\r?$)", Extent::Group, Strength::Loose),
    // Name and value in one pair of quotes.
    tie_after(r#"(?:-[eF]|--env|-|=|\[|,) ?"$"#, r#"^=([^"\n&;=]+)""#, Extent::Group),
    // Rust's debug output.
    tie(r#"^: Some\("([^"\n]+)"\)"#, Extent::Group, Strength::Firm),
    // A declaration with a type.
    tie(r#"^: ?&?\w+ = (?:"([^"\n]+)"|'([^'\n]+)')"#, Extent::Group, Strength::Firm),
    tie(r#"^\\?["'`*\]]*[ \t]*(?:=>|:=|\?=|[=:：])(?:\*\*)?[ \t]*"#, Extent::Line, Strength::Firm),
    // One of several, as in `Unseal Key 1: X`.
    tie(r"^ #?\d{1,2}: +", Extent::Word, Strength::Loose),
    // An option, a Dockerfile, a shell, or SQL.
    tie_after(r"(?:(?:^|\s)--?|^(?:ENV|ARG) |\bset(?:x|env| -\w+)? |(?i:with|encrypted) )$", r"^ +", Extent::Word),
    tie(r"^ (?:is|was|to|ist|es|est|-|->):? ", Extent::Word, Strength::Loose),
    // "The token that I use is X".
    tie(r"^(?: [A-Za-z']+){1,5}?(?: is:?| was|:) ", Extent::Word, Strength::Faint),
    // A line of `.netrc`.
    tie(r"^[ \t]+", Extent::Word, Strength::Faint),
];

pub fn find(text: &str, lower_case: &str, found: &mut Vec<Secret>) {
    let places = names::LITERALS.split(' ').flat_map(|it| find_iter(lower_case.as_bytes(), it));
    let mut places: Vec<_> = places.collect();
    places.sort_unstable();
    let mut done = 0;
    for at in places {
        if at >= done {
            let name = name_around(text, at);
            let (_, after) = around(text, name.clone());
            let mut secrets =
                lists::find(&text[name.clone()], prefix(after, MAX_VALUE_BYTES), name.end);
            if secrets.is_empty() {
                secrets.extend(secret_after(text, name.clone()));
            }
            done = secrets.last().map_or(name.end, |secret| secret.span.end);
            found.extend(secrets);
        }
    }
}

fn name_around(text: &str, at: usize) -> Range<usize> {
    let belongs = |c: char| c.is_ascii_alphanumeric() || "_-.".contains(c);
    let (before, after) = around(text, at..at);
    let start = before.trim_end_matches(belongs).len();
    let end = text.len() - after.trim_start_matches(belongs).len();
    let dashes = text[start..end].len() - text[start..end].trim_start_matches('-').len();
    start + dashes..end
}

fn secret_after(text: &str, span: Range<usize>) -> Option<Secret> {
    let name = text.get(span.clone()).filter(|name| name.len() <= MAX_NAME_BYTES)?;
    let (before, after) = around(text, span.clone());
    let before = suffix(before, MAX_NAME_BYTES).rsplit('\n').next()?;
    let after = prefix(after, MAX_VALUE_BYTES);
    // The user of a URL is no name, and its password has a pattern.
    if before.ends_with("://") || is_place_in_file(name, after) {
        return None;
    }
    let mut needs = match before.strip_suffix(' ').and_then(|it| it.rsplit([' ', '*']).next()) {
        // In prose, "API key" and "public key" are names too.
        Some(word) if name.eq_ignore_ascii_case("key") => names::needs(&format!("{word}_key")),
        _ => names::needs(name),
    }?;
    let is_certain = needs <= Needs::Quotes;
    if before.ends_with(['?', '&']) {
        needs = if is_certain { Needs::Anything } else { Needs::Mixture };
    }
    // A method's name is what follows the last dot.
    let lead = if after.starts_with('(') && name.contains('.') { "." } else { before };
    let (tie, matched) = TIES.iter().find_map(|tie| {
        let matched = capture(&tie.after, after)?;
        tie.before.as_ref().is_none_or(|it| it.regex().is_match(lead)).then_some((tie, matched))
    })?;

    let (sign, rest) = after.split_at_checked(matched.end)?;
    let (value, is_quoted) = match (tie.extent, quoted(rest)) {
        (Extent::Group, _) => (matched, true),
        (Extent::Word, _) if rest.starts_with('-') => return None,
        (_, Some(inner)) => (shifted(inner, matched.end), true),
        (Extent::Line, None) if starts_line(before) => {
            (shifted(0..bare(rest, name, true)?, matched.end), false)
        }
        _ if sign.ends_with(' ') && starts_prose(rest) && !follows_option(before) => return None,
        _ => (shifted(0..bare(rest, name, false)?, matched.end), false),
    };
    let words = after.get(value.clone())?;
    let is_secret = match (tie.strength, needs) {
        (Strength::Firm, Needs::Anything) => true,
        (Strength::Firm, Needs::Quotes) if is_quoted => true,
        (_, Needs::Anything) if is_quoted && tie.extent == Extent::Word => {
            !rest.starts_with('`') || sign.len() > 1 || is_mixed(words)
        }
        // GnuPG prints `key` before a fingerprint.
        (Strength::Faint, Needs::Randomness) => false,
        (Strength::Faint, Needs::Quotes | Needs::Mixture) | (_, Needs::Randomness) => {
            is_random(words)
        }
        // Test runners print `PASS: test_2`.
        _ => is_mixed(words) && !(name == "PASS" && words.to_lowercase().starts_with("test")),
    };
    let is_credential = is_certain && is_random(words);
    (is_secret && !is_placeholder(words))
        .then(|| Secret { span: shifted(value, span.end), is_credential })
}

/// `password.rs:42`, as a compiler or a test runner prints it.
fn is_place_in_file(name: &str, after: &str) -> bool {
    let extension = name.rsplit_once('.').map(|(_, extension)| extension);
    extension.is_some_and(|it| it.len() <= 5 && names::needs(it).is_none())
        && after
            .strip_prefix(':')
            .is_some_and(|line| line.starts_with(|c: char| c.is_ascii_digit()))
}

/// Whether only indentation, a bullet or a keyword stands before the name.
fn starts_line(before: &str) -> bool {
    matches!(before.trim_matches([' ', '\t', '-', '*', '#', '>']), "" | "export" | "set" | "ENV")
}

/// Whether an option stands before the one that is being read, as in a command and not in prose.
fn follows_option(before: &str) -> bool {
    before.ends_with('-') && before.trim_end_matches('-').contains(" -")
}

/// Two plain words in a row.
fn starts_prose(text: &str) -> bool {
    static WORDS: Pattern =
        Pattern::new(r"^[A-Za-z][a-z']{0,20},? [A-Za-z][a-z']{0,20}(?:$|[\s.,])");
    WORDS.regex().is_match(text)
}

/// What stands inside the quotes that open `text`. A quote that never closes ends with its line.
fn quoted(text: &str) -> Option<Range<usize>> {
    let quote = ["\\\"", "\"", "'", "`"].into_iter().find(|quote| text.starts_with(quote))?;
    let inner = first_line(&text[quote.len()..]);
    // A quote inside the value is escaped or doubled, or has more of the value after it.
    let closes = |at: &usize| {
        let (before, after) = around(inner, *at..at + quote.len());
        let is_doubled = before.ends_with(quote) || after.starts_with(quote);
        !before.ends_with('\\') && !is_doubled && !after.starts_with(char::is_alphanumeric)
    };
    let end = inner.match_indices(quote).map(|(at, _)| at).find(closes);
    Some(shifted(0..end.unwrap_or(inner.trim_end().len()), quote.len()))
}

/// The length of a value without quotes. `None` for code, and for the start of a message.
fn bare(text: &str, name: &str, is_alone: bool) -> Option<usize> {
    static NEXT_SETTING: Pattern =
        Pattern::new(r"(?:; ?[A-Za-z][\w .-]{0,30}|[&,] ?[A-Za-z][\w.-]{0,30})=");
    static NEXT_ON_LINE: Pattern = Pattern::new(r"\s+(?:#|//|\\$|&&|[\w.-]+[=:])|, ");
    let line = first_line(prefix(text, MAX_BARE_VALUE_BYTES));
    let word = line.split([' ', '\t', '`']).next()?;
    let is_variable = names::is_variable(name);
    let member = name.trim_start_matches("self.").trim_start_matches("this.");
    let is_own_name = !is_variable && word.trim_end_matches([',', ')', ';']).ends_with(member);
    if word.starts_with([':', '=']) || word.starts_with("\\u{") || is_code(line) || is_own_name {
        return None;
    }
    if word.len() == MAX_BARE_VALUE_BYTES {
        return text.split(char::is_whitespace).next().map(str::len);
    }
    let up_to =
        |pattern, text| capture(pattern, text).map_or(text, |next| prefix(text, next.start));
    let value =
        if is_alone && !is_random(word) { up_to(&NEXT_ON_LINE, line).trim_end() } else { word };
    if is_message(value) {
        return None;
    }
    if is_alone && is_variable && !value.contains(';') {
        return Some(value.len());
    }
    let end = capture(&NEXT_SETTING, line).map_or(value.len(), |next| next.start.min(value.len()));
    Some(without_closers(prefix(value, end)).len())
}

/// Without the punctuation of the sentence or the code around it.
fn without_closers(value: &str) -> &str {
    let is_closer = |c: char| match c {
        ')' => !value.contains('('),
        ']' => !value.contains('['),
        '}' => !value.contains('{'),
        _ => ".,;\"'".contains(c),
    };
    value.trim_end_matches(is_closer)
}
