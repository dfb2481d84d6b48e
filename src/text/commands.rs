//! The slash commands in a comment: words of their own, in prose that the writer typed.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::lines;
use super::mail::without_mail_tail;

const MAX_ARGUMENTS: usize = 20;
/// Stands for a link, so that what follows it is not first on its line.
const NOT_PROSE: &str = "\u{fffc}";
const HTTP_METHODS: &[&str] = &["get", "post", "put", "patch", "delete", "head", "options"];
/// "The /stop endpoint" is about someone's server.
const PATH_WORDS: &[&str] = &["endpoint", "route", "path", "handler", "api", "url"];
const OPAQUE_TAGS: &[&str] = &["a", "code", "pre", "blockquote", "samp", "tt"];

/// In order of priority.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Command {
    Stop,
    Duplicate,
    Reply,
    Finalize,
    LoopAgain,
    Diagnose,
    Kind,
    Severity,
    Prompt,
    Ticket,
    Help,
    /// A line that starts with `/bot` and a word that names no command.
    Unknown,
}

/// How a command is written, and who may give it where.
#[derive(Debug)]
pub struct CommandSpec {
    pub command: Command,
    /// In lower case, the usual one first.
    pub spellings: &'static [&'static str],
    /// What follows it, as `/bot help` shows it.
    pub arguments: &'static str,
    pub effect: &'static str,
    pub scope: CommandScope,
    pub is_for_maintainers: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CommandScope {
    Issues,
    PullRequests,
}

pub const COMMANDS: &[CommandSpec] = &[
    anyone(
        Command::Diagnose,
        &["/diagnose"],
        "Asks about your own case. From a maintainer, about the author's",
    ),
    anyone(Command::Stop, &["/stop"], "Ends my questions to you"),
    anyone(Command::Help, &["/bot help"], "Shows this list"),
    maintainers(Command::Finalize, &["/bot finalize", "/bot finalise"], "Posts the brief now"),
    maintainers(Command::LoopAgain, &["/bot loop-again"], "Asks one more round of questions"),
    CommandSpec {
        arguments: "bug|feature|question|docs",
        ..maintainers(Command::Kind, &["/bot kind", "/bot category"], "Corrects the kind")
    },
    CommandSpec {
        arguments: "low|medium|high|critical",
        ..maintainers(Command::Severity, &["/bot severity"], "Corrects the severity")
    },
    CommandSpec {
        arguments: "#N",
        ..maintainers(Command::Duplicate, &["/bot duplicate"], "Closes this as a duplicate")
    },
    CommandSpec {
        arguments: "[NAME]",
        ..maintainers(Command::Reply, &["/bot reply"], "Posts my draft, or a saved reply")
    },
    maintainers(Command::Ticket, &["/bot ticket"], "Makes a ticket in your tracker"),
    CommandSpec {
        arguments: "[OPTIONS]",
        scope: CommandScope::PullRequests,
        ..maintainers(Command::Prompt, &["/bot prompt"], "Posts a prompt for a coding agent")
    },
];

const fn anyone(
    command: Command,
    spellings: &'static [&'static str],
    effect: &'static str,
) -> CommandSpec {
    let scope = CommandScope::Issues;
    CommandSpec { command, spellings, arguments: "", effect, scope, is_for_maintainers: false }
}

const fn maintainers(
    command: Command,
    spellings: &'static [&'static str],
    effect: &'static str,
) -> CommandSpec {
    CommandSpec { is_for_maintainers: true, ..anyone(command, spellings, effect) }
}

impl Command {
    /// Its row of [`COMMANDS`]. `Unknown` has none.
    pub fn spec(self) -> Option<&'static CommandSpec> {
        COMMANDS.iter().find(|spec| spec.command == self)
    }
}

/// A command as someone wrote it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Invocation {
    pub command: Command,
    /// The words that follow it on its line, in their own letter case and without backticks.
    pub arguments: Vec<String>,
}

/// The command that counts most.
pub fn command(comment: &str) -> Option<Command> {
    commands(comment).first().copied()
}

pub fn commands(comment: &str) -> Vec<Command> {
    invocations(comment).iter().map(|invocation| invocation.command).collect()
}

/// Each command once, by priority. `/stop` cancels `/diagnose`.
pub fn invocations(comment: &str) -> Vec<Invocation> {
    if !comment.contains('/') {
        return Vec::new();
    }
    let mut found: Vec<Invocation> = Vec::new();
    for line in prose(without_mail_tail(comment.trim_start_matches('\u{feff}'))).lines() {
        let words: Vec<&str> = line.split_whitespace().collect();
        for index in 0..words.len() {
            let Some((command, length)) = command_at(&words, index) else { continue };
            if found.iter().all(|earlier| earlier.command != command) {
                let rest = words.iter().skip(index + length).take(MAX_ARGUMENTS);
                let arguments = rest.map(|word| word.replace('`', "").replace(NOT_PROSE, " "));
                found.push(Invocation { command, arguments: arguments.collect() });
            }
        }
    }
    found.sort_by_key(|invocation| invocation.command);
    if found.first().is_some_and(|first| first.command == Command::Stop) {
        found.retain(|invocation| invocation.command != Command::Diagnose);
    }
    found
}

