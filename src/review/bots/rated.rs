//! Claude, and bots whose markup we do not know. A finding of theirs is a thread, or an item that
//! the bot has both rated and numbered or placed. All other text is handed on unsorted.

use super::reading::{BodyReading, Bot, ReadFinding, badge_severity};
use super::unsorted;
use crate::review::markup::place;
use crate::review::markup::{
    Fences, FindingText, Markup, Scanned, inline, read_prose, role_of, scan,
};
use crate::review::{FindingSeverity, FindingStatus, ReviewSection};
use crate::text::markup::list_item;
use crate::text::shorten;

const MAX_TITLE_CHARS: usize = 200;
const MARKS: [(FindingSeverity, &[char]); 4] = [
    (FindingSeverity::Critical, &['🔴', '🚨', '🛑', '⛔']),
    (FindingSeverity::Major, &['🟠']),
    (FindingSeverity::Minor, &['🟡']),
    (FindingSeverity::Trivial, &['🔵', '📝', 'ℹ']),
];

pub struct Rated;

impl Bot for Rated {
    fn inline(&self, body: &str) -> ReadFinding {
        let is_mark = |c| c == ' ' || MARKS.iter().any(|(_, marks)| marks.contains(&c));
        let mut prose = read_prose(body.trim_start_matches(is_mark));
        let severity =
            body.lines().find(|it| !it.is_empty() && !it.starts_with("<!--")).and_then(rating);
        let is_note = |line: &str| line.starts_with("✅ Addressed in ");
        let is_addressed = prose.lines().next_back().is_some_and(is_note);
        let status = if is_addressed { FindingStatus::Addressed } else { FindingStatus::Open };
        prose.drop_lines(is_note);
        ReadFinding { severity, status, ..ReadFinding::from_prose(prose) }
    }

    fn review(&self, body: &str) -> BodyReading {
        let body = unsorted::without_tables(body);
        let tokens = scan(&body, Fences::Trust);
        let (mut reading, mut rest) = (BodyReading::default(), Vec::new());
        // The rating of each heading above, by its level.
        let mut above: Vec<(usize, Option<FindingSeverity>)> = Vec::new();
        let mut tokens = tokens.as_slice();
        while let [first @ (_, token), after @ ..] = tokens {
            let (line, level) = (token.text().unwrap_or_default(), heading_level(token));
            above.retain(|(outer, _)| level.is_none_or(|level| *outer < level));
            let inherited = above.iter().rev().find_map(|(_, rating)| *rating);
            if let Some((finding, length)) = item(token, after, inherited) {
                reading.drafts.push(finding);
                tokens = &after[length..];
                continue;
            }
            above.extend(level.map(|level| (level, rating(line))));
            rest.push(first.clone());
            tokens = after;
        }
        reading.rest = Some(unsorted::flatten(&rest));
        reading
    }
}

/// The finding that `head` opens, and how many of the tokens after it are its text.
fn item(
    head: &Markup<'_>,
    after: &Scanned<'_>,
    inherited: Option<FindingSeverity>,
) -> Option<(ReadFinding, usize)> {
    let (line, level) = (head.text()?, heading_level(head));
    let is_numbered = || after_number(inline::words(&inline::label(line))).is_some();
    let is_placed = || place::named_in(line).is_some_and(|it| it.lines.is_some());
    let is_item = if level.is_some() { is_numbered() } else { is_list_item(head) && is_placed() };
    if !is_item || line.contains(['✅', '✓']) || line.contains("~~") || line.contains("[x]") {
        return None;
    }
    let severity = rating(line).or(inherited)?;
    let ends = |token: &Markup<'_>| match (level, token) {
        (Some(level), _) => heading_level(token).is_some_and(|next| next <= level),
        (None, Markup::Line(line)) => !line.text.is_empty() && !line.raw.starts_with(' '),
        (None, _) => false,
    };
    let length = after.iter().position(|(_, token)| ends(token)).unwrap_or(after.len());
    let prose = FindingText::read(&after[..length], 0, role_of);
    let places = [line].into_iter().chain(prose.lines()).filter_map(place::named_in);
    let place = places.min_by_key(|it| it.lines.is_none()).unwrap_or_default();
    let words = bare(line);
    let title = shorten(inline::first_sentence(&words), MAX_TITLE_CHARS).into_owned();
    let mut draft = ReadFinding::titled(Some(title), &prose).under(ReviewSection::Listed);
    if words.len() > draft.title.len() {
        draft.instructions = format!("{words}\n\n{}", draft.instructions).trim_end().to_owned();
    }
    Some((ReadFinding { severity: Some(severity), ..draft.at(place) }, length))
}

