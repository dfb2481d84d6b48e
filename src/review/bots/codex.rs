//! Codex: a priority badge inside a bold title. Findings with no thread stand in the review's
//! body, each under a link to its lines.

use super::reading::{BodyReading, Bot, ReadFinding, badge_severity};
use crate::review::ReviewSection;
use crate::review::markup::{Fences, FindingText, Markup, Scanned, place, role_of, scan};

pub struct Codex;

impl Bot for Codex {
    fn inline(&self, body: &str) -> ReadFinding {
        finding(&scan(body, Fences::Trust))
    }

    fn review(&self, body: &str) -> BodyReading {
        let tokens = scan(body, Fences::Trust);
        let mut reading = BodyReading::default();
        let titles: Vec<_> = (0..tokens.len()).filter(|&at| is_title(&tokens[at])).collect();
        // A link further up may be a source that the finding before cites.
        let link_above = |title: usize| {
            (title.saturating_sub(2)..title)
                .find_map(|at| Some((at, place::blob_link(tokens[at].1.text()?)?)))
        };
        for (index, &title) in titles.iter().enumerate() {
            let next =
                titles.get(index + 1).map(|&next| link_above(next).map_or(next, |(at, _)| at));
            let own = &tokens[title..next.unwrap_or(tokens.len()).max(title)];
            let place = link_above(title).map(|(_, place)| place).unwrap_or_default();
            reading.drafts.push(finding(own).at(place).under(ReviewSection::OutsideDiff));
        }
        reading
    }
}

fn finding(tokens: &Scanned<'_>) -> ReadFinding {
    // A security finding has a heading above its badge.
    let title = tokens.iter().position(is_title);
    let tokens = &tokens[title.unwrap_or(0)..];
    let severity = tokens.iter().find_map(|(_, token)| token.text()).and_then(badge_severity);
    let mut prose = FindingText::read(tokens, 0, role_of);
    prose.drop_lines(|line| line.starts_with("Useful? React with"));
    ReadFinding { severity, ..ReadFinding::from_prose(prose) }
}

fn is_title((_, token): &(usize, Markup<'_>)) -> bool {
    token.text().is_some_and(|line| line.starts_with("**<sub>") && badge_severity(line).is_some())
}
