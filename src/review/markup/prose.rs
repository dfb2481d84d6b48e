//! Sorts the tokens of one finding into explanation, code changes and agent prompt.

use std::borrow::Cow;

use super::fence::FencedCode;
use super::inline;
use super::line::unquote;
use super::role::{BlockRole, role_of};
use super::scan::{Markup, Scanned, scan_prose};
use crate::text;

/// The parts of one finding.
#[derive(Debug, Default)]
pub struct FindingText<'a> {
    pieces: Vec<Piece<'a>>,
    diffs: Vec<Cow<'a, str>>,
    suggestions: Vec<Cow<'a, str>>,
    pub agent_prompt: String,
    pub hidden: Vec<&'a str>,
}

#[derive(Debug)]
enum Piece<'a> {
    Line(Cow<'a, str>),
    Summary(Cow<'a, str>),
    Code(FencedCode<'a>),
    /// The place of a diff, counted from 1.
    Diff(usize),
    Gap,
}

const MAX_TITLE_CHARS: usize = 200;

/// A whole body as the text of one finding.
pub fn read_prose(body: &str) -> FindingText<'_> {
    FindingText::read(&scan_prose(body), 0, role_of)
}

impl<'a> FindingText<'a> {
    /// `depth` is how many quotes the finding as a whole is in.
    pub fn read(tokens: &Scanned<'a>, depth: usize, role_of: fn(&str) -> BlockRole) -> Self {
        let mut prose = Self::default();
        let mut open: Vec<BlockRole> = Vec::new();
        let mut analysis_from = None;
        for (index, (_, token)) in tokens.iter().enumerate() {
            let role = open.last().copied().unwrap_or(BlockRole::Explanation);
            match token {
                Markup::Open { summary, .. } => {
                    let label = inline::label(summary);
                    let inner = match role_of(inline::words(&label)) {
                        BlockRole::Explanation => role,
                        inner => inner,
                    };
                    if inner == BlockRole::Explanation {
                        prose.pieces.extend([Piece::Gap, Piece::Summary(label)]);
                    } else if inner == BlockRole::Analysis {
                        analysis_from.get_or_insert(index + 1);
                    }
                    open.push(inner);
                }
                Markup::Close { .. } => {
                    open.pop();
                    prose.pieces.push(Piece::Gap);
                }
                Markup::Hidden(hidden) => prose.hidden.push(hidden),
                token => prose.add(token, role, depth),
            }
        }
        // With at most a badge outside them, the notes are all that there is. If they never close,
        // the finding may be anywhere in them: better too much than nothing.
        let is_footnote =
            |line: &str| line.starts_with("Also applies to") || line.starts_with('✅');
        let says_nothing = |_: &usize| prose.lines().filter(|it| !is_footnote(it)).nth(1).is_none();
        if let Some(start) = analysis_from.filter(says_nothing) {
            let first_footnote = prose
                .pieces
                .iter()
                .position(|it| matches!(it, Piece::Line(line) if is_footnote(line)));
            let footnotes = prose.pieces.split_off(first_footnote.unwrap_or(prose.pieces.len()));
            let is_unclosed = open.contains(&BlockRole::Analysis);
            let is_draft = |token: &&Markup<'_>| match token {
                Markup::Line(line) => {
                    !inline::is_rule(line.text) && !line.text.ends_with("executed:")
                }
                Markup::Code(code) => code.language == "diff",
                token => matches!(token, Markup::Hidden(_)),
            };
            let notes = tokens.iter().skip(start).map(|(_, token)| token);
            for token in notes.take_while(|token| is_unclosed || is_draft(token)) {
                prose.add(token, BlockRole::Explanation, depth);
            }
            prose.pieces.push(Piece::Gap);
            prose.pieces.extend(footnotes);
        }
        prose
    }

    fn add(&mut self, token: &Markup<'a>, role: BlockRole, depth: usize) {
        match (token, role) {
            (Markup::Line(line), BlockRole::Explanation) if line.text.is_empty() => {
                self.pieces.push(Piece::Gap);
            }
            (Markup::Line(line), BlockRole::Explanation) => {
                self.push_line(unquote(line.raw, depth).0.trim_ascii_end());
            }
            (Markup::Line(line), BlockRole::AgentPrompt) if !line.text.is_empty() => {
                self.agent_prompt.extend([line.text, "\n"]);
            }
            // A closer that was taken for an opener.
            (Markup::Code(code), _)
                if !code.is_closed && code.content().trim_ascii().is_empty() => {}
            (Markup::Code(code), BlockRole::AgentPrompt) => {
                self.agent_prompt.extend([&code.content(), "\n"]);
            }
            (Markup::Code(code), BlockRole::Suggestion) => self.suggestions.push(code.content()),
            (Markup::Code(code), BlockRole::Explanation) => {
                let is = |language: &str| code.language.eq_ignore_ascii_case(language);
                if is("diff") || is("patch") {
                    self.diffs.push(code.content());
                    self.pieces.push(Piece::Diff(self.diffs.len()));
                } else if is("suggestion") {
                    self.suggestions.push(code.content());
                } else {
                    self.pieces.push(Piece::Code(code.clone()));
                }
            }
            _ => {}
        }
    }

    fn push_line(&mut self, line: &'a str) {
        let line = inline::visible(line);
        self.pieces.push(if line.trim().is_empty() { Piece::Gap } else { Piece::Line(line) });
    }

    /// Puts a line in front: what followed the locator.
    pub fn prepend(&mut self, line: &'a str) {
        self.push_line(line);
        self.pieces.rotate_right(1);
    }

    /// The lines of the explanation that are not code.
    pub fn lines(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.pieces.iter().filter_map(|piece| match piece {
            Piece::Line(line) => Some(line.trim()),
            _ => None,
        })
    }

    /// Removes the first of the first `among` lines from which `read` gets a value.
    pub fn take<T>(&mut self, among: usize, read: impl Fn(&str) -> Option<T>) -> Option<T> {
        let lines = self.pieces.iter_mut().filter(|piece| matches!(piece, Piece::Line(_)));
        lines.take(among).find_map(|piece| {
            let Piece::Line(line) = piece else { return None };
            let value = read(line.trim())?;
            *piece = Piece::Gap;
            Some(value)
        })
    }

    pub fn drop_lines(&mut self, is_boilerplate: impl Fn(&str) -> bool) {
        self.pieces.retain(|piece| !matches!(piece, Piece::Line(it) if is_boilerplate(it.trim())));
    }

    /// Takes the title from the first line: a heading, or a bold span that is more than a label.
    /// A line that goes on after its title stays in the explanation.
    pub fn take_title(&mut self) -> Option<String> {
        let first = self.lines().next()?;
        let heading = first.strip_prefix('#').map(|it| it.trim_start_matches('#'));
        let (title, rest) = match heading.and_then(|it| it.strip_prefix(' ')) {
            Some(heading) => inline::bold(heading).unwrap_or((heading.trim(), "")),
            None => inline::bold(first)?,
        };
        let is_label = title.ends_with(':') || rest.starts_with(':') || !title.contains(' ');
        if title.is_empty() || is_label && !rest.is_empty() && title.is_ascii() {
            return None;
        }
        let title = title.to_owned();
        if rest.is_empty() {
            self.take(1, |_| Some(()));
        }
        Some(title)
    }

    /// The title of a finding that has none.
    pub fn first_sentence(&self) -> String {
        let is_own = |line: &&str| !line.starts_with('>') && !inline::is_rule(line);
        let line = (self.lines().find(is_own))
            .or_else(|| self.lines().find(|line| !line.contains("[!")))
            .or_else(|| self.agent_prompt.lines().next());
        let Some(line) = line else {
            let has_change = !self.diffs.is_empty() || !self.suggestions.is_empty();
            return if has_change { "Suggested change" } else { "Comment without text" }.to_owned();
        };
        let line = line.trim_start_matches(['#', '>', ' ']);
        let line = ["* ", "- "].iter().find_map(|it| line.strip_prefix(it)).unwrap_or(line);
        let line = match inline::bold(line) {
            Some((label, rest)) if rest.starts_with(':') => format!("{label}{rest}"),
            Some((label, rest)) => format!("{label} {rest}"),
            None => line.to_owned(),
        };
        text::shorten(inline::first_sentence(line.trim()), MAX_TITLE_CHARS).into_owned()
    }

    /// The diffs, or failing those the suggested replacement lines.
    pub fn proposed_diff(&self) -> Option<String> {
        let changes = if self.diffs.is_empty() { &self.suggestions } else { &self.diffs };
        (!changes.is_empty()).then(|| changes.join("\n\n"))
    }

    /// The explanation as Markdown, with the code changes taken out.
    pub fn explanation(&self) -> String {
        let mut text = self.write(false);
        if self.diffs.is_empty() && self.suggestions.iter().any(|it| it.is_empty()) {
            text.push_str(if text.is_empty() { "" } else { "\n\n" });
            text.push_str("The suggestion is to delete these lines.");
        }
        text
    }

    /// The explanation with its code changes, for a reply.
    pub fn whole(&self) -> String {
        let mut text = self.write(true);
        for suggestion in &self.suggestions {
            text.extend(["\n\n````suggestion\n", suggestion, "\n````"]);
        }
        text
    }

    fn write(&self, with_diffs: bool) -> String {
        let mut text = String::new();
        let mut separator = "";
        // Without what it introduces, a summary or a rule says nothing.
        let mut heading: Option<&str> = None;
        for piece in &self.pieces {
            let mut start = |text: &mut String, heading: Option<&str>| {
                text.push_str(if text.is_empty() { "" } else { separator });
                text.extend(heading.map(|it| [it, ":\n"]).into_iter().flatten());
                separator = "\n";
            };
            match piece {
                Piece::Gap => separator = "\n\n",
                Piece::Line(line) if inline::is_rule(line) => separator = "\n\n",
                Piece::Summary(label) => heading = Some(inline::words(label)),
                Piece::Line(line) => {
                    start(&mut text, heading.take());
                    text.push_str(line);
                }
                Piece::Code(code) => {
                    start(&mut text, heading.take());
                    text.push_str(&code.markdown());
                }
                Piece::Diff(number) if with_diffs => {
                    start(&mut text, heading.take());
                    let diff = self.diffs.get(number - 1).map_or("", |diff| diff);
                    text.extend(["````diff\n", diff, "\n````"]);
                }
                Piece::Diff(number) if self.diffs.len() > 1 => {
                    start(&mut text, heading.take());
                    text.push_str(&format!("(proposed diff {number} of {})", self.diffs.len()));
                }
                Piece::Diff(_) => {
                    // A summary of a few words only says that a fix follows.
                    if let Some(label) = heading.take().filter(|it| it.len() > 24) {
                        start(&mut text, None);
                        text.push_str(label);
                    }
                }
            }
        }
        text
    }
}
