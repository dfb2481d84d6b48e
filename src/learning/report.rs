//! What was learned, and how it did in its tests.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::advice::rounded;
use super::kinds::KindModel;
use super::labels::LabelModel;
use super::policy::LabelPolicy;
use super::roles::LabelRole;
use crate::repository::taxonomy::{Field, Kind};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct LearningReport {
    /// False until the first fill has been learned from.
    pub ready: bool,
    /// How many issues have been read.
    pub issues: usize,
    pub wanted_precision: f64,
    /// The most used first.
    pub labels: Vec<LabelReport>,
    pub kind: KindReport,
    /// The most frequent first.
    pub asked: Vec<AskedField>,
    pub never_asked: Vec<Field>,
    pub boilerplate: Vec<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct LabelReport {
    pub name: String,
    pub role: LabelRole,
    /// The issues on which it is the maintainers' label.
    pub examples: usize,
    /// The share of its suggestions that was right in the test. Absent if it made none.
    pub precision: Option<f64>,
    /// How many suggestions that share rests on. One for an unlabelled issue counts in part.
    pub tested: u32,
    /// The share of the tested issues with this label on which it would have been applied.
    pub coverage: f64,
    /// Whether it is both proven and allowed.
    pub applied: bool,
}

impl LabelReport {
    pub fn of(model: &LabelModel, policy: LabelPolicy) -> Self {
        // A label without a bar shows how the classifier's own yes did.
        let answers = model.trials.at_or_above(policy.bar.unwrap_or(0));
        let covered = policy.bar.map_or(0.0, |_| answers.right / model.trials.possible as f32);
        Self {
            name: model.name.clone(),
            role: model.meaning.role,
            examples: model.examples.len(),
            precision: answers.precision().map(rounded),
            tested: (answers.right + answers.wrong).round() as u32,
            coverage: rounded(covered),
            applied: policy.is_allowed && policy.bar.is_some(),
        }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct KindReport {
    pub examples: BTreeMap<Kind, usize>,
    /// The share of the tested issues whose kind it got right. Absent with too few examples.
    pub accuracy: Option<f64>,
    /// The same for the rules alone.
    pub rules_accuracy: Option<f64>,
    /// Whether it beat the rules, and so decides the kind.
    pub used: bool,
    pub labels: BTreeMap<Kind, String>,
    pub types: BTreeMap<Kind, String>,
}

impl KindReport {
    pub fn of(model: &KindModel) -> Self {
        let (accuracy, rules_accuracy) = model.accuracy().unzip();
        Self {
            examples: model.examples.iter().map(|(kind, it)| (*kind, it.len())).collect(),
            accuracy: accuracy.map(rounded),
            rules_accuracy: rules_accuracy.map(rounded),
            used: model.beats_the_rules(),
            labels: model.labels.clone(),
            types: model.types.clone(),
        }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct AskedField {
    pub field: Field,
    /// On how many issues a maintainer asked for it.
    pub times: usize,
}
