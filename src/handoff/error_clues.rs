//! What a report gives us to find its error in Sentry or Datadog. Nothing else of it goes there.

use crate::text::diagnostics::error_lines;
use crate::text::redact::redact;

/// Each costs a request.
const MAX_IDS: usize = 3;
/// Fewer would match other errors.
const MIN_PHRASE_WORDS: usize = 3;
const MAX_PHRASE_WORDS: usize = 20;
const MAX_WORD_BYTES: usize = 80;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct ErrorClues {
    pub ids: Vec<ErrorId>,
    /// The longest run of an error line that is the same on every machine. It has no quotation
    /// mark, backslash or wildcard, so it is safe between quotes in a query.
    pub phrase: Option<String>,
}

/// Each holds only letters, digits and dashes.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ErrorId {
    /// The number in a link to Sentry.
    SentryIssue(String),
    /// Such as `WIDGETS-4F`.
    SentryShort(String),
    /// 32 hexadecimal digits, as Sentry shows to someone who met an error.
    Event(String),
    Trace(String),
}

impl ErrorClues {
    pub fn read(report: &str) -> Self {
        let report = redact(report);
        let mut ids = Vec::new();
        for id in report.lines().flat_map(ids_in) {
            if ids.len() < MAX_IDS && !ids.contains(&id) {
                ids.push(id);
            }
        }
        Self { ids, phrase: error_lines(&report).into_iter().find_map(fixed_phrase) }
    }
}

fn ids_in(line: &str) -> Vec<ErrorId> {
    // The paths of files and of uploads are full of other ids.
    let parts =
        line.split_whitespace().filter(|part| !part.contains('/') || is_link_to_a_log(part));
    let words: Vec<&str> = parts
        .flat_map(|part| part.split(|c: char| !c.is_ascii_alphanumeric() && c != '-'))
        .filter(|word| (1..=MAX_WORD_BYTES).contains(&word.len()))
        .collect();
    let is_about_sentry = words.iter().any(|word| word.eq_ignore_ascii_case("sentry"));
    let id_at = |(index, word): (usize, &&str)| {
        let before = words[index.saturating_sub(2)..index].concat().replace('-', "").to_lowercase();
        let digits = word.replace('-', "").to_lowercase();
        let is_hex = digits.bytes().all(|byte| byte.is_ascii_hexdigit());
        if is_hex
            && digits.len() >= 16
            && (before.ends_with("trace") || before.ends_with("traceid"))
        {
            Some(ErrorId::Trace(digits))
        } else if is_hex && digits.len() == 32 {
            Some(ErrorId::Event(digits))
        } else if before.ends_with("issues") && is_about_sentry && word.parse::<u64>().is_ok() {
            Some(ErrorId::SentryIssue(digits))
        } else {
            (is_about_sentry && is_short_id(word)).then(|| ErrorId::SentryShort((*word).into()))
        }
    };
    words.iter().enumerate().filter_map(id_at).take(MAX_IDS).collect()
}

fn is_link_to_a_log(text: &str) -> bool {
    let host = text.split_once("://").and_then(|(_, address)| address.split('/').next());
    host.is_some_and(|host| host.contains("sentry") || host.contains("datadog"))
}

fn is_short_id(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_uppercase())
        && word.trim_end_matches('-').contains('-')
        && !word.contains(|c: char| c.is_ascii_lowercase())
}

/// A log holds an error's type apart from its message, so a colon ends a run too.
pub fn fixed_phrase(line: &str) -> Option<String> {
    let varies = |word: &&str| {
        word.len() > MAX_WORD_BYTES
            || word.contains(|c: char| c.is_ascii_digit() || "/\\\"`*?[]".contains(c))
    };
    let parts: Vec<Vec<&str>> =
        line.split(": ").map(|it| it.split_whitespace().collect()).collect();
    let run = parts.iter().flat_map(|words| words.split(varies)).max_by_key(|run| run.len())?;
    (run.len() >= MIN_PHRASE_WORDS).then(|| run[..run.len().min(MAX_PHRASE_WORDS)].join(" "))
}

#[cfg(test)]
mod tests {
    use super::ErrorId::*;
    use super::*;

    const ID: &str = "9fac2ceed9344f2bbfdd1fdacb0ed9b1";

    #[test]
    fn an_id_is_found_as_people_paste_it() {
        for (report, ids) in [
            (format!("### Event id\r\n\r\n`{}`", ID.to_uppercase()), vec![Event(ID.into())]),
            ("Reference: 9fac2cee-d934-4f2b-bfdd-1fdacb0ed9b1.".into(), vec![Event(ID.into())]),
            (
                format!("[it](https://acme.sentry.io/issues/45/events/{ID}/?project=1)"),
                vec![SentryIssue("45".into()), Event(ID.into())],
            ),
            ("Sentry calls it WIDGETS-4F.".into(), vec![SentryShort("WIDGETS-4F".into())]),
            (format!("dd.trace_id={ID}"), vec![Trace(ID.into())]),
            (
                "https://app.datadoghq.eu/apm/trace/7314159265358979323?x=1".into(),
                vec![Trace("7314159265358979323".into())],
            ),
            ("https://github.com/getsentry/sentry/issues/45".into(), vec![]),
            (format!("![a](https://github.com/assets/{ID}) in /tmp/{ID}/a"), vec![]),
            (format!("UTF-8 broke in commit {ID}01234567"), vec![]),
            (format!("API_KEY={ID}"), vec![]),
        ] {
            assert_eq!(ErrorClues::read(&report).ids, ids, "{report}");
        }
    }

    #[test]
    fn a_phrase_has_no_value_of_one_machine_and_cannot_leave_its_quotes() {
        for (line, phrase) in [
            ("TypeError: Cannot read 'join' of null", Some("Cannot read 'join' of null")),
            ("Error: no such file or directory /home/ann/a", Some("no such file or directory")),
            ("Error: bad\" OR * \"the table is locked", Some("table is locked")),
            ("Error: code 5", None),
        ] {
            assert_eq!(ErrorClues::read(line).phrase.as_deref(), phrase);
        }
    }
}
