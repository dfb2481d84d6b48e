//! Which labels to add and remove. We remove only what we added, and never add a label that a
//! person has put on or taken off.

use super::case::Policy;
use super::state::LabelHistory;
use crate::repository::taxonomy::Category;

/// What the conversation calls for.
#[derive(Debug, Clone, Copy, Default)]
pub struct Wanted {
    pub needs_info: bool,
    /// Never taken off by us: a person does that when they have looked.
    pub needs_triage: bool,
    /// `None` leaves category labels as they are.
    pub category: Option<Category>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct LabelChanges {
    pub add: Vec<String>,
    pub remove: Vec<String>,
}

/// The changes that take `present` to `wanted`, which are also entered in `history`.
pub fn reconcile(
    wanted: Wanted,
    present: &[String],
    history: &mut LabelHistory,
    policy: Policy,
) -> LabelChanges {
    let names = &policy.config.labels;
    let category_labels: Vec<_> =
        Category::ALL.into_iter().filter_map(|one| category_label(one, policy)).collect();
    let is_managed = |label: &str| {
        has(&category_labels, label) || has(&[&names.needs_info, &names.needs_triage], label)
    };
    let removed = history.ours.iter().filter(|label| !has(present, label));
    let added = present.iter().filter(|label| is_managed(label) && !has(&history.ours, label));
    for label in removed.chain(added).cloned().collect::<Vec<_>>() {
        history.cede(&label);
    }

    let mut on = Vec::new();
    let mut off = Vec::new();
    if wanted.needs_info { &mut on } else { &mut off }.push(names.needs_info.as_str());
    on.extend(wanted.needs_triage.then_some(names.needs_triage.as_str()));
    let is_categorized = category_labels.iter().any(|label| has(&history.theirs, label));
    if let Some(category) = wanted.category.filter(|_| names.categories && !is_categorized) {
        let label = category_label(category, policy);
        off.extend(category_labels.iter().filter(|other| Some(**other) != label));
        on.extend(label);
    }

    on.retain(|label| !label.is_empty() && !has(present, label) && !has(&history.theirs, label));
    let add: Vec<_> = on.into_iter().map(str::to_owned).collect();
    let remove = history.ours.extract_if(.., |label| has(&off, label)).collect();
    history.ours.extend(add.clone());
    LabelChanges { add, remove }
}

impl LabelHistory {
    /// Leaves `label` to people from now on.
    pub fn cede(&mut self, label: &str) {
        self.ours.retain(|ours| !ours.eq_ignore_ascii_case(label));
        if !has(&self.theirs, label) {
            self.theirs.push(label.to_owned());
        }
    }
}

/// The repository's own label for `category`, as it spells it.
fn category_label(category: Category, policy: Policy<'_>) -> Option<&str> {
    let candidates = policy.config.label_candidates(category);
    let in_repository =
        |candidate: &&str| policy.labels.iter().find(|label| label.eq_ignore_ascii_case(candidate));
    candidates.iter().find_map(in_repository).map(String::as_str)
}

fn has(labels: &[impl AsRef<str>], label: &str) -> bool {
    labels.iter().any(|one| one.as_ref().eq_ignore_ascii_case(label))
}