/// The text without the command that it starts with, if it starts with one.
pub fn after_command(text: &str) -> &str {
    let words: Vec<&str> = text.split_whitespace().take(2).collect();
    let length = command_at(&words, 0).map_or(0, |(_, length)| length);
    (0..length).fold(text, |rest, _| {
        rest.trim_start().split_once(char::is_whitespace).map_or("", |(_, rest)| rest)
    })
}

/// The command that starts at `index` of a line's words, and how many words it takes.
fn command_at(words: &[&str], index: usize) -> Option<(Command, usize)> {
    words.get(index).filter(|word| word.starts_with('/'))?;
    let word = |at: usize| {
        let word = words.get(at).copied().unwrap_or_default();
        word.trim_end_matches(['.', ',', '!', ';', ':', '。']).to_lowercase()
    };
    let is_first = index == 0;
    if (!is_first && HTTP_METHODS.contains(&word(index - 1).trim_matches('`')))
        || PATH_WORDS.contains(&&*word(index + 1))
    {
        return None;
    }
    let is_written =
        |spelling: &&&str| spelling.split(' ').zip(index..).all(|(part, at)| part == word(at));
    let exact = COMMANDS.iter().find_map(|spec| {
        Some((spec.command, spec.spellings.iter().find(is_written)?.split(' ').count()))
    });
    // "Don't run /bot duplicate #1 yet" must close nothing, and so with a reply.
    let opens_sentence = words.iter().take(index).next_back().is_none_or(|before| {
        before.ends_with(['.', '!', ':']) || before.starts_with('@') || word(index - 1) == "please"
    });
    let is_weighty = |command| matches!(command, Command::Duplicate | Command::Reply);
    let exact = exact.filter(|(command, _)| !is_weighty(*command) || opens_sentence);
    let guess = || match &word(index)[1..] {
        "bot" => words.get(index + 1).map(|_| (Command::Unknown, 2)),
        name => Some((mistyped(name)?, 1)),
    };
    if is_first { exact.or_else(guess) } else { exact }
}

fn mistyped(name: &str) -> Option<Command> {
    if name.len() > 12 || !name.bytes().all(|b| b.is_ascii_lowercase()) {
        None
    } else if is_slip_of_stop(name) {
        Some(Command::Stop)
    } else {
        (strsim::osa_distance(name, "diagnose") <= 2).then_some(Command::Diagnose)
    }
}

/// A doubled or swapped letter. One edit of any other sort makes a word: shop, step, top.
fn is_slip_of_stop(name: &str) -> bool {
    matches!(name, "sstop" | "sttop" | "stoop" | "stopp" | "tsop" | "sotp" | "stpo")
}

/// The writer's prose, line by line, without its links and what is struck out or set as code.
fn prose(comment: &str) -> String {
    let typed = lines::prose(comment).collect::<Vec<_>>().join("\n\n");
    let mut prose = String::new();
    let mut opaque = 0_usize;
    for event in Parser::new_ext(&typed, Options::ENABLE_STRIKETHROUGH) {
        match event {
            Event::Start(Tag::Link { .. } | Tag::Image { .. } | Tag::Strikethrough) => opaque += 1,
            Event::End(TagEnd::Link | TagEnd::Image | TagEnd::Strikethrough) => {
                opaque = opaque.saturating_sub(1);
                prose.push_str(NOT_PROSE);
            }
            Event::Html(html) | Event::InlineHtml(html) => opaque = after_tags(&html, opaque),
            Event::Text(text) if opaque == 0 => prose.push_str(&text),
            // A span of code stays one word, which its backticks keep from being a command.
            Event::Code(code) if opaque == 0 => {
                prose.extend(["`", &code.replace(char::is_whitespace, NOT_PROSE), "`"]);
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
    fn the_rest_of_the_line_is_the_arguments() {
        let found = invocations("Please /bot Prompt all `src/My Dir` #12\nThanks");
        assert_eq!(found[0].arguments, ["all", "src/My Dir", "#12"]);
    }

    #[test]
    fn the_command_that_closes_an_issue_must_open_a_sentence() {
        check(&[Duplicate], &["Thanks! /bot duplicate #1", "@concierge /bot duplicate #1"]);
        check(&[], &["Don't run /bot duplicate #1 yet.", "If it is the same, /bot duplicate #1"]);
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
                "`say /stop now`",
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
        check(&[Unknown], &["/bot finalze", "Hm.\n/bot do something"]);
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
                "the /bot folder",
            ],
        );
    }
}
