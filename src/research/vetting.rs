//! The research critic: a model says of each finding whether it bears on the issue, and code
//! keeps the ones that it vouches for and computes the score.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{ResearchFinding, Verdict};
use crate::text::redact::redact;
use crate::text::shorten;

/// Below this score, of 5, all of a turn's research is dropped.
const PASS_MARK: u8 = 3;
const MAX_EVIDENCE_CHARS: usize = 300;

/// A model's answers, one for each numbered finding.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Vetting {
    pub checks: Vec<FindingCheck>,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct FindingCheck {
    pub finding: u32,
    pub evidence: String,
    pub relevant: bool,
}

/// What is left after vetting, and why.
#[derive(Debug, PartialEq, Eq)]
pub struct Vetted {
    pub findings: Vec<ResearchFinding>,
    pub verdicts: Vec<Verdict>,
    pub score: u8,
}

/// Applies `vetting` to `findings`, which it numbers from 1. A model can only take findings away.
/// `None` if the model skipped a finding.
pub fn apply(findings: &[ResearchFinding], vetting: &Vetting) -> Option<Vetted> {
    let mut kept = Vec::new();
    let mut verdicts = Vec::new();
    for (number, finding) in (1..).zip(findings) {
        let check = vetting.checks.iter().find(|check| check.finding == number)?;
        let evidence = shorten(&redact(check.evidence.trim()), MAX_EVIDENCE_CHARS).into_owned();
        let relevant = check.relevant && !evidence.is_empty();
        kept.extend(relevant.then(|| finding.clone()));
        verdicts.push(Verdict { finding: finding.label(), relevant, evidence });
    }
    let score = u8::try_from(1 + (4 * kept.len()).checked_div(findings.len())?).ok()?;
    if score < PASS_MARK {
        kept.clear();
    }
    Some(Vetted { findings: kept, verdicts, score })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The score and the number kept, of three findings.
    fn vet(answers: &[(u32, bool)]) -> Option<(u8, usize)> {
        let page =
            ResearchFinding::Page { title: "A page".into(), url: "https://example.com".into() };
        let check = |&(finding, relevant)| FindingCheck {
            finding,
            relevant,
            evidence: "same error".into(),
        };
        let vetting = Vetting { checks: answers.iter().map(check).collect() };
        apply(&vec![page; 3], &vetting).map(|vetted| (vetted.score, vetted.findings.len()))
    }

    #[test]
    fn the_score_is_the_share_that_is_relevant() {
        assert_eq!(vet(&[(1, true), (2, true), (3, true), (9, true)]), Some((5, 3)));
        assert_eq!(vet(&[(1, true), (2, false), (3, true)]), Some((3, 2)));
    }

    #[test]
    fn poor_research_is_dropped_whole() {
        assert_eq!(vet(&[(1, true), (2, false), (3, false)]), Some((2, 0)));
    }

    #[test]
    fn an_incomplete_rubric_gives_no_score() {
        assert_eq!(vet(&[(1, true)]), None);
    }
}
