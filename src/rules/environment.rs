//! Finds versions, operating systems and runtimes wherever they are mentioned.

use super::facts::{Fact, Facts};
use crate::repository::taxonomy::{Field, Standing};
use crate::text::lines::{Line, Style};
use crate::text::phrases::environment::{
    AMOUNT_WORDS, BROWSERS, COMPONENTS, LINKING_WORDS, MAC_THINGS, NAMES_SYSTEM, PLURAL_VERBS,
    PREPOSITIONS, RUNTIMES, SYSTEM_PARTS, SYSTEMS, VERSION_WORDS,
};
use crate::text::words::is_unspaced;

/// Paths and commands that give the system away.
const TRACES: &[(&str, &str)] = &[
    ("C:\\", "Windows"),
    ("D:\\", "Windows"),
    ("C:/", "Windows"),
    ("-pc-windows-", "Windows"),
    ("\\AppData\\", "Windows"),
    ("-apple-darwin", "macOS"),
    ("darwin-arm64", "macOS"),
    ("darwin-x64", "macOS"),
    (".dylib", "macOS"),
    ("/Users/", "macOS"),
    ("/opt/homebrew", "macOS"),
    ("/home/", "Linux"),
    ("/usr/include/", "Linux"),
    ("linux-x", "Linux"),
    ("linux-amd64", "Linux"),
    ("linux-aarch64", "Linux"),
    ("linux-arm", "Linux"),
    ("-linux-gnu", "Linux"),
    ("-linux-musl", "Linux"),
    ("-unknown-freebsd", "FreeBSD"),
    ("apt-get ", "Linux"),
    ("apt install", "Linux"),
];

const MAX_RUNTIMES: usize = 3;

pub fn is_system(word: &str) -> bool {
    SYSTEMS.lists(word)
}

pub fn is_version_word(word: &str) -> bool {
    VERSION_WORDS.lists(word)
}

pub fn is_runtime(word: &str) -> bool {
    RUNTIMES.lists(word) || BROWSERS.lists(word)
}

/// How sure we are that a version or a system is the one that the issue is about.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Confidence {
    RuledOut,
    InOutput,
    InProse,
    CalledVersion,
}

#[derive(Default)]
struct Found<'a> {
    system: Option<(Confidence, &'a str)>,
    trace: Option<Fact>,
    runtimes: Vec<&'a str>,
    version: Option<(Confidence, &'a str)>,
}

/// Adds what the lines say about the environment.
pub fn scan<'a>(lines: impl Iterator<Item = Line<'a>>, facts: &mut Facts) {
    let mut found = Found::default();
    for line in lines {
        let tokens = Tokens::of(line.text);
        for index in 0..tokens.items.len() {
            found.look_at(&tokens, index, line.style);
        }
        if found.trace.is_none() {
            let trace = TRACES.iter().find(|(mark, _)| line.text.contains(mark));
            found.trace = trace.map(|(mark, system)| Fact::implied(system, mark));
        }
    }
    let runtimes = found
        .runtimes
        .first()
        .map(|first| Fact::new(&found.runtimes.join(", "), first, Standing::Given));
    facts.offer(
        Field::OperatingSystem,
        found.system.map(|(_, text)| Fact::said(text)).or(found.trace),
    );
    facts.offer(Field::RuntimeVersion, runtimes);
    facts.offer(Field::Version, found.version.map(|(_, text)| Fact::said(text)));
}

impl<'a> Found<'a> {
    fn look_at(&mut self, tokens: &Tokens<'a>, index: usize, style: Style) {
        let word = tokens.lower(index);
        let (name, attached) = split_name(word);
        let number_at = if attached.is_empty() {
            tokens.number_after(index)
        } else {
            Some(index).filter(|_| dotted_parts(attached) > 0)
        };
        let previous = tokens.before(index, 1);
        let is_two_words =
            matches!((previous, name), ("os", "x") | ("visual", "studio") | ("arch", "linux"));
        let named = || tokens.span(index - usize::from(is_two_words), number_at.unwrap_or(index));
        // "ubuntu/chrome" is a system and a browser, and not a path.
        let is_paired = |(one, other)| {
            (is_system(one) && is_runtime(other)) || (is_runtime(one) && is_system(other))
        };
        if is_system(name)
            || name.split_once('/').is_some_and(is_paired)
            || (name == "x" && previous == "os")
            || (name == "arch" && (PREPOSITIONS.lists(previous) || tokens.is_alone(index)))
        {
            let is_plain = tokens.is_plain_word(index);
            let by_number =
                if number_at.is_some() { Confidence::CalledVersion } else { Confidence::InProse };
            let confidence = tokens.unless_ruled_out(index, by_number);
            if (number_at.is_some() || !is_plain)
                && self.system.is_none_or(|(best, _)| best < confidence)
            {
                self.system = Some((confidence, named()));
            }
        } else if is_runtime(name) {
            let is_new = !self.runtimes.iter().any(|it| it.to_lowercase().starts_with(name));
            if (number_at.is_some() || BROWSERS.lists(name))
                && is_new
                && self.runtimes.len() < MAX_RUNTIMES
            {
                self.runtimes.push(named());
            }
        } else if let Some((confidence, text)) = tokens.version_at(index, style) {
            let confidence = tokens.unless_ruled_out(index, confidence);
            if self.version.is_none_or(|(best, _)| best < confidence) {
                self.version = Some((confidence, text));
            }
        }
    }
}

