//! What stands within a line: icons, hidden comments, bold spans and labels.

use std::borrow::Cow;

use memchr::{memchr_iter, memchr2, memchr2_iter, memchr3};

/// `split_once`, without the set-up that it pays for on every call.
pub fn split_at<'a>(text: &'a str, needle: &str) -> Option<(&'a str, &'a str)> {
    let (bytes, needle) = (text.as_bytes(), needle.as_bytes());
    let at = memchr_iter(*needle.first()?, bytes).find(|&at| bytes[at..].starts_with(needle))?;
    Some((text.get(..at)?, text.get(at + needle.len()..)?))
}

/// A line without its icons and hidden comments. Code spans are left as they are.
pub fn visible(line: &str) -> Cow<'_, str> {
    // Code spans matter only on a line that has something to take out.
    if memchr2(b'<', b'!', line.as_bytes()).is_none() {
        return line.into();
    }
    let mut kept = String::new();
    let (mut copied, mut at) = (0, 0);
    // Each miss reads to the end of the line; a few are allowed, so that the work stays linear.
    let mut misses_left = 8;
    while misses_left > 0
        && let Some(offset) = memchr3(b'<', b'`', b'!', &line.as_bytes()[at..])
    {
        at += offset;
        let rest = &line[at..];
        let ticks = rest.bytes().take_while(|&byte| byte == b'`').count();
        let (start, end) = match DECORATIONS.iter().find(|(start, _)| rest.starts_with(start)) {
            Some(&decoration) => decoration,
            None if (1..=MAX_TICKS).contains(&ticks) => (&rest[..ticks], &rest[..ticks]),
            None => {
                at += ticks.max(1);
                continue;
            }
        };
        let Some((inside, after)) = split_at(&rest[start.len()..], end) else {
            misses_left -= 1;
            at += start.len();
            continue;
        };
        let next = line.len() - after.len();
        if ticks == 0 && is_decoration(start, inside) {
            kept.push_str(&line[copied..at]);
            copied = next;
            at = next;
        } else {
            at = if ticks > 0 { next } else { at + start.len() };
            misses_left -= usize::from(ticks == 0);
        }
    }
    if copied == 0 { line.into() } else { (kept + &line[copied..]).into() }
}

/// The longest run of backticks that opens a code span.
const MAX_TICKS: usize = 16;

const DECORATIONS: [(&str, &str); 7] = [
    ("<!--", "-->"),
    ("<picture>", "</picture>"),
    ("<a href=\"#\">", "</a>"),
    ("<a href=\"\">", "</a>"),
    ("<sub><sub>", "</sub></sub>"),
    ("<img ", ">"),
    ("![", ")"),
];

/// An image is an icon if it is a drawing; a person's screenshot is part of what they say.
fn is_decoration(start: &str, inside: &str) -> bool {
    !matches!(start, "<img " | "![") || inside.contains(".svg") || inside.contains("shields.io/")
}

/// The alternative texts of the images on a line, in HTML or Markdown.
pub fn alt_texts(line: &str) -> impl Iterator<Item = &str> {
    let between = move |start: &'static str, end: char| {
        line.split(start).skip(1).filter_map(move |rest| Some(rest.split_once(end)?.0))
    };
    between("alt=\"", '"').chain(between("![", ']'))
}

