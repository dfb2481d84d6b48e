//! CodeRabbit. Its markup changes every few weeks, so parts are told by their structure and their
//! words, never by an emoji or a position.

pub mod assessment;
mod finding;
mod outline;
mod vocabulary;

use super::reading::{BodyReading, Bot, Gap, ReadFinding};
use crate::review::markup::{Fences, FindingText, Markup, Scanned, scan};
use crate::review::{FindingStatus, ReviewSection};
use outline::{OutlinedSection, ReviewOutline};

pub struct CodeRabbit;

impl Bot for CodeRabbit {
    fn inline(&self, body: &str) -> ReadFinding {
        finding::in_thread(&scan(body, Fences::Trust))
    }

    fn review(&self, body: &str) -> BodyReading {
        let trusting = read(body, Fences::Trust);
        if trusting.missing == 0 && !trusting.may_hide_a_section {
            return trusting.reading;
        }
        // CodeRabbit's own counts decide between the two readings of a doubtful fence.
        let doubting = read(body, Fences::Doubt);
        let is_better = doubting.missing < trusting.missing
            || doubting.missing == trusting.missing && doubting.sections > trusting.sections;
        if is_better { doubting.reading } else { trusting.reading }
    }

    /// A round with no inline comment may post no review, and leave its nitpicks in the walkthrough.
    /// Only sections that we know count there: the rest describes the pull request.
    fn issue_comment(&self, body: &str) -> BodyReading {
        let tokens = scan(body, Fences::Trust);
        let mut parts = ReviewOutline::of(&tokens, Fences::Trust).parts;
        parts.retain(|part| {
            !matches!(part.section, ReviewSection::Unknown | ReviewSection::Additional)
        });
        read_parts(&parts, body, &tokens)
    }

    fn verdict(&self, reply: &FindingText<'_>) -> Option<FindingStatus> {
        reply.hidden.iter().find_map(|&hidden| match hidden {
            "<review_comment_addressed>" => Some(FindingStatus::Addressed),
            "<review_comment_withdrawn>" => Some(FindingStatus::Withdrawn),
            _ => None,
        })
    }
}

struct Attempt {
    reading: BodyReading,
    /// How many findings the body declares that this reading lacks.
    missing: usize,
    sections: usize,
    /// A fence that was left open can take a whole section with it, count and all.
    may_hide_a_section: bool,
}

fn read(body: &str, fences: Fences) -> Attempt {
    let tokens = scan(body, fences);
    let ReviewOutline { parts, announced, has_strays } = ReviewOutline::of(&tokens, fences);
    let blocks = || {
        tokens.iter().filter_map(|(_, token)| match token {
            Markup::Code(code) => Some(code),
            _ => None,
        })
    };
    let mut reading = BodyReading { announced, ..read_parts(&parts, body, &tokens) };
    if has_strays {
        let problem = "has what looks like a finding in a section that is not known".to_owned();
        reading.gaps.push(Gap { problem, text: body.to_owned() });
    }
    Attempt {
        reading,
        missing: parts.iter().map(OutlinedSection::missing).fold(0, usize::saturating_add),
        sections: parts.len(),
        may_hide_a_section: blocks().any(|code| !code.is_closed)
            && blocks().any(|code| code.content().contains("</summary><blockquote>")),
    }
}

fn read_parts(parts: &[OutlinedSection<'_>], body: &str, tokens: &Scanned<'_>) -> BodyReading {
    let mut reading = BodyReading::default();
    for part in parts {
        let offset = |index: usize| tokens.get(index).map_or(body.len(), |&(offset, _)| offset);
        let text = body.get(offset(part.tokens.start)..offset(part.tokens.end)).unwrap_or_default();
        let found = part.items.len();
        reading.count(&part.name, found + part.missing(), found, text);
        reading.gaps.extend(gap(part, text));
        let drafts = part.items.iter().map(|item| finding::in_body(item, part.section, tokens));
        reading.drafts.extend(drafts);
    }
    reading
}

fn gap(part: &OutlinedSection<'_>, text: &str) -> Option<Gap> {
    let name = crate::text::shorten(&part.name, 100);
    let found = part.items.len();
    let problem = if part.missing() > 0 {
        return None;
    } else if part.section == ReviewSection::Unknown {
        format!("has a section that is not known, \"{name}\", from which {found} could be read")
    } else if found == 0 && part.declared.is_none() {
        format!("has a section \"{name}\" from which nothing could be read")
    } else {
        return None;
    };
    Some(Gap { problem, text: text.to_owned() })
}
