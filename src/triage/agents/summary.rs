//! The summary at the head of a brief, in the repository's language.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::critic::{Claim, Rubric, code_check};
use super::grounding::topics;
use super::guard::Guard;
use super::response::{GuardedWriting, Piece, wants_english, writes_english};
use super::transcript::{own_words, transcript};
use crate::triage::case::Case;

pub const INSTRUCTIONS: &str = include_str!("../../../prompts/triage/summary.md");

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct WrittenSummary {
    pub reasoning: String,
    pub summary: String,
}

pub fn input(case: &Case) -> String {
    format!("Write in: {}\n\n{}", case.policy.config.language, transcript(case))
}

pub fn guard(case: &Case, answer: &WrittenSummary) -> GuardedWriting {
    let text = answer.summary.trim().to_owned();
    let is_translation = is_translation(case, &text);
    // A "yes" takes its names from our question.
    let asked = case.contribution.for_model().flat_map(|statement| {
        statement.inquiry.diagnostics.iter().chain(statement.inquiry.guesses.values())
    });
    let (words, repository) = (own_words(case), case.thread.issue.url.as_str());
    let read = [words.as_str(), repository].into_iter().chain(asked.map(String::as_str));
    let guard = Guard::new(read, wants_english(case));
    let breach = guard.summary(&text, is_translation).err().map(|breach| breach.to_string());
    let claim = Claim {
        rubric: Rubric::Summary,
        name: "summary_is_faithful".into(),
        text: text.clone(),
        essential: true,
    };
    let piece = breach.is_none().then_some((Piece::Summary { text, is_translation }, claim));
    let checks = vec![code_check("passes_the_guard", breach.as_slice(), true)];
    GuardedWriting { pieces: piece.into_iter().collect(), checks }
}

fn is_translation(case: &Case, summary: &str) -> bool {
    if writes_english(case) || wants_english(case) {
        return writes_english(case) != wants_english(case);
    }
    // Of two other languages we can tell only whether they share words.
    let (said, written) = (topics(&own_words(case)), topics(summary));
    4 * written.intersection(&said).count() < written.len()
}
