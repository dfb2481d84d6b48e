//! Greptile: prose, perhaps under a priority badge and a title. Findings with no thread stand in
//! the conversation, each under its path.

use super::reading::{BodyReading, Bot, Gap, ReadFinding, badge_severity, split_at_heads};
use crate::review::markup::{Fences, FindingText, Markup, Scanned, inline, place, role_of, scan};
use crate::review::{Lines, ReviewSection};

pub struct Greptile;

impl Bot for Greptile {
    fn inline(&self, body: &str) -> ReadFinding {
        finding(&scan(body, Fences::Trust))
    }

    fn review(&self, body: &str) -> BodyReading {
        let tokens = scan(body, Fences::Trust);
        let mut reading = BodyReading::default();
        let mut shortfall = None;
        for ((name, declared), tokens) in split_at_heads(&tokens, section) {
            let findings = split_at_heads(tokens, head);
            if findings.len() < declared && shortfall.is_none() {
                shortfall = Some(Gap::shortfall(&name, declared, findings.len(), body));
            }
            for ((file, lines), tokens) in findings {
                let draft = finding(tokens).under(ReviewSection::OutsideDiff);
                reading.drafts.push(ReadFinding { file, lines: lines.or(draft.lines), ..draft });
            }
        }
        reading.gaps.extend(shortfall);
        reading
    }

    fn issue_comment(&self, body: &str) -> BodyReading {
        self.review(body)
    }
}

fn section(token: &Markup<'_>) -> Option<(String, usize)> {
    let Markup::Open { summary, .. } = token else { return None };
    let label = inline::label(summary);
    let (name, count) = inline::counted(inline::words(&label));
    let starts = |it: &&str| inline::starts_with_ignoring_case(name, it);
    ["additional comments", "comments outside"].iter().find(|it| starts(it))?;
    Some((name.to_owned(), count?))
}

/// Reads ``**`path`**``, or ``1. `path`, line 4-7 ([link](…))``.
fn head(token: &Markup<'_>) -> Option<(String, Option<Lines>)> {
    let Markup::Line(line) = token else { return None };
    if let Some((path, "")) = inline::bold(line.text) {
        let path = path.strip_prefix('`')?.strip_suffix('`').filter(|it| !it.contains('`'))?;
        let place = place::path_and_lines(path);
        return Some(place.map_or((path.to_owned(), None), |it| (it.file.into_owned(), it.lines)));
    }
    let item = line.raw.trim_start_matches(|c: char| c.is_ascii_digit()).strip_prefix(". `")?;
    let (path, rest) = item.split_once("`, line ")?;
    Some((path.to_owned(), Some(Lines::parse(rest.split(' ').next()?)?)))
}

fn finding(tokens: &Scanned<'_>) -> ReadFinding {
    let first = tokens.iter().find_map(|(_, token)| token.text());
    // Only the prompt that repeats the comment gives its lines.
    let lines = tokens.iter().rev().find_map(|(_, token)| match token {
        Markup::Code(code) => {
            code.content().lines().take(4).find_map(|it| Lines::parse(it.strip_prefix("Line: ")?))
        }
        _ => None,
    });
    let mut prose = FindingText::read(tokens, 0, role_of);
    prose.drop_lines(|line| {
        line.starts_with("<sub>Note: If this suggestion")
            || line.starts_with("<a href=") && line.ends_with("></a>")
    });
    ReadFinding {
        severity: first.and_then(badge_severity),
        lines,
        ..ReadFinding::from_prose(prose)
    }
}
