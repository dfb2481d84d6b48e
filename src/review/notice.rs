//! Recognises what bots post about themselves: walkthroughs, overviews, limits and CI results.

use super::reviewer::Reviewer;
use crate::github::issues::User;
use crate::text;

/// Bots that report on builds and never review.
const REPORTERS: [&str; 12] = [
    "codecov",
    "codecov-commenter",
    "coveralls",
    "sonarqubecloud",
    "sonarcloud",
    "vercel",
    "netlify",
    "cloudflare-workers-and-pages",
    "changeset-bot",
    "dependabot",
    "renovate",
    "claassistant",
];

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
    let login = user.login.as_str().to_ascii_lowercase();
    if REPORTERS.contains(&login.strip_suffix("[bot]").unwrap_or(&login)) {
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
