//! Finds versions, operating systems and runtimes wherever they are mentioned.

use super::facts::{Fact, Facts};
use crate::repository::taxonomy::{Field, Standing};
use crate::text::clauses::clauses;
use crate::text::lines::{Line, Style};
use crate::text::phrases::environment::{
    AMOUNT_WORDS, BROWSERS, COMPONENTS, LINKING_WORDS, OTHER_CASE, PREPOSITIONS, RUNTIMES, SYSTEMS,
    VERSION_WORDS,
};
use crate::text::phrases::stock::CURES;
use crate::text::sentences::sentences;
use crate::text::words::{Words, is_unspaced};

const MAX_RUNTIMES: usize = 3;
/// In a line of no more words, a version or a system is the point, and not a mention.
const MAX_BARE_WORDS: usize = 5;

/// How sure we are that a version or a system is the one that the issue is about.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Confidence {
    InOutput,
    InProse,
    CalledVersion,
}

#[derive(Default)]
struct Found<'a> {
    system: Option<(Confidence, Fact)>,
    runtimes: Vec<&'a str>,
    version: Option<(Confidence, Fact)>,
}

/// What the lines say about the environment.
pub fn scan<'a>(lines: impl Iterator<Item = Line<'a>>) -> Facts {
    let mut found = Found::default();
    for tokens in lines.map(Tokens::of) {
        (0..tokens.items.len()).for_each(|index| found.look_at(&tokens, index));
    }
    let runtimes = |first: &&str| Fact::new(&found.runtimes.join(", "), first, Standing::Given);
    let mut facts = Facts::default();
    facts.offer(Field::RuntimeVersion, found.runtimes.first().map(runtimes));
    facts.offer(Field::OperatingSystem, found.system.map(|(_, fact)| fact));
    facts.offer(Field::Version, found.version.map(|(_, fact)| fact));
    facts
}

impl<'a> Found<'a> {
    fn look_at(&mut self, tokens: &Tokens<'a>, index: usize) {
        let (name, attached) = split_name(tokens.lower(index));
        let number_at =
            || if dotted_parts(attached) > 0 { Some(index) } else { tokens.number_after(index) };
        if SYSTEMS.lists(name) {
            if let Some(end) = number_at() {
                tokens.offer(&mut self.system, Confidence::CalledVersion, tokens.span(index, end));
            } else if !tokens.is_plain_word(index) {
                tokens.offer(&mut self.system, Confidence::InProse, tokens.span(index, index));
            }
        } else if RUNTIMES.lists(name) || BROWSERS.lists(name) {
            let is_new = !self.runtimes.iter().any(|it| it.to_lowercase().starts_with(name));
            let end = number_at().or(BROWSERS.lists(name).then_some(index));
            if is_new && self.runtimes.len() < MAX_RUNTIMES {
                self.runtimes.extend(end.map(|end| tokens.span(index, end)));
            }
        } else if let Some((confidence, text)) = tokens.version_at(index) {
            tokens.offer(&mut self.version, confidence, text);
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
        // An address on the network.
        [major, _, third, _] if major.len() > 1 && third.len() <= 3 => 0,
        ["0", "0", _, _] => 0,
        [_, fraction] if is_amount(fraction) => 0,
        _ => parts.len(),
    }
}

fn is_commit(word: &str) -> bool {
    (7..=40).contains(&word.len()) && word.bytes().all(|b| b.is_ascii_hexdigit())
}

/// The words of a line, each with its offsets and in lower case. "Visual Studio" is one word.
struct Tokens<'a> {
    line: Line<'a>,
    items: Vec<(usize, usize, String)>,
}

impl<'a> Tokens<'a> {
    fn of(line: Line<'a>) -> Self {
        let splits =
            |c: char| c.is_whitespace() || is_unspaced(c) || ",;()[]<>|\"'`*，。：、".contains(c);
        let mut items: Vec<(usize, usize, String)> = Vec::new();
        let mut start = 0;
        for piece in line.text.split_inclusive(splits) {
            let word = piece.trim_end_matches(splits).trim_end_matches(['.', ':', '!', '?']);
            let (end, lower) = (start + word.len(), word.to_lowercase());
            let is_name = |first: &str| {
                matches!(
                    (first, lower.as_str()),
                    ("os", "x")
                        | ("mac", "os")
                        | ("arch", "linux")
                        | ("visual" | "android", "studio")
                )
            };
            if let Some((opening, _, first)) = items.pop_if(|(.., first)| is_name(first)) {
                items.push((opening, end, format!("{first} {lower}")));
            } else if !word.is_empty() {
                items.push((start, end, lower));
            }
            start += piece.len();
        }
        Self { line, items }
    }

    fn lower(&self, index: usize) -> &str {
        self.items.get(index).map_or("", |(.., lower)| lower)
    }

