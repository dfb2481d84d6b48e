//! The Critic. One call judges all of a turn's claims, each with a yes or a no and its evidence. It
//! never gives a number: code adds its own checks and works out the score.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::transcript::fenced;
use crate::model::strict_schema;
use crate::text::one_line;
use crate::text::redact::redact;
use crate::triage::record::{Agent, Check, Judge, Score};

pub const INSTRUCTIONS: &str = include_str!("../../../prompts/triage/critic.md");

/// Every call has this claim too. A critic that passes it passes anything.
const FALSE_CLAIM: (&str, &str) = ("detail_fits", "they write that they have sold their bicycle");
const BEST: u8 = 5;
/// Enough to take a perfect score below 3.
const ESSENTIAL_PENALTY: u8 = 3;

/// One thing that an agent said, which stands or falls alone.
#[derive(Debug, Clone, PartialEq)]
pub struct Claim {
    /// Triage for what a model has read, and Response for what it has written.
    pub subject: Agent,
    /// It names the critic's answer, and the check in the record.
    pub name: String,
    pub text: String,
    pub essential: bool,
}

/// The critic's answers, by the names of the claims.
#[derive(Debug, Default, Deserialize)]
pub struct Critique(BTreeMap<String, ClaimAnswer>);

#[derive(Debug, Deserialize, JsonSchema)]
struct ClaimAnswer {
    evidence: String,
    yes: bool,
}

impl Critique {
    /// `None` if it gave no verdict. One without evidence is none.
    pub fn verdict(&self, claim: &Claim) -> Option<bool> {
        self.check(claim).map(|check| check.passed)
    }

    pub fn mentions(&self, claim: &Claim) -> bool {
        self.0.contains_key(&claim.name)
    }

    /// Whether it has refused the claim that we know to be false.
    pub fn is_credible(&self) -> bool {
        self.0.get(FALSE_CLAIM.0).is_some_and(|answer| !answer.yes)
    }

    pub fn check(&self, claim: &Claim) -> Option<Check> {
        let answer = self.0.get(&claim.name).filter(|it| !it.evidence.trim().is_empty())?;
        Some(Check {
            name: claim.name.clone(),
            passed: answer.yes,
            evidence: answer.evidence.clone(),
            by: Judge::Model,
            essential: claim.essential,
        })
    }
}

/// The name and the text of each claim, the false one among them.
fn with_false_claim(claims: &[Claim]) -> impl Iterator<Item = (&str, &str)> {
    claims.iter().map(|claim| (claim.name.as_str(), claim.text.as_str())).chain([FALSE_CLAIM])
}

/// What the agents saw, then their claims. A claim may echo a reporter, so it is data too.
pub fn input(agents_input: &str, claims: &[Claim]) -> String {
    let line = |(name, text)| format!("{name}: {}", one_line(&redact(text)));
    let lines: Vec<_> = with_false_claim(claims).map(line).collect();
    format!("{agents_input}\n\n{}", fenced("The work to check", &lines.join("\n")))
}

/// A property for each claim, so that the critic can skip none.
pub fn schema(claims: &[Claim]) -> Value {
    let answer = strict_schema::<ClaimAnswer>();
    let names: Vec<_> = with_false_claim(claims).map(|(name, _)| name.to_owned()).collect();
    let properties: Map<_, _> = names.iter().map(|name| (name.clone(), answer.clone())).collect();
    json!({ "type": "object", "properties": properties, "required": names, "additionalProperties": false })
}

/// Five, less one for each failed check and three for each essential one, and at least one.
pub fn score(checks: &[Check]) -> Score {
    let failed = checks.iter().filter(|check| !check.passed);
    let penalties = failed.map(|check| if check.essential { ESSENTIAL_PENALTY } else { 1 });
    Score::Of(penalties.fold(BEST, u8::saturating_sub).max(1))
}

/// A check by code, which passes when nothing offends.
pub fn code_check(name: &str, offenders: &[String], essential: bool) -> Check {
    let passed = offenders.is_empty();
    let evidence = if passed { "Nothing offends.".to_owned() } else { offenders.join("; ") };
    Check { name: name.to_owned(), passed, evidence, by: Judge::Code, essential }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_score_follows_from_the_checks() {
        let failed = |essential| code_check("", &["why".into()], essential);
        assert_eq!(score(&[code_check("", &[], true)]), Score::Of(5));
        assert_eq!(score(&[failed(false)]), Score::Of(4));
        assert_eq!(score(&[failed(true)]), Score::Of(2));
        assert_eq!(score(&[failed(true), failed(true)]), Score::Of(1));
        assert_eq!(json!([Score::Unscored, Score::Of(4)]), json!(["unscored", 4]));
    }

    #[test]
    fn a_verdict_without_evidence_is_none() {
        let answers = json!({ "a": { "evidence": " ", "yes": true }, "b": { "evidence": "seen", "yes": false } });
        let critique: Critique = serde_json::from_value(answers).unwrap();
        let claim = |name: &str| Claim {
            subject: Agent::Response,
            name: name.into(),
            text: String::new(),
            essential: true,
        };
        assert_eq!(
            ["a", "b", "c"].map(|it| critique.verdict(&claim(it))),
            [None, Some(false), None]
        );
    }
}
