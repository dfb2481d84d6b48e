//! The slash commands in a comment: words of their own, in prose that the writer typed.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::mail::without_mail_tail;

/// Stands for code or a link, so that what follows it is not first on its line.
const NOT_PROSE: &str = "\u{fffc}";
const HTTP_METHODS: &[&str] = &["get", "post", "put", "patch", "delete", "head", "options"];
/// "The /stop endpoint" is about someone's server.
const PATH_WORDS: &[&str] = &["endpoint", "route", "path", "handler", "api", "url"];
const OPAQUE_TAGS: &[&str] = &["a", "code", "pre", "blockquote", "samp", "tt"];

/// In order of priority.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Command {
    Stop,
    Finalize,
    LoopAgain,
    Diagnose,
    Prompt,
}

/// The command that counts most.
pub fn command(comment: &str) -> Option<Command> {
    commands(comment).first().copied()
}

/// Each command once, by priority. `/stop` cancels `/diagnose`.
pub fn commands(comment: &str) -> Vec<Command> {
    if !comment.contains('/') {
        return Vec::new();
    }
    let prose = prose(without_mail_tail(comment.trim_start_matches('\u{feff}'))).to_lowercase();
    let mut found = Vec::new();
    for line in prose.lines() {
        let words: Vec<&str> = line.split_whitespace().collect();
        found.extend((0..words.len()).filter_map(|index| command_at(&words, index)));
    }
    found.sort_unstable();
    found.dedup();
    if found.contains(&Command::Stop) {
        found.retain(|command| *command != Command::Diagnose);
    }
    found
}

/// The text without the command that it starts with, if it starts with one.
pub fn after_command(text: &str) -> &str {
    fn first_word(text: &str) -> (&str, &str) {
        let text = text.trim_start();
        text.split_once(char::is_whitespace).unwrap_or((text, ""))
    }
    let (first, rest) = first_word(text);
    let (second, after_second) = first_word(rest);
    match command_at(&[&first.to_lowercase(), &second.to_lowercase()], 0) {
        Some(Command::Stop | Command::Diagnose) => rest,
        Some(_) => after_second,
        None => text,
    }
}

fn command_at(words: &[&str], index: usize) -> Option<Command> {
    let word = |at: usize| {
        words.get(at).map_or("", |it| it.trim_end_matches(['.', ',', '!', ';', ':', '。']))
    };
    let name = word(index).strip_prefix('/')?;
    let is_first = index == 0;
    if (!is_first && HTTP_METHODS.contains(&word(index - 1)))
        || PATH_WORDS.contains(&word(index + 1))
    {
        return None;
    }
    match (name, word(index + 1)) {
        ("stop", _) => Some(Command::Stop),
        ("diagnose", _) => Some(Command::Diagnose),
        ("bot", "finalize" | "finalise") => Some(Command::Finalize),
        ("bot", "loop-again") => Some(Command::LoopAgain),
        ("bot", "prompt") => Some(Command::Prompt),
        _ if !is_first || name.len() > 12 || !name.bytes().all(|b| b.is_ascii_lowercase()) => None,
        _ if is_slip_of_stop(name) => Some(Command::Stop),
        _ => (strsim::osa_distance(name, "diagnose") <= 2).then_some(Command::Diagnose),
    }
}

/// A doubled or swapped letter. One edit of any other sort makes a word: shop, step, top.
fn is_slip_of_stop(name: &str) -> bool {
    matches!(name, "sstop" | "sttop" | "stoop" | "stopp" | "tsop" | "sotp" | "stpo")
}

/// The text that renders as the writer's own prose, line by line.
fn prose(markdown: &str) -> String {
    let mut prose = String::new();
    let mut opaque = 0_usize;
    for event in Parser::new_ext(markdown, Options::ENABLE_STRIKETHROUGH) {
        match event {
            Event::Start(
                Tag::BlockQuote(_)
                | Tag::CodeBlock(_)
                | Tag::Link { .. }
                | Tag::Image { .. }
                | Tag::Strikethrough,
            ) => {
                opaque += 1;
            }
            Event::End(TagEnd::BlockQuote(_) | TagEnd::CodeBlock) => {
                opaque = opaque.saturating_sub(1)
            }
            Event::End(TagEnd::Link | TagEnd::Image | TagEnd::Strikethrough) => {
                opaque = opaque.saturating_sub(1);
                prose.push_str(NOT_PROSE);
            }
            Event::Html(html) | Event::InlineHtml(html) => opaque = after_tags(&html, opaque),
            Event::Text(text) if opaque == 0 => prose.push_str(&text),
            Event::Code(code) => {
                prose.push_str(if HTTP_METHODS.contains(&code.to_lowercase().as_str()) {
                    &code
                } else {
                    NOT_PROSE
                })
            }
            Event::SoftBreak
            | Event::HardBreak
            | Event::Start(Tag::Paragraph | Tag::Item)
            | Event::End(TagEnd::Paragraph | TagEnd::Heading(_) | TagEnd::Item) => prose.push('\n'),
            _ => {}
        }
    }
    prose
}

