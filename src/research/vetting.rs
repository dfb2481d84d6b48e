//! The research critic: a model says of each finding whether it bears on the issue, and code
//! keeps the ones that it vouches for and computes the score.

use schemars::JsonSchema;
use serde::Deserialize;

use super::Verdict;
use super::lead::{Lead, LeadTarget};
use super::pulls::RecentPull;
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
    pub leads: Vec<Lead>,
    pub verdicts: Vec<Verdict>,
    pub score: u8,
}

/// Applies `vetting` to `leads`, which it numbers from 1, so a model can only choose among them.
/// `None` if the model skipped one.
pub fn apply(leads: &[Lead], vetting: &Vetting) -> Option<Vetted> {
    let (mut kept, mut verdicts, mut mistakes) = (Vec::new(), Vec::new(), 0);
    for (number, lead) in (1..).zip(leads) {
        let check = vetting.checks.iter().find(|check| check.finding == number)?;
        let evidence = without_titles(&redact(check.evidence.trim()), leads);
        let evidence = shorten(&evidence, MAX_EVIDENCE_CHARS).into_owned();
        let relevant = check.relevant && !evidence.is_empty();
        kept.extend(relevant.then(|| lead.clone()));
        // Most of the weak leads are expected to be wrong.
        mistakes += usize::from(lead.is_strong && !relevant);
        verdicts.push(Verdict { finding: lead.label(), relevant, evidence });
    }
    let quarters = (4 * kept.len()).checked_div(kept.len() + mistakes).unwrap_or(4);
    let score = u8::try_from(1 + quarters).ok()?;
    if score < PASS_MARK {
        kept.clear();
    }
    Some(Vetted { leads: kept, verdicts, score })
}

/// Evidence is stored with this issue, where another's title would outlive that issue's deletion.
fn without_titles(evidence: &str, leads: &[Lead]) -> String {
    leads.iter().fold(evidence.to_owned(), |evidence, lead| match &lead.target {
        LeadTarget::Issue { title, .. } | LeadTarget::Pull(RecentPull { title, .. })
            if title.contains(' ') =>
        {
            evidence.replace(title, &lead.label())
        }
        _ => evidence,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn vetted(is_strong: bool, answers: &[(u32, bool)]) -> Option<Vetted> {
        let target =
            LeadTarget::Issue { number: 7, title: "Lost rows".into(), opening: String::new() };
        let check = |&(finding, relevant)| FindingCheck {
            finding,
            relevant,
            evidence: "Lost rows has the same error".into(),
        };
        let vetting = Vetting { checks: answers.iter().map(check).collect() };
        apply(&vec![Lead { target, is_strong }; 3], &vetting)
    }

    /// The score and the number kept, of three leads.
    fn vet(is_strong: bool, answers: &[(u32, bool)]) -> Option<(u8, usize)> {
        vetted(is_strong, answers).map(|vetted| (vetted.score, vetted.leads.len()))
    }

    #[test]
    fn the_score_is_the_share_that_is_relevant() {
        assert_eq!(vet(true, &[(1, true), (2, true), (3, true), (9, true)]), Some((5, 3)));
        assert_eq!(vet(true, &[(1, true), (2, false), (3, true)]), Some((3, 2)));
    }

    #[test]
    fn poor_research_is_dropped_whole() {
        assert_eq!(vet(true, &[(1, true), (2, false), (3, false)]), Some((2, 0)));
    }

    #[test]
    fn a_weak_lead_that_is_rejected_costs_only_itself() {
        assert_eq!(vet(false, &[(1, false), (2, true), (3, false)]), Some((5, 1)));
    }

    #[test]
    fn an_incomplete_rubric_gives_no_score() {
        assert_eq!(vet(true, &[(1, true)]), None);
    }

    #[test]
    fn evidence_names_an_issue_by_its_number() {
        let verdicts = vetted(true, &[(1, true), (2, true), (3, true)]).unwrap().verdicts;
        assert_eq!(verdicts[0].evidence, "#7 has the same error");
    }
}
