//! GitHub Copilot: plain inline comments. Its review's body holds the findings that it held back
//! or missed before, and the titles and severities of the inline ones.

use super::rated::opening_rating;
use super::reading::{
    BodyReading, Bot, ReadFinding, ThreadLabel, announced, badge_severity, split_at_heads,
};
use crate::review::ReviewSection;
use crate::review::markup::place::{self, FileLines};
use crate::review::markup::{
    Fences, FindingText, Markup, Scanned, inline, read_prose, role_of, scan,
};

pub struct Copilot;

impl Bot for Copilot {
    fn inline(&self, body: &str) -> ReadFinding {
        ReadFinding { severity: opening_rating(body), ..ReadFinding::from_prose(read_prose(body)) }
    }

    fn review(&self, body: &str) -> BodyReading {
        let tokens = scan(body, Fences::Trust);
        let mut reading = BodyReading::default();
        // "Previously missed" can stand inside the suppressed section, and then counts towards it.
        let mut spans = Vec::new();
        for (heading, tokens) in split_at_heads(&tokens, heading) {
            let own = until_closed(tokens);
            let before = reading.drafts.len();
            reading.drafts.extend(findings(own).into_iter().map(|it| it.under(heading.section)));
            let end = (own.len() < tokens.len()).then_some(reading.drafts.len());
            spans.push((heading, before, end));
        }
        for (Heading { name, count, .. }, start, end) in spans {
            reading.count(&name, count, end.unwrap_or(reading.drafts.len()) - start, body);
        }
        reading.labels = tokens.iter().filter_map(|(_, token)| label(token.text()?)).collect();
        let lists_open_threads = tokens.iter().any(|(_, token)| match token {
            Markup::Open { summary, .. } => {
                let label = inline::label(summary).to_ascii_lowercase();
                label.contains("open") && !label.starts_with('0')
            }
            _ => false,
        });
        reading.announced = announced(body, " and generated ", "comment");
        let has_no_finding = reading.drafts.is_empty() && reading.gaps.is_empty();
        if has_no_finding && !lists_open_threads && reading.announced.unwrap_or(0) == 0 {
            reading.drafts.extend(headline(&tokens));
        }
        reading
    }

    /// There it speaks as a coding agent.
    fn issue_comment(&self, _body: &str) -> BodyReading {
        BodyReading::default()
    }
}

/// Reads `- <img alt="Medium severity"> [Title](…#discussion_r12) · New`.
fn label(line: &str) -> Option<ThreadLabel> {
    let (before, after) = inline::split_at(line.strip_prefix("- ")?, "#discussion_r")?;
    let visible = inline::visible(before);
    let (title, _) = visible.split_once('[')?.1.rsplit_once("](")?;
    let comment_id = after.split(')').next()?.parse().ok()?;
    Some(ThreadLabel { comment_id, title: title.to_owned(), severity: badge_severity(line) })
}

/// The paragraph under a verdict that is no approval.
fn headline(tokens: &Scanned<'_>) -> Option<ReadFinding> {
    let is_verdict = |line: &str| {
        let label = inline::label(line).to_ascii_lowercase();
        let verdicts = ["changes recommended", "needs a closer look", "not ready to approve"];
        line.starts_with('#') && verdicts.iter().any(|it| label.ends_with(it))
    };
    let verdict = tokens.iter().position(|(_, token)| token.text().is_some_and(is_verdict))?;
    let rest = &tokens[verdict + 1..];
    let rest = &rest[rest.iter().position(|(_, token)| !token.is_blank())?..];
    let length = rest.iter().take_while(|(_, token)| token.text().is_some()).count();
    let prose = FindingText::read(&rest[..length], 0, role_of);
    (length > 0).then(|| ReadFinding::titled(None, &prose).under(ReviewSection::ReviewBody))
}

struct Heading {
    section: ReviewSection,
    name: String,
    count: usize,
}

fn heading(token: &Markup<'_>) -> Option<Heading> {
    let label = match token {
        Markup::Open { summary, .. } => inline::label(summary),
        Markup::Line(line) if line.text.starts_with('#') => inline::label(line.text),
        Markup::Line(line) => inline::bold(line.text)?.0.into(),
        _ => return None,
    };
    let (name, count) = inline::counted(inline::words(&label));
    let starts = |prefix| inline::starts_with_ignoring_case(name, prefix);
    let section = if starts("comments suppressed") || starts("suppressed comments") {
        ReviewSection::Suppressed
    } else if starts("previously missed") {
        ReviewSection::PreviouslyMissed
    } else if name.to_ascii_lowercase().contains("comments") && label.ends_with(')') {
        ReviewSection::Unknown
    } else {
        return None;
    };
    Some(Heading { section, name: name.to_owned(), count: count? })
}

/// The tokens up to the end of the block that they are in.
fn until_closed<'t, 'a>(tokens: &'t Scanned<'a>) -> &'t Scanned<'a> {
    let mut depth = 0;
    let end = tokens.iter().position(|(_, token)| {
        match token {
            Markup::Open { .. } => depth += 1,
            Markup::Close { .. } => depth -= 1,
            _ => {}
        }
        depth < 0
    });
    &tokens[..end.unwrap_or(tokens.len())]
}

/// A finding stands under `**path:line**`, or in a block of its own under its title.
fn findings(tokens: &Scanned<'_>) -> Vec<ReadFinding> {
    let under_paths = split_at_heads(tokens, |token| match token {
        Markup::Line(line) => located(inline::bold(line.text).filter(|it| it.1.is_empty())?.0),
        _ => None,
    });
    if !under_paths.is_empty() {
        let read = |tokens| ReadFinding::titled(None, &FindingText::read(tokens, 0, role_of));
        return under_paths.into_iter().map(|(place, tokens)| read(tokens).at(place)).collect();
    }
    let blocks = split_at_heads(tokens, |token| match token {
        Markup::Open { summary, .. } => Some(*summary),
        _ => None,
    });
    let read = |(summary, tokens): (&str, _)| {
        let mut prose = FindingText::read(until_closed(tokens), 0, role_of);
        let place = prose.take(1, located)?;
        let draft = ReadFinding::titled(Some(inline::label(summary).into_owned()), &prose);
        Some(ReadFinding { severity: badge_severity(summary), ..draft }.at(place))
    };
    blocks.into_iter().filter_map(read).collect()
}

fn located(text: &str) -> Option<FileLines> {
    let FileLines { file, lines } = place::path_and_lines(text).filter(|it| it.lines.is_some())?;
    // Copilot lets a long path wrap by putting zero-width spaces in it.
    Some(FileLines { file: file.replace('\u{200B}', ""), lines })
}
