//! A failing check as a finding, with the lines of its log that matter.

use super::bots::ReadFinding;
use super::collect::finding;
use super::comments::PullComment;
use super::finding::{Finding, FindingSeverity, ReviewSection};
use super::lines::Lines;
use crate::github::issues::User;
use crate::github::pulls::{CommitCheck, HeadChecks};
use crate::text::pattern::Pattern;
use crate::text::redact::redact;
use crate::text::{inert, shorten};

/// Their `reviewer`.
pub const CHECKS: &str = "checks";
const MAX_TEXT_CHARS: usize = 1_000;
const MAX_ANNOTATIONS: usize = 10;
/// Test runners sum up at the end, and compilers say the most in their first errors.
const LAST_LINES: usize = 20;
const FIRST_ERROR_LINES: usize = 30;
/// An error's line, and those that follow with its place and cause.
const ERROR_LENGTH: usize = 4;
const MAX_LINE_CHARS: usize = 240;

pub fn findings(checks: &HeadChecks) -> Vec<Finding> {
    let reviewer = User { login: CHECKS.into(), kind: "Bot".into() };
    let failed = checks.known.iter().filter(|check| check.has_failed());
    failed.map(|it| finding(draft(it), &PullComment::by(&reviewer, it.url()), None, 0)).collect()
}

fn draft(check: &CommitCheck) -> ReadFinding {
    let mut annotations: Vec<_> = check.annotations.iter().collect();
    annotations.sort_by_key(|it| it.annotation_level != "failure");
    let listed = annotations.iter().take(MAX_ANNOTATIONS).map(|it| {
        format!("{}:{}: {} {}", it.path, it.start_line, it.title, it.message).replacen("  ", " ", 1)
    });
    let more = annotations.len().checked_sub(MAX_ANNOTATIONS + 1);
    let texts = [check.url(), &check.description, &check.output.title, &check.output.summary];
    let texts = texts.into_iter().map(str::to_owned).chain(listed);
    let mut parts: Vec<_> =
        texts.map(|it| shorten(it.trim(), MAX_TEXT_CHARS).into_owned()).collect();
    parts.extend(more.map(|more| format!("Annotations not shown: {}.", more + 1)));
    parts.extend(check.log.as_deref().map(|log| inert::fenced("log", log)));
    parts.retain(|part| !part.is_empty());
    // Actions puts a failed step's exit code on the folder `.github`.
    let place = annotations.iter().find(|it| it.path != ".github");
    ReadFinding {
        title: format!("The check {} ended with {}.", check.name, check.conclusion.to_lowercase()),
        instructions: redact(&parts.join("\n")).into_owned(),
        file: place.map(|it| it.path.clone()).unwrap_or_default(),
        lines: place.map(|it| Lines::new(it.start_line, it.start_line)),
        severity: Some(FindingSeverity::Major),
        section: ReviewSection::Check,
        ..ReadFinding::default()
    }
}

/// Of the step that failed: its command, its first errors and its end.
pub fn excerpt(log: &str) -> String {
    static DRESS: Pattern = Pattern::new(r"^\x{FEFF}?\d{4}-\S+Z ?|\x1b\[[0-9;]*[A-Za-z]|##\[\w+\]");
    const SIGNS: [&str; 8] =
        ["error", "Error", "ERROR", "FAIL", "panicked", "Traceback", "not ok ", "✖"];
    let failure = log.rfind("##[error]Process completed").or_else(|| log.rfind("##[error]"));
    let end = failure.and_then(|at| Some(at + log[at..].find('\n')?)).unwrap_or(log.len());
    let step = &log[log[..end].rfind("##[group]Run ").unwrap_or(0)..end];
    let last = step.lines().count().saturating_sub(LAST_LINES);
    let (mut kept, mut room, mut until) = (Vec::new(), FIRST_ERROR_LINES, 1);
    for (index, line) in step.lines().enumerate() {
        // A passing test may have such a word in its name.
        if room > 0 && SIGNS.iter().any(|sign| line.contains(sign)) && !line.ends_with("ok") {
            until = index + ERROR_LENGTH;
        }
        if index < until || index >= last {
            room = room.saturating_sub(1);
            let line = DRESS.regex().replace_all(crate::text::prefix(line, 4 * MAX_LINE_CHARS), "");
            kept.push(shorten(line.trim_end(), MAX_LINE_CHARS).into_owned());
        } else if index == until {
            kept.push("…".into());
        }
    }
    kept.join("\n")
}
