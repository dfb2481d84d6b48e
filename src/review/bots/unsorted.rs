//! A bot's text in no layout that we know, as plain Markdown for the agent to read.

use std::borrow::Cow;

use crate::review::markup::{BlockRole, Fences, Markup, Scanned, inline, role_of, scan};
use crate::text::pattern::Pattern;
use crate::text::{prefix, shorten};

/// About 4,000 tokens, which is above the longest of Claude's reviews that we have seen.
const MAX_CHARS: usize = 16_000;
/// GitHub's limit on a comment, in the widest characters.
const MAX_BODY_BYTES: usize = 4 * 65_536;

pub fn text_of(body: &str) -> String {
    flatten(&scan(&without_tables(body), Fences::Trust))
}

/// Without a table's tags, the blocks in its cells start their lines. What is struck out stays so.
pub fn without_tables(body: &str) -> Cow<'_, str> {
    static TAG: Pattern = Pattern::new(r"</?t(?:able|head|body|r|d|h)\b[^>]*>");
    let body = prefix(body, MAX_BODY_BYTES);
    if !body.contains("<td") && !body.contains("<s>") {
        return body.into();
    }
    let lines = body.lines().map(|line| match line.starts_with('<') {
        true => TAG.regex().replace_all(line, "\n").replace("<s>", "~~").replace("</s>", "~~"),
        false => line.to_owned(),
    });
    lines.collect::<Vec<_>>().join("\n").into()
}

/// All but hidden comments, icons, formatting tags, and the blocks that every comment of a bot has.
pub fn flatten(tokens: &Scanned<'_>) -> String {
    let mut text = String::new();
    let mut is_noise: Vec<bool> = Vec::new();
    for (_, token) in tokens {
        let piece = match token {
            Markup::Open { summary, .. } => {
                let label = inline::label(summary);
                let is_own_noise = role_of(inline::words(&label)) == BlockRole::Noise;
                is_noise.push(is_own_noise || is_noise.last() == Some(&true));
                label.into_owned()
            }
            Markup::Close { .. } => is_noise.pop().map(|_| String::new()).unwrap_or_default(),
            Markup::Line(line) => without_formatting(&inline::visible(line.raw)),
            Markup::Code(code) => code.markdown(),
            Markup::Hidden(_) => continue,
        };
        let is_blank = piece.trim_matches(['>', ' ', '_']).is_empty() || inline::is_rule(&piece);
        if is_noise.last() != Some(&true) && !(is_blank && text.ends_with("\n\n")) {
            text.extend([if is_blank { "" } else { &piece }, "\n"]);
        }
    }
    match shorten(text.trim(), MAX_CHARS) {
        Cow::Borrowed(whole) => whole.to_owned(),
        Cow::Owned(start) => start + "\n\n(Cut here. The comment on GitHub has the rest.)",
    }
}

fn without_formatting(line: &str) -> String {
    static TAG: Pattern = Pattern::new(
        r"</?(?:a|b|br|code|div|em|h[1-6r]|i|ins|li|p|pre|span|strong|sub|sup|ul)(?: [^<>]*)?/?>|(?:&nbsp; ?)+",
    );
    // Every second piece is a code span.
    let pieces =
        line.split('`').enumerate().map(|(index, piece)| match piece.contains(['<', '&']) {
            true if index % 2 == 0 => TAG.regex().replace_all(piece, " "),
            _ => piece.into(),
        });
    pieces.collect::<Vec<_>>().join("`").trim_end().to_owned()
}
