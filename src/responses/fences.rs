//! Where Markdown holds code, and how to end a fence that its author left open.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

/// Byte ranges in order, none inside another.
pub struct CodeSpans(Vec<Range<usize>>);

impl CodeSpans {
    pub fn of_code(markdown: &str) -> Self {
        Self::matching(markdown, is_code)
    }

    pub fn of_code_and_quotes(markdown: &str) -> Self {
        Self::matching(markdown, |event| {
            is_code(event) || matches!(event, Event::Start(Tag::BlockQuote(_)))
        })
    }

    fn matching(markdown: &str, is_wanted: fn(&Event<'_>) -> bool) -> Self {
        let mut spans: Vec<Range<usize>> = Vec::new();
        for (event, range) in Parser::new(markdown).into_offset_iter() {
            if is_wanted(&event) && spans.last().is_none_or(|last| last.end <= range.start) {
                spans.push(range);
            }
        }
        Self(spans)
    }

    pub fn contain(&self, at: usize) -> bool {
        let next = self.0.partition_point(|span| span.end <= at);
        self.0.get(next).is_some_and(|span| span.contains(&at))
    }
}

fn is_code(event: &Event<'_>) -> bool {
    matches!(event, Event::Code(_) | Event::Start(Tag::CodeBlock(_)))
}

/// What must follow `markdown` so that a new paragraph after it is not code: usually nothing.
pub fn closer(markdown: &str) -> String {
    let probe = format!("{markdown}\n\nx");
    let open = Parser::new(&probe).into_offset_iter().find(|(event, range)| {
        matches!(event, Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))))
            && range.end == probe.len()
    });
    let Some((_, range)) = open else { return String::new() };
    let block = probe[range].trim_start();
    let mark = if block.starts_with('~') { '~' } else { '`' };
    format!("\n{}", &block[..block.len() - block.trim_start_matches(mark).len()])
}
