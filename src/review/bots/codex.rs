//! Codex: a priority badge inside a bold title. Findings with no thread stand in the review's
//! body, each under a link to its lines.

use super::reading::{BodyReading, Bot, Gap, ReadFinding, badge_severity, split_at_heads};
use crate::review::ReviewSection;
use crate::review::markup::{Fences, FindingText, Markup, Scanned, place, role_of, scan};

pub struct Codex;

impl Bot for Codex {
    fn inline(&self, body: &str) -> ReadFinding {
        finding(&scan(body, Fences::Trust))
    }

    fn review(&self, body: &str) -> BodyReading {
        let tokens = scan(body, Fences::Trust);
        let is_title = |(_, token): &(usize, Markup<'_>)| token.text().is_some_and(has_badge);
        let mut reading = BodyReading::default();
        for (index, (_, token)) in tokens.iter().enumerate() {
            // A link by itself may also be a source that a finding cites.
            if !tokens.iter().skip(index + 1).take(2).any(is_title) {
                continue;
            }
            let Some(place) = token.text().and_then(place::blob_link) else {
                continue;
            };
            let rest = &tokens[index + 1..];
            let next_title = rest.iter().enumerate().filter(|(_, it)| is_title(it)).nth(1);
            let end = next_title.map_or(rest.len(), |(end, _)| end);
            let is_link =
                |it: &(usize, Markup<'_>)| it.1.text().and_then(place::blob_link).is_some();
            let link = rest[..end].iter().rposition(is_link).filter(|at| at + 2 >= end);
            let end = next_title.and(link).unwrap_or(end);
            let draft = finding(&rest[..end]).under(ReviewSection::OutsideDiff);
            reading.drafts.push(ReadFinding {
                file: place.file.into_owned(),
                lines: place.lines,
                ..draft
            });
        }
        let badges = split_at_heads(&tokens, |it| it.text().filter(|it| has_badge(it))).len();
        if badges == 1 && reading.drafts.is_empty() {
            reading.drafts.push(finding(&tokens).under(ReviewSection::OutsideDiff));
        }
        if reading.drafts.len() < badges {
            reading.gaps.push(Gap::shortfall("Codex Review", badges, reading.drafts.len(), body));
        }
        reading
    }

    fn issue_comment(&self, body: &str) -> BodyReading {
        self.review(body)
    }
}

fn finding(tokens: &Scanned<'_>) -> ReadFinding {
    // A security finding has a heading above its badge.
    let title = tokens.iter().position(|(_, token)| token.text().is_some_and(has_badge));
    let tokens = &tokens[title.unwrap_or(0)..];
    let severity = tokens.iter().find_map(|(_, token)| token.text()).and_then(badge_severity);
    let mut prose = FindingText::read(tokens, 0, role_of);
    prose.drop_lines(|line| line.starts_with("Useful? React with"));
    ReadFinding { severity, ..ReadFinding::from_prose(prose) }
}

fn has_badge(line: &str) -> bool {
    line.starts_with("**<sub>") && badge_severity(line).is_some()
}
