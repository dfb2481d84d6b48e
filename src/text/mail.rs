//! Finds what a mail program added to a reply, by its shape where languages differ.

use std::borrow::Cow;

use super::fence::Fence;
use super::markup::without_markup;
use super::phrases::environment::SYSTEMS;
use super::phrases::mail::{
    ADDRESS_MARKS, CONTACT_MARKS, DATE_OPENINGS, FOOTERS, POSTSCRIPTS, PROGRAM_NOTES, SENDER_KEYS,
    SEPARATORS, VALEDICTIONS, WROTE,
};
use super::prefix;
use super::words::{Words, fold};

const MAX_ATTRIBUTION_BYTES: usize = 300;
/// Gmail wraps a long attribution over this many lines at most.
const MAX_ATTRIBUTION_LINES: usize = 3;
const MAX_SIGNATURE_LINES: usize = 12;
const MAX_NOTE_WORDS: usize = 9;
/// Fewer words than this could be ours and the writer's by chance.
const MIN_ECHO_WORDS: usize = 5;
/// Each line costs a search of all that we have said.
const MAX_ECHO_LINES: usize = 200;

/// A line that is not blank, and is outside any fence.
struct Row<'a> {
    start: usize,
    text: &'a str,
    follows_gap: bool,
}

/// A reply without the earlier mail and the signature that a mail program put below it.
pub fn without_mail_tail(body: &str) -> &str {
    let rows = rows(body);
    let texts: Vec<&str> = rows.iter().map(|row| row.text).collect();
    let tail = (0..rows.len()).find(|&index| opens_tail(&texts[index..])).unwrap_or(rows.len());
    let before = |index: usize| rows.get(index).map_or(body, |row| &body[..row.start]);
    let mut last_rows = tail.saturating_sub(MAX_SIGNATURE_LINES).max(1)..tail;
    let signature = last_rows.find(|&index| {
        is_signature(&rows[index..tail]) && !before(tail)[rows[index].start..].contains("```")
    });
    before(signature.unwrap_or(tail))
}

fn rows(body: &str) -> Vec<Row<'_>> {
    let (mut rows, mut start, mut is_fenced, mut follows_gap) = (Vec::new(), 0, false, false);
    for line in body.split_inclusive('\n') {
        let text = line.trim();
        let is_fence = Fence::read(text).is_some_and(|fence| fence.can_open());
        is_fenced ^= is_fence;
        if !is_fenced && !is_fence && !text.is_empty() {
            rows.push(Row { start, text, follows_gap });
        }
        follows_gap = text.is_empty();
        start += line.len();
    }
    rows
}

fn opens_tail(lines: &[&str]) -> bool {
    let line = lines[0];
    // Below an attribution, `>` marks what is quoted, and the writer may go on in between.
    let is_answered_below = |rest: &[&str]| {
        let mut own = rest.iter().skip_while(|it| it.starts_with('>'));
        rest.first().is_some_and(|it| it.starts_with('>')) && own.next().is_some()
    };
    let is_rule = line.starts_with("--") || line.starts_with("__");
    let is_short = line.len() < 120 && line.split(' ').count() <= MAX_NOTE_WORDS;
    attribution_lines(lines).is_some_and(|count| !is_answered_below(&lines[count..]))
        || (is_rule && SEPARATORS.any_in(&line.to_lowercase()))
        || is_header_block(lines)
        || FOOTERS.any_starts(line)
        || (is_short && PROGRAM_NOTES.any_starts(line))
}

/// How many of the first lines "On 3 May 2026, at 10:15, someone wrote:" takes, if they say that.
pub fn attribution_lines(lines: &[&str]) -> Option<usize> {
    let first = lines.first()?.trim();
    (1..=lines.len().min(MAX_ATTRIBUTION_LINES)).find(|&count| {
        // The date is on the first line, so the writer's last line is never taken for its start.
        lines[count - 1].trim_end().ends_with([':', '：'])
            && (count == 1 || (has_date(first) && !first.ends_with(['.', '!', '?'])))
            && (count == 1 || !has_date(lines[count - 1]))
            && is_attribution(lines[..count].join(" ").trim())
    })
}

fn is_attribution(line: &str) -> bool {
    if line.len() > MAX_ATTRIBUTION_BYTES || line.starts_with('>') || line.contains(" I wrote") {
        return false;
    }
    let (says_wrote, has_address) = (WROTE.any_in(line), ADDRESS_MARKS.any_in(line));
    (has_date(line) && (has_address || (says_wrote && line.contains(':') && has_time(line))))
        || (says_wrote && has_address)
        || (says_wrote && DATE_OPENINGS.any_starts(line) && (has_date(line) || line.contains(',')))
}