/// `python3.11` and `widget@1.2.3` as a name and a number.
fn split_name(word: &str) -> (&str, &str) {
    let (name, number) =
        word.split_at(word.find(|c: char| c.is_ascii_digit()).unwrap_or(word.len()));
    (name.trim_end_matches(['@', '=', '-', '/', '^', '~', ':']), number)
}

/// How many dotted numbers a word starts with, if it could be a version.
fn dotted_parts(number: &str) -> usize {
    let core = number.split(['-', '+', '_', '/']).next().unwrap_or_default();
    let is_part = |part: &&str| part.starts_with(|c: char| c.is_ascii_digit()) || *part == "x";
    let parts: Vec<&str> = core.split('.').take(5).take_while(is_part).collect();
    let is_amount = |fraction: &str| {
        fraction.len() > 3 || fraction.ends_with(['s', '%', 'x', 'b', 'f']) && fraction != "x"
    };
    match parts[..] {
        [major, ..] if major.parse::<u16>().is_err() => 0,
        ["10" | "127" | "172" | "192", _, _, _] | ["0", "0", _, _] => 0,
        [_, fraction] if is_amount(fraction) => 0,
        _ => parts.len(),
    }
}

fn is_commit(word: &str) -> bool {
    (7..=40).contains(&word.len())
        && word.bytes().all(|b| b.is_ascii_hexdigit())
        && word.contains(|c: char| c.is_ascii_digit())
        && word.contains(|c: char| c.is_ascii_alphabetic())
}

/// The words of a line, each with its offset and in lower case.
struct Tokens<'a> {
    line: &'a str,
    items: Vec<(usize, &'a str, String)>,
    /// In a script whose words we don't split.
    says_version: bool,
}

impl<'a> Tokens<'a> {
    fn of(line: &'a str) -> Self {
        let splits =
            |c: char| c.is_whitespace() || is_unspaced(c) || ",;()[]<>|\"'`*，。：、".contains(c);
        let mut items = Vec::new();
        let mut start = 0;
        for piece in line.split_inclusive(splits) {
            let word = piece.trim_end_matches(splits).trim_end_matches(['.', ':', '!', '?']);
            if !word.is_empty() {
                items.push((start, word, word.to_lowercase()));
            }
            start += piece.len();
        }
        Self {
            line,
            items,
            says_version: ["版本", "バージョン", "버전"].iter().any(|it| line.contains(it)),
        }
    }

    fn lower(&self, index: usize) -> &str {
        self.items.get(index).map_or("", |(_, _, lower)| lower)
    }

    fn before(&self, index: usize, distance: usize) -> &str {
        index.checked_sub(distance).map_or("", |it| self.lower(it))
    }

