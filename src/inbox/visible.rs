//! People's texts as GitHub shows them, redacted. What a maintainer cannot see, such as a
//! template's comments or words for a model, no coding agent gets to read.

use pulldown_cmark::{Event, Parser, Tag};

use crate::text::pattern::Pattern;
use crate::text::redact::Redactor;
use crate::text::shorten;
use crate::triage::intake;

/// Room for a report with a stack trace.
const MAX_CHARS: usize = 8_000;

pub fn line(text: &str) -> String {
    let mut text = text.to_owned();
    text.retain(
        |c| !matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}' | '\u{E0000}'..),
    );
    intake::clean(&text, &mut Redactor::default())
}

pub fn markdown(text: &str) -> String {
    static COMMENT: Pattern = Pattern::new("(?s)<!--.*?(-->|$)");
    let text = line(intake::of_issue(text));
    let (mut hidden, mut read) = (Vec::new(), 0);
    for (event, range) in Parser::new(&text).into_offset_iter() {
        if matches!(
            event,
            Event::End(_) | Event::Start(Tag::List(_) | Tag::Item | Tag::BlockQuote(_))
        ) {
            continue;
        }
        // Between two blocks, a bracket starts the definition of a link, which is not shown.
        if text.get(read..range.start).is_some_and(|gap| gap.contains('[')) {
            hidden.push((read..range.start, "\n\n".into()));
        }
        read = read.max(range.end);
        if matches!(event, Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_)) {
            hidden.push((range.clone(), COMMENT.remove(&text[range], "<!--")));
        }
    }
    let mut visible = text[..read].to_owned();
    hidden.into_iter().rev().for_each(|(range, rest)| visible.replace_range(range, &rest));
    shorten(visible.trim(), MAX_CHARS).into_owned()
}
