//! What the collapsed blocks inside a finding are for.

use super::inline;

/// What a collapsed block is to a finding, told from its summary.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum BlockRole {
    Explanation,
    /// Working notes: a first draft of the finding, then the scripts that were run.
    Analysis,
    /// Linter output and advertising.
    Noise,
    AgentPrompt,
    /// A committable suggestion in stock warnings.
    Suggestion,
}

/// The collapsed blocks that bots put inside a finding. Any other block is part of what it says.
pub fn role_of(words: &str) -> BlockRole {
    const ANALYSIS: [&str; 5] = [
        "analysis chain",
        "supported by static analysis",
        "verification inconclusive",
        "verification successful",
        "scripts executed",
    ];
    const NOISE: [&str; 6] = [
        "learnings used",
        "learnings added",
        "additional context used",
        "about codex",
        "prompt to fix with ai",
        "prompt to fix all",
    ];
    let starts = |prefix: &str| inline::starts_with_ignoring_case(words, prefix);
    if ANALYSIS.into_iter().any(starts) {
        BlockRole::Analysis
    } else if words.eq_ignore_ascii_case("tools") || NOISE.into_iter().any(starts) {
        BlockRole::Noise
    } else if starts("prompt for ai") || starts("prompt to fix") || starts("prompt for agent") {
        BlockRole::AgentPrompt
    } else if starts("committable suggestion") {
        BlockRole::Suggestion
    } else {
        BlockRole::Explanation
    }
}