/// The text of a summary or heading, without tags, entities and the marks around it.
pub fn label(html: &str) -> Cow<'_, str> {
    let html = html.trim_start_matches('#').trim_ascii();
    let html = bold(html).filter(|(_, rest)| rest.is_empty()).map_or(html, |(inside, _)| inside);
    if memchr3(b'<', b'&', b'\n', html.as_bytes()).is_none() {
        return html.into();
    }
    let mut text = String::with_capacity(html.len());
    for (index, piece) in html.split('<').enumerate() {
        let is_tag = index > 0 && piece.starts_with(|c: char| c == '/' || c.is_ascii_lowercase());
        match piece.split_once('>') {
            Some(("code" | "/code", after)) if is_tag => text.extend(["`", after]),
            Some((_, after)) if is_tag => text.push_str(after),
            _ => text.extend([if index > 0 { "<" } else { "" }, piece]),
        }
    }
    const ENTITIES: [(&str, &str); 6] = [
        ("&lt;", "<"),
        ("&gt;", ">"),
        ("&quot;", "\""),
        ("&#39;", "'"),
        ("&nbsp;", " "),
        ("&amp;", "&"),
    ];
    if text.contains('&') {
        text = ENTITIES.iter().fold(text, |text, (entity, plain)| text.replace(entity, plain));
    }
    text.replace('\n', " ").trim().to_owned().into()
}

/// A label without the emoji or `:shortcode:` in front of its words.
pub fn words(label: &str) -> &str {
    let shortcode = label.strip_prefix(':').and_then(|rest| rest.split_once(": "));
    let label = shortcode.map_or(label, |(_, rest)| rest);
    // The "information" emoji counts as a letter.
    label.trim_start_matches(|c: char| !c.is_alphanumeric() || c == 'ℹ').trim_end()
}

/// Splits `Name (3)` or `Name: 3` into the name and the count.
pub fn counted(label: &str) -> (&str, Option<usize>) {
    if !matches!(label.trim_ascii_end().as_bytes(), [.., b')' | b']' | b'0'..=b'9']) {
        return (label, None);
    }
    let in_brackets = |open, close| label.strip_suffix(close)?.rsplit_once(open);
    in_brackets('(', ')')
        .or_else(|| in_brackets('[', ']').filter(|(name, _)| name.ends_with(' ')))
        .or_else(|| label.rsplit_once(": "))
        .or_else(|| label.rsplit_once(" · "))
        .and_then(|(name, count)| Some((name.trim_end(), Some(count.trim().parse().ok()?))))
        .unwrap_or((label, None))
}

/// The bold span that `text` starts with, and what follows it.
pub fn bold(text: &str) -> Option<(&str, &str)> {
    let inside = text.strip_prefix("**")?;
    // A title can hold stars of its own in code, as in `**/*.rs`.
    let mut in_code = false;
    let bytes = inside.as_bytes();
    let end = memchr2_iter(b'`', b'*', bytes).find(|&at| {
        in_code ^= bytes[at] == b'`';
        !in_code && bytes[at..].starts_with(b"**") && bytes.get(at + 2) != Some(&b'*')
    });
    let end = end.or_else(|| inside.strip_suffix("**").map(str::len))?;
    Some((inside[..end].trim(), inside[end + 2..].trim()))
}

pub fn starts_with_ignoring_case(text: &str, prefix: &str) -> bool {
    let start = text.as_bytes().get(..prefix.len());
    start.is_some_and(|start| start.eq_ignore_ascii_case(prefix.as_bytes()))
}

/// A thematic break.
pub fn is_rule(text: &str) -> bool {
    matches!(text, "---" | "***" | "___" | "<hr>" | "<hr/>" | "<hr />")
}

/// The first sentence of a line, in any script. Stored keys are made from titles that this cuts,
/// so it must not follow changes to `text::sentences`.
pub fn first_sentence(text: &str) -> &str {
    let mut in_code = false;
    for (at, c) in text.char_indices() {
        in_code ^= c == '`';
        let (sentence, rest) = text.split_at(at + c.len_utf8());
        let ends = match c {
            '。' | '！' | '？' => true,
            '!' | '?' => rest.starts_with(' '),
            '.' => {
                let is_short_for = |word: &&str| sentence.ends_with(word);
                rest.starts_with(' ') && !["e.g.", "i.e.", " vs.", " cf."].iter().any(is_short_for)
            }
            _ => false,
        };
        if ends && !in_code {
            return sentence;
        }
    }
    text
}
