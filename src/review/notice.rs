//! Recognises what bots post about themselves: walkthroughs, overviews, limits and CI results.

use super::reviewer::{Reviewer, is_reporter};
use super::wording::remarks_in;
use crate::github::issues::User;
use crate::text;
use crate::text::phrases::review::WORKING;

/// How a notice opens, in lower case.
const OPENINGS: [&str; 38] = [
    "<!-- this is an auto-generated comment",
    "<!-- coderabbit-ai-generated",
    "actionable comments posted",
    "review continued from previous batch",
    "actions performed",
    "action performed",
    "docstrings generation",
    "## walkthrough",
    "pull request overview",
    "<!-- ccr-overview",
    "copilot reviewed",
    "copilot encountered an error",
    "copilot wasn't able to review",
    "## summary of changes",
    "<!-- bugbot_",
    "bugbot reviewed",
    "greptile overview",
    "greptile summary",
    "file reviewed,",
    "files reviewed,",
    "codex review",
    "start review_guide",
    "[persistent review]",
    "looks good to me",
    "rate limit exceeded",
    "reached your",
    "usage limit",
    "quota limit",
    "review skipped",
    "review failed",
    "reviews paused",
    "deploy preview",
    "preview deployment",
    "coverage report",
    "quality gate",
    "all checks passed",
    "build succeeded",
    "build passed",
];

/// How much of a body its opening is.
const OPENING_BYTES: usize = 400;

/// Whether a bot's review body or comment asks for nothing. A body with findings can open in the
/// same words, so this is for those that have none.
pub fn is_status_notice(user: &User, body: &str) -> bool {
    if is_reporter(user) || is_linkback(body) {
        return true;
    }
    let opening = text::prefix(body.trim_start(), OPENING_BYTES).to_ascii_lowercase();
    match Reviewer::of(user) {
        Reviewer::Human => false,
        Reviewer::Gemini if opening.starts_with("## code review") => true,
        Reviewer::CodeRabbit if body.contains("by CodeRabbit for review status -->") => true,
        _ => OPENINGS.iter().any(|words| opening.contains(words)),
    }
}

/// A tracker's copy of the ticket that a pull request names.
pub fn is_linkback(body: &str) -> bool {
    body.trim_start().starts_with("<!-- linear-linkback")
}

/// A walkthrough or a review by CodeRabbit, whose prose describes the change and is no finding.
pub fn is_coderabbits_own(body: &str) -> bool {
    ["<!-- This is an auto-generated comment", "Actionable comments posted"]
        .iter()
        .any(|it| body.contains(it))
}

/// The spinner that Claude's action shows beside its list of tasks until it has finished.
const CLAUDES_SPINNER: &str = "user-attachments/assets/5ac382c7-e004-429b-8e35-7feb3e8f9c6f";
const MAX_PLACEHOLDER_BYTES: usize = 400;

/// Whether a bot's comment only holds the place of a review that is still being written.
pub fn is_placeholder(user: &User, body: &str) -> bool {
    let body = body.trim_start_matches(['*', ' ', '\n']);
    // Gemini and CodeRabbit say such words in comments that they never edit.
    if !matches!(Reviewer::of(user), Reviewer::Claude | Reviewer::OtherBot)
        || ["Claude finished", "Claude encountered"].iter().any(|it| body.starts_with(it))
    {
        return false;
    }
    let says_so = || {
        let said = remarks_in(body);
        said.iter().any(|it| it.has(WORKING)) && !said.iter().any(|it| it.names_a_fault())
    };
    body.contains(CLAUDES_SPINNER)
        || body.starts_with("Claude Code is working")
        || body.len() <= MAX_PLACEHOLDER_BYTES && says_so()
}
