//! Cursor Bugbot: a heading, a severity that may be hidden, and its places in a hidden comment.

use super::reading::{BodyReading, Bot, ReadFinding, announced, split_at_heads};
use crate::review::markup::{
    BlockRole, Fences, FindingText, Markup, Scanned, inline, place, role_of, scan,
};
use crate::review::{FindingSeverity, ReviewSection};

pub struct Cursor;

impl Bot for Cursor {
    fn inline(&self, body: &str) -> ReadFinding {
        finding(&scan(body, Fences::Trust), None)
    }

    /// A body is a notice, unless it holds findings in the shape of the inline ones.
    fn review(&self, body: &str) -> BodyReading {
        let tokens = scan(body, Fences::Trust);
        let parts = split_at_heads(&tokens, |token| token.text()?.strip_prefix("### "));
        let drafts: Vec<ReadFinding> = (parts.into_iter())
            .map(|(title, tokens)| finding(tokens, Some(title)).under(ReviewSection::OutsideDiff))
            .filter(|draft| !draft.file.is_empty() || draft.severity.is_some())
            .collect();
        let described = tokens.iter().filter(|it| it.1 == Markup::Hidden("DESCRIPTION START"));
        let announced =
            if drafts.is_empty() { announced(body, " and found ", "issue") } else { None };
        let mut reading = BodyReading { drafts, announced, ..BodyReading::default() };
        reading.count("Bugbot", described.count(), reading.drafts.len(), body);
        reading
    }
}

fn finding(tokens: &Scanned<'_>, title: Option<&str>) -> ReadFinding {
    let mut prose = FindingText::read(tokens, 0, |words| match words {
        "Verification Test" => BlockRole::Analysis,
        _ => role_of(words),
    });
    // The links into Cursor carry long tokens, and are of no use to an agent.
    prose.drop_lines(|line| {
        line.starts_with("<sup>") || line.starts_with("<a href=\"https://cursor.com/")
    });
    let severity =
        prose.take(2, severity).or_else(|| prose.hidden.iter().copied().find_map(severity));
    let title = title.map(str::to_owned).or_else(|| prose.take_title());
    let mut draft = ReadFinding { severity, ..ReadFinding::titled(title, &prose) };
    let hidden = |name: &str| prose.hidden.iter().find_map(|it| it.strip_prefix(name));
    draft.fingerprint = hidden("BUGBOT_BUG_ID:").map(|id| id.trim().to_owned());
    let locations = hidden("LOCATIONS START").unwrap_or_default().lines();
    let mut places = locations.filter_map(|line| place::path_and_lines(line.trim()));
    draft = draft.at(places.next().unwrap_or_default());
    let others: Vec<String> =
        places.filter_map(|it| Some(format!("{}:{}", it.file, it.lines?))).collect();
    if !others.is_empty() {
        draft.instructions.extend(["\n\nAlso applies to: ", &others.join(", ")]);
    }
    draft
}

fn severity(line: &str) -> Option<FindingSeverity> {
    FindingSeverity::parse(inline::bold(line)?.0.strip_suffix(" Severity")?)
}