fn has_date(line: &str) -> bool {
    let numbers = || line.split(|c: char| !c.is_ascii_digit()).filter(|it| !it.is_empty());
    numbers().count() >= 2
        && (has_time(line) || numbers().any(|it| it.len() == 4 && it.starts_with("20")))
}

fn has_time(line: &str) -> bool {
    line.as_bytes().windows(4).any(|it| matches!(it, [b'0'..=b'9', b':', b'0'..=b'5', b'0'..=b'9']))
}

/// Outlook's `From:`, `Sent:`, `To:` and `Subject:` lines. In a language whose word for "from" we
/// lack, the subject that GitHub gives its mails shows them.
fn is_header_block(lines: &[&str]) -> bool {
    let headers: Vec<(&str, &str)> = lines.iter().take(6).map_while(|it| header(it)).collect();
    let Some((key, sender)) = headers.first() else { return false };
    let is_subject =
        |value: &str| value.contains('[') && value.contains('/') && value.contains('#');
    let has_subject = headers.iter().skip(1).any(|(_, value)| is_subject(value));
    let has_sender = ADDRESS_MARKS.any_in(sender) || sender.contains('@');
    if SENDER_KEYS.lists(&key.to_lowercase()) {
        let is_dated = |(key, value): &(&str, &str)| *key == "Sent" || has_date(value);
        headers.len() >= 2 && (has_sender || has_subject || headers.iter().any(is_dated))
    } else {
        has_sender && has_subject
    }
}

fn header(line: &str) -> Option<(&str, &str)> {
    let (key, value) = line.split_once([':', '：'])?;
    let key = key.trim_matches(|c: char| c == '*' || c.is_whitespace());
    (key.chars().count() <= 20 && !key.starts_with('>')).then_some((key, value))
}

/// Whether the last rows of a reply are a farewell and a name, or a name and how to reach them.
fn is_signature(rows: &[Row]) -> bool {
    let [first, rest @ ..] = rows else { return false };
    let goes_on = |row: &Row| {
        row.text.starts_with(['/', '>']) || Words::of(prefix(row.text, 8)).has(POSTSCRIPTS)
    };
    let has_contact = || rest.iter().any(|row| CONTACT_MARKS.any_in(&row.text.to_lowercase()));
    let is_named = rest.first().is_some_and(|row| is_name(row.text));
    let is_farewell = first.text.len() < 40 && Words::of(first.text).has(VALEDICTIONS);
    let is_opened = (is_farewell && is_named && (rest.len() <= 3 || has_contact()))
        || (first.text == "--" && (is_named || has_contact()))
        || (first.follows_gap && is_name(first.text) && first.text.contains(' ') && has_contact());
    is_opened && !rest.iter().any(goes_on)
}

fn is_name(line: &str) -> bool {
    let name = line.split([',', '|']).next().unwrap_or_default().trim();
    let is_part = |word: &str| {
        word.starts_with(|c: char| c.is_alphabetic() && !c.is_lowercase())
            && word.chars().all(|c| c.is_alphabetic() || ".-'".contains(c))
            && !SYSTEMS.lists(&word.to_lowercase())
    };
    name.split(' ').count() <= 4 && name.split(' ').all(is_part)
}

/// Marks as quoted each line that repeats one of `ours`, the comments that we wrote before it.
/// Some mail programs copy them in as plain text, below a header that nothing else gives away.
pub fn quote_echoes<'a>(body: &'a str, ours: &[&str]) -> Cow<'a, str> {
    // What we quote is the writer's own, and they may say it again.
    let own_rows = ours.iter().flat_map(|comment| rows(comment));
    let said: Vec<String> = own_rows
        .filter(|row| !row.text.starts_with('>') && !row.text.starts_with("<!--"))
        .map(|row| fold(&without_markup(row.text)))
        .collect();
    let said = format!(" {} ", said.join(" "));
    let mut marked = String::new();
    // What follows the last echo in our text: a mail wraps lines, and can leave a short one.
    let mut rest: Option<&str> = None;
    let mut lines = body.split_inclusive('\n');
    for line in lines.by_ref().take(MAX_ECHO_LINES) {
        let words = format!(" {} ", fold(&without_markup(line)));
        if words.trim().is_empty() || line.trim_start().starts_with('>') {
            rest = None;
        } else {
            let is_long = words.split_whitespace().count() >= MIN_ECHO_WORDS;
            let from = rest.filter(|it| it.starts_with(&words));
            let from = from.or_else(|| is_long.then(|| said.get(said.find(&words)?..)).flatten());
            rest = from.map(|it| &it[words.len() - 1..]);
            marked.push_str(if rest.is_some() { "> " } else { "" });
        }
        marked.push_str(line);
    }
    marked.extend(lines);
    if marked.len() == body.len() { body.into() } else { marked.into() }
}
