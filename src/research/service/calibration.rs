//! Sets the repository's bar for a mention, by trying the search on its newest issues.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::issue_index::IssueIndex;
use super::stored::Stored;
use crate::error::Result;
use crate::research::bar::{Bar, MIN_SAMPLE, SAMPLE};
use crate::research::meaning::Nearness;
use crate::research::mention::best_strength;
use crate::runtime::Object;
use crate::text::terms;
use crate::time::{DAY, Timestamp};

const RENEW_EVERY: Duration = DAY.saturating_mul(90);
/// With fewer new issues, the sample is mostly the one that set the bar.
const RENEW_AFTER_ISSUES: usize = SAMPLE / 5;
/// The object answers nothing else meanwhile.
const SEARCHES_IN_A_STEP: usize = 30;

#[derive(Default, Serialize, Deserialize)]
struct Calibration {
    bar: Bar,
    set_at: Option<Timestamp>,
    #[serde(default)]
    terms_version: u32,
}

impl Stored for Calibration {
    const NAME: &str = "issues.bar";
}

pub fn bar(object: &Object) -> Result<Bar> {
    Ok(Calibration::load(object)?.bar)
}

/// A calibration under way. It is stored in a job's progress.
#[derive(Serialize, Deserialize)]
pub struct BarTrial {
    untried: Vec<u32>,
    strengths: Vec<f64>,
}

impl BarTrial {
    /// `None` while the bar is fresh, or the repository too small.
    pub fn if_due(object: &Object) -> Result<Option<Self>> {
        let last = Calibration::load(object)?;
        let set_at = if last.terms_version == terms::VERSION { last.set_at } else { None };
        if set_at.is_some_and(|at| object.ctx.now().since(at) < RENEW_EVERY) {
            return Ok(None);
        }
        let newest = IssueIndex::open(object)?.facts.all()?.into_iter().rev();
        let sample: Vec<_> = newest.filter(|(_, facts)| !facts.is_duplicate).take(SAMPLE).collect();
        let new = sample.iter().filter(|(_, facts)| Some(facts.created_at) > set_at).count();
        let untried: Vec<u32> = sample.into_iter().map(|(number, _)| number).collect();
        Ok((untried.len() >= MIN_SAMPLE && new >= RENEW_AFTER_ISSUES)
            .then_some(Self { untried, strengths: Vec::new() }))
    }

    /// Tries some issues, and gives what is left to do. After the last, it stores the bar.
    pub fn step(mut self, object: &Object) -> Result<Option<Self>> {
        let mut index = IssueIndex::open(object)?;
        let batch = self.untried.split_off(self.untried.len().saturating_sub(SEARCHES_IN_A_STEP));
        for issue in index.get_many(&batch)?.into_values() {
            let ranking = index.closest(&issue, issue.number, &Nearness::default())?;
            self.strengths.push(best_strength(&issue, &ranking));
        }
        if !self.untried.is_empty() {
            return Ok(Some(self));
        }
        let (bar, set_at) = (Bar::set_by(self.strengths), Some(object.ctx.now()));
        Calibration { bar, set_at, terms_version: terms::VERSION }.save(object).map(|()| None)
    }
}
