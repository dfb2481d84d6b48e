//! Puts other people's text into our Markdown so that it stays text: it cannot ping, link,
//! embed, format, or open or close a marker.

use crate::text::one_line;

/// Invisible, and enough to stop GitHub from reading `@name` or `#12`. A backslash is not: GitHub
/// looks for those after it has rendered the Markdown.
pub const WORD_JOINER: char = '\u{2060}';

/// These look for their name in a comment's source, so code does not hide a mention from them.
pub const LISTENING_BOTS: [&str; 8] =
    ["claude", "coderabbit", "codex", "copilot", "cursor", "dependabot", "gemini", "greptile"];

/// One line of prose. Code spans stay code spans, and addresses become code spans.
pub fn inline(text: &str) -> String {
    let line = one_line(&printable(text));
    let mut out = String::with_capacity(line.len());
    let mut rest = line.as_str();
    while let Some((before, code, after)) = split_at_code(rest) {
        push_prose(&mut out, before);
        push_code(&mut out, code);
        rest = after;
    }
    push_prose(&mut out, rest);
    out
}

/// [`inline`], for a table, where a pipe ends the cell even inside a code span.
pub fn cell(text: &str) -> String {
    // The joiner keeps a backslash in a code span from cancelling ours.
    inline(text).replace("\\|", &format!("\\{WORD_JOINER}|")).replace('|', "\\|")
}

/// One line as a code span.
pub fn code(text: &str) -> String {
    let text = without_signals(&one_line(&printable(text)));
    if text.is_empty() {
        return text;
    }
    let ticks = "`".repeat(longest_backtick_run(&text) + 1);
    let pad = if text.contains('`') { " " } else { "" };
    format!("{ticks}{pad}{text}{pad}{ticks}")
}

/// A fenced block that its content cannot close. It belongs at the start of a line.
pub fn fenced(language: &str, text: &str) -> String {
    let text = without_commands(&without_signals(&printable(text)));
    let fence = "`".repeat(longest_backtick_run(&text).max(2) + 1);
    format!("{fence}{language}\n{}\n{fence}", text.trim_matches('\n'))
}

/// Drops control characters, and those that reorder the text around them.
fn printable(text: &str) -> String {
    let is_hidden = |c: char| {
        (c.is_control() && !matches!(c, '\n' | '\t'))
            || matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
    };
    text.replace("\r\n", "\n").replace('\r', "\n").replace(is_hidden, "")
}

/// Code shows these as text, but other programs look for markers and for their own names without
/// parsing Markdown.
fn without_signals(text: &str) -> String {
    let is_bots = |name: &str| {
        LISTENING_BOTS
            .iter()
            .any(|bot| name.get(..bot.len()).is_some_and(|it| it.eq_ignore_ascii_case(bot)))
    };
    let names = text.split('@').enumerate().map(|(index, name)| match index > 0 && is_bots(name) {
        true => format!("{WORD_JOINER}{name}"),
        false => name.to_owned(),
    });
    let text = names.collect::<Vec<_>>().join("@");
    text.replace("<!--", &format!("<{WORD_JOINER}!--")).replace("-->", &format!("--{WORD_JOINER}>"))
}

/// Keeps a line such as `/lgtm` or `/approve cancel` from being a command to another bot.
pub fn without_commands(text: &str) -> String {
    let lines = text.split_inclusive('\n').map(|line| {
        let (indent, rest) = line.split_at(line.len() - line.trim_start().len());
        let name = rest.strip_prefix('/').and_then(|it| it.split(char::is_whitespace).next());
        let is_word =
            |name: &str| name.bytes().all(|it| it.is_ascii_alphanumeric() || b"-_".contains(&it));
        match name.is_some_and(|name| !name.is_empty() && is_word(name)) {
            true => format!("{indent}{WORD_JOINER}{rest}"),
            false => line.to_owned(),
        }
    });
    lines.collect()
}

fn longest_backtick_run(text: &str) -> usize {
    text.split(|c| c != '`').map(str::len).max().unwrap_or(0)
}

/// The text before, inside and after the first pair of backtick runs.
fn split_at_code(text: &str) -> Option<(&str, &str, &str)> {
    let (before, rest) = text.split_once('`')?;
    let (code, after) = rest.trim_start_matches('`').split_once('`')?;
    Some((before, code, after.trim_start_matches('`')))
}

fn push_code(out: &mut String, text: &str) {
    if out.ends_with('`') {
        out.push(WORD_JOINER);
    }
    out.push_str(&code(text));
}

