//! Parts of a text, written out as a program would read them, so that every finder also knows a
//! secret in a list of arguments or in an encoded address.

use std::ops::Range;

use memchr::memmem::find_iter;

use super::scan::{around, items};

/// The escapes of `=`, `:`, `@` and a quote, one of which ties any secret to its name or its user.
const ESCAPES: [&str; 7] = ["%3d", "%253d", "%3a", "%253a", "%40", "\\u003d", "&quot;"];

#[derive(Default)]
pub struct View {
    pub text: String,
    /// Where each of its bytes came from.
    sources: Vec<Range<usize>>,
}

impl View {
    /// Where a span of the view lies in the text.
    pub fn source_of(&self, span: &Range<usize>) -> Option<Range<usize>> {
        let sources = self.sources.get(span.clone())?;
        Some(sources.first()?.start..sources.last()?.end)
    }

    fn push(&mut self, character: char, source: Range<usize>) {
        self.text.push(character);
        self.sources.resize(self.text.len(), source);
    }

    /// Adds a line with `items` as the words of a command, if any of them is an option.
    fn push_command(&mut self, text: &str, items: &[Range<usize>]) {
        let bare = |item: &Range<usize>| text[item.clone()].trim_matches(['"', '\'']);
        if items.len() < 2 || !items.iter().any(|item| bare(item).starts_with(['-', '/'])) {
            return;
        }
        for item in items {
            let keeps_quotes = bare(item).contains(' ');
            for (at, character) in text[item.clone()].char_indices() {
                if keeps_quotes || !matches!(character, '"' | '\'') {
                    let at = item.start + at;
                    self.push(character, at..at + character.len_utf8());
                }
            }
            self.push(' ', item.end..item.end);
        }
        self.text.pop();
        self.text.push('\n');
    }

    /// Adds a line with the word at `span`, decoded.
    fn push_decoded(&mut self, text: &str, span: Range<usize>) {
        let mut at = span.start;
        while let Some(plain) = text.get(at..span.end).and_then(|rest| rest.chars().next()) {
            let (character, length) =
                escape(&text[at..span.end]).unwrap_or((plain, plain.len_utf8()));
            self.push(character, at..at + length);
            at += length;
        }
        self.push('\n', at..at);
    }
}

/// The character that the escape at the start of `text` stands for, and the escape's length.
fn escape(text: &str) -> Option<(char, usize)> {
    if text.starts_with("&quot;") {
        return Some(('"', "&quot;".len()));
    }
    ["%25", "%", "\\u00"].into_iter().find_map(|start| {
        let byte = u8::from_str_radix(text.strip_prefix(start)?.get(..2)?, 16).ok()?;
        (byte.is_ascii_graphic() || byte == b' ').then_some((byte.into(), start.len() + 2))
    })
}

/// One line for each list of arguments and each encoded word.
pub fn of(text: &str, lower_case: &str) -> View {
    let mut view = View::default();
    let mut done = 0;
    for at in memchr::memchr3_iter(b'[', b'"', b'\'', text.as_bytes()) {
        if at >= done {
            let items = items(text, at + usize::from(text[at..].starts_with('[')));
            view.push_command(text, &items);
            done = items.iter().skip(1).next_back().map_or(at, |item| item.end);
        }
    }
    for list in yaml_lists(text) {
        view.push_command(text, &list);
    }
    let escapes = ESCAPES.iter().flat_map(|escape| find_iter(lower_case.as_bytes(), escape));
    let mut escapes: Vec<_> = escapes.collect();
    escapes.sort_unstable();
    let mut done = 0;
    for at in escapes {
        if at >= done {
            let (before, after) = around(text, at..at);
            let is_in_word = |c: char| !c.is_whitespace();
            done = text.len() - after.trim_start_matches(is_in_word).len();
            view.push_decoded(text, before.trim_end_matches(is_in_word).len()..done);
        }
    }
    view
}

/// The items of each run of lines that start with a dash.
fn yaml_lists(text: &str) -> Vec<Vec<Range<usize>>> {
    let (mut lists, mut list, mut start) = (Vec::new(), Vec::new(), 0);
    for line in text.split_inclusive('\n').chain([""]) {
        let end = start + line.trim_end().len();
        match line.trim().strip_prefix("- ") {
            Some(item) => list.push(end - item.trim_start().len()..end),
            None if !list.is_empty() => lists.push(std::mem::take(&mut list)),
            None => {}
        }
        start += line.len();
    }
    lists
}
