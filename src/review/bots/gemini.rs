//! Gemini Code Assist: untitled inline comments under a severity image. Its review's body only sums
//! those up, unless it could not post them: then each stands there under its path and lines.

use super::reading::{BodyReading, Bot, ReadFinding, badge_severity, split_at_heads};
use crate::review::markup::place::FileLines;
use crate::review::markup::{Fences, FindingText, Markup, Scanned, inline, role_of, scan};
use crate::review::{Lines, ReviewSection};

pub struct Gemini;

impl Bot for Gemini {
    fn inline(&self, body: &str) -> ReadFinding {
        finding(&scan(body, Fences::Trust))
    }

    fn review(&self, body: &str) -> BodyReading {
        let tokens = scan(body, Fences::Trust);
        let mut reading = BodyReading::default();
        for (place, tokens) in split_at_heads(&tokens, head) {
            reading.drafts.push(finding(tokens).at(place).under(ReviewSection::FailedToPost));
        }
        let lines = tokens.iter().filter_map(|(_, token)| token.text());
        let badges = lines.filter(|it| it.starts_with("![") && badge_severity(it).is_some());
        reading.count("Code Review", badges.count(), reading.drafts.len(), body);
        reading
    }

    /// There it chats, under headings of any shape.
    fn issue_comment(&self, _body: &str) -> BodyReading {
        BodyReading::default()
    }
}

/// Reads `### src/a.rs (4-7)`.
fn head(token: &Markup<'_>) -> Option<FileLines> {
    let label = inline::label(token.text().filter(|line| line.starts_with(['#', '*']))?);
    let (file, lines) = label.strip_suffix(')')?.rsplit_once(" (")?;
    let is_phrase = file.contains(' ') && !file.contains('/');
    if is_phrase {
        return None;
    }
    Some(FileLines { file: file.trim_matches('`').into(), lines: Some(Lines::parse(lines)?) })
}

fn finding(tokens: &Scanned<'_>) -> ReadFinding {
    let severity = tokens.iter().find_map(|(_, token)| token.text()).and_then(badge_severity);
    ReadFinding { severity, ..ReadFinding::from_prose(FindingText::read(tokens, 0, role_of)) }
}