fn push_prose(out: &mut String, prose: &str) {
    for (index, word) in prose.split(' ').enumerate() {
        if index > 0 {
            out.push(' ');
        }
        if word.contains("://") || word.to_ascii_lowercase().contains("www.") {
            push_code(out, word);
        } else {
            push_word(out, word);
        }
    }
}

fn push_word(out: &mut String, word: &str) {
    let mut previous = None;
    let mut chars = word.char_indices().peekable();
    while let Some((at, c)) = chars.next() {
        let next = chars.peek().map(|&(_, next)| next);
        let inside_word =
            previous.is_some_and(char::is_alphanumeric) && next.is_some_and(char::is_alphanumeric);
        let opens_block = match c {
            '#' | '-' | '+' | '=' => out.is_empty(),
            '.' | ')' => next.is_none() && out.bytes().all(|byte| byte.is_ascii_digit()),
            _ => false,
        };
        match c {
            '<' => out.push_str("&lt;"),
            '>' => out.push_str("&gt;"),
            '&' if next.is_some() => out.push_str("&amp;"),
            '_' if inside_word => out.push(c),
            '\\' | '`' | '*' | '_' | '~' | '[' | ']' | '$' => out.extend(['\\', c]),
            _ if opens_block => out.extend(['\\', c]),
            _ => out.push(c),
        }
        let before_digit = next.is_some_and(|next| next.is_ascii_digit());
        let ends_gh = || at >= 2 && word.as_bytes()[at - 2..at].eq_ignore_ascii_case(b"gh");
        if c == '@' || (before_digit && (c == '#' || (c == '-' && ends_gh()))) {
            out.push(WORD_JOINER);
        }
        previous = Some(c);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

    use super::*;

    #[test]
    fn reads_as_it_was_written() {
        for (text, expected) in [
            ("Run `make all` in my_dir.", "Run `make all` in my_dir."),
            ("ask @team\r\nabout #12 or GH-3", "ask @^team about #^12 or GH-^3"),
            ("see https://example.com/a_b", "see `https://example.com/a_b`"),
            ("![x](y) <b>", "!\\[x\\](y) &lt;b&gt;"),
            (
                "try `@coderabbitai ignore` or `@Override`",
                "try `@^coderabbitai ignore` or `@Override`",
            ),
            ("1. first", "1\\. first"),
            ("3.12.1", "3.12.1"),
        ] {
            assert_eq!(inline(text).replace(WORD_JOINER, "^"), expected);
        }
    }

    fn hostile() -> impl Strategy<Value = String> {
        let pieces = prop::sample::select(vec![
            "@a",
            "#1",
            "GH-1",
            "`",
            "```",
            "\\",
            "|",
            "\n",
            "\r",
            " ",
            "<!--",
            "-->",
            "<b>",
            "*",
            "_",
            "[a](b)",
            "http://a.b",
            "www.a.b",
            "&#64;",
            "a",
            "1.",
            "-",
            "~~",
            "#",
            "é",
            "\0",
        ]);
        prop::collection::vec(pieces, 0..12).prop_map(|pieces| pieces.concat())
    }

    fn events(markdown: &str) -> Vec<Event<'_>> {
        Parser::new_ext(markdown, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH).collect()
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn prose_renders_as_text_and_code_alone(text in hostile()) {
            let markdown = inline(&text);
            prop_assert!(!markdown.contains("<!--") && !markdown.contains("-->"));
            let mut shown = String::new();
            for event in events(&markdown) {
                match event {
                    Event::Text(text) => shown.push_str(&text),
                    Event::Code(_) => shown.push(' '),
                    Event::Start(Tag::Paragraph) | Event::End(TagEnd::Paragraph) => {}
                    other => prop_assert!(false, "{other:?} in {markdown:?}"),
                }
            }
            for live in ["@a", "#1", "GH-1", "://", "www."] {
                prop_assert!(!shown.contains(live), "{live} in {markdown:?}");
            }
        }

        #[test]
        fn a_cell_stays_one_cell(text in hostile()) {
            let table = format!("|a|b|\n|-|-|\n| {} | last |", cell(&text));
            prop_assert!(events(&table).contains(&Event::Text("last".into())), "{table}");
        }

        #[test]
        fn a_block_ends_where_we_end_it(text in hostile()) {
            let markdown = format!("{}\n\nafter", fenced("text", &text));
            let paragraphs = events(&markdown).into_iter().filter(|e| *e == Event::Start(Tag::Paragraph));
            prop_assert_eq!(paragraphs.count(), 1);
        }
    }
}