    fn before(&self, index: usize, distance: usize) -> &str {
        index.checked_sub(distance).map_or("", |it| self.lower(it))
    }

    fn span(&self, first: usize, last: usize) -> &'a str {
        &self.line.text[self.items[first].0..self.items[last].1]
    }

    /// Whether a comma or a full stop stands between two words, as in "on a Mac, 3.1.0".
    fn is_parted(&self, first: usize, last: usize) -> bool {
        let between = self.span(first, last);
        between.contains([',', ';']) || between.contains(". ")
    }

    /// "Windows" and "mac" are plain words too.
    fn is_plain_word(&self, index: usize) -> bool {
        let is_named = PREPOSITIONS.lists(self.before(index, 1))
            || self.items.len() <= 2
            || (index > 0 && matches!(self.span(index, index), "Windows" | "Mac"));
        matches!(self.lower(index), "mac" | "win" | "windows") && !is_named
    }

    fn is_filler(&self, index: usize) -> bool {
        VERSION_WORDS.lists(self.lower(index)) || LINKING_WORDS.lists(self.lower(index))
    }

    /// Keeps `text`, a part of this line, unless `best` is as sure.
    fn offer(&self, best: &mut Option<(Confidence, Fact)>, confidence: Confidence, text: &str) {
        if best.as_ref().is_none_or(|(best, _)| *best < confidence) && !self.is_other_case(text) {
            let is_guess = self.items.len() > MAX_BARE_WORDS;
            *best = Some((confidence, Fact { is_guess, ..Fact::said(text) }));
        }
    }

    /// "It works on 2.3", "I'll try 2.5" and "is it fixed in 2.5?" do not name the writer's setup.
    fn is_other_case(&self, text: &str) -> bool {
        let holds = |part: &&str| part.as_bytes().as_ptr_range().contains(&text.as_ptr());
        let Some(sentence) = sentences(self.line.text).find(holds) else { return false };
        let is_question = sentence.ends_with('?') && !sentence.starts_with(text);
        let clause = Words::of(clauses(sentence).into_iter().find(holds).unwrap_or_default());
        is_question || clause.affirms(OTHER_CASE) || clause.affirms(CURES)
    }

    /// The number in "Node 20" or "Node version is v20.1".
    fn number_after(&self, index: usize) -> Option<usize> {
        let at = (index + 1..index + 4).find(|&at| !self.is_filler(at))?;
        let is_number = dotted_parts(self.lower(at).trim_start_matches('v')) > 0;
        (is_number && !self.is_parted(index, at) && !AMOUNT_WORDS.lists(self.lower(at + 1)))
            .then_some(at)
    }

    fn version_at(&self, index: usize) -> Option<(Confidence, &'a str)> {
        let (word, is_prose) = (self.lower(index), self.line.style == Style::Prose);
        let by_style = if is_prose { Confidence::InProse } else { Confidence::InOutput };
        if is_commit(word) && matches!(self.before(index, 1), "commit" | "master" | "main") {
            return Some((by_style, self.span(index, index)));
        }
        let (prefix, number) = split_name(word);
        let parts = dotted_parts(number);
        if parts == 0 || AMOUNT_WORDS.lists(self.lower(index + 1)) {
            return None;
        }
        if !prefix.is_empty() && prefix != "v" {
            let is_package = !prefix.contains(['/', '\\', '=']) || prefix.starts_with('@');
            let is_version =
                is_package && (parts >= 3 || (parts == 2 && word.contains(['@', '='])));
            return is_version.then(|| (by_style, self.span(index, index)));
        }
        let distance = (1..=3).find(|&it| index < it || !self.is_filler(index - it))?;
        let owner_at = index.checked_sub(distance).filter(|at| !self.is_parted(*at, index));
        let owner = owner_at.map_or("", |at| split_name(self.lower(at)).0);
        if [SYSTEMS, RUNTIMES, BROWSERS, COMPONENTS].iter().any(|names| names.lists(owner)) {
            return None;
        }
        let is_called = (1..distance).any(|it| VERSION_WORDS.lists(self.before(index, it)));
        // In `round(2.5)`, no space stands before the number.
        let is_apart = owner_at.is_none_or(|at| self.span(at, index).contains(' '));
        let is_version = is_called
            || parts >= 3
            || (prefix == "v" && (parts == 2 || is_prose))
            || (parts == 2 && is_prose && is_apart && !AMOUNT_WORDS.lists(owner));
        let is_product = |at: &usize| {
            let is_proper = self.span(*at, *at).starts_with(char::is_uppercase);
            is_proper && distance == 1 && owner.len() > 1 && !PREPOSITIONS.lists(owner)
        };
        let confidence = if is_called && is_prose { Confidence::CalledVersion } else { by_style };
        let first = owner_at.filter(is_product).unwrap_or(index);
        is_version.then(|| (confidence, self.span(first, index)))
    }
}
