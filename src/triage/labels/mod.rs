//! Which labels to add and remove. We never add a label that a person has put on or taken off.
//! We remove theirs only when it is no longer true: a wait has ended, or a maintainer says so.

mod names;

pub use self::names::LabelNames;
use super::policy::Policy;
use super::state::LabelHistory;
use crate::repository::taxonomy::{Category, Severity};

/// What the conversation calls for.
#[derive(Debug, Clone, Default)]
pub struct Wanted {
    pub needs_info: NeedsInfo,
    /// Never taken off by us: a person does that when they have looked.
    pub needs_triage: bool,
    /// `None` leaves the labels of kinds as they are.
    pub category: Option<Category>,
    /// A guess takes our label for another kind off, and puts none on.
    pub is_guess: bool,
    /// The category before this turn.
    pub earlier_category: Option<Category>,
    /// `None` leaves the labels of severities as they are, and `Some(None)` takes ours off.
    pub severity: Option<Option<Severity>>,
    /// A maintainer has just set the kind, which outranks any older label.
    pub overrules_kind: bool,
    pub overrules_severity: bool,
    /// What the issue is about, by its form's answers and by the repository's history.
    pub subjects: Vec<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum NeedsInfo {
    On,
    /// We wait for nothing, though a person may.
    #[default]
    NotForUs,
    /// Nobody waits any more.
    Off,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct LabelChanges {
    pub add: Vec<String>,
    pub remove: Vec<String>,
}

impl LabelChanges {
    /// The labels that an issue with `present` has after these changes.
    pub fn applied_to(&self, present: &[String]) -> Vec<String> {
        let kept = present.iter().filter(|label| !has(&self.remove, label));
        kept.chain(&self.add).cloned().collect()
    }
}

/// The changes that take `present` to `wanted`, which are also entered in `history`.
pub fn reconcile(
    wanted: &Wanted,
    present: &[String],
    history: &mut LabelHistory,
    policy: Policy,
) -> LabelChanges {
    let names = LabelNames(policy);
    let taken_off = history.ours.iter().filter(|label| !has(present, label));
    let put_on = present.iter().filter(|label| {
        !history.is_ours(label)
            && (*label == names.needs_triage() || names.kind_of(label).is_some())
    });
    for label in taken_off.chain(put_on).cloned().collect::<Vec<_>>() {
        history.leave_to_people(&label);
    }

    let mut plan = Relabeling { present, history, on: Vec::new(), off: Vec::new() };
    let is_needs_info = |label: &str| names.is_needs_info(label);
    match wanted.needs_info {
        NeedsInfo::On if names.has_needs_info(present) => {}
        NeedsInfo::On => plan.on.push(names.needs_info()),
        off => plan.take_off(is_needs_info, off == NeedsInfo::Off),
    }
    plan.on.extend(wanted.needs_triage.then(|| names.needs_triage()));
    if policy.config.labels.categories
        && let Some(category) = wanted.category
    {
        let label = names.category(category);
        let earlier = wanted.earlier_category.and_then(|earlier| names.category(earlier));
        let is_other_kind = |one: &str| names.kind_of(one).is_some_and(|it| it != category.kind());
        plan.take_off(is_other_kind, wanted.overrules_kind);
        if wanted.earlier_category != Some(category) {
            plan.take_off(|one| Some(one) == earlier && earlier != label, false);
        }
        if !wanted.is_guess {
            plan.offer(label, |one| names.kind_of(one).is_some());
        }
    }
    if let Some(severity) = wanted.severity {
        let is_other = |one: &str| names.severity_of(one).is_some_and(|it| Some(it) != severity);
        plan.take_off(is_other, wanted.overrules_severity);
        let label = severity.and_then(|severity| names.severity(severity));
        plan.offer(label, |one| names.severity_of(one).is_some());
    }
    plan.on.extend(wanted.subjects.iter().map(String::as_str));

    let Relabeling { on, off: remove, .. } = plan;
    let mut add: Vec<String> = Vec::new();
    for label in on {
        if !has(present, label) && !has(&history.theirs, label) && !has(&add, label) {
            add.push(label.to_owned());
        }
    }
    history.ours.retain(|label| !has(&remove, label));
    history.ours.extend(add.clone());
    LabelChanges { add, remove }
}

struct Relabeling<'a> {
    present: &'a [String],
    history: &'a LabelHistory,
    on: Vec<&'a str>,
    off: Vec<String>,
}

impl<'a> Relabeling<'a> {
    fn take_off(&mut self, is_untrue: impl Fn(&str) -> bool, whoever_added_it: bool) {
        for label in self.present.iter().filter(|label| is_untrue(label)) {
            if (whoever_added_it || self.history.is_ours(label)) && !has(&self.off, label) {
                self.off.push(label.clone());
            }
        }
    }

    /// Adds `label`, unless one of the same sort stays on.
    fn offer(&mut self, label: Option<&'a str>, is_of_sort: impl Fn(&str) -> bool) {
        let stays = |one: &&String| !has(&self.off, one);
        if !self.present.iter().filter(stays).any(|one| is_of_sort(one)) {
            self.on.extend(label);
        }
    }
}

impl LabelHistory {
    /// Whether we gave the issue this label or this type.
    pub fn is_ours(&self, name: &str) -> bool {
        has(&self.ours, name) || self.issue_type.as_deref() == Some(name)
    }

    pub fn leave_to_people(&mut self, label: &str) {
        self.ours.retain(|ours| !ours.eq_ignore_ascii_case(label));
        if !has(&self.theirs, label) {
            self.theirs.push(label.to_owned());
        }
    }
}

fn has(labels: &[impl AsRef<str>], label: &str) -> bool {
    labels.iter().any(|one| one.as_ref().eq_ignore_ascii_case(label))
}
