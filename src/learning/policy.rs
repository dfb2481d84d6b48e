//! Decides which labels may be applied, and from which score.

use std::cmp::Reverse;

use super::labels::LabelModel;
use super::trials::{GradedCount, MIN_POINTS, Points, common_bar};
use crate::repository::config::Config;

/// A subject's own bar may lie this far under the one that all subjects reach together. Any lower,
/// and it rests on the luck of its few trials.
const LEEWAY: Points = 5;
/// An unproven answer is judged by the unproven answers whose scores were this near its own.
const NEAR: Points = 15;
const MIN_RIGHT_NEARBY: f32 = 5.0;
const LIKELY: f32 = 0.5;
/// About 250 tokens of a prompt.
const MAX_CANDIDATES: usize = 60;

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

/// How often subject labels with such a score were right though unproven, if more often than not.
pub fn likelihood(models: &[LabelModel], policies: &[LabelPolicy], points: Points) -> Option<f32> {
    let subjects = models.iter().zip(policies).filter(|(model, _)| model.is_subject());
    let nearby = subjects.map(|(model, policy)| {
        let end = policy.bar.unwrap_or(Points::MAX).min(points.saturating_add(NEAR));
        model.trials.within(points.saturating_sub(NEAR)..end)
    });
    let nearby: GradedCount = nearby.sum();
    if points < MIN_POINTS || nearby.right < MIN_RIGHT_NEARBY {
        return None;
    }
    nearby.precision().filter(|precision| *precision >= LIKELY)
}

/// The subject labels that a model may choose from, by their `scores` and then by their use. A
/// label is in use if it is on two issues, and one of them is in the newer half of the history.
pub fn candidates(
    models: &[LabelModel],
    policies: &[LabelPolicy],
    scores: &[Points],
) -> Vec<String> {
    let oldest = models.iter().filter_map(|model| model.examples.first()).min();
    let newest = models.iter().filter_map(|model| model.examples.last()).max();
    let middle = oldest.zip(newest).map(|(oldest, newest)| oldest.midpoint(*newest));
    let mut usable: Vec<usize> = (0..models.len()).collect();
    usable.retain(|at| {
        let examples = &models[*at].examples;
        let is_in_use = examples.len() >= 2 && examples.last().copied() >= middle;
        is_in_use && models[*at].is_subject() && policies[*at].is_allowed
    });
    usable.sort_by_key(|at| Reverse((scores[*at], models[*at].examples.len())));
    usable.into_iter().take(MAX_CANDIDATES).map(|at| models[at].name.clone()).collect()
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
