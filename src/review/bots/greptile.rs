//! Greptile: prose, perhaps under a priority badge and a title. Findings with no thread stand in
//! the conversation, each under its path.

use super::rated::opening_rating;
use super::reading::{BodyReading, Bot, ReadFinding, announced, badge_severity, split_at_heads};
use crate::review::markup::place::FileLines;
use crate::review::markup::{Fences, FindingText, Markup, Scanned, inline, place, role_of, scan};
use crate::review::{Lines, ReviewSection};

pub struct Greptile;

impl Bot for Greptile {
    fn inline(&self, body: &str) -> ReadFinding {
        finding(&scan(body, Fences::Trust))
    }

    fn review(&self, body: &str) -> BodyReading {
        let tokens = scan(body, Fences::Trust);
        let announced = announced(body, " reviewed, ", "comment");
        let mut reading = BodyReading { announced, ..BodyReading::default() };
        for ((name, declared), tokens) in split_at_heads(&tokens, section) {
            let findings = split_at_heads(tokens, head);
            reading.count(&name, declared, findings.len(), body);
            for (place, tokens) in findings {
                reading.drafts.push(finding(tokens).at(place).under(ReviewSection::OutsideDiff));
            }
        }
        if let Some(start) = tokens.iter().position(|(_, token)| opens_list(token)) {
            let listed = listed_findings(&tokens[start..]);
            reading.count("Comments Outside Diff", 1, listed.len(), body);
            reading.drafts.extend(listed);
        }
        reading
    }
}

fn opens_list(token: &Markup<'_>) -> bool {
    *token == Markup::Hidden("greptile_outside_diff")
        || token.text().is_some_and(|it| inline::label(it) == "Comments Outside Diff")
}

/// Reads items such as ``- <img alt="P2"> **Title** `path:4` <a href="…">▶</a>``.
fn listed_findings(tokens: &Scanned<'_>) -> Vec<ReadFinding> {
    let items = split_at_heads(tokens, |token| match token {
        Markup::Line(line) => line.raw.strip_prefix("- "),
        _ => None,
    });
    let read = |(head, tokens): (&str, _)| {
        let (text, link) =
            head.rsplit_once("<a href=\"").filter(|it| !it.0.is_empty()).unwrap_or((head, ""));
        let text = inline::label(text);
        let (title, rest) = inline::bold(&text).unwrap_or((&text, ""));
        let stated = rest.split('`').nth(1).and_then(place::path_and_lines);
        let place = stated.or_else(|| place::blob_link(link.split('"').next()?));
        let prose = FindingText::read(tokens, 0, role_of);
        let mut draft = ReadFinding::titled(Some(title.to_owned()), &prose);
        // The explanation may stand on the item's own line.
        let own_words = rest.splitn(3, '`').last().unwrap_or_default().trim();
        draft.instructions = format!("{own_words}\n\n{}", draft.instructions).trim().to_owned();
        draft.severity = badge_severity(head);
        draft.at(place.unwrap_or_default()).under(ReviewSection::OutsideDiff)
    };
    items.into_iter().map(read).collect()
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
fn head(token: &Markup<'_>) -> Option<FileLines> {
    let Markup::Line(line) = token else { return None };
    if let Some((path, "")) = inline::bold(line.text) {
        let path = path.strip_prefix('`')?.strip_suffix('`').filter(|it| !it.contains('`'))?;
        return place::path_and_lines(path).or(Some(FileLines { file: path.into(), lines: None }));
    }
    let item = line.raw.trim_start_matches(|c: char| c.is_ascii_digit()).strip_prefix(". `")?;
    let (path, rest) = item.split_once("`, line ")?;
    Some(FileLines { file: path.into(), lines: Some(Lines::parse(rest.split(' ').next()?)?) })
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
        severity: first.and_then(|it| badge_severity(it).or_else(|| opening_rating(it))),
        lines,
        ..ReadFinding::from_prose(prose)
    }
}