/// A numbered line that opens in bold is a heading below the six of Markdown.
fn heading_level(token: &Markup<'_>) -> Option<usize> {
    let line = token.text()?;
    let hashes = line.bytes().take_while(|&byte| byte == b'#').count();
    if hashes > 0 {
        return line[hashes..].starts_with(' ').then_some(hashes);
    }
    match inline::bold(line)? {
        (title, _) if after_number(title).is_some() => Some(8),
        (_, rest) => (rest.is_empty() && rating(line).is_some()).then_some(7),
    }
}

fn is_list_item(token: &Markup<'_>) -> bool {
    matches!(token, Markup::Line(line) if list_item(line.raw).is_some())
}

/// What follows `1.`, `2)` or `1.2`.
fn after_number(text: &str) -> Option<&str> {
    let (number, rest) = text.split_once(' ')?;
    let is_number = number.starts_with(|c: char| c.is_ascii_digit())
        && number.contains(['.', ')'])
        && number.bytes().all(|byte| byte.is_ascii_digit() || b".)".contains(&byte));
    is_number.then_some(rest)
}

/// A heading or a list item without its marks and number. Stored keys are made from this.
fn bare(line: &str) -> String {
    let line = ["- ", "* ", "+ "].iter().find_map(|it| line.strip_prefix(it)).unwrap_or(line);
    let label = inline::label(&inline::visible(line)).replace("**", "");
    let words = label.trim_start_matches(|c: char| !c.is_alphanumeric() && !"`[(".contains(c));
    after_number(words).unwrap_or(words).trim().to_owned()
}

/// The label that a text opens with, as in `[nitpick] …` or `**Critical Bug: …`.
pub fn opening_rating(text: &str) -> Option<FindingSeverity> {
    rating(text.split_once([']', ':', '\n'])?.0)
}

/// A word that labels a line, as in `[High] …`, `Minor: …` or `… (critical)`; a badge; or a mark.
pub fn rating(line: &str) -> Option<FindingSeverity> {
    const FILLERS: [&str; 8] =
        ["", "severity", "priority", "risk", "bug", "bugs", "issue", "issues"];
    let text = bare(line).to_lowercase().replace(" - ", "|");
    let mut labels =
        text.split(['[', ']', '(', ')', ':', '|', '—', '–', '·']).filter_map(|field| {
            let words = field.split(|c: char| !c.is_alphanumeric() && c != '-');
            let words: Vec<_> = words.filter(|word| !FILLERS.contains(word)).collect();
            match words.join(" ").as_str() {
                "blocker" | "blockers" | "blocking" | "must fix" => Some(FindingSeverity::Critical),
                "important" => Some(FindingSeverity::Major),
                "moderate" | "non-blocking" | "nice to have" => Some(FindingSeverity::Minor),
                "nit" | "nits" | "nitpick" | "nitpicks" => Some(FindingSeverity::Trivial),
                word => FindingSeverity::parse(word),
            }
        });
    let lead = line.split(|c: char| c.is_alphabetic() && c != 'ℹ').next().unwrap_or_default();
    let marked = MARKS.iter().find(|(_, marks)| lead.contains(*marks)).map(|(rating, _)| *rating);
    labels.next().or_else(|| badge_severity(line)).or(marked)
}
