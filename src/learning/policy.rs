//! Decides which labels may be applied, and from which score.

use super::labels::LabelModel;
use super::trials::{Points, common_bar};
use crate::repository::config::Config;

/// A subject's own bar may lie this far under the one that all subjects reach together. Any lower,
/// and it rests on the luck of its few trials.
const LEEWAY: Points = 10;

/// The score from which a label reached the wanted precision, if it did.
#[derive(Debug, Clone, Copy)]
pub struct LabelPolicy {
    pub bar: Option<Points>,
    /// Whether the label exists, and the configuration and its role let us apply it.
    pub is_allowed: bool,
}

impl LabelPolicy {
    pub fn admits(self, points: Points) -> bool {
        self.is_allowed && self.bar.is_some_and(|bar| points >= bar)
    }
}

/// One for each of `models`. `existing` are the names of the repository's labels.
pub fn policies(models: &[LabelModel], config: &Config, existing: &[String]) -> Vec<LabelPolicy> {
    let wanted = config.learning.precision.share();
    let subjects: Vec<_> =
        models.iter().filter(|it| it.is_subject()).map(|it| &it.trials).collect();
    let subject_floor = common_bar(&subjects, wanted).map(|bar| bar - LEEWAY);
    let policy = |model: &LabelModel| {
        // Any other label has only its own trials, so it must at least say yes.
        let floor = if model.is_subject() { subject_floor } else { Some(0) };
        LabelPolicy {
            bar: floor.and_then(|floor| model.trials.bar(wanted, floor)),
            is_allowed: may_apply(&model.name, config, existing)
                && (model.is_subject() || config.learning.allows(&model.name)),
        }
    };
    models.iter().map(policy).collect()
}

/// GitHub would create a label that has been deleted, and the conversation owns its two.
pub fn may_apply(label: &str, config: &Config, existing: &[String]) -> bool {
    let is_it = |other: &String| other.eq_ignore_ascii_case(label);
    config.labels.categories
        && existing.iter().any(is_it)
        && !config.learning.denies(label)
        && !is_it(&config.labels.needs_info)
        && !is_it(&config.labels.needs_triage)
}
