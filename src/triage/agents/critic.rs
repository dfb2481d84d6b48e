//! The Critic. It answers yes-or-no checks with evidence and never gives a number: code adds its
//! own checks and works out the score.

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::fenced;
use crate::triage::record::{Check, Judge, Score};

const BEST: u8 = 5;
/// Enough to take a perfect score below 3.
const ESSENTIAL_PENALTY: u8 = 3;

/// A critic's answers on one kind of work.
pub trait Rubric: JsonSchema + Serialize + DeserializeOwned {
    const NAME: &str;
    const PROMPT: &str;

    /// Each answer with its name, and whether it is essential.
    fn answers(self) -> [(&'static str, CheckAnswer, bool); 3];

    /// `None` if the critic gave a verdict without evidence, which is no verdict.
    fn checks(self) -> Option<Vec<Check>> {
        let check = |(name, answer, essential): (&str, CheckAnswer, bool)| {
            let CheckAnswer { evidence, yes } = answer;
            let is_reasoned = !evidence.trim().is_empty();
            is_reasoned.then(|| Check {
                name: name.into(),
                passed: yes,
                evidence,
                by: Judge::Model,
                essential,
            })
        };
        self.answers().into_iter().map(check).collect()
    }
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct CheckAnswer {
    pub evidence: String,
    pub yes: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct TriageRubric {
    category_fits: CheckAnswer,
    quotes_answer_their_fields: CheckAnswer,
    nothing_is_overlooked: CheckAnswer,
}

impl Rubric for TriageRubric {
    const NAME: &str = "triage_critique";
    const PROMPT: &str = include_str!("../../../prompts/triage/critic-triage.md");

    fn answers(self) -> [(&'static str, CheckAnswer, bool); 3] {
        [
            ("category_fits", self.category_fits, true),
            ("quotes_answer_their_fields", self.quotes_answer_their_fields, true),
            ("nothing_is_overlooked", self.nothing_is_overlooked, false),
        ]
    }
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct QuestionsRubric {
    meaning_is_kept: CheckAnswer,
    is_safe_to_answer: CheckAnswer,
    is_clear_and_in_their_language: CheckAnswer,
}

impl Rubric for QuestionsRubric {
    const NAME: &str = "questions_critique";
    const PROMPT: &str = include_str!("../../../prompts/triage/critic-questions.md");

    fn answers(self) -> [(&'static str, CheckAnswer, bool); 3] {
        [
            ("meaning_is_kept", self.meaning_is_kept, true),
            ("is_safe_to_answer", self.is_safe_to_answer, true),
            ("is_clear_and_in_their_language", self.is_clear_and_in_their_language, false),
        ]
    }
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct SummaryRubric {
    is_faithful: CheckAnswer,
    offers_no_diagnosis: CheckAnswer,
    states_the_main_point: CheckAnswer,
}

impl Rubric for SummaryRubric {
    const NAME: &str = "summary_critique";
    const PROMPT: &str = include_str!("../../../prompts/triage/critic-summary.md");

    fn answers(self) -> [(&'static str, CheckAnswer, bool); 3] {
        [
            ("is_faithful", self.is_faithful, true),
            ("offers_no_diagnosis", self.offers_no_diagnosis, true),
            ("states_the_main_point", self.states_the_main_point, false),
        ]
    }
}

/// The agent's own input, then its answer. The answer may echo a reporter, so it is data too.
pub fn input(agent_input: &str, answer: &str) -> String {
    format!("{agent_input}\n\n{}", fenced("The answer to check", answer))
}

/// Five, less one for each failed check and three for each essential one, and at least one.
pub fn score(checks: &[Check]) -> Score {
    let failed = checks.iter().filter(|check| !check.passed);
    let penalties = failed.map(|check| if check.essential { ESSENTIAL_PENALTY } else { 1 });
    Score::Of(penalties.fold(BEST, u8::saturating_sub).max(1))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn judged(answers: [bool; 3], evidence: &str) -> Option<Score> {
        let [a, b, c] = answers.map(|yes| json!({ "evidence": evidence, "yes": yes }));
        let rubric =
            json!({ "is_faithful": a, "offers_no_diagnosis": b, "states_the_main_point": c });
        serde_json::from_value::<SummaryRubric>(rubric).unwrap().checks().map(|all| score(&all))
    }

    #[test]
    fn the_score_follows_from_the_checks() {
        assert_eq!(judged([true, true, true], "seen"), Some(Score::Of(5)));
        assert_eq!(judged([true, true, false], "seen"), Some(Score::Of(4)));
        assert_eq!(judged([true, false, true], "seen"), Some(Score::Of(2)));
        assert_eq!(judged([false, false, false], "seen"), Some(Score::Of(1)));
    }

    #[test]
    fn a_verdict_without_evidence_gives_no_score() {
        assert_eq!(judged([true, true, true], " "), None);
        assert_eq!(json!([Score::Unscored, Score::Of(4)]), json!(["unscored", 4]));
    }
}