/// How many code, link and quote elements are open after a piece of HTML.
fn after_tags(html: &str, open: usize) -> usize {
    html.to_ascii_lowercase().split('<').skip(1).fold(open, |open, tag| {
        let name = tag
            .trim_start_matches('/')
            .split(|c: char| !c.is_ascii_alphabetic())
            .next()
            .unwrap_or_default();
        match (OPAQUE_TAGS.contains(&name), tag.starts_with('/')) {
            (true, true) => open.saturating_sub(1),
            (true, false) => open + 1,
            (false, _) => open,
        }
    })
}

#[cfg(test)]
mod tests {
    use super::Command::*;
    use super::*;

    #[track_caller]
    fn check(expected: &[Command], comments: &[&str]) {
        for comment in comments {
            assert_eq!(commands(comment), expected, "{comment:?}");
            assert_eq!(
                commands(&format!("\u{feff}{}", comment.replace('\n', "\r\n"))),
                expected,
                "{comment:?}"
            );
        }
    }

    #[test]
    fn a_word_of_its_own_counts() {
        check(
            &[Stop],
            &[
                "/stop",
                "  /STOP  ",
                "please /stop.",
                "**/stop**",
                "- /stop",
                "> quoted\n\n/stop",
                "<!-- a -->\n/stop",
            ],
        );
        check(
            &[Diagnose],
            &[
                "Same here.\n/diagnose",
                "/diagnose it fails for me too",
                "```\ncode\n```\n/diagnose /diagnose",
            ],
        );
        check(&[Finalize], &["/bot finalize", "Enough. /bot  Finalize!"]);
        check(&[LoopAgain, Prompt], &["/bot prompt\n/bot loop-again"]);
    }

    #[test]
    fn stop_wins_over_diagnose() {
        check(&[Stop], &["/diagnose /stop", "/stop\n/diagnose"]);
    }

    #[test]
    fn code_quotes_links_and_paths_hold_none() {
        check(
            &[],
            &[
                "`/stop`",
                "```\n/stop\n```",
                "~~~\n/stop",
                "    /stop",
                "> /stop",
                "- > /stop",
                "[/stop](https://example.com)",
                "https://example.com/stop",
                "<!-- /stop -->",
                "a <!--\n/stop\n--> b",
                "use <code>/stop</code>",
                "<pre>\n\n/stop\n\n</pre>",
                "POST /stop fails",
                "`GET` /stop fails",
                "the /stop endpoint",
                "start/stop",
                "/stop/now",
                "/stopped",
                "\"/stop\"",
                "/bot",
                "/bot\nprompt",
            ],
        );
    }

    #[test]
    fn the_tail_of_a_mail_holds_none() {
        check(
            &[],
            &[
                "Thanks\n\nOn Mon, 5 Jan 2026 at 10:15, concierge wrote:\nReply /stop to opt out",
                "Thanks\n\nOn Mon, 5 Jan 2026 at 10:15, concierge\n<a@example.com> wrote:\n\n/stop",
                "Thanks\n-----Original Message-----\n/stop",
                "Thanks\n\nFrom: concierge\nSent: Monday\n\n/stop",
            ],
        );
        check(&[Stop], &["On Mon, 5 Jan 2026, concierge wrote:\n> Which version?\n\n/stop"]);
    }

    #[test]
    fn a_typo_counts_only_first_on_its_line() {
        check(&[Stop], &["/stoop", "/stpo now", "Enough.\n/stopp"]);
        check(&[Diagnose], &["/diagnoze", "/daignos please"]);
        check(
            &[],
            &[
                "/shop",
                "/step",
                "/top",
                "/spot",
                "see /stoop",
                "`x` /stoop",
                "try /diagnoze",
                "/diagnostics",
            ],
        );
    }
}