    fn span(&self, first: usize, last: usize) -> &'a str {
        let ends = self.items.get(first).zip(self.items.get(last));
        ends.and_then(|((start, ..), (at, word, _))| self.line.get(*start..at + word.len()))
            .unwrap_or_default()
    }

    /// Whether a comma or a full stop stands between two words, as in "on a Mac, 3.1.0".
    fn is_parted(&self, first: usize, last: usize) -> bool {
        let between = self.span(first, last);
        between.contains([',', ';']) || (between.contains(". ") && !self.is_filler(first))
    }

    /// The number in `round(2.5)`.
    fn is_argument(&self, index: usize) -> bool {
        let before = self.items.get(index).and_then(|(start, ..)| self.line.get(..*start));
        before
            .and_then(|it| it.strip_suffix('('))
            .is_some_and(|it| it.ends_with(char::is_lowercase))
    }

    /// Whether a word has its line, or its list item, to itself.
    fn is_alone(&self, index: usize) -> bool {
        index + 1 == self.items.len() && matches!(self.before(index, 1), "" | "-")
    }

    /// "Windows" and "mac" are plain words too, and "MAC address" is no system.
    fn is_plain_word(&self, index: usize) -> bool {
        let (word, previous, next) =
            (self.span(index, index), self.before(index, 1), self.lower(index + 1));
        let is_named = PREPOSITIONS.lists(previous)
            || self.is_alone(index)
            || NAMES_SYSTEM.lists(previous)
            || SYSTEM_PARTS.lists(next);
        match self.lower(index) {
            "mac" => MAC_THINGS.lists(next) || (word == "MAC" && !is_named),
            "win" => !is_named,
            "windows" => {
                let is_capital = word.starts_with('W') && index > 0;
                !is_named && !is_capital && (!word.starts_with('W') || PLURAL_VERBS.lists(next))
            }
            _ => false,
        }
    }

    fn is_filler(&self, index: usize) -> bool {
        VERSION_WORDS.lists(self.lower(index)) || LINKING_WORDS.lists(self.lower(index))
    }

    /// "Not macOS", "it works on Linux" and "from 1.2 to 1.3" name where the fault is not.
    fn unless_ruled_out(&self, index: usize, confidence: Confidence) -> Confidence {
        let is_link = |word: &&str| {
            matches!(*word, "on" | "in" | "with" | "using" | "fine" | "well" | "version")
        };
        let mut before = (1..=5).map(|distance| self.before(index, distance)).skip_while(is_link);
        let is_fine = matches!(
            (self.lower(index + 1), self.lower(index + 2)),
            ("works" | "worked", _) | ("is" | "was", "ok" | "okay" | "fine" | "good")
        );
        let is_ruled_out = is_fine
            || match before.next() {
                // In "it works on Linux but not on Windows", what is denied is that it works.
                Some("not") => !(0..index).any(|at| matches!(self.lower(at), "works" | "worked")),
                Some("isn't" | "works" | "worked") => true,
                Some("from") => self.lower(index + 1) == "to",
                _ => false,
            };
        if is_ruled_out { Confidence::RuledOut } else { confidence }
    }

    /// The number in "Node 20" or "Node version is v20.1".
    fn number_after(&self, index: usize) -> Option<usize> {
        let at = (index + 1..index + 4).find(|&at| !self.is_filler(at))?;
        (dotted_parts(self.lower(at).trim_start_matches('v')) > 0
            && !self.is_parted(index, at)
            && !AMOUNT_WORDS.lists(self.lower(at + 1)))
        .then_some(at)
    }

    fn version_at(&self, index: usize, style: Style) -> Option<(Confidence, &'a str)> {
        let word = self.lower(index);
        let by_style =
            if style == Style::Prose { Confidence::InProse } else { Confidence::InOutput };
        if word.contains("://") {
            let commit = self.span(index, index).split('/').find(|part| is_commit(part));
            return commit
                .filter(|_| word.contains("/commit/") || word.contains("/blob/"))
                .map(|it| (Confidence::InOutput, it));
        }
        if is_commit(word)
            && ["commit", "revision", "rev", "at", "on", "@", "master", "main"]
                .contains(&self.before(index, 1))
        {
            return Some((by_style, self.span(index, index)));
        }
        let (prefix, number) = split_name(word);
        let parts = dotted_parts(number);
        if parts == 0 || self.is_argument(index) || AMOUNT_WORDS.lists(self.lower(index + 1)) {
            return None;
        }
        if !prefix.is_empty() && prefix != "v" {
            let is_pinned =
                word.contains('@') || word.contains("==") || parts >= 3 || style == Style::Prose;
            let is_package = !prefix.contains(['/', '\\', '=']) || prefix.starts_with('@');
            return (parts >= 2 && is_pinned && is_package)
                .then(|| (by_style, self.span(index, index)));
        }
        let distance = (1..=3).find(|&it| index < it || !self.is_filler(index - it))?;
        let is_parted = self.is_parted(index.saturating_sub(distance), index);
        let name = if is_parted { "" } else { self.before(index, distance) };
        if is_system(split_name(name).0)
            || is_runtime(split_name(name).0)
            || name == "x"
            || COMPONENTS.lists(name)
            || (name == "to" && is_runtime(self.before(index, distance + 1)))
        {
            return None;
        }
        let is_called = (1..distance).any(|it| VERSION_WORDS.lists(self.before(index, it)))
            || self.says_version;
        let name_at = index
            .checked_sub(distance)
            .filter(|_| !PREPOSITIONS.lists(name) && name.len() > 1 && name != "the");
        let is_proper = name_at.is_some_and(|at| self.span(at, at).starts_with(char::is_uppercase));
        let is_acronym = name_at.is_some_and(|at| !self.span(at, at).contains(char::is_lowercase));
        let is_amount = AMOUNT_WORDS.lists(name);
        let is_version = is_called
            || (prefix == "v" && (parts >= 2 || style == Style::Prose))
            || parts >= 3
            || (parts == 2 && style == Style::Prose && !is_amount)
            || (is_proper
                && !is_acronym
                && !is_amount
                && number.len() <= 2
                && PREPOSITIONS.lists(self.before(index, distance + 1)));
        let first = name_at.filter(|_| is_proper && distance == 1).unwrap_or(index);
        is_version.then(|| {
            (
                if is_called && style == Style::Prose {
                    Confidence::CalledVersion
                } else {
                    by_style
                },
                self.span(first, index),
            )
        })
    }
}
